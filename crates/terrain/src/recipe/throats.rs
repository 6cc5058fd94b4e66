//! Measures how much room a passage leaves at its waist and among its specks.
//!
//! A unit gets through unless a chain of obstacles runs from wall to wall with every gap narrower than itself.
//! So the chain whose widest gap is least gives the width, and the one whose gaps sum least gives the frontage.

use std::cmp::Reverse;

use fieldcraft_raster::{Cell, Rect};

use super::Scene;
use super::corridors::Seat;
use super::gaps::Gaps;
use crate::layout::{Gap, Opening};
use crate::specks::squared_spacing;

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
}

impl Throat {
    pub fn measure(scene: Scene, seat: Seat, gap: Gap, gaps: &mut Gaps) -> Self {
        let (field, line) = (scene.field, &seat.line);
        let waist = if seat.waist == seat.cell { gap } else { gaps.at(field, seat.waist) };
        let least = if waist.pinches(gap, PINCH) { waist } else { gap };
        let disc = |&cell: &Cell| Rect::of_cell(cell).grown(field.clearance(cell) as i32 + 1);
        let ground = line.iter().map(disc).fold(Rect::default(), Rect::union);
        let abreast_of = |speck: Rect| {
            let spacing = |cell: Cell| squared_spacing(speck, Rect::of_cell(cell)) as u32;
            let beside = line.iter().copied().filter(|&cell| spacing(cell) < field.squared(cell));
            let off_centre = |cell: Cell| cell.centre() - speck.centre();
            beside
                .min_by_key(|&cell| ((4.0 * off_centre(cell).dot(off_centre(cell))) as i64, field.rank(cell)))
        };
        let mut specks: Vec<(Rect, Cell)> = field
            .specks()
            .overlapping(ground)
            .filter_map(|speck| Some((speck, abreast_of(speck)?)))
            .collect();
        specks.sort_by_key(|&(speck, _)| {
            (Reverse(speck.area()), squared_spacing(speck, Rect::of_cell(seat.cell)))
        });
        specks.truncate(MOST_SPECKS);

        let footprint = ground.union(gap.footprint).union(waist.footprint);
        let mut throat = Self { seat, footprint, opening: Opening::clear(least.width) };
        if specks.is_empty() {
            return throat;
        }
        let chains = Chains::new(specks.iter().map(|&(speck, _)| runs_of(scene, speck)).collect());
        let mut walls = vec![gap.ends];
        for (speck, abreast) in specks {
            let gap = gaps.at(field, abreast);
            throat.footprint = throat.footprint.union(speck).union(gap.footprint);
            walls.extend((gap.is_narrowing && !walls.contains(&gap.ends)).then_some(gap.ends));
        }
        for ends in walls {
            let Opening { width, frontage } = chains.between(ends);
            throat.opening.width = throat.opening.width.min(width);
            throat.opening.frontage = throat.opening.frontage.min(frontage);
        }
        throat
    }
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
    /// The gaps between them, row by row.
    gaps: Vec<f64>,
}

impl Chains {
    fn new(specks: Vec<Vec<Rect>>) -> Self {
        let count = specks.len();
        let mut gaps = vec![0.0; count * count];
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            gaps[a * count + b] = gap_between(&specks[a], &specks[b]);
            gaps[b * count + a] = gaps[a * count + b];
        }
        Self { specks, gaps }
    }

    /// What the tightest chains through at least one speck leave between two wall cells.
    fn between(&self, ends: [Cell; 2]) -> Opening {
        let [first, last] = ends.map(|end| -> Vec<f64> {
            self.specks.iter().map(|speck| gap_between(speck, &[Rect::of_cell(end)])).collect()
        });
        let least = |extend: fn(f64, f64) -> f64| {
            let mut open: Vec<(usize, f64)> = first.iter().copied().enumerate().collect();
            let mut best = f64::INFINITY;
            while let Some(nearest) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
                let (speck, cost) = open.swap_remove(nearest);
                best = best.min(extend(cost, last[speck]));
                for (other, known) in &mut open {
                    *known = known.min(extend(cost, self.gaps[speck * first.len() + *other]));
                }
            }
            best.max(1.0)
        };
        Opening { width: least(f64::max), frontage: least(|sum, gap| sum + gap) }
    }
}
