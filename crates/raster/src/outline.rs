//! Traces the border of a set of cells.

use crate::{Cell, Grid, Point, Rect};

/// The rings around the cells of `bounds` that are `inside`, as the corners where they turn.
///
/// Rings follow cell borders with the inside on their right, as drawn, and do not repeat their first point.
/// For a 4-connected set the first ring is the outer one and the rest are holes. No ring crosses or touches
/// itself, though two may touch at a corner, so the result is a valid polygon for GeoJSON and GIS tools.
pub fn outline(bounds: Rect, inside: impl Fn(Cell) -> bool) -> Vec<Vec<Point>> {
    let (width, height) = (bounds.width.max(0) as usize, bounds.height.max(0) as usize);
    let set = Grid::from_fn(width, height, |cell| inside(cell.offset(bounds.x, bounds.y)));
    let mut top_traced = Grid::filled(width, height, false);
    let origin = Point::new(f64::from(bounds.x), f64::from(bounds.y));
    let mut rings = Vec::new();
    for cell in set.cells() {
        if set[cell] && !top_traced[cell] && set.get(cell.offset(0, -1)) != Some(&true) {
            let walk = trace(&set, cell, &mut top_traced);
            rings.extend(split_where_touching(walk));
        }
    }
    let corner = |cell: Cell| origin + cell.centre() - Point::new(0.5, 0.5);
    rings.into_iter().map(|ring| ring.into_iter().map(corner).collect()).collect()
}

/// Walks round from the top edge of `start`. A corner is named by the cell below and right of it.
fn trace(set: &Grid<bool>, start: Cell, top_traced: &mut Grid<bool>) -> Vec<Cell> {
    let holds = |cell: Cell| set.get(cell) == Some(&true);
    let (mut cell, (mut dx, mut dy)) = (start, (1, 0));
    let mut corners = Vec::new();
    loop {
        top_traced[cell] |= (dx, dy) == (1, 0);
        let (ahead, ahead_left) = (cell.offset(dx, dy), cell.offset(dx + dy, dy - dx));
        let corner = cell.offset((dx + dy + 1) / 2, (dy - dx + 1) / 2);
        if !holds(ahead) {
            corners.push(corner);
            (dx, dy) = (-dy, dx);
        } else if holds(ahead_left) {
            corners.push(corner);
            (cell, dx, dy) = (ahead_left, dy, -dx);
        } else {
            cell = ahead;
        }
        if cell == start && (dx, dy) == (1, 0) {
            return corners;
        }
    }
}

/// Cuts a walk that visits a corner twice into simple rings. The one that ends the walk comes first.
fn split_where_touching(walk: Vec<Cell>) -> Vec<Vec<Cell>> {
    let mut positions = std::collections::BTreeMap::new();
    let mut rings = vec![Vec::new()];
    for corner in walk {
        if let Some(&position) = positions.get(&corner) {
            let ring = rings[0].split_off(position);
            for passed in &ring {
                positions.remove(passed);
            }
            rings.push(ring);
        }
        positions.insert(corner, rings[0].len());
        rings[0].push(corner);
    }
    rings
}
