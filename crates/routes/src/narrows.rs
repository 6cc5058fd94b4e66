//! The ways that a disc fits but a lattice of spots misses, such as a slanting gap, as waypoints joined to the spots.
//!
//! Waypoints lie at most a cell apart on the ridges of tight places, and are kept only where the spots round them do not
//! hang together. Invariant: spots and waypoints connect whatever the mesh connects, and every link and door is clear.

mod survey;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use fieldcraft_raster::{Cell, Point, Rect};
use serde::{Deserialize, Serialize};

use crate::Router;
use crate::blocks::SIDE;
use crate::lattice::Lattice;
use crate::walls::Walls;

/// Somewhere that a search over the lattice can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Node {
    Spot(Cell),
    Waypoint(u32),
}

/// How a unit gets from any point to a node: straight, or by way of one more point.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entrance {
    pub via: Option<Point>,
    pub node: Node,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    pub at: Point,
    /// The cell whose spot is nearest.
    pub cell: Cell,
    /// The waypoints and spots that it leads straight to.
    pub neighbours: Vec<Node>,
}

/// Each list is in the [`order`] of its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Narrows {
    pub lattice: Lattice,
    pub waypoints: Vec<Waypoint>,
    /// Each spot and a waypoint that it leads to.
    doors: Vec<(Cell, u32)>,
    /// The points of the ridges that need no waypoint: each one's cell, the point, and a spot that it leads to.
    landings: Vec<(Cell, Point, Cell)>,
}

/// A point in a tight place can walk straight to a point of a ridge within this many cells.
const LOOK_AROUND: i32 = 2;

/// Block by block, and then row by row.
fn order(cell: Cell) -> [i32; 4] {
    [cell.y.div_euclid(SIDE), cell.x.div_euclid(SIDE), cell.y, cell.x]
}

/// The items from cell `first` to cell `last`.
fn span<T>(items: &[T], cell_of: impl Fn(&T) -> Cell, [first, last]: [Cell; 2]) -> Range<usize> {
    let start = items.partition_point(|item| order(cell_of(item)) < order(first));
    start..start + items[start..].iter().take_while(|item| order(cell_of(item)) <= order(last)).count()
}

fn block_at(top_left: Cell) -> [Cell; 2] {
    [top_left, top_left.offset(SIDE - 1, SIDE - 1)]
}

impl Narrows {
    fn none(lattice: Lattice) -> Self {
        Self { lattice, waypoints: Vec::new(), doors: Vec::new(), landings: Vec::new() }
    }

    /// The origin, for a waypoint that does not exist.
    pub fn point(&self, node: Node) -> Point {
        match node {
            Node::Spot(cell) => self.lattice.spot(cell),
            Node::Waypoint(index) => self.waypoints.get(index as usize).map(|it| it.at).unwrap_or_default(),
        }
    }

    pub fn waypoints_at(&self, cell: Cell) -> Range<usize> {
        span(&self.waypoints, |waypoint| waypoint.cell, [cell; 2])
    }

    pub fn waypoints_in_block(&self, top_left: Cell) -> Range<usize> {
        span(&self.waypoints, |waypoint| waypoint.cell, block_at(top_left))
    }

    #[inline]
    pub fn doors_at(&self, cell: Cell) -> &[(Cell, u32)] {
        &self.doors[span(&self.doors, |door| door.0, [cell; 2])]
    }

    pub fn doors_in_block(&self, top_left: Cell) -> &[(Cell, u32)] {
        &self.doors[span(&self.doors, |door| door.0, block_at(top_left))]
    }

    /// The spots and waypoints close to `at`, whether or not the unit fits there.
    pub fn nodes_round(&self, at: Point) -> impl Iterator<Item = Node> {
        Rect::of_cell(self.lattice.cell_near(at)).grown(LOOK_AROUND).cells().flat_map(|cell| {
            self.waypoints_at(cell).map(|index| Node::Waypoint(index as u32)).chain([Node::Spot(cell)])
        })
    }

    /// The ways from `at` to the nodes close to it: spots first, and the nearest of them first.
    pub fn entrances(&self, walls: &Walls, at: Point) -> Vec<Entrance> {
        let (lattice, straight_to) = (self.lattice, |node: Node| Entrance { via: None, node });
        let mut found: Vec<_> =
            lattice.entrances(walls, at).into_iter().map(Node::Spot).map(straight_to).collect();
        if lattice.radius <= 0.5 || !walls.fits(at, lattice.radius) {
            return found;
        }
        let around = Rect::of_cell(lattice.cell_near(at)).grown(LOOK_AROUND).cells();
        let sees = |point: Point| walls.is_clear(at, point, lattice.radius);
        let waypoints = around.clone().flat_map(|cell| self.waypoints_at(cell));
        let waypoints = waypoints.filter(|&index| sees(self.waypoints[index].at));
        found.extend(waypoints.map(|index| straight_to(Node::Waypoint(index as u32))));
        if found.is_empty() {
            let spots = around.clone().filter(|&cell| lattice.fits(walls, cell) && sees(lattice.spot(cell)));
            found.extend(spots.map(Node::Spot).map(straight_to));
        }
        if found.is_empty() {
            let landings = around.flat_map(|cell| &self.landings[span(&self.landings, |it| it.0, [cell; 2])]);
            let seen = landings.filter(|landing| sees(landing.1));
            found.extend(seen.map(|&(_, via, spot)| Entrance { via: Some(via), node: Node::Spot(spot) }));
        }
        found
    }
}

/// The narrows of the last few lattices that were asked for. They hold until the map changes.
#[derive(Debug, Default)]
pub(crate) struct Charts(Mutex<Vec<Arc<Narrows>>>);

const MOST_CHARTS: usize = 16;

impl Clone for Charts {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()))
    }
}

impl Router {
    pub(crate) fn narrows(&self, lattice: Lattice) -> Arc<Narrows> {
        // A unit that fits one cell fits every cell, so its spots miss nothing.
        if lattice.radius <= 0.5 {
            return Arc::new(Narrows::none(lattice));
        }
        let mut charts = self.charts.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = charts.iter().position(|narrows| narrows.lattice == lattice);
        let narrows =
            known.map_or_else(|| Arc::new(survey::chart(self, lattice)), |index| charts.remove(index));
        charts.insert(0, Arc::clone(&narrows));
        charts.truncate(MOST_CHARTS);
        narrows
    }
}
