//! A cost map as one query weighs it.

use fieldcraft_raster::{Cell, Point};

use super::{CostMap, Personality, Weights};
use crate::bits::ones;
use crate::blocks::SIDE;
use crate::route::{trace_leg, walked_legs};

/// The cost of walking one cell's length, anywhere on the map, for one query. It is never under 1.
#[derive(Clone, Debug)]
pub(crate) struct Rates {
    map: CostMap,
    weights: Weights,
    /// A bit for each layer that has any weight.
    weighed: u8,
}

impl Rates {
    /// `None` if the rate is 1 everywhere.
    pub fn new(map: &CostMap, personality: Personality) -> Option<Self> {
        let weights = Weights::new(personality);
        let in_order = [weights.delay].into_iter().chain(weights.levels);
        let weighed = in_order.rev().fold(0, |weighed, weight| weighed << 1 | u8::from(weight > 0.0));
        (weights.surcharge(map.worst) > 0.0).then(|| Self { map: map.clone(), weights, weighed })
    }

    #[inline]
    pub fn at(&self, cell: Cell) -> f32 {
        1.0 + self.weights.surcharge(self.map.hazards_at(cell))
    }

    /// Whether the rate is 1 all over a block.
    #[inline]
    pub fn is_plain(&self, block: u32) -> bool {
        self.hazardous_layers(block) == 0
    }

    #[inline]
    fn hazardous_layers(&self, block: u32) -> u8 {
        self.map.hazardous[block as usize] & self.weighed
    }

    /// Visits sets of a block's cells whose edges include every border between grades that this query weighs.
    #[inline]
    pub fn for_each_border(&self, block: u32, mut visit: impl FnMut(u64)) {
        for layer in ones(self.hazardous_layers(block).into()) {
            let Some(grades) = &self.map.grades[layer as usize] else { continue };
            let mut last = 0;
            for &plane in &grades[block as usize] {
                if plane != 0 && plane != std::mem::replace(&mut last, plane) {
                    visit(plane);
                }
            }
        }
    }

    /// Goes block by block, and cell by cell only where there are hazards. The leg must be on the map.
    pub fn cost_of_leg(&self, from: Point, to: Point) -> f64 {
        let side = f64::from(SIDE);
        let in_blocks = |at: Point| (at - Point::new(3.5, 3.5)) * (1.0 / side);
        let (length, heading) = (from.distance(to), (to - from).direction());
        let mut cost = length;
        let mut add = |enters: f64, leaves: f64| {
            trace_leg(from + heading * enters, from + heading * leaves, |cell, length| {
                cost += length * f64::from(self.at(cell) - 1.0);
            });
        };
        let (mut walked, mut entered) = (0.0, None);
        trace_leg(in_blocks(from), in_blocks(to), |block, part| {
            if !self.is_plain(self.map.layout.locate(Cell::new(block.x * SIDE, block.y * SIDE)).0) {
                entered = entered.or(Some(walked));
            } else if let Some(enters) = entered.take() {
                add(enters, walked);
            }
            walked += part * side;
        });
        entered.into_iter().for_each(|enters| add(enters, length));
        cost
    }

    pub fn cost_of(&self, walk: &[Point]) -> f64 {
        walked_legs(walk).map(|[from, to]| self.cost_of_leg(from, to)).sum()
    }
}
