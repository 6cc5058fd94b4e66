//! Exploration by frontier: where a scout should go next to see the most for the least walking.
//!
//! Invariant: the way there lies on explored ground, so nothing depends on what the fog hides.

mod tour;

use std::collections::BTreeSet;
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
    let view = SightMap::new(passable);
    let mut flood = Flood::new(passable.bounds(), [from.cell()], |cell| is_walkable(cell).then_some(1.0));
    let block = (LOOKOUT_SPACING * sight).max(1.0);
    let mut weighed = BTreeSet::new();
    let mut best: Option<(f64, Cell, usize)> = None;
    for (cell, distance) in &mut flood {
        if best.is_some_and(|(score, ..)| score >= worth(f64::INFINITY, distance, sight)) {
            break;
        }
        if cell.neighbours4().into_iter().any(is_fog)
            && weighed.insert((cell.centre() * (1.0 / block)).cell())
        {
            let mut gain = 0;
            view.for_each_visible(cell.centre(), sight, |seen| gain += usize::from(is_fog(seen)));
            let score = worth(gain as f64, distance, sight);
            if best.is_none_or(|(best, ..)| score > best) {
                best = Some((score, cell, gain));
            }
        }
    }
    Ok(best.map(|(_, cell, gain)| {
        let points = polyline::pulled(&flood.path_to(cell), |a, b| keeps_to(a, b, is_walkable));
        Lookout { at: cell.centre(), length: polyline::length(&points), points, gain }
    }))
}

fn worth(gain: f64, distance: f64, sight: f64) -> f64 {
    gain.min(0.5 * sight * sight) / (distance + 0.3 * sight)
}

/// Whether every cell that the straight line between two cell centres touches `is_walkable`.
fn keeps_to(from: Point, to: Point, is_walkable: impl Fn(Cell) -> bool) -> bool {
    let within = Rect::around([from.cell(), to.cell()]);
    line_cells(from, to, within).into_iter().all(is_walkable)
}
