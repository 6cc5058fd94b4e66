//! A query in progress. Every query runs through here, whole or in slices, so both give the same route.

use fieldcraft_raster::Point;

use crate::astar::{Budget, Paused};
use crate::costs::Rates;
use crate::error::check_finite;
use crate::journey::Journey;
use crate::links::Hop;
use crate::walk::WalkSearch;
use crate::{Query, Route, RouteError, Router};

/// How far a [`Search`] has got.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub enum Progress {
    /// The search is over.
    Found(Route),
    /// There is no route. More budget cannot help.
    NoRoute,
    /// Nothing is known yet. Call [`Search::advance`] again to carry on.
    OutOfBudget,
}

/// A query that can be spread over several frames. [`Router::search`] starts one.
#[derive(Clone, Debug)]
pub struct Search {
    query: Query,
    rates: Option<Rates>,
    /// Of the router that `state` belongs to.
    fingerprint: u64,
    reaches_goal: bool,
    state: State,
}

#[derive(Clone, Debug)]
enum State {
    Walking(WalkSearch),
    Linking(Box<Journey>),
    Over(Option<Route>),
}

impl Search {
    pub(crate) fn new(router: &Router, query: &Query) -> Result<Self, RouteError> {
        query.options.check(&router.walls)?;
        let radius = query.options.radius;
        let hops = router.links.hops(&router.walls, radius);
        let ends = Self::ends(router, query, &hops)?;
        let state = match ends {
            None => State::Over(None),
            Some(ends) if hops.is_empty() => State::Walking(WalkSearch::new(ends, radius)),
            Some(ends) => State::Linking(Box::new(Journey::new(ends, radius, hops))),
        };
        let reaches_goal = ends.is_some_and(|[_, to]| to == query.to);
        Ok(Self {
            query: query.clone(),
            rates: query.options.rates(),
            fingerprint: router.fingerprint,
            reaches_goal,
            state,
        })
    }

    /// Where the route really starts and ends, or `None` if the unit fits nowhere.
    fn ends(router: &Router, query: &Query, hops: &[Hop]) -> Result<Option<[Point; 2]>, RouteError> {
        let options = &query.options;
        check_finite("start", query.from)?;
        check_finite("goal", query.to)?;
        let Some(from) = router.standing_point("start", query.from, options)? else { return Ok(None) };
        if options.nearest {
            let reach = router.mesh.reach(&router.walls, from, options.radius, hops);
            return Ok(Some([from, reach.nearest(from, query.to)]));
        }
        Ok(router.standing_point("goal", query.to, options)?.map(|to| [from, to]))
    }

    /// Works for about `budget` units, each one node of a search. Any budget over 0 makes progress.
    ///
    /// If `router` has changed since the last call, the search starts again on the new map. An end that is now in a
    /// wall gives [`Progress::NoRoute`]. A finished search repeats its answer.
    pub fn advance(&mut self, router: &Router, budget: u64) -> Progress {
        if self.fingerprint != router.fingerprint {
            let Ok(restarted) = Self::new(router, &self.query) else { return Progress::NoRoute };
            *self = restarted;
        }
        let Ok(found) = self.run(router, &mut Budget(budget)) else { return Progress::OutOfBudget };
        self.state = State::Over(found.clone());
        found.map_or(Progress::NoRoute, Progress::Found)
    }

    pub(crate) fn finish(&mut self, router: &Router) -> Option<Route> {
        self.run(router, &mut Budget(u64::MAX)).ok().flatten()
    }

    fn run(&mut self, router: &Router, budget: &mut Budget) -> Result<Option<Route>, Paused> {
        let (rates, radius) = (self.rates.as_ref(), self.query.options.radius);
        let found = match &mut self.state {
            State::Walking(walk) => {
                walk.advance(router, rates, budget)?.map(|points| Route::through(points, radius))
            }
            State::Linking(journey) => journey.advance(router, rates, budget)?,
            State::Over(found) => found.take(),
        };
        Ok(found.map(|route| Route { reaches_goal: self.reaches_goal, ..route }))
    }
}
