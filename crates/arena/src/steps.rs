//! Takes players' steps. An illegal one is refused with a reason and changes nothing.

use std::fmt;

use fieldcraft_game::{Action, Activity, PlayerId, Step, Tick, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::Arena;
use crate::arena::World;
use crate::objects::Object;
use crate::tending::Work;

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
    #[error("the site is on the wrong territory, or is not on, beside or apart from what it must be")]
    BadSite,
    #[error("the population, the kind's limit or the garrison is full, or there is no spot to come out on")]
    NoRoom,
    /// The only reason that does not count as an illegal order.
    #[error("the site is blocked by something that the player could not see")]
    Forestalled,
}

pub(crate) fn require(condition: bool, otherwise: Reason) -> Result<(), Reason> {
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
        require(
            object.is_active() || (step.action == Action::Leave && object.unit.inside.is_some()),
            Reason::Busy,
        )?;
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

    fn take_body_step(&mut self, player: PlayerId, index: usize, action: &Action) -> Result<(), Reason> {
        let object = &self.objects.list[index];
        let kind = self.kind_of(object);
        let is_busy = !matches!(object.action(), None | Some(Action::Move { .. } | Action::Gather { .. }))
            && object.action().and_then(Work::of).is_none();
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
                self.begin_gathering(player, index, deposit)?;
                None
            }
            Action::Unload { depot } => {
                require(kind.gathering.is_some(), Reason::Unable)?;
                let depot = self.seen(depot, player)?;
                let (its_kind, load) = (self.kind_of(depot), object.unit.carrying);
                let takes_it = its_kind.depot && load.is_none_or(|resource| its_kind.accepts(resource));
                require(depot.serves(player) && takes_it, Reason::BadTarget)?;
                require(object.gap(depot) <= kind.reach, Reason::OutOfReach)?;
                self.objects.list[index].unit.activity = None;
                return Ok(());
            }
            Action::Produce { kind, at } => return self.begin_product(player, index, kind, at),
            Action::ProduceMany { kind, count } => return self.begin_products(player, index, kind, count),
            Action::Research { upgrade } => return self.begin_research(player, index, upgrade),
            Action::Enter { host } => return self.enter(player, index, host),
            Action::Leave => return self.leave(index),
            Action::SwitchMode { mode } => {
                let time = self.switch_time(player, object, mode)?;
                self.objects.list[index].aim = None;
                Some(time)
            }
            _ => {
                let (work, target) = Work::of(action).ok_or(Reason::Unable)?;
                self.check_work(object, work, self.seen(target, player)?)?;
                None
            }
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
        let owns = |&kind| self.objects.actors().any(|(_, it)| it.unit.kind == kind && it.serves(player));
        require(mode.is_none() || special.needs.iter().all(owns), Reason::NeedsMissing)?;
        Ok(special.switch_time)
    }

    pub fn activity(&self, action: Action, time: Option<Tick>) -> Activity {
        Activity::new(action, self.tick, time.map(|time| self.tick.saturating_add(time.max(1))))
    }

    /// The object called `id` as `player` last observed it, so that a builder who has just left still counts.
    pub fn seen(&self, id: UnitId, player: PlayerId) -> Result<&Object, Reason> {
        let has_just_left = |object: &Object| {
            object.stepped.body
                && (!self.rules.fog || object.seen_by & (1 << self.sides[player.0].team.0) != 0)
        };
        self.objects
            .get(id)
            .filter(|object| self.shows(object, player) || has_just_left(object))
            .ok_or(Reason::BadTarget)
    }
}
