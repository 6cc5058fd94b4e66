//! Squares of eight by eight cells, each set of cells in one being a `u64`, row by row from the lowest bit.

use fieldcraft_raster::{Cell, Grid, Point, Rect};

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

    /// The blocks that hold any cell of `area`, which lies on the map.
    pub fn under(self, area: Rect) -> impl Iterator<Item = u32> {
        let corners = [(area.x, area.y), (area.right() - 1, area.bottom() - 1)];
        let blocks = Rect::around(
            corners.map(|(x, y)| Cell::new(x >> 3, y >> 3)).into_iter().filter(|_| !area.is_empty()),
        );
        blocks.cells().map(move |block| (block.y + 1) as u32 * self.per_row + (block.x + 1) as u32)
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

/// `cells` and those of `fitting` that are one step from them. A diagonal step cuts no corner.
#[inline]
pub(crate) fn grown(cells: u64, fitting: u64) -> u64 {
    let left = |cells: u64| cells >> 1 & !RIGHT_COLUMN;
    let right = |cells: u64| cells << 1 & !LEFT_COLUMN;
    let [up, down, west, east] =
        [cells >> 8, cells << 8, left(cells), right(cells)].map(|next| next & fitting);
    let upwards = left(up) & west >> 8 | right(up) & east >> 8;
    let downwards = left(down) & west << 8 | right(down) & east << 8;
    cells | up | down | west | east | (upwards | downwards) & fitting
}

/// The connected part of `cells` that holds the first of them. Steps may brush past the rest of `fitting`.
#[inline]
pub(crate) fn first_part(cells: u64, fitting: u64) -> u64 {
    if cells == u64::MAX {
        return cells;
    }
    let mut part = cells & cells.wrapping_neg();
    loop {
        // A quick sweep along the rows, down, and along again reaches most of it.
        part = along_rows(part, cells);
        let mut open = cells;
        for shift in [8, 16, 32] {
            part |= part << shift & open;
            open &= open << shift;
        }
        if part != cells {
            part = along_rows(part, cells);
        }
        if part == cells {
            return part;
        }
        let larger = grown(part, fitting) & cells;
        if larger == part {
            return part;
        }
        part = larger;
    }
}

/// `part`, spread left and right over `cells`.
#[inline]
fn along_rows(mut part: u64, cells: u64) -> u64 {
    let (mut rightwards, mut leftwards) = (cells & !LEFT_COLUMN, cells & !RIGHT_COLUMN);
    for shift in [1, 2, 4] {
        part |= part << shift & rightwards | part >> shift & leftwards;
        rightwards &= rightwards << shift;
        leftwards &= leftwards >> shift;
    }
    part
}

/// A thin lane from a block's four middle cells to one side or corner. Each direction is -1, 0 or 1.
pub(crate) fn lane(across: i32, down: i32) -> u64 {
    const MIDDLE: u64 = 0x0000_0018_1800_0000;
    (0..4).fold(0, |lane, step| {
        lane | MIDDLE.rotate_left((step * (down * SIDE + across)).rem_euclid(64) as u32)
    })
}

/// The middle of the box round `cells`, from the block's top left cell.
#[inline]
pub(crate) fn middle(cells: u64) -> Point {
    let columns = [32, 16, 8].into_iter().fold(cells, |columns, shift| columns | columns >> shift) as u8;
    let x = columns.trailing_zeros() + columns.ilog2();
    let y = cells.trailing_zeros() / 8 + cells.ilog2() / 8;
    Point::new(x.into(), y.into()) * 0.5
}

/// The cells of a block on whose spots the unit fits.
#[inline]
pub(crate) fn fitting(walls: &Walls, lattice: Lattice, block: u32, top_left: Cell) -> u64 {
    /// From a block's middle to its furthest spot.
    const HALF_DIAGONAL: f64 = 5.0;
    let open = !walls.blocks[block as usize];
    let middle = || lattice.spot(top_left) + Point::new(3.5, 3.5);
    if lattice.radius <= 0.5 || (open == u64::MAX && walls.fits(middle(), lattice.radius + HALF_DIAGONAL)) {
        return open;
    }
    ones(open)
        .filter(|&bit| lattice.fits(walls, cell_at(top_left, bit)))
        .fold(0, |fitting, bit| fitting | 1 << bit)
}
