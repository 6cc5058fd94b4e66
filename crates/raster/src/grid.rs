//! A rectangle of values, stored row by row.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{Cell, Rect};

/// Why values do not make a grid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The number of values is not width × height.
    #[error("{values} values do not fill a grid of {width} by {height}")]
    WrongLength {
        /// Columns asked for.
        width: usize,
        /// Rows asked for.
        height: usize,
        /// Values given.
        values: usize,
    },
}

/// One value for each cell of a rectangle whose top left cell is (0, 0).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "{T}Grid"))]
#[serde(try_from = "UncheckedGrid<T>")]
pub struct Grid<T> {
    width: usize,
    height: usize,
    values: Vec<T>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
struct UncheckedGrid<T> {
    width: usize,
    height: usize,
    values: Vec<T>,
}

impl<T> TryFrom<UncheckedGrid<T>> for Grid<T> {
    type Error = GridError;
    fn try_from(grid: UncheckedGrid<T>) -> Result<Self, GridError> {
        Self::from_vec(grid.width, grid.height, grid.values)
    }
}

impl<T: Clone> Grid<T> {
    /// A grid with `value` in every cell.
    pub fn filled(width: usize, height: usize, value: T) -> Self {
        Self { width, height, values: vec![value; width * height] }
    }

    /// A copy of the part of this grid that `area` covers.
    pub fn crop(&self, area: Rect) -> Self {
        let area = area.intersection(self.bounds());
        let mut values = Vec::with_capacity(area.area());
        for y in area.rows() {
            values.extend_from_slice(&self.row(y)[area.columns()]);
        }
        Self { width: area.width as usize, height: area.height as usize, values }
    }
}

impl<T> Grid<T> {
    /// A grid of `values`, given row by row from the top.
    pub fn from_vec(width: usize, height: usize, values: Vec<T>) -> Result<Self, GridError> {
        if width.checked_mul(height) != Some(values.len()) {
            return Err(GridError::WrongLength { width, height, values: values.len() });
        }
        Ok(Self { width, height, values })
    }

    /// A grid that holds `value(cell)` in each cell.
    pub fn from_fn(width: usize, height: usize, value: impl FnMut(Cell) -> T) -> Self {
        let mut values = Vec::with_capacity(width * height);
        values.extend(cells(width, height).map(value));
        Self { width, height, values }
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The rectangle of all cells.
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width as i32, self.height as i32)
    }

    /// The values of row `y`, which must be on the grid.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.values[y * self.width..][..self.width]
    }

    /// The values of row `y` for changing.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.values[y * self.width..][..self.width]
    }

    /// Whether `cell` is on the grid.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.x as usize) < self.width && (cell.y as usize) < self.height
    }

    /// The value at `cell`, or `None` off the grid.
    #[inline]
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.contains(cell).then(|| &self[cell])
    }

    /// The value at `cell` for changing, or `None` off the grid.
    #[inline]
    pub fn get_mut(&mut self, cell: Cell) -> Option<&mut T> {
        self.contains(cell).then(|| &mut self[cell])
    }

    /// Every value, row by row.
    #[inline]
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Every value, row by row, for changing.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<T> {
        cells(self.width, self.height)
    }

    /// A grid of the same size that holds `convert` of each value.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { width: self.width, height: self.height, values: self.values.iter().map(convert).collect() }
    }

    /// A grid that holds `combine` of the two values at each cell.
    ///
    /// # Panics
    /// If the grids differ in size.
    pub fn zip<U, V>(&self, other: &Grid<U>, mut combine: impl FnMut(&T, &U) -> V) -> Grid<V> {
        assert_eq!(self.bounds(), other.bounds(), "the grids differ in size");
        let values = self.values.iter().zip(&other.values).map(|(a, b)| combine(a, b)).collect();
        Grid { width: self.width, height: self.height, values }
    }

    #[inline]
    fn offset_of(&self, cell: Cell) -> usize {
        assert!(self.contains(cell), "cell is off the grid");
        cell.y as usize * self.width + cell.x as usize
    }
}

fn cells(width: usize, height: usize) -> impl Iterator<Item = Cell> {
    (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| Cell::new(x, y)))
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;
    #[inline]
    fn index(&self, cell: Cell) -> &T {
        &self.values[self.offset_of(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let offset = self.offset_of(cell);
        &mut self.values[offset]
    }
}
