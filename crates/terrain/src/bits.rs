//! One bit for each cell, so that the runs of a row can be read 64 cells at a time.

use std::ops::Range;

use fieldcraft_raster::{Cell, Grid, Rect, Run};

#[derive(Clone, Debug)]
pub(crate) struct Bits {
    /// Each row has a spare bit at its end, where a run that reaches the edge can stop.
    words: Grid<u64>,
    bounds: Rect,
}

impl Bits {
    pub fn cleared(bounds: Rect) -> Self {
        Self { words: Grid::filled(bounds.width as usize / 64 + 1, bounds.height as usize, 0), bounds }
    }

    pub fn new(grid: &Grid<bool>) -> Self {
        let mut bits = Self::cleared(grid.bounds());
        for y in 0..grid.height() {
            let (whole, rest) = grid.row(y).as_chunks();
            let words = bits.words.row_mut(y);
            words.iter_mut().zip(whole).for_each(|(word, cells)| *word = pack(cells));
            words[whole.len()] = rest.iter().rev().fold(0, |word, &set| word << 1 | u64::from(set));
        }
        bits
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// False off the grid.
    pub fn get(&self, cell: Cell) -> bool {
        self.words.get(Cell::new(cell.x >> 6, cell.y)).is_some_and(|word| word >> (cell.x & 63) & 1 == 1)
    }

    /// Does nothing off the grid.
    pub fn set(&mut self, cell: Cell, value: bool) {
        if self.bounds.contains(cell) {
            let word = &mut self.words[Cell::new(cell.x >> 6, cell.y)];
            *word = *word & !(1 << (cell.x & 63)) | u64::from(value) << (cell.x & 63);
        }
    }

    /// Sets the cells of `rect` that lie on the grid.
    pub fn fill(&mut self, rect: Rect, value: bool) {
        rect.intersection(self.bounds).cells().for_each(|cell| self.set(cell, value));
    }

    /// Visits the runs of `value` in some columns of row `y`. A new run begins at each set bit of `breaks`.
    pub fn visit_runs(
        &self,
        y: i32,
        columns: Range<usize>,
        value: bool,
        breaks: Option<&Self>,
        mut visit: impl FnMut(Run),
    ) {
        let words = self.words.row(y as usize);
        let (mut start, mut carry) = (0, 0);
        for (index, &word) in words.iter().enumerate().take(columns.end / 64 + 1).skip(columns.start / 64) {
            let before = |column: usize| ((1_u128 << column.saturating_sub(index * 64).min(64)) - 1) as u64;
            let word = if value { word } else { !word };
            let inside = word & before(columns.end) & !before(columns.start);
            let follows = inside << 1 | carry;
            let broken = breaks.map_or(0, |breaks| breaks.words.row(y as usize)[index]);
            let mut changes = (inside ^ follows) | (inside & broken);
            while changes != 0 {
                let bit = changes.trailing_zeros();
                let x = (index * 64) as i32 + bit as i32;
                if follows >> bit & 1 == 1 {
                    visit(Run { y, start, end: x });
                }
                start = x;
                changes &= changes - 1;
            }
            carry = inside >> 63;
        }
    }
}

fn pack(cells: &[bool; 64]) -> u64 {
    // The product gathers the low bit of each of eight bytes in its top byte.
    let byte =
        |cells: &[bool; 8]| u64::from_le_bytes(cells.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    cells.as_chunks().0.iter().rev().fold(0, |word, cells| word << 8 | byte(cells))
}
