//! The answer to a query, and the cells it passes over.

use fieldcraft_raster::{Cell, Point, trace_line};
use serde::{Deserialize, Serialize};

use crate::LinkId;

/// The coordinates of the legs that are traced.
const NEAR_ANY_MAP: std::ops::Range<f64> = -1000.0..60_000.0;

/// A way across the map: the unit walks straight from each point to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// The start, each bend, and the end.
    pub points: Vec<Point>,
    /// The distance walked, in cells. Jumps add nothing to it.
    pub length: f64,
    /// False if the route stops at the nearest reachable point instead of the goal.
    pub reaches_goal: bool,
    /// The radius of the unit that it was found for, in cells.
    pub radius: f64,
    /// The legs that are links, in order.
    pub jumps: Vec<Jump>,
}

/// A leg of a route that takes a link instead of being walked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Jump {
    /// The jump goes from `points[leg]` to `points[leg + 1]`.
    pub leg: usize,
    /// The link taken.
    pub link: LinkId,
    /// The link's cost, in cells of walking.
    pub cost: f64,
}

impl Route {
    /// The route that walks through `points` as they are.
    pub fn through(points: Vec<Point>, radius: f64) -> Self {
        Self { length: length_of(&points), points, reaches_goal: true, radius, jumps: Vec::new() }
    }

    /// The last point, or the origin if there are no points.
    pub fn end(&self) -> Point {
        self.points.last().copied().unwrap_or_default()
    }

    /// The stretches that are walked, which jumps separate.
    pub fn walks(&self) -> impl Iterator<Item = &[Point]> {
        let starts = std::iter::once(0).chain(self.jumps.iter().map(|jump| jump.leg.saturating_add(1)));
        let ends = starts.clone().skip(1).chain([self.points.len()]);
        starts.zip(ends).filter_map(|(start, end)| self.points.get(start..end))
    }

    /// Where the unit is after walking `distance` cells, or the end if that is further.
    pub fn point_at(&self, distance: f64) -> Point {
        let mut left = distance.max(0.0);
        for leg in self.walks().flat_map(|walk| walk.windows(2)) {
            let length = leg[0].distance(leg[1]);
            if left < length {
                return leg[0].towards(leg[1], left);
            }
            left -= length;
        }
        self.end()
    }

    /// The cells walked over, in order. Each touches the one before by an edge or a corner, except after a jump.
    pub fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for walk in self.walks() {
            cells.extend(walk.first().map(|start| start.cell()));
            trace_walk(walk, |cell, _| cells.push(cell));
            cells.extend(walk.last().map(|end| end.cell()));
        }
        cells.dedup();
        cells
    }

    /// Adds a link and the walk that follows it.
    pub(crate) fn jump(&mut self, link: LinkId, cost: f64, walk: &[Point]) {
        self.jumps.push(Jump { leg: self.points.len() - 1, link, cost });
        self.points.extend(walk);
        self.length += length_of(walk);
    }
}

pub(crate) fn length_of(points: &[Point]) -> f64 {
    points.windows(2).fold(0.0, |length, leg| length + leg[0].distance(leg[1]))
}

/// The legs of a walk, moved a hair so that one along a wall lies on the open side.
pub(crate) fn walked_legs(points: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    // A taut route has the wall on the inside of each bend.
    let off_the_wall = |index: usize| match points.get(index.wrapping_sub(1)..index + 2) {
        Some(&[before, bend, after]) => {
            bend + ((bend - before).direction() + (bend - after).direction()) * 1e-7
        }
        _ => points[index],
    };
    (1..points.len()).map(move |leg| [off_the_wall(leg - 1), off_the_wall(leg)])
}

/// Visits each cell under a walk with the distance walked in it.
pub(crate) fn trace_walk(points: &[Point], mut visit: impl FnMut(Cell, f64)) {
    for [from, to] in walked_legs(points) {
        trace_leg(from, to, |cell, length| {
            if length > 1e-5 {
                visit(cell, length);
            }
        });
    }
}

/// Visits each cell that a leg crosses or touches, with the distance walked in it.
#[inline]
pub(crate) fn trace_leg(from: Point, to: Point, mut visit: impl FnMut(Cell, f64)) {
    if ![from.x, from.y, to.x, to.y].iter().all(|value| NEAR_ANY_MAP.contains(value)) {
        return;
    }
    let length = from.distance(to);
    trace_line(from, to, |cell, entry, exit| {
        visit(cell, exit * length - entry * length);
        true
    });
}
