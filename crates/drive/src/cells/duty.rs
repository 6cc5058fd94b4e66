//! One unit's order, how far it has got, and whether it is over.

use fieldcraft_game::{Action, Failure, KindId, Observation, Rules, Start, Status, Task, Tick, Unit};
use fieldcraft_raster::{Cell, Point};
use serde::{Deserialize, Serialize};

use super::land::{Land, is_in_sight};
use super::{is_production, produces};

/// How long an order may make no progress before it is given up.
pub(super) const PATIENCE: Tick = 500;
/// How long a lack of stock or of room is waited out.
const SHORT_WAIT: Tick = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Duty {
    pub task: Task,
    /// What the next review reports; `None` for a unit with no order.
    status: Option<Status>,
    /// When it began its present trip. In a jam, the earliest has the right of way.
    pub set_out: Tick,
    /// When it last worked, fought or came nearer to its goal than before.
    pub progressed: Tick,
    /// The fewest steps that have been left on this trip.
    closest: u32,
    /// When it last acted, or had no wish to.
    pub acted: Tick,
    /// Since when production has been held up.
    hindered: Option<Tick>,
    /// Whether it was given a move at the last tick.
    stepping: bool,
    /// How many moves in a row the engine has cancelled, as it does when an enemy takes the same cell.
    pub collisions: u32,
    /// The unit stays where it is until then: it has arrived, or has made way.
    pub rests_until: Tick,
    /// Where the target of an attack was last seen heading.
    pub spot: Cell,
    /// The post or the end of a march at which it has found its place.
    pub camp: Option<Cell>,
    /// The cells of a march that are still ahead, last first.
    pub route: Option<Vec<Cell>>,
}

impl Duty {
    pub fn idle(unit: &Unit, now: Tick) -> Self {
        let spot = match unit.activity.as_ref().map(|activity| &activity.action) {
            Some(Action::Move { to }) => to.cell(),
            _ => unit.position.cell(),
        };
        Self {
            task: Task::Stop,
            status: None,
            set_out: now,
            progressed: now,
            closest: u32::MAX,
            acted: now,
            hindered: None,
            stepping: false,
            collisions: 0,
            rests_until: 0,
            spot,
            camp: None,
            route: None,
        }
    }

    pub fn replace(&mut self, task: &Task, unit: &Unit, rules: &Rules, observation: &Observation) {
        if *task == self.task && self.status == Some(Status::Running) {
            return;
        }
        let (collisions, acted) = (self.collisions, self.acted);
        *self = Self { collisions, acted, ..Self::idle(unit, observation.tick) };
        if is_allowed(task, unit, rules, observation) {
            self.task = task.clone();
            self.status = Some(if *task == Task::Stop { Status::Done } else { Status::Running });
        } else {
            self.end(Status::Failed(Failure::NotAllowed));
        }
    }

    /// Forgets the order that has ended.
    pub fn stand_down(&mut self, unit: &Unit, now: Tick) {
        *self = Self { camp: self.camp, ..Self::idle(unit, now) };
    }

    /// Ends the order; the next review reports it.
    pub fn end(&mut self, status: Status) {
        self.task = Task::Stop;
        self.status = Some(status);
    }

    /// Notes that production cannot begin, and gives up for that `reason` if it goes on.
    pub fn hinder(&mut self, reason: Failure, now: Tick) {
        self.progressed = now;
        if now.saturating_sub(*self.hindered.get_or_insert(now)) > SHORT_WAIT {
            self.end(Status::Failed(reason));
        }
    }

    /// Notes that `steps` are left to the goal.
    pub fn approach(&mut self, steps: u32, now: Tick) {
        if steps < self.closest {
            (self.closest, self.progressed) = (steps, now);
        }
    }

    /// Notes the step that the unit takes.
    pub fn note(&mut self, action: &Action, now: Tick) {
        self.acted = now;
        self.stepping = matches!(action, Action::Move { .. });
        if !self.stepping {
            (self.set_out, self.progressed, self.closest) = (now, now, u32::MAX);
        }
        if produces(action) {
            self.status = Some(Status::Paid);
        }
    }

    pub fn is_settled(&self, now: Tick) -> bool {
        self.task == Task::Stop || self.rests_until > now
    }

    pub fn site(&self) -> Option<Cell> {
        if let Task::Build { site, .. } = self.task { Some(site.cell()) } else { None }
    }

    /// How the order stands at a new tick, if there is one.
    pub fn review(&mut self, unit: &Unit, start: &Start, land: &Land, seen: &Observation) -> Option<Status> {
        let action = unit.activity.as_ref().map(|activity| &activity.action);
        if std::mem::take(&mut self.stepping) {
            self.collisions =
                if matches!(action, Some(Action::Wait { .. })) { self.collisions + 1 } else { 0 };
        }
        if action.is_some() {
            self.acted = seen.tick;
        }
        if self.status == Some(Status::Paid) && !action.is_some_and(produces) {
            // An engine that cancels a production shows a wait in its place.
            self.status = Some(if action.is_none() { Status::Done } else { Status::Running });
        }
        if self.status == Some(Status::Running) {
            self.status = self.outcome(unit, start, land, seen).or(self.status);
        }
        self.status
    }

    fn outcome(&mut self, unit: &Unit, start: &Start, land: &Land, seen: &Observation) -> Option<Status> {
        match self.task {
            Task::Hold { .. } => return None,
            Task::Gather { deposit } if land.fixture(deposit).is_none() && unit.amount == 0 => {
                return Some(Status::Done);
            }
            Task::SwitchMode { mode } if unit.mode == mode => return Some(Status::Done),
            Task::Attack { target } => match seen.unit(target).or(land.fixture(target)) {
                Some(target) => self.spot = Self::idle(target, seen.tick).spot,
                None if is_in_sight(start, seen, self.spot) => return Some(Status::Done),
                None => return Some(Status::Failed(Failure::TargetLost)),
            },
            _ => {}
        }
        if unit.activity.as_ref().is_some_and(|activity| produces(&activity.action))
            && is_production(&self.task)
        {
            // It waits its turn behind what the unit was told to make before.
            self.progressed = seen.tick;
        }
        (seen.tick.saturating_sub(self.progressed) > PATIENCE).then_some(Status::Failed(Failure::Stuck))
    }
}

fn is_allowed(task: &Task, unit: &Unit, rules: &Rules, seen: &Observation) -> bool {
    let own = rules.kind(unit.kind);
    let is_point = |point: &Point| point.x.is_finite() && point.y.is_finite();
    let owns = |kind: &KindId| seen.units.iter().any(|it| it.owner == unit.owner && it.kind == *kind);
    let makes = |kind: KindId| {
        rules.kinds.get(kind.0).is_some_and(|it| it.made_by.contains(&unit.kind) && it.needs.iter().all(owns))
    };
    let moves = own.speed_in(unit.mode) > 0.0;
    match task {
        Task::Go { route, .. } => moves && !route.is_empty() && route.iter().all(is_point),
        Task::Hold { post, leash } => is_point(post) && !leash.is_nan(),
        Task::Gather { .. } => moves && own.gathering.is_some(),
        Task::Build { kind, site } => moves && makes(*kind) && is_point(site),
        Task::Train { kind } => makes(*kind),
        Task::Attack { .. } => own.weapon_in(unit.mode).is_some(),
        Task::Research { upgrade } => rules.upgrades.get(upgrade.0).is_some_and(|it| {
            it.researched_by == unit.kind
                && !seen.upgrades.contains(upgrade)
                && it.needs.iter().all(|need| seen.upgrades.contains(need))
        }),
        Task::SwitchMode { mode } => {
            mode.is_none_or(|index| own.modes.get(index).is_some_and(|it| it.needs.iter().all(owns)))
        }
        Task::Stop => true,
        _ => false,
    }
}
