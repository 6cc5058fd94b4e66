//! Measuring and cutting lines of points. Every line has at least one point.

use fieldcraft_raster::Point;

pub(crate) fn length(points: &[Point]) -> f64 {
    points.windows(2).fold(0.0, |sum, leg| sum + leg[0].distance(leg[1]))
}

pub(crate) fn end(points: &[Point]) -> Point {
    points.last().copied().unwrap_or_default()
}

/// The line up to `distance` along it, and the rest. Both hold the point of the cut.
pub(crate) fn split(points: &[Point], distance: f64) -> (Vec<Point>, Vec<Point>) {
    let mut left = distance.max(0.0);
    for (index, leg) in points.windows(2).enumerate() {
        let length = leg[0].distance(leg[1]);
        if left < length {
            let cut = [leg[0].towards(leg[1], left)];
            let mut before = [&points[..=index], &cut].concat();
            before.dedup();
            return (before, [&cut, &points[index + 1..]].concat());
        }
        left -= length;
    }
    (points.to_vec(), vec![end(points)])
}

pub(crate) fn point_at(points: &[Point], distance: f64) -> Point {
    end(&split(points, distance).0)
}

/// The corners and enough points between them that none is over `step` from the next, each with its distance.
pub(crate) fn samples(points: &[Point], step: f64) -> Vec<(f64, Point)> {
    let mut samples: Vec<_> = points.first().map(|&first| (0.0, first)).into_iter().collect();
    let mut walked = 0.0;
    for leg in points.windows(2) {
        let length = leg[0].distance(leg[1]);
        let pieces = (length / step).ceil() as usize;
        for piece in 1..pieces {
            let share = piece as f64 / pieces as f64;
            samples.push((walked + length * share, leg[0] + (leg[1] - leg[0]) * share));
        }
        walked += length;
        samples.push((walked, leg[1]));
    }
    samples
}

/// Where a line comes nearest to a point.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nearest {
    /// The distance along the line.
    pub along: f64,
    /// The distance from there to the point.
    pub off: f64,
}

pub(crate) fn nearest(points: &[Point], target: Point) -> Nearest {
    let mut best = Nearest { along: 0.0, off: points[0].distance(target) };
    let mut walked = 0.0;
    for leg in points.windows(2) {
        let length = leg[0].distance(leg[1]);
        let along = (target - leg[0]).dot((leg[1] - leg[0]).direction()).max(0.0).min(length);
        let off = leg[0].towards(leg[1], along).distance(target);
        if off < best.off {
            best = Nearest { along: walked + along, off };
        }
        walked += length;
    }
    best
}

/// Whether the line crosses the segment between `ends`.
pub(crate) fn crosses(points: &[Point], ends: [Point; 2]) -> bool {
    let parts =
        |[a, b]: [Point; 2], [c, d]: [Point; 2]| ((b - a).cross(c - a) > 0.0) != ((b - a).cross(d - a) > 0.0);
    points.windows(2).any(|leg| parts([leg[0], leg[1]], ends) && parts(ends, [leg[0], leg[1]]))
}

/// Drops each point that `is_clear` lets the line go straight past.
pub(crate) fn pulled(points: &[Point], is_clear: impl Fn(Point, Point) -> bool) -> Vec<Point> {
    let mut kept = points[..1].to_vec();
    for pair in points.windows(2).skip(1) {
        if !is_clear(end(&kept), pair[1]) {
            kept.push(pair[0]);
        }
    }
    kept.push(end(points));
    kept.dedup();
    kept
}

/// Drops the points at which the line does not turn.
pub(crate) fn without_straight_corners(points: &[Point]) -> Vec<Point> {
    let mut kept = points[..1].to_vec();
    for pair in points.windows(2).skip(1) {
        let (before, after) = ((pair[0] - end(&kept)).direction(), (pair[1] - pair[0]).direction());
        if before.cross(after).abs() > 1e-12 || before.dot(after) < 0.0 {
            kept.push(pair[0]);
        }
    }
    kept.push(end(points));
    kept
}
