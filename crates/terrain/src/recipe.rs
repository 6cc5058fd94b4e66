//! The default method: cut the ground wherever the clearance field dips between two peaks.
//!
//! Stages: `saddles` finds where the field's basins meet, `passes` keeps the saddles that part regions, and
//! `corridors` follows the ridge from each pass to tell a door from a corridor. Only the first reads every cell,
//! and an edit repeats it only near the change.

mod corridors;
mod passes;
mod saddles;
#[cfg(test)]
mod tests;

use fieldcraft_raster::Rect;

use crate::field::Field;
use crate::layout::{Cut, Layout};
use passes::Basins;
use saddles::Saddles;

#[derive(Clone, Debug, Default)]
pub(crate) struct Recipe {
    saddles: Saddles,
}

impl Recipe {
    /// The layout after the field has changed within `changed`. Cuts of `old` away from there are reused.
    pub fn update(&mut self, field: &Field, merge_ratio: f64, changed: Rect, old: &Layout) -> Layout {
        self.saddles.update(field, changed);
        let basins = Basins::merge(self.saddles.highest_first(), field, merge_ratio);
        let (seats, marks) = corridors::seats_and_marks(field, &basins);
        let cuts = seats.into_iter().map(|seat| {
            let known =
                old.cuts.binary_search_by_key(&seat.cell, |cut| cut.seat).ok().map(|at| &old.cuts[at]);
            let valid = known.filter(|cut| !cut.gap.footprint.overlaps(changed));
            Cut { door: seat.door, ..valid.cloned().unwrap_or_else(|| Cut::across(field, seat.cell)) }
        });
        Layout { cuts: cuts.filter(|cut| cut.gap.is_narrowing).collect(), marks }
    }
}
