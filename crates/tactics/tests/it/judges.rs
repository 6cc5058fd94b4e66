//! Measures of avenues and timetables. The benchmark uses them too.

use fieldcraft_raster::{Connectivity, Grid, Point, Rect, label_components, polygon_cells};
use fieldcraft_routes::Route;
use fieldcraft_tactics::{AttackGroup, avenues, plan_attack, rehearse, retime};

use crate::fixtures::{Field, arms, force};

/// The longer side of the obstacle that each cell belongs to; 0 on open ground.
pub fn obstacle_sizes(passable: &Grid<bool>) -> Grid<i32> {
    let obstacles = label_components(&passable.map(|open| !open), Connectivity::Eight);
    let mut bounds: Vec<Option<Rect>> = vec![None; obstacles.count + 1];
    for cell in passable.cells().filter(|&cell| !passable[cell]) {
        let bounds = &mut bounds[obstacles.labels[cell] as usize];
        *bounds = Some(bounds.map_or(Rect::of_cell(cell), |bounds| bounds.union(Rect::of_cell(cell))));
    }
    obstacles.labels.map(|&label| bounds[label as usize].map_or(0, |rect| rect.width.max(rect.height)))
}

/// For each two of `ways`, the size of the largest obstacle that lies between them.
pub fn separations(ways: &[Vec<Point>], sizes: &Grid<i32>) -> Vec<i32> {
    let between = |one: &[Point], other: &[Point]| {
        let ring: Vec<Point> = one.iter().chain(other.iter().rev()).copied().collect();
        polygon_cells(&[ring], sizes.bounds()).into_iter().map(|cell| sizes[cell]).max().unwrap_or(0)
    };
    (0..ways.len()).flat_map(|a| (0..a).map(move |b| between(&ways[a], &ways[b]))).collect()
}

/// How far a group's walk was from each forecast, as a share of that forecast.
#[derive(Clone, Copy, Debug)]
pub struct StagingError {
    pub planned: f64,
    pub retimed: f64,
    /// Retimed, and walked by units that keep 5% more room than those that `retime` learned from.
    pub looser: f64,
    /// The forecast is the length over the speed.
    pub plain: f64,
}

/// Plans an attack and walks it, before and after `retime`.
pub fn staging_errors(field: &Field, from: Point, to: Point, units: u32) -> Vec<StagingError> {
    let (ground, force) = (field.ground(), force(units));
    let ways = avenues(&ground, from, to, &force, 5).expect("good input");
    let planned = plan_attack(&ground, &ways, &force, arms(), None).expect("an avenue");
    let retimed = retime(&ground, &planned, &force, None).expect("room to stand");
    let mut looser = force;
    looser.spacing *= 1.05;
    let [first, second, third] = [(&planned, force), (&retimed, force), (&retimed, looser)]
        .map(|(attack, force)| rehearse(&ground, attack, &force).expect("room to stand"));
    let off = |group: &AttackGroup, staged: Option<f64>, forecast: f64| {
        ((staged.unwrap_or(f64::INFINITY) - group.depart) / forecast - 1.0).abs()
    };
    let error = |index: usize| {
        let [before, after] = [&planned, &retimed].map(|attack| &attack.groups[index]);
        StagingError {
            retimed: off(after, second[index], after.arrive - after.depart),
            looser: off(after, third[index], after.arrive - after.depart),
            planned: off(before, first[index], before.arrive - before.depart),
            plain: off(before, first[index], Route::through(before.points.clone(), 0.0).length / force.speed),
        }
    };
    (0..planned.groups.len()).map(error).collect()
}
