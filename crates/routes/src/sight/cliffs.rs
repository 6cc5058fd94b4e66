//! Tells the cells that are closed because the ground drops from those on which something stands.
//!
//! A game's pathing grid closes both alike. Each row, column and diagonal is read as runs of closed cells between
//! open ones, and the heights along a run say whether it is a cliff or a chasm.

use fieldcraft_raster::{Cell, Grid};

/// A drop is at least this deep, in cells: most of a unit's height.
const LEAST_DROP: f32 = 0.75;
/// Its face falls at least this much from one cell to the next, which sets it apart from a wall on a hillside.
const LEAST_STEP: f32 = 0.5;
/// Its rim and its foot reach this many cells from its face.
const MOST_RIM: usize = 6;

/// The closed cells that belong to a drop. Some are listed more than once.
pub(super) fn drops(open: &Grid<bool>, heights: &Grid<f32>) -> Vec<Cell> {
    let (mut found, mut run) = (Vec::new(), Vec::new());
    for start in open.cells().filter(|&cell| open[cell]) {
        for (dx, dy) in [(1, 0), (0, 1), (1, 1), (-1, 1)] {
            let mut end = start.offset(dx, dy);
            if open.get(end) != Some(&false) {
                continue;
            }
            run.clear();
            run.push(start);
            while open.get(end) == Some(&false) {
                run.push(end);
                end = end.offset(dx, dy);
            }
            if open.contains(end) {
                run.push(end);
                add_drop(&run, heights, &mut found);
            }
        }
    }
    found
}

/// `run` includes the open cell at each end.
fn add_drop(run: &[Cell], heights: &Grid<f32>, found: &mut Vec<Cell>) {
    let ends = [heights[run[0]], heights[run[run.len() - 1]]];
    let (lower, upper) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
    if run.iter().all(|&cell| heights[cell] > upper - LEAST_DROP) {
        return;
    }
    // A step up to the top of something that stands above both ends is no face.
    let is_face = |pair: &[Cell]| {
        let (a, b) = (heights[pair[0]].min(upper), heights[pair[1]].min(upper));
        (a - b).abs() >= LEAST_STEP
    };
    for index in 1..run.len() - 1 {
        let near = &run[index.saturating_sub(MOST_RIM)..run.len().min(index + MOST_RIM + 1)];
        if heights[run[index]] <= lower - LEAST_DROP || near.windows(2).any(is_face) {
            found.push(run[index]);
        }
    }
}
