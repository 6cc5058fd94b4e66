//! Moves, turns and stretches of the plane, which compose.

use fieldcraft_raster::Point;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    /// What becomes of a step right, and of a step down.
    right: Point,
    down: Point,
    origin: Point,
}

impl Affine {
    pub const IDENTITY: Self = Self::scale(1.0, 1.0);

    pub const fn linear(right: Point, down: Point) -> Self {
        Self { right, down, origin: Point::new(0.0, 0.0) }
    }

    pub const fn scale(x: f64, y: f64) -> Self {
        Self::linear(Point::new(x, 0.0), Point::new(0.0, y))
    }

    /// Clockwise as drawn.
    pub fn turn(degrees: f64) -> Self {
        let (sin, cos) = libm::sincos(degrees.to_radians());
        Self::linear(Point::new(cos, sin), Point::new(-sin, cos))
    }

    /// From positions on an isometric grid, which count tile heights along both axes, to the screen.
    pub fn isometric(tile: Point) -> Self {
        let across = tile.x / tile.y / 2.0;
        Self::linear(Point::new(across, 0.5), Point::new(-across, 0.5))
    }

    /// This, and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self { right: next.step(self.right), down: next.step(self.down), origin: next.apply(self.origin) }
    }

    /// This, and then a move.
    pub fn shifted(self, by: Point) -> Self {
        Self { origin: self.origin + by, ..self }
    }

    pub fn inverse(self) -> Option<Self> {
        let Self { right, down, origin } = self;
        let factor = Some(1.0 / right.cross(down)).filter(|factor| factor.is_finite())?;
        let back = Self::linear(Point::new(down.y, -right.y) * factor, Point::new(-down.x, right.x) * factor);
        Some(back.shifted(back.step(origin) * -1.0))
    }

    pub fn apply(self, point: Point) -> Point {
        self.origin + self.step(point)
    }

    fn step(self, by: Point) -> Point {
        self.right * by.x + self.down * by.y
    }
}
