//! Turns orders into the engine's commands, once the rules allow them and the stock covers them.

use std::collections::BTreeSet;

use fieldcraft_game::{Failure, Ground, Holdings, Kind, KindId, Stance, Task, Tick, UnitId, UpgradeId};
use fieldcraft_raster::Point;
use serde_json::{Value, json};

use super::{Job, Stage, foundation};
use crate::view::{Known, Presence, View};

/// How long an order waits for stock: 20 s.
pub(super) const STOCK_PATIENCE: Tick = 100;
/// How long it waits for room, which is about as long as a house takes: 60 s.
pub(super) const ROOM_PATIENCE: Tick = 300;
/// The most points of one route that are sent. A longer one is thinned.
const MOST_WAYPOINTS: usize = 32;
/// With a shorter leash, in cells, a unit does not leave its post at all.
const SHORTEST_LEASH: f64 = 1.0;
/// The engine's stance for units that go after what they see. Others keep theirs when told to hold.
const CHASING: &str = "aggressive";

type Dispatched = Result<Stage, Failure>;

/// One turn's commands, and the stock and room that they leave.
pub(super) struct Dispatcher<'a> {
    view: &'a View,
    holding: &'a mut BTreeSet<UnitId>,
    commands: Vec<Value>,
    stock: Vec<u32>,
    room: u32,
    /// Counted when first needed.
    holdings: Option<Holdings>,
    sites: Vec<(KindId, Point)>,
}

fn allowed(condition: bool) -> Result<(), Failure> {
    if condition { Ok(()) } else { Err(Failure::NotAllowed) }
}

impl<'a> Dispatcher<'a> {
    pub fn new(view: &'a View, holding: &'a mut BTreeSet<UnitId>) -> Self {
        let (stock, room) = (view.stock.clone(), view.population.free());
        Self { view, holding, commands: Vec::new(), stock, room, holdings: None, sites: Vec::new() }
    }

    pub fn finish(self) -> Vec<Value> {
        self.commands
    }

    pub fn dispatch(&mut self, actor: &Known, job: &mut Job) -> Dispatched {
        allowed(!actor.unit.unfinished && actor.unit.absent == (job.task == Task::Ungarrison))?;
        if !matches!(job.task, Task::Hold { .. }) && !actor.unit.absent {
            self.release(actor);
        }
        match job.task {
            Task::Go { ref route, stance, .. } => self.go(actor, route, stance)?,
            Task::Hold { post, leash } => self.hold(actor, post, leash)?,
            Task::Gather { deposit } => self.gather(actor, self.target(deposit)?)?,
            Task::Attack { target } => self.attack(actor, self.target(target)?, false)?,
            Task::Capture { target } => self.attack(actor, self.target(target)?, true)?,
            Task::Repair { target } => self.repair(actor, self.friend(target)?)?,
            Task::Heal { target } => {
                let patient = self.friend(target)?;
                allowed(target != actor.unit.id && self.kind(actor).can_heal(self.kind(patient)))?;
                self.send(actor, json!({"type": "heal", "target": patient.entity()}));
            }
            Task::Garrison { host } => self.garrison(actor, self.friend(host)?)?,
            Task::Ungarrison => {
                let host = self.target(actor.unit.inside.ok_or(Failure::NotAllowed)?)?;
                self.send(actor, json!({"type": "unload", "garrisonHolder": host.entity()}));
            }
            Task::Stop => self.halt(actor),
            Task::Build { kind, site } => return self.build(actor, job, kind, site),
            Task::Train { kind } => return self.train(actor, job, kind, 1),
            Task::TrainMany { kind, count } => return self.train(actor, job, kind, count),
            Task::Research { upgrade } => return self.research(actor, job, upgrade),
            _ => return Err(Failure::NotAllowed),
        }
        Ok(Stage::Sent)
    }

    /// What a building has been paid to make, it finishes.
    pub fn halt(&mut self, actor: &Known) {
        if self.kind(actor).is_mobile() && !actor.unit.absent {
            self.send(actor, json!({"type": "stop"}));
        }
    }

    /// One unit to a command, so that the engine forms no formations.
    fn send(&mut self, actor: &Known, mut command: Value) {
        command["entities"] = json!([actor.entity()]);
        self.commands.push(command);
    }

    /// Sends `command` with the engine's coordinates of the point on the map that is nearest to `point`.
    fn send_to(&mut self, actor: &Known, point: Point, mut command: Value) {
        let last = self.view.land.ground.width() as f64 - 1.0;
        let world =
            self.view.land.frame.to_world(Point::new(point.x.clamp(0.0, last), point.y.clamp(0.0, last)));
        (command["x"], command["z"]) = (world.x.into(), world.y.into());
        self.send(actor, command);
    }

    fn kind(&self, known: &Known) -> &'a Kind {
        self.view.upgraded.kind(known.unit.kind)
    }

    fn target(&self, id: UnitId) -> Result<&'a Known, Failure> {
        self.view.get(id).filter(|known| known.presence != Presence::Destroyed).ok_or(Failure::TargetLost)
    }

    fn friend(&self, id: UnitId) -> Result<&'a Known, Failure> {
        let friend = self.target(id)?;
        allowed(self.view.owns(friend) && !friend.unit.absent).map(|()| friend)
    }

    fn go(&mut self, actor: &Known, route: &[Point], stance: Stance) -> Result<(), Failure> {
        allowed(self.kind(actor).is_mobile() && !route.is_empty() && route.iter().all(is_finite))?;
        let command = match stance {
            Stance::Engage => {
                let avoided = &self.view.book.built_deposit_classes;
                json!({"type": "attack-walk", "targetClasses": {"avoid": avoided}, "allowCapture": false})
            }
            _ => json!({"type": "walk"}),
        };
        for (index, point) in waypoints(route, actor.unit.position).into_iter().enumerate() {
            let mut leg = command.clone();
            leg["queued"] = (index > 0).into();
            self.send_to(actor, point, leg);
        }
        Ok(())
    }

    fn hold(&mut self, actor: &Known, post: Point, leash: f64) -> Result<(), Failure> {
        allowed(self.kind(actor).is_mobile() && is_finite(&post))?;
        if self.view.book.template(actor.unit.kind).motion.as_ref().is_some_and(|it| it.stance == CHASING) {
            let name = if leash < SHORTEST_LEASH { "standground" } else { "defensive" };
            self.send(actor, json!({"type": "stance", "name": name}));
            self.holding.insert(actor.unit.id);
        }
        self.go(actor, &[post], Stance::Engage)
    }

    fn release(&mut self, actor: &Known) {
        if self.holding.remove(&actor.unit.id) {
            self.send(actor, json!({"type": "stance", "name": CHASING}));
        }
    }

    fn gather(&mut self, actor: &Known, deposit: &Known) -> Result<(), Failure> {
        let open =
            deposit.unit.owner.is_none_or(|owner| owner == self.view.player) && !deposit.unit.unfinished;
        allowed(open && self.view.upgraded.gather_rate(actor.unit.kind, deposit.unit.kind) > 0.0)?;
        let template = self.view.book.template(deposit.unit.kind);
        match template.supply.as_ref().filter(|_| deposit.presence != Presence::InSight) {
            // The path to a deposit that is named in the fog would tell whether anyone has touched it since.
            Some(supply) => {
                let (generic, specific) = supply.resource_and_sort();
                let command = json!({
                    "type": "gather-near-position",
                    "resourceType": {"generic": generic, "specific": specific},
                    "resourceTemplate": deposit.sighting.template.rsplit('|').next(),
                });
                self.send_to(actor, deposit.unit.position, command);
            }
            None => self.send(actor, json!({"type": "gather", "target": deposit.entity()})),
        }
        Ok(())
    }

    fn attack(&mut self, actor: &Known, target: &Known, capture: bool) -> Result<(), Failure> {
        let (kind, victim) = (self.kind(actor), self.kind(target));
        if victim.is_mobile() && target.presence != Presence::InSight {
            return Err(Failure::TargetLost);
        }
        let able = match capture {
            true => kind.can_capture(victim) && !target.unit.unfinished,
            false => kind.weapons_in(None).any(|weapon| weapon.can_hit(victim)),
        };
        allowed(able && kind.is_mobile() && !self.view.owns(target))?;
        self.send(actor, json!({"type": "attack", "target": target.entity(), "allowCapture": capture}));
        Ok(())
    }

    fn repair(&mut self, actor: &Known, target: &Known) -> Result<(), Failure> {
        let mendable = target.unit.unfinished || self.kind(target).repair.is_some();
        allowed(mendable && self.view.book.template(actor.unit.kind).builder)?;
        self.send(actor, json!({"type": "repair", "target": target.entity(), "autocontinue": false}));
        Ok(())
    }

    fn garrison(&mut self, actor: &Known, host: &Known) -> Result<(), Failure> {
        allowed(!host.unit.unfinished && self.kind(host).admits(self.kind(actor)))?;
        let guests = self.view.own().filter(|it| it.unit.inside == Some(host.unit.id)).count();
        if self.kind(host).garrison.as_ref().is_some_and(|garrison| guests >= garrison.capacity as usize) {
            return Err(Failure::NoRoom);
        }
        self.send(actor, json!({"type": "garrison", "target": host.entity()}));
        Ok(())
    }

    fn build(&mut self, actor: &Known, job: &mut Job, id: KindId, site: Point) -> Dispatched {
        let view = self.view;
        let kind = view.upgraded.kinds.get(id.0).ok_or(Failure::NotAllowed)?;
        allowed(self.kind(actor).is_mobile() && kind.made_by.contains(&actor.unit.kind) && is_finite(&site))?;
        if let Some(begun) = foundation(view, id, site) {
            return self.repair(actor, begun).map(|()| Stage::Sent);
        }
        if self.sites.contains(&(id, site)) {
            // Another builder lays it in this turn, and this one joins in the next.
            return Ok(Stage::Waiting);
        }
        allowed(self.holdings().may_make(&view.upgraded, id))?;
        // The engine takes no site on unexplored ground.
        let explored = *view.land.ground.get(site.cell()).ok_or(Failure::SiteBlocked)? != Ground::Unknown;
        if !explored {
            job.since = view.tick;
            if job.set_off && actor.sighting.orders.is_empty() {
                return Err(Failure::NoRoute);
            }
        }
        if !explored || !self.pay(job, &kind.cost, 1)? {
            if !std::mem::replace(&mut job.set_off, true) {
                self.go(actor, &[site], Stance::Press)?;
            }
            return Ok(Stage::Waiting);
        }
        self.holdings().begin(&view.upgraded, id, 1);
        self.sites.push((id, site));
        let command = json!({"type": "construct", "template": kind.name, "angle": 0, "autorepair": true, "autocontinue": false});
        self.send_to(actor, site, command);
        Ok(Stage::Sent)
    }

    fn train(&mut self, actor: &Known, job: &mut Job, id: KindId, count: u32) -> Dispatched {
        let rules = &self.view.upgraded;
        let kind = rules.kinds.get(id.0).ok_or(Failure::NotAllowed)?;
        allowed(!self.kind(actor).is_mobile() && kind.made_by.contains(&actor.unit.kind))?;
        allowed((1..=rules.most_in_one_order(actor.unit.kind, id)).contains(&count))?;
        if self.is_busy(actor, job) {
            return Ok(Stage::Waiting);
        }
        allowed(self.holdings().may_make(rules, id) && self.holdings().left_of_limit(rules, id) >= count)?;
        let Some(room) = self.room.checked_sub(kind.population * count) else {
            return self.wait(job, ROOM_PATIENCE, Failure::NoRoom);
        };
        if !self.pay(job, &kind.cost, count)? {
            return Ok(Stage::Waiting);
        }
        self.room = room;
        self.holdings().begin(rules, id, count);
        self.send(
            actor,
            json!({"type": "train", "template": self.view.trained_as(&kind.name), "count": count}),
        );
        Ok(Stage::Sent)
    }

    fn research(&mut self, actor: &Known, job: &mut Job, id: UpgradeId) -> Dispatched {
        let rules = &self.view.upgraded;
        let upgrade = rules.upgrades.get(id.0).ok_or(Failure::NotAllowed)?;
        allowed(upgrade.researchers().any(|kind| kind == actor.unit.kind))?;
        if let Some(making) = &actor.sighting.making
            && making.name == upgrade.name
        {
            return Ok(Stage::Sent);
        }
        if self.is_busy(actor, job) {
            return Ok(Stage::Waiting);
        }
        allowed(self.holdings().may_research(rules, id))?;
        if !self.pay(job, &upgrade.cost, 1)? {
            return Ok(Stage::Waiting);
        }
        self.commands.push(json!({"type": "research", "entity": actor.entity(), "template": upgrade.name}));
        Ok(Stage::Sent)
    }

    /// A maker finishes what has been paid for before it begins a new order.
    fn is_busy(&self, maker: &Known, job: &mut Job) -> bool {
        if maker.sighting.making.is_some() {
            job.since = self.view.tick;
        }
        maker.sighting.making.is_some()
    }

    /// Takes `count` times `cost` from the stock, and says whether it could.
    fn pay(&mut self, job: &Job, cost: &[u32], count: u32) -> Result<bool, Failure> {
        if self.stock.iter().zip(cost).any(|(&have, &each)| have < each * count) {
            return self.wait(job, STOCK_PATIENCE, Failure::CannotPay).map(|_| false);
        }
        self.stock.iter_mut().zip(cost).for_each(|(have, each)| *have -= each * count);
        Ok(true)
    }

    fn wait(&self, job: &Job, patience: Tick, cause: Failure) -> Dispatched {
        if self.view.tick - job.since < patience { Ok(Stage::Waiting) } else { Err(cause) }
    }

    fn holdings(&mut self) -> &mut Holdings {
        let view = self.view;
        self.holdings.get_or_insert_with(|| {
            let mut own = fieldcraft_game::Observation::default();
            own.upgrades.clone_from(&view.upgrades);
            own.units = view.own().map(|known| known.unit.clone()).collect();
            Holdings::observed(&view.upgraded, view.player, &own)
        })
    }
}

fn is_finite(point: &Point) -> bool {
    point.x.is_finite() && point.y.is_finite()
}

/// The points of `route` that a unit at `position` has still to pass, having joined it at the nearest leg.
fn waypoints(route: &[Point], position: Point) -> Vec<Point> {
    let legs = route.windows(2).enumerate().map(|(index, leg)| {
        let along = leg[1] - leg[0];
        let share = ((position - leg[0]).dot(along) / along.dot(along).max(f64::EPSILON)).clamp(0.0, 1.0);
        (position.distance(leg[0] + along * share), index + usize::from(share > 0.0))
    });
    let ahead = &route[legs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |nearest| nearest.1)..];
    let mut points: Vec<_> =
        ahead.iter().rev().step_by(ahead.len().div_ceil(MOST_WAYPOINTS)).copied().collect();
    points.reverse();
    points
}
