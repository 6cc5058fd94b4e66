//! Where a fighting unit stands.
//!
//! A unit closes to just inside its range of its foe and gives ground to one that it outranges. A group of them
//! therefore spreads into an arc, where all can fire and few can be reached. A plain unit only closes.

use fieldcraft_game::{Failure, UnitId, Weapon};
use fieldcraft_raster::Point;

use super::agent::{Agent, Walk, Wish};
use super::foe::{self, Leash, NOTICE};
use super::scene::Scene;
use super::shape::{Shape, turned};
use super::siege;
use super::trip::{Advice, Searches, head_for};

/// The share of its range by which a unit closes in, so that friends behind it can fire too.
const DEPTH: f64 = 0.12;
/// By how many bodies a unit may be off the gap that it wants.
const TOLERANCE: f64 = 0.05;
/// How far beyond its foe's range a unit steps to reload, in bodies, and how many beats early it is back.
const RELOAD_ROOM: f64 = 4.0;
const RELOAD_LEAD: f64 = 2.0;
/// The cosine and sine of each turn about a foe that is tried in search of a spot to fire from.
const SIDESTEPS: [(f64, f64); 5] =
    [(1.0, 0.0), (0.98, 0.199), (0.921, 0.389), (0.825, 0.565), (0.697, 0.717)];

/// Goes after `target`, but turns on a threat that is about to be in range.
pub(super) fn attack(agent: &mut Agent, target: UnitId, scene: &Scene, searches: &mut Searches) -> Wish {
    let (index, seen) = (agent.index, scene.index_of(target));
    let Some(known) = scene.locate(target) else {
        return if scene.weapons(index).next().is_some() {
            vanished(agent, scene)
        } else {
            agent.fail(Failure::NotAllowed)
        };
    };
    let kind = scene.rules.kind(known.kind);
    let is_game = known.owner.is_none() && kind.is_mobile() && kind.deposit.is_some();
    let is_prey = is_game && seen.is_none_or(|seen| scene.is_prey(seen));
    if !scene.is_enemy(known.owner) && !is_prey {
        return changed_hands(agent);
    }
    let Some(weapon) = scene.weapon_against(index, kind) else { return agent.fail(Failure::NotAllowed) };
    agent.progress.last_seen = Some(known.shape.centre);
    let is_pressing = |&foe: &usize| {
        let is_near =
            |theirs: &Weapon| scene.gap(index, foe) <= weapon.range.max(theirs.range) + scene.scale.body;
        scene.kind(foe).is_mobile() && scene.threat(foe, index).is_some_and(is_near)
    };
    let threat = if scene.plain { None } else { foe::find(agent, None, &[], scene).filter(is_pressing) };
    if let Some(wish) = threat.or(seen).and_then(|foe| engage(agent, foe, None, scene, searches)) {
        return wish;
    }
    if !scene.kind(index).is_mobile() {
        return agent.fail(Failure::TargetLost);
    }
    close_in(agent, known.shape.grown(scene.radius(index) + weapon.range / 2.0), scene, searches)
}

/// Takes a gatherer within range of `prey`, and keeps it there.
pub(super) fn hunt(agent: &mut Agent, prey: usize, scene: &Scene, searches: &mut Searches) -> Wish {
    let index = agent.index;
    let Some(weapon) = scene.weapon_against(index, scene.kind(prey)) else {
        return agent.fail(Failure::NotAllowed);
    };
    engage(agent, prey, None, scene, searches).unwrap_or_else(|| {
        close_in(agent, scene.shapes[prey].grown(scene.radius(index) + weapon.range / 2.0), scene, searches)
    })
}

fn close_in(agent: &mut Agent, goal: Shape, scene: &Scene, searches: &mut Searches) -> Wish {
    if let Some(wish) = siege::pack_up(agent, scene) {
        return wish;
    }
    match head_for(agent, goal, scene, searches) {
        Advice::Walk(walk) => Wish::Walk(walk),
        Advice::Arrived => Wish::Stand,
        Advice::NoNearer => agent.fail(Failure::NoRoute),
        Advice::Stuck => agent.fail(Failure::Stuck),
    }
}

/// Ends a task whose target is no enemy: it has been won if it was one before.
pub(super) fn changed_hands(agent: &mut Agent) -> Wish {
    if agent.progress.last_seen.is_some() { agent.finish() } else { agent.fail(Failure::NotAllowed) }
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
        return siege::stay_dug_in(agent, foe, leash, scene);
    }
    let settled = agent.progress.rest.is_some() || Leash::allows(leash, at);
    if let Some(mode) = siege::mode_to_meet(index, foe, scene).filter(|_| settled) {
        return Some(siege::switch(agent, Some(mode), scene));
    }
    let weapon = scene.weapon_against(index, scene.kind(foe))?;
    let (gap, there, tolerance) = (scene.gap(index, foe), scene.units[foe].position, scene.cells(TOLERANCE));
    let theirs = scene.threat(foe, index).filter(|_| !scene.plain).map(|weapon| weapon.range);
    let outranges = theirs.is_some_and(|theirs| theirs < weapon.range && scene.speed(foe) > 0.0)
        && weapon.range > scene.scale.body;
    let margin = scene.speed(foe) + if outranges { 2.0 * tolerance } else { DEPTH * weapon.range };
    let best_gap = (weapon.range - margin).max(weapon.range / 2.0).max(weapon.min_range);
    let reloads = |theirs| reload_out_of_range(index, foe, (weapon.range, theirs), leash, scene);
    if let Some(wish) = theirs.filter(|_| settled).and_then(reloads) {
        agent.trip = None;
        return Some(wish);
    }
    let can_hit = gap <= weapon.range && scene.has_line_of_fire(at, there);
    if can_hit && (gap <= best_gap + tolerance || scene.plain) {
        let back = at.towards(there, gap - best_gap);
        let gives_ground = (outranges || gap < weapon.min_range) && best_gap - gap > tolerance;
        if gives_ground && Leash::allows(leash, at.towards(there, -scene.speed(index))) {
            agent.trip = None;
            return Some(Wish::Walk(Walk { toward: back, exact: true, pace: 1.0 }));
        }
        return settled.then_some(Wish::Stand);
    }
    let standoff = if gap <= weapon.range && !can_hit { scene.speed(index) } else { best_gap };
    let goal: Shape = scene.shapes[foe].grown(scene.radius(index) + standoff);
    let next = at.towards(there, if standoff < best_gap { scene.scale.body } else { gap - standoff });
    if !Leash::allows(leash, next) {
        return (can_hit && settled).then_some(Wish::Stand);
    }
    let goal = match firing_spot(index, foe, weapon, goal, scene) {
        Some(spot) => spot,
        None if leash.is_some() && weapon.range > scene.cells(NOTICE) => {
            return (can_hit && settled).then_some(Wish::Stand);
        }
        None => goal,
    };
    match head_for(agent, goal, scene, searches) {
        Advice::Walk(walk) => Some(Wish::Walk(walk)),
        _ if can_hit => Some(Wish::Stand),
        Advice::Arrived => None,
        Advice::NoNearer | Advice::Stuck => {
            foe::resign(agent, scene);
            None
        }
    }
}

/// `goal` if unit `index` can walk straight to it; else a spot in range of `foe` on this side of what is in the way.
fn firing_spot(index: usize, foe: usize, weapon: &Weapon, goal: Shape, scene: &Scene) -> Option<Shape> {
    let (at, radius, there) = (scene.units[index].position, scene.radius(index), scene.units[foe].position);
    let (going, straight) = (scene.going(index), goal.nearest(at));
    if scene.plain
        || (going.ground_allows(at, straight, radius / 2.0, radius)
            && scene.has_line_of_fire(straight, there))
    {
        return Some(goal);
    }
    let ring = scene.shapes[foe].grown(radius + weapon.range * (1.0 - DEPTH / 2.0));
    let turns = SIDESTEPS.into_iter().flat_map(|(cos, sin)| [(cos, sin), (cos, -sin)]);
    let mut spots = turns.map(|(cos, sin)| ring.nearest(there + turned(at - there, cos, sin) * 2.0));
    let spot =
        spots.find(|&spot| going.is_clear(at, spot, radius * 0.9) && scene.has_line_of_fire(spot, there))?;
    Some(Shape::disc(spot, 0.0))
}

/// Takes a unit that has fired out of the range of an equal foe, and has it back by the time it can fire again.
///
/// That spoils the enemy's aim, and leaves the front to friends who are loaded.
fn reload_out_of_range(
    index: usize,
    foe: usize,
    (range, theirs): (f64, f64),
    leash: Option<Leash>,
    scene: &Scene,
) -> Option<Wish> {
    let (unit, speed) = (&scene.units[index], scene.speed(index));
    let (room, lead) = (scene.cells(RELOAD_ROOM), RELOAD_LEAD * f64::from(scene.scale.beat));
    let can_afford = range + speed * (f64::from(unit.cooldown) - lead);
    let (gap, wanted) = (scene.gap(index, foe), can_afford.min(theirs + room));
    if unit.cooldown == 0 || theirs < range || range < room || can_afford <= theirs || gap > can_afford {
        return None;
    }
    let back = unit.position.towards(scene.units[foe].position, gap - wanted);
    let steps_back =
        wanted - gap > scene.cells(TOLERANCE) && Leash::allows(leash, unit.position.towards(back, speed));
    Some(if steps_back { Wish::Walk(Walk { toward: back, exact: true, pace: 1.0 }) } else { Wish::Stand })
}
