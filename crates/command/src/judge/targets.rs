//! What to attack, and at what odds.

use fieldcraft_game::{Kind, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::enemy::{Enemy, EnemyGroup};
use super::opposition::{Errand, odds_at};
use super::race::would_lose_race;
use super::siege;
use super::squad::Squad;
use crate::pick::least;
use crate::world::roles::is_armed;
use crate::world::situation::Situation;

/// How many of the nearest buildings are weighed, and how many of the nearest groups.
const MOST_BUILDINGS: usize = 5;
const MOST_GROUPS: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Target {
    /// The building, or a unit of the group.
    pub id: UnitId,
    pub at: Point,
    pub odds: f64,
}

struct Candidate {
    id: UnitId,
    at: Point,
    errand: Errand,
    /// The time that it takes to get there and destroy it, as a walk, over what that is worth.
    remoteness: f64,
}

/// The handiest target that `squad` attacks at `needed` odds or better, or else the one with the best odds.
pub(crate) fn choose(
    situation: &Situation,
    squad: &Squad,
    enemy: &Enemy,
    needed: f64,
    shunned: &[UnitId],
) -> Option<Target> {
    let (rules, settings) = (situation.own_rules, &situation.doctrine.attack);
    let force = squad.force(situation).packed();
    let is_allowed = |it: &Candidate| !shunned.contains(&it.id) && !situation.limits.forbids(it.at);
    let handiest = |found: &mut dyn Iterator<Item = Candidate>, most: usize| {
        let mut found: Vec<Candidate> =
            found.filter(is_allowed).filter(|it| it.remoteness.is_finite()).collect();
        found.sort_by(|a, b| a.remoteness.total_cmp(&b.remoteness));
        found.truncate(most);
        found
    };
    let prize = |unit: &Unit| {
        let razing = squad.speed * siege::ticks_to_take(situation, &force, unit);
        let kind = situation.kind(unit);
        let value = if situation.is_vital_building(kind) || kind.is_mobile() {
            1.0
        } else {
            settings.lesser_target_share
        };
        let remoteness = (unit.position.distance(squad.centre) + settings.razing_share * razing) / value;
        Candidate { id: unit.id, at: unit.position, errand: Errand::Raze, remoteness }
    };
    let rated = |fits: fn(&Kind) -> bool| {
        situation.enemies_where(fits).map(|seen| (&seen.unit, prize(&seen.unit))).collect::<Vec<_>>()
    };
    let buildings = rated(Kind::is_building);
    let has_anchor = (buildings.iter())
        .any(|(unit, it)| situation.kind(unit).is_anchor() && is_allowed(it) && it.remoteness.is_finite());
    let known = |found: Vec<(&Unit, Candidate)>| {
        // What will fall with his anchor is left alone, but for a fort that is soon silenced, unless no anchor can be got at.
        let mut worthwhile = found
            .into_iter()
            .filter(|(unit, it)| {
                !(has_anchor && situation.kind(unit).decays())
                    || is_armed(situation.kind(unit))
                        && it.remoteness <= squad.speed * f64::from(situation.ticks(settings.diversion_beats))
            })
            .map(|it| it.1);
        handiest(&mut worthwhile, MOST_BUILDINGS)
    };
    let roaming: Vec<&EnemyGroup> =
        enemy.groups.iter().filter(|group| group.has_soldiers && group.seen == situation.tick).collect();
    let must_fight = !situation.can_grow() && would_lose_race(situation, squad, &roaming, 1.0);
    let mut candidates = if must_fight { Vec::new() } else { known(buildings) };
    let least_worth = match () {
        () if must_fight => roaming.iter().map(|it| it.worth).fold(0.0, f64::max) * settings.quarry_share,
        () if candidates.is_empty() => 0.0,
        () => settings.quarry_share * force.worth(rules),
    };
    let quarry =
        enemy.groups.iter().filter(|it| it.worth >= least_worth && (it.has_soldiers || least_worth == 0.0));
    let hunt = |group: &EnemyGroup| Candidate {
        id: group.leader,
        at: group.centre,
        errand: Errand::Fight,
        remoteness: group.centre.distance(squad.centre),
    };
    candidates.extend(handiest(&mut quarry.map(hunt), MOST_GROUPS));
    if candidates.is_empty() {
        candidates = known(rated(Kind::is_mobile));
    }
    let weighed = candidates.into_iter().map(|Candidate { id, at, errand, remoteness }| {
        let detour = situation.survey.distance(squad.centre, at) - squad.centre.distance(at);
        (
            Target { id, at, odds: odds_at(situation, &force, (squad.centre, at), errand, enemy) },
            remoteness + detour,
        )
    });
    let (good, poor): (Vec<_>, Vec<_>) = weighed.partition(|(target, _)| target.odds >= needed);
    let rout = situation.doctrine.army.rout_odds;
    least(good.into_iter(), |(target, remoteness)| remoteness / target.odds.min(rout))
        .or_else(|| least(poor.into_iter(), |(target, _)| -target.odds))
        .map(|(target, _)| target)
}
