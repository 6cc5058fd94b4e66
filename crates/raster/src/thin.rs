//! Thinning that keeps topology and curve ends, in time linear in the cell count.

use crate::{Cell, Grid};

/// Erodes the foreground to 8-connected curves one cell wide, keeping its pieces, holes and curve ends.
pub fn thin(foreground: &Grid<bool>) -> Grid<bool> {
    let mut curves = foreground.clone();
    let exposed = |curves: &Grid<bool>, cell: Cell| !lap(curves, cell).iter().step_by(2).all(|&set| set);
    let mut rim: Vec<Cell> = curves.cells().filter(|&cell| curves[cell] && exposed(&curves, cell)).collect();
    while !rim.is_empty() {
        let mut uncovered = Vec::new();
        // Peeling one side at a time keeps the curves in the middle.
        for side in [0, 4, 2, 6] {
            let peelable = |curves: &Grid<bool>, cell: Cell| {
                let lap = lap(curves, cell);
                curves[cell] && !lap[side] && is_redundant(lap)
            };
            let layer: Vec<Cell> = rim.iter().copied().filter(|&cell| peelable(&curves, cell)).collect();
            for cell in layer {
                if peelable(&curves, cell) {
                    curves[cell] = false;
                    uncovered.extend(cell.neighbours8());
                }
            }
        }
        uncovered.retain(|&cell| curves.get(cell) == Some(&true));
        uncovered.sort_unstable();
        uncovered.dedup();
        rim = uncovered;
    }
    curves
}

/// The eight neighbours of `cell`, clockwise from the one above. Off the grid is background.
pub(crate) fn lap(grid: &Grid<bool>, cell: Cell) -> [bool; 8] {
    cell.neighbours8().map(|neighbour| grid.get(neighbour) == Some(&true))
}

/// Whether a cell ends no curve, is not the fork of a T, and can go without changing the topology.
fn is_redundant(lap: [bool; 8]) -> bool {
    let crossings = [0, 2, 4, 6].into_iter().filter(|&i| !lap[i] && (lap[i + 1] || lap[(i + 2) % 8])).count();
    crossings == 1 && lap.iter().filter(|&&set| set).count() > 1 && branches(lap) < 3
}

/// The number of false-to-true steps in one lap.
pub(crate) fn branches(lap: [bool; 8]) -> usize {
    (0..8).filter(|&i| !lap[i] && lap[(i + 1) % 8]).count()
}
