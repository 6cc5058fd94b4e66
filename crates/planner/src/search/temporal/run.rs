//! Runs starts and ends in a given order, and gives each the earliest time that keeps what depends on it in order.

use super::activities::{Access, Activities, end_of, invariant_of, start_of};
use super::timeline::{GAP, Timeline, ticks, time};
use crate::plan::Timing;
use crate::task::Test;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Event {
    /// Where its effects depend on its duration, the activity lasts as near to `wish` as it may.
    Start { activity: u32, wish: f64 },
    /// Ends the oldest running instance of the activity.
    End { activity: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    /// A condition of the event itself is false.
    Inapplicable,
    /// It would leave an invariant false.
    Spoils,
}

/// An activity that has started.
#[derive(Clone, Copy, Debug)]
pub(super) struct Instance {
    pub activity: u32,
    /// The range of its duration.
    pub least: f64,
    most: f64,
    /// In ticks, once scheduled.
    pub start: f64,
    pub end: f64,
    was_delayed: bool,
}

struct Occurrence {
    instance: usize,
    is_end: bool,
    /// The part of [`Run::watched`] with the invariants that it could disturb.
    watches: std::ops::Range<usize>,
}

pub(super) struct Run<'a> {
    activities: &'a Activities<'a>,
    pub state: Vec<u64>,
    pub instances: Vec<Instance>,
    /// Indices into `instances`, oldest first.
    pub running: Vec<usize>,
    occurrences: Vec<Occurrence>,
    watched: Vec<u32>,
    pub timeline: Timeline,
    scratch: Vec<u64>,
    work: usize,
}

impl<'a> Run<'a> {
    pub fn new(activities: &'a Activities<'a>) -> Self {
        let (instances, running, occurrences, watched, scratch) = Default::default();
        let (state, timeline) = (activities.task.initial.clone(), Timeline::new(activities));
        Self { activities, state, instances, running, occurrences, watched, timeline, scratch, work: 0 }
    }

    /// The work done since the last call.
    pub fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }

    pub fn charge(&mut self, work: usize) {
        self.work += work;
    }

    pub fn restart(&mut self) {
        self.state.copy_from_slice(&self.activities.task.initial);
        self.instances.clear();
        self.running.clear();
        self.occurrences.clear();
        self.watched.clear();
        self.work += self.activities.task.state_work();
    }

    /// Whether all of `events` can be taken from the initial state.
    pub fn replay(&mut self, events: &[Event]) -> bool {
        self.restart();
        events.iter().all(|&event| self.take(event).is_ok())
    }

    pub fn is_goal(&self) -> bool {
        self.running.is_empty() && self.activities.task.is_goal(&self.state)
    }

    /// An inapplicable event changes nothing. After one that spoils, the run must be restarted.
    pub fn take(&mut self, event: Event) -> Result<(), Refusal> {
        let activities = self.activities;
        let (instance, operator) = match event {
            Event::Start { activity, wish } => (self.start(activity, wish)?, start_of(activity)),
            Event::End { activity } => (self.end(activity)?, end_of(activity)),
        };
        let (is_end, first_watch) = (matches!(event, Event::End { .. }), self.watched.len());
        for index in 0..self.running.len() {
            let Instance { activity, least, .. } = self.instances[self.running[index]];
            let (invariant, is_own) = (invariant_of(activity), self.running[index] == instance);
            self.work += 2;
            if is_own || activities.conflict(invariant, operator, true) {
                self.watched.extend((!is_own).then_some(invariant));
                self.apply(invariant, least).ok_or(Refusal::Spoils)?;
            }
        }
        self.occurrences.push(Occurrence { instance, is_end, watches: first_watch..self.watched.len() });
        Ok(())
    }

    fn start(&mut self, activity: u32, wish: f64) -> Result<usize, Refusal> {
        let activities = self.activities;
        let (mut least, mut most) =
            activities.duration_range(activity, &self.state).ok_or(Refusal::Inapplicable)?;
        if activities.reads_duration(activity) {
            least = wish.clamp(least, most);
            most = least;
        }
        self.apply(start_of(activity), least).ok_or(Refusal::Inapplicable)?;
        self.running.extend(activities.is_durative(activity).then_some(self.instances.len()));
        self.instances.push(Instance { activity, least, most, start: 0.0, end: 0.0, was_delayed: false });
        Ok(self.instances.len() - 1)
    }

    fn end(&mut self, activity: u32) -> Result<usize, Refusal> {
        let place = self.running.iter().position(|&instance| self.instances[instance].activity == activity);
        let place = place.ok_or(Refusal::Inapplicable)?;
        self.apply(end_of(activity), self.instances[self.running[place]].least)
            .ok_or(Refusal::Inapplicable)?;
        Ok(self.running.remove(place))
    }

    fn apply(&mut self, operator: u32, duration: f64) -> Option<()> {
        let task = self.activities.task;
        self.work += 2 + task.work_of(operator);
        task.clock
            .duration
            .into_iter()
            .for_each(|variable| task.set_variable(&mut self.state, variable, duration));
        let is_applied = task.try_apply(operator, &mut self.state, &mut self.scratch);
        task.clock
            .duration
            .into_iter()
            .for_each(|variable| task.set_variable(&mut self.state, variable, 0.0));
        is_applied.then_some(())
    }

    /// Gives the instances their times, and returns the makespan. None where the durations leave no room for the order.
    ///
    /// This is Bellman-Ford on the order's temporal network. One pass settles all constraints that point forwards. An
    /// end that comes too late delays its start, which takes another pass. A longest path delays each start once.
    pub fn schedule(&mut self) -> Option<f64> {
        self.instances
            .iter_mut()
            .for_each(|instance| (instance.start, instance.end, instance.was_delayed) = (0.0, 0.0, false));
        let mut passes = 0;
        while self.pass_over_occurrences() | self.pass_over_running() {
            passes += 1;
            if passes > self.instances.iter().filter(|instance| instance.was_delayed).count() {
                return None;
            }
        }
        Some(time(self.instances.iter().fold(0.0, |latest, instance| instance.end.max(latest))))
    }

    /// Whether a start was delayed.
    fn pass_over_occurrences(&mut self) -> bool {
        let (uses, mut delayed) = (&self.activities.uses, false);
        self.timeline.clear();
        for (index, occurrence) in self.occurrences.iter().enumerate() {
            let instance = &mut self.instances[occurrence.instance];
            let (start_uses, end_uses) =
                (&uses[start_of(instance.activity)], &uses[end_of(instance.activity)]);
            let own = if occurrence.is_end { end_uses } else { start_uses };
            let watched = self.watched[occurrence.watches.clone()].iter().map(|&invariant| &uses[invariant]);
            let all = std::iter::once(own).chain(watched);
            let earliest = all.clone().fold(0.0, |soonest, uses| self.timeline.earliest(uses).max(soonest));
            let tick = if occurrence.is_end {
                delayed |= instance.end_no_sooner(earliest);
                instance.end
            } else {
                // What already holds up the end is known now, which saves a pass.
                let ends_next =
                    self.occurrences.get(index + 1).is_some_and(|next| next.instance == occurrence.instance);
                let held_up =
                    if ends_next { self.timeline.earliest(end_uses) - ticks(instance.most) } else { 0.0 };
                instance.start = instance.start.max(earliest).max(held_up);
                instance.end = instance.end.max(instance.start + ticks(instance.least));
                instance.start
            };
            all.for_each(|uses| self.timeline.record(uses, tick));
            self.work += 3 + own.len() + occurrence.watches.len();
        }
        delayed
    }

    /// The ends still to come follow all else, and one that would spoil a running activity follows that one's end.
    fn pass_over_running(&mut self) -> bool {
        let (activities, mut delayed) = (self.activities, false);
        for &index in &self.running {
            let activity = self.instances[index].activity;
            let spoilt =
                self.running.iter().filter(|&&other| other != index).map(|&other| &self.instances[other]);
            let spoilt = spoilt.filter(|other| activities.end_spoils(activity, other.activity));
            let earliest = self.timeline.earliest(&activities.uses[end_of(activity)]);
            let earliest = spoilt.fold(earliest, |soonest, other| soonest.max(other.end + GAP));
            let instance = &mut self.instances[index];
            if earliest > instance.end {
                instance.end_no_sooner(earliest);
                (instance.was_delayed, delayed) = (true, true);
            }
            self.work += 3 + self.running.len();
        }
        delayed
    }

    /// The metric, signed so that lower is better, if the plan were to end now and at `makespan`.
    pub fn score(&mut self, makespan: f64) -> f64 {
        let task = self.activities.task;
        let Some(metric) = &task.metric else { return makespan };
        task.clock
            .total_time
            .into_iter()
            .for_each(|variable| task.set_variable(&mut self.state, variable, makespan));
        let score = task.value(metric, &self.state);
        task.clock
            .total_time
            .into_iter()
            .for_each(|variable| task.set_variable(&mut self.state, variable, 0.0));
        if score.is_nan() { f64::MAX } else { score }
    }

    /// The mean of the times from which the goal's facts hold for good, once scheduled.
    pub fn mean_goal_time(&self) -> f64 {
        let task = self.activities.task;
        let settled = |&goal: &u32| match task.tests[goal as usize] {
            Test::Fact { fact, .. } => self.timeline.earliest(&[(fact, Access::Read)]),
            _ => 0.0,
        };
        time(task.goal.iter().map(settled).sum::<f64>()) / task.goal.len().max(1) as f64
    }
}

impl Instance {
    /// Whether this delays the start.
    fn end_no_sooner(&mut self, earliest: f64) -> bool {
        self.end = self.end.max(earliest);
        let delays = self.end - ticks(self.most) > self.start;
        if delays {
            (self.start, self.was_delayed) = (self.end - ticks(self.most), true);
        }
        delays
    }

    pub fn timing(&self) -> Timing {
        Timing { start: time(self.start), duration: time(self.end - self.start).clamp(self.least, self.most) }
    }
}
