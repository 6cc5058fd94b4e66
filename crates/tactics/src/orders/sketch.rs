//! Reads a rough polyline as the route that its author meant.
//!
//! Points along the sketch are moved to open ground. Those that would cost a detour out of all proportion,
//! such as a slip across a wall, are dropped; then the wobble is smoothed out of the rest.

use fieldcraft_raster::Point;

use crate::islands::Islands;
use crate::{Ground, polyline};

/// The most points taken along one sketch.
const MOST_MARKS: f64 = 64.0;

/// The most points in a row that can be dropped, besides those that cannot be reached.
const MOST_DROPPED: usize = 8;

/// A stretch of the sketch is dropped if following it would cost this many times its length.
const DROP_COST: f64 = 2.0;

/// The route from `from` to `to` that follows `axis`, or `None` if there is no route at all.
pub(super) fn follow(
    ground: &Ground,
    islands: &Islands,
    [from, to]: [Point; 2],
    axis: &[Point],
    radius: f64,
) -> Option<Vec<Point>> {
    let direct = ground.through(&[from, to], radius)?;
    if axis.is_empty() {
        return Some(direct);
    }
    let is_backwards = axis[0].distance(to) + polyline::end(axis).distance(from)
        < 0.5 * (axis[0].distance(from) + polyline::end(axis).distance(to));
    let mut sketch = axis.to_vec();
    if is_backwards {
        sketch.reverse();
    }
    let length = polyline::length(&sketch);
    let pieces = (length / (ground.analysis.scale() / 2.0).max(2.0)).ceil().clamp(1.0, MOST_MARKS);
    let step = length / pieces;
    let marks = (0..=pieces as usize)
        .map(|piece| ground.footing(steadied(&sketch, piece as f64 * step, step), radius));
    let marks: Vec<Point> = marks.filter(|&mark| ground.router.connected(from, mark)).collect();
    // A lone point, or a very short stroke, says "go by here" and is worth any detour.
    let drop_cost = if pieces > 1.0 { DROP_COST * step } else { 1e9 };
    let stops = believable(ground, &[&[from], &marks[..], &[to]].concat(), drop_cost, radius);
    stops.and_then(|stops| smoothed(ground, islands, &stops, radius)).or(Some(direct))
}

/// The mean of the sketch within `reach` either side of `distance` along it.
fn steadied(sketch: &[Point], distance: f64, reach: f64) -> Point {
    let near = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| polyline::point_at(sketch, distance + share * reach));
    near.into_iter().fold(Point::default(), |sum, point| sum + point) * (1.0 / near.len() as f64)
}

/// The `marks` to keep, the first and last among them, so that the walk plus the cost of the rest is least.
fn believable(ground: &Ground, marks: &[Point], drop_cost: f64, radius: f64) -> Option<Vec<Point>> {
    let mut best: Vec<Option<(f64, usize)>> = vec![Some((0.0, 0))];
    for (index, &mark) in marks.iter().enumerate().skip(1) {
        let mut choice: Option<(f64, usize)> = None;
        for earlier in (0..index).rev().filter(|&earlier| best[earlier].is_some()).take(MOST_DROPPED + 1) {
            let so_far = best[earlier]?.0 + drop_cost * (index - earlier - 1) as f64;
            let is_better = |cost: f64| choice.is_none_or(|(least, _)| cost < least);
            if is_better(so_far + marks[earlier].distance(mark))
                && let Some(leg) = ground.leg(marks[earlier], mark, radius)
                && is_better(so_far + polyline::length(&leg))
            {
                choice = Some((so_far + polyline::length(&leg), earlier));
            }
        }
        best.push(choice);
    }
    let mut index = marks.len() - 1;
    let mut stops = vec![marks[index]];
    while index > 0 {
        index = best[index]?.1;
        stops.push(marks[index]);
    }
    stops.reverse();
    Some(stops)
}

/// The router's own route between the ends of `stops` if it stays near them all and passes obstacles as they
/// do; otherwise the same for the two parts either side of the stop that it misses most.
fn smoothed(ground: &Ground, islands: &Islands, stops: &[Point], radius: f64) -> Option<Vec<Point>> {
    let direct = ground.through(&[stops[0], polyline::end(stops)], radius)?;
    let misses = (1..stops.len() - 1).map(|index| (polyline::nearest(&direct, stops[index]).off, index));
    let Some((miss, worst)) = misses.max_by(|a, b| a.0.total_cmp(&b.0)) else { return Some(direct) };
    let wobble = (0.75 * ground.analysis.scale()).max(3.0);
    if miss <= wobble && islands.winding(&direct) == islands.winding(&ground.through(stops, radius)?) {
        return Some(direct);
    }
    let mut points = smoothed(ground, islands, &stops[..=worst], radius)?;
    points.extend(&smoothed(ground, islands, &stops[worst..], radius)?[1..]);
    Some(points)
}
