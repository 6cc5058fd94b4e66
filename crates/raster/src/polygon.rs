//! Polygons and lines as cells, and cells as a convex polygon.

use std::convert::Infallible;
use std::ops::Range;

use crate::{Cell, Point, Rect};

/// The cells of `within` whose centres are inside `rings` by the even-odd rule, row by row.
///
/// A ring inside another is a hole. Rings close themselves. A centre on a left or top edge is inside.
/// A ring with a coordinate that is not finite is skipped.
pub fn polygon_cells(rings: &[Vec<Point>], within: Rect) -> Vec<Cell> {
    let Ok(stretches) =
        stretches(rings, |point| point, within.y..within.bottom(), &mut |_| Ok::<_, Infallible>(()));
    let columns = |stretch: &Stretch| clamped(stretch.covered(), within.x..within.right());
    stretches.iter().flat_map(|stretch| columns(stretch).map(|x| Cell::new(x, stretch.row))).collect()
}

/// As [`polygon_cells`], with enough more that nothing can walk across the polygon, however thin it is. Where it passes
/// between two neighbouring centres and covers neither, it takes the nearer. A cell may be listed twice.
///
/// `spend` is told of each piece of work before it is done, in cells, and can stop it.
pub fn watertight_cells<E>(
    rings: &[Vec<Point>],
    within: Rect,
    mut spend: impl FnMut(usize) -> Result<(), E>,
) -> Result<Vec<Cell>, E> {
    let (columns, rows) = (within.x..within.right(), within.y..within.bottom());
    let mut cells = Vec::new();
    for stretch in stretches(rings, |point| point, rows.clone(), &mut spend)? {
        let taken = clamped(stretch.taken(), columns.clone());
        spend(taken.len())?;
        cells.extend(taken.map(|x| Cell::new(x, stretch.row)));
    }
    // The rows have filled the inside, so only the ends of a stretch down a column can be new.
    for stretch in stretches(rings, |point| Point::new(point.y, point.x), columns, &mut spend)? {
        let ends = [stretch.taken().start, stretch.taken().end - 1].into_iter().filter(|y| rows.contains(y));
        cells.extend(ends.map(|y| Cell::new(stretch.row, y)));
    }
    Ok(cells)
}

/// A part of a row of centres that lies inside a polygon.
struct Stretch {
    row: i32,
    left: f64,
    right: f64,
}

impl Stretch {
    fn covered(&self) -> Range<i32> {
        self.left.ceil() as i32..self.right.ceil() as i32
    }

    /// The centres that it covers, or else the nearest one.
    fn taken(&self) -> Range<i32> {
        let nearest = Point::new(self.left.midpoint(self.right), 0.0).cell().x;
        if self.covered().is_empty() { nearest..nearest.saturating_add(1) } else { self.covered() }
    }
}

fn clamped(range: Range<i32>, to: Range<i32>) -> Range<i32> {
    range.start.max(to.start)..range.end.min(to.end)
}

/// The stretches of `rows` that lie inside `rings` when they are `viewed`, row by row.
fn stretches<E>(
    rings: &[Vec<Point>],
    viewed: fn(Point) -> Point,
    rows: Range<i32>,
    spend: &mut impl FnMut(usize) -> Result<(), E>,
) -> Result<Vec<Stretch>, E> {
    let row_from = |y: f64| (y.ceil() as i32).min(rows.end).max(rows.start);
    let mut crossings = Vec::new();
    for ring in rings.iter().filter(|ring| ring.iter().all(|&point| is_finite(point))) {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let (from, to) = (viewed(from), viewed(to));
            let (top, bottom) = if from.y < to.y { (from, to) } else { (to, from) };
            let crossed = row_from(top.y)..row_from(bottom.y);
            spend(crossed.len())?;
            let x_at = |y: i32| top.x + (f64::from(y) - top.y) * (bottom.x - top.x) / (bottom.y - top.y);
            crossings.extend(crossed.map(|y| (y, x_at(y))));
        }
    }
    crossings.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
    Ok(crossings
        .as_chunks()
        .0
        .iter()
        .map(|&[(row, left), (_, right)]| Stretch { row, left, right })
        .collect())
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
