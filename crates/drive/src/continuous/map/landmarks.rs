//! Buildings and deposits as they were last seen, found by place in time that does not grow with a forest.

use std::ops::RangeInclusive;

use fieldcraft_game::{KindId, PlayerId, Rules, Unit, UnitId};
use fieldcraft_raster::{Cell, Point};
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

/// Square tiles, each with the landmarks that reach into it, in order of id.
#[derive(Clone, Debug, Default)]
pub(super) struct Tiles {
    per_cell: f64,
    columns: usize,
    rows: usize,
    tiles: Vec<Vec<Entry>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    landmark: Landmark,
    /// The column and row of the first tile that holds it.
    first: (u32, u32),
}

impl Tiles {
    pub fn new(width: usize, height: usize, body: f64) -> Self {
        let per_cell = 1.0 / (TILE * body).max(2.0);
        let [columns, rows] = [width, height].map(|cells| (cells as f64 * per_cell) as usize + 1);
        Self { per_cell, columns, rows, tiles: vec![Vec::new(); columns * rows] }
    }

    /// The tiles along one axis, of which there are `count`, that hold the coordinates from `low` to `high`.
    #[inline]
    fn span(&self, low: f64, high: f64, count: usize) -> RangeInclusive<usize> {
        let tile = |value: f64| ((((value + 0.5) * self.per_cell) as i32).max(0) as usize).min(count - 1);
        tile(low)..=tile(high)
    }

    #[inline]
    fn block(&self, centre: Point, extent: Point) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let (low, high) = (centre - extent, centre + extent);
        (self.span(low.x, high.x, self.columns), self.span(low.y, high.y, self.rows))
    }

    pub fn insert(&mut self, landmark: Landmark) {
        let (columns, rows) = self.block(landmark.shape.centre, landmark.shape.extent());
        let entry = Entry { landmark, first: (*columns.start() as u32, *rows.start() as u32) };
        for row in rows {
            for tile in &mut self.tiles[row * self.columns..][columns.clone()] {
                tile.insert(tile.partition_point(|other| other.landmark.id < landmark.id), entry);
            }
        }
    }

    pub fn remove(&mut self, landmark: &Landmark) {
        let (columns, rows) = self.block(landmark.shape.centre, landmark.shape.extent());
        for row in rows {
            for tile in &mut self.tiles[row * self.columns..][columns.clone()] {
                tile.retain(|other| other.landmark.id != landmark.id);
            }
        }
    }

    /// Visits, once each, at least every landmark whose edge is within `distance` of `point`.
    #[inline]
    pub fn near<'a>(&'a self, point: Point, distance: f64, mut visit: impl FnMut(&'a Landmark)) {
        let (columns, rows) = self.block(point, Point::new(distance, distance));
        let (left, right, top) = (*columns.start(), *columns.end(), *rows.start());
        for row in top..*rows.end() + 1 {
            for column in left..right + 1 {
                for Entry { landmark, first } in &self.tiles[row * self.columns + column] {
                    if (column == left || column == first.0 as usize)
                        && (row == top || row == first.1 as usize)
                    {
                        visit(landmark);
                    }
                }
            }
        }
    }

    /// Whether a disc can slide from `from` to `to` without meeting a landmark that blocks.
    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        let (length, direction) = (from.distance(to), (to - from).direction());
        let (top, bottom) = (from.y.min(to.y), from.y.max(to.y));
        let slope = if bottom - top > 1e-9 { Some((to.x - from.x) / (to.y - from.y)) } else { None };
        let blocks = |Entry { landmark, .. }: &Entry| {
            !landmark.passable && landmark.shape.grown(radius).hit(from, direction, length).is_some()
        };
        let rows = self.span(top - radius, bottom + radius, self.rows);
        let (first, last) = (*rows.start(), *rows.end());
        !(first..last + 1).any(|row| {
            let edge = |row: usize| row as f64 / self.per_cell - 0.5;
            let upper = if row == first { top } else { (edge(row) - radius).max(top) };
            let lower = if row == last { bottom } else { (edge(row + 1) + radius).min(bottom) };
            let [one, other] =
                slope.map_or([from.x, to.x], |slope| [upper, lower].map(|y| from.x + (y - from.y) * slope));
            let columns = self.span(one.min(other) - radius, one.max(other) + radius, self.columns);
            self.tiles[row * self.columns..][columns].iter().any(|tile| tile.iter().any(blocks))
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
