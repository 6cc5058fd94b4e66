//! Rows of bits, for testing a run of cells in a few instructions.

/// One bit a cell, set for a wall. A margin of wall surrounds the map, so its neighbours need no special case.
#[derive(Clone, Debug)]
pub(crate) struct BitRows {
    words_per_row: usize,
    words: Vec<u64>,
}

/// Columns of wall before the first cell of a row. At least as many follow the last.
const MARGIN: i32 = 64;

impl BitRows {
    /// A map that is all wall.
    pub fn solid(width: usize, height: usize) -> Self {
        let words_per_row = width.div_ceil(64) + 3;
        Self { words_per_row, words: vec![u64::MAX; words_per_row * (height + 2)] }
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    fn word_of(&self, x: i32, y: i32) -> usize {
        (y + 1) as usize * self.words_per_row + (x + MARGIN) as usize / 64
    }

    /// Copies row `y` from one flag a cell.
    pub fn fill_row(&mut self, y: i32, passable: &[bool]) {
        let first = self.word_of(0, y);
        for (word, cells) in self.words[first..].iter_mut().zip(passable.chunks(64)) {
            let (eights, rest) = cells.as_chunks::<8>();
            let open = rest.iter().rev().fold(0, |open, &cell| open << 1 | u64::from(cell));
            let gather = |cells: &[bool; 8]| lowest_bits(u64::from_le_bytes(cells.map(u8::from)));
            *word = !eights.iter().rev().fold(open, |open, cells| open << 8 | gather(cells));
        }
    }

    /// The same map with rows and columns swapped.
    pub fn transposed(&self, width: usize, height: usize) -> Self {
        let mut swapped = Self::solid(height, width);
        for top in (0..height as i32).step_by(64) {
            for left in (0..width as i32).step_by(64) {
                let rows =
                    std::array::from_fn(|row| self.window(left, (top + row as i32).min(height as i32)));
                for (x, column) in (left..width as i32).zip(transpose(rows)) {
                    let word = swapped.word_of(top, x);
                    swapped.words[word] = column;
                }
            }
        }
        swapped
    }

    pub fn set(&mut self, x: i32, y: i32, wall: bool) {
        let word = self.word_of(x, y);
        self.words[word] = self.words[word] & !(1 << (x & 63)) | u64::from(wall) << (x & 63);
    }

    /// Whether the cell is a wall. It may lie one step off the map.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> bool {
        self.words[self.word_of(x, y)] >> (x & 63) & 1 == 1
    }

    /// The 64 cells of row `y` from column `x` on, the first in the lowest bit.
    #[inline]
    pub fn window(&self, x: i32, y: i32) -> u64 {
        let word = self.word_of(x, y);
        let pair = &self.words[word..word + 2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (x & 63)) as u64
    }

    /// Eight cells of row `y` from column `x` on, which is a multiple of eight.
    #[inline]
    pub fn byte(&self, x: i32, y: i32) -> u8 {
        (self.words[self.word_of(x, y)] >> (x & 63)) as u8
    }

    /// The first wall of row `y` in the columns `first..=last`.
    #[inline]
    pub fn first_wall(&self, y: i32, mut first: i32, last: i32) -> Option<i32> {
        while first <= last {
            let open = self.window(first, y).trailing_zeros() as i32;
            first += open;
            if open < 64 {
                return (first <= last).then_some(first);
            }
        }
        None
    }

    /// The last wall of row `y` in the columns `first..=last`.
    pub fn last_wall(&self, y: i32, first: i32, mut last: i32) -> Option<i32> {
        while first <= last {
            let open = self.window(last - 63, y).leading_zeros() as i32;
            last -= open;
            if open < 64 {
                return (first <= last).then_some(last);
            }
        }
        None
    }
}

/// Mirrors a square of bits in its diagonal, by swapping ever smaller quarters.
fn transpose(mut rows: [u64; 64]) -> [u64; 64] {
    let mut low_halves = u64::MAX >> 32;
    for half in [32, 16, 8, 4, 2, 1] {
        for row in (0..64).filter(|row| row & half == 0) {
            let differing = (rows[row] >> half ^ rows[row + half]) & low_halves;
            rows[row] ^= differing << half;
            rows[row + half] ^= differing;
        }
        low_halves ^= low_halves << (half / 2);
    }
    rows
}

/// The lowest bit of each of eight bytes, gathered into one byte.
#[inline]
pub(crate) fn lowest_bits(bytes: u64) -> u64 {
    (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}

/// The positions of the set bits, lowest first.
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        position
    })
}
