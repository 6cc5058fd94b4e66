//! Builds a model from typed Rust.

use rustc_hash::FxHashSet;

use super::check::Checker;
use super::{
    Action, ActionId, Atom, Binding, Condition, Expr, Fluent, FunctionId, MAX_EXPANDED_SIZE, MAX_TYPES,
    Metric, Model, ModelError, ObjectId, PredicateId, Signature, TypeId, Variable,
};

/// Words that PDDL readers take for syntax.
const RESERVED: &str = "and or not imply exists forall when either assign increase decrease scale-up scale-down \
    object number define domain problem minimize maximize total-time preference always sometime";

/// Builds a [`Model`] without PDDL text.
///
/// Any text serves as a name: it is lower-cased, characters that PDDL forbids become `_`, and a name
/// that is taken gets a number. Faults are reported once, by [`build`](Self::build).
///
/// ```
/// use fieldcraft_planner::{Action, ModelBuilder, Outcome, Search, Settings};
///
/// let mut builder = ModelBuilder::new("camp", "two-marines");
/// let minerals = builder.add_function("minerals", &[]);
/// let marines = builder.add_function("marines", &[]);
///
/// let mut gather = Action::new("gather");
/// gather.causes(minerals.plain().increase(25.0));
/// builder.add_action(gather);
///
/// let mut train = Action::new("train");
/// train.requires(minerals.plain().at_least(50.0));
/// train.causes(minerals.plain().decrease(50.0)).causes(marines.plain().increase(1.0));
/// builder.add_action(train);
///
/// builder.set_value(minerals.plain(), 50.0);
/// builder.set_value(marines.plain(), 0.0);
/// builder.add_goal(marines.plain().at_least(2.0));
///
/// let mut search = Search::new(builder.build()?, Settings::default());
/// let plan = loop {
///     match search.advance(1_000) {
///         Outcome::Found(plan) => break plan,
///         Outcome::OutOfBudget => {} // Draw a frame, then carry on.
///         other => panic!("{other:?}"),
///     }
/// };
/// assert_eq!(plan.steps.len(), 4);
/// # Ok::<(), fieldcraft_planner::ModelError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ModelBuilder {
    model: Model,
    names: Names,
    facts: Vec<Atom>,
    values: Vec<(Fluent, f64)>,
    defaults: Vec<(FunctionId, f64)>,
    variables: u32,
    fault: Option<ModelError>,
}

impl ModelBuilder {
    /// An empty model, with the names that its PDDL files will carry.
    pub fn new(domain_name: &str, problem_name: &str) -> Self {
        let mut model = Model::empty();
        model.domain_name = pddl_name(domain_name);
        model.problem_name = pddl_name(problem_name);
        let (facts, values, defaults) = Default::default();
        Self { model, names: Names::default(), facts, values, defaults, variables: 0, fault: None }
    }

    /// Declares a type under `parent`, which may be [`TypeId::OBJECT`].
    pub fn add_type(&mut self, name: &str, parent: TypeId) -> TypeId {
        if parent.index() >= self.model.types.len() {
            self.fault
                .get_or_insert(ModelError::new(format!("type {name}"), "its parent is from another model"));
            return TypeId::OBJECT;
        }
        if self.model.types.len() >= MAX_TYPES {
            self.fault.get_or_insert(ModelError::new(
                format!("type {name}"),
                format!("more than {MAX_TYPES} types"),
            ));
            return TypeId::OBJECT;
        }
        let kind = self.model.types.add(self.names.unique(name));
        self.model.types.add_parent(kind, parent);
        kind
    }

    /// Declares an object. Actions may name it too.
    pub fn add_object(&mut self, name: &str, kind: TypeId) -> ObjectId {
        self.model.push_object(self.names.unique(name), kind)
    }

    /// Declares a predicate with the types of its arguments.
    pub fn add_predicate(&mut self, name: &str, parameters: &[TypeId]) -> PredicateId {
        self.model
            .predicates
            .push(Signature { name: self.names.unique(name), parameters: parameters.to_vec() });
        PredicateId(self.model.predicates.len() as u32 - 1)
    }

    /// Declares a numeric function with the types of its arguments.
    pub fn add_function(&mut self, name: &str, parameters: &[TypeId]) -> FunctionId {
        self.model
            .functions
            .push(Signature { name: self.names.unique(name), parameters: parameters.to_vec() });
        FunctionId(self.model.functions.len() as u32 - 1)
    }

    /// Adds a finished action.
    pub fn add_action(&mut self, mut action: Action) -> ActionId {
        action.name = self.names.unique(&action.name);
        let mut parameter_names = Names::default();
        parameter_names.0.extend(action.span.as_ref().map(|_| "duration".to_owned()));
        for (name, _) in &mut action.parameters {
            *name = parameter_names.unique(name.trim_start_matches('?'));
        }
        self.model.push_action(action)
    }

    /// A fresh variable for [`Condition::ForAll`], [`Condition::Exists`] or [`Effect::ForAll`](super::Effect::ForAll).
    pub fn variable(&mut self, kind: TypeId) -> Variable {
        self.variables += 1;
        Variable { id: self.variables - 1, kind }
    }

    /// Makes an atom true at the start. All others are false.
    pub fn set_true(&mut self, atom: Atom) {
        self.facts.push(atom);
    }

    /// Gives a fluent its value at the start. The last value given stands. A fluent with none is undefined.
    pub fn set_value(&mut self, fluent: Fluent, value: f64) {
        self.values.push((fluent, value));
    }

    /// Gives `value` to every fluent of `function` that gets none from [`set_value`](Self::set_value).
    pub fn default_value(&mut self, function: FunctionId, value: f64) {
        self.defaults.push((function, value));
    }

    /// Adds a condition that must hold at the end of the plan.
    pub fn add_goal(&mut self, condition: impl Into<Condition>) {
        condition.into().flatten_into(&mut self.model.goals);
    }

    /// Sets the metric: plans are better where `expr` ends lower.
    pub fn minimize(&mut self, expr: impl Into<Expr>) {
        self.model.metric = Some(Metric { maximize: false, expr: expr.into() });
    }

    /// Sets the metric: plans are better where `expr` ends higher.
    pub fn maximize(&mut self, expr: impl Into<Expr>) {
        self.model.metric = Some(Metric { maximize: true, expr: expr.into() });
    }

    /// Checks ids, arities, types, numbers and limits.
    pub fn build(self) -> Result<Model, ModelError> {
        let Self { mut model, facts, values, defaults, fault, .. } = self;
        fault.map_or(Ok(()), Err)?;
        Checker::declarations(&model)?;
        model.types.enrol(&model.objects);
        Checker::formulas(&model)?;
        Checker::initial_state(&model, &facts, &values)?;
        for (function, value) in defaults {
            fill_default(&mut model, function, value)
                .map_err(|cause| ModelError::new("a default value", cause))?;
        }
        let mut binding = Binding::default();
        for atom in &facts {
            model.facts.intern(binding.atom_key(atom));
        }
        for (fluent, value) in &values {
            model.set_initial_value(binding.fluent_key(fluent), *value);
        }
        Ok(model)
    }
}

fn fill_default(model: &mut Model, function: FunctionId, value: f64) -> Result<(), String> {
    let signature =
        model.functions.get(function.index()).ok_or("the function is from another model")?.clone();
    if !value.is_finite() {
        return Err(format!("{value} for {} is not a finite number", signature.name));
    }
    let sizes = signature.parameters.iter().map(|&kind| model.types.members(kind).len() as u64);
    let count = sizes.fold(1, u64::saturating_mul);
    if count > MAX_EXPANDED_SIZE {
        return Err(format!("{} has more than {MAX_EXPANDED_SIZE} fluents", signature.name));
    }
    let mut key = vec![function.0; signature.parameters.len() + 1];
    for mut rest in 0..count as usize {
        for (slot, &kind) in key[1..].iter_mut().zip(&signature.parameters).rev() {
            let members = model.types.members(kind);
            *slot = members[rest % members.len()].0;
            rest /= members.len();
        }
        model.set_initial_value(&key, value);
    }
    Ok(())
}

/// The names in use. Some PDDL readers have one namespace for everything, so this has one too.
#[derive(Clone, Debug, Default)]
struct Names(FxHashSet<String>);

impl Names {
    fn unique(&mut self, wanted: &str) -> String {
        let mut name = pddl_name(wanted);
        while self.0.contains(&name) {
            name = format!("{name}-{}", self.0.len());
        }
        self.0.insert(name.clone());
        name
    }
}

fn pddl_name(text: &str) -> String {
    let safe = |letter: char| if letter.is_ascii_alphanumeric() || letter == '-' { letter } else { '_' };
    let name = text.chars().map(safe).collect::<String>().to_ascii_lowercase();
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        format!("x{name}")
    } else if RESERVED.split(' ').any(|word| word == name) {
        format!("{name}_")
    } else {
        name
    }
}
