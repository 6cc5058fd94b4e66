//! Decides where to cut each pass: once in the middle of a door, or at both mouths of a corridor.

use std::ops::Range;
use std::sync::Arc;

use fieldcraft_raster::{Cell, Rect};
use rustc_hash::FxHashSet;

use super::gaps::Gaps;
use super::passes::{Basins, Pass};
use crate::field::{Field, Rank};
use crate::layout::Mark;

/// A passage ends where its clearance exceeds this multiple of the least.
const FLARE: f64 = 1.5;
/// A mouth is drawn in until its clearance is at most this multiple of the least.
const MOUTH: f64 = 1.25;
/// A place between two mouths is still a corridor with a side room of this multiple of the least clearance.
const BULGE: f64 = 2.0;
/// A passage that is too short for a corridor is tried again at these multiples of its least clearance, since a long
/// one may be pinched at one spot. It must still be narrower than typical ground.
const WIDENINGS: [f64; 2] = [1.35, 1.8];
/// A passage with less clearance than this many scales is a crack, and is not tried again.
const CRACK: f64 = 0.3;
/// A corridor is at least this many times longer than wide.
const LENGTH_PER_WIDTH: f64 = 2.0;
/// The shortest corridor, in cells.
const LEAST_LENGTH: f64 = 6.0;
/// A door is cut at its waist, and not in its middle, if that is narrower by nearly a cell.
const DOOR_PINCH: f64 = 0.9;
/// A ridge is followed for this many cells, which bounds the work on a maze.
const LONGEST_RIDGE: usize = 2048;
/// Marks on each side of a corridor's middle, in case specks cover some.
const SPARE_MARKS: usize = 3;

/// Where a cut is wanted.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Seat {
    pub cell: Cell,
    pub door: bool,
    /// The ridge of its whole passage.
    pub line: Arc<[Cell]>,
    /// The passage's narrowest cell.
    pub waist: Cell,
}

/// How one pass would be cut if it were alone.
#[derive(Debug, PartialEq)]
pub(super) struct Cutting {
    /// The one in a door, or the two mouths of a corridor.
    seats: Vec<Seat>,
    /// The ridge between the mouths.
    inside: Vec<Cell>,
    marks: Vec<Mark>,
    pub bounds: Rect,
}

impl Cutting {
    /// `reads` grows to hold the gaps that it rests on.
    pub fn of(
        field: &Field,
        basins: &Basins,
        pass: &Pass,
        gaps: &mut Gaps,
        reads: &mut Rect,
    ) -> Option<Self> {
        let mut passage = Passage::through(field, basins, pass, 1.0);
        if pass.within_one_region && !passage.flares_at_both_ends() {
            return None;
        }
        let least = passage.least.clearance();
        let corridor = passage.corridor(field).or_else(|| {
            let widened = WIDENINGS
                .into_iter()
                .filter(|widening| least >= CRACK * field.scale() && widening * least <= field.scale())
                .map(|widening| Passage::through(field, basins, pass, widening));
            let corridor;
            (corridor, passage) = widened
                .take_while(Passage::flares_at_both_ends)
                .find_map(|wider| Some((wider.corridor(field)?, wider)))?;
            Some(corridor)
        });
        let [middle, waist] = passage.middle_and_waist(field);
        let line: Arc<[Cell]> = passage.line.iter().map(|step| step.0).collect();
        let mut gap_at = |cell: Cell| {
            let gap = gaps.at(field, cell);
            *reads = reads.union(gap.footprint);
            gap
        };
        let (cells, inside, marks) = match corridor.map(|steps| &line[steps]) {
            Some(whole @ [first, inner @ .., last]) => {
                (vec![*first, *last], inner.to_vec(), marks_on(whole, passage.squared_times(BULGE)).collect())
            }
            _ => {
                let is_pinched = middle != waist && gap_at(waist).pinches(gap_at(middle), DOOR_PINCH);
                (vec![if is_pinched { waist } else { middle }], Vec::new(), Vec::new())
            }
        };
        cells.iter().for_each(|&cell| _ = gap_at(cell));
        let door = pass.within_one_region && cells.len() == 1;
        let seats =
            cells.into_iter().map(|cell| Seat { cell, door, line: Arc::clone(&line), waist }).collect();
        Some(Self { seats, inside, marks, bounds: Rect::around(line.iter().copied()) })
    }
}

/// The seats and marks in `area` of all the `cuttings` that overlap it. Both lists come sorted, and no two seats share a cell.
pub(super) fn seats_and_marks(cuttings: &[&Cutting], area: Rect) -> (Vec<Seat>, Vec<Mark>) {
    let seats_of = |count: usize| {
        let alike = cuttings.iter().filter(move |cutting| cutting.seats.len() == count);
        alike.flat_map(|cutting| &cutting.seats).filter(|seat| area.contains(seat.cell)).cloned()
    };
    let (mut seats, mouths): (Vec<Seat>, _) = (seats_of(1).collect(), seats_of(2));
    let inside_corridors: FxHashSet<Cell> = cuttings
        .iter()
        .flat_map(|cutting| &cutting.inside)
        .copied()
        .filter(|&cell| area.contains(cell))
        .collect();
    let mut marks: Vec<Mark> = cuttings
        .iter()
        .flat_map(|cutting| &cutting.marks)
        .copied()
        .filter(|mark| area.contains(mark.cell))
        .collect();
    // Corridors that overlap become one.
    seats.extend(mouths.filter(|mouth| !inside_corridors.contains(&mouth.cell)));
    // Of passages that share a mouth, the widest came first and stays.
    seats.sort_by_key(|seat| (seat.cell, seat.door));
    seats.dedup_by_key(|seat| seat.cell);
    marks.sort_unstable();
    (seats, marks)
}

type Step = (Cell, Rank);

/// The ridge through a pass, as far as the ground stays narrow.
struct Passage {
    line: Vec<Step>,
    least: Rank,
    /// Its usual clearance, as a multiple of the least.
    widening: f64,
}

impl Passage {
    fn through(field: &Field, basins: &Basins, pass: &Pass, widening: f64) -> Self {
        let least = basins.saddles[pass.saddle].rank;
        let mut passage = Self { line: Vec::new(), least, widening };
        let ceiling = passage.squared_times(FLARE);
        let ridge = |side: usize| basins.ridge(field, pass.saddle, side, ceiling, LONGEST_RIDGE);
        passage.line = ridge(0);
        passage.line.reverse();
        passage.line.push((field.cell_of(least), least));
        passage.line.extend(ridge(1));
        passage
    }

    /// The square of `factor` times its usual clearance.
    fn squared_times(&self, factor: f64) -> u32 {
        let factor = factor * self.widening;
        (factor * factor * f64::from(self.least.squared_clearance())) as u32
    }

    fn flares_at_both_ends(&self) -> bool {
        let ends = [self.line[0], self.line[self.line.len() - 1]];
        ends.iter().all(|(_, rank)| rank.squared_clearance() > self.squared_times(FLARE))
    }

    /// The middle one of the cells of least clearance, and the middle one of the narrowest cells. They differ
    /// because clearance does not tell a gap of three cells from one of four.
    fn middle_and_waist(&self, field: &Field) -> [Cell; 2] {
        let ceiling = (self.least.clearance() + 0.5).powi(2);
        let low = self.line.iter().filter(|step| f64::from(step.1.squared_clearance()) < ceiling);
        let crests: Vec<(Step, f64)> =
            low.filter_map(|&step| Some((step, breadth(field, step.0)?))).collect();
        let middle_of = |is_tied: &dyn Fn(Rank, f64) -> bool| {
            let mut tied = crests.iter().filter(|&&((_, rank), breadth)| is_tied(rank, breadth));
            let count = tied.clone().count();
            tied.nth(count / 2).map_or(field.cell_of(self.least), |&((cell, _), _)| cell)
        };
        let least_breadth = crests.iter().map(|crest| crest.1).fold(f64::INFINITY, f64::min);
        [
            middle_of(&|rank, _| rank.squared_clearance() <= self.least.squared_clearance()),
            middle_of(&|_, breadth| breadth == least_breadth),
        ]
    }

    /// The part of its line from mouth to mouth, if that is long enough for a corridor.
    fn corridor(&self, field: &Field) -> Option<Range<usize>> {
        // Even the thinnest door flares for about one clearance on each side.
        let (clearance, ceiling) = (self.widening * self.least.clearance(), self.squared_times(MOUTH));
        let mouth = |mut steps: &mut dyn Iterator<Item = &Step>| {
            let (mut walked, mut last) = (0.0, None);
            Iterator::position(&mut steps, |&(cell, rank)| {
                walked += last.replace(cell).map_or(0.0, |last| step_length(last, cell));
                walked >= clearance && rank.squared_clearance() <= ceiling && breadth(field, cell).is_some()
            })
        };
        let (start, trimmed) = (mouth(&mut self.line.iter())?, mouth(&mut self.line.iter().rev())?);
        let line = self.line.get(start..self.line.len() - trimmed)?;
        let length: f64 = line.windows(2).map(|pair| step_length(pair[0].0, pair[1].0)).sum();
        (length >= (LENGTH_PER_WIDTH * (2.0 * clearance - 1.0)).max(LEAST_LENGTH))
            .then_some(start..start + line.len())
    }
}

/// A quick estimate of the width at `cell`, from its clearance and that of its neighbours across the crest.
/// `None` if the field does not crest there: the way up from a saddle may skirt one wall instead.
fn breadth(field: &Field, cell: Cell) -> Option<f64> {
    let (own, around) = (field.squared(cell), cell.neighbours8());
    let across = |axis: usize| {
        let (a, b) = (field.squared(around[axis]), field.squared(around[axis + 4]));
        (a.max(b) <= own && a.min(b) < own).then(|| {
            f64::from(own).sqrt() + f64::from(a.max(b)).sqrt() + step_length(cell, around[axis]) - 1.0
        })
    };
    (0..4).filter_map(across).reduce(f64::min)
}

fn step_length(from: Cell, to: Cell) -> f64 {
    if from.x == to.x || from.y == to.y { 1.0 } else { std::f64::consts::SQRT_2 }
}

/// Marks spread over the middle third of a corridor's line.
fn marks_on(line: &[Cell], most_squared_clearance: u32) -> impl Iterator<Item = Mark> {
    let (middle, spacing) = (line.len() / 2, line.len() / (6 * SPARE_MARKS));
    (0..=2 * SPARE_MARKS).map(move |number| {
        let index = middle + number * spacing - SPARE_MARKS * spacing;
        Mark { cell: line[index], off_centre: index.abs_diff(middle) as u32, most_squared_clearance }
    })
}
