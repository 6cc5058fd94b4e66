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
        Ok(self
            .through(&ends, force.radius)
            .map(|points| Route::through(points, self.clearance(force.radius))))
    }

    /// A [`Force::new`] that keeps to the frontage of the map's profile.
    pub fn force(&self, units: u32, speed: f64, spacing: f64) -> Force {
        let mut force = Force::new(units, speed, spacing);
        force.frontage = self.analysis.profile().frontage;
        force
    }

    /// The known enemies and the explored ground.
    pub fn layers(&self) -> &'a Layers {
        self.layers
    }

    /// Whether `cell` is no wall.
    pub(crate) fn is_bare(&self, cell: Cell) -> bool {
        self.router.passable().get(cell) == Some(&true)
    }

    /// Whether a unit of the map's profile can be centred on `cell`.
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.is_bare(cell) && (self.router.base_radius() <= 0.5 || self.router.fits(cell.centre(), 0.0))
    }

    /// How far a unit of `radius` stays from walls: that or the profile's radius, whichever is greater.
    pub(crate) fn clearance(&self, radius: f64) -> f64 {
        radius.max(self.router.base_radius())
    }

    pub(crate) fn fits(&self, at: Point, radius: f64) -> bool {
        self.router.fits(at, self.router.beyond_base(radius))
    }

    pub(crate) fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        self.router.is_clear(from, to, self.router.beyond_base(radius))
    }

    pub(crate) fn query(&self, from: Point, to: Point, radius: f64) -> Query {
        Query::new(from, to).radius(self.router.beyond_base(radius))
    }

    pub(crate) fn check_on_map(&self, what: &str, at: Point) -> Result<()> {
        check_on_grid(self.router.passable(), what, at)
    }

    pub(crate) fn check_open(&self, what: &str, at: Point) -> Result<()> {
        self.check_on_map(what, at)?;
        if self.is_open(at.cell()) || (self.is_bare(at.cell()) && self.fits(at, 0.0)) {
            Ok(())
        } else {
            Err(TacticsError::InWall { what: what.to_owned(), at })
        }
    }

    /// `point`, or the nearest spot where a unit of `radius` can stand.
    pub(crate) fn footing(&self, point: Point, radius: f64) -> Point {
        self.router.nearest_fit(point, self.router.beyond_base(radius)).unwrap_or(point)
    }

    /// The place that holds `point`, or else the nearest open ground.
    pub(crate) fn place_of(&self, point: Point) -> Option<PlaceId> {
        let place_at = |point: Point| self.analysis.place_at(point.cell());
        place_at(point).or_else(|| place_at(self.footing(point.cell().centre(), 0.25)))
    }

    pub(crate) fn leg(&self, from: Point, to: Point, radius: f64) -> Option<Vec<Point>> {
        let mut query = self.query(from, to, radius);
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
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Arms {
    /// The range of their weapons.
    pub range: f64,
    /// The range of their sight.
    pub sight: f64,
}

impl Default for Arms {
    /// Weapons with a range of 8.
    fn default() -> Self {
        Self::of_range(8.0)
    }
}

impl Arms {
    /// Weapons of `range`, carried by units that see half as far again.
    pub fn of_range(range: f64) -> Self {
        Self::new(range, 1.5 * range)
    }

    /// Weapons of `range`, carried by units that see `sight` cells.
    pub fn new(range: f64, sight: f64) -> Self {
        Self { range, sight }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_range("the range", self.range, 0.0, 1e4)?;
        check_range("the sight", self.sight, 0.0, 1e5)
    }
}
