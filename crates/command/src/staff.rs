//! Everything that a commander may change: who holds each unit, the orders that go out, and the journal.

use std::collections::BTreeMap;

use fieldcraft_game::{Order, Status, Task, Tick, UnitId};
use serde::{Deserialize, Serialize};

use crate::situation::Situation;
use crate::{Detail, Entry, Topic};

/// A caller that never reads the journal loses its older half at this many entries.
const MAX_UNREAD_ENTRIES: usize = 20_000;

/// The commander that holds a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owner {
    Gathering,
    /// Building, training or researching.
    Job,
    Scouting,
    /// The squad at home, from which other commanders may take.
    Reserve,
    Squad(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Lease {
    owner: Owner,
    /// The order that this owner gave and that still runs.
    task: Option<Task>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Staff {
    tick: Tick,
    leases: BTreeMap<UnitId, Lease>,
    journal: Vec<Entry>,
    #[serde(skip)]
    outgoing: BTreeMap<UnitId, Task>,
}

impl Staff {
    /// Forgets dead units and orders that have ended.
    pub fn begin_tick(&mut self, situation: &Situation) {
        self.tick = situation.tick;
        self.leases.retain(|&unit, lease| {
            if matches!(situation.status(unit), Some(Status::Done | Status::Failed(_))) {
                lease.task = None;
            }
            situation.unit(unit).is_some()
        });
        self.trim_journal();
    }

    /// Puts one entry that counts them in place of the oldest unread ones.
    fn trim_journal(&mut self) {
        if self.journal.len() <= MAX_UNREAD_ENTRIES {
            return;
        }
        let (mut count, mut tick) = (0, 0);
        for entry in self.journal.drain(..MAX_UNREAD_ENTRIES / 2) {
            count += if let Some(Detail::Dropped(earlier)) = entry.detail { earlier } else { 1 };
            tick = entry.tick;
        }
        let what = format!("Drops {count} earlier entries of the journal");
        self.record(Topic::Supervisor, what, "nobody took them").with(Detail::Dropped(count)).tick = tick;
        self.journal.rotate_right(1);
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
            self.leases.insert(unit, Lease { owner, task: None });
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

    /// Writes a decision into the journal.
    pub fn record(&mut self, topic: Topic, what: impl Into<String>, why: impl Into<String>) -> &mut Entry {
        let (what, why) = (what.into(), why.into());
        self.journal.push_mut(Entry {
            tick: self.tick,
            topic,
            units: Vec::new(),
            what,
            why,
            at: None,
            detail: None,
        })
    }

    pub fn adopt_journal(&mut self, entries: Vec<Entry>) {
        self.journal.extend(entries);
    }

    pub fn take_orders(&mut self) -> Vec<Order> {
        std::mem::take(&mut self.outgoing).into_iter().map(|(unit, task)| Order::new(unit, task)).collect()
    }

    pub fn take_journal(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.journal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unread_journal_stays_bounded_and_counts_what_it_drops() {
        let mut staff = Staff::default();
        for tick in 0..45_000 {
            staff.tick = tick;
            staff.trim_journal();
            staff.record(Topic::Step, "Works", "");
        }
        let journal = staff.take_journal();
        let Some(Detail::Dropped(count)) = journal[0].detail else { panic!("{} comes first", journal[0]) };
        assert!(journal.len() <= MAX_UNREAD_ENTRIES + 1 && journal[0].what.contains(&count.to_string()));
        assert!(journal[1..].iter().map(|entry| u64::from(entry.tick)).eq(count..45_000));
    }
}
