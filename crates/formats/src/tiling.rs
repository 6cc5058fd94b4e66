//! How the cells of a map lie over the tiles that it was drawn in.

use fieldcraft_raster::{Cell, Point};
use serde::{Deserialize, Serialize};

/// Converts between a map's cells and the tiles and pixels of the Tiled file that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tiling {
    pub(crate) lattice: Lattice,
    /// The pixel at the top left corner of cell (0, 0).
    pub(crate) corner: Point,
    /// The width and height of a cell, in pixels.
    pub(crate) cell: Point,
}

impl Tiling {
    /// The column and row of the tile under `point`, as Tiled numbers them.
    pub fn tile_at(&self, point: Point) -> Cell {
        self.lattice.tile_at(self.to_pixels(point))
    }

    /// The middle of `tile`, in cells.
    pub fn centre_of(&self, tile: Cell) -> Point {
        self.to_cells(self.lattice.corner_of(tile) + self.lattice.tile * 0.5)
    }

    /// `point` in the pixels that Tiled gives objects' positions in.
    pub fn to_pixels(&self, point: Point) -> Point {
        self.corner + Point::new((point.x + 0.5) * self.cell.x, (point.y + 0.5) * self.cell.y)
    }

    /// The position in cells of an object at `pixel`.
    pub fn to_cells(&self, pixel: Point) -> Point {
        let inside = pixel - self.corner;
        Point::new(inside.x / self.cell.x - 0.5, inside.y / self.cell.y - 0.5)
    }
}

/// Where the tiles lie, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lattice {
    /// The size of the box around one tile.
    pub tile: Point,
    pub stagger: Option<Stagger>,
}

/// Every other row is shifted by half a tile, and the rows interlock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stagger {
    /// Columns are shifted, not rows.
    pub columns: bool,
    /// The even ones are shifted, not the odd.
    pub even: bool,
    /// The length of a hexagon's two sides that run across the rows. Diamonds have 0.
    pub side: f64,
}

impl Stagger {
    /// Swaps x and y if columns are shifted, so that the sums need only speak of rows.
    pub fn upright(self, point: Point) -> Point {
        if self.columns { Point::new(point.y, point.x) } else { point }
    }

    /// Pixels from one row to the next.
    pub fn pitch(self, tile: Point) -> f64 {
        (self.upright(tile).y + self.side) / 2.0
    }

    /// How far `row` is shifted, in tiles.
    fn shift(self, row: f64) -> f64 {
        if (row.rem_euclid(2.0) == 0.0) == self.even { 0.5 } else { 0.0 }
    }
}

impl Lattice {
    /// The top left corner of the box around `tile`.
    pub fn corner_of(&self, tile: Cell) -> Point {
        let Some(stagger) = self.stagger else {
            return Point::new(f64::from(tile.x) * self.tile.x, f64::from(tile.y) * self.tile.y);
        };
        let Point { x: column, y: row } = stagger.upright(tile.centre());
        let width = stagger.upright(self.tile).x;
        stagger.upright(Point::new((column + stagger.shift(row)) * width, row * stagger.pitch(self.tile)))
    }

    pub fn tile_at(&self, pixel: Point) -> Cell {
        let Some(stagger) = self.stagger else {
            return Cell::new((pixel.x / self.tile.x).floor() as i32, (pixel.y / self.tile.y).floor() as i32);
        };
        let (pixel, width, pitch) =
            (stagger.upright(pixel), stagger.upright(self.tile).x, stagger.pitch(self.tile));
        let along = |row: f64| pixel.x / width - stagger.shift(row);
        let mut row = (pixel.y / pitch).floor();
        // Either side of a tile's pointed top lie the tiles of the row above.
        let roof = (pitch - stagger.side) * (2.0 * along(row).rem_euclid(1.0) - 1.0).abs();
        if pixel.y - row * pitch < roof {
            row -= 1.0;
        }
        stagger.upright(Point::new(along(row).floor(), row)).cell()
    }
}
