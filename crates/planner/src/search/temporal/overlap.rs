//! Lets the steps of a plan overlap where they share only counts.
//!
//! A step that borrows one of three workers and gives it back at its end seems, in a plan that takes each step whole, to
//! hold up the next borrower. Here an end is put off until a later start needs it, or would come after it anyway.

use super::activities::{Access, Activities, end_of, start_of};
use super::run::{Event, Refusal, Run};
use super::timeline::ticks;

/// Whether some end adds to or takes from a variable that an activity reads.
pub(super) fn may_help(activities: &Activities) -> bool {
    let mut is_read = vec![false; activities.is_read.len()];
    activities.uses.iter().flatten().for_each(|used| is_read[used.0 as usize] |= used.1 == Access::Read);
    let mut ends = activities.ids().flat_map(|activity| &activities.uses[end_of(activity)]);
    ends.any(|used| used.1 == Access::Shift && is_read[used.0 as usize])
}

/// The starts among `serial` in their order, with later ends. They are left taken in `run`. None where that fails.
pub(super) fn overlap(activities: &Activities, run: &mut Run, serial: &[Event]) -> Option<Vec<Event>> {
    run.restart();
    run.timeline.clear();
    let mut overlapper = Overlapper { activities, run, events: Vec::new(), pending: Vec::new() };
    for &event in serial {
        if let Event::Start { activity, .. } = event {
            overlapper.start(activity, event)?;
        }
    }
    while !overlapper.pending.is_empty() {
        overlapper.end(0)?;
    }
    Some(overlapper.events)
}

struct Overlapper<'r, 'a> {
    activities: &'r Activities<'r>,
    run: &'r mut Run<'a>,
    events: Vec<Event>,
    /// The running activities with the ticks at which they end, soonest first.
    pending: Vec<(f64, u32)>,
}

impl Overlapper<'_, '_> {
    fn start(&mut self, activity: u32, event: Event) -> Option<()> {
        let (activities, start, end) = (self.activities, start_of(activity), end_of(activity));
        let must_wait = |other: u32| {
            (other == activity && !activities.is_counted(activity))
                || [start, end].iter().any(|&own| activities.conflict(end_of(other), own, false))
        };
        while let Some(place) = self.pending.iter().position(|pending| must_wait(pending.1)) {
            self.end(place)?;
        }
        loop {
            let earliest = self.run.timeline.earliest(&activities.uses[start]);
            let shares = |pending: &(f64, u32)| activities.conflict(end_of(pending.1), start, true);
            let soonest = self.pending.iter().position(shares);
            self.run.charge(4 * self.pending.len());
            if soonest.is_none_or(|place| self.pending[place].0 > earliest) {
                match self.run.take(event) {
                    Ok(()) => break self.note_start(activity, event, earliest),
                    Err(Refusal::Spoils) => return None,
                    Err(Refusal::Inapplicable) => {}
                }
            }
            self.end(soonest?)?;
        }
        Some(())
    }

    fn note_start(&mut self, activity: u32, event: Event, tick: f64) {
        self.events.push(event);
        self.run.timeline.record(&self.activities.uses[start_of(activity)], tick);
        if let Some(instance) = self.run.instances.last().filter(|_| self.activities.is_durative(activity)) {
            let end = tick + ticks(instance.least);
            self.pending.insert(self.pending.partition_point(|pending| pending.0 <= end), (end, activity));
        }
    }

    fn end(&mut self, place: usize) -> Option<()> {
        let (tick, activity) = self.pending.remove(place);
        let uses = &self.activities.uses[end_of(activity)];
        self.run.timeline.record(uses, tick.max(self.run.timeline.earliest(uses)));
        self.events.push(Event::End { activity });
        self.run.take(Event::End { activity }).ok()
    }
}
