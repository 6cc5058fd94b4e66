//! The 4-connected pieces of ground between cuts, found run by run.

use std::cmp::Reverse;

use fieldcraft_raster::{Cell, Connectivity, DisjointSets, LabelledRuns, Rect, Run};

use crate::bits::Bits;
use crate::layout::Cut;

/// A piece with fewer cells than this for each border that it has on a cut is a sliver.
const SLIVER_DEPTH: usize = 2;

/// The borders of all cuts, by the cell below or right of them.
#[derive(Clone, Debug)]
pub(super) struct Fences {
    on_top: Bits,
    on_left: Bits,
}

impl Fences {
    pub fn new(bounds: Rect, cuts: &[Cut]) -> Self {
        let mut fences = Self { on_top: Bits::cleared(bounds), on_left: Bits::cleared(bounds) };
        cuts.iter().for_each(|cut| fences.set(cut, true));
        fences
    }

    pub fn any_within(&self, area: Rect) -> bool {
        area.cells().any(|cell| self.on_top.get(cell) || self.on_left.get(cell))
    }

    pub fn set(&mut self, cut: &Cut, standing: bool) {
        for border in cut.borders.iter() {
            if border.on_top { &mut self.on_top } else { &mut self.on_left }.set(border.cell, standing);
        }
    }
}

/// The ground of one place: a piece, and the slivers that have joined it.
#[derive(Clone, Default)]
pub(super) struct Piece {
    /// Row by row.
    pub runs: Vec<Run>,
    /// The bounds of each sliver.
    pub slivers: Vec<Rect>,
    /// How many cells the rest could lose, and be no sliver.
    pub spare: usize,
}

pub(super) struct Pieces {
    area: Rect,
    runs: LabelledRuns,
}

impl Pieces {
    /// The pieces made of those runs in `area` whose first cells are `wanted`.
    pub fn find(passable: &Bits, fences: &Fences, area: Rect, wanted: impl Fn(Cell) -> bool) -> Self {
        let read_row = |y, runs: &mut Vec<Run>| {
            passable.visit_runs(y, area.columns(), true, Some(&fences.on_left), |run| {
                if wanted(Cell::new(run.start, y)) {
                    runs.push(run);
                }
            });
        };
        // A cut turns or ends only where a run does, so it covers all that two runs share, or none.
        let joins =
            |upper: Run, lower: Run| !fences.on_top.get(Cell::new(upper.start.max(lower.start), lower.y));
        Self { area, runs: LabelledRuns::new(area.y..area.bottom(), Connectivity::Four, read_row, joins) }
    }

    /// The pieces, once each sliver has joined the piece across its longest cut.
    ///
    /// Fails with the cells that slivers would join, if those are in none of these pieces.
    pub fn without_slivers(&self, passable: &Bits, cuts: &[Cut]) -> Result<Vec<Piece>, Vec<Cell>> {
        let (mut sets, mut missing) = (DisjointSets::new(self.runs.count()), Vec::new());
        let (mut spare, mut slivers) = (self.runs.areas(), vec![None; self.runs.count()]);
        for shore in self.shores(passable, cuts).chunk_by(|a, b| a.piece == b.piece) {
            let (piece, least) = (shore[0].piece as usize, SLIVER_DEPTH * shore.len());
            slivers[piece] = (spare[piece] < least).then(Rect::default);
            spare[piece] = spare[piece].saturating_sub(least);
            if slivers[piece].is_some() {
                let longest = shore.chunk_by(|a, b| a.cut == b.cut).min_by_key(|along| Reverse(along.len()));
                let across = longest.map_or(shore[0].across, |along| along[along.len() / 2].across);
                match self.runs.piece_at(across) {
                    Some(other) => _ = sets.join(shore[0].piece, other),
                    None => missing.push(across),
                }
            }
        }
        if !missing.is_empty() {
            return Err(missing);
        }
        let (numbers, count) = sets.numbered();
        let mut pieces = vec![Piece::default(); count];
        for (run, owner) in self.runs.iter() {
            pieces[numbers[owner as usize] as usize].runs.push(run);
            slivers[owner as usize].iter_mut().for_each(|bounds| *bounds = bounds.union(run.rect()));
        }
        for ((number, sliver), spare) in numbers.into_iter().zip(slivers).zip(spare) {
            pieces[number as usize].slivers.extend(sliver);
            pieces[number as usize].spare += spare;
        }
        Ok(pieces)
    }

    /// Each border between one of these pieces and another, sorted by piece and then along the cuts.
    fn shores(&self, passable: &Bits, cuts: &[Cut]) -> Vec<Shore> {
        let mut shores = Vec::new();
        for (cut, Cut { borders, .. }) in
            cuts.iter().enumerate().filter(|(_, cut)| cut.bounds.overlaps(self.area))
        {
            let open = borders
                .iter()
                .map(|border| border.sides())
                .filter(|&[a, b]| passable.get(a) && passable.get(b));
            for [a, b] in open {
                let (near, far) = (self.runs.piece_at(a), self.runs.piece_at(b));
                if near != far {
                    shores.extend(near.map(|piece| Shore { piece, cut, across: b }));
                    shores.extend(far.map(|piece| Shore { piece, cut, across: a }));
                }
            }
        }
        shores.sort_by_key(|shore| shore.piece);
        shores
    }
}

struct Shore {
    piece: u32,
    cut: usize,
    across: Cell,
}
