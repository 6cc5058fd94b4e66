//! One search outwards from a goal that serves every unit heading for it.

mod spread;

use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::lattice::STEPS;
use crate::links::Hop;
use crate::narrows::{Entrance, Narrows, Node};
use crate::route::trace_leg;
use crate::straighten::Straightener;
use crate::walls::TOUCH;
use crate::{Route, Router};

/// The next step towards the nearest goal from every cell, in eight directions and cutting no corners. Where a disc
/// fits a gap but not those steps, the way runs down the middle of the gap.
///
/// It describes the map as it was when the field was made. Without soft costs, a unit that needs an even number of
/// cells to pass stands on each cell's bottom right corner, not its centre. [`FlowField::standing_point`] says where,
/// and [`FlowField::heading`] allows for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlowField {
    narrows: Narrows,
    spots: Grid<Label>,
    waypoints: Vec<Label>,
    /// The moves that are not among `STEPS`.
    moves: Vec<Move>,
    rates: Option<Grid<f32>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Label {
    cost: f32,
    /// An index into `STEPS`, or their number plus an index into `moves`.
    onward: u32,
}

/// A link, and the entrance at its far end.
type Passage = (Hop, Entrance);

const UNREACHED: Label = Label { cost: f32::MAX, onward: u32::MAX };

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Move {
    Step(Node),
    /// Leaves the lattice for a goal or a link.
    Leave {
        via: Option<Point>,
        end: Point,
        hop: Option<Passage>,
    },
}

impl FlowField {
    /// The cost of the way from `cell`, or `None` if there is none.
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        self.cost_from(self.node_in(cell)?)
    }

    /// Where in `cell` the unit stands, or `None` if it has no way from there.
    pub fn standing_point(&self, cell: Cell) -> Option<Point> {
        Some(self.narrows.point(self.node_in(cell)?))
    }

    /// The cell to go to from `cell`: a neighbour, or the far end of a link. `None` at a goal or with no way to one.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let onward = |&node: &Node| match self.move_from(node)? {
            Move::Step(next) => Some(next),
            Move::Leave { hop, .. } => Some(hop?.1.node),
        };
        let nodes = std::iter::successors(self.node_in(cell), onward).take(self.waypoints.len() + 3);
        nodes.map(|node| self.narrows.lattice.cell_near(self.narrows.point(node))).find(|&next| next != cell)
    }

    /// The point that a unit at `from` should steer for, or `None` if it has no way to a goal.
    pub fn heading(&self, router: &Router, from: Point) -> Option<Point> {
        let Entrance { via, node } = self.entrance(router, from)?;
        let is_clear = |to: &Point| router.walls.is_clear(from, *to, self.narrows.lattice.radius);
        let ahead = match self.move_from(node)? {
            _ if self.narrows.lattice.radius > 0.5 => self.targets_round(from).find(is_clear),
            Move::Step(next) => Some(self.narrows.point(next)).filter(is_clear),
            Move::Leave { end, .. } => Some(end).filter(is_clear),
        };
        Some(ahead.or(via).unwrap_or(self.narrows.point(node)))
    }

    /// The points near `from` that have a way on, cheapest first.
    ///
    /// Among narrows the nearest node may lead back. The cheapest that a unit sees stays in view and gets cheaper as it
    /// walks there, so steering for that never goes in circles.
    fn targets_round(&self, from: Point) -> impl Iterator<Item = Point> {
        /// Of points along the same way, this favours the furthest.
        const DISCOUNT: f64 = 0.999;
        let mut targets = Vec::new();
        for node in self.narrows.nodes_round(from) {
            let (Some(cost), at) = (self.cost_from(node), self.narrows.point(node)) else { continue };
            if let Some(Move::Leave { via, end, .. }) = self.move_from(node) {
                targets.push((cost, end));
                targets.extend(via.map(|via| (cost, via)));
            }
            if at.distance(from) > TOUCH {
                targets.push((cost + DISCOUNT * self.cost_of_leg(from, at), at));
            }
        }
        targets.sort_by(|a, b| a.0.total_cmp(&b.0));
        targets.into_iter().map(|(_, target)| target)
    }

    fn cost_of_leg(&self, from: Point, to: Point) -> f64 {
        let Some(rates) = &self.rates else { return from.distance(to) };
        let mut cost = 0.0;
        trace_leg(from, to, |cell, length| {
            cost += length * f64::from(rates.get(cell).copied().unwrap_or(1.0))
        });
        cost
    }

    /// The whole way from `from`, straightened. `None` if there is none, or if an edit has closed it since.
    pub fn route(&self, router: &Router, from: Point) -> Option<Route> {
        let (points, mut link) = self.walk(router, from, self.entrance(router, from)?)?;
        let mut route = Route::through(points, self.narrows.lattice.radius);
        for _ in 0..self.moves.len() {
            let Some((hop, exit)) = link else { break };
            let (onward, next) = self.walk(router, hop.to, exit)?;
            route.jump(hop.link, hop.cost, &onward);
            link = next;
        }
        (link.is_none() && router.is_valid(&route)).then_some(route)
    }

    /// Follows the field to a goal, or to a link, which it gives too.
    fn walk(
        &self,
        router: &Router,
        from: Point,
        entrance: Entrance,
    ) -> Option<(Vec<Point>, Option<Passage>)> {
        let (mut points, mut node) = (vec![from], entrance.node);
        points.extend(entrance.via);
        for _ in 0..self.spots.values().len() + self.waypoints.len() {
            points.push(self.narrows.point(node));
            match self.move_from(node)? {
                Move::Step(next) => node = next,
                Move::Leave { via, end, hop } => {
                    points.extend(via.into_iter().chain([end]));
                    let price = Some(|from, to| self.cost_of_leg(from, to));
                    let radius = self.narrows.lattice.radius;
                    return Some((
                        Straightener { walls: &router.walls, radius, price }.straighten(&points),
                        hop,
                    ));
                }
            }
        }
        None
    }

    fn entrance(&self, router: &Router, from: Point) -> Option<Entrance> {
        let entrances = self.narrows.entrances(&router.walls, from);
        entrances.into_iter().find(|entrance| self.cost_from(entrance.node).is_some())
    }

    /// The cell's spot, or else the cheapest of its waypoints, if any has a way.
    fn node_in(&self, cell: Cell) -> Option<Node> {
        if self.cost_from(Node::Spot(cell)).is_some() {
            return Some(Node::Spot(cell));
        }
        let waypoints = self.narrows.waypoints_at(cell).map(|index| Node::Waypoint(index as u32));
        let costs = waypoints.filter_map(|node| Some((self.cost_from(node)?, node)));
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node)
    }

    fn label(&self, node: Node) -> Option<&Label> {
        match node {
            Node::Spot(cell) => self.spots.get(cell),
            Node::Waypoint(index) => self.waypoints.get(index as usize),
        }
    }

    fn cost_from(&self, node: Node) -> Option<f64> {
        self.label(node).filter(|label| label.cost < UNREACHED.cost).map(|label| label.cost.into())
    }

    fn move_from(&self, node: Node) -> Option<Move> {
        let index = self.label(node)?.onward as usize;
        match (STEPS.get(index), node) {
            (Some(&(dx, dy, _)), Node::Spot(cell)) => Some(Move::Step(Node::Spot(cell.offset(dx, dy)))),
            _ => self.moves.get(index.checked_sub(STEPS.len())?).copied(),
        }
    }
}
