//! The clearance field: the squared distance from each cell to the nearest wall that is not a speck.
//!
//! Cells are ranked by clearance, and among equals by nearness to the middle of the map. No two cells share a
//! rank, so the field has no plateaus; and no direction is favoured, so a mirrored map has a mirrored answer.

mod measure;
mod update;

use fieldcraft_raster::{Cell, Grid, Rect, Run};

use crate::specks::Specks;

/// A cell's place in the order of clearance. Walls rank below all ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Rank(u64);

impl Rank {
    pub fn squared_clearance(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn clearance(self) -> f64 {
        f64::from(self.squared_clearance()).sqrt()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// The map with a ring of wall around it, so cell (x, y) is at (x + 1, y + 1).
    ringed: Grid<u32>,
    bounds: Rect,
    specks: Specks,
}

impl Field {
    pub fn scale(&self) -> f64 {
        self.specks.scale()
    }

    pub fn specks(&self) -> &Specks {
        &self.specks
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// 0 on walls and off the map.
    #[inline]
    pub fn squared(&self, cell: Cell) -> u32 {
        self.ringed.get(Cell::new(cell.x.wrapping_add(1), cell.y.wrapping_add(1))).copied().unwrap_or(0)
    }

    pub fn clearance(&self, cell: Cell) -> f64 {
        f64::from(self.squared(cell)).sqrt()
    }

    /// Row `y`, from column −1 to one past the last. The rows just off the map are there too.
    #[inline]
    pub fn ringed_row(&self, y: i32) -> &[u32] {
        self.ringed.row((y + 1) as usize)
    }

    #[inline]
    pub fn along(&self, run: Run) -> &[u32] {
        &self.ringed_row(run.y)[(run.start + 1) as usize..(run.end + 1) as usize]
    }

    #[inline]
    pub fn rank(&self, cell: Cell) -> Rank {
        self.rank_with(cell, self.squared(cell))
    }

    #[inline]
    fn rank_with(&self, cell: Cell, squared: u32) -> Rank {
        let (row, column) = (centrality(cell.y, self.bounds.height), centrality(cell.x, self.bounds.width));
        Rank(u64::from(squared) << 32 | u64::from(row) << 16 | u64::from(column))
    }

    /// The ranks of `Cell::neighbours8` of a cell of the map. One behind two touching walls ranks lowest.
    #[inline]
    pub fn ranks_around(&self, cell: Cell) -> [Rank; 8] {
        let [above, level, below] =
            [-1, 0, 1].map(|dy| &self.ringed_row(cell.y + dy)[cell.x as usize..][..3]);
        let (up, right, down, left) = (above[1], level[2], below[1], level[0]);
        let corner = |squared: u32, sides: u32| if sides == 0 { 0 } else { squared };
        let at = |dx: i32, dy: i32, squared: u32| self.rank_with(cell.offset(dx, dy), squared);
        [
            at(0, -1, up),
            at(1, -1, corner(above[2], up | right)),
            at(1, 0, right),
            at(1, 1, corner(below[2], down | right)),
            at(0, 1, down),
            at(-1, 1, corner(below[0], down | left)),
            at(-1, 0, left),
            at(-1, -1, corner(above[0], up | left)),
        ]
    }

    /// The cells from `start` up to a peak, always stepping to the highest neighbour.
    pub fn ascent(&self, start: Cell) -> impl Iterator<Item = (Cell, Rank)> {
        std::iter::successors(Some((start, self.rank(start))), |&(cell, rank)| {
            let highest = self.ranks_around(cell).into_iter().fold(rank, Rank::max);
            (highest > rank).then(|| (self.cell_of(highest), highest))
        })
    }

    #[inline]
    pub fn cell_of(&self, rank: Rank) -> Cell {
        let (column, row) = (rank.0 as u16, (rank.0 >> 16) as u16);
        Cell::new(position_of(column, self.bounds.width), position_of(row, self.bounds.height))
    }
}

/// Rises towards the middle of an axis. The quarter-cell shift tells the two halves apart.
#[inline]
pub(crate) fn centrality(position: i32, length: i32) -> u16 {
    !((4 * position - 2 * length + 3).unsigned_abs() as u16)
}

/// The inverse of [`centrality`].
#[inline]
fn position_of(centrality: u16, length: i32) -> i32 {
    let (offset, middle) = (i32::from(!centrality), 2 * length - 3);
    if (middle + offset) & 3 == 0 { (middle + offset) >> 2 } else { (middle - offset) >> 2 }
}
