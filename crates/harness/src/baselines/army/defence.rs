//! Meets the enemies who come near the player's buildings.

use fieldcraft_game::{Stance, Task, Unit};
use fieldcraft_raster::Point;

use super::fight::engage;
use crate::baselines::pick::{is_within, least, nearest};
use crate::baselines::roles::{is_armed, longest_range};
use crate::baselines::turn::Turn;

/// Soldiers leave their work until they are so many times as strong as the raiders.
const OVERMATCH: f64 = 3.0;
/// A defence that is not so many times as strong is pressed.
const SAFE_ODDS: f64 = 1.3;
/// The odds at which soldiers begin a fight, and at which they give one up. Below them they wait for more.
const ODDS_TO_BEGIN: f64 = 0.95;
const ODDS_TO_GO_ON: f64 = 0.6;
/// What civilians count for against their power, since few of them get at the enemy.
const MILITIA: f64 = 0.6;
/// How far a soldier comes to defend, in spans.
const EARSHOT: f64 = 5.0;

#[derive(Default)]
pub(super) struct Defence {
    pub is_pressed: bool,
    /// Where the raiders are, if they are the stronger.
    pub breach: Option<Point>,
    /// Whether the defenders have taken the fight.
    pub is_fighting: bool,
}

pub(super) fn defend(turn: &mut Turn, was_fighting: bool) -> Defence {
    let (span, roles) = (turn.roles.span, turn.roles);
    let buildings: Vec<_> = turn.buildings().collect();
    let is_near = |foe: &Unit, own: &Unit| {
        is_within(foe.position, own.position, span + turn.kind(own).footprint.radius())
    };
    let raiders: Vec<_> = (turn.foes.iter().copied())
        .filter(|foe| is_armed(turn.kind(foe)) && !turn.atlas.is_shunned(foe.id))
        .filter(|foe| buildings.iter().any(|own| is_near(foe, own)))
        .filter(|foe| !turn.atlas.is_under_guns(turn.rules, foe.position, 0.0))
        .collect();
    let sheltered: Vec<_> = turn.own.iter().copied().filter(|unit| unit.inside.is_some()).collect();
    let Some(first) = raiders.first() else {
        sheltered.into_iter().for_each(|unit| turn.give(unit, Task::Ungarrison));
        return Defence::default();
    };
    let comrades =
        turn.foes.iter().filter(|foe| raiders.iter().any(|it| is_within(it.position, foe.position, span)));
    let threat = turn.power(comrades.copied());
    let towers =
        buildings.iter().filter(|own| !own.unfinished && raiders.iter().any(|foe| is_near(foe, own)));
    // Raiders can keep out of a tower's range, so it counts for little.
    let mut called = turn.power(towers.copied()).min(threat) / 4.0;

    let mut matched: Vec<_> = (turn.free_units().into_iter())
        .filter_map(|unit| {
            let foe = nearest(raiders.iter().copied().filter(|foe| turn.can_hit(unit, foe)), unit.position)?;
            let (distance, is_soldier) =
                (unit.position.distance(foe.position), roles.is_soldier[unit.kind.0]);
            let is_called = distance < if is_soldier { EARSHOT * span } else { span };
            (is_called && !roles.is_siege[unit.kind.0]).then_some((distance, unit, foe))
        })
        .collect();
    matched.sort_by(|one, other| one.0.total_cmp(&other.0));
    let (soldiers, civilians): (Vec<_>, Vec<_>) =
        matched.into_iter().partition(|it| roles.is_soldier[it.1.kind.0]);
    let garrison = sheltered.iter().copied().filter(|unit| roles.is_soldier[unit.kind.0]);
    let strength = called + turn.power(soldiers.iter().map(|it| it.1).chain(garrison));
    let militia = MILITIA * turn.power(civilians.iter().map(|it| it.1));
    let odds = if was_fighting { ODDS_TO_GO_ON } else { ODDS_TO_BEGIN };
    let is_fighting = strength + militia >= odds * threat || !turn.can_recruit();

    for unit in sheltered {
        let is_safe = !raiders.iter().any(|foe| is_within(foe.position, unit.position, span));
        if is_fighting || (is_safe && !roles.is_soldier[unit.kind.0]) {
            turn.give(unit, Task::Ungarrison);
        }
    }
    if is_fighting {
        let civilians = civilians.into_iter().filter(|_| strength < SAFE_ODDS * threat);
        for (_, unit, foe) in soldiers.into_iter().chain(civilians) {
            if turn.kind(unit).gathering.is_none() || called <= OVERMATCH * threat {
                called += turn.power([unit]);
                turn.draft(unit);
                engage(unit, foe, turn);
            }
        }
    } else {
        turn.free_units().into_iter().for_each(|unit| take_shelter(unit, &raiders, &buildings, turn));
    }
    let breach = (strength < threat).then_some(first.position);
    Defence { is_pressed: strength < SAFE_ODDS * threat, breach, is_fighting }
}

/// Gets `unit` into a building or else back to home, if it is a soldier or the `raiders` are about to reach it.
fn take_shelter(unit: &Unit, raiders: &[&Unit], buildings: &[&Unit], turn: &mut Turn) {
    let (span, is_soldier) = (turn.roles.span, turn.roles.is_soldier[unit.kind.0]);
    if matches!(turn.task(unit), Some(Task::Garrison { .. })) {
        return turn.draft(unit);
    }
    let Some(foe) = nearest(raiders.iter().copied(), unit.position) else { return };
    let is_close = turn.gap(unit, foe) < longest_range(turn.kind(foe)) + span / 4.0;
    if !is_close && (!is_soldier || turn.kind(unit).gathering.is_some()) {
        return;
    }
    let has_room = |host: &&Unit| {
        let entering = Task::Garrison { host: host.id };
        let guests =
            turn.own.iter().filter(|it| it.inside == Some(host.id) || turn.task(it) == Some(&entering));
        turn.kind(host).admits(turn.kind(unit))
            && !host.unfinished
            && !turn.atlas.is_shunned(host.id)
            && is_within(host.position, unit.position, 2.0 * span)
            && turn.kind(host).garrison.as_ref().is_some_and(|it| guests.count() < it.capacity as usize)
    };
    let host = least(buildings.iter().copied().filter(has_room), |host| {
        host.position.distance(unit.position)
            - if is_soldier && is_armed(turn.kind(host)) { span } else { 0.0 }
    });
    // Behind home, so that the raiders must pass its guns.
    let home = turn.atlas.home.unwrap_or(unit.position);
    let refuge = turn.atlas.footing(home.towards(foe.position, -span / 2.0), span);
    match host {
        Some(host) => turn.give(unit, Task::Garrison { host: host.id }),
        None if !is_within(refuge, unit.position, span / 2.0) => turn.send(unit, refuge, Stance::Press),
        None if is_close && turn.can_hit(unit, foe) => engage(unit, foe, turn),
        None => turn.send(unit, refuge, Stance::Engage),
    }
    turn.draft(unit);
}
