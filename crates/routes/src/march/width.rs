//! The width of the ground along a route that passes no chokepoint.

use fieldcraft_raster::Cell;
use fieldcraft_terrain::Analysis;

use crate::Route;

/// The least distance from wall to facing wall across `route`; in a wedge or a corner, the room there is.
pub(super) fn narrowest(analysis: &Analysis, route: &Route) -> f64 {
    let cells = route.cells();
    let open = || cells.iter().copied().filter(|&cell| analysis.clearance(cell) > 0.0);
    // The width changes slowly where it is great, so fewer cells are tried there.
    let mut skip = 0.0;
    let widths = open().filter_map(|cell| {
        skip -= 1.0;
        if skip > 0.0 {
            return None;
        }
        let width = width_at(analysis, cell)?;
        skip = analysis.clearance(cell) / 4.0;
        Some(width)
    });
    widths.reduce(f64::min).unwrap_or_else(|| {
        let places = open().filter_map(|cell| analysis.place(analysis.place_at(cell)?));
        places.map(|place| 2.0 * place.clearance - 1.0).fold(1.0, f64::max)
    })
}

/// Walks straight away from the nearest wall until another draws near. `None` if that one does not face it.
fn width_at(analysis: &Analysis, start: Cell) -> Option<f64> {
    let fall = |step: &Cell| {
        (analysis.clearance(start) - analysis.clearance(start.offset(-step.x, -step.y)))
            / step.centre().length()
    };
    let step = Cell::new(0, 0).neighbours8().into_iter().max_by(|a, b| fall(a).total_cmp(&fall(b)))?;
    let stride = step.centre().length();
    let clearance = |steps: i32| analysis.clearance(start.offset(step.x * steps, step.y * steps));
    let ridge = (0..).find(|&steps| clearance(steps + 1) - clearance(steps) < 0.5 * stride)?;
    let faces = clearance(ridge + 2) <= (clearance(ridge) - 0.5 * stride).max(0.0);
    faces.then(|| (clearance(ridge) + clearance(ridge + 1) + stride - 1.0).max(1.0))
}
