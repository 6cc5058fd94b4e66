//! Measures of avenues and timetables. The benchmark uses them too.

use fieldcraft_raster::{Connectivity, Grid, Point, Rect, label_components, polygon_cells};
use fieldcraft_routes::Route;
use fieldcraft_tactics::{Attack, Force, avenues, plan_attack, plan_staggered_attack, rehearse, retime};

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
    /// The same plan, walked by units that keep 10% more room than it allows for.
    pub looser: f64,
    pub retimed: f64,
    pub hasty: f64,
    /// The units leave at once, and the forecast is the length over the speed.
    pub plain: f64,
    /// Not an error: how many times as long as in haste the whole attack took to stage.
    pub slowdown: f64,
}

/// Plans an attack in each way, and walks it. A group that is staged where it starts has no march to judge.
pub fn staging_errors(field: &Field, from: Point, to: Point, units: u32) -> Vec<StagingError> {
    let (ground, force) = (field.ground(), force(units));
    let ways = avenues(&ground, from, to, &force, 5).expect("good input");
    let planned = plan_staggered_attack(&ground, &ways, &force, arms(), None).expect("an avenue");
    let hasty = plan_attack(&ground, &ways, &force, arms(), None).expect("an avenue");
    let retimed = retime(&ground, &planned, &force, None).expect("room to stand");
    let mut looser = force;
    looser.spacing *= 1.1;
    let walk = |attack: &Attack, force: &Force| -> Vec<f64> {
        let staged = rehearse(&ground, attack, force).expect("room to stand");
        staged.into_iter().map(|time| time.unwrap_or(f64::INFINITY)).collect()
    };
    let (as_planned, loosely, in_haste) =
        (walk(&planned, &force), walk(&planned, &looser), walk(&hasty, &force));
    let as_retimed = if retimed == planned { as_planned.clone() } else { walk(&retimed, &force) };
    let last = |staged: &[f64]| staged.iter().copied().fold(0.0, f64::max);
    let error = |index: usize| {
        let off = |attack: &Attack, staged: &[f64]| {
            let group = &attack.groups[index];
            (staged[index] - group.arrive).abs() / (group.arrive - group.depart)
        };
        let group = &hasty.groups[index];
        let plain = Route::through(group.points.clone(), 0.0).length / force.speed;
        StagingError {
            planned: off(&planned, &as_planned),
            looser: off(&planned, &loosely),
            retimed: off(&retimed, &as_retimed),
            hasty: off(&hasty, &in_haste),
            plain: ((in_haste[index] - group.depart) / plain - 1.0).abs(),
            slowdown: last(&as_planned) / last(&in_haste),
        }
    };
    let marches = |&index: &usize| planned.groups[index].arrive > planned.groups[index].depart;
    (0..planned.groups.len()).filter(marches).map(error).collect()
}
