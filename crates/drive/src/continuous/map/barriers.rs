//! Cells that cannot be entered, and how far every other cell is from them.

use fieldcraft_raster::{Cell, Grid, Point};

use crate::continuous::shape::Shape;

/// Distances to walls are kept up to this many bodies, within these bounds in cells.
const FAR: f64 = 6.0;
const FAR_CELLS: (f64, f64) = (6.0, 32.0);

#[derive(Clone, Debug)]
pub(super) struct Barriers {
    /// King's moves from each cell to the nearest wall or the outside, up to `far`.
    room: Grid<u8>,
    far: i32,
}

impl Barriers {
    /// `body` is the width of a middling walker.
    pub fn new(walls: &Grid<bool>, body: f64) -> Self {
        let far = (FAR * body).clamp(FAR_CELLS.0, FAR_CELLS.1) as i32;
        let (width, height) = (walls.width() as i32, walls.height() as i32);
        let room = Grid::from_fn(walls.width(), walls.height(), |cell @ Cell { x, y }| {
            if walls[cell] { 0 } else { (x + 1).min(y + 1).min(width - x).min(height - y).min(far) as u8 }
        });
        let mut barriers = Self { room, far };
        walls.cells().filter(|&cell| walls[cell]).for_each(|cell| barriers.close(cell));
        barriers
    }

    pub fn close(&mut self, wall: Cell) {
        let buried = wall.neighbours8().into_iter().all(|next| self.is_wall(next));
        let reach = if buried { 0 } else { self.far - 1 };
        for dy in -reach..=reach {
            for dx in -reach..=reach {
                if let Some(room) = self.room.get_mut(wall.offset(dx, dy)) {
                    *room = (*room).min(dx.abs().max(dy.abs()) as u8);
                }
            }
        }
    }

    /// Outside the map is wall.
    #[inline]
    pub fn is_wall(&self, cell: Cell) -> bool {
        self.room.get(cell).is_none_or(|&room| room == 0)
    }

    /// No wall is nearer to `point` than this.
    #[inline]
    fn room_at(&self, point: Point) -> f64 {
        self.room.get(point.cell()).map_or(-1.0, |room| f64::from(*room) - 1.0)
    }

    /// Visits the wall cells that may be within `distance` of `point` and can be touched from open ground.
    #[inline]
    pub fn walls_near(&self, point: Point, distance: f64, mut visit: impl FnMut(Shape)) {
        if self.room_at(point) >= distance {
            return;
        }
        let corner = Point::new(distance, distance);
        let (low, high) = ((point - corner).cell(), (point + corner).cell());
        for y in low.y.max(-1)..=high.y.min(self.room.height() as i32) {
            for x in low.x.max(-1)..=high.x.min(self.room.width() as i32) {
                let cell = Cell::new(x, y);
                let exposed = |dx, dy| !self.is_wall(cell.offset(dx, dy));
                if self.is_wall(cell) && (exposed(1, 0) || exposed(-1, 0) || exposed(0, 1) || exposed(0, -1))
                {
                    visit(Shape::cell(cell));
                }
            }
        }
    }

    /// Whether a disc at `point` touches no wall.
    pub fn has_room(&self, point: Point, radius: f64) -> bool {
        let mut fits = !self.is_wall(point.cell());
        self.walls_near(point, radius, |wall| fits &= wall.gap(point) >= radius);
        fits
    }

    /// Whether a disc can slide from `from` to `to` without meeting a wall.
    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        let (length, direction) = (from.distance(to), (to - from).direction());
        let mut walked = 0.0;
        while walked < length {
            let here = from + direction * walked;
            let spare = self.room_at(here) - radius;
            if spare < 1.0 {
                let mut blocked = walked > 0.0 && self.is_wall(here.cell());
                self.walls_near(here + direction * 0.5, radius + 0.5, |wall| {
                    blocked |= wall.grown(radius).hit(from, direction, length).is_some();
                });
                if blocked {
                    return false;
                }
            }
            walked += spare.max(1.0);
        }
        true
    }
}
