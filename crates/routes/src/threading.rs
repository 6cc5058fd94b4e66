//! The fine search within a few chosen blocks, for a way that may thread the narrows.
//!
//! `corridor` does the same several times faster where spots alone will do.

use fieldcraft_raster::{Cell, Point};

use crate::astar::{AStar, Budget, Graph, Metric, NodeSet, Paused};
use crate::bits::ones;
use crate::blocks::{Layout, cell_at};
use crate::corridor::Chosen;
use crate::costs::Rates;
use crate::lattice::{STEPS, allowed_steps};
use crate::narrows::{Narrows, Node};

/// The waypoints, and then the 64 spots of each chosen block, numbered in that order.
pub(crate) struct Nodes<'a> {
    pub narrows: &'a Narrows,
    pub layout: Layout,
    /// Sorted by block.
    pub chosen: &'a [Chosen],
    pub rates: Option<&'a Rates>,
}

#[derive(Clone, Debug)]
pub(crate) struct Threading(AStar);

impl Threading {
    pub fn new(nodes: &Nodes, ends: [Node; 2]) -> Self {
        let points = ends.map(|end| nodes.narrows.point(end));
        let mut astar = AStar::new(points, Metric::Straight, f32::INFINITY);
        for (end, number) in ends.map(|end| nodes.number(end)).into_iter().enumerate() {
            number.into_iter().for_each(|number| astar.join(end, number, points[end], 0.0));
        }
        Self(astar)
    }

    /// The points of the cheapest way, from the first end to the second.
    pub fn advance(&mut self, nodes: &mut Nodes, budget: &mut Budget) -> Result<Option<Vec<Point>>, Paused> {
        let way = self.0.advance(nodes, budget)?;
        Ok(way.map(|way| way.into_iter().map(|number| nodes.narrows.point(nodes.node(number))).collect()))
    }

    /// The cost of the way that [`Self::advance`] found.
    pub fn cost(&self) -> f32 {
        self.0.best_cost()
    }
}

impl Nodes<'_> {
    /// The place of a cell's block among the chosen, and the cell's bit there.
    fn locate(&self, cell: Cell) -> Option<(usize, u32)> {
        let (block, bit) = self.layout.locate(cell);
        Some((self.chosen.binary_search_by_key(&block, |chosen| chosen.block).ok()?, bit))
    }

    /// `None` for a spot that is not to be searched.
    fn number(&self, node: Node) -> Option<u32> {
        match node {
            Node::Waypoint(index) => Some(index),
            Node::Spot(cell) => {
                let (place, bit) = self.locate(cell)?;
                let first = (self.narrows.waypoints.len() + 64 * place) as u32;
                (self.chosen[place].cells >> bit & 1 == 1).then_some(first + bit)
            }
        }
    }

    fn node(&self, number: u32) -> Node {
        match number.checked_sub(self.narrows.waypoints.len() as u32) {
            None => Node::Waypoint(number),
            Some(spot) => {
                Node::Spot(cell_at(self.layout.top_left(self.chosen[spot as usize / 64].block), spot % 64))
            }
        }
    }

    fn fits(&self, cell: Cell) -> bool {
        self.locate(cell).is_some_and(|(place, bit)| self.chosen[place].fitting >> bit & 1 == 1)
    }
}

impl Graph for Nodes<'_> {
    fn neighbours(&mut self, number: u32, _: u32, closed: &NodeSet, mut visit: impl FnMut(u32, Point, f32)) {
        let node = self.node(number);
        let from = self.narrows.point(node);
        let rate = |cell: Cell| self.rates.map_or(1.0, |rates| rates.at(cell));
        let mut go = |next: Node, step_cost: Option<f32>| {
            let Some(number) = self.number(next).filter(|&number| !closed.contains(number)) else { return };
            let to = self.narrows.point(next);
            let leg_cost =
                || self.rates.map_or(from.distance(to), |rates| rates.cost_of_leg(from, to)) as f32;
            visit(number, to, step_cost.unwrap_or_else(leg_cost));
        };
        match node {
            Node::Waypoint(index) => {
                self.narrows.waypoints[index as usize].neighbours.iter().for_each(|&next| go(next, None));
            }
            Node::Spot(cell) => {
                let around = cell.neighbours8().into_iter().rev();
                let around = around.fold(0, |bits, next| bits << 1 | u8::from(self.fits(next)));
                for step in ones(allowed_steps(around).into()) {
                    let (dx, dy, length) = STEPS[step as usize];
                    let next = cell.offset(dx, dy);
                    go(Node::Spot(next), Some(length * (rate(cell) + rate(next)) / 2.0));
                }
                self.narrows.doors_at(cell).iter().for_each(|&(_, index)| go(Node::Waypoint(index), None));
            }
        }
    }
}
