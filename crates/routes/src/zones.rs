//! The coarse graph for soft costs: open ground cut by a lattice of blocks, and again at the borders of the costs.
//!
//! A zone is a connected set of spots in one block that cost about the same, so a thin lane of cover is a zone of its
//! own. Zones are made as a search reaches them, so they are right at once after an edit or an enemy's move.

use std::ops::Range;

use fieldcraft_raster::{Cell, Point};

use crate::astar::Graph;
use crate::bits::ones;
use crate::blocks::{self, LEFT_COLUMN, Layout, RIGHT_COLUMN};
use crate::costs::Rates;
use crate::lattice::Lattice;
use crate::walls::Walls;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Zone {
    pub block: u32,
    pub cells: u64,
    pub centre: Point,
    pub rate: f32,
    /// About how far it is across.
    size: f32,
}

#[derive(Clone, Debug, Default)]
struct Block {
    fitting: u64,
    zones: Range<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Zones {
    pub layout: Layout,
    pub lattice: Lattice,
    /// For each block of the map, its place in `blocks`, or 0 until it is divided.
    places: Vec<u32>,
    blocks: Vec<Block>,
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
    pub fn new(layout: Layout, lattice: Lattice) -> Self {
        let (places, blocks) = (vec![0; layout.count()], vec![Block::default()]);
        Self { layout, lattice, places, blocks, zones: Vec::with_capacity(256), scratch: Vec::new() }
    }
}

impl ZoneGraph<'_> {
    #[inline]
    fn block(&mut self, block: u32) -> Block {
        if self.zones.places[block as usize] == 0 {
            self.divide(block);
        }
        self.zones.blocks[self.zones.places[block as usize] as usize].clone()
    }

    pub fn fitting(&mut self, block: u32) -> u64 {
        self.block(block).fitting
    }

    /// The zone of a spot where the unit fits.
    pub fn zone_of(&mut self, cell: Cell) -> Option<u32> {
        let (block, bit) = self.zones.layout.locate(cell);
        self.block(block).zones.find(|&zone| self.zones.zones[zone as usize].cells >> bit & 1 == 1)
    }

    fn divide(&mut self, block: u32) {
        let Zones { layout, lattice, places, blocks, zones, scratch } = self.zones;
        let top_left = layout.top_left(block);
        let fitting = blocks::fitting(self.walls, *lattice, top_left);
        let first = zones.len() as u32;
        scratch.push(fitting);
        if let Some(rates) = self.rates.filter(|_| fitting != 0) {
            rates.for_each_border(block, |inside| split(scratch, inside));
        }
        for mut alike in scratch.drain(..) {
            while alike != 0 {
                let cells = blocks::first_part(alike);
                alike &= !cells;
                let sample = blocks::cell_at(top_left, cells.trailing_zeros());
                let rate = self.rates.map_or(1.0, |rates| rates.at(sample));
                let centre = lattice.spot(top_left) + blocks::centroid(cells);
                zones.push(Zone { block, cells, centre, rate, size: (cells.count_ones() as f32).sqrt() });
            }
        }
        places[block as usize] = blocks.len() as u32;
        blocks.push(Block { fitting, zones: first..zones.len() as u32 });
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

impl Graph for ZoneGraph<'_> {
    fn neighbours(&mut self, node: u32, mut visit: impl FnMut(u32, Point, f64)) {
        let own = self.zones.zones[node as usize];
        let (cells, row) = (own.cells, self.zones.layout.per_row as i32);
        // Visits the zones of a nearby block that hold any of `touched`, and returns which of those cells fit.
        let mut reach = |offset: i32, touched: u64| {
            if touched == 0 {
                return 0;
            }
            let block = self.block(own.block.wrapping_add_signed(offset));
            for index in block.zones {
                let zone = &self.zones.zones[index as usize];
                if zone.cells & touched != 0 {
                    let rate = (own.rate * own.size + zone.rate * zone.size) / (own.size + zone.size);
                    visit(index, zone.centre, own.centre.distance(zone.centre).max(1.0) * f64::from(rate));
                }
            }
            block.fitting & touched
        };
        reach(0, blocks::grown(cells) & !cells);
        let (above, below) = (reach(-row, cells << 56), reach(row, cells >> 56));
        let (left, right) = (reach(-1, (cells & LEFT_COLUMN) << 7), reach(1, (cells & RIGHT_COLUMN) >> 7));
        // A corner cell leads on diagonally if the cells beside it both fit.
        let diagonals = (above >> 56 & left >> 7 & 1)
            | (above >> 63 & right & 1) << 1
            | (below & left >> 63 & 1) << 2
            | (below >> 7 & right >> 56 & 1) << 3;
        for corner in ones(diagonals) {
            let (offset, bit) = [(-row - 1, 63), (-row + 1, 56), (row - 1, 7), (row + 1, 0)][corner as usize];
            reach(offset, 1 << bit);
        }
    }
}
