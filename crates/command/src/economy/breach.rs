//! Finds the cheapest way to dig through to an enemy that deposits wall off.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_game::{Ground, Unit, UnitId};
use fieldcraft_raster::{Grid, Point};

use crate::world::situation::Situation;
use crate::world::survey::cells_under;

/// One load to carry off counts as a walk of this many cells.
const CELLS_PER_LOAD: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Breach {
    /// The deposit to empty next.
    pub first: UnitId,
    /// The loads in all the deposits on the way.
    pub loads: u32,
}

/// The way from home to `goal`, if it leads through deposits and a gatherer carries `load` at a time.
pub(super) fn towards(situation: &Situation, goal: Point, load: u32) -> Option<Breach> {
    let ground = situation.survey.ground();
    let mut covering: Grid<Option<&Unit>> = ground.map(|_| None);
    for deposit in situation.deposits.iter() {
        let covered = cells_under(situation.kind(deposit).footprint, deposit.position.cell());
        covered.intersection(ground.bounds()).cells().for_each(|cell| covering[cell] = Some(deposit));
    }
    let mut best: Grid<(u32, Option<Breach>)> = ground.map(|_| (u32::MAX, None));
    best.get_mut(situation.home.cell())?.0 = 0;
    let mut open = BinaryHeap::from([Reverse((0u32, situation.home.cell()))]);
    while let Some(Reverse((cost, cell))) = open.pop() {
        if cell == goal.cell() {
            return best[cell].1;
        }
        for next in cell
            .neighbours4()
            .into_iter()
            .filter(|&next| ground.get(next).is_some_and(|&it| it != Ground::Wall))
        {
            let entered =
                covering[next].filter(|deposit| covering[cell].is_none_or(|left| left.id != deposit.id));
            let loads = entered.map_or(0, |deposit| deposit.amount.div_ceil(load.max(1)));
            let total = cost.saturating_add(1).saturating_add(loads.saturating_mul(CELLS_PER_LOAD));
            if total < best[next].0 {
                let breach = best[cell].1.or(entered.map(|deposit| Breach { first: deposit.id, loads: 0 }));
                best[next] = (total, breach.map(|breach| Breach { loads: breach.loads + loads, ..breach }));
                open.push(Reverse((total, next)));
            }
        }
    }
    None
}
