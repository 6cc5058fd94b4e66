//! The one line of sight: exact between two cell centres, and cell by cell between any two points.

use std::cmp::Ordering;

use crate::{Cell, Point};

/// Whether no `blocks` cell stands between `from` and `to`; the two ends never block.
///
/// The line may graze corners on one side. Grazing on both sides leaves a beam of no width, which sees
/// nothing, so no line passes between two walls that touch at a corner.
#[inline]
pub fn is_in_sight(from: Cell, to: Cell, mut blocks: impl FnMut(Cell) -> bool) -> bool {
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

/// Whether each cell on a line `passes`. It is told the shares of the line at which that enters and leaves the cell.
///
/// At a corner the line crosses into the next column first. Both points must be on or near a map.
#[inline]
pub fn trace_line(from: Point, to: Point, mut passes: impl FnMut(Cell, f64, f64) -> bool) -> bool {
    let (mut cell, last, span) = (from.cell_near_map(), to.cell_near_map(), to - from);
    let [across, down] = [span.x, span.y].map(|along| if along < 0.0 { -1 } else { 1 });
    let (stride_x, stride_y) = (1.0 / span.x.abs(), 1.0 / span.y.abs());
    let mut entry = 0.0;
    loop {
        let corner = cell.centre() + Point::new(0.5 * f64::from(across), 0.5 * f64::from(down)) - from;
        let exit_x = if cell.x == last.x { f64::INFINITY } else { corner.x.abs() * stride_x };
        let exit_y = if cell.y == last.y { f64::INFINITY } else { corner.y.abs() * stride_y };
        let is_sideways = cell.y == last.y || cell.x != last.x && exit_x <= exit_y;
        let exit = if is_sideways { exit_x } else { exit_y }.min(1.0);
        if !passes(cell, entry, exit) {
            return false;
        }
        if cell == last {
            return true;
        }
        cell = if is_sideways { cell.offset(across, 0) } else { cell.offset(0, down) };
        entry = exit;
    }
}
