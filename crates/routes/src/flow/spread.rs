//! Makes a flow field: Dijkstra's search, backwards from the goals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_raster::{Cell, Grid, Point};

use super::{FlowField, Label, Move, UNREACHED};
use crate::bits::ones;
use crate::lattice::{Lattice, STEPS, allowed_steps};
use crate::links::Hop;
use crate::narrows::{Entrance, Narrows, Node};
use crate::{Options, RouteError, Router};

impl Router {
    /// The ways to the cheapest of `goals` from everywhere, in time proportional to the map's area.
    ///
    /// With [`Options::nearest`], a goal where the unit does not fit moves to the nearest spots where it does.
    pub fn flow_field(&self, goals: &[Point], options: &Options) -> Result<FlowField, RouteError> {
        self.spread(goals, options, |hop| hop)
    }

    /// The ways from `start` to everywhere, each told backwards. Only one-way links make them other than the ways to it.
    pub(crate) fn flow_field_from(&self, start: Point, options: &Options) -> Result<FlowField, RouteError> {
        self.spread(&[start], options, |hop| Hop { from: hop.to, to: hop.from, ..hop })
    }

    fn spread(
        &self,
        goals: &[Point],
        options: &Options,
        turn: fn(Hop) -> Hop,
    ) -> Result<FlowField, RouteError> {
        options.check(&self.walls)?;
        let goals = goals.iter().map(|&goal| self.standing_points("goal", goal, options));
        let goals = goals.collect::<Result<Vec<_>, _>>()?.concat();
        let (radius, rates) = (self.whole_radius(options.radius), options.rates());
        let lattice = if rates.is_some() { Lattice::centred(radius) } else { Lattice::new(radius) };
        let narrows = self.narrows(lattice);
        let (width, height) = (self.passable().width(), self.passable().height());
        let entrance = |at: Point| narrows.entrances(&self.walls, at).first().copied();
        let hops = self.links.hops(&self.walls, radius).into_iter().map(turn);
        let mut hops: Vec<_> =
            hops.filter_map(|hop| Some((entrance(hop.to)?, entrance(hop.from)?, hop))).collect();
        hops.sort_by_key(|(exit, entrance, _)| (exit.node, entrance.node));
        let field = FlowField {
            narrows: Narrows::clone(&narrows),
            spots: Grid::filled(width, height, UNREACHED),
            waypoints: vec![UNREACHED; narrows.waypoints.len()],
            moves: Vec::new(),
            rates: rates.map(|rates| Grid::from_fn(width, height, |cell| rates.at(cell))),
        };
        let fitting = Grid::from_fn(width, height, |cell| lattice.fits(&self.walls, cell));
        let mut spread = Spread { field, narrows: &narrows, fitting, hops, queue: BinaryHeap::new() };
        for end in goals {
            if let Some(Entrance { via, node }) = entrance(end) {
                spread.offer_move(node, 0.0, Move::Leave { via, end, hop: None });
            }
        }
        Ok(spread.finish())
    }
}

struct Spread<'a> {
    field: FlowField,
    narrows: &'a Narrows,
    fitting: Grid<bool>,
    /// Each hop after its exit and its entrance, in order of exit.
    hops: Vec<(Entrance, Entrance, Hop)>,
    /// Nodes by the bits of their cost, which sort as the costs do.
    queue: BinaryHeap<Reverse<(u32, Node)>>,
}

impl Spread<'_> {
    fn finish(mut self) -> FlowField {
        let narrows = self.narrows;
        while let Some(Reverse((bits, node))) = self.queue.pop() {
            let cost = f32::from_bits(bits);
            if cost > self.label(node).cost {
                continue;
            }
            match node {
                Node::Spot(cell) => {
                    self.offer_steps(cell, cost);
                    narrows
                        .doors_at(cell)
                        .iter()
                        .for_each(|door| self.offer_leg(Node::Waypoint(door.1), node, cost));
                }
                Node::Waypoint(index) => {
                    let neighbours = &narrows.waypoints[index as usize].neighbours;
                    neighbours.iter().for_each(|&next| self.offer_leg(next, node, cost));
                }
            }
            let mut index = self.hops.partition_point(|hop| hop.0.node < node);
            while let Some(&(exit, entrance, hop)) = self.hops.get(index).filter(|hop| hop.0.node == node) {
                let leave = Move::Leave { via: entrance.via, end: hop.from, hop: Some((hop, exit)) };
                self.offer_move(entrance.node, cost + hop.cost as f32, leave);
                index += 1;
            }
        }
        self.field
    }

    fn offer_steps(&mut self, cell: Cell, cost: f32) {
        let rate = |field: &FlowField, cell: Cell| field.rates.as_ref().map_or(1.0, |rates| rates[cell]);
        let around = cell.neighbours8().map(|next| self.fitting.get(next) == Some(&true));
        let around = around.iter().rev().fold(0, |bits, &fits| bits << 1 | u8::from(fits));
        for step in ones(allowed_steps(around).into()) {
            let (dx, dy, length) = STEPS[step as usize];
            let next = cell.offset(dx, dy);
            let step_cost = length * (rate(&self.field, cell) + rate(&self.field, next)) / 2.0;
            self.offer(Node::Spot(next), Label { cost: cost + step_cost, onward: (step + 4) % 8 });
        }
    }

    fn offer_leg(&mut self, node: Node, onward: Node, onward_cost: f32) {
        let [from, to] = [node, onward].map(|node| self.narrows.point(node));
        let cost = self.field.cost_of_leg(from, to);
        self.offer_move(node, onward_cost + cost as f32, Move::Step(onward));
    }

    fn offer_move(&mut self, node: Node, cost: f32, onward: Move) {
        if self.offer(node, Label { cost, onward: (STEPS.len() + self.field.moves.len()) as u32 }) {
            self.field.moves.push(onward);
        }
    }

    /// Says whether `label` is the best so far.
    #[inline]
    fn offer(&mut self, node: Node, label: Label) -> bool {
        let is_best = label.cost < self.label(node).cost;
        if is_best {
            *self.label(node) = label;
            self.queue.push(Reverse((label.cost.to_bits(), node)));
        }
        is_best
    }

    #[inline]
    fn label(&mut self, node: Node) -> &mut Label {
        match node {
            Node::Spot(cell) => &mut self.field.spots[cell],
            Node::Waypoint(index) => &mut self.field.waypoints[index as usize],
        }
    }
}
