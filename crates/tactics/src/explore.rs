//! Exploration by frontier: where a scout should go next to see the most for the least walking.
//!
//! Invariant: the way there lies on explored ground, so nothing depends on what the fog hides.

mod tour;

use std::collections::BTreeSet;
use std::fmt;

use fieldcraft_raster::{Cell, Flood, Grid, Paged, Point, Rect, line_cells, spread};
use fieldcraft_routes::sight::cast_shadows;
use serde::{Deserialize, Serialize};

use crate::error::{Result, TacticsError, check_range};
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
const AREA_BEHIND_EDGE: f64 = 2.0;

/// A piece of frontier is traced for this many times the sight. One so long hides more than any lookout shows.
const LONGEST_EDGE: f64 = 4.0;

/// Fog that is shut in, as behind a pillar, is counted cell by cell up to this share of the sight squared.
const LARGEST_POCKET: f64 = 0.3;

/// Such a pocket counts for this share of its cells, since some are wall and more will be seen in passing.
const POCKET_WORTH: f64 = 0.5;

/// Lookouts that show this share of the sight times the breadth of the ground are all worth having, so the nearest
/// is taken. A gap that would be a scrap on a plain is a door among corridors.
const AMPLE_GAIN: f64 = 0.2;

/// Any lookout costs this share of the sight besides the walk to it.
const TURNING_COST: f64 = 0.1;

/// A cell walked away from the middle of the fog is this much cheaper, and one towards it dearer, because
/// outskirts that are left behind cost a journey back.
const OUTSKIRTS_FIRST: f64 = 0.4;

/// Among the lookouts on one piece of frontier the view counts far more than the walk, to which this many times
/// the sight is added.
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
    let breadth = breadth(passable, explored, sight).min(sight);
    let chart = Chart { passable, explored, sight, breadth };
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
    sight: f64,
    /// How far it usually is from wall to wall, up to the sight.
    breadth: f64,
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
    /// How many cells it is thought to hide.
    area: f64,
}

/// The pieces of the frontier that have been traced.
struct Edges {
    /// For each of their cells, one more than its piece's place in `all`.
    numbers: Paged<u32>,
    all: Vec<Edge>,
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
        cast_shadows(self.passable, cell, self.sight, |seen| fog += u32::from(self.is_fog(seen)));
        f64::from(fog)
    }

    /// The lookout and its gain. `walks` gives the cells in order of the walk to them.
    fn choose(&self, from: Cell, walks: &mut impl Iterator<Item = (Cell, f64)>) -> Option<(Cell, f64)> {
        let (mut spots, mut weighed) = (Vec::new(), BTreeSet::new());
        let mut edges = Edges { numbers: Paged::new(self.passable.bounds()), all: Vec::new() };
        let heart = heart_of(self.passable.bounds(), |cell| self.is_fog(cell));
        let mut best: Option<(f64, Spot)> = None;
        for (cell, walk) in walks {
            let bound = self.worth(f64::INFINITY, walk * (1.0 - OUTSKIRTS_FIRST));
            if best.is_some_and(|(score, spot)| score >= bound && walk > spot.walk + self.breadth) {
                break;
            }
            if !self.is_frontier(cell) {
                continue;
            }
            let spot = Spot { cell, walk, edge: self.edge_of(cell, &mut edges) };
            spots.push(spot);
            let cost =
                walk - OUTSKIRTS_FIRST * (cell.centre().distance(heart) - from.centre().distance(heart));
            let is_better = |gain: f64| best.is_none_or(|(score, _)| self.worth(gain, cost) > score);
            if is_better(spot.edge.area) && weighed.insert((spot.edge.first, self.block_of(cell))) {
                let gain = spot.edge.area.min(self.fog_seen_from(cell));
                if is_better(gain) {
                    best = Some((self.worth(gain, cost), spot));
                }
            }
        }
        best.map(|(_, target)| self.widest_view_near(target, &spots))
    }

    /// The nearest frontier lies along a wall or explored ground, where half the view is wasted. This stands off.
    fn widest_view_near(&self, target: Spot, spots: &[Spot]) -> (Cell, f64) {
        let is_near = |spot: &&Spot| {
            spot.edge == target.edge && spot.cell.centre().distance(target.cell.centre()) <= self.breadth
        };
        let mut weighed = BTreeSet::from([self.block_of(target.cell)]);
        let others = spots.iter().filter(is_near).filter(|spot| weighed.insert(self.block_of(spot.cell)));
        let rate = |&(spot, gain): &(&Spot, f64)| gain / (spot.walk + PATIENCE * self.sight);
        let first = (&target, self.fog_seen_from(target.cell));
        let views = others.map(|spot| (spot, self.fog_seen_from(spot.cell)));
        let (spot, gain) =
            views.fold(first, |best, next| if rate(&next) > rate(&best) { next } else { best });
        (spot.cell, gain.min(spot.edge.area))
    }

    fn worth(&self, gain: f64, distance: f64) -> f64 {
        gain.min(AMPLE_GAIN * self.sight * self.breadth) / (distance + TURNING_COST * self.sight)
    }

    fn block_of(&self, cell: Cell) -> Cell {
        (cell.centre() * (1.0 / (LOOKOUT_SPACING * self.sight).max(1.0))).cell()
    }

    /// The piece of the frontier that holds `first`. `edges` remembers the answer for each of its cells.
    fn edge_of(&self, first: Cell, edges: &mut Edges) -> Edge {
        let Edges { numbers, all } = edges;
        if numbers.get(first) == 0 {
            let new = all.len() as u32 + 1;
            let (mut cells, mut number) = (vec![first], new);
            *numbers.get_mut(first) = new;
            let enter = |cell: Cell, _| match self.is_frontier(cell).then(|| numbers.get(cell)) {
                Some(0) => {
                    *numbers.get_mut(cell) = new;
                    cells.push(cell);
                    true
                }
                // It may go on from a piece that was too long to trace.
                other => {
                    number = number.min(other.unwrap_or(new));
                    false
                }
            };
            spread([first], Cell::neighbours8, enter).nth((LONGEST_EDGE * self.sight).ceil() as usize);
            if number == new {
                all.push(Edge { first, area: self.area_behind(&cells) });
            }
            cells.into_iter().for_each(|cell| *numbers.get_mut(cell) = number);
        }
        all[numbers.get(first) as usize - 1]
    }

    /// A guess from the length of the `edge`, unless the fog behind it is a pocket that holds less.
    fn area_behind(&self, edge: &[Cell]) -> f64 {
        let guess = AREA_BEHIND_EDGE * edge.len() as f64 * edge.len() as f64;
        let most = (guess / POCKET_WORTH).min(LARGEST_POCKET * self.sight * self.sight);
        let mut is_counted = Paged::new(self.passable.bounds());
        let enter = |cell, _| self.is_fog(cell) && !std::mem::replace(is_counted.get_mut(cell), true);
        let behind = spread(edge.iter().copied(), Cell::neighbours4, enter).skip(edge.len());
        let fog = behind.take(most as usize + 1).count() as f64;
        if fog > most { guess } else { POCKET_WORTH * fog }
    }
}

/// The mean length of a stretch of explored ground from wall to wall, in a sample of the rows.
fn breadth(passable: &Grid<bool>, explored: &Grid<bool>, sight: f64) -> f64 {
    let (mut ground, mut faces) = (0, 0);
    for y in (0..passable.height()).step_by((passable.height() / 64).max(1)) {
        let (open, seen) = (passable.row(y), explored.row(y));
        ground += open.iter().zip(seen).filter(|&(&open, &seen)| open & seen).count();
        let pairs = open.iter().zip(&open[1..]).zip(seen.iter().zip(&seen[1..]));
        faces += pairs.filter(|&((left, right), (&one, &other))| (left != right) & one & other).count();
    }
    // One stretch as long as the sight stands in for what is not yet known.
    (ground as f64 + sight) / (faces as f64 / 2.0 + 1.0)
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

/// Whether every cell that the straight line between two points touches, even at a corner, `is_walkable`.
fn keeps_to(from: Point, to: Point, is_walkable: impl Fn(Cell) -> bool) -> bool {
    let (within, heading) = (Rect::around([from.cell(), to.cell()]), (to - from).direction());
    let beside = Point::new(-heading.y, heading.x) * 1e-3;
    let cells = |side: f64| line_cells(from + beside * side, to + beside * side, within);
    [-1.0, 1.0].into_iter().flat_map(cells).all(is_walkable)
}
