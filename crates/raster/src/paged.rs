//! A grid whose cost follows the cells that are written, and not its size.

use crate::{Cell, Rect};

const SIDE: usize = 32;

/// A value for each cell of a window, in square pages that are made on first use.
#[derive(Clone, Debug)]
pub struct Paged<T> {
    window: Rect,
    per_row: usize,
    /// For each page, one more than its place in `values`, or 0.
    pages: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Paged<T> {
    /// The default value in every cell of `window`.
    pub fn new(window: Rect) -> Self {
        let [per_row, rows] =
            [window.width, window.height].map(|cells| (cells.max(0) as usize).div_ceil(SIDE));
        Self { window, per_row, pages: vec![0; per_row * rows], values: Vec::new() }
    }

    #[inline]
    fn page_and_place(&self, cell: Cell) -> (usize, usize) {
        let (x, y) = ((cell.x - self.window.x) as usize, (cell.y - self.window.y) as usize);
        (y / SIDE * self.per_row + x / SIDE, y % SIDE * SIDE + x % SIDE)
    }

    /// The value of a cell of the window.
    #[inline]
    pub fn get(&self, cell: Cell) -> T {
        let (page, place) = self.page_and_place(cell);
        match self.pages[page] as usize {
            0 => T::default(),
            page => self.values[(page - 1) * SIDE * SIDE + place],
        }
    }

    /// The same, to be changed.
    #[inline]
    pub fn get_mut(&mut self, cell: Cell) -> &mut T {
        let (page, place) = self.page_and_place(cell);
        if self.pages[page] == 0 {
            self.values.resize(self.values.len() + SIDE * SIDE, T::default());
            self.pages[page] = (self.values.len() / (SIDE * SIDE)) as u32;
        }
        &mut self.values[(self.pages[page] as usize - 1) * SIDE * SIDE + place]
    }
}
