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
const LOOKOUT_SPACING: f64 = 0.2;

/// A frontier is taken to hide at most this many times its length squared, so a niche is not worth a walk.
const AREA_BEHIND_EDGE: f64 = 3.0;

/// Lookouts that show this share of the sight squared are all worth having, so the nearest is taken.
const AMPLE_GAIN: f64 = 0.1;

/// Any lookout costs this share of the sight besides the walk to it.
const TURNING_COST: f64 = 0.1;

/// A cell walked away from the middle of the fog is this much cheaper, and one towards it dearer, because
/// outskirts that are left behind cost a journey back.
const OUTSKIRTS_FIRST: f64 = 0.4;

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
    let is_fog = |cell: Cell| passable.get(cell) == Some(&true) && !explored[cell];
    let is_walkable = |cell: Cell| passable[cell] && explored[cell];
    let is_frontier = |cell: Cell| {
        passable.contains(cell) && is_walkable(cell) && cell.neighbours4().into_iter().any(is_fog)
    };
    let mut edges = BTreeMap::new();
    let heart = heart_of(passable.bounds(), is_fog);
    let view = SightMap::new(passable);
    let mut flood = Flood::new(passable.bounds(), [from.cell()], |cell| is_walkable(cell).then_some(1.0));
    let block = (LOOKOUT_SPACING * sight).max(1.0);
    let mut weighed = BTreeSet::new();
    let mut best: Option<(f64, Cell, usize)> = None;
    for (cell, distance) in &mut flood {
        if best.is_some_and(|(score, ..)| {
            score >= worth(f64::INFINITY, distance * (1.0 - OUTSKIRTS_FIRST), sight)
        }) {
            break;
        }
        if !is_frontier(cell) {
            continue;
        }
        let distance = distance
            - OUTSKIRTS_FIRST * (cell.centre().distance(heart) - from.cell().centre().distance(heart));
        let edge = edge_length(cell, is_frontier, &mut edges) as f64;
        let likely = AREA_BEHIND_EDGE * edge * edge;
        let is_better = |gain: f64| best.is_none_or(|(score, ..)| worth(gain, distance, sight) > score);
        if is_better(likely) && weighed.insert((cell.centre() * (1.0 / block)).cell()) {
            let mut fog = 0.0;
            view.for_each_visible(cell.centre(), sight, |seen| fog += f64::from(is_fog(seen)));
            let gain = likely.min(fog);
            if is_better(gain) {
                best = Some((worth(gain, distance, sight), cell, gain.ceil() as usize));
            }
        }
    }
    Ok(best.map(|(_, cell, gain)| {
        let points = polyline::pulled(&flood.path_to(cell), |a, b| keeps_to(a, b, is_walkable));
        Lookout { at: cell.centre(), length: polyline::length(&points), points, gain }
    }))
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

/// How many frontier cells are joined to `start`. `lengths` remembers the answer for each of them.
fn edge_length(
    start: Cell,
    is_frontier: impl Fn(Cell) -> bool,
    lengths: &mut BTreeMap<Cell, usize>,
) -> usize {
    if let Some(&length) = lengths.get(&start) {
        return length;
    }
    let mut cells = vec![start];
    lengths.insert(start, 0);
    let mut done = 0;
    while let Some(&cell) = cells.get(done) {
        done += 1;
        let around = cell.neighbours8().into_iter();
        cells.extend(around.filter(|&next| is_frontier(next) && lengths.insert(next, 0).is_none()));
    }
    lengths.extend(cells.into_iter().map(|cell| (cell, done)));
    done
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
