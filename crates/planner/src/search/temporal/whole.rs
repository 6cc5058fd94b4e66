//! Restates each activity as one operator that starts and ends it, so that the plain search can plan with it.
//!
//! Such plans never need actions to overlap, and so this task may have no plan where the problem has one. An activity
//! whose start has conditional effects on what its end uses is left out.

use super::activities::{Access, Activities, SEPARATION, end_of, invariant_of, start_of};
use super::run::Event;
use crate::ground::{Conditions, Ground, split_rates};
use crate::lists::Lists;
use crate::meter::Meter;
use crate::model::{Arithmetic, Comparison, TOLERANCE, Update};
use crate::task::{Change, Formula, GroundEffect, NONE, Operator, Task, Test};

pub(super) struct Whole {
    /// An operator's cost is what it would add to the metric if nothing overlapped.
    pub ground: Ground,
    /// By operator: its activity, and the duration wished for.
    pub origins: Vec<(u32, f64)>,
}

impl Whole {
    pub async fn new(ground: &Ground, activities: &Activities<'_>, meter: &Meter) -> Self {
        let source = &ground.task;
        let (operators, preconditions, effects) = (Vec::new(), Lists::default(), Lists::default());
        let task = Task { operators, preconditions, effects, metric: None, ..source.clone() };
        meter.spend(source.bytes() / 64).await;
        let conditions = Conditions::of(&task);
        let mut joiner = Joiner { activities, task, conditions, facts: Vec::new(), values: Vec::new() };
        let (mut origins, prices) = (Vec::new(), Prices::of(source));
        for activity in activities.ids() {
            for &wish in activities.wishes(activity) {
                origins.extend(joiner.add(activity, wish, &prices).map(|()| (activity, wish)));
                meter.spend(20 + 8 * activities.uses[start_of(activity)].len()).await;
            }
        }
        split_rates(&mut joiner.task, meter).await;
        Self { ground: ground.with_task(joiner.task), origins }
    }

    /// The events of a path in which nothing overlaps.
    pub fn events(&self, activities: &Activities, path: &[u32]) -> Vec<Event> {
        let both = |&operator: &u32| {
            let (activity, wish) = self.origins[operator as usize];
            [
                Some(Event::Start { activity, wish }),
                activities.is_durative(activity).then_some(Event::End { activity }),
            ]
        };
        path.iter().flat_map(both).flatten().collect()
    }
}

/// What the metric charges for a unit of time and of each variable, as far as it is linear.
pub(super) struct Prices {
    pub time: f64,
    variables: Vec<f64>,
}

impl Prices {
    pub fn of(task: &Task) -> Self {
        let mut variables = vec![0.0; task.variable_count()];
        let Some(Formula::Linear { terms, .. }) = &task.metric else { return Self { time: 1.0, variables } };
        terms.iter().for_each(|&(variable, weight)| variables[variable as usize] += weight);
        Self {
            time: task.clock.total_time.map_or(0.0, |variable| variables[variable as usize].max(0.0)),
            variables,
        }
    }

    fn of_change(&self, change: Change) -> f64 {
        if let Change::Shift { variable, amount } = change {
            self.variables[variable as usize] * amount
        } else {
            0.0
        }
    }
}

struct Joiner<'a> {
    activities: &'a Activities<'a>,
    task: Task,
    conditions: Conditions,
    /// The facts and variables that have changed so far in this operator, in terms of the state before it.
    facts: Vec<(u32, bool)>,
    values: Vec<(u32, Formula)>,
}

impl Joiner<'_> {
    fn add(&mut self, activity: u32, wish: f64, prices: &Prices) -> Option<()> {
        let (activities, source) = (self.activities, self.activities.task);
        let (start, end) = (start_of(activity), end_of(activity));
        self.facts.clear();
        self.values.clear();
        let (duration, mut needs) = self.duration(activity, wish)?;
        let usual_duration = source.value(&duration, &source.initial).max(0.0);
        self.values.extend(source.clock.duration.map(|variable| (variable, duration)));
        let mut effects = Vec::new();
        self.join(start, &mut needs, &mut effects)?;
        if activities.is_durative(activity) {
            self.note_changes(&effects, end)?;
            self.join(invariant_of(activity), &mut needs, &mut effects)?;
            // What the end does to a fact overrides what the start did.
            let written = |effect: &GroundEffect| match effect.change {
                Change::Add(fact) | Change::Delete(fact) => Some(fact),
                Change::Shift { .. } | Change::Update { .. } => None,
            };
            for last in source.effects[end].iter().filter(|last| written(last).is_some()) {
                let is_rewritten = |effect: &GroundEffect| written(effect) == written(last);
                (last.when == NONE || !effects.iter().any(is_rewritten)).then_some(())?;
                effects.retain(|effect| !is_rewritten(effect));
            }
            self.join(end, &mut needs, &mut effects)?;
        }
        let cost = prices.time * usual_duration
            + effects.iter().map(|effect| prices.of_change(effect.change)).sum::<f64>();
        self.finish(source.operators[start as usize].binding, cost.max(0.0), needs, effects);
        Some(())
    }

    /// The duration in terms of the state before the start, and the conditions on which it keeps its bounds.
    fn duration(&mut self, activity: u32, wish: f64) -> Option<(Formula, Vec<u32>)> {
        let activities = self.activities;
        let conflicts = activities.is_durative(activity)
            && activities.conflict(start_of(activity), end_of(activity), true);
        let shortest = if conflicts { SEPARATION } else { 0.0 };
        if activities.bounds(activity).all(|bound| bound.1.as_constant().is_some()) {
            let (least, most) = activities.duration_range(activity, &activities.task.initial)?;
            return (most >= shortest).then(|| (Formula::constant(wish.clamp(least, most)), Vec::new()));
        }
        let unwanted = if wish == 0.0 { Comparison::AtMost } else { Comparison::AtLeast };
        let chosen = activities
            .bounds(activity)
            .filter(|bound| bound.0 != unwanted)
            .min_by_key(|bound| bound.0 != Comparison::Equal);
        let duration = chosen.map_or(Formula::constant(SEPARATION), |bound| bound.1.clone());
        let mut needs = vec![self.at_least(duration.clone(), shortest)];
        for (comparison, limit) in activities.bounds(activity) {
            if chosen.is_none_or(|chosen| !std::ptr::eq(chosen.1, limit)) {
                let excess = duration.clone().combine(Arithmetic::Subtract, limit.clone());
                for &(sign, _) in comparison.bounds(true) {
                    needs.push(
                        self.at_least(
                            if sign > 0.0 { excess.clone() } else { excess.clone().negated() },
                            0.0,
                        ),
                    );
                }
            }
        }
        Some((duration, needs))
    }

    fn join(&mut self, operator: u32, needs: &mut Vec<u32>, effects: &mut Vec<GroundEffect>) -> Option<()> {
        let source = self.activities.task;
        for &condition in &source.preconditions[operator] {
            let regressed = self.regress(condition);
            (regressed != self.constant(false)).then_some(())?;
            needs.push(regressed);
        }
        for &GroundEffect { when, mut change } in &source.effects[operator] {
            if let Change::Update { variable, update, amount } = change {
                let amount = source.amounts[amount as usize].substituted(&self.values);
                let is_defined = !source.variable(&source.initial, variable).is_nan();
                change = match (update.sign(), amount.as_constant()) {
                    (Some(sign), Some(amount)) if is_defined && amount.abs() < 1.0 / TOLERANCE => {
                        Change::Shift { variable, amount: sign * amount }
                    }
                    _ => {
                        self.task.amounts.push(amount);
                        Change::Update { variable, update, amount: self.task.amounts.len() as u32 - 1 }
                    }
                };
            }
            effects.push(GroundEffect { when: if when == NONE { NONE } else { self.regress(when) }, change });
        }
        Some(())
    }

    /// Takes note of what the start does. None where what follows it cannot be told in terms of the state before.
    fn note_changes(&mut self, effects: &[GroundEffect], end: u32) -> Option<()> {
        let (source, end_uses) = (self.activities.task, &self.activities.uses[end]);
        let is_derived = |subject: u32| source.axioms.iter().any(|axiom| axiom.fact == subject);
        for effect in effects {
            let subject = self.subject(effect.change);
            if !end_uses.contains(&(subject, Access::Read)) {
                continue;
            }
            (effect.when == NONE && !end_uses.iter().any(|used| is_derived(used.0))).then_some(())?;
            let (variable, update, amount) = match effect.change {
                Change::Add(fact) | Change::Delete(fact) => {
                    self.facts.push((fact, matches!(effect.change, Change::Add(_))));
                    continue;
                }
                Change::Shift { variable, amount } => (variable, Update::Increase, Formula::constant(amount)),
                Change::Update { variable, update, amount } => {
                    (variable, update, self.task.amounts[amount as usize].clone())
                }
            };
            let old = Formula::variable(variable).substituted(&self.values);
            let new = match update {
                Update::Assign => amount,
                Update::Increase => old.combine(Arithmetic::Add, amount),
                Update::Decrease => old.combine(Arithmetic::Subtract, amount),
                Update::ScaleUp => old.combine(Arithmetic::Multiply, amount),
                Update::ScaleDown => old.combine(Arithmetic::Divide, amount),
            };
            self.values.push((variable, new));
        }
        Some(())
    }

    fn subject(&self, change: Change) -> u32 {
        match change {
            Change::Add(fact) | Change::Delete(fact) => fact,
            Change::Shift { variable, .. } | Change::Update { variable, .. } => {
                self.task.fact_count as u32 + variable
            }
        }
    }

    /// The condition on the state before the operator that makes `condition` hold after the changes so far.
    fn regress(&mut self, condition: u32) -> u32 {
        let source = self.activities.task;
        match source.tests[condition as usize] {
            Test::Fact { fact, value } => match self.facts.iter().rfind(|changed| changed.0 == fact) {
                Some(&(_, now)) => self.constant(now == value),
                None => condition,
            },
            Test::AtLeast { quantity, bound } => {
                self.at_least(source.quantities[quantity as usize].substituted(&self.values), bound)
            }
            Test::All(parts) | Test::Any(parts) => {
                let mut parts = source.parts[parts].iter().map(|&part| self.regress(part)).collect();
                let all = matches!(source.tests[condition as usize], Test::All(_));
                self.conditions.compound(&mut self.task, all, &mut parts)
            }
        }
    }

    fn at_least(&mut self, formula: Formula, bound: f64) -> u32 {
        match formula.as_constant() {
            Some(value) => self.constant(value >= bound),
            None => self.conditions.at_least(&mut self.task, formula, bound),
        }
    }

    fn constant(&mut self, value: bool) -> u32 {
        self.conditions.compound(&mut self.task, value, &mut Vec::new())
    }

    fn finish(&mut self, binding: u32, cost: f64, mut needs: Vec<u32>, mut effects: Vec<GroundEffect>) {
        let always = self.constant(true);
        needs.retain(|&need| need != always);
        needs.sort_unstable();
        needs.dedup();
        // A lock that is taken and given back is no effect, and what only the metric reads would tell like states apart.
        let is_needed = |fact: u32| self.task.fact_test(fact, true).is_some_and(|test| needs.contains(&test));
        let deletes = |fact: u32| {
            effects.iter().any(|other| matches!(other.change, Change::Delete(same) if same == fact))
        };
        let matters = |effect: &&GroundEffect| match effect.change {
            Change::Add(fact) if is_needed(fact) && !deletes(fact) => false,
            change => self.activities.is_read[self.subject(change) as usize],
        };
        effects = effects.iter().filter(matters).copied().collect();
        effects.sort_by_key(|effect| !matches!(effect.change, Change::Delete(_)));
        let reads_state = effects.iter().any(GroundEffect::reads_state);
        self.task.operators.push(Operator { binding, cost, reads_state });
        self.task.preconditions.push(&needs);
        self.task.effects.push(&effects);
    }
}
