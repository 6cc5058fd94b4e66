//! The exact line between two cell centres.

use std::cmp::Ordering;

use fieldcraft_raster::Cell;

/// Whether no `blocks` cell stands between `from` and `to`; the two ends never block.
///
/// The line may graze corners on one side. Grazing on both sides leaves a beam of no width, which sees
/// nothing, so no line passes between two walls that touch at a corner.
#[inline]
pub(super) fn is_clear(from: Cell, to: Cell, mut blocks: impl FnMut(Cell) -> bool) -> bool {
    let (columns, rows) = (i64::from((to.x - from.x).abs()), i64::from((to.y - from.y).abs()));
    let (step_x, step_y) = ((to.x - from.x).signum(), (to.y - from.y).signum());
    // Positive when the line meets the next column before the next row.
    let mut lead = columns - rows;
    let (mut grazed_beside, mut grazed_below) = (false, false);
    let mut cell = from;
    while cell != to {
        match lead.cmp(&0) {
            Ordering::Greater => {
                cell.x += step_x;
                lead -= 2 * rows;
            }
            Ordering::Less => {
                cell.y += step_y;
                lead += 2 * columns;
            }
            Ordering::Equal => {
                grazed_beside |= blocks(cell.offset(step_x, 0));
                grazed_below |= blocks(cell.offset(0, step_y));
                if grazed_beside && grazed_below {
                    return false;
                }
                cell = cell.offset(step_x, step_y);
                lead += 2 * (columns - rows);
            }
        }
        if cell != to && blocks(cell) {
            return false;
        }
    }
    true
}
