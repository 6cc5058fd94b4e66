//! The one labelling: the runs of each row are joined to those of the row above.

use std::ops::Range;

use crate::{Cell, Connectivity, DisjointSets, Grid, Rect};

/// A stretch of cells in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// Its row.
    pub y: i32,
    /// Its first column.
    pub start: i32,
    /// One past its last column.
    pub end: i32,
}

impl Run {
    /// The same cells.
    pub fn rect(self) -> Rect {
        Rect::new(self.start, self.y, self.end - self.start, 1)
    }

    /// How many cells it has.
    pub fn area(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Its part of `grid`.
    pub fn of<T>(self, grid: &Grid<T>) -> &[T] {
        &grid.row(self.y as usize)[self.start as usize..self.end as usize]
    }
}

/// Runs, each with the number of its connected piece. Pieces are numbered from 0 in the order of their first cells.
#[derive(Clone, Debug)]
pub struct LabelledRuns {
    top: i32,
    runs: Vec<Run>,
    /// The index of the first run of each row, and the number of runs.
    row_starts: Vec<usize>,
    pieces: Vec<u32>,
    count: usize,
}

impl LabelledRuns {
    /// `read_row` appends a row's runs from left to right. Two that touch are joined if `joins` the upper to the lower.
    pub fn new(
        rows: Range<i32>,
        connectivity: Connectivity,
        mut read_row: impl FnMut(i32, &mut Vec<Run>),
        joins: impl Fn(Run, Run) -> bool,
    ) -> Self {
        let slack = i32::from(connectivity == Connectivity::Eight);
        let (mut runs, mut row_starts) = (Vec::new(), vec![0]);
        let (mut sets, mut above) = (DisjointSets::default(), 0..0);
        for y in rows.clone() {
            read_row(y, &mut runs);
            let row = above.end..runs.len();
            row.clone().for_each(|_| _ = sets.add());
            let mut below = row.clone();
            while !above.is_empty() && !below.is_empty() {
                let (upper, lower) = (runs[above.start], runs[below.start]);
                if upper.start.max(lower.start) < upper.end.min(lower.end) + slack && joins(upper, lower) {
                    sets.join(above.start as u32, below.start as u32);
                }
                if upper.end <= lower.end { above.start += 1 } else { below.start += 1 }
            }
            row_starts.push(row.end);
            above = row;
        }
        let (pieces, count) = sets.numbered();
        Self { top: rows.start, runs, row_starts, pieces, count }
    }

    /// The runs of the cells of `grid` that hold `value`.
    pub fn of(grid: &Grid<bool>, value: bool, connectivity: Connectivity) -> Self {
        let read_row = |y: i32, runs: &mut Vec<Run>| {
            let row = grid.row(y as usize);
            let mut start = end_of_run(row, 0, !value);
            while start < row.len() {
                let end = end_of_run(row, start, value);
                runs.push(Run { y, start: start as i32, end: end as i32 });
                start = end_of_run(row, end, !value);
            }
        };
        Self::new(0..grid.height() as i32, connectivity, read_row, |_, _| true)
    }

    /// The number of pieces.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The number of cells in each piece.
    pub fn areas(&self) -> Vec<usize> {
        let mut areas = vec![0; self.count];
        self.iter().for_each(|(run, piece)| areas[piece as usize] += run.area());
        areas
    }

    /// Each run and its piece, row by row.
    pub fn iter(&self) -> impl Iterator<Item = (Run, u32)> {
        self.runs.iter().copied().zip(self.pieces.iter().copied())
    }

    /// The piece that holds `cell`, if any does.
    pub fn piece_at(&self, cell: Cell) -> Option<u32> {
        let row = usize::try_from(cell.y - self.top).ok()?;
        let (start, end) = (*self.row_starts.get(row)?, *self.row_starts.get(row + 1)?);
        let index = start + self.runs[start..end].partition_point(|run| run.end <= cell.x);
        (index < end && self.runs[index].start <= cell.x).then(|| self.pieces[index])
    }
}

/// The first column from `start` on that does not hold `value`, or else the length of the row.
fn end_of_run(row: &[bool], start: usize, value: bool) -> usize {
    const STRIDE: usize = 8;
    let strides = row[start..].chunks_exact(STRIDE).take_while(|&cells| cells == [value; STRIDE]).count();
    let near = start + STRIDE * strides;
    near + row[near..].iter().take_while(|&&cell| cell == value).count()
}
