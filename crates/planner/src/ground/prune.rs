//! Works back from the goal of a ground task to the operators, facts and variables that can help to reach it.
//!
//! A *need* is a fact wanted false or true, or a variable wanted lower or higher. An operator that serves no
//! need can be struck from any plan.

use super::layout::Layout;
use crate::lists::Lists;
use crate::meter::Meter;
use crate::model::Update;
use crate::task::{Change, Formula, NONE, Task, Test};

struct Needs<'a> {
    task: &'a Task,
    wanted: Vec<bool>,
    queue: Vec<u32>,
    /// For each condition: 0 if not yet seen, 1 if wanted true, 2 if wanted either way.
    seen: Vec<u8>,
}

/// Narrows `layout`, and returns the binding and cost of each useful operator.
pub(super) async fn narrow(mut draft: Task, layout: &mut Layout, meter: &Meter) -> Vec<(u32, f64)> {
    if charge_metric_to_operators(&mut draft, meter).await {
        draft.metric = None;
    }
    layout.tracks_metric = draft.metric.is_some();
    let task = &draft;
    let need_count = 2 * (task.fact_count + task.variable_count());
    let mut needs =
        Needs { task, wanted: vec![false; need_count], queue: Vec::new(), seen: vec![0; task.tests.len()] };
    let mut served = Vec::new();
    for operator in task.operator_ids() {
        for effect in &task.effects[operator] {
            served.extend(needs.served_by(effect.change).map(|need| (need, operator)));
        }
        meter.spend(1 + task.effects[operator].len()).await;
    }
    let servers = Lists::grouped(need_count, &served, meter).await;

    task.goal.iter().for_each(|&goal| needs.want_condition(goal, false));
    task.metric.iter().for_each(|metric| needs.want_formula(metric, -1.0));
    task.axioms.iter().for_each(|axiom| needs.want_condition(axiom.body, true));
    let mut useful = vec![false; task.operators.len()];
    let mut happens = vec![false; need_count];
    for axiom in &task.axioms {
        let both = 2 * axiom.fact as usize..2 * axiom.fact as usize + 2;
        happens[both.clone()].fill(true);
        needs.wanted[both].fill(true);
    }
    while let Some(need) = needs.queue.pop() {
        for &operator in &servers[need] {
            if !std::mem::replace(&mut useful[operator as usize], true) {
                needs.want_inputs(operator);
                let served = task.effects[operator].iter().flat_map(|effect| needs.served_by(effect.change));
                served.for_each(|need| happens[need as usize] = true);
                meter.spend(2 * task.work_of(operator)).await;
            }
        }
    }

    let either = |flags: &[bool], item: usize| flags[2 * item] || flags[2 * item + 1];
    let flips = |fact: usize| happens[2 * fact + usize::from(!Task::is_true(&task.initial, fact as u32))];
    layout.retain(
        |fact| either(&needs.wanted, fact) && flips(fact),
        |variable| {
            either(&needs.wanted, task.fact_count + variable) && either(&happens, task.fact_count + variable)
        },
    );
    meter.spend(need_count + useful.len() / 4).await;
    let kept = task.operators.iter().zip(useful).filter(|(_, useful)| *useful);
    kept.map(|(operator, _)| (operator.binding, operator.cost)).collect()
}

/// Where the metric is a sum of fixed costs, none of them negative, gives each operator its cost.
async fn charge_metric_to_operators(task: &mut Task, meter: &Meter) -> bool {
    let Some(Formula::Linear { terms, .. }) = &task.metric else { return false };
    let mut weights = vec![0.0; task.variable_count()];
    terms.iter().for_each(|&(variable, weight)| weights[variable as usize] += weight);
    let mut costs = Vec::new();
    for effects in task.effects.iter() {
        let cost = effects.iter().map(|effect| match effect.change {
            Change::Shift { variable, amount } if effect.when == NONE => weights[variable as usize] * amount,
            Change::Shift { variable, .. } | Change::Update { variable, .. }
                if weights[variable as usize] != 0.0 =>
            {
                f64::NAN
            }
            _ => 0.0,
        });
        costs.push(cost.sum::<f64>() + 0.0);
        meter.spend(1 + effects.len()).await;
    }
    let additive = costs.iter().all(|cost| cost.is_finite() && *cost >= 0.0);
    if additive {
        task.operators.iter_mut().zip(costs).for_each(|(operator, cost)| operator.cost = cost);
    }
    additive
}

impl Needs<'_> {
    fn of_variable(&self, variable: u32, higher: bool) -> u32 {
        2 * (self.task.fact_count as u32 + variable) + u32::from(higher)
    }

    fn served_by(&self, change: Change) -> std::ops::RangeInclusive<u32> {
        let only = |need| need..=need;
        match change {
            Change::Delete(fact) => only(2 * fact),
            Change::Add(fact) => only(2 * fact + 1),
            Change::Shift { variable, amount } => only(self.of_variable(variable, amount > 0.0)),
            Change::Update { variable, .. } => {
                self.of_variable(variable, false)..=self.of_variable(variable, true)
            }
        }
    }

    fn want(&mut self, need: u32) {
        if !std::mem::replace(&mut self.wanted[need as usize], true) {
            self.queue.push(need);
        }
    }

    /// Wants the variable moved the way of `direction`, or both ways if that is NaN or zero.
    fn want_variable(&mut self, variable: u32, direction: f64) {
        for (higher, unwanted) in [(false, direction > 0.0), (true, direction < 0.0)] {
            if !unwanted {
                self.want(self.of_variable(variable, higher));
            }
        }
    }

    fn want_formula(&mut self, formula: &Formula, direction: f64) {
        formula.visit_variables(&mut |variable, factor| self.want_variable(variable, factor * direction));
    }

    fn want_condition(&mut self, condition: u32, either_way: bool) {
        let level = 1 + u8::from(either_way);
        if self.seen[condition as usize] >= level {
            return;
        }
        self.seen[condition as usize] = level;
        let task = self.task;
        match task.tests[condition as usize] {
            Test::Fact { fact, value } => {
                self.want(2 * fact + u32::from(value));
                self.want(2 * fact + u32::from(value != either_way));
            }
            Test::AtLeast { quantity, .. } => {
                self.want_formula(
                    &task.quantities[quantity as usize],
                    if either_way { f64::NAN } else { 1.0 },
                );
            }
            Test::All(parts) | Test::Any(parts) => {
                task.parts[parts].iter().for_each(|&part| self.want_condition(part, either_way))
            }
        }
    }

    fn want_inputs(&mut self, operator: u32) {
        let task = self.task;
        task.preconditions[operator].iter().for_each(|&condition| self.want_condition(condition, false));
        for effect in &task.effects[operator] {
            if effect.when != NONE {
                self.want_condition(effect.when, true);
            }
            if let Change::Update { variable, update, amount } = effect.change {
                let amount = &task.amounts[amount as usize];
                self.want_formula(amount, f64::NAN);
                // Scaling can turn lower into higher, and an effect that may be undefined must stay to be tested.
                if matches!(update, Update::ScaleUp | Update::ScaleDown)
                    || self.may_be_undefined(variable, amount)
                {
                    self.want_variable(variable, f64::NAN);
                }
            }
        }
    }

    fn may_be_undefined(&self, variable: u32, amount: &Formula) -> bool {
        let Self { task, .. } = self;
        let is_linear = matches!(amount, Formula::Linear { .. });
        !is_linear || (task.variable(&task.initial, variable) + task.value(amount, &task.initial)).is_nan()
    }
}
