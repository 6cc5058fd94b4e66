//! How a force takes a building from the enemy, and how long that takes.

use fieldcraft_game::{Action, Kind, KindId, Unit};

use super::force::Force;
use crate::world::experience::{Experience, Trial};
use crate::world::situation::Situation;

/// How many can stand beside `building` at once.
pub(crate) fn places_round(situation: &Situation, building: &Unit) -> f64 {
    let girth = std::f64::consts::TAU * (situation.kind(building).footprint.radius() + situation.roles.body);
    (situation.doctrine.forecast.ring_share * girth / situation.roles.body).max(1.0)
}

/// The ticks in which `force` would destroy `building`.
fn razing_ticks(situation: &Situation, force: &Force, building: &Unit) -> f64 {
    let rules = situation.own_rules;
    let rate = |id: KindId, mode| {
        let (_, rate) = rules.best_weapon(rules.kind(id), mode, situation.kind(building))?;
        Some((rate, !situation.roles.is_ranged(rules.kind(id))))
    };
    f64::from(building.hit_points) / force.crowded_rate(places_round(situation, building), rate)
}

/// The capture points that `force` takes from `building` in a tick, if there are so many `places` beside it.
fn capture_rate(situation: &Situation, force: &Force, building: &Unit, places: f64) -> f64 {
    force.crowded_rate(places, |id, _| {
        let kind = situation.own_rules.kind(id);
        kind.capturing
            .as_ref()
            .filter(|_| kind.can_capture(situation.kind(building)))
            .map(|it| (it.rate, true))
    })
}

/// How many are inside `building`. Until that has been sounded, they are taken to fill the `manned` share of its room.
pub(super) fn guests(situation: &Situation, building: &Unit, manned: f64) -> f64 {
    let room = situation.kind(building).garrison.as_ref().map_or(0.0, |it| f64::from(it.capacity));
    situation.experience.guests.get(&building.id).copied().unwrap_or(manned * room)
}

/// The ticks in which `force` would capture `building`, if it can.
fn capturing_ticks(situation: &Situation, force: &Force, building: &Unit, manned: f64) -> Option<f64> {
    let kind = situation.kind(building);
    let points = kind.capture_points.as_ref().filter(|_| !building.unfinished)?;
    let rate = capture_rate(situation, force, building, places_round(situation, building))
        * points.haste(health(situation, building))
        - points.regeneration
        - guests(situation, building, manned) * points.garrison_regeneration;
    (rate > 0.0).then(|| points.points * (1.0 - building.captured) / rate)
}

/// The same, if he would not get it back by holding the ground round it.
fn lasting_capture_ticks(situation: &Situation, force: &Force, building: &Unit) -> Option<f64> {
    let reverts =
        situation.kind(building).decays() && situation.enemies_where(Kind::is_anchor).next().is_some();
    capturing_ticks(situation, force, building, situation.doctrine.forecast.manned_share).filter(|_| !reverts)
}

/// How long a `fort` would stand against `force`, as a share of the time that razing it takes. An assault that fails is
/// dear, so the fort is taken to be full until it is known not to be.
pub(super) fn endurance(situation: &Situation, force: &Force, fort: &Unit) -> f64 {
    let capturing = capturing_ticks(situation, force, fort, 1.0);
    capturing.map_or(1.0, |ticks| (ticks / razing_ticks(situation, force, fort)).min(1.0))
}

pub(crate) fn should_capture(situation: &Situation, force: &Force, building: &Unit) -> bool {
    lasting_capture_ticks(situation, force, building)
        .is_some_and(|ticks| ticks < razing_ticks(situation, force, building))
}

/// The ticks in which `force` would take `building` from him for good, by the quicker means.
pub(super) fn ticks_to_take(situation: &Situation, force: &Force, building: &Unit) -> f64 {
    let razing = razing_ticks(situation, force, building);
    lasting_capture_ticks(situation, force, building).filter(|&ticks| ticks < razing).unwrap_or(razing)
}

/// Works out how many are inside each building that we are capturing, from how much faster it recovers than if empty.
pub(super) fn sound_garrisons(situation: &Situation, experience: &mut Experience) {
    let (settings, now) = (&situation.doctrine.forecast, situation.tick);
    let in_sight = situation.enemies_where(|kind| kind.garrison.is_some()).filter(|seen| seen.tick == now);
    for building in in_sight.map(|seen| &seen.unit) {
        let kind = situation.kind(building);
        let is_captor = |unit: &&Unit| {
            unit.activity.as_ref().is_some_and(|it| it.action == Action::Capture { target: building.id })
        };
        let captors = Force::of(situation.rules, situation.own.iter().copied().filter(is_captor));
        let rate = capture_rate(situation, &captors, building, f64::INFINITY);
        let points = kind.capture_points.as_ref().filter(|it| it.garrison_regeneration > 0.0 && rate > 0.0);
        let Some((points, garrison)) = points.zip(kind.garrison.as_ref()) else { continue };
        let gone = building.captured * points.points;
        let fresh = Trial { began: now, updated: now, expected: gone };
        let mut trial = situation.experience.trials.get(&building.id).copied().unwrap_or(fresh);
        let gain = rate * points.haste(health(situation, building)) - points.regeneration;
        trial.expected += gain * f64::from(now.saturating_sub(std::mem::replace(&mut trial.updated, now)));
        if situation.has_passed(settings.sounding_beats, trial.began) {
            let room = f64::from(garrison.capacity);
            let shown = (trial.expected - gone) / f64::from(now - trial.began) / points.garrison_regeneration;
            let guests = experience.guests.entry(building.id).or_insert(settings.manned_share * room);
            // A building that makes good all that is taken may have any number more inside.
            let is_proof = gone >= trial.expected / 2.0 || building.captured > settings.sure_captured_share;
            *guests = if is_proof {
                shown
            } else if shown >= *guests {
                room
            } else {
                *guests
            }
            .clamp(0.0, room);
            trial = fresh;
        }
        experience.trials.insert(building.id, trial);
    }
}

fn health(situation: &Situation, building: &Unit) -> f64 {
    (f64::from(building.hit_points) / f64::from(situation.kind(building).hit_points.max(1))).min(1.0)
}
