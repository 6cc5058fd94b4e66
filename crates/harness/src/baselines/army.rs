//! What each baseline does with its fighters.

use std::collections::BTreeSet;

use fieldcraft_game::{Aim, Stance, Task, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::search::Search;
use super::{Baseline, Turn, is_fighter, nearest};

/// An enemy this many cells from a building is attacking it.
const ALARM_DISTANCE: f64 = 24.0;
/// A guard answers an alarm up to this many cells away.
const GUARD_REACH: f64 = 45.0;
/// How far from its post a guard goes to fight, in cells.
const GUARD_LEASH: f64 = 8.0;
/// A destination is changed once the enemy is this many cells from it.
const STALE_DISTANCE: f64 = 6.0;
/// The longest that a body waits to form, and that a turtle stays at home in a game with no time limit.
const MUSTER_TIME: Tick = 400;
const ENDLESS_PATIENCE: Tick = 4000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Army {
    home: Option<Point>,
    search: Search,
    /// The fighters that have been sent to attack.
    attackers: BTreeSet<UnitId>,
    /// Where the next wave is forming, and since when.
    muster: Option<(Point, Tick)>,
}

impl Army {
    pub fn note_failure(&mut self, task: &Task) {
        if let Task::Go { route, .. } = task {
            route.iter().for_each(|point| self.search.give_up_on(*point));
        }
    }

    pub fn run(&mut self, turn: &mut Turn) {
        let fighters: Vec<_> = turn.own.iter().copied().filter(|unit| is_fighter(turn.kind(unit))).collect();
        let Some(middle) = centre_of(&turn.own) else { return };
        let home = *self.home.get_or_insert(middle);
        self.search.update(home, turn);
        self.attackers.retain(|id| turn.seen.unit(*id).is_some());
        let enemies: Vec<_> = turn.seen.units.iter().filter(|unit| turn.start.is_enemy(unit.owner)).collect();
        let threats: Vec<_> =
            enemies.iter().copied().filter(|unit| turn.kind(unit).weapon.is_some()).collect();
        let (attackers, guards): (Vec<_>, Vec<_>) =
            fighters.iter().partition(|unit| self.attackers.contains(&unit.id));
        self.keep_guard(&guards, &threats, turn);
        let body = centre_of(&attackers);
        for unit in attackers {
            if turn.style == Baseline::Kite && step_back(unit, &threats, turn) {
                continue;
            }
            let from = body.filter(|_| turn.style != Baseline::Rush).unwrap_or(unit.position);
            let building = nearest(self.search.buildings.values(), from);
            let mobile = || nearest(enemies.iter().copied(), from);
            let target = if turn.start.rules.aim == Aim::DestroyAll {
                mobile().or(building)
            } else {
                building.or_else(mobile)
            };
            if let Some(point) = target.map(|target| target.position).or(self.search.next_point()) {
                advance(unit, point, turn);
            }
        }
    }

    /// Has `guards` defend until there are enough of them, or it is late enough, to go as a wave.
    fn keep_guard(&mut self, guards: &[&Unit], threats: &[&Unit], turn: &mut Turn) {
        let Some(middle) = centre_of(guards) else { return };
        let buildings: Vec<_> =
            turn.own.iter().copied().filter(|unit| turn.kind(unit).is_building()).collect();
        let late = turn.seen.tick >= turn.start.rules.time_limit.map_or(ENDLESS_PATIENCE, |limit| limit / 3);
        let ready = match turn.style {
            Baseline::Rush => guards.len() >= 6 || late,
            Baseline::Kite => guards.len() >= 5 || late,
            _ => late && (guards.len() >= 6 || self.attackers.is_empty()),
        };
        if ready {
            let spot = nearest(guards.iter().copied(), middle).map_or(middle, |unit| unit.position);
            let (point, since) = *self.muster.get_or_insert((spot, turn.seen.tick));
            let spread = ALARM_DISTANCE / 2.0 + (guards.len() as f64).sqrt();
            let formed = guards.iter().all(|unit| unit.position.distance(point) < spread);
            if turn.style == Baseline::Rush
                || buildings.is_empty()
                || formed
                || turn.seen.tick > since + MUSTER_TIME
            {
                self.attackers.extend(guards.iter().map(|unit| unit.id));
                self.muster = None;
            } else {
                guards.iter().for_each(|unit| advance(unit, point, turn));
            }
            return;
        }
        let near_base = |threat: &&Unit| {
            buildings.iter().any(|own| own.position.distance(threat.position) < ALARM_DISTANCE)
        };
        let raiders: Vec<_> = threats.iter().copied().filter(near_base).collect();
        for unit in guards {
            match nearest(raiders.iter().copied(), unit.position) {
                Some(raider) if raider.position.distance(unit.position) < GUARD_REACH => {
                    advance(unit, raider.position, turn)
                }
                _ if matches!(turn.task(unit), Some(Task::Hold { .. })) => {}
                _ => {
                    turn.give(unit, Task::Hold { post: post_for(unit, &buildings, turn), leash: GUARD_LEASH })
                }
            }
        }
    }
}

/// Where `unit` is, unless that is in the way of the gatherers or far from every building.
fn post_for(unit: &Unit, buildings: &[&Unit], turn: &Turn) -> Point {
    let Some(base) = nearest(buildings.iter().copied(), unit.position) else { return unit.position };
    let mine =
        nearest(turn.seen.units.iter().filter(|other| turn.kind(other).deposit.is_some()), base.position);
    match mine {
        Some(mine) => base.position.towards(mine.position, -GUARD_LEASH),
        None => base.position.towards(unit.position, base.position.distance(unit.position).min(GUARD_LEASH)),
    }
}

fn advance(unit: &Unit, point: Point, turn: &mut Turn) {
    let going = matches!(turn.task(unit), Some(Task::Go { route, stance: Stance::Engage, .. })
        if route.iter().all(|end| end.distance(point) < STALE_DISTANCE));
    if !going {
        turn.give(unit, Task::Go { route: vec![point], arrive_at: None, stance: Stance::Engage });
    }
}

/// Takes `unit` away from the nearest threat for the first half of its reloading. Says whether it did.
fn step_back(unit: &Unit, threats: &[&Unit], turn: &mut Turn) -> bool {
    let kind = turn.kind(unit);
    let (Some(weapon), None) = (&kind.weapon, unit.mode) else { return false };
    let Some(threat) =
        nearest(threats.iter().copied().filter(|_| unit.cooldown * 2 > weapon.cooldown), unit.position)
    else {
        return false;
    };
    let theirs = turn.kind(threat).weapon_in(threat.mode).map_or(0.0, |weapon| weapon.range);
    let gap = kind.footprint.gap(unit.position, turn.kind(threat).footprint, threat.position);
    let helps = theirs <= weapon.range && gap < theirs + kind.speed;
    if helps {
        let back = unit.position.towards(threat.position, -kind.speed * f64::from(weapon.cooldown) / 2.0);
        turn.give(unit, Task::Go { route: vec![back], arrive_at: None, stance: Stance::Press });
    }
    helps
}

fn centre_of(units: &[&Unit]) -> Option<Point> {
    let sum = units.iter().fold(Point::default(), |sum, unit| sum + unit.position);
    (!units.is_empty()).then(|| sum * (1.0 / units.len() as f64))
}
