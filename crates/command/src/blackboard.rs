//! Everything that a commander may change: the roster and the journal.

use fieldcraft_game::{Tick, Unit};
use serde::{Deserialize, Serialize};

use crate::journal::{Decision, Detail, Entry, Topic};
use crate::judge::Squad;
use crate::roster::{Owner, Roster};
use crate::world::situation::Situation;

/// A caller that never reads the journal loses its older half at this many entries.
const MAX_UNREAD_ENTRIES: usize = 20_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Blackboard {
    tick: Tick,
    pub roster: Roster,
    journal: Vec<Entry>,
}

impl Blackboard {
    pub fn begin_tick(&mut self, situation: &Situation) {
        self.tick = situation.tick;
        self.roster.begin_tick(situation);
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

    /// Writes an entry into the journal.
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
            decision: None,
        })
    }

    /// The same, for a commander's decision.
    pub fn decide(
        &mut self,
        decision: Decision,
        what: impl Into<String>,
        why: impl Into<String>,
    ) -> &mut Entry {
        let entry = self.record(decision.topic(), what, why);
        entry.decision = Some(decision);
        entry
    }

    /// The units that `owner` holds and that are on the map, as a body.
    pub fn squad<'a>(&self, owner: Owner, situation: &Situation<'a>) -> Option<Squad<'a>> {
        Squad::new(self.units(owner, situation).collect(), situation)
    }

    pub fn units<'a>(&self, owner: Owner, situation: &Situation<'a>) -> impl Iterator<Item = &'a Unit> {
        self.roster.held_by(owner).filter_map(|id| situation.unit(id)).filter(|unit| !unit.absent)
    }

    pub fn adopt_journal(&mut self, entries: Vec<Entry>) {
        self.journal.extend(entries);
    }

    /// The entries that have not been taken.
    pub fn journal(&self) -> &[Entry] {
        &self.journal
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
        let mut board = Blackboard::default();
        for tick in 0..45_000 {
            board.tick = tick;
            board.trim_journal();
            board.record(Topic::Step, "Works", "");
        }
        let journal = board.take_journal();
        let Some(Detail::Dropped(count)) = journal[0].detail else { panic!("{} comes first", journal[0]) };
        assert!(journal.len() <= MAX_UNREAD_ENTRIES + 1 && journal[0].what.contains(&count.to_string()));
        assert!(journal[1..].iter().map(|entry| u64::from(entry.tick)).eq(count..45_000));
    }
}
