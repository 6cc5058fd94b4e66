//! A query in progress. Every query runs through here, whole or in slices, so both give the same route.

use fieldcraft_raster::Point;

use crate::astar::{Budget, Paused};
use crate::costs::Rates;
use crate::error::check_finite;
use crate::journey::Journey;
use crate::lattice::{Nearest, within_range};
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
    /// The query's radius and the router's together.
    radius: f64,
    rates: Option<Rates>,
    hops: Vec<Hop>,
    /// Of the router that `state` belongs to.
    fingerprint: u64,
    /// The ends still to be tried, the closest pair last. There are several where spots are equally near a blocked end.
    untried: Vec<[Point; 2]>,
    state: Option<State>,
    /// The cheapest route so far, and its cost.
    best: Option<(f64, Route)>,
}

#[derive(Clone, Debug)]
enum State {
    Walking(WalkSearch),
    Linking(Box<Journey>),
}

impl Search {
    pub(crate) fn new(router: &Router, query: &Query) -> Result<Self, RouteError> {
        query.options.check(&router.walls)?;
        let radius = router.whole_radius(query.options.radius);
        let hops = router.links.hops(&router.walls, radius);
        Ok(Self {
            untried: Self::ends(router, query, radius, &hops)?,
            query: query.clone(),
            radius,
            rates: query.options.rates(),
            hops,
            fingerprint: router.fingerprint,
            state: None,
            best: None,
        })
    }

    /// Where the route may really start and end. There is no such pair if the unit fits nowhere.
    fn ends(
        router: &Router,
        query: &Query,
        radius: f64,
        hops: &[Hop],
    ) -> Result<Vec<[Point; 2]>, RouteError> {
        let options = &query.options;
        check_finite("start", query.from)?;
        check_finite("goal", query.to)?;
        let starts = router.standing_points("start", query.from, options)?;
        if !options.nearest {
            return Ok(vec![[starts[0], router.standing_points("goal", query.to, options)?[0]]]);
        }
        let (mut pairs, mut nearest) = (Vec::new(), Nearest::to(within_range(query.to)));
        for from in starts {
            for to in router.mesh.reach(&router.walls, from, radius, hops).nearest(from, query.to) {
                pairs.push([from, to]);
                nearest.add(to);
            }
        }
        pairs.retain(|[_, to]| nearest.spots.contains(to));
        pairs.sort_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])));
        pairs.reverse();
        Ok(pairs)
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
        match self.run(router, &mut Budget(budget)) {
            Ok(()) => self.best.clone().map_or(Progress::NoRoute, |(_, route)| Progress::Found(route)),
            Err(Paused) => Progress::OutOfBudget,
        }
    }

    pub(crate) fn finish(mut self, router: &Router) -> Option<Route> {
        self.run(router, &mut Budget(u64::MAX)).ok()?;
        self.best.map(|(_, route)| route)
    }

    fn run(&mut self, router: &Router, budget: &mut Budget) -> Result<(), Paused> {
        loop {
            let rates = self.rates.as_ref();
            let found = match &mut self.state {
                Some(State::Walking(walk)) => {
                    walk.advance(router, rates, budget)?.map(|points| Route::through(points, self.radius))
                }
                Some(State::Linking(journey)) => journey.advance(router, rates, budget)?,
                None => None,
            };
            self.state = None;
            if let Some(route) = found {
                self.keep_if_cheapest(route);
            }
            let Some(ends) = self.untried.pop() else { return Ok(()) };
            if !self.hops.is_empty() {
                self.state =
                    Some(State::Linking(Box::new(Journey::new(ends, self.radius, self.hops.clone()))));
            } else if self.best.as_ref().is_none_or(|&(cost, _)| ends[0].distance(ends[1]) < cost) {
                self.state = Some(State::Walking(WalkSearch::new(ends, self.radius)));
            }
        }
    }

    fn keep_if_cheapest(&mut self, route: Route) {
        let has_rivals = self.best.is_some() || !self.untried.is_empty();
        let walking = match self.rates.as_ref().filter(|_| has_rivals) {
            Some(rates) => route.walks().map(|walk| rates.cost_of(walk)).sum(),
            None => route.length,
        };
        let cost = route.jumps.iter().fold(walking, |cost, jump| cost + jump.cost);
        if self.best.as_ref().is_none_or(|&(least, _)| cost < least) {
            self.best = Some((cost, Route { reaches_goal: route.end() == self.query.to, ..route }));
        }
    }
}
