//! Connected components, as a label for each cell.

use crate::{Grid, LabelledRuns};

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

impl Components {
    /// The number of cells with each label, and 0 for the background.
    pub fn areas(&self) -> Vec<usize> {
        let mut areas = vec![0; self.count + 1];
        self.labels.values().iter().for_each(|&label| areas[label as usize] += usize::from(label > 0));
        areas
    }
}

/// Labels the connected pieces of the true cells.
pub fn label_components(foreground: &Grid<bool>, connectivity: Connectivity) -> Components {
    let runs = LabelledRuns::of(foreground, true, connectivity);
    let mut labels = Grid::filled(foreground.width(), foreground.height(), 0);
    for (run, piece) in runs.iter() {
        labels.row_mut(run.y as usize)[run.rect().columns()].fill(piece + 1);
    }
    Components { labels, count: runs.count() }
}
