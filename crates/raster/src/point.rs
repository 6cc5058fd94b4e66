//! Positions: whole cells, and points between them. Both serialise as `[x, y]`.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// One square of a grid. It may lie off the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Cell {
    /// Column, counted from the left.
    pub x: i32,
    /// Row, counted from the top.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The point in the middle of this cell.
    #[inline]
    pub fn centre(self) -> Point {
        Point::new(f64::from(self.x), f64::from(self.y))
    }

    /// The cell `dx` columns right and `dy` rows down.
    #[inline]
    pub const fn offset(self, dx: i32, dy: i32) -> Self {
        Self::new(self.x + dx, self.y + dy)
    }

    /// The four cells that share an edge with this one: up, right, down, left.
    #[inline]
    pub fn neighbours4(self) -> [Self; 4] {
        [(0, -1), (1, 0), (0, 1), (-1, 0)].map(|(dx, dy)| self.offset(dx, dy))
    }

    /// The eight cells around this one, clockwise from the one above.
    #[inline]
    pub fn neighbours8(self) -> [Self; 8] {
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
            .map(|(dx, dy)| self.offset(dx, dy))
    }
}

impl From<[i32; 2]> for Cell {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A position or a displacement, in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Point {
    /// Cells to the right.
    pub x: f64,
    /// Cells down.
    pub y: f64,
}

impl Point {
    /// As [`Self::cell`] for a point on or near a map, without the library call that `floor` is on plain x86-64.
    #[doc(hidden)]
    #[inline]
    pub fn cell_near_map(self) -> Cell {
        const SHIFT: i32 = 1024;
        let index = |value: f64| (value + 0.5 + f64::from(SHIFT)) as i32 - SHIFT;
        Cell::new(index(self.x), index(self.y))
    }

    /// The least and the greatest corner of the upright box round `points`, if there are any.
    pub fn bounds(points: impl IntoIterator<Item = Self>) -> Option<[Self; 2]> {
        points.into_iter().map(|at| [at; 2]).reduce(|[low, high], [at, _]| {
            [Self::new(low.x.min(at.x), low.y.min(at.y)), Self::new(high.x.max(at.x), high.y.max(at.y))]
        })
    }

    /// The point at (`x`, `y`).
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The cell that holds this point. A point on a border belongs to the cell right of or below it.
    #[inline]
    pub fn cell(self) -> Cell {
        Cell::new((self.x + 0.5).floor() as i32, (self.y + 0.5).floor() as i32)
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The cross product: positive if `other` points clockwise of this, as drawn with y down.
    #[inline]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The length of this displacement.
    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The straight distance to `other`.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// This displacement scaled to length 1, or zero if it has no length.
    #[inline]
    pub fn direction(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * (1.0 / length) } else { self }
    }

    /// The point `distance` cells from here on the line through `target`.
    #[inline]
    pub fn towards(self, target: Self, distance: f64) -> Self {
        self + (target - self).direction() * distance
    }
}

impl Add for Point {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl From<Cell> for Point {
    #[inline]
    fn from(cell: Cell) -> Self {
        cell.centre()
    }
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = |value: f64| (value * 100.0).round() / 100.0;
        write!(f, "({}, {})", hundredths(self.x), hundredths(self.y))
    }
}
