//! All that one query pays for: a cost map and any influences, each with its weights.

use fieldcraft_raster::{Cell, Point};

use super::weighed::Weighed;
use super::{CostMap, Personality};
use crate::Influence;
use crate::route::walked_legs;

/// The cost of walking one cell's length, anywhere on the map, for one query. It is never under 1.
#[derive(Clone, Debug)]
pub(crate) struct Rates {
    hazards: Option<Weighed>,
    influences: Vec<(Influence, f32)>,
}

impl Rates {
    /// `None` if the rate is 1 everywhere.
    pub fn new(costs: Option<&(CostMap, Personality)>, influences: &[(Influence, f64)]) -> Option<Self> {
        let hazards = costs.and_then(|(map, personality)| Weighed::new(map, *personality));
        let weighty = influences.iter().filter(|(_, weight)| *weight > 0.0);
        let influences: Vec<_> =
            weighty.map(|(influence, weight)| (influence.clone(), *weight as f32)).collect();
        (hazards.is_some() || !influences.is_empty()).then_some(Self { hazards, influences })
    }

    #[inline]
    pub fn at(&self, cell: Cell) -> f32 {
        1.0 + self.surcharge(cell)
    }

    #[inline]
    pub fn surcharge(&self, cell: Cell) -> f32 {
        let hazards = self.hazards.as_ref().map_or(0.0, |hazards| hazards.surcharge(cell));
        self.influences.iter().fold(hazards, |sum, (influence, weight)| sum + weight * influence.at(cell))
    }

    /// The rate of a block, if it is the same all over.
    #[inline]
    pub fn all_over(&self, block: u32) -> Option<f32> {
        let rate = self.hazards.as_ref().map_or(Some(1.0), |hazards| hazards.all_over(block))?;
        self.influences
            .iter()
            .try_fold(rate, |sum, (influence, weight)| Some(sum + weight * influence.all_over(block)?))
    }

    /// Visits sets of a block's cells that hold all with a surcharge, and whose edges include every border between grades.
    #[inline]
    pub fn for_each_border(&self, block: u32, mut visit: impl FnMut(u64)) {
        self.hazards.iter().for_each(|hazards| hazards.for_each_border(block, &mut visit));
        for (influence, weight) in &self.influences {
            influence.grades(block, *weight).into_iter().filter(|&cells| cells != 0).for_each(&mut visit);
        }
    }

    /// The leg must be on the map.
    pub fn cost_of_leg(&self, from: Point, to: Point) -> f64 {
        let cost =
            self.hazards.as_ref().map_or_else(|| from.distance(to), |hazards| hazards.cost_of_leg(from, to));
        let along =
            |(influence, weight): &(Influence, f32)| f64::from(*weight) * influence.along_leg(from, to);
        self.influences.iter().map(along).fold(cost, |sum, cost| sum + cost)
    }

    pub fn cost_of(&self, walk: &[Point]) -> f64 {
        walked_legs(walk).map(|[from, to]| self.cost_of_leg(from, to)).sum()
    }
}
