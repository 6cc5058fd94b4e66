//! Buildings and deposits as they were last seen, found by place in time that does not grow with a forest.

use fieldcraft_game::{KindId, PlayerId, Rules, Unit, UnitId};
use fieldcraft_raster::{Bounds, Cell, LiveHash, Point};
use serde::{Deserialize, Serialize};

use crate::continuous::shape::Shape;

/// The side of a tile, in bodies.
const TILE: f64 = 4.0;

/// A building or a deposit, which may be game that moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::continuous) struct Landmark {
    pub id: UnitId,
    pub kind: KindId,
    pub owner: Option<PlayerId>,
    pub shape: Shape,
    /// Whether routes pass over it, as over a field or game.
    #[serde(default)]
    pub passable: bool,
    #[serde(default)]
    pub unfinished: bool,
}

impl Landmark {
    pub fn of(unit: &Unit, rules: &Rules) -> Self {
        let kind = rules.kind(unit.kind);
        Self {
            id: unit.id,
            kind: unit.kind,
            owner: unit.owner,
            shape: Shape::of(kind.footprint, unit.position),
            passable: kind.walkable || kind.is_mobile() || kind.movement.flies,
            unfinished: unit.unfinished,
        }
    }

    /// Whether the router is to treat `cell` as a wall. A disc leaves room in the corners of the cells it touches.
    pub(super) fn fills(&self, cell: Cell) -> bool {
        !self.passable
            && if self.shape.is_disc() {
                self.shape.gap(cell.centre()) <= 0.0
            } else {
                self.shape.bounds().contains(cell)
            }
    }
}

/// The landmarks of a map, by where they stand.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiles(LiveHash<Landmark>);

fn bounds(centre: Point, extent: Point) -> Bounds {
    [centre - extent, centre + extent]
}

impl Tiles {
    pub fn new(width: usize, height: usize, body: f64) -> Self {
        Self(LiveHash::new(width, height, (TILE * body).max(2.0)))
    }

    pub fn insert(&mut self, landmark: Landmark) {
        self.0.insert(landmark.id.0, landmark, bounds(landmark.shape.centre, landmark.shape.extent()));
    }

    pub fn remove(&mut self, landmark: &Landmark) {
        self.0.remove(landmark.id.0, bounds(landmark.shape.centre, landmark.shape.extent()));
    }

    /// Visits, once each, at least every landmark whose edge is within `distance` of `point`.
    #[inline]
    pub fn near<'a>(&'a self, point: Point, distance: f64, mut visit: impl FnMut(&'a Landmark)) {
        self.0.any_within(bounds(point, Point::new(distance, distance)), |landmark| {
            visit(landmark);
            false
        });
    }

    /// Whether a disc can slide from `from` to `to` without meeting a landmark that blocks.
    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        let (length, direction) = (from.distance(to), (to - from).direction());
        !self.0.any_along(from, to, radius, |landmark| {
            !landmark.passable && landmark.shape.grown(radius).hit(from, direction, length).is_some()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scattered(n: u64) -> Point {
        Point::new((n * 37 % 101) as f64 * 0.7 - 4.0, (n * 53 % 89) as f64 * 0.5 - 3.0)
    }

    /// Discs and boxes of many sizes, some off the map, of which every third has been removed again.
    fn wood() -> (Tiles, Vec<Landmark>) {
        let mut tiles = Tiles::new(60, 40, 1.0);
        let landmark = |n: u64| {
            let half = Point::new((n % 4) as f64, (n % 3) as f64) * (n % 2) as f64;
            let shape = Shape { centre: scattered(n), half, rounding: 0.5 };
            Landmark {
                id: UnitId(n),
                kind: KindId(0),
                owner: None,
                shape,
                passable: n.is_multiple_of(7),
                unfinished: false,
            }
        };
        (0..60).rev().for_each(|n| tiles.insert(landmark(n)));
        (0..60).step_by(3).for_each(|n| tiles.remove(&landmark(n)));
        (tiles, (0..60).filter(|n| n % 3 != 0).map(landmark).collect())
    }

    #[test]
    fn finds_each_near_landmark_once() {
        let (tiles, all) = wood();
        for query in 0..300 {
            let (point, distance) = (scattered(query * 7 + 1), query as f64 * 0.05);
            let is_near = |landmark: &&Landmark| landmark.shape.gap(point) <= distance;
            let mut found: Vec<&Landmark> = Vec::new();
            tiles.near(point, distance, |landmark| found.extend(Some(landmark).filter(is_near)));
            found.sort_by_key(|landmark| landmark.id);
            assert_eq!(found, all.iter().filter(is_near).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_line_is_clear_exactly_when_it_misses_every_landmark() {
        let (tiles, all) = wood();
        let mut clear = 0;
        for query in 0..3000 {
            let (from, radius) = (scattered(query) + Point::new(0.3, 0.2), (query % 5) as f64 * 0.4);
            let far = if query % 9 == 0 { Point::new(30.0, from.y) } else { scattered(query / 7) };
            let to = from.towards(far, (query % 31) as f64);
            let (direction, length) = ((to - from).direction(), from.distance(to));
            let misses =
                |it: &Landmark| it.passable || it.shape.grown(radius).hit(from, direction, length).is_none();
            assert_eq!(tiles.is_clear(from, to, radius), all.iter().all(misses), "{from} to {to}");
            clear += u32::from(all.iter().all(misses));
        }
        assert!((300..2700).contains(&clear), "{clear}");
    }
}
