//! Chooses one step among obstacles: straight on if that is free, else along the nearest tangent that is.

use fieldcraft_raster::Point;

use super::shape::{Shape, Side};

/// The most obstacles that one step is turned past.
const MOST_TURNS: usize = 10;
/// How much straighter the other side must be, as a cosine, before a walker changes sides in a sharp turn.
const SIDE_LOYALTY: f64 = 0.8;

/// Something to keep out of, already grown by the walker's radius.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub shape: Shape,
    /// The unit that it is, if it is one.
    pub unit: Option<usize>,
    /// Whether it is in the way now, and not only where a unit is expected to be.
    pub solid: bool,
    /// Whether it will still be there some steps from now, so that it is worth turning early.
    pub lasting: bool,
}

/// What surrounds one walker.
pub(super) struct View<'a> {
    pub from: Point,
    pub obstacles: &'a [Obstacle],
    /// The length of the step to take.
    pub stride: f64,
}

impl View<'_> {
    /// The nearest obstacle along `direction`, looking `foresight` ahead for lasting ones, and its distance.
    pub fn first_hit(&self, direction: Point, foresight: f64) -> Option<(&Obstacle, f64)> {
        let mut first = None;
        let mut nearest = f64::MAX;
        for obstacle in self.obstacles {
            let near = if obstacle.solid { self.stride } else { 0.0 };
            let reach = if obstacle.lasting { foresight.max(near) } else { near };
            if let Some(distance) = obstacle.shape.hit(self.from, direction, reach.min(nearest)) {
                (first, nearest) = (Some(obstacle), distance);
            }
        }
        first.map(|obstacle| (obstacle, nearest))
    }

    /// The longest free step along `direction`.
    pub fn step_along(&self, direction: Point) -> Point {
        direction * self.first_hit(direction, 0.0).map_or(self.stride, |(_, distance)| distance)
    }

    /// The free direction nearest to `wanted` whose cosine to it is at least `limit`, and its side.
    pub fn way_round(&self, wanted: Point, foresight: f64, limit: f64, usual: Side) -> Option<(Point, Side)> {
        let on = |side| self.skirt(wanted, foresight, limit, side).map(|direction| (direction, side));
        match (on(usual), on(usual.other())) {
            (Some(kept), Some(changed)) => {
                let turn = |way: (Point, Side)| 1.0 - way.0.dot(wanted);
                Some(if turn(changed) < turn(kept) * SIDE_LOYALTY { changed } else { kept })
            }
            (kept, changed) => kept.or(changed),
        }
    }

    fn skirt(&self, wanted: Point, foresight: f64, limit: f64, side: Side) -> Option<Point> {
        let mut direction = wanted;
        for _ in 0..MOST_TURNS {
            let Some((obstacle, _)) = self.first_hit(direction, foresight) else { return Some(direction) };
            direction = obstacle.shape.tangent(self.from, side);
            if direction.dot(wanted) < limit || wanted.cross(direction) * side.sign() < 0.0 {
                break;
            }
        }
        None
    }
}
