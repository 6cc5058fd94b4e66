//! When a unit takes a longer-ranged mode, and when it leaves it.

use fieldcraft_game::{Action, Failure, Mode};

use super::agent::{Agent, Wish};
use super::foe::Leash;
use super::scene::Scene;

/// The mode in which unit `index` shoots farthest, if it has one that it may take unasked.
pub(super) fn long_mode<'a>(index: usize, scene: &Scene<'a>) -> Option<(usize, &'a Mode, f64)> {
    let kind = scene.kind(index);
    let ordinary = kind.weapon.as_ref().map_or(0.0, |weapon| weapon.range);
    let ranges =
        kind.modes.iter().enumerate().filter_map(|(n, mode)| Some((n, mode, mode.weapon.as_ref()?.range)));
    ranges
        .filter(|(_, mode, range)| *range > ordinary && !scene.plain && scene.owns_all(&mode.needs))
        .max_by(|a, b| a.2.total_cmp(&b.2))
}

/// Cells a tick by which `foe` is coming nearer to unit `index`.
fn closing_speed(index: usize, foe: usize, scene: &Scene) -> f64 {
    let enemy = &scene.units[foe];
    enemy.velocity.dot((scene.units[index].position - enemy.position).direction())
}

/// The longer-ranged mode to take now, if `foe` will be in its range, and not yet too close, when it is ready.
pub(super) fn mode_to_meet(index: usize, foe: usize, scene: &Scene) -> Option<usize> {
    let (number, mode, range) = long_mode(index, scene)?;
    let gap_then = scene.gap(index, foe) - closing_speed(index, foe, scene) * f64::from(mode.switch_time);
    let too_close = 2.0 * mode.weapon.as_ref()?.min_range;
    let worthwhile = scene.threat(foe, index).is_some()
        && mode.weapon.as_ref()?.can_hit(scene.kind(foe))
        && (too_close..=range).contains(&gap_then);
    let clear = || scene.has_line_of_fire(scene.units[index].position, scene.units[foe].position);
    (worthwhile && scene.units[index].mode != Some(number) && clear()).then_some(number)
}

/// Keeps a unit that cannot move in its mode for as long as it has targets or they are coming.
pub(super) fn stay_dug_in(
    agent: &mut Agent,
    foe: usize,
    leash: Option<Leash>,
    scene: &Scene,
) -> Option<Wish> {
    let (index, unit) = (agent.index, &scene.units[agent.index]);
    let Some(mode) = unit.mode.and_then(|number| scene.kind(index).modes.get(number)) else {
        return Some(Wish::Stand);
    };
    let (weapon, gap) = (mode.weapon.as_ref()?, scene.gap(index, foe));
    if agent.progress.rest.is_none() && !Leash::allows(leash, unit.position) {
        return None;
    }
    let idle_for = scene.tick.saturating_sub(agent.last_target);
    let coming = gap > weapon.range && closing_speed(index, foe, scene) > scene.speed(foe) / 2.0;
    // Whoever walks up to a gun that is dug in is hit first, so a guard leaves that to the enemy.
    let is_standoff = leash.is_some()
        && gap > weapon.range
        && scene.speed(foe) == 0.0
        && scene.threat(foe, index).is_some();
    if (!scene.plain && (coming || is_standoff)) || idle_for <= weapon.cooldown + mode.switch_time / 2 {
        return Some(Wish::Stand);
    }
    let step_in = unit.position.towards(scene.units[foe].position, gap - weapon.range);
    (gap < weapon.range || Leash::allows(leash, step_in)).then(|| switch(agent, None, scene))
}

/// Has a unit that has rested at its post for a while take its longer-ranged mode before an enemy comes.
pub(super) fn dig_in(agent: &mut Agent, scene: &Scene) -> Option<Wish> {
    let (_, since) = agent.progress.rest?;
    let (number, mode, _) = long_mode(agent.index, scene)?;
    let quiet = scene.tick.saturating_sub(since.max(agent.last_target)) >= mode.switch_time;
    (quiet && scene.units[agent.index].mode.is_none()).then(|| switch(agent, Some(number), scene))
}

/// Has a unit that must walk leave a mode in which it cannot.
pub(super) fn pack_up(agent: &mut Agent, scene: &Scene) -> Option<Wish> {
    let rooted = scene.speed(agent.index) == 0.0 && scene.units[agent.index].mode.is_some();
    rooted.then(|| switch(agent, None, scene))
}

/// Carries out an order to change mode.
pub(super) fn switch_as_told(agent: &mut Agent, mode: Option<usize>, scene: &Scene) -> Wish {
    let modes = &scene.kind(agent.index).modes;
    if scene.units[agent.index].mode == mode {
        agent.finish()
    } else if mode.is_none_or(|number| modes.get(number).is_some_and(|mode| scene.owns_all(&mode.needs))) {
        switch(agent, mode, scene)
    } else {
        agent.fail(Failure::NotAllowed)
    }
}

pub(super) fn switch(agent: &mut Agent, mode: Option<usize>, scene: &Scene) -> Wish {
    agent.last_target = scene.tick;
    Wish::Do(Action::SwitchMode { mode })
}
