//! Who holds each unit, and the orders that go out. A unit has one owner, who alone may order it.

use std::collections::BTreeMap;

use fieldcraft_game::{Order, Status, Task, Tick, UnitId};
use serde::{Deserialize, Serialize};

use crate::world::situation::Situation;

/// A lease for an errand lapses when its unit has had no order for this long.
const LAPSE_BEATS: f64 = 4.0;

/// The commander that holds a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owner {
    Gathering,
    /// Building, training or researching.
    Job,
    Scouting,
    /// Looking for deposits.
    Prospecting,
    /// The squad at home, from which other commanders may take.
    Reserve,
    Squad(u32),
}

impl Owner {
    /// An owner outbids those with less.
    fn priority(self) -> u8 {
        match self {
            Self::Reserve => 0,
            Self::Gathering => 1,
            Self::Scouting | Self::Prospecting | Self::Job => 2,
            Self::Squad(_) => 3,
        }
    }

    /// Whether it holds a unit for one errand. A squad or the reserve may rightly keep one waiting.
    fn is_errand(self) -> bool {
        matches!(self, Self::Scouting | Self::Prospecting | Self::Job)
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
    #[serde(skip)]
    outgoing: BTreeMap<UnitId, Task>,
}

impl Roster {
    /// Forgets dead units, orders that have ended and leases that have lapsed.
    pub fn begin_tick(&mut self, situation: &Situation) {
        self.tick = situation.tick;
        self.leases.retain(|&unit, lease| {
            if lease.task.is_some() {
                lease.renewed = situation.tick;
            }
            if matches!(situation.status(unit), Some(Status::Done | Status::Failed(_))) {
                lease.task = None;
            }
            let has_lapsed = lease.owner.is_errand() && situation.has_passed(LAPSE_BEATS, lease.renewed);
            !has_lapsed && situation.unit(unit).is_some_and(|unit| unit.owner == Some(situation.player))
        });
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

    /// Gives `unit` to `owner`, taking it from whoever held it.
    pub fn lease(&mut self, unit: UnitId, owner: Owner) {
        if self.owner(unit) != Some(owner) {
            self.leases.insert(unit, Lease { owner, task: None, renewed: self.tick });
        }
    }

    /// Makes `unit` free for any commander, and stops what it was told to do.
    pub fn release(&mut self, unit: UnitId) {
        if self.leases.remove(&unit).is_some_and(|lease| lease.task.is_some()) {
            self.outgoing.insert(unit, Task::Stop);
        }
    }

    /// The running order that its present owner gave `unit`.
    pub fn task(&self, unit: UnitId) -> Option<&Task> {
        self.leases.get(&unit)?.task.as_ref()
    }

    /// Orders a leased unit, unless it is doing that already.
    pub fn order(&mut self, unit: UnitId, task: Task) {
        if let Some(lease) = self.leases.get_mut(&unit).filter(|lease| lease.task.as_ref() != Some(&task)) {
            lease.task = Some(task.clone());
            self.outgoing.insert(unit, task);
        }
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.outgoing).into_iter().map(|(unit, task)| Order::new(unit, task)).collect()
    }
}
