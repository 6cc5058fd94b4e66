//! The question: where from, where to, and for what kind of unit.

use fieldcraft_raster::Point;

use crate::costs::Rates;
use crate::error::{check_fit, check_range};
use crate::walls::Walls;
use crate::{CostMap, Influence, Personality, RouteError};

/// Everything about a query but its ends. The default is the shortest route for a point.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) radius: f64,
    pub(crate) nearest: bool,
    pub(crate) costs: Option<(CostMap, Personality)>,
    influences: Vec<(Influence, f64)>,
}

impl Options {
    /// Makes the unit a disc of `radius` cells. One of 0.5 or less fits a door one cell wide.
    #[must_use]
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Accepts any finite ends. A start where the unit does not fit moves to the nearest spot where it does,
    /// and if the goal cannot be reached, the route stops at the reachable spot nearest to it. Of spots that are
    /// equally near, it takes those with the cheapest route.
    #[must_use]
    pub fn nearest(self) -> Self {
        Self { nearest: true, ..self }
    }

    /// Asks for the cheapest route over `costs`, as `personality` weighs them.
    #[must_use]
    pub fn costs(self, costs: &CostMap, personality: Personality) -> Self {
        Self { costs: Some((costs.clone(), personality)), ..self }
    }

    /// Adds `weight` times the value of `influence` to the cost of each cell walked. It may be given several times.
    #[must_use]
    pub fn influence(mut self, influence: &Influence, weight: f64) -> Self {
        self.influences.push((influence.clone(), weight));
        self
    }

    /// The price of each cell, or `None` if only length counts.
    pub(crate) fn rates(&self) -> Option<Rates> {
        Rates::new(self.costs.as_ref(), &self.influences)
    }

    pub(crate) fn check(&self, walls: &Walls) -> Result<(), RouteError> {
        check_range("radius", self.radius)?;
        let size = [walls.width as usize, walls.height as usize];
        for (influence, weight) in &self.influences {
            check_fit(influence.values(), size)?;
            check_range("weight of an influence", *weight)?;
        }
        let Some((costs, personality)) = &self.costs else { return Ok(()) };
        costs.check_size(size)?;
        personality.check()
    }
}

/// A request for one route.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query {
    /// The start.
    pub from: Point,
    /// The goal.
    pub to: Point,
    /// The unit and its tastes.
    pub options: Options,
}

impl Query {
    /// The shortest route for a point.
    pub fn new(from: Point, to: Point) -> Self {
        Self { from, to, options: Options::default() }
    }

    /// Replaces all the options.
    #[must_use]
    pub fn with(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// See [`Options::radius`].
    #[must_use]
    pub fn radius(self, radius: f64) -> Self {
        Self { options: self.options.radius(radius), ..self }
    }

    /// See [`Options::nearest`].
    #[must_use]
    pub fn nearest(self) -> Self {
        Self { options: self.options.nearest(), ..self }
    }

    /// See [`Options::costs`].
    #[must_use]
    pub fn costs(self, costs: &CostMap, personality: Personality) -> Self {
        Self { options: self.options.costs(costs, personality), ..self }
    }

    /// See [`Options::influence`].
    #[must_use]
    pub fn influence(self, influence: &Influence, weight: f64) -> Self {
        Self { options: self.options.influence(influence, weight), ..self }
    }
}
