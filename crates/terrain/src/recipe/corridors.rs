//! Decides where to cut each pass: once in the middle of a door, or at both mouths of a corridor.

use fieldcraft_raster::Cell;
use rustc_hash::FxHashSet;

use super::passes::{Basins, Pass};
use crate::field::{Field, Rank};
use crate::layout::Mark;

/// A passage ends where its clearance exceeds this multiple of the least.
const FLARE: f64 = 1.5;
/// A mouth is drawn in until its clearance is at most this multiple of the least.
const MOUTH: f64 = 1.25;
/// A place between two mouths is still a corridor with a side room of this multiple of the least clearance.
const BULGE: f64 = 2.0;
/// A corridor is at least this many times longer than wide.
const LENGTH_PER_WIDTH: f64 = 2.0;
/// The shortest corridor, in cells.
const LEAST_LENGTH: f64 = 6.0;
/// A ridge is followed for this many cells, which bounds the work on a maze.
const LONGEST_RIDGE: usize = 2048;
/// Marks on each side of a corridor's middle, in case specks cover some.
const SPARE_MARKS: usize = 3;

/// Where a cut is wanted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Seat {
    pub cell: Cell,
    pub door: bool,
}

/// Both lists come sorted, and no two seats share a cell.
pub(super) fn seats_and_marks(field: &Field, basins: &Basins) -> (Vec<Seat>, Vec<Mark>) {
    let (mut seats, mut marks, mut mouths) = (Vec::new(), Vec::new(), Vec::new());
    let mut inside_corridors = FxHashSet::default();
    for pass in &basins.passes {
        let passage = Passage::through(field, basins, pass);
        if pass.within_one_region && !passage.flares_at_both_ends() {
            continue;
        }
        if let Some(line @ [first, inner @ .., last]) = passage.corridor(field) {
            mouths.extend([first.0, last.0]);
            inside_corridors.extend(inner.iter().map(|&(cell, _)| cell));
            marks.extend(marks_on(line, passage.squared_times(BULGE)));
        } else {
            seats.push(Seat { cell: passage.narrowest(field), door: pass.within_one_region });
        }
    }
    // Corridors that overlap become one.
    mouths.retain(|mouth| !inside_corridors.contains(mouth));
    seats.extend(mouths.into_iter().map(|cell| Seat { cell, door: false }));
    seats.sort_unstable();
    seats.dedup_by_key(|seat| seat.cell);
    marks.sort_unstable();
    (seats, marks)
}

/// The ridge through a pass, as far as the ground stays narrow.
struct Passage {
    line: Vec<(Cell, Rank)>,
    least: Rank,
}

impl Passage {
    fn through(field: &Field, basins: &Basins, pass: &Pass) -> Self {
        let least = basins.saddles[pass.saddle].rank;
        let mut passage = Self { line: Vec::new(), least };
        let ceiling = passage.squared_times(FLARE);
        let ridge = |side: usize| basins.ridge(field, pass.saddle, side, ceiling, LONGEST_RIDGE);
        passage.line = ridge(0);
        passage.line.reverse();
        passage.line.push((field.cell_of(least), least));
        passage.line.extend(ridge(1));
        passage
    }

    /// The square of `factor` times the least clearance.
    fn squared_times(&self, factor: f64) -> u32 {
        (factor * factor * f64::from(self.least.squared_clearance())) as u32
    }

    fn flares_at_both_ends(&self) -> bool {
        let ends = [self.line[0], self.line[self.line.len() - 1]];
        ends.iter().all(|(_, rank)| rank.squared_clearance() > self.squared_times(FLARE))
    }

    /// The middle one of the cells of least clearance.
    fn narrowest(&self, field: &Field) -> Cell {
        let tied =
            self.line.iter().filter(|step| step.1.squared_clearance() <= self.least.squared_clearance());
        let tied: Vec<Cell> = tied.map(|step| step.0).filter(|&cell| is_between_walls(field, cell)).collect();
        tied.get(tied.len() / 2).copied().unwrap_or(field.cell_of(self.least))
    }

    /// The line from mouth to mouth, if it is long enough for a corridor.
    fn corridor(&self, field: &Field) -> Option<&[(Cell, Rank)]> {
        // Even the thinnest door flares for about one clearance on each side.
        let (clearance, ceiling) = (self.least.clearance(), self.squared_times(MOUTH));
        let mouth = |mut steps: &mut dyn Iterator<Item = &(Cell, Rank)>| {
            let (mut walked, mut last) = (0.0, None);
            Iterator::position(&mut steps, |&(cell, rank)| {
                walked += last.replace(cell).map_or(0.0, |last| step_length(last, cell));
                walked >= clearance && rank.squared_clearance() <= ceiling && is_between_walls(field, cell)
            })
        };
        let (start, trimmed) = (mouth(&mut self.line.iter())?, mouth(&mut self.line.iter().rev())?);
        let line = self.line.get(start..self.line.len() - trimmed)?;
        let length: f64 = line.windows(2).map(|pair| step_length(pair[0].0, pair[1].0)).sum();
        (length >= (LENGTH_PER_WIDTH * (2.0 * clearance - 1.0)).max(LEAST_LENGTH)).then_some(line)
    }
}

/// Whether the field crests at `cell` along some axis. The way up from a saddle may skirt one wall instead.
fn is_between_walls(field: &Field, cell: Cell) -> bool {
    let (own, around) = (field.squared(cell), cell.neighbours8().map(|next| field.squared(next)));
    (0..4).map(|axis| (around[axis], around[axis + 4])).any(|(a, b)| a.max(b) <= own && a.min(b) < own)
}

fn step_length(from: Cell, to: Cell) -> f64 {
    if from.x == to.x || from.y == to.y { 1.0 } else { std::f64::consts::SQRT_2 }
}

/// Marks spread over the middle third of a corridor's line.
fn marks_on(line: &[(Cell, Rank)], most_squared_clearance: u32) -> impl Iterator<Item = Mark> {
    let (middle, spacing) = (line.len() / 2, line.len() / (6 * SPARE_MARKS));
    (0..=2 * SPARE_MARKS).map(move |number| {
        let index = middle + number * spacing - SPARE_MARKS * spacing;
        Mark { cell: line[index].0, off_centre: index.abs_diff(middle) as u32, most_squared_clearance }
    })
}
