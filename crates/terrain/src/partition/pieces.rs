//! The 4-connected pieces of ground between cuts, found run by run.

use std::cmp::Reverse;

use fieldcraft_raster::{Cell, DisjointSets, Rect};

use crate::bits::{Bits, Run, visit_touching};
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

    pub fn set(&mut self, cut: &Cut, standing: bool) {
        for border in cut.borders.iter() {
            if border.on_top { &mut self.on_top } else { &mut self.on_left }.set(border.cell, standing);
        }
    }
}

pub(super) struct Pieces {
    area: Rect,
    runs: Vec<Run>,
    /// The index of the first run of each row of `area`, and the number of runs.
    row_starts: Vec<usize>,
    /// The piece of each run.
    owners: Vec<u32>,
    count: usize,
}

impl Pieces {
    /// The pieces made of those runs in `area` whose first cells are `wanted`.
    pub fn find(passable: &Bits, fences: &Fences, area: Rect, wanted: impl Fn(Cell) -> bool) -> Self {
        let (mut runs, mut row_starts) = (Vec::new(), vec![0]);
        let (mut sets, mut above) = (DisjointSets::default(), 0..0);
        for y in area.y..area.bottom() {
            passable.visit_runs(y, area.columns(), true, Some(&fences.on_left), |run| {
                if wanted(Cell::new(run.start, y)) {
                    runs.push(run);
                    sets.add();
                }
            });
            let row = above.end..runs.len();
            visit_touching(&runs, above, row.clone(), 0, |upper, lower| {
                // A cut turns or ends only where a run does, so it covers all that two runs share, or none.
                if !fences.on_top.get(Cell::new(runs[upper].start.max(runs[lower].start), y)) {
                    sets.join(upper as u32, lower as u32);
                }
            });
            row_starts.push(row.end);
            above = row;
        }
        let (owners, count) = sets.numbered();
        Self { area, runs, row_starts, owners, count }
    }

    fn piece_at(&self, cell: Cell) -> Option<u32> {
        let row = self.area.contains(cell).then(|| (cell.y - self.area.y) as usize)?;
        let (start, end) = (self.row_starts[row], self.row_starts[row + 1]);
        let index = start + self.runs[start..end].partition_point(|run| run.end <= cell.x);
        (index < end && self.runs[index].start <= cell.x).then(|| self.owners[index])
    }

    /// The runs of each piece, row by row, once each sliver has joined the piece across its longest cut.
    ///
    /// Fails with the cells that slivers would join, if those are in none of these pieces.
    pub fn without_slivers(&self, passable: &Bits, cuts: &[Cut]) -> Result<Vec<Vec<Run>>, Vec<Cell>> {
        let mut areas = vec![0; self.count];
        self.runs.iter().zip(&self.owners).for_each(|(run, &owner)| areas[owner as usize] += run.len());
        let (mut sets, mut missing) = (DisjointSets::new(self.count), Vec::new());
        for shore in self.shores(passable, cuts).chunk_by(|a, b| a.piece == b.piece) {
            if areas[shore[0].piece as usize] < SLIVER_DEPTH * shore.len() {
                let longest = shore.chunk_by(|a, b| a.cut == b.cut).min_by_key(|along| Reverse(along.len()));
                let across = longest.map_or(shore[0].across, |along| along[along.len() / 2].across);
                match self.piece_at(across) {
                    Some(other) => _ = sets.join(shore[0].piece, other),
                    None => missing.push(across),
                }
            }
        }
        if !missing.is_empty() {
            return Err(missing);
        }
        let (numbers, count) = sets.numbered();
        let mut pieces = vec![Vec::new(); count];
        for (&run, &owner) in self.runs.iter().zip(&self.owners) {
            pieces[numbers[owner as usize] as usize].push(run);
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
                let (near, far) = (self.piece_at(a), self.piece_at(b));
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
