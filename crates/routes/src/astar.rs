//! Bidirectional A* over any undirected graph on the plane, paused and resumed by a budget.
//!
//! Both directions share one potential, half the difference of the distances to the two ends. That makes
//! them two halves of one Dijkstra search, which is over once their least keys add up to the best meeting.

use std::f32::consts::SQRT_2;

use fieldcraft_raster::Point;

use crate::queue::BucketQueue;

pub(crate) trait Graph {
    /// Visits each neighbour that is not `closed`, with its position and the cost of the edge, which is at least the
    /// distance by the search's [`Metric`]. It may leave out those that are better reached straight from `parent`.
    fn neighbours(&mut self, node: u32, parent: u32, closed: &NodeSet, visit: impl FnMut(u32, Point, f32));
}

/// One bit a node.
#[derive(Clone, Debug, Default)]
pub(crate) struct NodeSet(Vec<u64>);

impl NodeSet {
    #[inline]
    pub fn contains(&self, node: u32) -> bool {
        self.0.get(node as usize / 64).is_some_and(|word| word >> (node % 64) & 1 == 1)
    }

    #[inline]
    fn insert(&mut self, node: u32) {
        let word = node as usize / 64;
        if word >= self.0.len() {
            self.0.resize(2 * word + 32, 0);
        }
        self.0[word] |= 1 << (node % 64);
    }
}

/// How a graph measures distance over open ground.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Metric {
    Straight,
    /// By steps in eight directions.
    Octile,
}

impl Metric {
    #[inline]
    pub fn length(self, across: f32, down: f32) -> f32 {
        let (across, down) = (across.abs(), down.abs());
        match self {
            Self::Straight => (across * across + down * down).sqrt(),
            Self::Octile => across + down - (2.0 - SQRT_2) * if across < down { across } else { down },
        }
    }

    #[inline]
    fn between(self, from: Point, to: Point) -> f32 {
        self.length((to.x - from.x) as f32, (to.y - from.y) as f32)
    }
}

/// Work that is still allowed, in nodes expanded.
pub(crate) struct Budget(pub u64);

/// The budget ran out. Calling again carries on.
pub(crate) struct Paused;

impl Budget {
    /// Allows a step if anything is left, so that every budget makes progress.
    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Paused> {
        if self.0 == 0 {
            return Err(Paused);
        }
        self.0 = self.0.saturating_sub(work);
        Ok(())
    }
}

pub(crate) const NO_NODE: u32 = u32::MAX;

/// What each direction knows of a node.
#[derive(Clone, Copy, Debug)]
struct Label {
    cost: [f32; 2],
    parent: [u32; 2],
}

impl Label {
    fn total(&self) -> f32 {
        self.cost[0] + self.cost[1]
    }
}

const UNSEEN: Label = Label { cost: [f32::INFINITY; 2], parent: [NO_NODE; 2] };
const PAGE: usize = 16;

/// Labels in pages that are made on first use, so a short search costs little on a large graph.
#[derive(Clone, Debug)]
struct Labels {
    /// For each page, one more than its place in `labels`, or 0.
    pages: Vec<u32>,
    labels: Vec<Label>,
}

impl Labels {
    #[inline(always)]
    fn of(&mut self, node: u32) -> &mut Label {
        let page = node as usize / PAGE;
        let place = match self.pages.get(page) {
            Some(&place) if place != 0 => place,
            _ => self.add_page(page),
        };
        &mut self.labels[(place as usize - 1) * PAGE + node as usize % PAGE]
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> u32 {
        self.pages.resize(self.pages.len().max(page + 1), 0);
        self.labels.extend([UNSEEN; PAGE]);
        self.pages[page] = (self.labels.len() / PAGE) as u32;
        self.pages[page]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct AStar {
    ends: [Point; 2],
    metric: Metric,
    labels: Labels,
    queues: Box<[BucketQueue; 2]>,
    closed: [NodeSet; 2],
    best_cost: f32,
    meeting: Option<u32>,
    /// Whether a survey has got as far as passing through the other direction's nodes.
    met: bool,
}

impl AStar {
    /// A search that only looks for ways cheaper than `bound`.
    pub fn new(ends: [Point; 2], metric: Metric, bound: f32) -> Self {
        let least_key = Metric::Straight.between(ends[0], ends[1]) / 2.0;
        Self {
            ends,
            metric,
            labels: Labels { pages: Vec::new(), labels: Vec::with_capacity(128 * PAGE) },
            queues: Box::new([BucketQueue::new(least_key), BucketQueue::new(least_key)]),
            closed: Default::default(),
            best_cost: bound,
            meeting: None,
            met: false,
        }
    }

    /// Joins a node to the start (`end` 0) or to the goal (`end` 1).
    pub fn join(&mut self, end: usize, node: u32, at: Point, cost: f32) {
        self.offer(end, node, at, cost, NO_NODE);
    }

    #[inline(always)]
    fn offer(&mut self, side: usize, node: u32, at: Point, cost: f32, parent: u32) {
        let label = self.labels.of(node);
        if cost < label.cost[side] {
            (label.cost[side], label.parent[side]) = (cost, parent);
            if label.total() < self.best_cost {
                (self.best_cost, self.meeting) = (label.total(), Some(node));
            }
            let ahead = self.metric.between(at, self.ends[1 - side]);
            let behind = self.metric.between(at, self.ends[side]);
            self.queues[side].push(cost + (ahead - behind) / 2.0, node);
        }
    }

    /// The nodes of the cheapest way, or `None` if none beats the bound.
    pub fn advance(
        &mut self,
        graph: &mut impl Graph,
        budget: &mut Budget,
    ) -> Result<Option<Vec<u32>>, Paused> {
        self.search(graph, 0.0, budget)?;
        Ok(self.meeting.map(|meeting| self.path_through(meeting)))
    }

    /// The cost of the best way so far.
    pub fn best_cost(&self) -> f32 {
        self.best_cost
    }

    /// Carries on after [`Self::advance`], to find every node of a way that costs at most `slack` more than the best.
    pub fn survey(
        &mut self,
        graph: &mut impl Graph,
        slack: f32,
        budget: &mut Budget,
    ) -> Result<Vec<u32>, Paused> {
        if !self.met {
            self.search(graph, slack, budget)?;
            self.met = true;
        }
        // Each direction now goes on through the other's nodes, where the whole cost is known.
        let bound = self.best_cost + slack;
        for side in 0..2 {
            while let Some((_, node)) = self.queues[side].peek() {
                let wanted = self.labels.of(node).total() <= bound;
                budget.spend(wanted.into())?;
                self.queues[side].pop();
                if wanted {
                    self.expand(graph, side, node);
                }
            }
        }
        let nodes = 0..(self.labels.pages.len() * PAGE) as u32;
        Ok(nodes.filter(|&node| self.labels.of(node).total() <= bound).collect())
    }

    fn search(&mut self, graph: &mut impl Graph, slack: f32, budget: &mut Budget) -> Result<(), Paused> {
        while let (Some(forward), Some(backward)) = (self.queues[0].peek(), self.queues[1].peek()) {
            let tops = [forward, backward];
            if tops[0].0 + tops[1].0 >= self.best_cost + slack {
                break;
            }
            budget.spend(1)?;
            let side = usize::from(self.queues[1].len() < self.queues[0].len());
            self.queues[side].pop();
            self.expand(graph, side, tops[side].1);
        }
        Ok(())
    }

    #[inline]
    fn expand(&mut self, graph: &mut impl Graph, side: usize, node: u32) {
        if self.closed[side].contains(node) {
            return;
        }
        let mut closed = std::mem::take(&mut self.closed[side]);
        closed.insert(node);
        let label = self.labels.of(node);
        let (cost, parent) = (label.cost[side], label.parent[side]);
        graph.neighbours(
            node,
            parent,
            &closed,
            #[inline(always)]
            |next, at, step| self.offer(side, next, at, cost + step, node),
        );
        self.closed[side] = closed;
    }

    fn path_through(&mut self, meeting: u32) -> Vec<u32> {
        let mut path = vec![meeting];
        for side in 0..2 {
            let mut node = self.labels.of(meeting).parent[side];
            while node != NO_NODE {
                path.push(node);
                node = self.labels.of(node).parent[side];
            }
            if side == 0 {
                path.reverse();
            }
        }
        path
    }
}
