//! Measures how much room a passage leaves at its waist and among its specks.
//!
//! A unit gets through unless a chain of obstacles runs from wall to wall with every gap narrower than itself.
//! So the chain whose widest gap is least gives the width, and the one whose gaps sum least gives the frontage.

use std::cmp::Reverse;

use fieldcraft_raster::{Cell, Rect};

use super::Scene;
use super::corridors::Seat;
use super::gaps::Gaps;
use crate::field::Field;
use crate::layout::{Gap, Opening};
use crate::specks::{longest_side, squared_spacing};

/// A waist counts if it is narrower than the cut by more than this many cells. Less is the grain of the grid.
const PINCH: f64 = 0.25;
/// Only the largest this many specks of a passage are weighed, which bounds the work in a wood.
const MOST_SPECKS: usize = 32;

/// The passage that one cut stands in.
#[derive(Clone, Debug)]
pub(super) struct Throat {
    pub seat: Seat,
    /// Holds every cell that was read to measure it.
    pub footprint: Rect,
    pub opening: Opening,
    /// The specks that were weighed, the largest first.
    weighed: Vec<Rect>,
}

impl Throat {
    pub fn measure(scene: Scene, seat: Seat, gap: Gap, gaps: &mut Gaps) -> Self {
        let (field, line) = (scene.field, &seat.line);
        let waist = if seat.waist == seat.cell { gap } else { gaps.at(field, seat.waist) };
        let least = if waist.pinches(gap, PINCH) { waist } else { gap };
        let disc = |&cell: &Cell| Rect::of_cell(cell).grown(field.clearance(cell) as i32 + 1);
        let ground = line.iter().map(disc).fold(Rect::default(), Rect::union);
        let mut near: Vec<Rect> = field.specks().overlapping(ground).collect();
        near.sort_by_cached_key(|&speck| {
            (Reverse(speck.area()), squared_spacing(speck, Rect::of_cell(seat.cell)))
        });
        let specks: Vec<(Rect, Cell)> = near
            .into_iter()
            .filter_map(|speck| Some((speck, abreast_of(field, line, speck)?)))
            .take(MOST_SPECKS)
            .collect();

        let footprint = ground.union(gap.footprint).union(waist.footprint);
        let weighed = specks.iter().map(|&(speck, _)| speck).collect();
        let mut throat = Self { seat, footprint, opening: Opening::clear(least.width), weighed };
        if specks.is_empty() {
            return throat;
        }
        let mut chains = Chains::new(specks.iter().map(|&(speck, _)| runs_of(scene, speck)).collect());
        let mut walls = vec![gap.ends];
        for (speck, abreast) in specks {
            let gap = gaps.at(field, abreast);
            throat.footprint = throat.footprint.union(speck).union(gap.footprint);
            walls.extend((gap.is_narrowing && !walls.contains(&gap.ends)).then_some(gap.ends));
        }
        throat.opening = walls.into_iter().fold(throat.opening, |opening, ends| chains.narrow(opening, ends));
        throat
    }

    /// Whether specks that came or went within `changed` may have changed its opening.
    pub fn heeds(&self, field: &Field, changed: Rect) -> bool {
        let (near, least_area) =
            (changed.grown(1), self.weighed.get(MOST_SPECKS - 1).map_or(0, |speck| speck.area()));
        let counts =
            |speck: Rect| speck.area() >= least_area && abreast_of(field, &self.seat.line, speck).is_some();
        self.footprint.overlaps(near.grown(longest_side(field.scale())))
            && (self.weighed.iter().any(|speck| speck.overlaps(near))
                || field.specks().overlapping(near).any(counts))
    }
}

/// The cell of a passage's `line` that is nearest to `speck`, of those whose clearance reaches it.
fn abreast_of(field: &Field, line: &[Cell], speck: Rect) -> Option<Cell> {
    let spacing = |cell: Cell| squared_spacing(speck, Rect::of_cell(cell)) as u32;
    let beside = line.iter().copied().filter(|&cell| spacing(cell) < field.squared(cell));
    let off_centre = |cell: Cell| cell.centre() - speck.centre();
    beside.min_by_key(|&cell| ((4.0 * off_centre(cell).dot(off_centre(cell))) as i64, field.rank(cell)))
}

/// The cells of specks within `bounds`.
fn runs_of(scene: Scene, bounds: Rect) -> Vec<Rect> {
    let mut runs = Vec::new();
    for y in bounds.y..bounds.bottom() {
        scene.passable.visit_runs(y, bounds.columns(), false, None, |run| {
            runs.extend((scene.field.squared(Cell::new(run.start, y)) > 0).then(|| run.rect()));
        });
    }
    runs
}

/// The clear distance between two obstacles, as `width_between` measures it.
fn gap_between(these: &[Rect], those: &[Rect]) -> f64 {
    let spacings = these.iter().flat_map(|&a| those.iter().map(move |&b| squared_spacing(a, b)));
    (f64::from(spacings.fold(i32::MAX, i32::min)).sqrt() - 1.0).max(0.0)
}

struct Chains {
    /// The runs of each speck.
    specks: Vec<Vec<Rect>>,
    bounds: Vec<Rect>,
    /// The gaps between them, row by row, and whether each is exact. Until then it is that of their bounds.
    gaps: Vec<(f64, bool)>,
}

impl Chains {
    fn new(specks: Vec<Vec<Rect>>) -> Self {
        let bounds: Vec<Rect> =
            specks.iter().map(|runs| runs.iter().copied().fold(Rect::default(), Rect::union)).collect();
        let gaps = bounds
            .iter()
            .flat_map(|&a| bounds.iter().map(move |&b| (gap_between(&[a], &[b]), false)))
            .collect();
        Self { specks, bounds, gaps }
    }

    fn gap(&mut self, a: usize, b: usize) -> f64 {
        let count = self.specks.len();
        if !self.gaps[a * count + b].1 {
            let exact = (gap_between(&self.specks[a], &self.specks[b]), true);
            (self.gaps[a * count + b], self.gaps[b * count + a]) = (exact, exact);
        }
        self.gaps[a * count + b].0
    }

    /// What is left of `opening` by the tightest chains through at least one speck between two wall cells.
    fn narrow(&mut self, opening: Opening, ends: [Cell; 2]) -> Opening {
        let [first, last] = ends.map(|end| -> Vec<f64> {
            let gap = |(speck, &bounds): (&Vec<Rect>, &Rect)| {
                let at_least = gap_between(&[bounds], &[Rect::of_cell(end)]);
                if at_least < opening.frontage { gap_between(speck, &[Rect::of_cell(end)]) } else { at_least }
            };
            self.specks.iter().zip(&self.bounds).map(gap).collect()
        });
        let last_gap = last.iter().copied().fold(f64::INFINITY, f64::min);
        let mut least = |mut best: f64, extend: fn(f64, f64) -> f64| {
            let mut open: Vec<(usize, f64)> = first.iter().copied().enumerate().collect();
            while let Some(nearest) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
                let (speck, cost) = open.swap_remove(nearest);
                if extend(cost, last_gap) >= best {
                    break;
                }
                best = best.min(extend(cost, last[speck]));
                for (other, known) in &mut open {
                    if extend(cost, self.gaps[speck * first.len() + *other].0) < known.min(best) {
                        *known = known.min(extend(cost, self.gap(speck, *other)));
                    }
                }
            }
            best.max(1.0)
        };
        Opening {
            width: least(opening.width, f64::max),
            frontage: least(opening.frontage, |sum, gap| sum + gap),
        }
    }
}
