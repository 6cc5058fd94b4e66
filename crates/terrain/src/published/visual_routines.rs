//! Forbus, Mahoney and Dill: regions swell around the junctions of the Voronoi diagram, paths around the rest.
//!
//! Their formulas are repaired: the diagram is thinned, each core belongs to its own region, results are
//! clipped to free cells, and regions win where they overlap paths.

use fieldcraft_raster::routines::{and_not, dist, gate, junction, leq, link, lt, read};
use fieldcraft_raster::{Connectivity, Grid, label_components};

use super::{Zones, skeleton, voronoi_diagram};

/// Junction cells this many steps apart are one fork.
const FORK_STEPS: usize = 2;

pub(super) fn zones(walls: &Grid<bool>) -> Zones {
    let diagram = voronoi_diagram(walls);
    let regions = grow(&junction(&diagram), walls);
    let paths = grow(&and_not(&diagram, &regions), walls);
    let paths = label_components(&and_not(&paths, &regions), Connectivity::Four);
    let regions = label_components(&regions, Connectivity::Four);
    let count = regions.count as u32;
    Zones {
        seeds: regions
            .labels
            .zip(&paths.labels, |&region, &path| if path > 0 { count + path } else { region }),
        first_corridor: count + 1,
        skeleton: skeleton::trace(&diagram, walls, FORK_STEPS),
    }
}

/// The core of `seeds` reaches half way to the walls; each cell of its rim then adds the other half.
fn grow(seeds: &Grid<bool>, walls: &Grid<bool>) -> Grid<bool> {
    let to_seeds = dist(seeds);
    let core = lt(&to_seeds, &dist(walls));
    let allowance = read(&gate(&to_seeds, &core), &link(&core));
    and_not(&leq(&dist(&core), &allowance), walls)
}
