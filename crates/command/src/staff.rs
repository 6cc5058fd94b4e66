//! Everything that a commander may change: the roster and the journal.

use fieldcraft_game::Tick;
use serde::{Deserialize, Serialize};

use crate::roster::Roster;
use crate::world::situation::Situation;
use crate::{Detail, Entry, Topic};

/// A caller that never reads the journal loses its older half at this many entries.
const MAX_UNREAD_ENTRIES: usize = 20_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Staff {
    tick: Tick,
    pub roster: Roster,
    journal: Vec<Entry>,
}

impl Staff {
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
