//! Reads from a unit, its queue of orders in the engine and its target whether an order has ended, and how.

use fieldcraft_game::{Failure, Status, Task, Tick, UnitId};
use fieldcraft_raster::Point;

use super::{Job, Stage, foundation};
use crate::news::{EngineOrder, State};
use crate::view::{Known, Presence, View};

/// How long a unit may walk or build and get nowhere: 30 s.
pub(super) const STUCK_AFTER: Tick = 150;
/// How far a walker must get in that time, in cells.
const HEADWAY: f64 = 1.0;
/// How near to the end of its route a unit has arrived, in cells. The engine stops one at 3 if others are in its way.
const ARRIVED: f64 = 4.0;

/// `None` while it runs.
pub(super) fn ending(job: &mut Job, actor: &Known, view: &View) -> Option<Status> {
    let unless = |goes_on: bool, cause| (!goes_on).then_some(Status::Failed(cause));
    let just_sent = job.stage == Stage::Sent;
    let ended = match job.task {
        Task::Go { .. } if actor.has_order(EngineOrder::Walk) => None,
        Task::Go { ref route, .. } => {
            unless(has_arrived(actor, *route.last()?, view), Failure::NoRoute).or(Some(Status::Done))
        }
        Task::Hold { .. } => return None,
        Task::Gather { deposit } => gathering(actor, view.get(deposit)?, just_sent),
        Task::Build { kind, site } => {
            job.site = job.site.or_else(|| Some(foundation(view, kind, site)?.unit.id));
            let Some(site) = job.site else { return Some(Status::Failed(Failure::SiteBlocked)) };
            // The site is paid for, so the order has been taken whatever the builder does.
            mending(actor, site, EngineOrder::Repair, view, |it| !it.unit.unfinished).filter(|_| !just_sent)
        }
        Task::Repair { target } => mending(actor, target, EngineOrder::Repair, view, |it| is_whole(it, view)),
        Task::Heal { target } => mending(actor, target, EngineOrder::Heal, view, |it| is_whole(it, view)),
        Task::Attack { target } => fighting(actor, view.get(target)?, view, Status::Done),
        Task::Capture { target } => {
            fighting(actor, view.get(target)?, view, Status::Failed(Failure::TargetLost))
        }
        Task::Garrison { .. } if actor.unit.absent => Some(Status::Done),
        Task::Garrison { host } => match view.get(host).filter(|host| view.owns(host)) {
            Some(host) => unless(actor.has_order_on(EngineOrder::Garrison, host), Failure::NoRoom),
            None => Some(Status::Failed(Failure::TargetLost)),
        },
        Task::Ungarrison => unless(!actor.unit.absent, Failure::NoRoom).or(Some(Status::Done)),
        Task::Train { .. } | Task::TrainMany { .. } if actor.sighting.making.is_some() => None,
        Task::Train { .. } | Task::TrainMany { .. } => {
            unless(!just_sent, Failure::NotAllowed).or(Some(Status::Done))
        }
        Task::Research { upgrade } if view.upgrades.contains(&upgrade) => Some(Status::Done),
        Task::Research { .. } => unless(actor.sighting.making.is_some(), Failure::NotAllowed),
        _ => Some(Status::Done),
    };
    ended.or_else(|| stalled(job, actor, view).map(Status::Failed))
}

/// A route may end inside a building or a mine.
fn has_arrived(actor: &Known, goal: Point, view: &View) -> bool {
    let gap = |it: &Known, point| {
        let footprint = view.upgraded.kind(it.unit.kind).footprint;
        it.unit.position.distance(point) - footprint.radius()
    };
    gap(actor, goal) <= ARRIVED
        || view
            .with_presence(Presence::InSight)
            .any(|it| gap(it, goal) <= 0.0 && gap(it, actor.unit.position) <= ARRIVED)
}

/// The engine moves on to like deposits nearby, and hands in the last load when there are none.
fn gathering(actor: &Known, deposit: &Known, just_sent: bool) -> Option<Status> {
    if actor.has_order(EngineOrder::Gather) || actor.has_order(EngineOrder::ReturnResource) {
        return None;
    }
    Some(match deposit.presence {
        Presence::Destroyed => Status::Done,
        Presence::Remembered => Status::Failed(Failure::TargetLost),
        Presence::InSight if just_sent => Status::Failed(Failure::NoRoom),
        // It has a load, and nowhere to take it.
        Presence::InSight if actor.unit.amount > 0 => Status::Failed(Failure::TargetLost),
        Presence::InSight => Status::Failed(Failure::NoRoom),
    })
}

fn is_whole(target: &Known, view: &View) -> bool {
    // The rules' hit points are rounded at each upgrade, and the engine's are not.
    !target.unit.unfinished && target.unit.hit_points + 1 >= view.upgraded.kind(target.unit.kind).hit_points
}

fn mending(
    actor: &Known,
    target: UnitId,
    order: EngineOrder,
    view: &View,
    is_done: impl Fn(&Known) -> bool,
) -> Option<Status> {
    match view.get(target).filter(|target| view.owns(target) && !target.unit.absent) {
        None => Some(Status::Failed(Failure::TargetLost)),
        Some(target) if is_done(target) => Some(Status::Done),
        Some(target) => (!actor.has_order_on(order, target)).then_some(Status::Failed(Failure::NoRoute)),
    }
}

fn fighting(actor: &Known, target: &Known, view: &View, if_destroyed: Status) -> Option<Status> {
    let kind = view.upgraded.kind(target.unit.kind);
    // A killed animal lives on as a carcass.
    if target.presence == Presence::Destroyed || view.book.template(target.unit.kind).health.is_none() {
        Some(if_destroyed)
    } else if view.owns(target) {
        Some(Status::Done)
    } else if kind.is_mobile() && target.presence == Presence::Remembered {
        Some(Status::Failed(Failure::TargetLost))
    } else {
        (!actor.has_order_on(EngineOrder::Attack, target)).then_some(Status::Failed(Failure::NoRoute))
    }
}

/// The engine never gives up on a walk that is jammed, or on a site that someone stands on.
fn stalled(job: &mut Job, actor: &Known, view: &View) -> Option<Failure> {
    let worked_on = actor.sighting.orders.first().and_then(|order| view.get(view.id_of(order.1)?));
    let site = worked_on.filter(|it| it.unit.unfinished && view.owns(it));
    let progress = site.map_or(0.0, |site| site.unit.progress);
    let cause = match actor.sighting.state {
        State::Walking => Some(Failure::Stuck),
        State::Repairing if site.is_some() => Some(Failure::SiteBlocked),
        _ => None,
    };
    if cause.is_none() || actor.unit.position.distance(job.mark.0) > HEADWAY || progress != job.mark.1 {
        job.mark = (actor.unit.position, progress, view.tick);
    }
    cause.filter(|_| view.tick - job.mark.2 >= STUCK_AFTER)
}
