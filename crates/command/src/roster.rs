//! Who holds each unit, and the orders that go out. A unit has one owner, who alone may order it.

use std::collections::BTreeMap;

use fieldcraft_game::{Kind, Order, Stance, Status, Task, Tick, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::world::limits::Scope;
use crate::world::roles::is_gatherer;
use crate::world::situation::Situation;
use crate::world::ways;

/// The commander that holds a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owner {
    /// The squad at home, from which other commanders may take.
    Reserve,
    Gathering,
    /// Building, training or researching.
    Job,
    /// Looking for deposits.
    Prospecting,
    /// Running from raiders, or garrisoned.
    Sheltering,
    Militia,
    Squad(u32),
    /// The host game, which nobody outbids.
    Host,
}

impl Owner {
    /// An owner outbids those with less.
    fn priority(self) -> u8 {
        match self {
            Self::Reserve => 0,
            Self::Gathering => 1,
            Self::Prospecting | Self::Job => 2,
            Self::Sheltering | Self::Militia | Self::Squad(_) => 3,
            Self::Host => 4,
        }
    }

    /// Whether it holds a unit for one errand. A squad or the reserve may rightly keep one waiting.
    fn is_errand(self) -> bool {
        matches!(self, Self::Prospecting | Self::Job)
    }
}

impl std::fmt::Display for Owner {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Self::Squad(number) = self { write!(f, "squad {number}") } else { f.write_str("the reserve") }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Lease {
    owner: Owner,
    /// The order that this owner gave and that still runs.
    task: Option<Task>,
    /// When it was taken, or its unit last had an order.
    renewed: Tick,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    tick: Tick,
    leases: BTreeMap<UnitId, Lease>,
    squads_formed: u32,
    /// Each order of this tick, with the one that it replaces.
    #[serde(skip)]
    outgoing: BTreeMap<UnitId, (Task, Option<Task>)>,
}

impl Roster {
    /// Forgets dead units, orders that have ended and leases that have lapsed, and gives the host what is its own.
    pub fn begin_tick(&mut self, situation: &Situation) {
        self.tick = situation.tick;
        let (limits, lapse) = (situation.limits, situation.doctrine.supervision.lapse_beats);
        self.leases.retain(|&unit, lease| {
            if lease.task.is_some() {
                lease.renewed = situation.tick;
            }
            if matches!(situation.status(unit), Some(Status::Done | Status::Failed(_))) {
                lease.task = None;
            }
            let has_lapsed = lease.owner == Owner::Host
                || lease.owner.is_errand() && situation.has_passed(lapse, lease.renewed);
            !has_lapsed && situation.unit(unit).is_some_and(|unit| unit.owner == Some(situation.player))
        });
        let is_beyond_scope = |kind: &Kind| match limits.scope {
            Scope::All => false,
            Scope::Economy => kind.is_mobile() && !is_gatherer(kind),
            Scope::Army => !kind.is_mobile() || situation.roles.is_worker(kind),
        };
        for unit in &situation.own {
            if is_beyond_scope(situation.kind(unit)) || limits.reserved_units.contains(&unit.id) {
                self.leases.insert(unit.id, Lease { owner: Owner::Host, task: None, renewed: self.tick });
            }
        }
    }

    /// Whether `unit` is free, or held by an owner that `bidder` outbids.
    pub fn is_open_to(&self, unit: UnitId, bidder: Owner) -> bool {
        self.owner(unit).is_none_or(|owner| owner.priority() < bidder.priority())
    }

    pub fn owner(&self, unit: UnitId) -> Option<Owner> {
        self.leases.get(&unit).map(|lease| lease.owner)
    }

    /// The units that `owner` holds, in order of id.
    pub fn held_by(&self, owner: Owner) -> impl Iterator<Item = UnitId> {
        self.leases.iter().filter(move |(_, lease)| lease.owner == owner).map(|(&unit, _)| unit)
    }

    /// Gives `unit` to `owner`, taking it from whoever held it but the host.
    pub fn lease(&mut self, unit: UnitId, owner: Owner) {
        if self.owner(unit).is_none_or(|old| old != owner && old != Owner::Host) {
            self.leases.insert(unit, Lease { owner, task: None, renewed: self.tick });
        }
    }

    /// Forms a squad with a number of its own.
    pub fn form(&mut self, units: impl IntoIterator<Item = UnitId>) -> Owner {
        self.squads_formed += 1;
        units.into_iter().for_each(|unit| self.lease(unit, Owner::Squad(self.squads_formed)));
        Owner::Squad(self.squads_formed)
    }

    /// Gives `to` all the units that `from` holds.
    pub fn transfer(&mut self, from: Owner, to: Owner) {
        self.held_by(from).collect::<Vec<_>>().into_iter().for_each(|unit| self.lease(unit, to));
    }

    /// Makes `unit` free for any commander, and stops what it was told to do.
    pub fn release(&mut self, unit: UnitId) {
        if self.task(unit).is_some() {
            self.order(unit, Task::Stop);
        }
        if self.owner(unit) != Some(Owner::Host) {
            self.leases.remove(&unit);
        }
    }

    pub fn disband(&mut self, owner: Owner) {
        self.held_by(owner).collect::<Vec<_>>().into_iter().for_each(|unit| self.release(unit));
    }

    /// The running order that its present owner gave `unit`.
    pub fn task(&self, unit: UnitId) -> Option<&Task> {
        self.leases.get(&unit)?.task.as_ref()
    }

    /// Orders a leased unit, unless it is doing that already.
    pub fn order(&mut self, unit: UnitId, task: Task) {
        let lease = self
            .leases
            .get_mut(&unit)
            .filter(|it| it.owner != Owner::Host && it.task.as_ref() != Some(&task));
        if let Some(lease) = lease {
            let replaced = lease.task.replace(task.clone());
            let replaced = self.outgoing.remove(&unit).map_or(replaced, |(_, first)| first);
            self.outgoing.insert(unit, (task, replaced));
        }
    }

    /// Sends `unit` along `route`, unless it is on its way in that stance to within `slack` cells of the end.
    pub fn send(&mut self, unit: UnitId, route: Vec<Point>, stance: Stance, slack: f64) {
        let is_near =
            |old: &[Point]| old.last().zip(route.last()).is_some_and(|(a, b)| a.distance(*b) <= slack);
        if !matches!(self.task(unit), Some(Task::Go { route, stance: old, .. }) if *old == stance && is_near(route))
        {
            self.order(unit, Task::Go { route, arrive_at: None, stance });
        }
    }

    /// The orders that have changed. A walk gets every turn if the engine finds none, or knows of no forbidden area.
    pub fn take_orders(&mut self, situation: &Situation) -> Vec<Order> {
        let spells_out = !situation.skills.finds_paths || !situation.limits.forbidden_areas.is_empty();
        let changed = std::mem::take(&mut self.outgoing)
            .into_iter()
            .filter(|(_, (new, old))| Some(new) != old.as_ref());
        let order = |(id, (mut task, _)): (UnitId, (Task, _))| {
            let walker = situation.unit(id).filter(|unit| spells_out && !situation.kind(unit).movement.flies);
            if let (Task::Go { route, .. }, Some(unit)) = (&mut task, walker)
                && let Some(&first) = route.first()
            {
                let way =
                    ways::shortest(situation, unit.position, first, situation.kind(unit).footprint.radius());
                route.splice(..0, way.iter().copied().take(way.len().saturating_sub(1)).skip(1));
            }
            Order::new(id, task)
        };
        changed.map(order).collect()
    }
}
