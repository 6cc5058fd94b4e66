//! Which of the enemy's buildings a wave goes for, and how it takes one.

use fieldcraft_game::{Kind, Task, Territory, Unit};
use fieldcraft_raster::Point;

use crate::baselines::pick::{is_within, least};
use crate::baselines::roles::{damage_rate, is_armed, longest_range};
use crate::baselines::turn::Turn;

/// The share of its hit points that a wave will lose to take one building.
const BEARABLE_LOSS: f64 = 0.5;
/// The share of an enemy's garrison that is taken to be filled.
const MANNING: f64 = 0.6;

/// A building to go for.
pub(super) struct Objective<'a> {
    pub building: &'a Unit,
    by_capture: bool,
    /// Whether it can be taken at a bearable loss.
    pub is_feasible: bool,
}

/// Whether `kind` holds ground by itself. What stands on another's ground goes back to them if it is captured.
fn is_seat(kind: &Kind) -> bool {
    kind.territory > 0.0 && kind.site.territory != Territory::Own
}

/// The best building for `members`, who are near `core`. One that is feasible comes before any that is not.
pub(super) fn choose<'a>(members: &[&Unit], core: Point, turn: &Turn<'a>) -> Option<Objective<'a>> {
    let mut counts: Vec<(&Unit, f64)> = Vec::new();
    for &unit in members {
        match counts.iter_mut().find(|(like, _)| like.kind == unit.kind) {
            Some((_, count)) => *count += 1.0,
            None => counts.push((unit, 1.0)),
        }
    }
    let known = turn.atlas.enemy_buildings.iter().filter(|unit| !turn.atlas.is_shunned(unit.id));
    let objectives: Vec<_> = known.filter_map(|building| assess(building, &counts, turn)).collect();
    let strongholds: Vec<_> = objectives.iter().filter(|it| !it.is_feasible).map(|it| it.building).collect();
    let covered = objectives.into_iter().map(|mut objective| {
        let covers = |guns: &&Unit| turn.gap(guns, objective.building) < longest_range(turn.kind(guns)) / 2.0;
        objective.is_feasible &= !strongholds.iter().any(covers);
        objective
    });
    least(covered, |objective| {
        let kind = turn.kind(objective.building);
        let urgency = match () {
            () if is_seat(kind) => 3.0,
            () if is_armed(kind) && !objective.building.unfinished => 1.5,
            () if turn.rules.aim.is_vital(kind) => 1.0,
            () => 0.3,
        };
        let walk = objective.building.position.distance(core) + turn.roles.span;
        walk / urgency * if objective.is_feasible { 1.0 } else { 1e6 }
    })
}

/// How `building` would be taken by so many of each kind of unit, if it can be at all.
fn assess<'a>(building: &'a Unit, counts: &[(&Unit, f64)], turn: &Turn) -> Option<Objective<'a>> {
    let (kind, rules) = (turn.kind(building), turn.rules);
    let sum = |number: &dyn Fn(&Kind) -> f64| -> f64 {
        counts.iter().map(|(unit, count)| count * number(turn.kind(unit))).sum()
    };
    let guests = kind.garrison.as_ref().map_or(0.0, |garrison| MANNING * f64::from(garrison.capacity));
    let damage = sum(&|unit| damage_rate(rules, unit, kind)) - kind.regeneration;
    let razing = f64::from(building.hit_points.max(1)) / damage.max(0.0);
    let stays_taken = is_seat(kind) || kind.site.territory != Territory::Own;
    let capture = kind.capture_points.as_ref().filter(|_| stays_taken).map_or(f64::INFINITY, |points| {
        let taken =
            sum(&|unit| unit.capturing.as_ref().filter(|_| unit.can_capture(kind)).map_or(0.0, |it| it.rate));
        let regained = points.regeneration + guests * points.garrison_regeneration;
        points.points * (1.01 - building.captured)
            / (taken * points.haste(turn.health(building)) - regained).max(0.0)
    });
    let time = razing.min(capture);
    let volley = 1.0 + kind.garrison.as_ref().map_or(0.0, |garrison| guests * garrison.firepower);
    let fire = if building.unfinished { 0.0 } else { volley * sum(&|unit| damage_rate(rules, kind, unit)) };
    let loss = time * fire / sum(&|_| 1.0) / sum(&|unit| f64::from(unit.hit_points));
    time.is_finite().then_some(Objective {
        building,
        by_capture: capture < razing,
        is_feasible: loss < BEARABLE_LOSS,
    })
}

impl Objective<'_> {
    /// How far from its centre a unit is safe from it.
    pub fn standoff(&self, turn: &Turn) -> f64 {
        let kind = turn.kind(self.building);
        kind.footprint.radius() + longest_range(kind) + turn.roles.span / 2.0
    }

    /// Sets `unit` on it, if the unit is near and has a way to. Says whether it did.
    pub fn assault(&self, unit: &Unit, turn: &mut Turn) -> bool {
        let target = self.building.id;
        let is_near = is_within(unit.position, self.building.position, self.standoff(turn) + turn.roles.span);
        if !is_near || turn.seen.unit(target).is_none() {
            return false;
        }
        if self.by_capture && turn.kind(unit).can_capture(turn.kind(self.building)) {
            turn.give(unit, Task::Capture { target });
        } else if turn.can_hit(unit, self.building) {
            turn.give(unit, Task::Attack { target });
        } else {
            return false;
        }
        true
    }
}
