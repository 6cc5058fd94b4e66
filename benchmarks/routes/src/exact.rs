//! Checks every scenario at each radius for a leg through a wall and for a missed route.

use fieldcraft_raster::{Cell, Connectivity, Grid, label_components, squared_distance};
use fieldcraft_routes::Query;

use crate::clearance::{is_wall, leg_is_clear};
use crate::maps::Case;
use crate::queries::RADII;
use crate::report::{Over, Row};

pub fn check(case: &Case, row: &mut Row) {
    let gaps = squared_gaps(&case.map);
    let (mut checked, mut through_walls, mut missed) = (0, 0, 0);
    for radius in [0.0].into_iter().chain(RADII) {
        let fitting = gaps.map(|&gap| f64::from(gap) >= (2.0 * radius).powi(2).max(1.0));
        let pieces = label_components(&fitting, Connectivity::Four);
        for &[from, to] in &case.all {
            let [start, goal] =
                [from, to].map(|cell| pieces.labels[Cell::new(2 * cell.x + 1, 2 * cell.y + 1)]);
            if start == 0 || goal == 0 {
                continue;
            }
            checked += 1;
            let query = Query::new(from.centre(), to.centre()).radius(radius);
            let Ok(Some(route)) = case.router.find(&query) else {
                missed += u32::from(start == goal);
                continue;
            };
            missed += u32::from(route.points[0] != query.from || route.end() != query.to);
            let clear = route.points.windows(2).all(|leg| leg_is_clear(&case.map, leg[0], leg[1], radius));
            through_walls += u32::from(!clear);
        }
    }
    row.add("checked", Over::Sum, checked.into());
    row.add("through a wall", Over::Sum, through_walls.into());
    row.add("missed", Over::Sum, missed.into());
}

/// The squared distance to a wall, in half cells, from points half a cell apart. The nearest point of a wall is
/// one of those too, and a step between two of them comes no nearer to a wall than its ends.
fn squared_gaps(map: &Grid<bool>) -> Grid<u32> {
    squared_distance(&Grid::from_fn(2 * map.width() + 1, 2 * map.height() + 1, |at| {
        let touching = [(0, 0), (1, 0), (0, 1), (1, 1)];
        touching.iter().any(|(dx, dy)| is_wall(map, Cell::new((at.x - dx) >> 1, (at.y - dy) >> 1)))
    }))
}
