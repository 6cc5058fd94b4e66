//! Finds the cheapest way to dig through to an enemy that deposits wall off.

use fieldcraft_game::{Unit, UnitId};
use fieldcraft_raster::{Grid, Point};
use fieldcraft_routes::{CostMap, Layer, Personality, Query, Router};

use crate::world::situation::Situation;
use crate::world::survey::cells_under;

#[derive(Clone, Copy, Debug)]
pub(super) struct Breach {
    /// The deposit to empty next.
    pub first: UnitId,
    /// The loads in all the deposits on the way.
    pub loads: u32,
}

/// The way from home to `goal`, if it leads through deposits and a gatherer carries `load` at a time.
pub(super) fn towards(situation: &Situation, goal: Point, load: u32) -> Option<Breach> {
    let (rules, ground) = (situation.rules, situation.survey.ground());
    let mut covering: Grid<Option<&Unit>> = ground.map(|_| None);
    for deposit in situation.deposits.iter().filter(|it| !situation.kind(it).is_mobile()) {
        let covered = cells_under(situation.kind(deposit).footprint, deposit.position.cell());
        covered.intersection(ground.bounds()).cells().for_each(|cell| covering[cell] = Some(deposit));
    }
    let loads = |deposit: &Unit| deposit.amount.div_ceil(load.max(1));
    let walk_per_load = situation.doctrine.opening.load_bodies * situation.roles.body;
    let speeds =
        covering.map(|it| it.map_or(1.0, |it| 1.0 / (1.0 + f64::from(loads(it)) * walk_per_load) as f32));
    let costs = CostMap::new(ground.width(), ground.height()).with(Layer::Speed, &speeds).ok()?;
    let router = Router::new(&ground.map(|&it| rules.walking_speed(it) > 0.0));
    let route = router.find(&Query::new(situation.home, goal).costs(&costs, Personality::DIRECT)).ok()??;
    // A gatherer cannot slip between two deposits that touch at a corner.
    let cells = route.cells();
    let beside = cells.windows(2).map(|step| fieldcraft_raster::Cell::new(step[0].x, step[1].y));
    let walked = beside.zip(&cells[1..]).flat_map(|(corner, &cell)| [corner, cell]);
    let mut crossed: Vec<&Unit> = walked.filter_map(|cell| *covering.get(cell)?).collect();
    crossed.dedup_by_key(|deposit| deposit.id);
    Some(Breach {
        first: crossed.first()?.id,
        loads: crossed.into_iter().map(loads).fold(0, u32::saturating_add),
    })
}
