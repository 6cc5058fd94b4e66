//! Sends a squad in: soldiers at the enemy, siege at his buildings, and healers and the unarmed behind them.

use fieldcraft_game::{Kind, Stance, Task, Territory, Unit};
use fieldcraft_raster::Point;

use crate::blackboard::Blackboard;
use crate::judge::{Contact, Squad};
use crate::pick::{least, nearest};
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

/// Has a squad that nobody stands against destroy or take `target`. Soldiers deal first with whoever is beside them.
pub(super) fn storm(situation: &Situation, squad: &Squad, target: &Unit, board: &mut Blackboard) {
    let (prize, span) = (situation.kind(target), situation.roles.span);
    let captures = is_quicker_to_capture(situation, squad, target);
    let in_sight = situation
        .enemies_where(Kind::is_mobile)
        .filter(|seen| seen.tick == situation.tick)
        .map(|seen| &seen.unit);
    let is_about =
        |unit: &&Unit| unit.position.distance(squad.centre) <= squad.extent + span && unit.id != target.id;
    let others: Vec<&Unit> = in_sight.filter(is_about).take(MOST_BYSTANDERS).collect();
    for unit in &squad.members {
        let kind = situation.kind(unit);
        let notice = situation.spans(situation.doctrine.attack.bystander_spans);
        let hittable = others
            .iter()
            .filter(|it| it.position.distance(unit.position) <= notice && can_hurt(situation, kind, it));
        if let Some(other) = nearest(unit.position, hittable, |it| it.position) {
            board.roster.send(unit.id, vec![other.position], Stance::Engage, span / 2.0);
        } else if captures && kind.can_capture(prize) {
            board.roster.order(unit.id, Task::Capture { target: target.id });
        } else if can_hurt(situation, kind, target) {
            board.roster.order(unit.id, Task::Attack { target: target.id });
        } else {
            support(situation, squad, unit, target.position, board);
        }
    }
}

/// The most enemies about a target that are looked at.
const MOST_BYSTANDERS: usize = 48;

fn can_hurt(situation: &Situation, kind: &Kind, target: &Unit) -> bool {
    situation.rules.best_weapon(kind, None, situation.kind(target)).is_some()
}

fn is_quicker_to_capture(situation: &Situation, squad: &Squad, target: &Unit) -> bool {
    let (prize, rules) = (situation.kind(target), situation.own_rules);
    // What must stand on its owner's ground goes back to him.
    let stays_ours = prize.site.territory != Territory::Own || prize.territory > 0.0;
    let Some(points) = prize.capture_points.as_ref().filter(|_| stays_ours && !target.unfinished) else {
        return false;
    };
    let kinds = squad.members.iter().map(|unit| rules.kind(unit.kind)).filter(|kind| kind.can_capture(prize));
    let health = f64::from(target.hit_points) / f64::from(prize.hit_points.max(1));
    let guests = prize
        .garrison
        .as_ref()
        .map_or(0.0, |it| situation.doctrine.forecast.manned_share * f64::from(it.capacity));
    let rate = kinds.filter_map(|kind| kind.capturing.as_ref()).map(|it| it.rate).sum::<f64>()
        * points.haste(health)
        - points.regeneration
        - guests * points.garrison_regeneration;
    points.points * (1.0 - target.captured) * squad.force(situation).damage_rate(rules, prize)
        < rate * f64::from(target.hit_points)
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
