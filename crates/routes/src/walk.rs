//! The search for one stretch on foot, between two points where the unit fits.
//!
//! The shortest route always comes first. It settles whether there is any, and if it meets no hazard it is also the
//! cheapest. Otherwise it is the route to beat.

use fieldcraft_raster::Point;

use crate::Router;
use crate::astar::{Budget, Paused};
use crate::cheapest::{CheapestSearch, Priced};
use crate::costs::Rates;
use crate::mesh::{GateSearch, Outcome};
use crate::route::length_of;

#[derive(Clone, Debug)]
pub(crate) struct WalkSearch {
    ends: [Point; 2],
    radius: f64,
    stage: Stage,
}

#[derive(Clone, Debug)]
enum Stage {
    Shortest(GateSearch),
    Cheapest(Box<CheapestSearch>),
}

/// A route that costs no more than this times its length cannot be bettered by enough to matter.
const NEGLIGIBLE: f64 = 1.01;

impl WalkSearch {
    pub fn new(ends: [Point; 2], radius: f64) -> Self {
        Self { ends, radius, stage: Stage::Shortest(GateSearch::new(ends, radius)) }
    }

    pub fn advance(
        &mut self,
        router: &Router,
        rates: Option<&Rates>,
        budget: &mut Budget,
    ) -> Result<Option<Vec<Point>>, Paused> {
        let search = match &mut self.stage {
            Stage::Shortest(search) => search,
            Stage::Cheapest(search) => return search.advance(router, rates, budget),
        };
        let known = match (search.advance(&router.mesh, &router.guide, &router.walls, budget)?, rates) {
            (Outcome::NoRoute, _) => return Ok(None),
            (Outcome::Snagged, _) => None,
            (Outcome::Found(points), None) => return Ok(Some(points)),
            (Outcome::Found(points), Some(rates)) => match rates.cost_of(&points) {
                cost if cost <= length_of(&points) * NEGLIGIBLE => return Ok(Some(points)),
                cost => Some(Priced { points, cost }),
            },
        };
        self.stage =
            Stage::Cheapest(Box::new(CheapestSearch::new(router, rates, self.ends, self.radius, known)));
        self.advance(router, rates, budget)
    }
}

/// The length of the shortest route on foot between two points where the unit fits.
pub(crate) fn shortest_walk(router: &Router, ends: [Point; 2], radius: f64) -> Option<f64> {
    let points = WalkSearch::new(ends, radius).advance(router, None, &mut Budget(u64::MAX)).ok()??;
    Some(length_of(&points))
}
