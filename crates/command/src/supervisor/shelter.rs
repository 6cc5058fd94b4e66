//! Takes gatherers away from raiders whom nobody at hand can stop: into a building if one is near, and else on the run.

use fieldcraft_game::{Stance, Task, Unit, UnitId};
use fieldcraft_raster::Point;

use crate::blackboard::Blackboard;
use crate::journal::{Decision, counted};
use crate::judge::{Enemy, EnemyGroup, Force};
use crate::pick::{least, nearest};
use crate::roster::Owner;
use crate::sites::refuge;
use crate::world::situation::Situation;

/// The groups that may still be where they were seen, and that the soldiers by them would not beat. A fort is too slow to count.
fn feared<'a>(situation: &Situation, enemy: &'a Enemy) -> Vec<&'a EnemyGroup> {
    let (settings, span) = (&situation.doctrine.defence, situation.roles.span);
    let is_feared = |group: &&EnemyGroup| {
        let guards = situation
            .soldiers()
            .filter(|it| !it.absent && it.position.distance(group.centre) <= group.reach + 1.5 * span);
        let ours = || Force::of(situation.rules, guards);
        group.has_soldiers
            && group.spread(situation.tick) <= situation.spans(settings.fear_spans)
            && ours().odds(&group.force, situation) < settings.safe_odds
    };
    enemy.groups.iter().filter(is_feared).collect()
}

/// The ground that is no place to work: each a centre and a radius.
pub(super) fn dangers(situation: &Situation, enemy: &Enemy) -> Vec<(Point, f64)> {
    let berth = situation.spans(situation.doctrine.defence.safe_spans);
    feared(situation, enemy).into_iter().map(|group| (group.centre, group.reach + berth)).collect()
}

/// Sends gatherers to shelter, if they can, towards `help`, and lets them out again once it is safe.
pub(super) fn review(situation: &Situation, enemy: &Enemy, help: Point, board: &mut Blackboard) {
    let (settings, is_on) = (&situation.doctrine.defence, situation.doctrine.supervises(|it| it.evacuate));
    let is_fought = board.roster.held_by(Owner::Militia).next().is_some();
    let raiders = if is_on && !is_fought { feared(situation, enemy) } else { Vec::new() };
    let was_quiet = board.roster.held_by(Owner::Sheltering).next().is_none();
    let held = board.roster.held_by(Owner::Sheltering).filter_map(|id| situation.unit(id));
    let exposed = board.units(Owner::Gathering, situation).filter(|_| !raiders.is_empty());
    let (mut running, mut entering) = (Vec::new(), Vec::new());
    for unit in held.chain(exposed).collect::<Vec<_>>() {
        let is_sheltering = board.roster.owner(unit.id) == Some(Owner::Sheltering);
        let gap = |group: &EnemyGroup| group.distance_from(unit.position) - group.reach;
        let danger =
            least(raiders.iter(), |it| gap(it)).filter(|it| gap(it) <= situation.spans(settings.safe_spans));
        match (danger, unit.inside.and_then(|host| situation.unit(host))) {
            (_, Some(host)) if should_leave(situation, host, enemy) => {
                board.roster.order(unit.id, Task::Ungarrison)
            }
            (_, Some(_)) => {}
            (None, None) if is_sheltering => board.roster.release(unit.id),
            (Some(group), None) if !is_sheltering || board.roster.task(unit.id).is_none() => {
                let can_outrun = situation.kind(unit).speed >= settings.flight_share * group.speed;
                let host = host_for(situation, unit, group, board);
                let is_close = is_sheltering || gap(group) <= situation.spans(settings.danger_spans);
                // The walk to a door takes time, and is not away from them.
                let enters = host.is_some() && (is_close || group.is_closing_on(unit.position));
                if enters || is_close && can_outrun {
                    board.roster.lease(unit.id, Owner::Sheltering);
                    if host.is_some() { &mut entering } else { &mut running }.push(unit.id);
                    let run = || Task::Go {
                        route: vec![refuge(situation, unit.position, group, help)],
                        arrive_at: None,
                        stance: Stance::Press,
                    };
                    board.roster.order(unit.id, host.map_or_else(run, |host| Task::Garrison { host }));
                }
            }
            _ => {}
        }
    }
    for (decision, units, whither) in
        [(Decision::Evacuate, running, "out of range"), (Decision::Garrison, entering, "into shelter")]
    {
        if was_quiet && !units.is_empty() {
            let what = format!("Takes {} {whither}", counted(units.len(), "gatherer"));
            board.decide(decision, what, "raiders are coming whom they cannot fight").about(units);
        }
    }
}

fn is_falling(situation: &Situation, host: &Unit) -> bool {
    let health = f64::from(host.hit_points) / f64::from(situation.kind(host).hit_points.max(1));
    health.min(1.0 - host.captured) < situation.doctrine.defence.falling_share
}

fn should_leave(situation: &Situation, host: &Unit, enemy: &Enemy) -> bool {
    let near =
        situation.kind(host).footprint.radius() + situation.spans(situation.doctrine.defence.safe_spans);
    let is_about = |it: &EnemyGroup| {
        it.has_soldiers && it.seen == situation.tick && it.distance_from(host.position) <= it.reach + near
    };
    is_falling(situation, host) || !enemy.groups.iter().any(is_about)
}

/// The nearest building that has room for `unit`, if it can get there past the `raiders`.
fn host_for(situation: &Situation, unit: &Unit, raiders: &EnemyGroup, board: &Blackboard) -> Option<UnitId> {
    let has_room = |host: &&Unit| {
        let enters = |it: &&&Unit| {
            it.inside == Some(host.id) || board.roster.task(it.id) == Some(&Task::Garrison { host: host.id })
        };
        let capacity = situation.kind(host).garrison.as_ref().map_or(0, |it| it.capacity as usize);
        situation.own.iter().filter(enters).count() < capacity
    };
    let hosts = situation.own_where(|kind| kind.is_building() && kind.admits(situation.kind(unit)));
    let is_near = |host: &&Unit| {
        host.position.distance(unit.position) <= raiders.distance_from(host.position) + situation.roles.span
    };
    let sound = hosts
        .filter(|host| !is_falling(situation, host) && !situation.limits.reserved_units.contains(&host.id));
    nearest(unit.position, sound.filter(is_near).filter(has_room), |host| host.position).map(|host| host.id)
}
