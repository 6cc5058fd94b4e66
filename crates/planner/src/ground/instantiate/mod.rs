//! Makes ground operators from bindings, expanding quantifiers and folding constants.

mod axioms;
mod clashes;
mod durative;
mod junction;

use junction::Junction;

use super::Job;
use super::conditions::Conditions;
use super::layout::{Layout, Role};
use super::pools::Pools;
use crate::lists::Lists;
use crate::meter::Limit;
use crate::model::{ActionId, Binding, Condition, Effect, Expr, Fluent, ObjectId, Update};
use crate::task::{Change, Formula, GroundEffect, NONE, Operator, Task};

/// The key of the variable that counts steps, for a metric with `total-time`.
const STEP_COUNT: [u32; 1] = [NONE];
/// No sum of shifts below this can overflow.
const LARGEST_SHIFT: f64 = 1e100;

pub(super) struct Instantiator<'a> {
    job: &'a Job<'a>,
    pools: &'a Pools,
    layout: &'a mut Layout,
    task: Task,
    conditions: Conditions,
    binding: Binding,
    needs: Junction,
    effects: Vec<GroundEffect>,
    counts_steps: bool,
    /// The value of `?duration` in the activity being drafted, if it is constant.
    fixed_duration: Option<f64>,
    /// The stratum whose derived atoms count as false, while a refutation is drafted: they cannot hold each other up.
    assumed_false: Option<usize>,
    work: usize,
}

impl<'a> Instantiator<'a> {
    pub fn new(job: &'a Job<'a>, pools: &'a Pools, layout: &'a mut Layout) -> Self {
        let fact_count = layout.facts.len();
        let task = Task { fact_count, fact_tests: vec![NONE; 2 * fact_count], ..Task::default() };
        let (conditions, binding, effects) = Default::default();
        Self {
            job,
            pools,
            layout,
            task,
            conditions,
            binding,
            needs: Junction::new(true),
            effects,
            counts_steps: false,
            fixed_duration: None,
            assumed_false: None,
            work: 0,
        }
    }

    /// The task whose operators are the `chosen` bindings, each with its cost. None where the goal is plainly false.
    pub async fn run(
        mut self,
        bindings: &Lists<u32>,
        chosen: Vec<(u32, f64)>,
    ) -> Result<Option<Task>, Limit> {
        let model = self.job.model;
        let mut goal = Junction::new(true);
        for condition in &model.goals {
            self.add(condition, true, &mut goal);
            self.job.meter.spend(std::mem::take(&mut self.work)).await;
        }
        if goal.settled {
            return Ok(None);
        }
        self.task.goal = distinct(&mut goal.parts).to_vec();
        if let Some(metric) = model.metric.as_ref().filter(|_| self.layout.tracks_metric) {
            let formula = self.formula(&metric.expr);
            self.task.metric = Some(if metric.maximize { formula.negated() } else { formula });
        }
        self.add_axioms().await?;
        let (mut arguments, is_temporal) = (Vec::new(), self.job.source.is_temporal());
        for (binding, cost) in chosen {
            arguments.clear();
            arguments.extend(bindings[binding][1..].iter().copied().map(ObjectId));
            self.binding.reset(&arguments);
            let action = ActionId(bindings[binding][0]);
            if is_temporal {
                self.add_activity(action, binding);
            } else if self.draft_operator(action) {
                self.finish_operator(binding, cost);
            }
            self.job.meter.spend(5 + std::mem::take(&mut self.work)).await;
            self.job
                .check_memory(self.task.bytes() + self.conditions.bytes() + self.layout.fluents.bytes())?;
        }
        let mut initial = self.layout.initial_state();
        self.task.derive(&mut initial);
        self.task.initial = initial;
        Ok(Some(self.task))
    }

    /// Begins an operator that needs `conditions`. False where they can never hold.
    fn draft_conditions<'c>(&mut self, conditions: impl Iterator<Item = &'c Condition>) -> bool {
        let mut needs = std::mem::replace(&mut self.needs, Junction::new(true));
        needs.parts.clear();
        needs.settled = false;
        conditions.for_each(|condition| self.add(condition, true, &mut needs));
        self.needs = needs;
        self.effects.clear();
        !self.needs.settled
    }

    /// False where the operator can never be applied.
    fn draft_operator(&mut self, id: ActionId) -> bool {
        let action = &self.job.model.actions[id.index()];
        if !self.draft_conditions(action.preconditions.iter()) {
            return false;
        }
        let taker = self.pools.taker(id);
        for effect in &action.effects {
            match (effect, taker) {
                (Effect::Set(atom) | Effect::Clear(atom), Some(taker)) if atom.predicate == taker.head => {}
                _ => self.effect(effect, &[]),
            }
        }
        self.forbid_clashes();
        if let Some(taker) = taker {
            self.take_from_pool(taker.pool);
        }
        if self.counts_steps
            && let Role::State(variable) = self.layout.fluent(&STEP_COUNT, || 0.0)
        {
            self.emit(&[], Change::Shift { variable, amount: 1.0 });
        }
        !self.needs.settled
    }

    fn take_from_pool(&mut self, pool: usize) {
        let key = [(self.job.model.functions.len() + pool) as u32];
        if let Role::State(variable) = self.layout.fluent(&key, || self.pools.capacity(pool) as f64) {
            self.needs.parts.push(self.conditions.at_least(&mut self.task, Formula::variable(variable), 1.0));
            self.emit(&[], Change::Shift { variable, amount: -1.0 });
        }
    }

    fn finish_operator(&mut self, binding: u32, cost: f64) {
        self.effects.sort_by_key(|effect| !matches!(effect.change, Change::Delete(_)));
        // An atom that is deleted and added stays true, so the deletion would only mislead the analysis.
        let deletions = self.effects.partition_point(|effect| matches!(effect.change, Change::Delete(_)));
        for index in (0..deletions).rev().filter(|_| deletions <= 64) {
            let Change::Delete(fact) = self.effects[index].change else { continue };
            if self.effects.iter().any(|other| {
                other.when == NONE && matches!(other.change, Change::Add(added) if added == fact)
            }) {
                self.effects.remove(index);
            }
        }
        let reads_state = self.effects.iter().any(GroundEffect::reads_state);
        self.task.operators.push(Operator { binding, cost, reads_state });
        self.task.preconditions.push(distinct(&mut self.needs.parts));
        self.task.effects.push(&self.effects);
    }

    fn effect(&mut self, effect: &Effect, when: &[u32]) {
        self.work += 4;
        match effect {
            Effect::Set(atom) | Effect::Clear(atom) => {
                if let Role::State(fact) = self.layout.atom(self.binding.atom_key(atom)) {
                    self.emit(
                        when,
                        if matches!(effect, Effect::Set(_)) {
                            Change::Add(fact)
                        } else {
                            Change::Delete(fact)
                        },
                    );
                }
            }
            Effect::Update(update, fluent, amount) => self.update(*update, fluent, amount, when),
            Effect::When(condition, inner) => {
                let mut junction = Junction { parts: when.to_vec(), ..Junction::new(true) };
                self.add(condition, true, &mut junction);
                if !junction.settled {
                    inner.iter().for_each(|effect| self.effect(effect, &junction.parts));
                }
            }
            Effect::ForAll(variable, inner) => {
                for &object in self.job.model.types.members(variable.kind) {
                    self.binding.push(*variable, object);
                    inner.iter().for_each(|effect| self.effect(effect, when));
                    self.binding.pop();
                }
            }
        }
    }

    fn update(&mut self, update: Update, fluent: &Fluent, amount: &Expr, when: &[u32]) {
        let amount = self.formula(amount);
        let constant = amount.as_constant();
        self.needs.settled |= when.is_empty() && constant.is_some_and(f64::is_nan);
        let Role::State(variable) = self.fluent(fluent) else { return };
        let starts_defined = !self.layout.variables[variable as usize].1.is_nan();
        if !starts_defined && when.is_empty() && update != Update::Assign {
            // Only a defined value is at least this.
            self.needs.parts.push(self.conditions.at_least(
                &mut self.task,
                Formula::variable(variable),
                f64::MIN,
            ));
        }
        let change = match (update.sign(), constant) {
            (Some(sign), Some(amount))
                if amount.abs() < LARGEST_SHIFT && (starts_defined || when.is_empty()) =>
            {
                Change::Shift { variable, amount: sign * amount }
            }
            _ => {
                self.task.amounts.push(amount);
                Change::Update { variable, update, amount: self.task.amounts.len() as u32 - 1 }
            }
        };
        self.emit(when, change);
    }

    fn emit(&mut self, when: &[u32], change: Change) {
        let when = if when.is_empty() {
            NONE
        } else {
            self.conditions.compound(&mut self.task, true, &mut when.to_vec())
        };
        self.effects.push(GroundEffect { when, change });
    }

    fn fluent(&mut self, fluent: &Fluent) -> Role<f64> {
        let (model, key) = (self.job.model, self.binding.fluent_key(fluent));
        if self.job.changeable.functions[fluent.function.index()] {
            self.layout.fluent(key, || model.initial_value(key))
        } else {
            Role::Constant(model.initial_value(key))
        }
    }

    fn formula(&mut self, expr: &Expr) -> Formula {
        self.work += 3;
        let role = match expr {
            Expr::Number(number) => Role::Constant(*number),
            Expr::Fluent(fluent) => self.fluent(fluent),
            Expr::TotalTime => {
                self.counts_steps = true;
                let role = self.layout.fluent(&STEP_COUNT, || 0.0);
                if let Role::State(variable) = role {
                    self.task.clock.total_time = Some(variable);
                }
                role
            }
            Expr::Duration => self.duration(),
            Expr::Apply(arithmetic, operands) => {
                let operands = operands.iter().map(|operand| self.formula(operand));
                return operands
                    .reduce(|left, right| left.combine(*arithmetic, right))
                    .unwrap_or(Formula::constant(f64::NAN));
            }
        };
        match role {
            Role::Constant(value) => Formula::constant(value),
            Role::State(variable) => Formula::variable(variable),
        }
    }
}

fn distinct(conditions: &mut Vec<u32>) -> &[u32] {
    conditions.sort_unstable();
    conditions.dedup();
    conditions
}
