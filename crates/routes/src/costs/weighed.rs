//! A cost map as one query weighs it.

use fieldcraft_raster::{Cell, Point, trace_line};

use super::{CostMap, Personality, Weights};
use crate::bits::ones;
use crate::blocks::SIDE;
use crate::route::trace_leg;
use crate::walls::index_of;

#[derive(Clone, Debug)]
pub(super) struct Weighed {
    map: CostMap,
    weights: Weights,
    /// A bit for each layer that has any weight.
    weighed: u8,
}

impl Weighed {
    /// `None` if the rate is 1 everywhere.
    pub fn new(map: &CostMap, personality: Personality) -> Option<Self> {
        let weights = Weights::new(personality);
        let in_order = [weights.delay].into_iter().chain(weights.levels);
        let weighed = in_order.rev().fold(0, |weighed, weight| weighed << 1 | u8::from(weight > 0.0));
        (weights.surcharge(map.worst) > 0.0).then(|| Self { map: map.clone(), weights, weighed })
    }

    #[inline]
    pub fn surcharge(&self, cell: Cell) -> f32 {
        self.weights.surcharge(self.map.hazards_at(cell))
    }

    /// The rate of a block, if it is the same all over.
    #[inline]
    pub fn all_over(&self, block: u32) -> Option<f32> {
        let summary = &self.map.summaries[block as usize];
        if summary.hazardous & self.weighed == 0 {
            return Some(1.0);
        }
        (summary.uneven & self.weighed == 0).then(|| 1.0 + self.weights.surcharge(summary.top_left))
    }

    #[inline]
    fn hazardous_layers(&self, block: u32) -> u8 {
        self.map.summaries[block as usize].hazardous & self.weighed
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

    /// Goes block by block, and cell by cell only where the rate varies. The leg must be on the map.
    pub fn cost_of_leg(&self, from: Point, to: Point) -> f64 {
        let (side, length) = (f64::from(SIDE), from.distance(to));
        let rate_round = |cell: Cell| self.all_over(self.map.layout.locate(cell).0);
        if length < side {
            let [left, right, top, bottom] =
                [index_of(from.x), index_of(to.x), index_of(from.y), index_of(to.y)];
            let hazards = |x: i32, y: i32| self.hazardous_layers(self.map.layout.locate(Cell::new(x, y)).0);
            let near =
                hazards(left, top) | hazards(right, top) | hazards(left, bottom) | hazards(right, bottom);
            return if near == 0 { length } else { length + self.surcharge_by_cells(from, to) };
        }
        let in_blocks = |at: Point| (at - Point::new(3.5, 3.5)) * (1.0 / side);
        let along = |walked: f64| from + (to - from) * (walked / length);
        let (mut cost, mut walked, mut entered) = (length, 0.0, None);
        trace_leg(in_blocks(from), in_blocks(to), |block, part| {
            if let Some(rate) = rate_round(Cell::new(block.x * SIDE, block.y * SIDE)) {
                cost += part * side * f64::from(rate - 1.0);
                if let Some(enters) = entered.take() {
                    cost += self.surcharge_by_cells(along(enters), along(walked));
                }
            } else {
                entered = entered.or(Some(walked));
            }
            walked += part * side;
        });
        cost + entered.map_or(0.0, |enters| self.surcharge_by_cells(along(enters), to))
    }

    /// Most cells are like the one before, so a price is worked out only where the hazards change.
    fn surcharge_by_cells(&self, from: Point, to: Point) -> f64 {
        let (mut bits, mut surcharge, mut total) = (0, 0.0, 0.0);
        trace_line(from, to, |cell, entry, _| {
            let hazards = self.map.hazards_at(cell);
            if hazards.bits() != bits {
                // The new price stands for the rest of the leg, until it changes again.
                let next = f64::from(self.weights.surcharge(hazards));
                total += (next - surcharge) * (1.0 - entry);
                (bits, surcharge) = (hazards.bits(), next);
            }
            true
        });
        (total * from.distance(to)).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use fieldcraft_raster::Grid;
    use rand_core::{Rng, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::{Layer, Route};

    #[test]
    fn a_leg_costs_the_same_by_blocks_as_by_cells() {
        let layer = |value: fn(Cell) -> f32| Grid::from_fn(61, 45, value);
        let layers = [
            (Layer::Fire, layer(|_| 0.5)),
            (Layer::Seen, layer(|cell| f32::from(cell.x > 19))),
            // All of one grade, but not of one value.
            (Layer::Speed, layer(|cell| if cell.y > 30 { 0.4 + cell.x as f32 / 1000.0 } else { 1.0 })),
            (Layer::Fire, layer(|cell| f32::from(cell.x > 35 && cell.y < 20))),
        ];
        let (mut map, mut dice) = (CostMap::new(61, 45), Pcg32::seed_from_u64(1));
        let mut within = |cells: f64| f64::from(dice.next_u32()) / f64::from(u32::MAX) * cells - 0.5;
        for (layer, values) in layers {
            map = map.with(layer, &values).expect("a layer of the right size");
            let rates = Weighed::new(&map, Personality::CAUTIOUS).expect("hazards");
            for _ in 0..1000 {
                let [from, to] = [(); 2].map(|()| Point::new(within(61.0), within(45.0)));
                let by_cells = map.measure(&Route::through(vec![from, to], 0.0), Personality::CAUTIOUS).cost;
                assert!((rates.cost_of_leg(from, to) - by_cells).abs() < 1e-3, "{from:?} to {to:?}");
            }
        }
    }
}
