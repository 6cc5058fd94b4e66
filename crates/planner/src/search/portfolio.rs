//! Lanes that fail in different ways, run by turns. Each is complete, so any one that runs dry proves that there is no
//! plan.

use super::lane::{Lane, Style, Turn};
use crate::ground::Ground;
use crate::heuristic::{Estimate, Relaxation};
use crate::meter::Meter;

const STYLES: [Style; 3] = [
    Style { estimate: Estimate::Thrifty, looks_ahead: true, greed: None },
    Style { estimate: Estimate::Plain, looks_ahead: false, greed: None },
    Style { estimate: Estimate::Additive, looks_ahead: true, greed: None },
];
/// The first lane runs alone for so many turns, since it finds the best plans and mostly needs only a few.
const HEAD_START: usize = 50;

pub(super) struct Portfolio<'a> {
    ground: &'a Ground,
    relaxation: &'a Relaxation<'a>,
    opening: &'a [u32],
    /// Each with the work that it has had.
    lanes: Vec<(u64, Lane<'a>)>,
    turns: usize,
}

impl<'a> Portfolio<'a> {
    /// `opening` is a path from the initial state that is tried first.
    pub fn new(ground: &'a Ground, relaxation: &'a Relaxation<'a>, opening: &'a [u32]) -> Self {
        Self { ground, relaxation, opening, lanes: Vec::new(), turns: 0 }
    }

    /// Gives a turn to the lane that has had the least work.
    pub async fn take_turn(&mut self, meter: &Meter) -> Turn {
        let wanted = if self.turns < HEAD_START { 1 } else { STYLES.len() };
        for style in &STYLES[self.lanes.len()..wanted] {
            self.lanes.push((0, Lane::new(self.ground, self.relaxation, *style, self.opening, meter).await));
        }
        self.turns += 1;
        let Some((spent, lane)) = self.lanes.iter_mut().min_by_key(|(spent, _)| *spent) else {
            return Turn::Exhausted;
        };
        let before = meter.spent();
        let turn = lane.take_turn(meter).await;
        *spent += meter.spent() - before;
        turn
    }

    pub fn bytes(&self) -> usize {
        self.lanes.iter().map(|(_, lane)| lane.bytes()).sum()
    }
}
