//! Connected components, found by joining the runs of each row to those of the row above.

use std::ops::Range;

use crate::{DisjointSets, Grid};

/// Which cells count as touching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connectivity {
    /// Those that share an edge. Free ground is connected this way.
    Four,
    /// Those that share an edge or a corner. Obstacles are connected this way.
    Eight,
}

/// The connected pieces of a grid's foreground.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Components {
    /// 0 on the background. Pieces are numbered from 1 in the order of their first cells, row by row.
    pub labels: Grid<u32>,
    /// The number of pieces.
    pub count: usize,
}

/// Labels the connected pieces of the true cells.
pub fn label_components(foreground: &Grid<bool>, connectivity: Connectivity) -> Components {
    let slack = usize::from(connectivity == Connectivity::Eight);
    let mut runs: Vec<(usize, Range<usize>)> = Vec::new();
    let mut sets = DisjointSets::default();
    let mut above = 0..0;
    for y in 0..foreground.height() {
        let first = runs.len();
        for run in true_runs(foreground.row(y)) {
            let member = sets.add();
            while !above.is_empty() && runs[above.start].1.end + slack <= run.start {
                above.start += 1;
            }
            for touching in above.clone().take_while(|&other| runs[other].1.start < run.end + slack) {
                sets.join(member, touching as u32);
            }
            runs.push((y, run));
        }
        above = first..runs.len();
    }
    let (numbers, count) = sets.numbered();
    let mut labels = Grid::filled(foreground.width(), foreground.height(), 0);
    for ((y, run), number) in runs.into_iter().zip(numbers) {
        labels.row_mut(y)[run].fill(number + 1);
    }
    Components { labels, count }
}

fn true_runs(row: &[bool]) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    row.chunk_by(|a, b| a == b).filter_map(move |run| {
        end += run.len();
        run[0].then_some(end - run.len()..end)
    })
}
