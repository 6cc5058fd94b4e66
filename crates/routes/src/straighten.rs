//! Turns a walk from spot to spot into a few straight legs that cost no more.

use fieldcraft_raster::Point;

use crate::walls::Walls;

/// The ground that a walk is judged on.
pub(crate) struct Straightener<'a, P> {
    pub walls: &'a Walls,
    pub radius: f64,
    /// The cost of a leg, if that is not its length.
    pub price: Option<P>,
}

/// Costs that differ by less than this share are equal, so a straight line wins over rounding error.
const EQUAL: f64 = 1e-6;
/// Of the points along a straight run, one in this many is a possible bend.
const THINNING: usize = 4;
/// A walk with this few is short enough for one cell to matter, and for every shortcut to be tried.
const FEW_BENDS: usize = 20;

impl<P: Fn(Point, Point) -> f64> Straightener<'_, P> {
    /// Every leg of `walk` must be clear, and every leg of the result is.
    pub fn straighten(&self, walk: &[Point]) -> Vec<Point> {
        let runs_on = |index: usize| match walk.get(index.wrapping_sub(1)..index + 2) {
            Some(&[before, here, after]) => here - before == after - here && !index.is_multiple_of(THINNING),
            _ => false,
        };
        let bends: Vec<Point> =
            (0..walk.len()).filter(|&index| !runs_on(index)).map(|index| walk[index]).collect();
        if bends.len() <= FEW_BENDS {
            return self.best_skips(&bends);
        }
        let mut points = self.skip_ahead(&bends);
        points.reverse();
        points = self.skip_ahead(&points);
        points.reverse();
        points
    }

    fn cost(&self, from: Point, to: Point) -> f64 {
        self.price.as_ref().map_or_else(|| from.distance(to), |price| price(from, to))
    }

    /// The cheapest way through any of the points of `walk`, in order.
    fn best_skips(&self, walk: &[Point]) -> Vec<Point> {
        let mut best = vec![(0.0, 0)];
        for to in 1..walk.len() {
            let mut least = (best[to - 1].0 + self.cost(walk[to - 1], walk[to]), to - 1);
            for from in
                (0..to - 1).rev().take_while(|&from| self.walls.is_clear(walk[from], walk[to], self.radius))
            {
                let cost = best[from].0 + self.cost(walk[from], walk[to]);
                if cost <= least.0 * (1.0 + EQUAL) {
                    least = (cost, from);
                }
            }
            best.push(least);
        }
        let back = std::iter::successors(Some(walk.len() - 1), |&to| (to > 0).then_some(best[to].1));
        let mut points: Vec<Point> = back.map(|index| walk[index]).collect();
        points.reverse();
        points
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
