//! Gatherers who fight while raiders are among our buildings and the soldiers at hand are too few.

use fieldcraft_game::Unit;

use super::evacuation::EVACUEES;
use crate::Topic;
use crate::army::bands::{SKIRMISH_REACH, fight_scale};
use crate::army::squad::{force_of, send, take_nearest};
use crate::army::threats::Threat;
use crate::forecast::OPEN_GROUND;
use crate::journal::counted;
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::roles::is_fighter;
use crate::world::situation::{Situation, least};

/// Gatherers called to arms. They go back to work when the threat is gone.
pub(super) const MILITIA: Owner = Owner::Squad(0);
/// The odds that the militia is made up to. An even fight will do, since each gatherer called up stops earning.
const MILITIA_ODDS: f64 = 0.95;

/// Calls the nearest gatherers to arms until the defenders at hand should win, or sends them back to work.
pub(super) fn call_militia(situation: &Situation, threats: &[Threat], staff: &mut Staff) {
    let scale = fight_scale(situation);
    let is_urgent = |threat: &&Threat| {
        threat.gap <= (scale / 3.0).max(if threat.band.has_soldiers { 2.0 } else { 1.0 })
            && situation.survey.joins(threat.band.centre, threat.building.position)
    };
    let Some(threat) = least(threats.iter().filter(is_urgent), |threat| threat.gap) else {
        return disband(staff);
    };
    let (rules, at) = (situation.rules, threat.band.nearest_to(threat.building.position));
    let at_hand = |unit: &&Unit| is_at_hand(situation, unit, threat);
    let (mut gatherers, defenders): (Vec<&Unit>, Vec<&Unit>) =
        (situation.own_where(is_fighter).filter(at_hand))
            .filter(|unit| ![Some(Owner::Job), Some(EVACUEES)].contains(&staff.roster.owner(unit.id)))
            .partition(|unit| staff.roster.owner(unit.id) == Some(Owner::Gathering));
    let everyone = force_of(situation, defenders.iter().chain(&gatherers).copied());
    if threat.band.reach >= SKIRMISH_REACH
        && everyone.odds(&threat.band.force, rules, OPEN_GROUND) < MILITIA_ODDS
    {
        // They would be shot down on the way, to no purpose.
        return disband(staff);
    }
    let mut ours = force_of(situation, defenders);
    let mut drafted = Vec::new();
    for unit in take_nearest(&mut gatherers, at, usize::MAX) {
        if ours.odds(&threat.band.force, rules, OPEN_GROUND) >= MILITIA_ODDS {
            break;
        }
        ours.add(unit.kind, 1.0);
        staff.roster.lease(unit.id, MILITIA);
        drafted.push(unit.id);
    }
    if !drafted.is_empty() {
        let what = format!("Calls {} to arms", counted(drafted.len(), "gatherer"));
        staff.record(Topic::Supervisor, what, "the defenders at hand are too weak").about(drafted).at(at);
    }
    staff
        .roster
        .held_by(MILITIA)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|unit| send(unit, at, scale / 3.0, staff));
}

/// Whether `unit` is near enough to take part in the fight against `threat`.
pub(super) fn is_at_hand(situation: &Situation, unit: &Unit, threat: &Threat) -> bool {
    unit.position.distance(threat.band.nearest_to(threat.building.position))
        <= 2.0 * fight_scale(situation) + 4.0
}

fn disband(staff: &mut Staff) {
    staff.roster.held_by(MILITIA).collect::<Vec<_>>().into_iter().for_each(|unit| staff.roster.release(unit));
}
