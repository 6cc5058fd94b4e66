//! The one shape that steering knows: a box grown by a radius, which covers discs, rectangles and wall cells.
//!
//! Growing every obstacle by a walker's radius shrinks the walker to a point, so a step is a ray.

use fieldcraft_game::Footprint;
use fieldcraft_raster::{Cell, Point, Rect};
use serde::{Deserialize, Serialize};

/// Cells kept spare around everything, because engines round positions.
pub(super) const SLACK: f64 = 0.004;

/// How far a ray that grazes something it already touches is tilted away, as a slope.
const GRAZING_TILT: f64 = 0.02;

/// Which way round an obstacle to go, as drawn with y down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Side {
    #[default]
    Right,
    Left,
}

impl Side {
    pub fn sign(self) -> f64 {
        if self == Self::Right { 1.0 } else { -1.0 }
    }

    pub fn other(self) -> Self {
        if self == Self::Right { Self::Left } else { Self::Right }
    }
}

/// `direction` turned a quarter to the right.
pub(super) fn right_of(direction: Point) -> Point {
    Point::new(-direction.y, direction.x)
}

/// `direction` turned to the right by the angle with this cosine and sine.
pub(super) fn turned(direction: Point, cosine: f64, sine: f64) -> Point {
    direction * cosine + right_of(direction) * sine
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Shape {
    pub centre: Point,
    /// Half the size of the box at its core.
    pub half: Point,
    pub rounding: f64,
}

impl Shape {
    pub fn disc(centre: Point, radius: f64) -> Self {
        Self { centre, half: Point::default(), rounding: radius }
    }

    pub fn cell(cell: Cell) -> Self {
        Self { centre: cell.centre(), half: Point::new(0.5, 0.5), rounding: 0.0 }
    }

    pub fn of(footprint: Footprint, centre: Point) -> Self {
        match footprint {
            Footprint::Circle { radius } => Self::disc(centre, radius),
            other => Self { centre, half: other.half_size(), rounding: 0.0 },
        }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { rounding: self.rounding + by, ..self }
    }

    pub fn is_disc(&self) -> bool {
        self.half.x == 0.0 && self.half.y == 0.0
    }

    /// Half the width and half the height.
    pub fn extent(&self) -> Point {
        self.half + Point::new(self.rounding, self.rounding)
    }

    /// The radius of the smallest disc that holds it.
    #[inline]
    pub fn radius(&self) -> f64 {
        if self.is_disc() { self.rounding } else { self.half.length() + self.rounding }
    }

    /// The cells that its bounding box overlaps.
    pub fn bounds(&self) -> Rect {
        let extent = self.extent() - Point::new(1e-6, 1e-6);
        let (low, high) = ((self.centre - extent).cell(), (self.centre + extent).cell());
        let count = |low: i32, high: i32| high.saturating_sub(low).saturating_add(1);
        Rect::new(low.x, low.y, count(low.x, high.x), count(low.y, high.y))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        self.bounds().cells()
    }

    /// From the nearest point of the core to `point`.
    #[inline]
    fn offset(&self, point: Point) -> Point {
        let local = point - self.centre;
        let past = |value: f64, half: f64| value - value.max(-half).min(half);
        Point::new(past(local.x, self.half.x), past(local.y, self.half.y))
    }

    /// The distance from its edge to `point`; negative within the rounding.
    #[inline]
    pub fn gap(&self, point: Point) -> f64 {
        self.offset(point).length() - self.rounding
    }

    /// Whether the distance from its edge to `point` is less than `distance`.
    #[inline]
    pub fn is_within(&self, point: Point, distance: f64) -> bool {
        let (offset, reach) = (self.offset(point), distance + self.rounding);
        reach > 0.0 && offset.dot(offset) < reach * reach
    }

    /// The distance from its edge to the edge of `other`; 0 or less if they meet.
    #[inline]
    pub fn gap_to(&self, other: &Self) -> f64 {
        Self { half: self.half + other.half, ..self.grown(other.rounding) }.gap(other.centre)
    }

    /// The point of its edge that is nearest to `point`, or `point` itself if that is in the core.
    pub fn nearest(&self, point: Point) -> Point {
        let offset = self.offset(point);
        point - offset + offset.direction() * self.rounding
    }

    /// How far a ray goes before it enters, if that is less than `reach`. A ray from inside may only leave.
    #[inline]
    pub fn hit(&self, from: Point, direction: Point, reach: f64) -> Option<f64> {
        let offset = self.offset(from);
        let squared = offset.dot(offset);
        if offset.dot(direction) >= 0.0 || squared >= (reach + self.rounding) * (reach + self.rounding) {
            return None;
        }
        let distance = if squared <= self.rounding * self.rounding {
            0.0
        } else if self.is_disc() {
            enter_disc(offset, direction, self.rounding)?
        } else {
            self.enter_box(from - self.centre, direction)?
        };
        (distance < reach).then_some(distance)
    }

    fn enter_box(&self, local: Point, direction: Point) -> Option<f64> {
        let extent = self.extent();
        let (mut enter, mut leave) = (0.0_f64, f64::INFINITY);
        for (start, slope, half) in [(local.x, direction.x, extent.x), (local.y, direction.y, extent.y)] {
            if slope.abs() > 1e-12 {
                let (one, other) = ((-half - start) / slope, (half - start) / slope);
                enter = enter.max(one.min(other));
                leave = leave.min(one.max(other));
            } else if start.abs() >= half {
                return None;
            }
        }
        if enter >= leave {
            return None;
        }
        let entry = local + direction * enter;
        if entry.x.abs() <= self.half.x || entry.y.abs() <= self.half.y {
            return Some(enter);
        }
        let corner = Point::new(self.half.x.copysign(entry.x), self.half.y.copysign(entry.y));
        enter_disc(local - corner, direction, self.rounding)
    }

    /// The direction from `from` that just misses it on `side`.
    pub fn tangent(&self, from: Point, side: Side) -> Point {
        let radius = self.rounding + SLACK;
        let offset = self.offset(from);
        if offset.length() <= radius {
            return turned(offset * -1.0, -GRAZING_TILT, side.sign()).direction();
        }
        let past = |x: f64, y: f64| {
            let to_corner = self.centre + Point::new(x, y) - from;
            let sine = (radius / to_corner.length()).min(1.0);
            turned(to_corner.direction(), (1.0 - sine * sine).sqrt(), sine * side.sign())
        };
        let Point { x, y } = self.half;
        if self.is_disc() {
            return past(0.0, 0.0);
        }
        [past(-x, y), past(x, -y), past(-x, -y)].into_iter().fold(past(x, y), |widest, next| {
            if widest.cross(next) * side.sign() > 0.0 { next } else { widest }
        })
    }
}

#[inline]
fn enter_disc(offset: Point, direction: Point, radius: f64) -> Option<f64> {
    let (along, across) = (-offset.dot(direction), offset.cross(direction));
    let depth = radius * radius - across * across;
    (along > 0.0 && depth > 0.0).then(|| (along - depth.sqrt()).max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shapes_and_viewpoints() -> impl Iterator<Item = (Shape, Point)> {
        let centre = Point::new(0.13, -0.21);
        let shapes = [Shape::disc(centre, 1.3), Shape { centre, half: Point::new(2.0, 0.7), rounding: 0.6 }];
        let around = Shape::disc(Point::default(), 5.0);
        shapes
            .into_iter()
            .flat_map(move |shape| around.cells().map(move |cell| (shape, cell.centre())))
            .filter(|(shape, from)| shape.gap(*from) > 0.0)
    }

    #[test]
    fn a_ray_enters_where_small_steps_first_find_the_inside() {
        for (shape, from) in shapes_and_viewpoints() {
            for toward in Shape::disc(Point::default(), 2.0).cells().filter(|cell| *cell != Cell::new(0, 0)) {
                let direction = toward.centre().direction();
                let walked = (0..2000).map(|step| f64::from(step) * 0.005);
                let inside = walked.into_iter().find(|far| shape.gap(from + direction * *far) < 0.0);
                match (shape.hit(from, direction, 10.0), inside) {
                    (Some(cast), Some(walked)) => assert!((cast - walked).abs() < 0.006),
                    (cast, walked) => assert_eq!(cast, walked, "{shape:?} from {from} along {direction}"),
                }
            }
        }
    }

    #[test]
    fn a_tangent_misses_and_a_slightly_tighter_ray_hits() {
        for (shape, from) in shapes_and_viewpoints() {
            for side in [Side::Left, Side::Right] {
                let tangent = shape.tangent(from, side);
                assert_eq!(shape.hit(from, tangent, 99.0), None);
                assert!(
                    shape.hit(from, turned(tangent, 1.0, -0.05 * side.sign()).direction(), 99.0).is_some()
                );
            }
        }
    }
}
