//! Strings walks and links together.
//!
//! A lazy Dijkstra search over the links: a walk is queued at its straight length, and only searched for, and queued
//! again at its true cost, when it comes to the front.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_raster::Point;

use crate::astar::{Budget, Paused};
use crate::costs::Rates;
use crate::links::Hop;
use crate::route::length_of;
use crate::walk::WalkSearch;
use crate::{Route, Router};

/// A walk from where one hop comes out to where another goes in. `hops.len()` stands for the start or the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Stage {
    after: usize,
    before: usize,
    /// Its place in `walks`, once it has been searched for.
    walk: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Journey {
    ends: [Point; 2],
    radius: f64,
    hops: Vec<Hop>,
    /// No way to the goal that takes a hop costs less than this.
    least_by_hop: f64,
    /// Stages by the bits of a lower bound on the whole journey.
    queue: BinaryHeap<Reverse<(u64, Stage)>>,
    /// Each walk found, and the cost from the start to the far side of the hop that it leads to.
    walks: Vec<(Vec<Point>, f64)>,
    /// The best stage into each hop, once that is settled.
    settled: Vec<Option<Stage>>,
    searching: Option<(Stage, WalkSearch)>,
}

impl Journey {
    pub fn new(ends: [Point; 2], radius: f64, hops: Vec<Hop>) -> Self {
        let least_by_hop =
            hops.iter().map(|hop| hop.cost + hop.to.distance(ends[1])).fold(f64::INFINITY, f64::min);
        let (start, settled) = (hops.len(), vec![None; hops.len() + 1]);
        let queue = BinaryHeap::new();
        let mut journey =
            Self { ends, radius, hops, least_by_hop, queue, walks: Vec::new(), settled, searching: None };
        journey.queue_stages_after(start);
        journey
    }

    pub fn advance(
        &mut self,
        router: &Router,
        rates: Option<&Rates>,
        budget: &mut Budget,
    ) -> Result<Option<Route>, Paused> {
        loop {
            if let Some((stage, search)) = &mut self.searching {
                let (stage, found) = (*stage, search.advance(router, rates, budget)?);
                self.searching = None;
                if let Some(points) = found {
                    let cost = rates.map_or_else(|| length_of(&points), |rates| rates.cost_of(&points));
                    let cost = self.cost_through(stage, cost);
                    self.enqueue(Stage { walk: Some(self.walks.len()), ..stage }, cost);
                    self.walks.push((points, cost));
                }
            }
            budget.spend(1)?;
            let Some(Reverse((_, stage))) = self.queue.pop() else { return Ok(None) };
            if self.settled[stage.before].is_some() {
                continue;
            }
            if stage.walk.is_none() {
                self.searching = Some((stage, WalkSearch::new(self.ends_of(stage), self.radius)));
            } else if stage.before == self.hops.len() {
                return Ok(Some(self.route_ending_with(stage)));
            } else {
                self.settled[stage.before] = Some(stage);
                self.queue_stages_after(stage.before);
            }
        }
    }

    fn ends_of(&self, stage: Stage) -> [Point; 2] {
        [
            self.hops.get(stage.after).map_or(self.ends[0], |hop| hop.to),
            self.hops.get(stage.before).map_or(self.ends[1], |hop| hop.from),
        ]
    }

    fn cost_through(&self, stage: Stage, walk_cost: f64) -> f64 {
        let earlier =
            self.settled[stage.after].and_then(|earlier| earlier.walk).map_or(0.0, |walk| self.walks[walk].1);
        earlier + walk_cost + self.hops.get(stage.before).map_or(0.0, |hop| hop.cost)
    }

    fn enqueue(&mut self, stage: Stage, cost: f64) {
        let to_go = self
            .hops
            .get(stage.before)
            .map_or(0.0, |hop| hop.to.distance(self.ends[1]).min(self.least_by_hop));
        self.queue.push(Reverse(((cost + to_go).to_bits(), stage)));
    }

    fn queue_stages_after(&mut self, after: usize) {
        for before in 0..=self.hops.len() {
            if self.settled[before].is_none() {
                let stage = Stage { after, before, walk: None };
                let [from, to] = self.ends_of(stage);
                self.enqueue(stage, self.cost_through(stage, from.distance(to)));
            }
        }
    }

    fn route_ending_with(&self, last: Stage) -> Route {
        let stages: Vec<Stage> =
            std::iter::successors(Some(last), |stage| self.settled[stage.after]).collect();
        let mut route = Route::through(Vec::new(), self.radius);
        for stage in stages.into_iter().rev() {
            let points = &self.walks[stage.walk.expect("a settled stage has been searched for")].0;
            match self.hops.get(stage.after) {
                Some(hop) => route.jump(hop.link, hop.cost, points),
                None => route = Route::through(points.clone(), self.radius),
            }
        }
        route
    }
}
