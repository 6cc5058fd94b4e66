//! Runs steps directly on the model's formulas.
//!
//! This is the reference semantics. It shares nothing with the grounder, so each checks the other.

mod derived;
mod durative;

use crate::lists::Interner;
use crate::model::{Binding, Comparison, Condition, Effect, Expr, Fluent, Model, Update, Variable, Writer};
use crate::plan::Step;

/// What a step looks at and changes. Facts and fluents are numbered by the [`World`].
pub(crate) trait Observer {
    /// Whether it is worth working out what a derived atom rests on.
    const WATCHES: bool = true;

    fn reads_fact(&mut self, _fact: u32) {}
    /// `left` and `right` were compared, and the comparison did or did not come out as `wanted`.
    fn compares(&mut self, _world: &mut World, _test: Test, _passed: bool) {}
    /// The value of `expr` decides what an effect does.
    fn computes(&mut self, _world: &mut World, _expr: &Expr) {}
    fn writes_fact(&mut self, _fact: u32, _value: bool) {}
    fn updates(&mut self, _fluent: u32, _update: Update, _amount: f64) {}
}

impl Observer for () {
    const WATCHES: bool = false;
}

/// A numeric comparison and the outcome asked of it.
#[derive(Clone, Copy)]
pub(crate) struct Test<'a> {
    pub comparison: Comparison,
    pub left: &'a Expr,
    pub right: &'a Expr,
    pub wanted: bool,
}

#[derive(Default)]
struct Pending {
    cleared: Vec<u32>,
    set: Vec<u32>,
    updates: Vec<(u32, Update, f64)>,
}

/// A state of a model, changed step by step.
pub(crate) struct World<'a> {
    model: &'a Model,
    facts: Interner<u32>,
    truths: Vec<bool>,
    fluents: Interner<u32>,
    values: Vec<f64>,
    binding: Binding,
    /// The derived facts that are true.
    derived: Vec<u32>,
    /// While an observer is shown what a derived fact rests on: the derived facts still to be shown.
    unshown: Option<Vec<u32>>,
    /// The value of `?duration`.
    duration: f64,
    /// The number of steps taken, until the owner sets it.
    pub total_time: f64,
}

impl<'a> World<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut world = Self {
            model,
            facts: model.facts.clone(),
            truths: vec![true; model.facts.len() as usize],
            fluents: model.fluents.clone(),
            values: model.values.clone(),
            binding: Binding::default(),
            derived: Vec::new(),
            unshown: None,
            duration: f64::NAN,
            total_time: 0.0,
        };
        world.derive();
        world
    }

    /// Takes the step, or says why it cannot be taken.
    pub fn take(&mut self, step: &Step, observer: &mut impl Observer) -> Result<(), String> {
        self.check_arguments(step)?;
        let action = &self.model.actions[step.action.index()];
        self.binding.reset(&step.arguments);
        self.happen(&action.preconditions, &action.effects, observer)
    }

    fn check_arguments(&self, step: &Step) -> Result<(), String> {
        let model = self.model;
        let action = model.actions.get(step.action.index()).ok_or("the action is from another model")?;
        if step.arguments.len() != action.parameters.len() {
            return Err(crate::parse::wrong_count(
                &action.name,
                action.parameters.len(),
                step.arguments.len(),
            ));
        }
        for (&object, (name, kind)) in step.arguments.iter().zip(&action.parameters) {
            if !model.is_a(object, *kind) {
                let (object, kind) = (model.object_name(object), model.types.name(*kind));
                return Err(format!("?{name} must be of type {kind}, and {object} is not"));
            }
        }
        Ok(())
    }

    fn happen(
        &mut self,
        conditions: &[Condition],
        effects: &[Effect],
        observer: &mut impl Observer,
    ) -> Result<(), String> {
        self.require(conditions, observer).map_err(|unmet| format!("it needs {unmet}"))?;
        let mut pending = Pending::default();
        self.collect(effects, &mut pending, observer)?;
        self.refuse_clashes(&mut pending.updates)?;
        self.commit(pending, observer)
    }

    /// Shows `observer` every atom and expression in the conditions of a step that has been taken, whether or not
    /// it decided anything.
    pub fn read_every_condition(&mut self, step: &Step, observer: &mut impl Observer) {
        let action = &self.model.actions[step.action.index()];
        self.binding.reset(&step.arguments);
        action.preconditions.iter().for_each(|condition| self.read_whole(condition, observer));
        self.read_conditions_of(&action.effects, observer);
    }

    fn read_conditions_of(&mut self, effects: &[Effect], observer: &mut impl Observer) {
        for effect in effects {
            match effect {
                Effect::When(condition, inner) => {
                    self.read_whole(condition, observer);
                    self.read_conditions_of(inner, observer);
                }
                Effect::ForAll(variable, inner) => {
                    self.each_over(*variable, |world| world.read_conditions_of(inner, observer));
                }
                Effect::Set(_) | Effect::Clear(_) | Effect::Update(..) => {}
            }
        }
    }

    fn read_whole(&mut self, condition: &Condition, observer: &mut impl Observer) {
        match condition {
            Condition::Atom(atom) => {
                let fact = self.fact(atom);
                self.show(fact, observer);
            }
            Condition::Same(..) => {}
            Condition::Compare(_, left, right) => {
                [left, right].into_iter().for_each(|side| observer.computes(self, side));
            }
            Condition::Not(inner) => self.read_whole(inner, observer),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().for_each(|part| self.read_whole(part, observer));
            }
            Condition::ForAll(variable, body) | Condition::Exists(variable, body) => {
                self.each_over(*variable, |world| world.read_whole(body, observer));
            }
        }
    }

    /// Says which part of the goal does not hold, if any.
    pub fn check_goal(&mut self) -> Result<(), String> {
        self.binding.reset(&[]);
        self.require(&self.model.goals, &mut ())
    }

    fn require(&mut self, conditions: &[Condition], observer: &mut impl Observer) -> Result<(), String> {
        match conditions.iter().find(|condition| !self.comes_out(condition, true, observer)) {
            Some(unmet) => Err(self.explain(unmet)),
            None => Ok(()),
        }
    }

    fn comes_out(&mut self, condition: &Condition, wanted: bool, observer: &mut impl Observer) -> bool {
        match condition {
            Condition::Atom(atom) => {
                let fact = self.fact(atom);
                self.show(fact, observer);
                self.truths[fact as usize] == wanted
            }
            Condition::Same(a, b) => (self.binding.find(*a) == self.binding.find(*b)) == wanted,
            Condition::Compare(comparison, left, right) => {
                let passed = comparison.comes_out(wanted, self.value(left) - self.value(right));
                observer.compares(self, Test { comparison: *comparison, left, right, wanted }, passed);
                passed
            }
            Condition::Not(inner) => self.comes_out(inner, !wanted, observer),
            Condition::All(parts) | Condition::Any(parts) => {
                let needs_all = matches!(condition, Condition::All(_)) == wanted;
                parts.iter().any(|part| self.comes_out(part, wanted, observer) != needs_all) != needs_all
            }
            Condition::ForAll(variable, body) | Condition::Exists(variable, body) => {
                let needs_all = matches!(condition, Condition::ForAll(..)) == wanted;
                let decides =
                    |world: &mut Self| (world.comes_out(body, wanted, observer) != needs_all).then_some(());
                self.first_over(*variable, decides).is_some() != needs_all
            }
        }
    }

    /// The first result of `visit` as `variable` ranges over its objects.
    fn first_over<T>(
        &mut self,
        variable: Variable,
        mut visit: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.model.types.members(variable.kind).iter().find_map(|&object| {
            self.binding.push(variable, object);
            let result = visit(self);
            self.binding.pop();
            result
        })
    }

    fn each_over(&mut self, variable: Variable, mut visit: impl FnMut(&mut Self)) {
        self.first_over(variable, |world| {
            visit(world);
            None::<()>
        });
    }

    /// The smallest part of a false condition that accounts for it, with the values that it reads.
    fn explain(&mut self, condition: &Condition) -> String {
        let failure = |world: &mut Self, part: &Condition| {
            (!world.comes_out(part, true, &mut ())).then(|| world.explain(part))
        };
        let deeper = match condition {
            Condition::All(parts) => parts.iter().find_map(|part| failure(self, part)),
            Condition::ForAll(variable, body) => self.first_over(*variable, |world| failure(world, body)),
            _ => None,
        };
        deeper.unwrap_or_else(|| {
            let text = Writer::new(self.model, &self.binding).condition(condition);
            let mut fluents = Vec::new();
            let comparison = if let Condition::Not(inner) = condition { inner } else { condition };
            if let Condition::Compare(_, left, right) = comparison {
                [left, right].iter().for_each(|side| side.visit_fluents(&mut |fluent| fluents.push(fluent)));
            }
            if fluents.is_empty() {
                format!("{text}, which is false")
            } else {
                format!("{text}, but {}", self.describe(&fluents))
            }
        })
    }

    fn describe(&mut self, fluents: &[&Fluent]) -> String {
        let described = fluents.iter().map(|fluent| {
            let id = self.fluent(fluent);
            let (name, value) =
                (Writer::new(self.model, &self.binding).fluent(fluent), self.values[id as usize]);
            if value.is_nan() { format!("{name} has no value") } else { format!("{name} is {value}") }
        });
        described.collect::<Vec<_>>().join(" and ")
    }

    fn collect(
        &mut self,
        effects: &[Effect],
        pending: &mut Pending,
        observer: &mut impl Observer,
    ) -> Result<(), String> {
        for effect in effects {
            match effect {
                Effect::Set(atom) => pending.set.push(self.fact(atom)),
                Effect::Clear(atom) => pending.cleared.push(self.fact(atom)),
                Effect::Update(update, fluent, expr) => {
                    let (id, amount) = (self.fluent(fluent), self.value(expr));
                    if update.apply(self.values[id as usize], amount).is_nan() {
                        let mut fluents = Vec::from_iter((*update != Update::Assign).then_some(fluent));
                        expr.visit_fluents(&mut |fluent| fluents.push(fluent));
                        let text = Writer::new(self.model, &self.binding).effect(effect);
                        return Err(format!("its effect {text} is undefined: {}", self.describe(&fluents)));
                    }
                    observer.computes(self, expr);
                    pending.updates.push((id, *update, amount));
                }
                Effect::When(condition, inner) => {
                    if self.comes_out(condition, true, observer) {
                        self.collect(inner, pending, observer)?;
                    }
                }
                Effect::ForAll(variable, inner) => {
                    self.first_over(*variable, |world| world.collect(inner, pending, observer).err())
                        .map_or(Ok(()), Err)?;
                }
            }
        }
        Ok(())
    }

    /// Only increases and decreases commute, so any other pair of updates leaves the fluent's value open.
    fn refuse_clashes(&self, updates: &mut [(u32, Update, f64)]) -> Result<(), String> {
        updates.sort_by_key(|update| update.0);
        for pair in updates.windows(2) {
            let ((fluent, first, _), (next, second, _)) = (pair[0], pair[1]);
            if fluent == next && first.sign().and(second.sign()).is_none() {
                let (name, first, second) = (self.fluent_text(fluent), first.word(), second.word());
                return Err(format!("it changes {name} twice, by {first} and by {second}"));
            }
        }
        Ok(())
    }

    fn commit(&mut self, pending: Pending, observer: &mut impl Observer) -> Result<(), String> {
        pending.cleared.iter().for_each(|&fact| self.truths[fact as usize] = false);
        pending.set.iter().for_each(|&fact| self.truths[fact as usize] = true);
        for &fact in pending.cleared.iter().chain(&pending.set) {
            observer.writes_fact(fact, self.truths[fact as usize]);
        }
        for (fluent, update, amount) in pending.updates {
            let value = &mut self.values[fluent as usize];
            *value = update.apply(*value, amount);
            if value.is_nan() {
                return Err("its effects together overflow a number".to_owned());
            }
            observer.updates(fluent, update, amount);
        }
        self.derive();
        self.total_time += 1.0;
        Ok(())
    }

    fn fact(&mut self, atom: &crate::model::Atom) -> u32 {
        let (id, _) = self.facts.intern(self.binding.atom_key(atom));
        self.truths.resize(self.facts.len() as usize, false);
        id
    }

    /// The number of a fluent under the current binding.
    pub fn fluent(&mut self, fluent: &Fluent) -> u32 {
        let (id, _) = self.fluents.intern(self.binding.fluent_key(fluent));
        self.values.resize(self.fluents.len() as usize, f64::NAN);
        id
    }

    pub fn fact_text(&self, fact: u32) -> String {
        self.model.key_text(&self.model.predicates, &self.facts[fact])
    }

    pub fn fluent_text(&self, fluent: u32) -> String {
        self.model.key_text(&self.model.functions, &self.fluents[fluent])
    }

    /// NaN where undefined.
    pub fn value(&mut self, expr: &Expr) -> f64 {
        match expr {
            Expr::Number(number) => *number,
            Expr::Fluent(fluent) => {
                let id = self.fluent(fluent);
                self.values[id as usize]
            }
            Expr::Apply(arithmetic, operands) => {
                let values = operands.iter().map(|operand| self.value(operand));
                values.reduce(|left, right| arithmetic.apply(left, right)).unwrap_or(f64::NAN)
            }
            Expr::TotalTime => self.total_time,
            Expr::Duration => self.duration,
        }
    }
}
