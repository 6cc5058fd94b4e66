//! A lazy best-first search over single starts and ends, which finds the plans that need actions to overlap.
//!
//! A node is an order of events that can be scheduled. Its estimate is a relaxed plan in which a start makes its
//! activity *running*, and an end needs that.

use super::activities::{Activities, end_of, invariant_of, start_of};
use super::run::{Event, Refusal, Run};
use crate::ground::Conditions;
use crate::heuristic::{Estimate, Heuristic, Relaxation};
use crate::lists::{Interner, Lists, mix};
use crate::meter::Meter;
use crate::search::frontier::{Frontier, Queue};
use crate::task::{Change, GroundEffect, NONE, Operator, Task, Test};

/// The task for the estimate. Operator `2 * activity` is a start and the next its end. The facts that say which
/// activities are running take whole words after the other facts.
///
/// Invariant: if it has no relaxed plan, the problem has no plan.
pub(super) async fn snap_task(activities: &Activities<'_>, meter: &Meter) -> Task {
    let source = activities.task;
    let (operators, preconditions, effects) = (Vec::new(), Lists::default(), Lists::default());
    let mut task = Task { operators, preconditions, effects, metric: None, ..source.clone() };
    let first_running = 64 * source.fact_words() as u32;
    task.fact_count = (first_running + activities.ids().end) as usize;
    task.fact_tests.resize(2 * task.fact_count, NONE);
    task.initial = widened(source, &task, &source.initial);
    let is_sure = conditions_without_duration(source);
    let mut comes_with_start = vec![false; source.fact_count];
    source.axioms.iter().for_each(|axiom| comes_with_start[axiom.fact as usize] = true);
    for activity in activities.ids().filter(|&activity| activities.is_durative(activity)) {
        for effect in &source.effects[start_of(activity)] {
            if let Change::Add(fact) = effect.change {
                comes_with_start[fact as usize] = true;
            }
        }
    }
    meter.spend(source.bytes() / 32).await;
    for activity in activities.ids() {
        let is_running = Conditions::fact(&mut task, first_running + activity, true);
        let invariants = source.preconditions[invariant_of(activity)].iter().copied();
        let comes_early = |&condition: &u32| matches!(source.tests[condition as usize], Test::Fact { fact, value: true } if !comes_with_start[fact as usize]);
        let extras: [Vec<u32>; 2] =
            [invariants.clone().filter(comes_early).collect(), invariants.chain([is_running]).collect()];
        for (operator, mut needs) in [start_of(activity), end_of(activity)].into_iter().zip(extras) {
            let is_kept = |condition: u32| is_sure.get(condition as usize).is_none_or(|&is_sure| is_sure);
            needs.extend(&source.preconditions[operator]);
            needs.retain(|&need| is_kept(need));
            needs.sort_unstable();
            needs.dedup();
            let loosened = |effect: &GroundEffect| GroundEffect {
                when: if is_kept(effect.when) { effect.when } else { NONE },
                ..*effect
            };
            let mut effects: Vec<GroundEffect> = source.effects[operator].iter().map(loosened).collect();
            let starts = GroundEffect { when: NONE, change: Change::Add(first_running + activity) };
            effects.extend((operator == start_of(activity)).then_some(starts));
            task.operators.push(Operator { cost: 1.0, ..source.operators[operator as usize] });
            task.preconditions.push(&needs);
            task.effects.push(&effects);
            meter.spend(10 + needs.len() + effects.len()).await;
        }
    }
    task
}

/// By condition: whether it can be tested without knowing `?duration`.
fn conditions_without_duration(task: &Task) -> Vec<bool> {
    let mut is_sure: Vec<bool> = Vec::new();
    for test in &task.tests {
        let mut sure = true;
        match *test {
            Test::Fact { .. } => {}
            Test::AtLeast { quantity, .. } => task.quantities[quantity as usize]
                .visit_variables(&mut |variable, _| sure &= Some(variable) != task.clock.duration),
            Test::All(parts) | Test::Any(parts) => {
                sure = task.parts[parts].iter().all(|&part| is_sure[part as usize])
            }
        }
        is_sure.push(sure);
    }
    is_sure
}

/// A state of `source` as one of `snap_task`, with nothing running.
fn widened(source: &Task, snap_task: &Task, state: &[u64]) -> Vec<u64> {
    let (facts, variables) = state.split_at(source.fact_words());
    [facts, &vec![0; snap_task.fact_words() - facts.len()], variables].concat()
}

/// What tells two nodes apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    /// The state and what is running. The first order to reach them stands for all, though another may leave more time.
    State,
    /// Also the schedule.
    Schedule,
}

pub(super) enum Turn {
    Going,
    Reached(Vec<Event>),
    Exhausted,
}

pub(super) struct SnapSearch<'a> {
    activities: &'a Activities<'a>,
    relaxed: &'a Task,
    grain: Grain,
    /// Only orders that score below this are followed.
    pub bound: f64,
    /// Whether nothing was passed over that a plan could need, so that running dry proves that there is none.
    pub is_exhaustive: bool,
    pub heuristic: Heuristic<'a>,
    run: Run<'a>,
    seen: Interner<u64>,
    /// Each node's parent, and the move that leads from it: `3 * activity`, plus 1 for the longest start and 2 for an end.
    nodes: Vec<(u32, u32)>,
    frontier: Frontier,
    best_estimate: f64,
}

fn event_of(choice: u32) -> Event {
    let activity = choice / 3;
    [
        Event::Start { activity, wish: 0.0 },
        Event::Start { activity, wish: f64::INFINITY },
        Event::End { activity },
    ][choice as usize % 3]
}

impl<'a> SnapSearch<'a> {
    pub async fn new(
        activities: &'a Activities<'a>,
        relaxation: &'a Relaxation<'a>,
        grain: Grain,
        meter: &Meter,
    ) -> Self {
        Self {
            activities,
            relaxed: relaxation.task,
            grain,
            bound: f64::INFINITY,
            is_exhaustive: true,
            heuristic: Heuristic::new(relaxation, Estimate::Balanced, meter).await,
            run: Run::new(activities),
            seen: Interner::default(),
            nodes: Vec::new(),
            frontier: Frontier::default(),
            best_estimate: f64::INFINITY,
        }
    }

    pub async fn take_turn(&mut self, meter: &Meter) -> Turn {
        let node = match self.nodes.is_empty() {
            true => (NONE, NONE),
            false => {
                let Some(next) = self.frontier.pop() else { return Turn::Exhausted };
                (next.parent, self.frontier.operators(&next.operators)[0])
            }
        };
        let lineage = std::iter::successors(Some(node), |node| self.nodes.get(node.0 as usize).copied());
        let mut events: Vec<Event> =
            lineage.filter(|node| node.1 != NONE).map(|node| event_of(node.1)).collect();
        events.reverse();
        let is_new = self.arrive(&events).is_some();
        meter.spend(20 + events.len() + self.run.take_work() + self.run.state.len()).await;
        if !is_new {
            return if self.nodes.is_empty() { Turn::Exhausted } else { Turn::Going };
        }
        self.nodes.push(node);
        if self.run.is_goal() {
            return Turn::Reached(events);
        }
        self.expand(meter).await;
        Turn::Going
    }

    /// Runs and schedules the events. None unless they lead to something new.
    fn arrive(&mut self, events: &[Event]) -> Option<()> {
        self.run.restart();
        if let Err(refusal) = events.iter().try_for_each(|&event| self.run.take(event)) {
            // Starts and ends of one instant can keep each other's invariants, though no order of them does.
            self.is_exhaustive &= refusal == Refusal::Inapplicable;
            return None;
        }
        let makespan = self.run.schedule();
        self.is_exhaustive &= makespan.is_some();
        (self.run.score(makespan?) < self.bound).then_some(())?;
        let (task, instances) = (self.activities.task, &self.run.instances);
        let (facts, variables) = self.run.state.split_at(task.fact_words());
        let is_read = &self.activities.is_read[task.fact_count..];
        let variables =
            variables.iter().zip(is_read).filter(|variable| *variable.1).map(|variable| *variable.0);
        let mut running: Vec<[u64; 2]> = (self.run.running.iter().map(|&index| &instances[index]))
            .map(|instance| [u64::from(instance.activity), instance.least.to_bits()])
            .collect();
        running.sort_by_key(|instance| instance[0]);
        let mut key: Vec<u64> =
            facts.iter().copied().chain(variables).chain(running.into_iter().flatten()).collect();
        // With nothing running, whatever can follow one order can follow another.
        if self.grain == Grain::Schedule && (!self.run.running.is_empty() || self.bound.is_finite()) {
            let hashes = instances.iter().map(|instance| {
                mix(mix(mix(u64::from(instance.activity) + 1) ^ instance.start.to_bits())
                    ^ instance.end.to_bits())
            });
            key.push(hashes.fold(0, u64::wrapping_add));
        }
        self.seen.intern(&key).1.then_some(())
    }

    async fn expand(&mut self, meter: &Meter) {
        let (activities, task) = (self.activities, self.activities.task);
        let mut running: Vec<_> = self.run.running.iter().map(|&index| self.run.instances[index]).collect();
        running.sort_by(|a, b| a.end.total_cmp(&b.end));
        let running: Vec<u32> = running.iter().map(|instance| instance.activity).collect();
        let mut state = widened(task, self.relaxed, &self.run.state);
        running
            .iter()
            .for_each(|&activity| state[task.fact_words() + activity as usize / 64] |= 1 << (activity % 64));
        let Some(estimate) = self.heuristic.evaluate(&state, meter).await else { return };
        if estimate < self.best_estimate {
            self.best_estimate = estimate;
            self.frontier.boost();
        }
        let mut choices = |operator: u32| {
            let activity = operator / 2;
            let is_repeat =
                self.grain == Grain::State && running.contains(&activity) && !activities.is_counted(activity);
            let is_start = operator.is_multiple_of(2);
            self.is_exhaustive &= !(is_start && (is_repeat || activities.has_choice(activity)));
            3 * activity
                ..3 * activity
                    + if is_start && !is_repeat { activities.wishes(activity).len() as u32 } else { 0 }
        };
        let ends = running.iter().map(|&activity| 3 * activity + 2);
        let suggested = self.heuristic.steps.iter().take_while(|step| step.readiness == 0);
        let preferred =
            self.frontier.store(suggested.flat_map(|step| choices(step.operator).rev()).chain(ends.clone()));
        let all = self
            .frontier
            .store(ends.chain(self.heuristic.applicable.iter().flat_map(|&operator| choices(operator))));
        self.is_exhaustive &= !task.clock.has_late_bounds
            && running.iter().enumerate().all(|(at, one)| !running[..at].contains(one));
        let node = self.nodes.len() as u32 - 1;
        self.frontier.push_choices(Queue::Preferred, estimate, node, &preferred);
        self.frontier.push_choices(Queue::All, estimate, node, &all);
        meter.spend(20 + state.len() + self.heuristic.applicable.len() * (1 + running.len() / 4)).await;
    }

    pub fn bytes(&self) -> usize {
        self.seen.bytes() + size_of_val(&self.nodes[..]) + self.frontier.bytes()
    }
}
