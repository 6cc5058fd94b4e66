//! The coarse graph for soft costs: open ground cut by a lattice of blocks, and again at the borders of the costs.
//!
//! A zone is a connected set of spots in one block that cost about the same, so a thin lane of cover is a zone of its
//! own. Zones are made as a search reaches them, so they are right at once after an edit or an enemy's move.
//! Each waypoint of the narrows is a zone with no cells, listed before the other zones of its block.

use std::sync::Arc;

use fieldcraft_raster::{Cell, Point};

use crate::astar::{Graph, Metric, NodeSet};
use crate::blocks::{self, LEFT_COLUMN, Layout, RIGHT_COLUMN};
use crate::costs::Rates;
use crate::lattice::Lattice;
use crate::narrows::{Narrows, Node};
use crate::walls::Walls;

/// The cells of a dearer zone that a route is hoped to cross on entering or leaving it.
const CLIPPED: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Zone {
    pub block: u32,
    pub cells: u64,
    /// The cells of all the block's zones.
    pub fitting: u64,
    pub centre: [f32; 2],
    pub rate: f32,
    /// Whether the next zone is in another block. A block with no spots has one empty zone.
    is_last: bool,
}

impl Zone {
    pub fn centre(&self) -> Point {
        Point::new(self.centre[0].into(), self.centre[1].into())
    }

    pub fn is_waypoint(&self) -> bool {
        self.cells == 0
    }

    /// A hopeful cost from this zone's centre to a neighbour's: a route may only clip the dearer of the two.
    #[inline]
    fn cost_to(&self, other: &Self) -> f32 {
        let distance =
            Metric::Octile.length(self.centre[0] - other.centre[0], self.centre[1] - other.centre[1]);
        let cheaper = if self.rate < other.rate { self.rate } else { other.rate };
        (distance + 0.01) * cheaper + (self.rate - other.rate).abs() * CLIPPED
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Zones {
    pub layout: Layout,
    pub lattice: Lattice,
    pub narrows: Arc<Narrows>,
    /// For each block of the map, one more than its first zone, or 0 until it is divided.
    firsts: Vec<u32>,
    pub zones: Vec<Zone>,
    /// Sets of cells that are still to be divided.
    scratch: Vec<u64>,
}

/// [`Zones`] with what it takes to make more.
pub(crate) struct ZoneGraph<'a> {
    pub zones: &'a mut Zones,
    pub walls: &'a Walls,
    pub rates: Option<&'a Rates>,
}

impl Zones {
    pub fn new(layout: Layout, narrows: Arc<Narrows>) -> Self {
        let (lattice, firsts) = (narrows.lattice, vec![0; layout.count()]);
        Self { layout, lattice, narrows, firsts, zones: Vec::with_capacity(2048), scratch: Vec::new() }
    }
}

impl ZoneGraph<'_> {
    /// Visits each zone of a block, and returns the cells of them all.
    #[inline(always)]
    fn for_each_in(&mut self, block: u32, mut visit: impl FnMut(u32, &Zone)) -> u64 {
        if self.zones.firsts[block as usize] == 0 {
            self.divide(block);
        }
        let mut index = self.zones.firsts[block as usize] - 1;
        loop {
            let zone = &self.zones.zones[index as usize];
            visit(index, zone);
            if zone.is_last {
                return zone.fitting;
            }
            index += 1;
        }
    }

    pub fn fitting(&mut self, block: u32) -> u64 {
        self.for_each_in(block, |_, _| {})
    }

    /// The zone of a waypoint, or of a spot where the unit fits.
    pub fn zone_of(&mut self, node: Node) -> Option<u32> {
        match node {
            Node::Spot(cell) => self.zone_of_spot(cell),
            Node::Waypoint(index) => {
                let (block, _) = self.zones.layout.locate(self.zones.narrows.waypoints[index as usize].cell);
                let (first_zone, first_waypoint) = self.firsts_of(block);
                Some(first_zone + index - first_waypoint)
            }
        }
    }

    /// A block's first zone and its first waypoint.
    fn firsts_of(&mut self, block: u32) -> (u32, u32) {
        self.fitting(block);
        let Zones { layout, narrows, firsts, .. } = &*self.zones;
        (firsts[block as usize] - 1, narrows.waypoints_in_block(layout.top_left(block)).start as u32)
    }

    /// Visits the neighbours of a waypoint, or the waypoints that a zone of spots leads to.
    #[inline(never)]
    fn neighbours_in_narrows(&mut self, node: u32, closed: &NodeSet, visit: &mut dyn FnMut(u32, Point, f32)) {
        let (own, layout) = (self.zones.zones[node as usize], self.zones.layout);
        let nodes: Vec<Node> = if own.is_waypoint() {
            let (first_zone, first_waypoint) = self.firsts_of(own.block);
            self.zones.narrows.waypoints[(first_waypoint + node - first_zone) as usize].neighbours.clone()
        } else {
            let doors = self.zones.narrows.doors_in_block(layout.top_left(own.block)).iter();
            let own_doors = doors.filter(|door| own.cells >> layout.locate(door.0).1 & 1 == 1);
            own_doors.map(|door| Node::Waypoint(door.1)).collect()
        };
        for next in nodes {
            if let Some(index) = self.zone_of(next).filter(|&index| !closed.contains(index)) {
                let zone = &self.zones.zones[index as usize];
                visit(index, zone.centre(), own.cost_to(zone));
            }
        }
    }

    fn zone_of_spot(&mut self, cell: Cell) -> Option<u32> {
        let ((block, bit), mut found) = (self.zones.layout.locate(cell), None);
        self.for_each_in(block, |index, zone| {
            found = found.or((zone.cells >> bit & 1 == 1).then_some(index))
        });
        found
    }

    /// Kept out of line, so that the search's inner loop stays small.
    #[inline(never)]
    fn divide(&mut self, block: u32) {
        let Zones { layout, lattice, narrows, firsts, zones, scratch } = self.zones;
        let top_left = layout.top_left(block);
        let fitting = blocks::fitting(self.walls, *lattice, block, top_left);
        firsts[block as usize] = zones.len() as u32 + 1;
        for waypoint in &narrows.waypoints[narrows.waypoints_in_block(top_left)] {
            let rate = self.rates.map_or(1.0, |rates| rates.at(waypoint.cell));
            let centre = [waypoint.at.x as f32, waypoint.at.y as f32];
            zones.push(Zone { block, cells: 0, fitting, centre, rate, is_last: false });
        }
        let zone = |cells: u64, rate: f32, is_last: bool| {
            let Point { x, y } = lattice.spot(top_left) + blocks::middle(cells.max(1));
            Zone { block, cells, fitting, centre: [x as f32, y as f32], rate, is_last }
        };
        let even_rate = self.rates.map_or(Some(1.0), |rates| rates.all_over(block));
        match (fitting, even_rate) {
            (0, _) => return zones.push(zone(0, 1.0, true)),
            (u64::MAX, Some(rate)) => return zones.push(zone(u64::MAX, rate, true)),
            _ => {}
        }
        let rates = self.rates.filter(|_| even_rate.is_none());
        scratch.push(fitting);
        // Ground in no hazard's grades is taken as plain, which spares reading its cells.
        let mut hazardous = 0;
        if let Some(rates) = rates {
            rates.for_each_border(block, |inside| {
                split(scratch, inside);
                hazardous |= inside;
            });
        }
        while let Some(mut alike) = scratch.pop() {
            let rate = match rates.filter(|_| alike & hazardous != 0) {
                Some(rates) => rates.at(blocks::cell_at(top_left, alike.trailing_zeros())),
                None => even_rate.unwrap_or(1.0),
            };
            while alike != 0 {
                let cells = blocks::first_part(alike, fitting);
                alike &= !cells;
                zones.push(zone(cells, rate, alike == 0 && scratch.is_empty()));
            }
        }
    }
}

/// Divides each of `sets` that lies on both sides of a border.
fn split(sets: &mut Vec<u64>, inside: u64) {
    for index in 0..sets.len() {
        let set = sets[index];
        if set & inside != 0 && set & !inside != 0 {
            sets[index] = set & inside;
            sets.push(set & !inside);
        }
    }
}

/// A zone whose neighbours are being visited. Its methods are inlined, so that each direction has constants of its own.
struct Hub<'a, 'b, Visit> {
    graph: &'a mut ZoneGraph<'b>,
    own: Zone,
    /// The offset of a block that the parent has already offered, with its corners.
    behind: Option<i32>,
    closed: &'a NodeSet,
    visit: Visit,
}

impl<Visit: FnMut(u32, Point, f32)> Hub<'_, '_, Visit> {
    /// Visits the zones across one side. `facing` moves cells to those that touch them there, and `along` is the
    /// shift along that side. Returns the cells that are a straight step away.
    #[inline(always)]
    fn side(&mut self, offset: i32, along: u32, facing: impl Fn(u64) -> u64) -> u64 {
        let (straight, edge) = (facing(self.own.cells), facing(self.own.fitting));
        if straight == 0 || self.behind == Some(offset) {
            return 0;
        }
        let fitting = self.block(offset, |fitting| {
            let straight = straight & fitting;
            (straight | straight << along | straight >> along) & edge
        });
        straight & fitting
    }

    /// Visits the zones that hold any of `cells`.
    #[inline(always)]
    fn cells(&mut self, offset: i32, cells: u64) {
        if cells != 0 {
            self.block(offset, |_| cells);
        }
    }

    /// Visits the zones that hold a cell which `touched` picks from those that fit. Returns all that fit.
    #[inline(always)]
    fn block(&mut self, offset: i32, touched: impl Fn(u64) -> u64) -> u64 {
        self.graph.for_each_in(
            self.own.block.wrapping_add_signed(offset),
            #[inline(always)]
            |index, zone| {
                if zone.cells & touched(zone.fitting) != 0 && !self.closed.contains(index) {
                    (self.visit)(index, zone.centre(), self.own.cost_to(zone));
                }
            },
        )
    }
}

impl Graph for ZoneGraph<'_> {
    #[inline]
    fn neighbours(
        &mut self,
        node: u32,
        parent: u32,
        closed: &NodeSet,
        mut visit: impl FnMut(u32, Point, f32),
    ) {
        if !self.zones.narrows.waypoints.is_empty() {
            self.neighbours_in_narrows(node, closed, &mut visit);
        }
        let (own, row) = (self.zones.zones[node as usize], self.zones.layout.per_row as i32);
        // Between two whole blocks, the side that was come in by and its corners are nearer to the parent.
        let is_alike = |zone: &&Zone| zone.cells & own.cells == u64::MAX && zone.rate == own.rate;
        let parent = self.zones.zones.get(parent as usize).filter(is_alike);
        let behind = parent.map(|zone| zone.block as i32 - own.block as i32);
        let mut hub = Hub { graph: self, own, behind, closed, visit };
        let above = hub.side(-row, 1, |cells| cells << 56);
        let below = hub.side(row, 1, |cells| cells >> 56);
        let left = hub.side(-1, 8, |cells| (cells & LEFT_COLUMN) << 7);
        let right = hub.side(1, 8, |cells| (cells & RIGHT_COLUMN) >> 7);
        // A corner cell leads on diagonally if the cells beside it both fit.
        hub.cells(-row - 1, (above >> 56 & left >> 7 & 1) << 63);
        hub.cells(-row + 1, (above >> 63 & right & 1) << 56);
        hub.cells(row - 1, (below & left >> 63 & 1) << 7);
        hub.cells(row + 1, below >> 7 & right >> 56 & 1);
        if own.cells != own.fitting {
            hub.cells(0, blocks::grown(own.cells, own.fitting) & !own.cells);
        }
    }
}
