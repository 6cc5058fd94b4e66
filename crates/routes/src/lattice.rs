//! The spots where a unit can stand, one for each cell, for the searches that go cell by cell.
//!
//! A unit that needs an odd number of cells to pass stands on cell centres, and one that needs an even number
//! stands on corners, so it finds every straight passage that it fits. `narrows` adds the ways that the spots miss.
//! Invariant: a step between neighbouring spots is clear, and a diagonal one is if all four spots round it fit.

use std::f32::consts::SQRT_2;

use fieldcraft_raster::{Cell, Point};
use serde::{Deserialize, Serialize};

use crate::walls::{TOUCH, Walls, index_of};

/// The eight steps and their lengths: clockwise from up, so the odd ones are diagonal.
pub(crate) const STEPS: [(i32, i32, f32); 8] = [
    (0, -1, 1.0),
    (1, -1, SQRT_2),
    (1, 0, 1.0),
    (1, 1, SQRT_2),
    (0, 1, 1.0),
    (-1, 1, SQRT_2),
    (-1, 0, 1.0),
    (-1, -1, SQRT_2),
];

/// From one bit for each of [`STEPS`] that ends where the unit fits, the steps that cut no corner.
#[inline]
pub(crate) fn allowed_steps(fitting: u8) -> u8 {
    fitting & (0b0101_0101 | fitting.rotate_left(1) & fitting.rotate_right(1))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lattice {
    pub radius: f64,
    /// From a cell's centre to its spot, both right and down.
    offset: f64,
}

impl Lattice {
    pub fn new(radius: f64) -> Self {
        let cells_needed = (2.0 * radius).ceil().max(1.0);
        Self { radius, offset: if cells_needed % 2.0 == 0.0 { 0.5 } else { 0.0 } }
    }

    /// For searches over soft costs. A cell's price holds at its centre, but not at a corner that it shares.
    pub fn centred(radius: f64) -> Self {
        Self { radius, offset: 0.0 }
    }

    #[inline]
    pub fn spot(self, cell: Cell) -> Point {
        cell.centre() + Point::new(self.offset, self.offset)
    }

    /// The cell whose spot is nearest to `at`, which is on the map.
    pub fn cell_near(self, at: Point) -> Cell {
        Cell::new(index_of(at.x - self.offset), index_of(at.y - self.offset))
    }

    pub fn fits(self, walls: &Walls, cell: Cell) -> bool {
        let on_map = (0..walls.width).contains(&cell.x) && (0..walls.height).contains(&cell.y);
        on_map
            && !walls.rows.get(cell.x, cell.y)
            && (self.radius <= 0.5 || walls.fits(self.spot(cell), self.radius))
    }

    /// The spots close to `at` that the unit can walk straight to, nearest first.
    pub fn entrances(self, walls: &Walls, at: Point) -> Vec<Cell> {
        if !walls.encloses(at, self.radius) {
            return Vec::new();
        }
        let own = self.cell_near(at);
        let usable =
            |&cell: &Cell| self.fits(walls, cell) && walls.is_clear(at, self.spot(cell), self.radius);
        if self.spot(own) == at && usable(&own) {
            return vec![own];
        }
        let mut cells: Vec<Cell> = own.neighbours8().into_iter().chain([own]).filter(usable).collect();
        cells.sort_by(|&a, &b| self.spot(a).distance(at).total_cmp(&self.spot(b).distance(at)));
        cells
    }

    /// The spots nearest to `near` that fit and are `wanted`, looking at most `reach` cells away.
    pub fn nearest(
        self,
        walls: &Walls,
        near: Point,
        reach: i32,
        mut wanted: impl FnMut(Point) -> bool,
    ) -> Vec<Point> {
        if (2.0 * self.radius).max(1.0) > f64::from(walls.width.min(walls.height)) {
            return Vec::new();
        }
        let near = within_range(near);
        let on_map = |value: f64, cells: i32| value.clamp(0.0, f64::from(cells - 1));
        let middle = Point::new(on_map(near.x, walls.width), on_map(near.y, walls.height));
        let outside = middle.distance(near);
        let mut nearest = Nearest::to(near);
        for ring in 0..=walls.width.max(walls.height) {
            let least = f64::from((ring - 1).max(0));
            if !nearest.admits((least * least + outside * outside).sqrt()) {
                break;
            }
            if ring > reach {
                return Vec::new();
            }
            for cell in ring_cells(self.cell_near(middle), ring) {
                let spot = self.spot(cell);
                if nearest.admits(spot.distance(near)) && self.fits(walls, cell) && wanted(spot) {
                    nearest.add(spot);
                }
            }
        }
        nearest.spots
    }
}

/// Keeps all the spots that tie for the nearest to a point.
pub(crate) struct Nearest {
    target: Point,
    distance: f64,
    pub spots: Vec<Point>,
}

impl Nearest {
    pub fn to(target: Point) -> Self {
        Self { target, distance: f64::INFINITY, spots: Vec::new() }
    }

    pub fn admits(&self, distance: f64) -> bool {
        distance <= self.distance + TOUCH
    }

    pub fn add(&mut self, spot: Point) {
        let distance = spot.distance(self.target);
        if distance < self.distance - TOUCH {
            self.distance = distance;
            self.spots.clear();
        }
        if self.admits(distance) && !self.spots.contains(&spot) {
            self.spots.push(spot);
        }
    }
}

/// `point`, brought close enough for its distances from the cells of a map to differ.
pub(crate) fn within_range(point: Point) -> Point {
    const FURTHEST: f64 = 1e6;
    point * (FURTHEST / point.x.abs().max(point.y.abs()).max(FURTHEST))
}

/// The border of the square that reaches `ring` cells from `middle`.
fn ring_cells(middle: Cell, ring: i32) -> impl Iterator<Item = Cell> {
    (-ring..=ring).flat_map(move |dy| {
        let stride = if dy.abs() == ring { 1 } else { 2 * ring as usize };
        (-ring..=ring).step_by(stride).map(move |dx| middle.offset(dx, dy))
    })
}
