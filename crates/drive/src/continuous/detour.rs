//! Finds a way out of a pocket of standing units, which neither the router nor steering can see as a whole.
//!
//! It floods a small lattice around the walker, so its cost is bounded whatever the map.

use fieldcraft_raster::{Cell, Grid, Point, spread};

use super::scene::Scene;
use super::shape::Shape;

/// Lattice points from the walker to the edge of the search.
const SPAN: i32 = 14;
/// The distance between lattice points, in the walker's radii.
const SPACING: f64 = 0.9;

/// Points that bring unit `index` nearer to `goal`, the first to pass last. Empty if there are none.
pub(super) fn find(index: usize, goal: Shape, scene: &Scene) -> Vec<Point> {
    let (origin, spacing) = (scene.units[index].position, scene.radius(index) * SPACING);
    let middle = Cell::new(SPAN, SPAN);
    let place = |node: Cell| origin + (node.centre() - middle.centre()) * spacing;
    let mut open = Grid::filled(2 * SPAN as usize + 1, 2 * SPAN as usize + 1, true);
    let mut close = |shape: Shape| {
        let shape = shape.grown(scene.radius(index));
        let (centre, scale) = (middle.centre() + (shape.centre - origin) * (1.0 / spacing), 1.0 / spacing);
        for node in (Shape { centre, half: shape.half * scale, rounding: shape.rounding * scale }).cells() {
            if let Some(open) = open.get_mut(node) {
                *open &= shape.gap(place(node)) >= 0.0;
            }
        }
    };
    let reach = f64::from(SPAN) * spacing * std::f64::consts::SQRT_2;
    scene.going(index).fixtures_near(origin, reach, &mut close);
    scene.movers_near(origin, reach, |other| {
        if other != index && scene.units[other].velocity.length() < scene.walking_speed(index) / 2.0 {
            close(scene.shapes[other]);
        }
    });

    let mut came_from = open.map(|_| middle);
    let mut best = (goal.gap(origin).max(0.0) - spacing, middle);
    open[middle] = false;
    let enter = |node: Cell, from: Cell| {
        let is_new = open.get_mut(node).is_some_and(std::mem::take);
        if is_new {
            came_from[node] = from;
        }
        is_new
    };
    for (node, _) in spread([middle], Cell::neighbours8, enter) {
        let gap = goal.gap(place(node)).max(0.0);
        if gap < best.0 || gap == 0.0 {
            best = (gap, node);
        }
        if gap == 0.0 {
            break;
        }
    }
    let backwards = std::iter::successors(Some(best.1), |node| Some(came_from[*node]));
    backwards.take_while(|node| *node != middle).step_by(2).map(place).collect()
}
