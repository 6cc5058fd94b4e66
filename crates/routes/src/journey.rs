//! Strings walks and links together.
//!
//! A lazy Dijkstra search over the links: a walk is queued at its straight length, and only searched for, and queued
//! again at its true cost, when it comes to the front. Of the walks from one hop, only the most promising waits in the
//! queue, which would otherwise hold one for every pair of hops.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fieldcraft_raster::{BestFirst, Point};

use crate::astar::{Budget, Paused};
use crate::costs::Rates;
use crate::links::Hop;
use crate::route::length_of;
use crate::walk::WalkSearch;
use crate::{Route, Router};

/// `hops.len()` stands for the start or the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Stage {
    /// The far side of a hop.
    Through(usize),
    /// A walk, not yet searched for, from where one hop comes out to where another goes in.
    Walk([usize; 2]),
}

#[derive(Clone, Debug)]
pub(crate) struct Journey {
    ends: [Point; 2],
    radius: f64,
    hops: Vec<Hop>,
    /// No way to the goal that takes a hop costs less than this.
    least_by_hop: f64,
    /// Stages by the bits of a lower bound on the whole journey.
    search: BestFirst<Stage, u64>,
    /// For each hop that has been reached, the hops that no walk from it has been queued to, the most promising last.
    unqueued: BTreeMap<usize, Vec<u16>>,
    walks: BTreeMap<[usize; 2], Vec<Point>>,
    searching: Option<([usize; 2], WalkSearch)>,
}

impl Journey {
    pub fn new(ends: [Point; 2], radius: f64, hops: Vec<Hop>) -> Self {
        let least_by_hop =
            hops.iter().map(|hop| hop.cost + hop.to.distance(ends[1])).fold(f64::INFINITY, f64::min);
        let (start, (search, unqueued, walks)) = (hops.len(), Default::default());
        let mut journey = Self { ends, radius, hops, least_by_hop, search, unqueued, walks, searching: None };
        journey.offer_walks_after(start);
        journey
    }

    pub fn advance(
        &mut self,
        router: &Router,
        rates: Option<&Rates>,
        budget: &mut Budget,
    ) -> Result<Option<Route>, Paused> {
        loop {
            if let Some((walk, search)) = &mut self.searching {
                let (walk, found) = (*walk, search.advance(router, rates, budget)?);
                self.searching = None;
                if let Some(points) = found {
                    let cost = rates.map_or_else(|| length_of(&points), |rates| rates.cost_of(&points));
                    let (cost, key) = self.bounds(walk, cost);
                    self.search.offer(Stage::Through(walk[1]), Some(Stage::Walk(walk)), cost, || key);
                    self.walks.insert(walk, points);
                }
            }
            budget.spend(1)?;
            match self.search.pop() {
                None => return Ok(None),
                Some((Stage::Walk(walk), least, _)) => {
                    self.offer_next_walk(walk[0]);
                    if self.may_gain(walk, least) {
                        self.searching = Some((walk, WalkSearch::new(self.ends_of(walk), self.radius)));
                    }
                }
                Some((Stage::Through(hop), ..)) if hop == self.hops.len() => return Ok(Some(self.route())),
                Some((Stage::Through(hop), ..)) => self.offer_walks_after(hop),
            }
        }
    }

    fn ends_of(&self, [after, before]: [usize; 2]) -> [Point; 2] {
        [
            self.hops.get(after).map_or(self.ends[0], |hop| hop.to),
            self.hops.get(before).map_or(self.ends[1], |hop| hop.from),
        ]
    }

    /// The cost from the start through a walk and the hop that it leads to, and the key of that.
    fn bounds(&self, [after, before]: [usize; 2], walk_cost: f64) -> (f64, u64) {
        let earlier =
            self.hops.get(after).and_then(|_| self.search.cost(Stage::Through(after))).unwrap_or(0.0);
        let cost = earlier + walk_cost + self.hops.get(before).map_or(0.0, |hop| hop.cost);
        let to_go =
            self.hops.get(before).map_or(0.0, |hop| hop.to.distance(self.ends[1]).min(self.least_by_hop));
        (cost, (cost + to_go).to_bits())
    }

    fn straight_bounds(&self, walk: [usize; 2]) -> (f64, u64) {
        let [start, end] = self.ends_of(walk);
        self.bounds(walk, start.distance(end))
    }

    fn may_gain(&self, [_, before]: [usize; 2], cost: f64) -> bool {
        self.search.cost(Stage::Through(before)).is_none_or(|known| cost < known)
    }

    fn offer_walks_after(&mut self, after: usize) {
        let mut next: Vec<u16> = (0..=self.hops.len() as u16).rev().collect();
        next.sort_by_cached_key(|&before| Reverse(self.straight_bounds([after, before.into()]).1));
        self.unqueued.insert(after, next);
        self.offer_next_walk(after);
    }

    fn offer_next_walk(&mut self, after: usize) {
        let from = self.hops.get(after).map(|_| Stage::Through(after));
        while let Some(before) = self.unqueued.get_mut(&after).and_then(Vec::pop) {
            let walk = [after, before.into()];
            let (cost, key) = self.straight_bounds(walk);
            if self.may_gain(walk, cost) && self.search.offer(Stage::Walk(walk), from, cost, || key) {
                return;
            }
        }
    }

    fn route(&self) -> Route {
        let mut route = Route::through(Vec::new(), self.radius);
        for stage in self.search.way_to(Stage::Through(self.hops.len())) {
            let Stage::Walk(walk) = stage else { continue };
            match self.hops.get(walk[0]) {
                Some(hop) => route.jump(hop.link, hop.cost, &self.walks[&walk]),
                None => route = Route::through(self.walks[&walk].clone(), self.radius),
            }
        }
        route
    }
}
