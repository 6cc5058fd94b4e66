//! Takes players' steps. An illegal one is refused with a reason and changes nothing.

use std::fmt;

use fieldcraft_game::{Action, Activity, Kind, KindId, PlayerId, Step, Tick, UnitId, UpgradeId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::Arena;
use crate::arena::World;
use crate::movement::{GRAIN, snapped};
use crate::objects::Object;

/// The greatest coordinate that a step may name, in cells.
const MAX_COORDINATE: f64 = 1e6;

/// A step that was turned down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Refusal {
    /// The step as it was given.
    pub step: Step,
    /// Why it was turned down.
    pub reason: Reason,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unit {} cannot {:?}: {}", self.step.unit, self.step.action, self.reason)
    }
}

/// Why a step was turned down. None tells a player of anything that it cannot see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Reason {
    #[error("the player has no such unit")]
    NotYours,
    #[error("it has already taken such a step in this tick")]
    SecondStep,
    #[error("it is busy producing, switching mode or being built")]
    Busy,
    #[error("its kind, mode or load does not allow that")]
    Unable,
    #[error("the point is not a finite one near the map")]
    BadPoint,
    #[error("no fitting target of that id is in sight")]
    BadTarget,
    #[error("the target is out of reach")]
    OutOfReach,
    #[error("a building or upgrade that it needs is missing")]
    NeedsMissing,
    #[error("the stock is too small")]
    CannotPay,
    #[error("the site is blocked")]
    SiteBlocked,
    /// The only reason that does not count as an illegal order.
    #[error("the site is blocked by something that the player could not see")]
    Forestalled,
}

fn require(condition: bool, otherwise: Reason) -> Result<(), Reason> {
    if condition { Ok(()) } else { Err(otherwise) }
}

pub(crate) fn is_sane(point: Point) -> bool {
    point.x.abs() <= MAX_COORDINATE && point.y.abs() <= MAX_COORDINATE
}

impl Arena {
    /// Takes `player`'s steps for the coming tick, in order, and gives back those that are turned down.
    ///
    /// A unit takes at most one step a tick for its weapon and one for its body. Each stands until it is done
    /// or replaced.
    pub fn submit(&mut self, player: PlayerId, steps: &[Step]) -> Vec<Refusal> {
        let mut refusals = Vec::new();
        for step in steps {
            if let Err(reason) = self.0.take_step(player, step) {
                self.0.sides[player.0].illegal_orders += u64::from(reason != Reason::Forestalled);
                refusals.push(Refusal { step: step.clone(), reason });
            }
        }
        refusals
    }
}

impl World {
    fn take_step(&mut self, player: PlayerId, step: &Step) -> Result<(), Reason> {
        let index = self.objects.index_of(step.unit).ok_or(Reason::NotYours)?;
        let object = &self.objects.list[index];
        require(object.unit.owner == Some(player), Reason::NotYours)?;
        require(object.is_active(), Reason::Busy)?;
        if matches!(step.action, Action::Attack { .. } | Action::AttackGround { .. }) {
            require(!object.stepped.weapon, Reason::SecondStep)?;
            self.check_shot(player, object, &step.action)?;
            let object = &mut self.objects.list[index];
            object.stepped.weapon = true;
            if object.aim.as_ref().is_none_or(|aim| aim.action != step.action) {
                object.aim = Some(Activity::new(step.action.clone(), self.tick, None));
            }
            return Ok(());
        }
        require(!object.stepped.body, Reason::SecondStep)?;
        self.take_body_step(player, index, &step.action)?;
        // A new site may have moved the unit along the list.
        if let Some(index) = self.objects.index_of(step.unit) {
            self.objects.list[index].stepped.body = true;
        }
        Ok(())
    }

    fn check_shot(&self, player: PlayerId, shooter: &Object, action: &Action) -> Result<(), Reason> {
        require(!shooter.is_switching(), Reason::Busy)?;
        let weapon = self.kind_of(shooter).weapon_in(shooter.unit.mode).ok_or(Reason::Unable)?;
        match *action {
            Action::Attack { target } => {
                let team = self.team_of(self.seen(target, player)?);
                require(team.is_some() && team != self.team_of(shooter), Reason::BadTarget)
            }
            Action::AttackGround { at } if weapon.splash > 0.0 => require(is_sane(at), Reason::BadPoint),
            _ => Err(Reason::Unable),
        }
    }

    fn take_body_step(&mut self, player: PlayerId, index: usize, action: &Action) -> Result<(), Reason> {
        let object = &self.objects.list[index];
        let kind = self.kind_of(object);
        let is_busy = !matches!(object.action(), None | Some(Action::Move { .. } | Action::Gather { .. }));
        if matches!(action, Action::Stop | Action::Wait { .. }) {
            let object = &mut self.objects.list[index];
            object.unit.activity.take_if(|_| !is_busy);
            object.aim.take_if(|_| !object.stepped.weapon);
            return Ok(());
        }
        require(!is_busy, Reason::Busy)?;
        let time = match *action {
            Action::Move { to } => {
                require(kind.speed_in(object.unit.mode) > 0.0, Reason::Unable)?;
                require(is_sane(to), Reason::BadPoint)?;
                None
            }
            Action::Gather { deposit } => {
                let has_room = kind.gathering.as_ref().is_some_and(|mining| object.unit.amount < mining.load);
                require(has_room, Reason::Unable)?;
                let patch = self.seen(deposit, player)?;
                require(self.kind_of(patch).deposit.is_some(), Reason::BadTarget)?;
                require(object.gap(patch) <= kind.reach, Reason::OutOfReach)?;
                None
            }
            Action::Unload { depot } => {
                require(kind.gathering.is_some(), Reason::Unable)?;
                let depot = self.seen(depot, player)?;
                require(depot.serves(player) && self.kind_of(depot).depot, Reason::BadTarget)?;
                require(object.gap(depot) <= kind.reach, Reason::OutOfReach)?;
                self.objects.list[index].unit.activity = None;
                return Ok(());
            }
            Action::Produce { kind, at } => return self.start_production(player, index, kind, at),
            Action::Research { upgrade } => Some(self.pay_for_research(player, index, upgrade)?),
            Action::SwitchMode { mode } => {
                let time = self.switch_time(player, object, mode)?;
                self.objects.list[index].aim = None;
                Some(time)
            }
            _ => return Err(Reason::Unable),
        };
        // A repeated step keeps its place in the queue at a mine.
        if self.objects.list[index].action() != Some(action) {
            self.objects.list[index].unit.activity = Some(self.activity(action.clone(), time));
        }
        Ok(())
    }

    fn switch_time(&self, player: PlayerId, object: &Object, mode: Option<usize>) -> Result<Tick, Reason> {
        require(mode != object.unit.mode, Reason::Unable)?;
        let special = mode.or(object.unit.mode).and_then(|index| self.kind_of(object).modes.get(index));
        let special = special.ok_or(Reason::Unable)?;
        require(mode.is_none() || self.owns_all(player, &special.needs), Reason::NeedsMissing)?;
        Ok(special.switch_time)
    }

    fn pay_for_research(&mut self, player: PlayerId, index: usize, id: UpgradeId) -> Result<Tick, Reason> {
        let upgrade = self.rules.upgrades.get(id.0).ok_or(Reason::Unable)?;
        let done = &self.sides[player.0].upgrades;
        let is_on_it = |other: &Object| {
            other.serves(player) && other.action() == Some(&Action::Research { upgrade: id })
        };
        let is_new = !done.contains(&id) && !self.objects.list.iter().any(is_on_it);
        require(is_new && upgrade.researched_by == self.objects.list[index].unit.kind, Reason::Unable)?;
        require(upgrade.needs.iter().all(|need| done.contains(need)), Reason::NeedsMissing)?;
        let time = upgrade.research_time;
        self.pay(player, price(&upgrade.cost))?;
        Ok(time)
    }

    fn start_production(
        &mut self,
        player: PlayerId,
        index: usize,
        id: KindId,
        at: Option<Point>,
    ) -> Result<(), Reason> {
        let maker = &self.objects.list[index];
        let kind = self.rules.kinds.get(id.0).ok_or(Reason::Unable)?;
        require(kind.made_by.contains(&maker.unit.kind), Reason::Unable)?;
        require(self.owns_all(player, &kind.needs), Reason::NeedsMissing)?;
        let site = if self.kind_of(maker).is_mobile() {
            Some(self.check_site(player, maker, kind, at)?)
        } else {
            None
        };
        let activity = self.activity(Action::Produce { kind: id, at: site }, Some(kind.build_time));
        let maker = maker.unit.id;
        self.pay(player, price(&kind.cost))?;
        self.objects.list[index].unit.activity = Some(activity.clone());
        if let Some(at) = site {
            self.objects.take_off_map(index);
            self.objects.list[index].aim = None;
            let site = self.spawn(id, Some(player), at);
            if let Some(site) = self.objects.index_of(site).map(|index| &mut self.objects.list[index]) {
                (site.unit.unfinished, site.unit.activity, site.builder) =
                    (true, Some(activity), Some(maker));
            }
        }
        Ok(())
    }

    fn check_site(
        &self,
        player: PlayerId,
        builder: &Object,
        kind: &Kind,
        at: Option<Point>,
    ) -> Result<Point, Reason> {
        let at = snapped(at.filter(|&at| is_sane(at)).ok_or(Reason::BadPoint)?);
        // Snapping must not take a site out of reach.
        require(
            builder.gap_to(kind.footprint, at) <= self.kind_of(builder).reach + GRAIN,
            Reason::OutOfReach,
        )?;
        require(self.terrain.contains(at), Reason::SiteBlocked)?;
        let is_foreseeable = |other: &Object| {
            let is_just_begun = other.unit.unfinished
                && other.unit.activity.as_ref().is_some_and(|work| work.started == self.tick);
            if is_just_begun { other.unit.owner == Some(player) } else { self.shows(other, player) }
        };
        let is_blocked_by = |test: &dyn Fn(&Object) -> bool| {
            self.objects
                .any_within(kind.footprint, at, 0.0, |other| other.unit.id != builder.unit.id && test(other))
        };
        require(
            self.terrain.has_room(kind.footprint, at, 0.0) && !is_blocked_by(&is_foreseeable),
            Reason::SiteBlocked,
        )?;
        require(!is_blocked_by(&|_| true), Reason::Forestalled)?;
        Ok(at)
    }

    fn pay(&mut self, player: PlayerId, cost: u32) -> Result<(), Reason> {
        let stock = &mut self.sides[player.0].stock;
        *stock = stock.checked_sub(cost).ok_or(Reason::CannotPay)?;
        Ok(())
    }

    fn activity(&self, action: Action, time: Option<Tick>) -> Activity {
        Activity::new(action, self.tick, time.map(|time| self.tick.saturating_add(time.max(1))))
    }

    fn owns_all(&self, player: PlayerId, kinds: &[KindId]) -> bool {
        kinds.iter().all(|&kind| {
            self.objects.list.iter().any(|object| object.unit.kind == kind && object.serves(player))
        })
    }

    /// The object called `id` as `player` last observed it, so that a builder who has just left still counts.
    fn seen(&self, id: UnitId, player: PlayerId) -> Result<&Object, Reason> {
        let has_just_left = |object: &Object| {
            object.stepped.body
                && (!self.rules.fog || object.seen_by & (1 << self.sides[player.0].team.0) != 0)
        };
        self.objects
            .get(id)
            .filter(|object| self.shows(object, player) || has_just_left(object))
            .ok_or(Reason::BadTarget)
    }

    #[inline]
    pub fn kind_of(&self, object: &Object) -> &Kind {
        self.rules.kind(object.unit.kind)
    }
}

/// A cost in minerals, the arena's only resource.
pub(crate) fn price(cost: &[u32]) -> u32 {
    cost.first().copied().unwrap_or(0)
}
