//! Gives the steps of a partial order their start times.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use serde::{Deserialize, Serialize};

use super::PartialOrder;

/// What one step takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Job {
    /// In any unit of time. A negative duration or NaN counts as zero.
    pub duration: f64,
    /// The resource that the step occupies while it runs, as an index into the capacities.
    pub resource: Option<usize>,
}

impl Job {
    /// A step that takes `duration`, and occupies `resource` if there is one.
    pub fn new(duration: f64, resource: Option<usize>) -> Self {
        Self { duration, resource }
    }
}

/// When each step runs, in the unit of the durations, from time zero.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Schedule {
    /// For each step, when it starts.
    pub starts: Vec<f64>,
    /// For each step, when it ends.
    pub ends: Vec<f64>,
    /// When the last step ends.
    pub makespan: f64,
}

/// A time that is never negative, ordered by its bits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Time(u64);

impl Time {
    fn new(time: f64) -> Self {
        Self(time.to_bits())
    }

    fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl PartialOrder {
    /// Starts each step as soon as its predecessors have ended. No schedule of this order ends sooner.
    pub fn schedule(&self, mut duration: impl FnMut(usize) -> f64) -> Schedule {
        self.schedule_with(|step| Job::new(duration(step), None), &[])
    }

    /// As [`schedule`](Self::schedule), but at most `capacities[r]` steps occupy resource `r` at once, as a
    /// barracks trains one marine at a time. A capacity that is zero or missing counts as one.
    ///
    /// The step that is ready first is served first, and ties go to the earlier step.
    pub fn schedule_with(&self, job: impl FnMut(usize) -> Job, capacities: &[usize]) -> Schedule {
        let jobs: Vec<Job> = (0..self.len()).map(job).collect();
        let successors = self.successors();
        let mut waiting_for: Vec<usize> = self.predecessors.iter().map(Vec::len).collect();
        let free_steps = (0..self.len()).filter(|&step| waiting_for[step] == 0);
        let mut ready: BinaryHeap<_> = free_steps.map(|step| Reverse((Time::new(0.0), step))).collect();
        let mut busy_until: BTreeMap<usize, BinaryHeap<Reverse<Time>>> = BTreeMap::new();
        let mut schedule =
            Schedule { starts: vec![0.0; self.len()], ends: vec![0.0; self.len()], makespan: 0.0 };
        while let Some(Reverse((mut start, step))) = ready.pop() {
            let Job { duration, resource } = jobs[step];
            let duration = if duration > 0.0 { duration } else { 0.0 };
            if let Some(resource) = resource {
                let running = busy_until.entry(resource).or_default();
                if running.len() >= capacities.get(resource).copied().unwrap_or(1) {
                    start = running.pop().map_or(start, |Reverse(free)| start.max(free));
                }
                running.push(Reverse(Time::new(start.get() + duration)));
            }
            schedule.starts[step] = start.get();
            schedule.ends[step] = start.get() + duration;
            schedule.makespan = schedule.makespan.max(schedule.ends[step]);
            for &next in &successors[step] {
                schedule.starts[next] = schedule.starts[next].max(schedule.ends[step]);
                waiting_for[next] -= 1;
                if waiting_for[next] == 0 {
                    ready.push(Reverse((Time::new(schedule.starts[next]), next)));
                }
            }
        }
        schedule
    }

    fn successors(&self) -> Vec<Vec<usize>> {
        let mut successors = vec![Vec::new(); self.len()];
        for (step, before) in self.predecessors.iter().enumerate() {
            before.iter().for_each(|&earlier| successors[earlier].push(step));
        }
        successors
    }
}
