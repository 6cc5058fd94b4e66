//! The obstacles that a route can pass on either side, and which side a given route takes.
//!
//! Two routes with the same ends and different windings cannot be bent into each other.

use fieldcraft_raster::{Cell, Connectivity, LabelledRuns, Point, Rect};
use fieldcraft_terrain::Analysis;

/// As in the terrain analysis, an obstacle with no side over this many times the scale is a speck.
const SPECK_SCALES: f64 = 1.5;

/// A speck that stands in a barrier still counts if it is this many cells long, and half the scale.
const LEAST_BARRIER_PIECE: f64 = 4.0;

/// An obstacle that does not touch the edge of the map.
#[derive(Clone, Debug)]
pub(crate) struct Island {
    /// One of its cells.
    anchor: Cell,
    /// The open ground straight up, right, down and left of it, each from its edge to the next wall's.
    pub gaps: Vec<[Point; 2]>,
    /// It is as small as a speck, but longer than the gaps at both its ends, which are the only `gaps` kept.
    pub is_barrier_piece: bool,
}

/// For each island, whether a route passes above it an odd number of times. One more bit is always set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Winding(Vec<u64>);

/// Sorted from left to right.
#[derive(Clone, Debug)]
pub(crate) struct Islands(Vec<Island>);

impl Islands {
    pub fn new(analysis: &Analysis) -> Self {
        let inner = analysis.passable().bounds().grown(-1);
        let mut islands: Vec<Island> = extremes_of_obstacles(analysis)
            .into_iter()
            .filter(|extremes| extremes.iter().all(|&cell| inner.contains(cell)))
            .filter_map(|extremes| Island::new(analysis, extremes))
            .collect();
        islands.sort_by_key(|island| island.anchor);
        Self(islands)
    }

    pub fn without_barrier_pieces(&self) -> Self {
        Self(self.0.iter().filter(|island| !island.is_barrier_piece).cloned().collect())
    }

    pub fn all(&self) -> &[Island] {
        &self.0
    }

    pub fn winding(&self, points: &[Point]) -> Winding {
        let mut bits = vec![0_u64; self.0.len() / 64 + 1];
        let mut flip = |index: usize| bits[index / 64] ^= 1 << (index % 64);
        flip(self.0.len());
        let left_of = |x: f64| self.0.partition_point(|island| f64::from(island.anchor.x) < x);
        for leg in points.windows(2) {
            let (from, span) = (leg[0], leg[1] - leg[0]);
            for index in left_of(leg[0].x.min(leg[1].x))..left_of(leg[0].x.max(leg[1].x)) {
                let anchor = self.0[index].anchor.centre();
                if from.y + span.y * (anchor.x - from.x) / span.x < anchor.y {
                    flip(index);
                }
            }
        }
        Winding(bits)
    }
}

impl Island {
    fn new(analysis: &Analysis, extremes: [Cell; 4]) -> Option<Self> {
        let bounds = Rect::around(extremes);
        let size = f64::from(bounds.width.max(bounds.height));
        let least = LEAST_BARRIER_PIECE.max(analysis.scale() / 2.0);
        let is_barrier_piece = size <= SPECK_SCALES * analysis.scale();
        if is_barrier_piece && size < least {
            return None;
        }
        let gap = |side: usize| {
            let (edge, step) = (extremes[side], Cell::new(0, 0).neighbours4()[side]);
            let is_open =
                |steps: &i32| analysis.place_at(edge.offset(step.x * steps, step.y * steps)).is_some();
            let open = (1..).take_while(is_open).count() as f64;
            [0.5, open + 0.5].map(|steps| edge.centre() + step.centre() * steps)
        };
        let mut gaps = Vec::new();
        for (side, length) in [(0, bounds.height), (1, bounds.width)] {
            let (ends, length) = ([gap(side), gap(side + 2)], f64::from(length));
            if !is_barrier_piece || (length >= least && ends.iter().all(|[a, b]| a.distance(*b) <= length)) {
                gaps.extend(ends);
            }
        }
        (!gaps.is_empty()).then_some(Self { anchor: extremes[0], gaps, is_barrier_piece })
    }
}

/// A top, a rightmost, a bottom and a leftmost cell of each obstacle. Working on runs spares labelling every cell.
fn extremes_of_obstacles(analysis: &Analysis) -> Vec<[Cell; 4]> {
    let runs = LabelledRuns::of(analysis.passable(), false, Connectivity::Eight);
    let mut extremes: Vec<Option<[Cell; 4]>> = vec![None; runs.count()];
    for (run, obstacle) in runs.iter() {
        let [first, last] = [run.start, run.end - 1].map(|x| Cell::new(x, run.y));
        let middle = first.offset((last.x + 1 - first.x) / 2, 0);
        let [_, right, bottom, left] =
            extremes[obstacle as usize].get_or_insert([middle, last, middle, first]);
        *bottom = middle;
        if last.x > right.x {
            *right = last;
        }
        if first.x < left.x {
            *left = first;
        }
    }
    extremes.into_iter().flatten().collect()
}

/// The windings that can be pieced together from some routes: out by one, back by a second, out by a third.
#[derive(Debug, Default)]
pub(crate) struct Span(Vec<Winding>);

impl Span {
    pub fn contains(&self, winding: &Winding) -> bool {
        self.remainder(winding).0.iter().all(|&word| word == 0)
    }

    pub fn add(&mut self, winding: &Winding) {
        self.0.push(self.remainder(winding));
    }

    /// Gaussian elimination over bits, with each row's lowest set bit as its pivot.
    fn remainder(&self, winding: &Winding) -> Winding {
        let mut rest = winding.0.clone();
        for Winding(row) in &self.0 {
            let Some(pivot) = row.iter().position(|&word| word != 0) else { continue };
            if rest[pivot] >> row[pivot].trailing_zeros() & 1 == 1 {
                rest.iter_mut().zip(row).for_each(|(word, other)| *word ^= other);
            }
        }
        Winding(rest)
    }
}
