//! A checked domain and problem, before grounding.
//!
//! Invariant: every id in a [`Model`] is in range, every argument list has the declared length, and every
//! name is a lower-case PDDL name. The parser and the builder are the only ways to make one.

mod binding;
mod builder;
mod check;
mod derived;
mod durative;
mod formula;
mod numeric;
mod types;
mod write;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(crate) use binding::Binding;
pub use builder::ModelBuilder;
pub use check::ModelError;
pub(crate) use derived::Derivation;
pub(crate) use durative::{DurationBound, Span};
pub use formula::{Atom, Condition, Effect, Fluent, Term, Variable};
pub use numeric::{Arithmetic, Comparison, Expr, Update};
pub(crate) use types::Types;
pub(crate) use write::Writer;

use crate::lists::Interner;

/// Numbers closer than this are equal, so that `0.1 + 0.2 = 0.3` holds as it does in exact arithmetic.
pub(crate) const TOLERANCE: f64 = 1e-7;
/// The deepest nesting of brackets, conditions, effects and expressions.
pub(crate) const MAX_NESTING: usize = 128;
/// The most types in a domain.
pub(crate) const MAX_TYPES: usize = 1024;
/// The most rules for derived predicates in a domain.
pub(crate) const MAX_DERIVATIONS: usize = 1024;
/// The most parameters of one action, predicate, function or quantifier.
pub(crate) const MAX_PARAMETERS: usize = 64;
/// The most parts that one action or the goal may have once its quantifiers are expanded.
pub(crate) const MAX_EXPANDED_SIZE: u64 = 4_000_000;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its position among its kind, in the order of declaration.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// Names a type in one model.
    TypeId,
    /// Names an object or constant in one model.
    ObjectId,
    /// Names a predicate in one model.
    PredicateId,
    /// Names a numeric function in one model.
    FunctionId,
    /// Names an action in one model.
    ActionId
}

impl TypeId {
    /// The type that every object has.
    pub const OBJECT: Self = Self(0);
}

/// An action with parameters: what it needs and what it does.
#[derive(Clone, Debug)]
pub struct Action {
    pub(crate) name: String,
    pub(crate) parameters: Vec<(String, TypeId)>,
    pub(crate) preconditions: Vec<Condition>,
    pub(crate) effects: Vec<Effect>,
    /// None for an action that takes no time.
    pub(crate) span: Option<Box<Span>>,
}

impl Action {
    /// An action with no parameters, conditions or effects yet.
    pub fn new(name: impl Into<String>) -> Self {
        let (parameters, preconditions, effects) = Default::default();
        Self { name: name.into(), parameters, preconditions, effects, span: None }
    }

    /// Adds a parameter, and returns the term that stands for it in this action.
    pub fn parameter(&mut self, name: impl Into<String>, kind: TypeId) -> Term {
        self.parameters.push((name.into(), kind));
        Term::Parameter(self.parameters.len() - 1)
    }

    /// Adds a precondition.
    pub fn requires(&mut self, condition: impl Into<Condition>) -> &mut Self {
        condition.into().flatten_into(&mut self.preconditions);
        self
    }

    /// Adds an effect.
    pub fn causes(&mut self, effect: Effect) -> &mut Self {
        self.effects.push(effect);
        self
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub name: String,
    pub types: Vec<TypeId>,
}

/// A predicate or a function.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub name: String,
    pub parameters: Vec<TypeId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Metric {
    pub maximize: bool,
    pub expr: Expr,
}

impl Metric {
    /// The factor that makes lower better.
    pub fn sign(&self) -> f64 {
        if self.maximize { -1.0 } else { 1.0 }
    }

    /// Whether a step that changes nothing could better it, through `total-time`.
    pub fn may_reward_delay(&self) -> bool {
        self.expr.may_fall_with_time(self.sign())
    }
}

/// A planning domain together with one problem in it.
///
/// Make one with [`Model::parse`] or a [`ModelBuilder`]. Its stored form is PDDL: see
/// [`Model::domain_pddl`] and [`Model::problem_pddl`].
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) domain_name: String,
    pub(crate) problem_name: String,
    pub(crate) types: Types,
    pub(crate) objects: Vec<Object>,
    pub(crate) predicates: Vec<Signature>,
    pub(crate) functions: Vec<Signature>,
    pub(crate) actions: Vec<Action>,
    /// By stratum, and then by predicate.
    pub(crate) derivations: Vec<Derivation>,
    /// By predicate: its part of `derivations`.
    derivation_ranges: Vec<std::ops::Range<usize>>,
    /// The atoms that hold at the start, each as its predicate followed by its objects.
    pub(crate) facts: Interner<u32>,
    /// The fluents that have a value at the start, each as its function followed by its objects.
    pub(crate) fluents: Interner<u32>,
    pub(crate) values: Vec<f64>,
    pub(crate) goals: Vec<Condition>,
    pub(crate) metric: Option<Metric>,
    pub(crate) object_ids: FxHashMap<String, ObjectId>,
    pub(crate) action_ids: FxHashMap<String, ActionId>,
}

impl Model {
    pub(crate) fn empty() -> Self {
        Self {
            domain_name: String::new(),
            problem_name: String::new(),
            types: Types::new(),
            objects: Vec::new(),
            predicates: Vec::new(),
            functions: Vec::new(),
            actions: Vec::new(),
            derivations: Vec::new(),
            derivation_ranges: Vec::new(),
            facts: Interner::default(),
            fluents: Interner::default(),
            values: Vec::new(),
            goals: Vec::new(),
            metric: None,
            object_ids: FxHashMap::default(),
            action_ids: FxHashMap::default(),
        }
    }

    /// The action's name as it appears in PDDL, or `"?"` for an id from another model.
    pub fn action_name(&self, action: ActionId) -> &str {
        self.actions.get(action.index()).map_or("?", |action| &action.name)
    }

    /// The object's name as it appears in PDDL, or `"?"` for an id from another model.
    pub fn object_name(&self, object: ObjectId) -> &str {
        self.objects.get(object.index()).map_or("?", |object| &object.name)
    }

    /// The action with this PDDL name, in any letter case.
    pub fn find_action(&self, name: &str) -> Option<ActionId> {
        self.action_ids.get(&name.to_ascii_lowercase()).copied()
    }

    /// The object with this PDDL name, in any letter case.
    pub fn find_object(&self, name: &str) -> Option<ObjectId> {
        self.object_ids.get(&name.to_ascii_lowercase()).copied()
    }

    pub(crate) fn push_object(&mut self, name: String, kind: TypeId) -> ObjectId {
        let id = ObjectId(self.objects.len() as u32);
        self.object_ids.insert(name.clone(), id);
        self.objects.push(Object { name, types: vec![kind] });
        id
    }

    pub(crate) fn push_action(&mut self, action: Action) -> ActionId {
        let id = ActionId(self.actions.len() as u32);
        self.action_ids.insert(action.name.clone(), id);
        self.actions.push(action);
        id
    }

    pub(crate) fn set_initial_value(&mut self, fluent: &[u32], value: f64) {
        match self.fluents.intern(fluent) {
            (_, true) => self.values.push(value),
            (id, false) => self.values[id as usize] = value,
        }
    }

    /// NaN where the fluent is undefined.
    pub(crate) fn initial_value(&self, fluent: &[u32]) -> f64 {
        self.fluents.find(fluent).map_or(f64::NAN, |id| self.values[id as usize])
    }

    pub(crate) fn is_a(&self, object: ObjectId, kind: TypeId) -> bool {
        let types = self.objects.get(object.index()).map_or(&[][..], |object| &object.types);
        types.iter().any(|&own| self.types.is_subtype(own, kind))
    }

    /// For each object, whether an action or a rule names it.
    pub(crate) fn constants(&self) -> Vec<bool> {
        let mut named = vec![false; self.objects.len()];
        let mut note =
            |terms: &[Term]| terms.iter().filter_map(Term::object).for_each(|id| named[id.index()] = true);
        for action in &self.actions {
            action.preconditions.iter().for_each(|condition| condition.visit_terms(&mut note));
            action.later_conditions().iter().for_each(|condition| condition.visit_terms(&mut note));
            action
                .effects
                .iter()
                .chain(action.end_effects())
                .for_each(|effect| effect.visit_terms(&mut note));
        }
        self.derivations.iter().for_each(|rule| rule.body.visit_terms(&mut note));
        named
    }
}
