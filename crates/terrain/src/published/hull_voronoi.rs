//! Armstrong, Kelly, Long, Coddington and Levine: waypoints where the Voronoi edges of convex hulls meet.
//!
//! A hull stands in for its obstacle only if it touches no other, since it would close the way between them.
//! Each waypoint's place is the ground nearest to it on foot.

use fieldcraft_raster::{
    Cell, Components, Connectivity, Grid, Point, Rect, Run, convex_hull, label_components,
};

use super::{Zones, skeleton, voronoi_diagram};
use crate::Skeleton;

/// Waypoints within this many scales of each other along the graph are fused.
const FUSE_PER_SCALE: f64 = 2.0;

pub(super) fn zones(walls: &Grid<bool>, scale: f64) -> Zones {
    let (filled, hulls) = fill_hulls(walls);
    let graph = skeleton::trace(&voronoi_diagram(&filled), walls, (FUSE_PER_SCALE * scale) as usize);
    let mut seeds = walls.map(|_| 0);
    for (zone, &node) in (1..).zip(&graph.nodes) {
        seeds[node] = zone;
    }
    Zones { seeds, first_corridor: u32::MAX, skeleton: Skeleton { hulls, ..graph } }
}

/// The walls with every harmless hull filled in, and those hulls.
fn fill_hulls(walls: &Grid<bool>) -> (Grid<bool>, Vec<Vec<Point>>) {
    let Components { mut labels, count } = label_components(walls, Connectivity::Eight);
    let mut rims = vec![Vec::new(); count + 1];
    for cell in walls.cells().filter(|&cell| walls[cell]) {
        if [-1, 1].into_iter().any(|dx| walls.get(cell.offset(dx, 0)) == Some(&false)) {
            rims[labels[cell] as usize].push(cell);
        }
    }
    let mut hulls = Vec::new();
    // Obstacle 1 is the ring around the map, with all that touches it.
    for (label, rim) in (0..).zip(&rims).skip(2) {
        let hull = convex_hull(rim);
        let runs = runs_of(&hull);
        let is_alone =
            |run: &Run| run.rect().grown(1).cells().all(|cell| labels[cell] == 0 || labels[cell] == label);
        if runs.iter().all(is_alone) {
            runs.iter().flat_map(|run| run.rect().cells()).for_each(|cell| labels[cell] = label);
            hulls.push(hull.into_iter().map(Cell::centre).collect());
        }
    }
    (labels.map(|&label| label > 0), hulls)
}

/// The cells on or inside a convex hull.
fn runs_of(hull: &[Cell]) -> Vec<Run> {
    let bounds = Rect::around(hull.iter().copied());
    let mut runs: Vec<Run> =
        (bounds.y..bounds.bottom()).map(|y| Run { y, start: bounds.x, end: bounds.right() }).collect();
    for (from, to) in hull.iter().zip(hull.iter().cycle().skip(1)).filter(|(from, to)| from.y != to.y) {
        let rows = (to.y - from.y).abs();
        for y in from.y.min(to.y)..=from.y.max(to.y) {
            let (run, shift) = (&mut runs[(y - bounds.y) as usize], (y - from.y).abs() * (to.x - from.x));
            // The hull runs clockwise, so its right side goes down.
            if to.y > from.y {
                run.end = run.end.min(from.x + shift.div_euclid(rows) + 1);
            } else {
                run.start = run.start.max(from.x - (-shift).div_euclid(rows));
            }
        }
    }
    runs
}
