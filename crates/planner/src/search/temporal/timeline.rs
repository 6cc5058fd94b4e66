//! For each fact and variable, the earliest time at which it can next be read, shifted or written.

use super::activities::{Access, Activities, SEPARATION, Use};

/// Times are whole numbers of ticks, held in floats, so that their sums are exact.
const TICKS_PER_UNIT: f64 = 1e6;
pub(super) const GAP: f64 = SEPARATION * TICKS_PER_UNIT;

pub(super) fn ticks(time: f64) -> f64 {
    (time * TICKS_PER_UNIT).round()
}

pub(super) fn time(ticks: f64) -> f64 {
    ticks / TICKS_PER_UNIT
}

pub(super) struct Timeline {
    /// By subject, then by [`Access`].
    free_at: Vec<[f64; 3]>,
    touched: Vec<u32>,
}

impl Timeline {
    pub fn new(activities: &Activities) -> Self {
        Self { free_at: vec![[0.0; 3]; activities.is_read.len()], touched: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|subject| self.free_at[subject as usize] = [0.0; 3]);
    }

    pub fn earliest(&self, uses: &[Use]) -> f64 {
        uses.iter().fold(0.0, |soonest, &(subject, access)| {
            self.free_at[subject as usize][access as usize].max(soonest)
        })
    }

    pub fn record(&mut self, uses: &[Use], tick: f64) {
        for &(subject, access) in uses {
            let free_at = &mut self.free_at[subject as usize];
            if free_at[Access::Write as usize] == 0.0 {
                self.touched.push(subject);
            }
            for later in [Access::Read, Access::Shift, Access::Write] {
                if later != access || access == Access::Write {
                    free_at[later as usize] = free_at[later as usize].max(tick + GAP);
                }
            }
        }
    }
}
