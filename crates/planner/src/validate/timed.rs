//! Checks a plan whose steps have times.
//!
//! The starts and ends of the steps are grouped into *happenings*. Those of one happening must not interfere, and
//! after each happening the `over all` conditions of the running steps must hold.

use std::collections::{BTreeMap, BTreeSet};

use super::{Invalid, Valid};
use crate::interference::{Footprint, Happening, Subject};
use crate::model::Model;
use crate::plan::{Plan, Timing};
use crate::world::World;

/// Starts and ends this close are one happening. VAL takes a tenth of its tolerance.
const INSTANT: f64 = 0.0001;

#[derive(Clone, Copy)]
struct Snap {
    time: f64,
    step: usize,
    is_end: bool,
}

struct Checker<'a> {
    model: &'a Model,
    plan: &'a Plan,
    world: World<'a>,
    is_running: Vec<bool>,
    /// The steps whose `over all` conditions read each subject. Some may have ended.
    watchers: BTreeMap<Subject, BTreeSet<usize>>,
}

impl Model {
    pub(super) fn validate_timed(&self, plan: &Plan) -> Result<Valid, Invalid> {
        let is_running = vec![false; plan.steps.len()];
        let mut checker =
            Checker { model: self, plan, world: World::new(self), is_running, watchers: BTreeMap::new() };
        let snaps = checker.snaps()?;
        let mut rest = &snaps[..];
        while let Some(first) = rest.first() {
            let (together, later) =
                rest.split_at(rest.partition_point(|snap| snap.time <= first.time + INSTANT));
            checker.happen(together)?;
            rest = later;
        }
        let makespan = rounded(snaps.last().map_or(0.0, |snap| snap.time));
        checker.world.total_time = makespan;
        Ok(Valid { makespan: Some(makespan), ..self.conclude(plan, &mut checker.world)? })
    }
}

/// Without the noise of adding decimal fractions.
fn rounded(time: f64) -> f64 {
    if time < 1e6 { (time * 1e9).round() / 1e9 } else { time }
}

impl Checker<'_> {
    fn fault(&self, step: usize, why: impl std::fmt::Display) -> Invalid {
        Invalid {
            step: Some(step),
            reason: format!("{}: {why}", self.model.step_text(&self.plan.steps[step])),
        }
    }

    fn snaps(&self) -> Result<Vec<Snap>, Invalid> {
        let mut snaps = Vec::new();
        for (step, taken) in self.plan.steps.iter().enumerate() {
            let Timing { start, duration } =
                *self.plan.times.get(step).ok_or_else(|| self.fault(step, "it has no start time"))?;
            if !(start >= 0.0 && duration >= 0.0 && (start + duration).is_finite()) {
                return Err(self.fault(step, "its start and its duration must be finite and not negative"));
            }
            snaps.push(Snap { time: start, step, is_end: false });
            let is_durative = self.model.is_durative(taken.action);
            snaps.extend(is_durative.then_some(Snap { time: start + duration, step, is_end: true }));
        }
        snaps.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(snaps)
    }

    fn happen(&mut self, snaps: &[Snap]) -> Result<(), Invalid> {
        let (mut happening, mut started, mut changed) =
            (Happening::default(), BTreeSet::new(), BTreeSet::new());
        for (index, snap) in snaps.iter().enumerate() {
            let (step, duration) = (&self.plan.steps[snap.step], self.plan.times[snap.step].duration);
            let mut footprint = Footprint::default();
            let done = if snap.is_end {
                if started.remove(&snap.step) {
                    self.sustain(snap.step, snap.time, &mut Footprint::default())?;
                }
                self.world.end(step, duration, &mut footprint)
            } else {
                started.insert(snap.step);
                self.world.start(step, duration, &mut footprint)
            };
            let fault = |why| {
                self.fault(snap.step, format_args!("at its {} ({}) {why}", snap.word(), rounded(snap.time)))
            };
            done.map_err(fault)?;
            changed.extend(footprint.changed());
            if let Some(clash) = happening.admit(index, footprint) {
                let other = snaps[clash.other];
                let text = self.model.step_text(&self.plan.steps[other.step]);
                let who = format!("the {} of step {}, {text},", other.word(), other.step + 1);
                return Err(fault(clash.describe(&self.world, &who)));
            }
            self.is_running[snap.step] = !snap.is_end;
        }
        let mut disturbed = BTreeSet::new();
        for subject in changed {
            if let Some(watchers) = self.watchers.get_mut(&subject) {
                watchers.retain(|&step| self.is_running[step]);
                disturbed.extend(watchers.iter().copied());
            }
        }
        for &step in disturbed.union(&started) {
            let mut footprint = Footprint::default();
            self.sustain(step, snaps[0].time, &mut footprint)?;
            footprint
                .subjects()
                .for_each(|subject| _ = self.watchers.entry(subject).or_default().insert(step));
        }
        Ok(())
    }

    fn sustain(&mut self, step: usize, time: f64, footprint: &mut Footprint) -> Result<(), Invalid> {
        let held = self.world.sustain(&self.plan.steps[step], self.plan.times[step].duration, footprint);
        held.map_err(|why| self.fault(step, format_args!("{why} after {}", rounded(time))))
    }
}

impl Snap {
    fn word(&self) -> &'static str {
        if self.is_end { "end" } else { "start" }
    }
}
