//! A ground problem: numbered facts, variables, conditions and operators.
//!
//! A state is a slice of words: one bit for each fact, then one `f64` for each variable, NaN where undefined.

use crate::lists::Lists;
use crate::model::{Arithmetic, Comparison, Update};

/// Stands for "none" among ids.
pub(crate) const NONE: u32 = u32::MAX;

/// A condition, with every negation pushed down to the facts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Test {
    Fact {
        fact: u32,
        value: bool,
    },
    AtLeast {
        quantity: u32,
        bound: f64,
    },
    /// The conditions in this list of [`Task::parts`].
    All(u32),
    Any(u32),
}

/// A ground numeric expression.
#[derive(Clone, Debug)]
pub(crate) enum Formula {
    /// Terms are `(variable, coefficient)`.
    Linear {
        terms: Vec<(u32, f64)>,
        constant: f64,
    },
    Apply(Arithmetic, Vec<Formula>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Delete(u32),
    Add(u32),
    /// Adds a constant to a variable that is known to be defined.
    Shift {
        variable: u32,
        amount: f64,
    },
    /// Any other numeric effect. Its amount is one of [`Task::amounts`].
    Update {
        variable: u32,
        update: Update,
        amount: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct GroundEffect {
    /// The condition under which the change is made, or [`NONE`].
    pub when: u32,
    pub change: Change,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operator {
    /// The action and arguments that it came from, as an index into the grounder's bindings.
    pub binding: u32,
    /// What it adds to the metric. 1 where the metric is not a sum of such costs, or is not asked for.
    pub cost: f64,
    /// Whether its effects read the state, so that they cannot be made in place.
    pub reads_state: bool,
}

/// How a derived fact follows from the rest of a state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axiom {
    pub fact: u32,
    pub body: u32,
    /// A condition that holds wherever the fact is false, and maybe elsewhere.
    pub refutation: u32,
    pub stratum: usize,
}

/// What the task of a temporal model has besides. Each ground action, or *activity*, is three operators in a row: its
/// start, one with its invariants and no effects, and its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    /// By activity: how its duration compares with some of [`Task::amounts`].
    pub bounds: Lists<(Comparison, u32)>,
    pub is_durative: Vec<bool>,
    /// Whether some limit can change, and is to be read at its activity's end.
    pub has_late_bounds: bool,
    /// The variable that stands for a `?duration` which is not constant.
    pub duration: Option<u32>,
    /// The variable that stands for `total-time` in the metric.
    pub total_time: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Task {
    pub fact_count: usize,
    pub initial: Vec<u64>,
    pub tests: Vec<Test>,
    /// At `2 * fact + value`: the condition that tests for it, or [`NONE`].
    pub fact_tests: Vec<u32>,
    pub parts: Lists<u32>,
    /// The expressions that conditions compare with a bound.
    pub quantities: Vec<Formula>,
    pub amounts: Vec<Formula>,
    pub operators: Vec<Operator>,
    pub preconditions: Lists<u32>,
    /// For each operator, deletions first.
    pub effects: Lists<GroundEffect>,
    pub goal: Vec<u32>,
    /// What to minimise in the final state, where operator costs cannot express it.
    pub metric: Option<Formula>,
    /// By stratum.
    pub axioms: Vec<Axiom>,
    /// The work of applying the axioms to a state.
    pub axiom_work: usize,
    pub clock: Clock,
}

impl GroundEffect {
    pub fn reads_state(&self) -> bool {
        self.when != NONE || matches!(self.change, Change::Update { .. })
    }
}

impl Formula {
    pub fn constant(constant: f64) -> Self {
        Self::Linear { terms: Vec::new(), constant }
    }

    pub fn variable(variable: u32) -> Self {
        Self::Linear { terms: vec![(variable, 1.0)], constant: 0.0 }
    }

    pub fn as_constant(&self) -> Option<f64> {
        match self {
            Self::Linear { terms, constant } if terms.is_empty() || constant.is_nan() => Some(*constant),
            _ => None,
        }
    }

    /// Stays linear where it can. A term with a zero coefficient is kept, since its variable may be undefined.
    pub fn combine(self, arithmetic: Arithmetic, other: Self) -> Self {
        use Arithmetic::{Add, Divide, Multiply, Subtract};
        let (own_value, other_value) = (self.as_constant(), other.as_constant());
        match (self, arithmetic, other, other_value) {
            (
                Self::Linear { mut terms, constant },
                Add | Subtract,
                Self::Linear { terms: more, constant: added },
                _,
            ) => {
                terms.extend(
                    more.into_iter().map(|(variable, factor)| (variable, arithmetic.apply(0.0, factor))),
                );
                Self::Linear { terms, constant: arithmetic.apply(constant, added) }
            }
            (Self::Linear { mut terms, constant }, Multiply | Divide, _, Some(factor)) => {
                terms.iter_mut().for_each(|term| term.1 = arithmetic.apply(term.1, factor));
                Self::Linear { terms, constant: arithmetic.apply(constant, factor) }
            }
            (own, Multiply, other @ Self::Linear { .. }, None) if own_value.is_some() => {
                other.combine(Multiply, own)
            }
            (Self::Apply(inner, mut operands), _, other, _) if inner == arithmetic => {
                operands.push(other);
                Self::Apply(arithmetic, operands)
            }
            (own, _, other, _) => Self::Apply(arithmetic, vec![own, other]),
        }
    }

    /// With each variable replaced by its formula in `replacements`, if it has one there.
    pub fn substituted(&self, replacements: &[(u32, Self)]) -> Self {
        match self {
            Self::Linear { terms, constant } => {
                terms.iter().fold(Self::constant(*constant), |sum, &(variable, factor)| {
                    let found = replacements.iter().rfind(|replacement| replacement.0 == variable);
                    let value = found.map_or_else(|| Self::variable(variable), |found| found.1.clone());
                    sum.combine(Arithmetic::Add, value.combine(Arithmetic::Multiply, Self::constant(factor)))
                })
            }
            Self::Apply(arithmetic, operands) => {
                let operands = operands.iter().map(|operand| operand.substituted(replacements));
                operands
                    .reduce(|left, right| left.combine(*arithmetic, right))
                    .unwrap_or(Self::constant(f64::NAN))
            }
        }
    }

    pub fn negated(self) -> Self {
        self.combine(Arithmetic::Multiply, Self::constant(-1.0))
    }

    /// Visits each variable with its coefficient, which is NaN where the formula is not linear.
    pub fn visit_variables(&self, visit: &mut dyn FnMut(u32, f64)) {
        match self {
            Self::Linear { terms, .. } => {
                terms.iter().for_each(|&(variable, factor)| visit(variable, factor))
            }
            Self::Apply(_, operands) => {
                operands.iter().for_each(|operand| {
                    operand.visit_variables(&mut |variable, _| visit(variable, f64::NAN))
                });
            }
        }
    }

    /// `variables` is the part of a state after its facts.
    #[inline]
    fn value(&self, variables: &[u64]) -> f64 {
        match self {
            Self::Linear { terms, constant } => {
                let term =
                    |&(variable, factor): &(u32, f64)| factor * f64::from_bits(variables[variable as usize]);
                let sum = terms.iter().fold(*constant, |sum, next| sum + term(next));
                if sum.is_finite() { sum } else { f64::NAN }
            }
            Self::Apply(arithmetic, operands) => {
                let values = operands.iter().map(|operand| operand.value(variables));
                values.reduce(|left, right| arithmetic.apply(left, right)).unwrap_or(f64::NAN)
            }
        }
    }
}

impl Task {
    pub fn fact_words(&self) -> usize {
        self.fact_count.div_ceil(64)
    }

    pub fn variable_count(&self) -> usize {
        self.initial.len() - self.fact_words()
    }

    pub fn operator_ids(&self) -> std::ops::Range<u32> {
        0..self.operators.len() as u32
    }

    #[inline]
    pub fn is_true(state: &[u64], fact: u32) -> bool {
        state[fact as usize / 64] >> (fact % 64) & 1 == 1
    }

    pub fn true_facts<'a>(&self, state: &'a [u64]) -> impl Iterator<Item = u32> + use<'a> {
        state[..self.fact_words()].iter().zip(0..).flat_map(|(&word, index)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| index * 64 + rest.trailing_zeros())
        })
    }

    pub fn variable(&self, state: &[u64], variable: u32) -> f64 {
        f64::from_bits(state[self.fact_words() + variable as usize])
    }

    #[inline]
    pub fn value(&self, formula: &Formula, state: &[u64]) -> f64 {
        formula.value(&state[self.fact_words()..])
    }

    #[inline]
    pub fn quantity(&self, quantity: u32, state: &[u64]) -> f64 {
        self.value(&self.quantities[quantity as usize], state)
    }

    pub fn fact_test(&self, fact: u32, value: bool) -> Option<u32> {
        Some(self.fact_tests[2 * fact as usize + usize::from(value)]).filter(|&test| test != NONE)
    }

    #[inline]
    pub fn holds(&self, condition: u32, state: &[u64]) -> bool {
        match self.tests[condition as usize] {
            Test::Fact { fact, value } => Self::is_true(state, fact) == value,
            Test::AtLeast { quantity, bound } => self.quantity(quantity, state) >= bound,
            Test::All(parts) => self.all_hold(&self.parts[parts], state),
            Test::Any(parts) => self.parts[parts].iter().any(|&part| self.holds(part, state)),
        }
    }

    pub fn all_hold(&self, conditions: &[u32], state: &[u64]) -> bool {
        conditions.iter().all(|&condition| self.holds(condition, state))
    }

    pub fn is_goal(&self, state: &[u64]) -> bool {
        self.all_hold(&self.goal, state)
    }

    pub fn is_applicable(&self, operator: u32, state: &[u64]) -> bool {
        self.all_hold(&self.preconditions[operator], state)
    }

    /// Applies the operator if its preconditions hold and its effects are defined.
    pub fn try_apply(&self, operator: u32, state: &mut [u64], scratch: &mut Vec<u64>) -> bool {
        self.is_applicable(operator, state) && self.apply(operator, state, scratch)
    }

    /// Makes the operator's changes. Leaves `state` as it was and returns false where one is undefined.
    pub fn apply(&self, operator: u32, state: &mut [u64], before: &mut Vec<u64>) -> bool {
        if self.operators[operator as usize].reads_state {
            before.clear();
            before.extend_from_slice(state);
        }
        let first_variable = self.fact_words();
        for effect in &self.effects[operator] {
            if effect.when != NONE && !self.holds(effect.when, before) {
                continue;
            }
            match effect.change {
                Change::Delete(fact) => state[fact as usize / 64] &= !(1 << (fact % 64)),
                Change::Add(fact) => state[fact as usize / 64] |= 1 << (fact % 64),
                Change::Shift { variable, amount } => {
                    state[first_variable + variable as usize] =
                        (self.variable(state, variable) + amount).to_bits();
                }
                Change::Update { variable, update, amount } => {
                    let amount = self.value(&self.amounts[amount as usize], before);
                    let value = update.apply(self.variable(state, variable), amount);
                    if value.is_nan() {
                        state.copy_from_slice(before);
                        return false;
                    }
                    // Adding zero turns -0 into 0, so that equal states have equal bits.
                    state[first_variable + variable as usize] = (value + 0.0).to_bits();
                }
            }
        }
        if !self.axioms.is_empty() {
            self.derive(state);
        }
        true
    }

    /// Makes true just the derived facts that follow from the rest of the state.
    pub fn derive(&self, state: &mut [u64]) {
        self.axioms.iter().for_each(|axiom| state[axiom.fact as usize / 64] &= !(1 << (axiom.fact % 64)));
        for stratum in self.axioms.chunk_by(|a, b| a.stratum == b.stratum) {
            let mut fire = |axiom: &Axiom| {
                let fires = !Self::is_true(state, axiom.fact) && self.holds(axiom.body, state);
                state[axiom.fact as usize / 64] |= u64::from(fires) << (axiom.fact % 64);
                usize::from(fires)
            };
            // Sweeping both ways follows a chain in few passes, whichever way it was declared.
            while stratum.iter().map(&mut fire).sum::<usize>() > 0
                && stratum.iter().rev().map(&mut fire).sum::<usize>() > 0
            {}
        }
    }

    pub fn set_variable(&self, state: &mut [u64], variable: u32, value: f64) {
        state[self.fact_words() + variable as usize] = value.to_bits();
    }

    /// The work of testing and applying an operator.
    pub fn work_of(&self, operator: u32) -> usize {
        let copying = if self.operators[operator as usize].reads_state { self.state_work() } else { 0 };
        1 + (self.preconditions[operator].len() + self.effects[operator].len()) / 2
            + copying
            + self.axiom_work
    }

    /// The work of copying or hashing a state.
    pub fn state_work(&self) -> usize {
        1 + self.initial.len() / 16
    }

    pub fn bytes(&self) -> usize {
        let formulas = (self.quantities.len() + self.amounts.len()) * 3 * size_of::<Formula>();
        let tables = size_of_val(&self.tests[..])
            + size_of_val(&self.operators[..])
            + size_of_val(&self.fact_tests[..]);
        formulas + tables + self.parts.bytes() + self.preconditions.bytes() + self.effects.bytes()
    }
}
