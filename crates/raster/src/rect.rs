//! Rectangles of whole cells. They serialise as `[x, y, width, height]`.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Cell, Point};

/// A rectangle of cells. It is empty if either side is not positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
pub struct Rect {
    /// The leftmost column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The number of columns.
    pub width: i32,
    /// The number of rows.
    pub height: i32,
}

impl Rect {
    /// The rectangle whose top left cell is (`x`, `y`).
    #[inline]
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle of one cell.
    #[inline]
    pub const fn of_cell(cell: Cell) -> Self {
        Self::new(cell.x, cell.y, 1, 1)
    }

    /// The least rectangle that holds all of `cells`.
    pub fn around(cells: impl IntoIterator<Item = Cell>) -> Self {
        cells.into_iter().map(Self::of_cell).fold(Self::default(), Self::union)
    }

    /// The first column right of the rectangle.
    #[inline]
    pub const fn right(self) -> i32 {
        self.x.saturating_add(self.width)
    }

    /// The first row below the rectangle.
    #[inline]
    pub const fn bottom(self) -> i32 {
        self.y.saturating_add(self.height)
    }

    /// Whether it holds no cell.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    /// The number of cells.
    #[inline]
    pub fn area(self) -> usize {
        self.width.max(0) as usize * self.height.max(0) as usize
    }

    /// Whether it holds `cell`.
    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        (self.x..self.right()).contains(&cell.x) && (self.y..self.bottom()).contains(&cell.y)
    }

    /// Whether it shares a cell with `other`.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.x.max(other.x) < self.right().min(other.right())
            && self.y.max(other.y) < self.bottom().min(other.bottom())
    }

    /// The point in the middle.
    #[inline]
    pub fn centre(self) -> Point {
        let middle = |start: i32, length: i32| f64::from(start) + (f64::from(length) - 1.0) / 2.0;
        Point::new(middle(self.x, self.width), middle(self.y, self.height))
    }

    /// Every cell, row by row.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| Cell::new(x, y)))
    }

    /// The columns from 0 on, as indices into a grid's row.
    #[inline]
    pub fn columns(self) -> Range<usize> {
        self.x.max(0) as usize..self.right().max(0) as usize
    }

    /// The rows from 0 on, as indices into a grid.
    #[inline]
    pub fn rows(self) -> Range<usize> {
        self.y.max(0) as usize..self.bottom().max(0) as usize
    }

    /// This rectangle with `margin` more cells on every side.
    #[inline]
    pub fn grown(self, margin: i32) -> Self {
        let longer = |side: i32| side.saturating_add(margin.saturating_mul(2));
        Self::new(
            self.x.saturating_sub(margin),
            self.y.saturating_sub(margin),
            longer(self.width),
            longer(self.height),
        )
    }

    /// The cells in both rectangles, or the default rectangle if there are none.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        if !self.overlaps(other) {
            return Self::default();
        }
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y)
    }

    /// The least rectangle that holds the cells of both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y))
    }
}

impl From<[i32; 4]> for Rect {
    fn from([x, y, width, height]: [i32; 4]) -> Self {
        Self { x, y, width, height }
    }
}

impl From<Rect> for [i32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x, rect.y, rect.width, rect.height]
    }
}
