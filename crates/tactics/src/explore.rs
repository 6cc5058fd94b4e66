//! Exploration by frontier: where a scout should go next to see the most for the least walking.
//!
//! Invariant: the way there lies on explored ground, so nothing depends on what the fog hides.

mod tour;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use fieldcraft_raster::{Cell, Grid, Point, Rect, line_cells};
use fieldcraft_routes::sight::SightMap;
use serde::{Deserialize, Serialize};

use crate::error::{Result, TacticsError, check_range};
use crate::flood::Flood;
use crate::ground::check_on_grid;
use crate::polyline;
pub use tour::{Tour, TourRule, tour};

/// A spot on the edge of the explored ground that is worth walking to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Lookout {
    /// The spot.
    pub at: Point,
    /// The way there, over explored ground.
    pub points: Vec<Point>,
    /// The length of that way, in cells.
    pub length: f64,
    /// How many unexplored cells it should bring into view.
    pub gain: usize,
}

impl fmt::Display for Lookout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Walk {:.0} cells to {}, which should show {} unexplored cells.",
            self.length, self.at, self.gain
        )
    }
}

/// One lookout is weighed in each square of this share of the sight.
const LOOKOUT_SPACING: f64 = 0.25;

/// A frontier is taken to hide at most this many times its length squared, so a niche is not worth a walk.
const AREA_BEHIND_EDGE: f64 = 1.0;

/// Lookouts that show this share of the sight squared are all worth having, so the nearest is taken.
const AMPLE_GAIN: f64 = 0.1;

/// Any lookout costs this share of the sight besides the walk to it.
const TURNING_COST: f64 = 0.1;

/// A cell walked away from the middle of the fog is this much cheaper, and one towards it dearer, because
/// outskirts that are left behind cost a journey back.
const OUTSKIRTS_FIRST: f64 = 0.4;

/// The lookout may lie this many times the sight from the spot of the frontier that it is to clear.
const STAND_OFF: f64 = 1.1;

/// Among those the view counts far more than the walk, to which this many times the sight is added.
const PATIENCE: f64 = 10.0;

/// Picks the next lookout for a scout at `from` who sees `sight` cells. `None` once nothing it can reach is left.
///
/// `passable` is what the scout believes: mark unexplored cells passable unless the terrain is known
/// beforehand. Ask again when the lookout's surroundings have come into view, or every few steps.
pub fn next_lookout(
    passable: &Grid<bool>,
    explored: &Grid<bool>,
    from: Point,
    sight: f64,
) -> Result<Option<Lookout>> {
    check_on_grid(passable, "the scout at", from)?;
    check_range("the sight", sight, 1.0, 1e5)?;
    if passable.bounds() != explored.bounds() {
        return Err(TacticsError::Invalid("the explored cells and the map differ in size".to_owned()));
    }
    let chart = Chart { passable, explored, view: SightMap::new(passable), sight };
    let price = |cell| chart.is_walkable(cell).then_some(1.0);
    let mut flood = Flood::new(passable.bounds(), [from.cell()], price);
    let found = chart.choose(from.cell(), &mut flood);
    Ok(found.map(|(cell, gain)| {
        let points =
            polyline::pulled(&flood.path_to(cell), |a, b| keeps_to(a, b, |cell| chart.is_walkable(cell)));
        Lookout { at: cell.centre(), length: polyline::length(&points), points, gain: gain.ceil() as usize }
    }))
}

/// What the scout knows.
struct Chart<'a> {
    passable: &'a Grid<bool>,
    explored: &'a Grid<bool>,
    view: SightMap,
    sight: f64,
}

/// A cell of the frontier.
#[derive(Clone, Copy)]
struct Spot {
    cell: Cell,
    walk: f64,
    edge: Edge,
}

/// A connected piece of the frontier.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    first: Cell,
    length: usize,
}

impl Chart<'_> {
    fn is_fog(&self, cell: Cell) -> bool {
        self.passable.get(cell) == Some(&true) && !self.explored[cell]
    }

    fn is_walkable(&self, cell: Cell) -> bool {
        self.passable.get(cell) == Some(&true) && self.explored[cell]
    }

    fn is_frontier(&self, cell: Cell) -> bool {
        self.is_walkable(cell) && cell.neighbours4().into_iter().any(|next| self.is_fog(next))
    }

    fn fog_seen_from(&self, cell: Cell) -> f64 {
        let mut fog = 0_u32;
        self.view.for_each_visible(cell.centre(), self.sight, |seen| fog += u32::from(self.is_fog(seen)));
        f64::from(fog)
    }

    /// The lookout and its gain. `walks` gives the cells in order of the walk to them.
    fn choose(&self, from: Cell, walks: &mut impl Iterator<Item = (Cell, f64)>) -> Option<(Cell, f64)> {
        let (mut spots, mut edges, mut weighed) = (Vec::new(), BTreeMap::new(), BTreeSet::new());
        let heart = heart_of(self.passable.bounds(), |cell| self.is_fog(cell));
        let mut best: Option<(f64, Spot)> = None;
        for (cell, walk) in walks {
            let bound = worth(f64::INFINITY, walk * (1.0 - OUTSKIRTS_FIRST), self.sight);
            if best.is_some_and(|(score, spot)| score >= bound && walk > spot.walk + STAND_OFF * self.sight) {
                break;
            }
            if !self.is_frontier(cell) {
                continue;
            }
            let spot = Spot { cell, walk, edge: self.edge_of(cell, &mut edges) };
            spots.push(spot);
            let cost =
                walk - OUTSKIRTS_FIRST * (cell.centre().distance(heart) - from.centre().distance(heart));
            let is_better = |gain: f64| best.is_none_or(|(score, _)| worth(gain, cost, self.sight) > score);
            if is_better(spot.edge.likely_area()) && weighed.insert(self.block_of(cell)) {
                let gain = spot.edge.likely_area().min(self.fog_seen_from(cell));
                if is_better(gain) {
                    best = Some((worth(gain, cost, self.sight), spot));
                }
            }
        }
        best.map(|(_, target)| self.widest_view_near(target, &spots))
    }

    /// The nearest frontier lies along a wall or explored ground, where half the view is wasted. This stands off.
    fn widest_view_near(&self, target: Spot, spots: &[Spot]) -> (Cell, f64) {
        let is_near = |spot: &&Spot| {
            spot.edge == target.edge
                && spot.cell.centre().distance(target.cell.centre()) <= STAND_OFF * self.sight
        };
        let mut weighed = BTreeSet::from([self.block_of(target.cell)]);
        let others = spots.iter().filter(is_near).filter(|spot| weighed.insert(self.block_of(spot.cell)));
        let rate = |&(spot, gain): &(&Spot, f64)| gain / (spot.walk + PATIENCE * self.sight);
        let first = (&target, self.fog_seen_from(target.cell));
        let views = others.map(|spot| (spot, self.fog_seen_from(spot.cell)));
        let (spot, gain) =
            views.fold(first, |best, next| if rate(&next) > rate(&best) { next } else { best });
        (spot.cell, gain.min(spot.edge.likely_area()))
    }

    fn block_of(&self, cell: Cell) -> Cell {
        (cell.centre() * (1.0 / (LOOKOUT_SPACING * self.sight).max(1.0))).cell()
    }

    /// The piece of the frontier that holds `first`. `edges` remembers the answer for each of its cells.
    fn edge_of(&self, first: Cell, edges: &mut BTreeMap<Cell, Edge>) -> Edge {
        if let Some(&edge) = edges.get(&first) {
            return edge;
        }
        let (mut cells, mut edge) = (vec![first], Edge { first, length: 0 });
        edges.insert(first, edge);
        while let Some(&cell) = cells.get(edge.length) {
            edge.length += 1;
            let around = cell.neighbours8().into_iter();
            cells.extend(around.filter(|&next| self.is_frontier(next) && edges.insert(next, edge).is_none()));
        }
        edges.extend(cells.into_iter().map(|cell| (cell, edge)));
        edge
    }
}

impl Edge {
    fn likely_area(self) -> f64 {
        AREA_BEHIND_EDGE * self.length as f64 * self.length as f64
    }
}

/// The middle of the fog, from a sample of the cells.
fn heart_of(bounds: Rect, is_fog: impl Fn(Cell) -> bool) -> Point {
    let step = (bounds.width.max(bounds.height) / 32).max(1);
    let sample = Rect::new(0, 0, bounds.width / step, bounds.height / step).cells();
    let fog = sample.map(|cell| Cell::new(cell.x * step, cell.y * step)).filter(|&cell| is_fog(cell));
    let (sum, count) =
        fog.fold((Point::default(), 0.0), |(sum, count), cell| (sum + cell.centre(), count + 1.0));
    sum * (1.0 / f64::max(count, 1.0))
}

fn worth(gain: f64, distance: f64, sight: f64) -> f64 {
    gain.min(AMPLE_GAIN * sight * sight) / (distance + TURNING_COST * sight)
}

/// Whether every cell that the straight line between two points touches, even at a corner, `is_walkable`.
fn keeps_to(from: Point, to: Point, is_walkable: impl Fn(Cell) -> bool) -> bool {
    let (within, heading) = (Rect::around([from.cell(), to.cell()]), (to - from).direction());
    let beside = Point::new(-heading.y, heading.x) * 1e-3;
    let cells = |side: f64| line_cells(from + beside * side, to + beside * side, within);
    [-1.0, 1.0].into_iter().flat_map(cells).all(is_walkable)
}
