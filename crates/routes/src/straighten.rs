//! Turns a walk from spot to spot into a few straight legs that cost no more.

use fieldcraft_raster::Point;

use crate::lattice::STEPS;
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
/// The shares of a leg by which a bend is slid along it, in turn.
const SLIDES: [f64; 3] = [0.5, 0.25, 0.125];
/// How far bends are moved in each round, in cells. No sum of these puts one on a border between cells.
const NUDGES: [f64; 3] = [2.0, 1.0, 0.4375];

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

    /// Slides each bend along its legs, by whole cells, towards whatever it goes round.
    pub fn tighten(&self, points: &mut [Point]) {
        for index in 1..points.len().saturating_sub(1) {
            let (before, after) = (points[index - 1], points[index + 1]);
            let cost_via = |via: Point| self.cost(before, via) + self.cost(via, after);
            let mut least = None;
            for (towards, other) in [(before, after), (after, before)] {
                for share in SLIDES {
                    let bend = points[index];
                    let shift = (towards - bend) * share;
                    let via = bend + Point::new(shift.x.trunc(), shift.y.trunc());
                    let is_clear = |end: Point| self.walls.is_clear(via, end, self.radius);
                    if via != bend && is_clear(other) && is_clear(towards) {
                        let cost = cost_via(via);
                        if cost < *least.get_or_insert_with(|| cost_via(bend)) {
                            (least, points[index]) = (Some(cost), via);
                        }
                    }
                }
            }
        }
    }

    /// Moves each bend off its spot while that is cheaper, so that the route can hug the edge of a hazard.
    pub fn nudge(&self, points: &mut [Point]) {
        for stride in NUDGES {
            for index in 1..points.len().saturating_sub(1) {
                let (before, bend, after) = (points[index - 1], points[index], points[index + 1]);
                let is_clear = |via: Point| {
                    self.walls.is_clear(before, via, self.radius)
                        && self.walls.is_clear(via, after, self.radius)
                };
                let mut least = self.cost(before, bend) + self.cost(bend, after);
                for (across, down, _) in STEPS {
                    let via = bend + Point::new(across.into(), down.into()) * stride;
                    if let Some(cost) = self.cost_under([before, via, after], least * (1.0 - EQUAL))
                        && is_clear(via)
                    {
                        (least, points[index]) = (cost, via);
                    }
                }
            }
        }
    }

    /// The cost of two legs, if it is under `limit`. No leg costs less than its length, which often spares pricing it.
    fn cost_under(&self, [before, via, after]: [Point; 3], limit: f64) -> Option<f64> {
        let second = via.distance(after);
        let first = (before.distance(via) + second < limit).then(|| self.cost(before, via))?;
        (first + second < limit).then(|| first + self.cost(via, after)).filter(|&cost| cost < limit)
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
