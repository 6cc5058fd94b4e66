//! The map as one kind of unit meets it: what it must go round, and the way there.

use fieldcraft_raster::Point;
use fieldcraft_routes::{Query, Router};

use super::barriers::Barriers;
use super::landmarks::Tiles;
use crate::continuous::shape::{SLACK, Shape};

/// A flier has no obstacles, so every spot fits it and every line is clear.
#[derive(Clone, Copy)]
pub(in crate::continuous) struct Going<'a>(pub(super) Option<Obstacles<'a>>);

#[derive(Clone, Copy)]
pub(super) struct Obstacles<'a> {
    pub barriers: &'a Barriers,
    pub tiles: &'a Tiles,
    pub router: &'a Router,
}

impl Going<'_> {
    /// Visits every barred cell and blocking landmark whose edge is within `distance` of `point`.
    #[inline]
    pub fn fixtures_near(self, point: Point, distance: f64, mut visit: impl FnMut(Shape)) {
        let Some(Obstacles { barriers, tiles, .. }) = self.0 else { return };
        let mut offer = |shape: Shape| {
            if shape.is_within(point, distance) {
                visit(shape);
            }
        };
        tiles.near(point, distance, |landmark| {
            if !landmark.passable {
                offer(landmark.shape);
            }
        });
        barriers.walls_near(point, distance, offer);
    }

    /// Whether a disc can stand at `point`.
    pub fn fits(self, point: Point, radius: f64) -> bool {
        self.0.is_none_or(|Obstacles { barriers, tiles, .. }| {
            let mut fits = barriers.has_room(point, radius);
            tiles.near(point, radius, |it| fits &= it.passable || !it.shape.is_within(point, radius));
            fits
        })
    }

    /// Whether the ground alone lets a disc slide from `from` to `to`, and a `wider` one stand there.
    pub fn ground_allows(self, from: Point, to: Point, radius: f64, wider: f64) -> bool {
        self.0.is_none_or(|it| it.barriers.has_room(to, wider) && it.barriers.is_clear(from, to, radius))
    }

    /// Whether a disc can slide from `from` to `to` without meeting barred ground or a landmark.
    pub fn is_clear(self, from: Point, to: Point, radius: f64) -> bool {
        self.0.is_none_or(|it| it.tiles.is_clear(from, to, radius) && it.barriers.is_clear(from, to, radius))
    }

    /// Whether open ground borders `shape`, as it does not a tree inside a forest.
    pub fn is_exposed(self, shape: Shape) -> bool {
        self.0.is_none_or(|Obstacles { router, .. }| {
            let is_open = |cell| router.passable().get(cell) == Some(&true);
            shape.cells().any(|cell| cell.neighbours4().into_iter().any(is_open))
        })
    }

    /// Whether some way, however narrow, leads from about `from` to about `to`.
    pub fn connects(self, from: Point, to: Point) -> bool {
        self.0.is_none_or(|Obstacles { router, .. }| {
            let ends = router.nearest_fit(from, 0.0).zip(router.nearest_fit(to, 0.0));
            ends.is_some_and(|(from, to)| router.connected(from, to))
        })
    }

    /// The corners of a way from `from` to as near `to` as can be reached.
    pub fn route(self, from: Point, to: Point, radius: f64) -> Vec<Point> {
        let Some(Obstacles { router, .. }) = self.0 else { return vec![from, to] };
        let query = Query::new(from, to).radius(radius + 3.0 * SLACK).nearest();
        router.find(&query).ok().flatten().map_or_else(Vec::new, |route| route.points)
    }
}
