//! Polygons and lines as cells, and cells as a convex polygon.

use crate::{Cell, Point, Rect};

/// The cells of `within` whose centres are inside `rings` by the even-odd rule, row by row.
///
/// A ring inside another is a hole. Rings close themselves. A centre on a left or top edge is inside.
/// A ring with a coordinate that is not finite is skipped.
pub fn polygon_cells(rings: &[Vec<Point>], within: Rect) -> Vec<Cell> {
    let first_from = |value: f64, least: i32, end: i32| (value.ceil() as i32).min(end).max(least);
    let mut crossings: Vec<(i32, i32)> = Vec::new();
    for ring in rings.iter().filter(|ring| ring.iter().all(|&point| is_finite(point))) {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
            let row = |y: f64| first_from(y, within.y, within.bottom());
            crossings.extend((row(top.y)..row(bottom.y)).map(|y| {
                let x = top.x + (f64::from(y) - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
                (y, first_from(x, within.x, within.right()))
            }));
        }
    }
    crossings.sort_unstable();
    let (spans, _) = crossings.as_chunks();
    spans.iter().flat_map(|&[(y, start), (_, end)]| (start..end).map(move |x| Cell::new(x, y))).collect()
}

/// The cells of `within` that the line passes through, in order. Each shares an edge with the last.
pub fn line_cells(from: Point, to: Point, within: Rect) -> Vec<Cell> {
    let Some((from, to)) = clip(from, to, within) else { return Vec::new() };
    let (mut cell, last) = (from.cell(), to.cell());
    let (step_x, step_y) = ((last.x - cell.x).signum(), (last.y - cell.y).signum());
    let mut cells = vec![cell];
    while cell != last {
        let corner = cell.centre() + Point::new(f64::from(step_x), f64::from(step_y)) * 0.5;
        let leaves_sideways = (to - from).cross(corner - from) * f64::from(step_x * step_y) >= 0.0;
        let sideways = cell.y == last.y || (cell.x != last.x && leaves_sideways);
        cell = if sideways { cell.offset(step_x, 0) } else { cell.offset(0, step_y) };
        cells.push(cell);
    }
    cells.retain(|&cell| within.contains(cell));
    cells
}

/// The part of a line that lies within a cell of `area`.
fn clip(from: Point, to: Point, area: Rect) -> Option<(Point, Point)> {
    let span = to - from;
    if !is_finite(span) || area.is_empty() {
        return None;
    }
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    let (xs, ys) = ([area.x, area.right()], [area.y, area.bottom()]);
    let limits = |[least, end]: [i32; 2]| (f64::from(least) - 1.0, f64::from(end));
    for (start, step, (least, most)) in [(from.x, span.x, limits(xs)), (from.y, span.y, limits(ys))] {
        if step != 0.0 {
            let (a, b) = ((least - start) / step, (most - start) / step);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        } else if start < least || start > most {
            return None;
        }
    }
    // Rounding can leave the end of a very long line far outside.
    let clamp = |value: f64, (least, most): (f64, f64)| value.clamp(least, most);
    let inside = |point: Point| Point::new(clamp(point.x, limits(xs)), clamp(point.y, limits(ys)));
    let end = if leave == 1.0 { to } else { from + span * leave };
    (enter <= leave).then(|| (inside(from + span * enter), inside(end)))
}

fn is_finite(point: Point) -> bool {
    point.x.is_finite() && point.y.is_finite()
}

/// The corners of the convex hull of `cells` by Graham's scan, clockwise as drawn from the top left one.
pub fn convex_hull(cells: &[Cell]) -> Vec<Cell> {
    let Some(&pivot) = cells.iter().min_by_key(|cell| (cell.y, cell.x)) else { return Vec::new() };
    let from = |a: Cell, b: Cell| (i128::from(b.x) - i128::from(a.x), i128::from(b.y) - i128::from(a.y));
    let turn = |a: Cell, b: Cell, c: Cell| from(a, b).0 * from(a, c).1 - from(a, b).1 * from(a, c).0;
    let reach = |cell: Cell| from(pivot, cell).0.abs() + from(pivot, cell).1;
    let mut by_angle: Vec<Cell> = cells.iter().copied().filter(|&cell| cell != pivot).collect();
    by_angle.sort_unstable_by(|&a, &b| 0.cmp(&turn(pivot, a, b)).then(reach(a).cmp(&reach(b))));
    let mut hull = vec![pivot];
    for cell in by_angle {
        while matches!(hull[..], [.., a, b] if turn(a, b, cell) <= 0) {
            hull.pop();
        }
        hull.push(cell);
    }
    hull
}
