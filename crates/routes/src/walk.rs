//! The search for one stretch on foot, between two points where the unit fits.
//!
//! The shortest route always comes first. It settles whether there is any, and if it meets no hazard it is also the
//! cheapest. Otherwise it is the route to beat.

use fieldcraft_raster::Point;

use crate::Router;
use crate::astar::{Budget, Paused};
use crate::cheapest::CheapestSearch;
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
    Cheapest { search: Box<CheapestSearch>, shortest: Option<Vec<Point>>, cost_to_beat: f64 },
}

/// A route that costs no more than this times its length cannot be bettered by enough to matter.
const NEGLIGIBLE: f64 = 1.002;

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
        let cost_of =
            |points: &[Point]| rates.map_or_else(|| length_of(points), |rates| rates.cost_of(points));
        match &mut self.stage {
            Stage::Shortest(search) => {
                let shortest = match search.advance(&router.mesh, &router.walls, budget)? {
                    Outcome::NoRoute => return Ok(None),
                    Outcome::Found(points) if rates.is_none() => return Ok(Some(points)),
                    Outcome::Found(points) => Some(points),
                    Outcome::Snagged => None,
                };
                let cost_to_beat = shortest.as_deref().map_or(f64::INFINITY, cost_of);
                if shortest.as_deref().is_some_and(|points| cost_to_beat <= length_of(points) * NEGLIGIBLE) {
                    return Ok(shortest);
                }
                let Some(search) = CheapestSearch::new(router, rates, self.ends, self.radius) else {
                    return Ok(shortest);
                };
                self.stage = Stage::Cheapest { search: Box::new(search), shortest, cost_to_beat };
                self.advance(router, rates, budget)
            }
            Stage::Cheapest { search, shortest, cost_to_beat } => {
                let found = search.advance(router, rates, budget)?;
                Ok(found.filter(|points| cost_of(points) < *cost_to_beat).or(shortest.take()))
            }
        }
    }
}
