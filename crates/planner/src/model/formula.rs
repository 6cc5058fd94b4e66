//! Terms, atoms, fluents, conditions and effects.

use std::ops;

use super::{Comparison, Expr, FunctionId, ObjectId, PredicateId, TypeId, Update};

/// A variable that a quantifier binds. Get one from [`ModelBuilder::variable`](super::ModelBuilder::variable).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub(crate) id: u32,
    pub(crate) kind: TypeId,
}

/// An argument of an atom or a fluent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Term {
    /// One object.
    Object(ObjectId),
    /// The parameter at this position in the enclosing action.
    Parameter(usize),
    /// The variable of an enclosing quantifier.
    Variable(Variable),
}

/// A predicate with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atom {
    pub(crate) predicate: PredicateId,
    pub(crate) terms: Vec<Term>,
}

/// A numeric function with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fluent {
    pub(crate) function: FunctionId,
    pub(crate) terms: Vec<Term>,
}

/// A precondition, a goal or the condition of an effect. `!condition` negates one.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// The atom holds.
    Atom(Atom),
    /// Both terms name the same object.
    Same(Term, Term),
    /// The numbers compare so. Neither this nor its negation holds where one of them is undefined.
    Compare(Comparison, Expr, Expr),
    /// The condition does not hold.
    Not(Box<Condition>),
    /// Each of these holds.
    All(Vec<Condition>),
    /// At least one of these holds.
    Any(Vec<Condition>),
    /// The condition holds for every object of the variable's type.
    ForAll(Variable, Box<Condition>),
    /// The condition holds for some object of the variable's type.
    Exists(Variable, Box<Condition>),
}

/// One thing that an action does. All its effects read the state from before the action.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Effect {
    /// Makes the atom true. This wins over a `Clear` of the same atom in the same action.
    Set(Atom),
    /// Makes the atom false.
    Clear(Atom),
    /// Changes a fluent. The action is not applicable where the result would be undefined, or where it would change
    /// one fluent twice other than by increases and decreases alone.
    Update(Update, Fluent, Expr),
    /// Has these effects where the condition holds.
    When(Condition, Vec<Effect>),
    /// Has these effects for every object of the variable's type.
    ForAll(Variable, Vec<Effect>),
}

impl From<ObjectId> for Term {
    fn from(object: ObjectId) -> Self {
        Self::Object(object)
    }
}

impl From<Variable> for Term {
    fn from(variable: Variable) -> Self {
        Self::Variable(variable)
    }
}

impl Term {
    pub(crate) fn object(&self) -> Option<ObjectId> {
        if let Self::Object(object) = self { Some(*object) } else { None }
    }
}

impl PredicateId {
    /// This predicate applied to `terms`.
    pub fn of(self, terms: impl IntoIterator<Item = impl Into<Term>>) -> Atom {
        Atom { predicate: self, terms: terms.into_iter().map(Into::into).collect() }
    }

    /// The atom of a predicate that takes no arguments.
    pub fn plain(self) -> Atom {
        Atom { predicate: self, terms: Vec::new() }
    }
}

impl FunctionId {
    /// This function applied to `terms`.
    pub fn of(self, terms: impl IntoIterator<Item = impl Into<Term>>) -> Fluent {
        Fluent { function: self, terms: terms.into_iter().map(Into::into).collect() }
    }

    /// The fluent of a function that takes no arguments.
    pub fn plain(self) -> Fluent {
        Fluent { function: self, terms: Vec::new() }
    }
}

impl Atom {
    /// The effect that makes this true.
    pub fn set(self) -> Effect {
        Effect::Set(self)
    }

    /// The effect that makes this false.
    pub fn clear(self) -> Effect {
        Effect::Clear(self)
    }
}

impl Fluent {
    /// The effect that adds `amount`.
    pub fn increase(self, amount: impl Into<Expr>) -> Effect {
        Effect::Update(Update::Increase, self, amount.into())
    }

    /// The effect that takes `amount` away.
    pub fn decrease(self, amount: impl Into<Expr>) -> Effect {
        Effect::Update(Update::Decrease, self, amount.into())
    }

    /// The effect that sets this to `value`.
    pub fn assign(self, value: impl Into<Expr>) -> Effect {
        Effect::Update(Update::Assign, self, value.into())
    }
}

impl From<Atom> for Condition {
    fn from(atom: Atom) -> Self {
        Self::Atom(atom)
    }
}

impl ops::Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl ops::Not for Atom {
    type Output = Condition;

    fn not(self) -> Condition {
        !Condition::Atom(self)
    }
}

impl Condition {
    pub(crate) fn flatten_into(self, conjuncts: &mut Vec<Self>) {
        match self {
            Self::All(parts) => parts.into_iter().for_each(|part| part.flatten_into(conjuncts)),
            other => conjuncts.push(other),
        }
    }

    /// Visits each atom, equality and comparison, with the truth value that helps `self` come out as `wanted`.
    pub(crate) fn visit_leaves<'a>(&'a self, wanted: bool, visit: &mut impl FnMut(&'a Self, bool)) {
        match self {
            Self::Not(inner) => inner.visit_leaves(!wanted, visit),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.visit_leaves(wanted, visit))
            }
            Self::ForAll(_, body) | Self::Exists(_, body) => body.visit_leaves(wanted, visit),
            leaf => visit(leaf, wanted),
        }
    }

    pub(crate) fn visit_terms(&self, visit: &mut impl FnMut(&[Term])) {
        self.visit_leaves(true, &mut |leaf, _| match leaf {
            Self::Atom(atom) => visit(&atom.terms),
            Self::Same(a, b) => visit(&[*a, *b]),
            Self::Compare(_, left, right) => {
                left.visit_fluents(&mut |fluent| visit(&fluent.terms));
                right.visit_fluents(&mut |fluent| visit(&fluent.terms));
            }
            _ => {}
        });
    }
}

impl Effect {
    /// Visits this effect and every effect inside it.
    pub(crate) fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        if let Self::When(_, inner) | Self::ForAll(_, inner) = self {
            inner.iter().for_each(|effect| effect.visit(visit));
        }
    }

    pub(crate) fn visit_terms(&self, visit: &mut impl FnMut(&[Term])) {
        self.visit(&mut |effect| match effect {
            Self::Set(atom) | Self::Clear(atom) => visit(&atom.terms),
            Self::Update(_, fluent, amount) => {
                visit(&fluent.terms);
                amount.visit_fluents(&mut |fluent| visit(&fluent.terms));
            }
            Self::When(condition, _) => condition.visit_terms(visit),
            Self::ForAll(..) => {}
        });
    }
}
