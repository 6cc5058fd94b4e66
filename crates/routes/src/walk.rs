//! The search for one stretch on foot, between two points where the unit fits.

use fieldcraft_raster::Point;

use crate::Router;
use crate::astar::{Budget, Paused};
use crate::cell_search::CellSearch;
use crate::costs::Rates;

#[derive(Clone, Debug)]
pub(crate) struct WalkSearch(CellSearch);

impl WalkSearch {
    pub fn new(router: &Router, ends: [Point; 2], radius: f64) -> Self {
        Self(CellSearch::new(&router.walls, ends, radius))
    }

    pub fn advance(
        &mut self,
        router: &Router,
        rates: Option<&Rates>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, Paused> {
        self.0.advance(&router.walls, rates, budget)
    }
}
