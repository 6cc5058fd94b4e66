//! The corners of cells, and exact geometry on them.

use fieldcraft_raster::Point;

use crate::bits::{BitRows, ones};

/// The top left corner of cell (`x`, `y`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Corner {
    pub x: i16,
    pub y: i16,
}

impl Corner {
    pub fn new(x: i32, y: i32) -> Self {
        Self { x: x as i16, y: y as i16 }
    }

    /// The corner at `point`, or the one above and left of it.
    #[inline]
    pub fn at(point: Point) -> Self {
        Self::new((point.x + 0.5) as i32, (point.y + 0.5) as i32)
    }

    #[inline]
    pub fn point(self) -> Point {
        Point::new(f64::from(self.x) - 0.5, f64::from(self.y) - 0.5)
    }

    #[inline]
    pub fn to(self, other: Self) -> (i64, i64) {
        (i64::from(other.x) - i64::from(self.x), i64::from(other.y) - i64::from(self.y))
    }

    #[inline]
    pub fn squared_distance(self, other: Self) -> u32 {
        let (dx, dy) = self.to(other);
        (dx * dx + dy * dy) as u32
    }

    /// A bit for each wall among the four cells here: above left, above right, below left, below right.
    #[inline]
    fn walls_around(self, rows: &BitRows) -> u64 {
        let (x, y) = (i32::from(self.x), i32::from(self.y));
        rows.window(x - 1, y - 1) & 3 | (rows.window(x - 1, y) & 3) << 2
    }

    /// Whether wall and open ground meet here.
    pub fn is_on_outline(self, rows: &BitRows) -> bool {
        !matches!(self.walls_around(rows), 0 | 15)
    }

    /// If just one of the four cells here is a wall, so that routes can bend round it, the diagonal into that cell.
    #[inline]
    pub fn into_lone_wall(self, rows: &BitRows) -> Option<Point> {
        match self.walls_around(rows) {
            1 => Some(Point::new(-1.0, -1.0)),
            2 => Some(Point::new(1.0, -1.0)),
            4 => Some(Point::new(-1.0, 1.0)),
            8 => Some(Point::new(1.0, 1.0)),
            _ => None,
        }
    }
}

/// Every corner where wall and open ground meet.
pub(super) fn outline(rows: &BitRows, width: i32, height: i32) -> Vec<Corner> {
    let mut corners = Vec::new();
    for y in 0..=height {
        for left in (0..=width).step_by(64) {
            let first = rows.window(left, y);
            let others = [rows.window(left - 1, y), rows.window(left, y - 1), rows.window(left - 1, y - 1)];
            let mixed = others.into_iter().fold(0, |mixed, other| mixed | first ^ other);
            corners.extend(ones(mixed).map(|x| Corner::new(left + x as i32, y)));
        }
    }
    corners
}

/// Positive if `c` is right of the line from `a` to `b`, as drawn with y down.
#[inline]
pub(super) fn turn(a: Corner, b: Corner, c: Corner) -> i64 {
    let ((bx, by), (cx, cy)) = (a.to(b), a.to(c));
    bx * cy - by * cx
}

/// Whether `point` is strictly inside the circle through a triangle that turns right. Exact on the largest map.
#[inline]
pub(super) fn in_circle(triangle: [Corner; 3], point: Corner) -> bool {
    let [(ax, ay), (bx, by), (cx, cy)] =
        [point.to(triangle[0]), point.to(triangle[1]), point.to(triangle[2])];
    (ax * ax + ay * ay) * (bx * cy - by * cx)
        + (bx * bx + by * by) * (cx * ay - cy * ax)
        + (cx * cx + cy * cy) * (ax * by - ay * bx)
        > 0
}
