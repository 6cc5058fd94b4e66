//! Keeps builders on the building sites, and mends what matters.

use fieldcraft_game::{MakerFate, Task, Unit};

use super::purse::{free_builders, nearest_builder};
use crate::baselines::pick::is_within;
use crate::baselines::roles::is_armed;
use crate::baselines::turn::Turn;

/// A site gets builders until it would be finished in this share of a horizon.
const BUILDING_TIME: f64 = 0.5;
/// The most of the free units that one site takes, as a share and as a number.
const MOST_SHARE: f64 = 0.2;
const MOST_BUILDERS: u32 = 5;
/// A building with less of its hit points than this is mended.
const WORN: f64 = 0.7;

pub(super) fn staff(turn: &mut Turn) {
    let fixtures: Vec<_> = turn.own.iter().copied().filter(|unit| !turn.kind(unit).is_mobile()).collect();
    for site in fixtures {
        let kind = turn.kind(site);
        let (trades, wanted) = match (&kind.repair, kind.crew) {
            (_, Some(crew)) if site.unfinished && kind.maker == MakerFate::Busy => {
                let most = ((MOST_SHARE * turn.free_units().len() as f64) as u32)
                    .clamp(1, MOST_BUILDERS)
                    .min(crew.most);
                let work_left = f64::from(kind.build_time) * (1.0 - site.progress);
                let is_enough =
                    |&count: &u32| work_left / crew.factor(count) <= BUILDING_TIME * turn.roles.horizon;
                (&kind.made_by, (1..most).find(is_enough).unwrap_or(most))
            }
            (Some(repair), _)
                if !site.unfinished && turn.health(site) < WORN && (is_armed(kind) || kind.depot) =>
            {
                (&repair.by, 1)
            }
            _ => continue,
        };
        let is_near = |foe: &&Unit| is_within(foe.position, site.position, turn.roles.span);
        if builders_on(site, turn) < wanted
            && !turn.atlas.is_shunned(site.id)
            && !turn.foes.iter().filter(|foe| turn.roles.is_soldier[foe.kind.0]).any(is_near)
            && !turn.atlas.is_under_guns(turn.rules, site.position, 0.0)
            && let Some(builder) = nearest_builder(free_builders(trades, turn), site.position, turn)
        {
            turn.give(builder, Task::Repair { target: site.id });
        }
    }
}

fn builders_on(site: &Unit, turn: &Turn) -> u32 {
    let works_here = |task: &Task| match *task {
        Task::Build { kind, site: at } => kind == site.kind && is_within(at, site.position, 1.0),
        Task::Repair { target } => target == site.id,
        _ => false,
    };
    turn.tasks.values().filter(|(task, _)| works_here(task)).count() as u32
}
