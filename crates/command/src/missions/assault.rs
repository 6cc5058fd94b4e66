//! Sends a squad in: soldiers at the enemy, siege at his buildings, and healers and the unarmed behind them.

use fieldcraft_game::{Kind, Stance, Task, Unit, UnitId};
use fieldcraft_raster::Point;

use crate::blackboard::Blackboard;
use crate::judge::{Contact, Squad, places_round, should_capture};
use crate::pick::{least, nearest, sorted_by_distance};
use crate::world::roles::{is_armed, worth};
use crate::world::situation::Situation;

/// Sends each soldier at the enemy nearest to it. Those who can hurt only buildings go on to the `target`.
pub(super) fn charge(
    situation: &Situation,
    squad: &Squad,
    contact: &Contact,
    target: Option<&Unit>,
    board: &mut Blackboard,
) {
    let slack = contact.reach / 3.0 + situation.roles.body;
    for unit in &squad.members {
        let kind = situation.kind(unit);
        let is_near = |it: &&Unit| {
            it.position.distance(squad.centre) <= 2.0 * squad.extent && can_hurt(situation, kind, it)
        };
        let foe = nearest(unit.position, contact.marks_for(situation, kind), |&at| at);
        if let Some(foe) = foe.filter(|_| situation.roles.fights_in_the_field(situation.rules, kind)) {
            board.roster.send(unit.id, vec![foe], Stance::Engage, slack);
        } else if let Some(target) = target.filter(is_near) {
            board.roster.order(unit.id, Task::Attack { target: target.id });
        } else {
            support(situation, squad, unit, contact.foremost, board);
        }
    }
}

/// Has a squad that nobody stands against destroy or take `target`. Whoever is beside it draws off only as many as
/// will rout him.
pub(super) fn storm(situation: &Situation, squad: &Squad, target: &Unit, board: &mut Blackboard) {
    let span = situation.roles.span;
    let (captors, engine) = (captors(situation, squad, target), foremost_engine(situation, squad, target));
    let in_sight = situation
        .enemies_where(Kind::is_mobile)
        .filter(|seen| seen.tick == situation.tick)
        .map(|seen| &seen.unit);
    let is_about =
        |unit: &&Unit| unit.position.distance(squad.centre) <= squad.extent + span && unit.id != target.id;
    let others: Vec<&Unit> = in_sight.filter(is_about).take(MOST_BYSTANDERS).collect();
    // For each of those, the worth of the soldiers that he has yet to draw.
    let rout = situation.doctrine.army.rout_odds;
    let mut wanted: Vec<f64> = others.iter().map(|it| rout * worth(situation.kind(it))).collect();
    let notice = situation.spans(situation.doctrine.attack.bystander_spans);
    for unit in &squad.members {
        let kind = situation.kind(unit);
        let hittable = (0..others.len()).filter(|&index| {
            wanted[index] > 0.0
                && others[index].position.distance(unit.position) <= notice
                && can_hurt(situation, kind, others[index])
        });
        if let Some(index) = nearest(unit.position, hittable, |&index| others[index].position) {
            wanted[index] -= worth(kind);
            board.roster.send(unit.id, vec![others[index].position], Stance::Engage, span / 2.0);
        } else if captors.contains(&unit.id) {
            board.roster.order(unit.id, Task::Capture { target: target.id });
        } else if let Some(engine) = engine.filter(|it| !is_on_a_par(situation, unit, it, target)) {
            let post = engine.position.towards(target.position, -notice / 2.0);
            if board.roster.task(unit.id).is_some() || unit.position.distance(post) > notice {
                board.roster.send(unit.id, vec![post], Stance::Engage, notice);
            }
        } else if can_hurt(situation, kind, target) {
            board.roster.order(unit.id, Task::Attack { target: target.id });
        } else {
            support(situation, squad, unit, target.position, board);
        }
    }
}

/// Those who are to capture `target`, if that is the quicker means. As many go as can get at it, and they are those who
/// would harm it least, since the harm that the others do hastens the capture.
fn captors(situation: &Situation, squad: &Squad, target: &Unit) -> Vec<UnitId> {
    if !should_capture(situation, &squad.force(situation), target) {
        return Vec::new();
    }
    let able =
        squad.members.iter().copied().filter(|it| situation.kind(it).can_capture(situation.kind(target)));
    let able = sorted_by_distance(able.collect(), target.position);
    let harm = |unit: &Unit| {
        if situation.roles.is_ranged(situation.kind(unit)) { harm(situation, unit, target) } else { 0.0 }
    };
    let is_near = |unit: &Unit| unit.position.distance(target.position) <= squad.reach + squad.extent;
    let mut ranked: Vec<_> = able.into_iter().map(|unit| (!is_near(unit), harm(unit), unit.id)).collect();
    ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let places = situation.doctrine.attack.captor_ratio * places_round(situation, target);
    ranked.iter().take(places.ceil() as usize).map(|&(.., id)| id).collect()
}

/// The siege engine nearest to an armed `target`, if engines would do most of the harm. The rest then keep behind it,
/// so as neither to stand under fire before it comes nor to be in its way.
fn foremost_engine<'a>(situation: &Situation, squad: &Squad<'a>, target: &Unit) -> Option<&'a Unit> {
    if !is_armed(situation.kind(target)) {
        return None;
    }
    let harms: Vec<_> = squad.present().map(|unit| (unit, harm(situation, unit, target))).collect();
    let par = situation.doctrine.attack.escort_share * harms.iter().map(|it| it.1).reduce(f64::max)?;
    let engines = harms.iter().filter(|it| it.1 >= par);
    let [theirs, all] = [engines.clone().map(|it| it.1).sum::<f64>(), harms.iter().map(|it| it.1).sum()];
    nearest(target.position, engines.map(|it| it.0), |it| it.position).filter(|_| 2.0 * theirs >= all)
}

/// Whether `unit` does enough harm to `target` to count beside `engine`.
fn is_on_a_par(situation: &Situation, unit: &Unit, engine: &Unit, target: &Unit) -> bool {
    harm(situation, unit, target) >= situation.doctrine.attack.escort_share * harm(situation, engine, target)
}

fn harm(situation: &Situation, unit: &Unit, target: &Unit) -> f64 {
    let rules = situation.own_rules;
    rules.best_weapon(rules.kind(unit.kind), unit.mode, situation.kind(target)).map_or(0.0, |it| it.1)
}

/// The most enemies about a target that are looked at.
const MOST_BYSTANDERS: usize = 48;

fn can_hurt(situation: &Situation, kind: &Kind, target: &Unit) -> bool {
    situation.rules.best_weapon(kind, None, situation.kind(target)).is_some()
}

/// Keeps `unit` behind the squad, as seen from the `front`. A healer tends whoever is worst hurt, if the engine will not.
fn support(situation: &Situation, squad: &Squad, unit: &Unit, front: Point, board: &mut Blackboard) {
    let (kind, span) = (situation.kind(unit), situation.roles.span);
    let health = |it: &&&Unit| f64::from(it.hit_points) / f64::from(situation.kind(it).hit_points.max(1));
    let needs_care = |it: &&&Unit| {
        it.id != unit.id
            && health(it) < 1.0
            && it.position.distance(unit.position) <= span
            && kind.can_heal(situation.kind(it))
    };
    let patients = squad.members.iter().filter(|_| !situation.skills.heals && kind.healing.is_some());
    if matches!(board.roster.task(unit.id), Some(Task::Heal { .. })) {
        return;
    }
    if let Some(patient) = least(patients.filter(needs_care), health) {
        return board.roster.order(unit.id, Task::Heal { target: patient.id });
    }
    let behind = kind.healing.as_ref().map_or(span, |it| it.range) / 2.0;
    let post = squad.centre.towards(front, -behind);
    if !matches!(board.roster.task(unit.id), Some(Task::Hold { post: old, .. }) if old.distance(post) <= behind)
    {
        board.roster.order(unit.id, Task::Hold { post, leash: 2.0 * behind });
    }
}
