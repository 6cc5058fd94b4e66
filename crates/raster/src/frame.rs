//! Converts between cells and a game's world coordinates.

use crate::Point;

/// Why numbers do not make a [`Frame`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// The cell size is out of range, or not a number.
    #[error("the cell size must be from 1e-12 to 1e12, not {0}")]
    CellSize(f64),
    /// The origin is infinite or not a number.
    #[error("the origin must be two finite numbers")]
    Origin,
}

/// Where a map lies in a game's world. The default frame leaves coordinates in cells.
///
/// ```
/// use fieldcraft_raster::{Frame, Point};
///
/// // Ten rows of 2 m cells, y up, with the bottom left corner at (100, 50).
/// let frame = Frame::new(2.0, Point::new(100.0, 50.0), true, 10)?;
/// assert_eq!(frame.to_world(Point::new(0.0, 9.0)), Point::new(101.0, 51.0));
/// assert_eq!(frame.to_cells(Point::new(101.0, 51.0)), Point::new(0.0, 9.0));
/// # Ok::<(), fieldcraft_raster::FrameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    cell_size: f64,
    /// The world position of the centre of cell (0, 0).
    first_centre: Point,
    y_up: bool,
}

impl Default for Frame {
    fn default() -> Self {
        Self { cell_size: 1.0, first_centre: Point::default(), y_up: false }
    }
}

impl Frame {
    /// The frame of a map of `rows` rows, whose corner of least world x and y is at `origin`.
    pub fn new(cell_size: f64, origin: Point, y_up: bool, rows: usize) -> Result<Self, FrameError> {
        if !(1e-12..=1e12).contains(&cell_size) {
            return Err(FrameError::CellSize(cell_size));
        }
        if !(origin.x.is_finite() && origin.y.is_finite()) {
            return Err(FrameError::Origin);
        }
        let first_row = if y_up { rows as f64 - 0.5 } else { 0.5 };
        Ok(Self { cell_size, first_centre: origin + Point::new(0.5, first_row) * cell_size, y_up })
    }

    /// The world position of a point given in cells.
    pub fn to_world(&self, point: Point) -> Point {
        self.first_centre + self.flipped(point) * self.cell_size
    }

    /// The position in cells of a point of the world.
    pub fn to_cells(&self, point: Point) -> Point {
        let offset = self.flipped(point - self.first_centre);
        Point::new(offset.x / self.cell_size, offset.y / self.cell_size)
    }

    /// A length in cells, in world units.
    pub fn length_to_world(&self, cells: f64) -> f64 {
        cells * self.cell_size
    }

    /// Whether the world's y runs against the map's.
    pub fn y_up(&self) -> bool {
        self.y_up
    }

    fn flipped(&self, point: Point) -> Point {
        if self.y_up { Point::new(point.x, 0.0 - point.y) } else { point }
    }
}
