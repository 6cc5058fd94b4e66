//! Takes the slack out of a route without letting it slip past an obstacle.

use fieldcraft_raster::Point;

use crate::islands::Islands;
use crate::{Ground, polyline};

/// A route is cut at about this many points besides its corners.
const CUTS: f64 = 32.0;

/// Replaces the longest stretches that it can by the router's own routes, first from one end, then the other.
pub(super) fn tighten(ground: &Ground, islands: &Islands, mut points: Vec<Point>, radius: f64) -> Vec<Point> {
    for _ in 0..2 {
        let step = (polyline::length(&points) / CUTS).max(1.0);
        let stops: Vec<Point> =
            polyline::samples(&points, step).into_iter().map(|(_, point)| point).collect();
        points.truncate(1);
        let mut rest = &stops[..];
        while rest.len() > 1 {
            let (reached, shortcut) = longest_shortcut(ground, islands, rest, radius);
            points.extend(&shortcut[1..]);
            rest = &rest[reached..];
        }
        points.reverse();
    }
    points.dedup();
    polyline::without_straight_corners(&points)
}

/// The farthest of `stops` to which the router goes the same way round from the first, and its route there.
fn longest_shortcut(ground: &Ground, islands: &Islands, stops: &[Point], radius: f64) -> (usize, Vec<Point>) {
    let (mut reached, mut best) = (1, stops[..2].to_vec());
    let (mut probe, mut failed) = (stops.len() - 1, stops.len());
    while probe > reached {
        let is_alike = |leg: &Vec<Point>| islands.winding(leg) == islands.winding(&stops[..=probe]);
        match ground.leg(stops[0], stops[probe], radius).filter(is_alike) {
            Some(leg) => (reached, best) = (probe, leg),
            None => failed = probe,
        }
        probe = (reached + failed) / 2;
    }
    (reached, best)
}
