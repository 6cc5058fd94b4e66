//! Grounds conditions, pushing negations down and folding what is constant.

use super::Instantiator;
use crate::ground::conditions::Conditions;
use crate::ground::layout::Role;
use crate::model::{Arithmetic, Comparison, Condition};
use crate::task::Formula;

/// A conjunction or disjunction in the making.
pub(super) struct Junction {
    pub all: bool,
    pub parts: Vec<u32>,
    /// A constant part has settled it: as false for a conjunction, as true for a disjunction.
    pub settled: bool,
}

impl Junction {
    pub fn new(all: bool) -> Self {
        Self { all, parts: Vec::new(), settled: false }
    }

    fn add_constant(&mut self, value: bool) {
        self.settled |= value != self.all;
    }
}

impl Instantiator<'_> {
    /// Adds to `junction` the condition that `condition` comes out as `wanted`.
    pub(super) fn add(&mut self, condition: &Condition, wanted: bool, junction: &mut Junction) {
        if junction.settled {
            return;
        }
        self.work += 3;
        match condition {
            Condition::Atom(atom) if self.is_assumed_false(atom.predicate.0) => {
                junction.add_constant(!wanted)
            }
            Condition::Atom(atom) => match self.layout.atom(self.binding.atom_key(atom)) {
                Role::Constant(value) => junction.add_constant(value == wanted),
                Role::State(fact) => junction.parts.push(Conditions::fact(&mut self.task, fact, wanted)),
            },
            Condition::Same(a, b) => {
                junction.add_constant((self.binding.find(*a) == self.binding.find(*b)) == wanted)
            }
            Condition::Compare(comparison, left, right) => {
                let difference = self.formula(left).combine(Arithmetic::Subtract, self.formula(right));
                self.add_comparison(*comparison, difference, wanted, junction);
            }
            Condition::Not(inner) => self.add(inner, !wanted, junction),
            Condition::All(parts) | Condition::Any(parts) => {
                self.nest(matches!(condition, Condition::All(_)) == wanted, junction, |this, junction| {
                    parts.iter().for_each(|part| this.add(part, wanted, junction));
                });
            }
            Condition::ForAll(variable, body) | Condition::Exists(variable, body) => {
                self.nest(
                    matches!(condition, Condition::ForAll(..)) == wanted,
                    junction,
                    |this, junction| {
                        for &object in this.job.model.types.members(variable.kind) {
                            this.binding.push(*variable, object);
                            this.add(body, wanted, junction);
                            this.binding.pop();
                        }
                    },
                );
            }
        }
    }

    fn is_assumed_false(&self, predicate: u32) -> bool {
        let rules = || self.job.source.derivations_of(predicate);
        self.assumed_false.is_some_and(|stratum| rules().first().is_some_and(|rule| rule.stratum == stratum))
    }

    fn add_comparison(
        &mut self,
        comparison: Comparison,
        difference: Formula,
        wanted: bool,
        junction: &mut Junction,
    ) {
        if let Some(value) = difference.as_constant() {
            return junction.add_constant(comparison.comes_out(wanted, value));
        }
        self.work += 15;
        let bounds = comparison.bounds(wanted);
        self.nest(if bounds.len() == 1 { junction.all } else { wanted }, junction, |this, junction| {
            for (&(sign, bound), formula) in bounds.iter().zip(std::iter::repeat_n(difference, bounds.len()))
            {
                let formula = if sign > 0.0 { formula } else { formula.negated() };
                junction.parts.push(this.conditions.at_least(&mut this.task, formula, bound));
            }
        });
    }

    /// Adds to `outer` the conjunction or disjunction that `fill` makes.
    fn nest(&mut self, all: bool, outer: &mut Junction, fill: impl FnOnce(&mut Self, &mut Junction)) {
        if all == outer.all {
            return fill(self, outer);
        }
        let mut inner = Junction::new(all);
        fill(self, &mut inner);
        if inner.settled || inner.parts.is_empty() {
            outer.add_constant(inner.settled != all);
        } else {
            outer.parts.push(self.conditions.compound(&mut self.task, all, &mut inner.parts));
        }
    }
}
