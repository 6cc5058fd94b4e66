//! What every tactical question is asked of.

use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::march::{self, Force, March, Pace};
use fieldcraft_routes::sight::Layers;
use fieldcraft_routes::{CostMap, Personality, Query, Route, Router};
use fieldcraft_terrain::{Analysis, ChokepointId, PlaceId};
use serde::{Deserialize, Serialize};

use crate::error::{Result, TacticsError, check_range};

/// One map's places, routes and known enemies. It only borrows them, so make one whenever it is needed.
///
/// The router may know of obstacles, such as buildings, that the analysis does not.
#[derive(Clone, Copy, Debug)]
pub struct Ground<'a> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) router: &'a Router,
    pub(crate) layers: &'a Layers,
    costs: Option<(&'a CostMap, Personality)>,
}

impl<'a> Ground<'a> {
    /// Ground on which each leg of a route is the shortest.
    pub fn new(analysis: &'a Analysis, router: &'a Router, layers: &'a Layers) -> Self {
        Self { analysis, router, layers, costs: None }
    }

    /// Makes each leg the cheapest under `costs` instead, to keep off slow or watched ground.
    pub fn with_costs(self, costs: &'a CostMap, personality: Personality) -> Self {
        Self { costs: Some((costs, personality)), ..self }
    }

    /// The places and chokepoints.
    pub fn analysis(&self) -> &'a Analysis {
        self.analysis
    }

    /// The routes.
    pub fn router(&self) -> &'a Router {
        self.router
    }

    /// The quickest route for `force` between two points on open ground, if there is one.
    pub fn route(&self, from: Point, to: Point, force: &Force) -> Result<Option<Route>> {
        force.check()?;
        self.check_open("the start", from)?;
        self.check_open("the goal", to)?;
        let ends = [from, to].map(|end| self.footing(end, force.radius));
        Ok(self.through(&ends, force.radius).map(|points| Route::through(points, force.radius)))
    }

    /// The known enemies and the explored ground.
    pub fn layers(&self) -> &'a Layers {
        self.layers
    }

    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.router.passable().get(cell) == Some(&true)
    }

    pub(crate) fn check_on_map(&self, what: &str, at: Point) -> Result<()> {
        check_on_grid(self.router.passable(), what, at)
    }

    pub(crate) fn check_open(&self, what: &str, at: Point) -> Result<()> {
        self.check_on_map(what, at)?;
        if self.is_open(at.cell()) { Ok(()) } else { Err(TacticsError::InWall { what: what.to_owned(), at }) }
    }

    /// `point`, or the nearest spot where a unit of `radius` can stand.
    pub(crate) fn footing(&self, point: Point, radius: f64) -> Point {
        self.router.nearest_fit(point, radius).unwrap_or(point)
    }

    /// The place that holds `point`, or else the nearest open ground.
    pub(crate) fn place_of(&self, point: Point) -> Option<PlaceId> {
        let place_at = |point: Point| self.analysis.place_at(point.cell());
        place_at(point).or_else(|| place_at(self.footing(point.cell().centre(), 0.25)))
    }

    pub(crate) fn leg(&self, from: Point, to: Point, radius: f64) -> Option<Vec<Point>> {
        let mut query = Query::new(from, to).radius(radius);
        if let Some((costs, personality)) = self.costs {
            query = query.costs(costs, personality);
        }
        Some(self.router.find(&query).ok()??.points)
    }

    /// The route that calls at each of `stops` in turn.
    pub(crate) fn through(&self, stops: &[Point], radius: f64) -> Option<Vec<Point>> {
        let mut points = vec![*stops.first()?];
        for pair in stops.windows(2) {
            points.extend(&self.leg(pair[0], pair[1], radius)?[1..]);
        }
        points.dedup();
        Some(points)
    }

    /// The places and the chokepoints that `points` lead through, in order.
    pub(crate) fn passed(&self, points: &[Point]) -> (Vec<PlaceId>, Vec<ChokepointId>) {
        let itinerary = Route::through(points.to_vec(), 0.0).itinerary(self.analysis);
        (itinerary.places, itinerary.chokepoints)
    }

    pub(crate) fn march(&self, points: &[Point], force: &Force) -> Result<March> {
        let route = Route::through(points.to_vec(), force.radius);
        Ok(march::estimate(self.analysis, &route, force, Pace::Normal)?)
    }
}

pub(crate) fn check_on_grid<T>(grid: &Grid<T>, what: &str, at: Point) -> Result<()> {
    if (at.x + at.y).is_finite() && grid.contains(at.cell()) {
        return Ok(());
    }
    Err(TacticsError::OffMap { what: what.to_owned(), at, size: [grid.width(), grid.height()] })
}

/// How far units shoot and see, in cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Arms {
    /// The range of their weapons.
    pub range: f64,
    /// The range of their sight.
    pub sight: f64,
}

impl Arms {
    /// Weapons of `range`, carried by units that see `sight` cells.
    pub fn new(range: f64, sight: f64) -> Self {
        Self { range, sight }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("the range", self.range, 0.0, 1e4)?;
        check_range("the sight", self.sight, 0.0, 1e5)
    }
}
