//! Takes those who can fight off their work, for as long as the soldiers at hand are too few.

use fieldcraft_game::{Stance, Unit};

use crate::blackboard::Blackboard;
use crate::journal::{Decision, counted};
use crate::judge::{Enemy, Force, Term, Threat, Verdict};
use crate::pick::{least, sorted_by_distance};
use crate::roster::Owner;
use crate::world::roles::is_fighter;
use crate::world::situation::Situation;

/// The soldiers who are gathering.
pub(super) fn at_work<'a>(situation: &Situation<'a>, board: &Blackboard) -> impl Iterator<Item = &'a Unit> {
    board.units(Owner::Gathering, situation).filter(|unit| situation.roles.is_soldier(situation.kind(unit)))
}

/// Calls soldiers from their work into the reserve: `all`, or as many as the threats need. Says whether it called any.
pub(super) fn reservists(situation: &Situation, enemy: &Enemy, all: bool, board: &mut Blackboard) -> bool {
    let mut called: Vec<&Unit> = at_work(situation, board).collect();
    if !all && !called.is_empty() {
        let threats = Threat::all(situation, enemy);
        let Some(worst) = least(threats.iter(), |threat| -threat.group.worth) else { return false };
        let raiders = crate::judge::combined(threats.iter().map(|threat| threat.group));
        let ours = Force::of(situation.rules, board.units(Owner::Reserve, situation));
        called = sorted_by_distance(called, worst.group.centre);
        called.truncate(enough(situation, ours, &called, &raiders, situation.doctrine.defence.picket_odds));
    }
    called.iter().for_each(|unit| board.roster.lease(unit.id, Owner::Reserve));
    if !called.is_empty() {
        let what = format!("Calls {} from work", counted(called.len(), "soldier"));
        board
            .decide(Decision::CallUp, what, "they are needed to fight")
            .about(called.iter().map(|unit| unit.id));
    }
    !called.is_empty()
}

/// How many of `spare`, from the first, bring `force` up to `odds` against `enemy`. All of them, if none do.
pub(super) fn enough(
    situation: &Situation,
    mut force: Force,
    spare: &[&Unit],
    enemy: &Force,
    odds: f64,
) -> usize {
    let mut count = 0;
    // What cannot hit back still has to be killed in time.
    let least_worth = enemy.worth(situation.rules) * odds / situation.doctrine.army.rout_odds;
    while count < spare.len()
        && (force.odds(enemy, situation) < odds || force.worth(situation.rules) < least_worth)
    {
        let more = &spare[count..spare.len().min(count + 1 + count / 4)];
        force.merge(&Force::of(situation.rules, more.iter().copied()), 1.0);
        count += more.len();
    }
    count
}

/// Whether `unit` is near enough to take part in the fight against `threat`.
pub(super) fn is_at_hand(situation: &Situation, unit: &Unit, threat: &Threat) -> bool {
    let settings = &situation.doctrine.defence;
    let near = situation.spans(settings.at_hand_spans) + settings.least_warning_bodies * situation.roles.body;
    unit.position.distance(threat.group.nearest_to(threat.building.position)) <= near
}

/// The workers who could turn out against `threat`.
pub(super) fn volunteers<'a>(
    situation: &Situation<'a>,
    threat: &Threat,
    board: &Blackboard,
) -> Vec<&'a Unit> {
    let workers = [Owner::Militia, Owner::Gathering, Owner::Sheltering]
        .into_iter()
        .flat_map(|it| board.units(it, situation));
    workers.filter(|unit| is_fighter(situation.kind(unit)) && is_at_hand(situation, unit, threat)).collect()
}

/// Calls the nearest workers to arms if that wins the fight and nothing else would, or sends them back to work.
pub(super) fn militia(situation: &Situation, enemy: &Enemy, threats: &[Threat], board: &mut Blackboard) {
    let (settings, roles) = (&situation.doctrine.defence, situation.roles);
    let has_begun = board.roster.held_by(Owner::Militia).next().is_some();
    let is_urgent = |threat: &&Threat| {
        threat.gap
            <= if has_begun { settings.pursuit_ratio } else { 1.0 }
                * (roles.span / 3.0).max(roles.body * if threat.group.has_soldiers { 2.0 } else { 1.0 })
            && situation.survey.joins(threat.group.centre, threat.building.position)
    };
    let Some(threat) = least(threats.iter().filter(is_urgent), |threat| threat.gap) else {
        return board.roster.disband(Owner::Militia);
    };
    let (at, raiders) = (threat.group.nearest_to(threat.building.position), &threat.group.force);
    let is_serving = |unit: &&Unit| {
        matches!(board.roster.owner(unit.id), Some(Owner::Reserve | Owner::Squad(_) | Owner::Militia))
    };
    let serving =
        situation.own_where(is_fighter).filter(is_serving).filter(|it| is_at_hand(situation, it, threat));
    let ours = Force::of(situation.rules, serving).with(&enemy.own_forts_covering(at));
    let mut spare = volunteers(situation, threat, board);
    spare.retain(|unit| board.roster.owner(unit.id) != Some(Owner::Militia));
    let spare = sorted_by_distance(spare, at);
    let everyone = Force::of(situation.rules, spare.iter().copied()).with(&ours);
    let is_caught = spare.first().is_some_and(|unit| situation.kind(unit).speed < threat.group.speed);
    // Against gatherers an even trade loses nothing.
    let needed = if threat.group.has_soldiers { settings.militia_least_odds } else { settings.militia_odds };
    let verdict = Verdict::new(everyone.odds(raiders, situation), needed)
        .with(Term::Hysteresis, has_begun, situation.doctrine.attack.hysteresis_share)
        .with(Term::Cornered, is_caught, settings.caught_share)
        .with(Term::Stake, threat.is_mortal(situation), settings.last_stand_share);
    if !verdict.says_fight() {
        return board.roster.disband(Owner::Militia);
    }
    let called = &spare[..enough(situation, ours, &spare, raiders, settings.militia_odds)];
    called.iter().for_each(|unit| board.roster.lease(unit.id, Owner::Militia));
    if !called.is_empty() {
        let what = format!("Calls {} to arms", counted(called.len(), "gatherer"));
        board
            .decide(Decision::Militia, what, format!("with them {verdict}"))
            .about(called.iter().map(|it| it.id))
            .at(at);
    }
    for unit in board.roster.held_by(Owner::Militia).collect::<Vec<_>>() {
        board.roster.send(unit, vec![at], Stance::Engage, roles.span / 3.0);
    }
}
