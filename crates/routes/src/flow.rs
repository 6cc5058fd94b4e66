//! One search outwards from a goal that serves every unit heading for it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::bits::ones;
use crate::lattice::{Lattice, STEPS, allowed_steps};
use crate::links::Hop;
use crate::route::trace_leg;
use crate::straighten::Straightener;
use crate::{Options, Route, RouteError, Router};

/// The next step towards the nearest goal from every cell, in eight directions and cutting no corners.
///
/// It describes the map as it was when the field was made. A unit that needs an even number of cells to pass
/// stands on each cell's bottom right corner, not its centre: [`FlowField::heading`] allows for that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlowField {
    lattice: Lattice,
    costs: Grid<f32>,
    /// An index into `STEPS`, or `FIRST_HOP` plus one into `hops`, or `FIRST_HOP + hops.len()` plus one into `goals`.
    moves: Grid<u32>,
    hops: Vec<(Hop, Cell)>,
    goals: Vec<Point>,
    rates: Option<Grid<f32>>,
}

const FIRST_HOP: usize = STEPS.len();
const UNREACHED: f32 = f32::MAX;

enum Move {
    Step(Cell),
    Hop(Hop, Cell),
    Arrive(Point),
}

/// Cells by the bits of their cost, which sort as the costs do.
type Queue = BinaryHeap<Reverse<(u32, Cell)>>;

impl Router {
    /// The ways to the cheapest of `goals` from everywhere, in time proportional to the map's area.
    ///
    /// With [`Options::nearest`], a goal where the unit does not fit moves to the nearest spot where it does.
    pub fn flow_field(&self, goals: &[Point], options: &Options) -> Result<FlowField, RouteError> {
        options.check(&self.walls)?;
        let lattice = Lattice::new(options.radius);
        let (width, height) = (self.passable().width(), self.passable().height());
        let entrance = |at: Point| lattice.entrances(&self.walls, at).first().copied();
        let goals = goals.iter().filter_map(|&goal| self.standing_point("goal", goal, options).transpose());
        let hops = self.links.hops(&self.walls, options.radius).into_iter();
        let hops: Vec<_> =
            hops.filter_map(|hop| Some((hop, entrance(hop.from)?, entrance(hop.to)?))).collect();
        let mut field = FlowField {
            lattice,
            costs: Grid::filled(width, height, UNREACHED),
            moves: Grid::filled(width, height, u32::MAX),
            hops: hops.iter().map(|&(hop, _, exit)| (hop, exit)).collect(),
            goals: goals.collect::<Result<_, _>>()?,
            rates: options.rates().map(|rates| Grid::from_fn(width, height, |cell| rates.at(cell))),
        };
        let mut queue = Queue::new();
        for (index, goal) in field.goals.clone().into_iter().enumerate() {
            if let Some(cell) = entrance(goal) {
                field.offer(&mut queue, cell, 0.0, FIRST_HOP + hops.len() + index);
            }
        }
        let mut hops_by_exit: Vec<_> =
            hops.iter().enumerate().map(|(index, &(_, from, to))| (to, from, index)).collect();
        hops_by_exit.sort_unstable();
        let fitting = Grid::from_fn(width, height, |cell| lattice.fits(&self.walls, cell));
        field.spread(queue, &fitting, &hops_by_exit);
        Ok(field)
    }
}

fn cost_of_leg(rates: &Grid<f32>, from: Point, to: Point) -> f64 {
    let mut cost = 0.0;
    trace_leg(from, to, |cell, length| cost += length * f64::from(rates.get(cell).copied().unwrap_or(1.0)));
    cost
}

impl FlowField {
    /// The cost of the way from `cell`, or `None` if there is none.
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        self.costs.get(cell).filter(|&&cost| cost < UNREACHED).map(|&cost| f64::from(cost))
    }

    /// The cell to go to from `cell`: a neighbour, or the far end of a link. `None` at a goal or with no way to one.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        match self.move_from(cell)? {
            Move::Step(next) | Move::Hop(_, next) => Some(next),
            Move::Arrive(_) => None,
        }
    }

    /// The point that a unit at `from` should steer for, or `None` if it has no way to a goal.
    pub fn heading(&self, router: &Router, from: Point) -> Option<Point> {
        let cell = self.entrance(router, from)?;
        let ahead = match self.move_from(cell)? {
            Move::Step(next) => self.lattice.spot(next),
            Move::Hop(hop, _) => hop.from,
            Move::Arrive(goal) => goal,
        };
        Some(if router.is_clear(from, ahead, self.lattice.radius) { ahead } else { self.lattice.spot(cell) })
    }

    /// The whole way from `from`, straightened. `None` if there is none, or if an edit has closed it since.
    pub fn route(&self, router: &Router, from: Point) -> Option<Route> {
        let (mut route, mut arrival) = self.walk(router, from, self.entrance(router, from)?)?;
        for _ in 0..self.hops.len() {
            let Move::Hop(hop, exit) = arrival else { break };
            let (onward, next) = self.walk(router, hop.to, exit)?;
            route.jump(hop.link, hop.cost, &onward.points);
            arrival = next;
        }
        (matches!(arrival, Move::Arrive(_)) && router.is_valid(&route)).then_some(route)
    }

    /// Follows the field to a goal or a link, and says which.
    fn walk(&self, router: &Router, from: Point, mut cell: Cell) -> Option<(Route, Move)> {
        let mut points = vec![from];
        for _ in 0..self.moves.values().len() {
            points.push(self.lattice.spot(cell));
            let arrival = self.move_from(cell)?;
            let end = match arrival {
                Move::Step(next) => {
                    cell = next;
                    continue;
                }
                Move::Hop(hop, _) => hop.from,
                Move::Arrive(goal) => goal,
            };
            points.push(end);
            let price = self.rates.as_ref().map(|rates| |from, to| cost_of_leg(rates, from, to));
            let radius = self.lattice.radius;
            let points = Straightener { walls: &router.walls, radius, price }.straighten(&points);
            return Some((Route::through(points, radius), arrival));
        }
        None
    }

    fn entrance(&self, router: &Router, from: Point) -> Option<Cell> {
        self.lattice.entrances(&router.walls, from).into_iter().find(|&cell| self.cost(cell).is_some())
    }

    fn move_from(&self, cell: Cell) -> Option<Move> {
        let index = *self.moves.get(cell)? as usize;
        if let Some(&(dx, dy, _)) = STEPS.get(index) {
            Some(Move::Step(cell.offset(dx, dy)))
        } else if let Some(&(hop, exit)) = self.hops.get(index - FIRST_HOP) {
            Some(Move::Hop(hop, exit))
        } else {
            self.goals.get(index - FIRST_HOP - self.hops.len()).map(|&goal| Move::Arrive(goal))
        }
    }

    #[inline]
    fn offer(&mut self, queue: &mut Queue, cell: Cell, cost: f32, by_move: usize) {
        if cost < self.costs[cell] {
            self.costs[cell] = cost;
            self.moves[cell] = by_move as u32;
            queue.push(Reverse((cost.to_bits(), cell)));
        }
    }

    /// Dijkstra's search, backwards. Each hop is its exit, its entrance and its index.
    fn spread(&mut self, mut queue: Queue, fitting: &Grid<bool>, hops_by_exit: &[(Cell, Cell, usize)]) {
        let rate = |field: &Self, cell: Cell| field.rates.as_ref().map_or(1.0, |rates| rates[cell]);
        while let Some(Reverse((bits, cell))) = queue.pop() {
            let cost = f32::from_bits(bits);
            if cost > self.costs[cell] {
                continue;
            }
            let around = cell.neighbours8().map(|next| fitting.get(next) == Some(&true));
            let around = around.iter().rev().fold(0, |bits, &fits| bits << 1 | u8::from(fits));
            for step in ones(allowed_steps(around).into()) {
                let (dx, dy, length) = STEPS[step as usize];
                let next = cell.offset(dx, dy);
                let step_cost = length * (rate(self, cell) + rate(self, next)) / 2.0;
                self.offer(&mut queue, next, cost + step_cost, (step as usize + 4) % 8);
            }
            let arriving = &hops_by_exit[hops_by_exit.partition_point(|hop| hop.0 < cell)..];
            for &(_, entrance, index) in arriving.iter().take_while(|hop| hop.0 == cell) {
                self.offer(&mut queue, entrance, cost + self.hops[index].0.cost as f32, FIRST_HOP + index);
            }
        }
    }
}
