//! Where a fighting unit stands, and in which mode.
//!
//! A unit closes to just inside its range of the nearest threat and gives ground to one that it outranges. A group
//! of them therefore spreads into an arc, where all can fire and few can be reached.

use fieldcraft_game::{Action, Failure, Mode, UnitId};
use fieldcraft_raster::Point;

use super::agent::{Agent, Walk, Wish};
use super::scene::Scene;
use super::shape::{Shape, turned};
use super::trip::{Advice, Searches, head_for};

/// Ticks between looks for a nearer foe.
const LOOK_PERIOD: u64 = 4;
/// Cells beyond its longest range at which a unit takes notice of an enemy.
const NOTICE: f64 = 4.0;
/// The share of its range by which a unit closes in, so that friends behind it can fire too.
const DEPTH: f64 = 0.12;

/// How far beyond its foe's range a unit steps to reload, in cells, and how many ticks early it is back.
const RELOAD_ROOM: f64 = 4.0;
const RELOAD_LEAD: f64 = 2.0;
/// The cosine and sine of each turn about a foe that is tried in search of a spot to fire from.
const SIDESTEPS: [(f64, f64); 5] =
    [(1.0, 0.0), (0.98, 0.199), (0.921, 0.389), (0.825, 0.565), (0.697, 0.717)];

/// The ground on which a unit may fight.
#[derive(Clone, Copy)]
pub(super) struct Leash {
    pub post: Point,
    pub length: f64,
}

impl Leash {
    fn allows(leash: Option<Self>, point: Point) -> bool {
        leash.is_none_or(|leash| leash.post.distance(point) <= leash.length)
    }
}

/// The mode in which unit `index` shoots farthest, if it has one that it may use.
fn long_mode<'a>(index: usize, scene: &Scene<'a>) -> Option<(usize, &'a Mode, f64)> {
    let kind = scene.kind(index);
    let ordinary = kind.weapon.as_ref().map_or(0.0, |weapon| weapon.range);
    let ranges =
        kind.modes.iter().enumerate().filter_map(|(n, mode)| Some((n, mode, mode.weapon.as_ref()?.range)));
    ranges
        .filter(|(_, mode, range)| *range > ordinary && scene.owns_all(&mode.needs))
        .max_by(|a, b| a.2.total_cmp(&b.2))
}

/// Whether unit `index` is there to fight, and does not merely carry a weapon.
fn is_threat(index: usize, scene: &Scene) -> bool {
    scene.weapon(index).is_some() && scene.kind(index).gathering.is_none()
}

/// The enemy that `agent` should place itself against: the nearest threat, or else the nearest of any kind.
pub(super) fn find_foe(agent: &mut Agent, leash: Option<Leash>, scene: &Scene) -> Option<usize> {
    let index = agent.index;
    let kept = agent.foe.and_then(|id| scene.index_of(id));
    if !scene.is_turn(index, LOOK_PERIOD) && kept.is_some() == agent.foe.is_some() {
        return kept;
    }
    let (kind, at) = (scene.kind(index), scene.units[index].position);
    let range = kind.weapon.as_ref()?.range;
    let notice = match long_mode(index, scene) {
        Some((_, mode, range)) => range + NOTICE + f64::from(mode.switch_time) * kind.speed,
        None => (range + NOTICE)
            .max(kind.sight)
            .max(leash.map_or(0.0, |leash| range + leash.length.min(kind.sight))),
    };
    let mut best = (true, f64::MAX, None);
    scene.enemies_near(at, notice + scene.radius(index), |enemy| {
        let (gap, harmless) = (scene.gap(index, enemy), !is_threat(enemy, scene));
        if gap <= notice && (harmless, gap) < (best.0, best.1) {
            best = (harmless, gap, Some(enemy));
        }
    });
    agent.foe = best.2.map(|enemy| scene.units[enemy].id);
    best.2
}

/// Goes after `target`, but turns on a threat that is about to be in range.
pub(super) fn attack(agent: &mut Agent, target: UnitId, scene: &Scene, searches: &mut Searches) -> Wish {
    let index = agent.index;
    let seen = scene.index_of(target);
    let shape =
        seen.map(|seen| scene.shapes[seen]).or_else(|| scene.map.structure(target).map(|known| known.shape));
    let Some(weapon) = scene.weapon(index).filter(|_| seen.is_none_or(|seen| scene.is_enemy(seen))) else {
        return agent.fail(Failure::NotAllowed);
    };
    let Some(shape) = shape else { return vanished(agent, scene) };
    agent.progress.last_seen = Some(shape.centre);
    let pressing = |foe: &usize| {
        let theirs = scene.weapon(*foe).map_or(0.0, |weapon| weapon.range);
        is_threat(*foe, scene) && scene.gap(index, *foe) <= weapon.range.max(theirs) + 1.0
    };
    if let Some(foe) = find_foe(agent, None, scene).filter(pressing).or(seen)
        && let Some(wish) = engage(agent, foe, None, scene, searches)
    {
        return wish;
    }
    if let Some(wish) = pack_up(agent, scene) {
        return wish;
    }
    match head_for(agent, shape.grown(scene.radius(index) + weapon.range / 2.0), scene, searches) {
        Advice::Walk(walk) => Wish::Walk(walk),
        Advice::Arrived => Wish::Stand,
        Advice::NoNearer => agent.fail(Failure::NoRoute),
        Advice::Stuck => agent.fail(Failure::Stuck),
    }
}

/// Ends an attack whose target is not to be seen: it is dead unless it could have slipped into the fog.
fn vanished(agent: &mut Agent, scene: &Scene) -> Wish {
    let (at, sight) = (scene.units[agent.index].position, scene.kind(agent.index).sight);
    let in_plain_view = |spot: Point| {
        at.distance(spot) < sight && (!scene.rules.walls_block_sight || scene.map.misses_walls(at, spot, 0.5))
    };
    match agent.progress.last_seen {
        Some(spot) if !scene.rules.fog || in_plain_view(spot) => agent.finish(),
        _ => agent.fail(Failure::TargetLost),
    }
}

/// What `agent` does about `foe`, or `None` if it cannot get at it.
pub(super) fn engage(
    agent: &mut Agent,
    foe: usize,
    leash: Option<Leash>,
    scene: &Scene,
    searches: &mut Searches,
) -> Option<Wish> {
    let (index, at) = (agent.index, scene.units[agent.index].position);
    if scene.speed(index) == 0.0 {
        return stay_dug_in(agent, foe, leash, scene);
    }
    let settled = agent.progress.rest.is_some() || Leash::allows(leash, at);
    if let Some(mode) = mode_to_meet(index, foe, scene).filter(|_| settled) {
        return Some(switch(agent, Some(mode), scene));
    }
    let (weapon, gap, there) = (scene.weapon(index)?, scene.gap(index, foe), scene.units[foe].position);
    let theirs = scene.weapon(foe).filter(|_| is_threat(foe, scene)).map(|weapon| weapon.range);
    let outranges = theirs.is_some_and(|theirs| theirs < weapon.range && scene.speed(foe) > 0.0);
    let margin = scene.speed(foe) + if outranges { 0.1 } else { DEPTH * weapon.range };
    let best_gap = (weapon.range - margin).max(weapon.range / 2.0).max(weapon.min_range);
    if let Some(wish) = reload_out_of_range(index, foe, leash, scene).filter(|_| settled) {
        agent.trip = None;
        return Some(wish);
    }
    let can_hit = gap <= weapon.range && scene.has_line_of_fire(at, there);
    if can_hit && gap <= best_gap + 0.05 {
        let back = at.towards(there, gap - best_gap);
        let gives_ground = (outranges || gap < weapon.min_range) && best_gap - gap > 0.05;
        if gives_ground && Leash::allows(leash, at.towards(there, -scene.speed(index))) {
            agent.trip = None;
            return Some(Wish::Walk(Walk { toward: back, exact: true, pace: 1.0 }));
        }
        return settled.then_some(Wish::Stand);
    }
    let standoff = if gap <= weapon.range && !can_hit { scene.speed(index) } else { best_gap };
    let goal: Shape = scene.shapes[foe].grown(scene.radius(index) + standoff);
    let next = at.towards(there, if standoff < best_gap { 1.0 } else { gap - standoff });
    if !Leash::allows(leash, next) {
        return (can_hit && settled).then_some(Wish::Stand);
    }
    let goal = match firing_spot(index, foe, goal, scene) {
        Some(spot) => spot,
        None if leash.is_some() && weapon.range > NOTICE => {
            return (can_hit && settled).then_some(Wish::Stand);
        }
        None => goal,
    };
    match head_for(agent, goal, scene, searches) {
        Advice::Walk(walk) => Some(Wish::Walk(walk)),
        _ => can_hit.then_some(Wish::Stand),
    }
}

/// `goal` if unit `index` can walk straight to it; else a spot in range of `foe` on this side of what is in the way.
fn firing_spot(index: usize, foe: usize, goal: Shape, scene: &Scene) -> Option<Shape> {
    let (at, radius, there) = (scene.units[index].position, scene.radius(index), scene.units[foe].position);
    let straight = goal.nearest(at);
    let mut has_room = true;
    scene.map.walls_near(straight, radius, |wall| has_room &= wall.gap(straight) >= radius);
    if has_room
        && scene.map.misses_walls(at, straight, radius / 2.0)
        && scene.has_line_of_fire(straight, there)
    {
        return Some(goal);
    }
    let ring = scene.shapes[foe].grown(radius + scene.weapon(index)?.range * (1.0 - DEPTH / 2.0));
    let turns = SIDESTEPS.into_iter().flat_map(|(cos, sin)| [(cos, sin), (cos, -sin)]);
    let mut spots = turns.map(|(cos, sin)| ring.nearest(there + turned(at - there, cos, sin) * 2.0));
    let spot = spots
        .find(|&spot| scene.map.is_clear(at, spot, radius * 0.9) && scene.has_line_of_fire(spot, there))?;
    Some(Shape::disc(spot, 0.0))
}

/// Takes a unit that has fired out of the range of an equal foe, and has it back by the time it can fire again.
///
/// That spoils the enemy's aim, and leaves the front to friends who are loaded.
fn reload_out_of_range(index: usize, foe: usize, leash: Option<Leash>, scene: &Scene) -> Option<Wish> {
    let (unit, speed) = (&scene.units[index], scene.speed(index));
    let (range, theirs) =
        (scene.weapon(index)?.range, scene.weapon(foe).filter(|_| is_threat(foe, scene))?.range);
    let can_afford = range + speed * (f64::from(unit.cooldown) - RELOAD_LEAD);
    let (gap, wanted) = (scene.gap(index, foe), can_afford.min(theirs + RELOAD_ROOM));
    if unit.cooldown == 0 || theirs < range || range < RELOAD_ROOM || can_afford <= theirs || gap > can_afford
    {
        return None;
    }
    let back = unit.position.towards(scene.units[foe].position, gap - wanted);
    let steps_back = wanted - gap > 0.05 && Leash::allows(leash, unit.position.towards(back, speed));
    Some(if steps_back { Wish::Walk(Walk { toward: back, exact: true, pace: 1.0 }) } else { Wish::Stand })
}

/// Cells a tick by which `foe` is coming nearer to unit `index`.
fn closing_speed(index: usize, foe: usize, scene: &Scene) -> f64 {
    let enemy = &scene.units[foe];
    enemy.velocity.dot((scene.units[index].position - enemy.position).direction())
}

/// The longer-ranged mode to take now, if `foe` will be in its range, and not yet too close, when it is ready.
fn mode_to_meet(index: usize, foe: usize, scene: &Scene) -> Option<usize> {
    let (number, mode, range) = long_mode(index, scene)?;
    let gap_then = scene.gap(index, foe) - closing_speed(index, foe, scene) * f64::from(mode.switch_time);
    let too_close = 2.0 * mode.weapon.as_ref()?.min_range;
    let worthwhile = is_threat(foe, scene) && (too_close..=range).contains(&gap_then);
    let clear = || scene.has_line_of_fire(scene.units[index].position, scene.units[foe].position);
    (worthwhile && scene.units[index].mode != Some(number) && clear()).then_some(number)
}

/// Keeps a unit that cannot move in its mode for as long as it has targets or they are coming.
fn stay_dug_in(agent: &mut Agent, foe: usize, leash: Option<Leash>, scene: &Scene) -> Option<Wish> {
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
    let is_standoff =
        leash.is_some() && gap > weapon.range && scene.speed(foe) == 0.0 && is_threat(foe, scene);
    if coming || is_standoff || idle_for <= weapon.cooldown + mode.switch_time / 2 {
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

fn switch(agent: &mut Agent, mode: Option<usize>, scene: &Scene) -> Wish {
    agent.last_target = scene.tick;
    Wish::Do(Action::SwitchMode { mode })
}
