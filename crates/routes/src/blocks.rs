//! Squares of eight by eight cells, each set of cells in one being a `u64`, row by row from the lowest bit.

use fieldcraft_raster::{Cell, Grid, Point};

use crate::bits::ones;
use crate::lattice::Lattice;
use crate::walls::Walls;

pub(crate) const SIDE: i32 = 8;
pub(crate) const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
pub(crate) const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// Numbers the blocks of a map row by row, with a ring of empty ones round them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub per_row: u32,
    rows: u32,
}

impl Layout {
    pub fn of<T>(grid: &Grid<T>) -> Self {
        let blocks = |cells: usize| cells.div_ceil(SIDE as usize) as u32 + 2;
        Self { per_row: blocks(grid.width()), rows: blocks(grid.height()) }
    }

    pub fn count(self) -> usize {
        (self.per_row * self.rows) as usize
    }

    /// The block that holds a cell, and the cell's bit there.
    #[inline]
    pub fn locate(self, cell: Cell) -> (u32, u32) {
        let block = ((cell.y >> 3) + 1) as u32 * self.per_row + ((cell.x >> 3) + 1) as u32;
        (block, ((cell.y & 7) * SIDE + (cell.x & 7)) as u32)
    }

    #[inline]
    pub fn top_left(self, block: u32) -> Cell {
        Cell::new(((block % self.per_row) as i32 - 1) * SIDE, ((block / self.per_row) as i32 - 1) * SIDE)
    }
}

#[inline]
pub(crate) fn cell_at(top_left: Cell, bit: u32) -> Cell {
    top_left.offset(bit as i32 % SIDE, bit as i32 / SIDE)
}

/// `cells` and those that share an edge with one.
#[inline]
pub(crate) fn grown(cells: u64) -> u64 {
    cells | cells << 8 | cells >> 8 | (cells << 1 & !LEFT_COLUMN) | (cells >> 1 & !RIGHT_COLUMN)
}

/// The connected part of `cells` that holds the first of them.
pub(crate) fn first_part(cells: u64) -> u64 {
    if cells == u64::MAX {
        return cells;
    }
    let mut part = cells & cells.wrapping_neg();
    loop {
        let larger = grown(grown(part) & cells) & cells;
        if larger == part {
            return part;
        }
        part = larger;
    }
}

/// The mean position of `cells`, from the block's top left cell.
pub(crate) fn centroid(cells: u64) -> Point {
    if cells == u64::MAX {
        return Point::new(3.5, 3.5);
    }
    let sum =
        |planes: [u64; 3]| (0..3).map(|place| (cells & planes[place]).count_ones() << place).sum::<u32>();
    let x = sum([0xaaaa_aaaa_aaaa_aaaa, 0xcccc_cccc_cccc_cccc, 0xf0f0_f0f0_f0f0_f0f0]);
    let y = sum([0xff00_ff00_ff00_ff00, 0xffff_0000_ffff_0000, 0xffff_ffff_0000_0000]);
    Point::new(x.into(), y.into()) * (1.0 / f64::from(cells.count_ones()))
}

/// The cells of a block on whose spots the unit fits.
pub(crate) fn fitting(walls: &Walls, lattice: Lattice, top_left: Cell) -> u64 {
    /// From a block's middle to its furthest spot.
    const HALF_DIAGONAL: f64 = 5.0;
    let rows = top_left.y.max(0)..(top_left.y + SIDE).min(walls.height);
    let open = rows.fold(0, |open, y| open | (!walls.rows.window(top_left.x, y) & 0xff) << ((y & 7) * SIDE));
    let middle = lattice.spot(top_left) + Point::new(3.5, 3.5);
    if lattice.radius <= 0.5 || (open == u64::MAX && walls.fits(middle, lattice.radius + HALF_DIAGONAL)) {
        return open;
    }
    ones(open)
        .filter(|&bit| lattice.fits(walls, cell_at(top_left, bit)))
        .fold(0, |fitting, bit| fitting | 1 << bit)
}
