//! Turns a walk from spot to spot into a few straight legs that cost no more.

use fieldcraft_raster::{Cell, Point};

use crate::route::trace_leg;
use crate::walls::Walls;

/// The ground that a walk is judged on.
pub(crate) struct Straightener<'a, R> {
    pub walls: &'a Walls,
    pub radius: f64,
    /// The cost of one cell's length, if it is not 1 everywhere.
    pub rate: Option<R>,
}

/// Costs that differ by less than this share are equal, so a straight line wins over rounding error.
const EQUAL: f64 = 1e-6;

impl<R: Fn(Cell) -> f32> Straightener<'_, R> {
    /// Every leg of `walk` must be clear, and every leg of the result is.
    pub fn straighten(&self, walk: &[Point]) -> Vec<Point> {
        let mut points = self.skip_ahead(walk);
        points.reverse();
        points = self.skip_ahead(&points);
        points.reverse();
        points
    }

    fn cost(&self, from: Point, to: Point) -> f64 {
        let Some(rate) = &self.rate else { return from.distance(to) };
        let mut cost = 0.0;
        trace_leg(from, to, |cell, length| cost += length * f64::from(rate(cell)));
        cost
    }

    /// From each point kept, goes straight to as late a point as doubling and halving the stride finds.
    fn skip_ahead(&self, walk: &[Point]) -> Vec<Point> {
        let mut cost_to = vec![0.0];
        for (index, leg) in walk.windows(2).enumerate() {
            cost_to.push(cost_to[index] + self.cost(leg[0], leg[1]));
        }
        let can_skip = |from: usize, to: usize| {
            to < walk.len()
                && self.walls.is_clear(walk[from], walk[to], self.radius)
                && self.cost(walk[from], walk[to]) <= (cost_to[to] - cost_to[from]) * (1.0 + EQUAL)
        };
        let mut kept = vec![walk[0]];
        let mut from = 0;
        while from + 1 < walk.len() {
            let (mut to, mut stride) = (from + 1, 1);
            while can_skip(from, to + stride) {
                to += stride;
                stride *= 2;
            }
            while stride > 1 {
                stride /= 2;
                if can_skip(from, to + stride) {
                    to += stride;
                }
            }
            kept.push(walk[to]);
            from = to;
        }
        kept
    }
}
