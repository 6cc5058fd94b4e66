//! The way through a chokepoint, which a wall must cross, and the walls on either hand of it.
//!
//! A chain of buildings from one hand to the other may only close a nook at the back of a small place. It parts the two
//! places if it crosses the way an odd number of times.

use std::collections::BTreeSet;

use fieldcraft_raster::{Cell, Flood, Point, Rect};
use fieldcraft_terrain::{Chokepoint, Place};

use crate::Ground;

/// A wall cell beside open ground.
#[derive(Clone, Copy)]
pub(super) struct Face {
    pub cell: Rect,
    /// Whether the wall from the chokepoint's end to here crosses the way, as buildings that stand already may.
    pub crossed: bool,
}

/// From the centre of one place to that of the other.
pub(super) struct Way {
    /// None for a door with one place on both sides, which any chain closes.
    legs: Vec<[Point; 2]>,
    pub ends: Vec<Cell>,
}

impl Way {
    /// Only the legs within `area` are kept.
    pub fn new(ground: &Ground, chokepoint: &Chokepoint, area: Rect) -> Self {
        /// Keeps the way off every line between the centres and corners of cells.
        const ASIDE: Point = Point::new(0.001_414, 0.001_732);
        let (mut legs, mut ends) = (Vec::new(), Vec::new());
        let places = chokepoint.places.iter().filter(|_| chokepoint.places[0] != chokepoint.places[1]);
        for &Place { id, centre, bounds, .. } in places.filter_map(|&id| ground.analysis.place(id)) {
            let price = |cell: Cell| (ground.analysis.place_at(cell) == Some(id)).then_some(1.0);
            let mut flood = Flood::new(bounds.grown(1), [chokepoint.centre], price);
            if flood.any(|(cell, _)| cell == centre) {
                let points = flood.path_to(centre);
                let near = points.windows(2).filter(|leg| area.contains(leg[0].cell()));
                legs.extend(near.map(|leg| [leg[0] + ASIDE, leg[1] + ASIDE]));
                ends.push(centre);
            }
        }
        Self { legs, ends }
    }

    /// Whether a chain that has `crossed` the way, or has not, closes it.
    pub fn is_closed(&self, crossed: bool) -> bool {
        crossed || self.ends.len() < 2
    }

    /// Whether the line from the middle of `from`, over the gap between the two, to the middle of `to` crosses the way
    /// an odd number of times.
    pub fn is_crossed(&self, from: Rect, to: Rect) -> bool {
        let [leaves, enters] = nearest_points(from, to);
        let line = [from.centre(), leaves, enters, to.centre()];
        let parts = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
            ((b - a).cross(c - a) > 0.0) != ((b - a).cross(d - a) > 0.0)
        };
        let crossings = line.windows(2).map(|part| {
            let part = [part[0], part[1]];
            self.legs.iter().filter(|&&leg| parts(leg, part) && parts(part, leg)).count()
        });
        crossings.sum::<usize>() % 2 == 1
    }

    /// The faces that are joined to each of `ends` within `steps`, and to it first.
    pub fn faces(&self, ground: &Ground, ends: [Cell; 2], steps: usize) -> [Vec<Face>; 2] {
        let is_face = |cell: Cell| {
            !ground.is_bare(cell) && cell.neighbours8().into_iter().any(|next| ground.is_bare(next))
        };
        let mut claimed = BTreeSet::from(ends);
        let mut hands = ends.map(|end| vec![Face { cell: Rect::of_cell(end), crossed: false }]);
        let mut grown = [0, 0];
        for _ in 0..steps {
            for (faces, grown) in hands.iter_mut().zip(&mut grown) {
                for index in std::mem::replace(grown, faces.len())..faces.len() {
                    let Face { cell: last, crossed } = faces[index];
                    for cell in last.grown(1).cells().filter(|&cell| is_face(cell) && claimed.insert(cell)) {
                        let cell = Rect::of_cell(cell);
                        faces.push(Face { cell, crossed: crossed != self.is_crossed(last, cell) });
                    }
                }
            }
        }
        hands
    }
}

/// A point of each rectangle, as near to each other as any.
pub(super) fn nearest_points(first: Rect, second: Rect) -> [Point; 2] {
    let nearest_in = |rect: Rect, point: Point| {
        let within = |value: f64, from: i32, to: i32| value.clamp(f64::from(from) - 0.5, f64::from(to) - 0.5);
        Point::new(within(point.x, rect.x, rect.right()), within(point.y, rect.y, rect.bottom()))
    };
    let on_second = nearest_in(second, nearest_in(first, second.centre()));
    [nearest_in(first, on_second), on_second]
}
