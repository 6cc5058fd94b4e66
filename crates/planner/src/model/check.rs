//! Checks what the builder was given, and the limits that every model must keep.

use super::{
    Action, Atom, Condition, Derivation, Effect, Expr, Fluent, MAX_EXPANDED_SIZE, MAX_NESTING,
    MAX_PARAMETERS, Model, Signature, Term, TypeId, Variable,
};

/// Why a [`ModelBuilder`](super::ModelBuilder) could not build its model.
///
/// Prints as: `action walk: joined takes 2 arguments, but has 1`
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
#[non_exhaustive]
pub struct ModelError {
    /// The part of the model at fault.
    pub place: String,
    /// What is wrong with it.
    pub cause: String,
}

impl ModelError {
    pub(super) fn new(place: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { place: place.into(), cause: cause.into() }
    }
}

type Checked<T = ()> = Result<T, String>;

/// Room for the brackets that written PDDL puts around and inside a formula.
const MAX_FORMULA_DEPTH: usize = MAX_NESTING / 2;

pub(super) struct Checker<'a> {
    model: &'a Model,
    parameters: &'a [(String, TypeId)],
    variables: Vec<Variable>,
    in_metric: bool,
    has_duration: bool,
}

impl<'a> Checker<'a> {
    fn new(model: &'a Model) -> Self {
        Self { model, parameters: &[], variables: Vec::new(), in_metric: false, has_duration: false }
    }

    pub fn declarations(model: &'a Model) -> Result<(), ModelError> {
        let checker = Self::new(model);
        let objects = model.objects.iter().map(|object| (&object.name, &object.types));
        let signatures = model.predicates.iter().chain(&model.functions);
        objects
            .chain(signatures.map(|signature| (&signature.name, &signature.parameters)))
            .try_for_each(|(name, types)| checker.types(types).map_err(|cause| ModelError::new(name, cause)))
    }

    pub fn formulas(model: &'a Model) -> Result<(), ModelError> {
        for action in &model.actions {
            let checked = Self::new(model).action(action);
            checked.map_err(|cause| ModelError::new(format!("action {}", action.name), cause))?;
        }
        let mut checker = Self::new(model);
        let goals = model.goals.iter().try_for_each(|goal| checker.condition(goal, 0));
        goals
            .and_then(|()| model.check_size(&model.goals, &[]))
            .map_err(|cause| ModelError::new("the goal", cause))?;
        checker.in_metric = true;
        let metric = model.metric.iter().try_for_each(|metric| checker.expr(&metric.expr, 0));
        metric.map_err(|cause| ModelError::new("the metric", cause))
    }

    pub fn initial_state(
        model: &'a Model,
        facts: &[Atom],
        values: &[(Fluent, f64)],
    ) -> Result<(), ModelError> {
        let checker = Self::new(model);
        let facts = facts.iter().try_for_each(|atom| checker.atom(atom));
        let values = values.iter().try_for_each(|(fluent, value)| checker.fluent(fluent).and(finite(*value)));
        facts.and(values).map_err(|cause| ModelError::new("the initial state", cause))
    }

    fn types(&self, types: &[TypeId]) -> Checked {
        if types.len() > MAX_PARAMETERS {
            return Err(format!("more than {MAX_PARAMETERS} parameters"));
        }
        let known = types.iter().all(|kind| kind.index() < self.model.types.len());
        if known { Ok(()) } else { Err("a type is from another model".to_owned()) }
    }

    fn action(&mut self, action: &'a Action) -> Checked {
        self.parameters = &action.parameters;
        self.types(&action.parameters.iter().map(|parameter| parameter.1).collect::<Vec<_>>())?;
        action.span.iter().flat_map(|span| &span.bounds).try_for_each(|bound| self.expr(&bound.limit, 0))?;
        self.has_duration = action.span.is_some();
        let later = action.later_conditions();
        action.preconditions.iter().chain(&later).try_for_each(|condition| self.condition(condition, 0))?;
        action.effects.iter().chain(action.end_effects()).try_for_each(|effect| self.effect(effect, 0))?;
        self.model.check_action_size(action)
    }

    fn condition(&mut self, condition: &Condition, depth: usize) -> Checked {
        let depth = deeper(depth)?;
        match condition {
            Condition::Atom(atom) => self.atom(atom),
            Condition::Same(a, b) => {
                self.fits(*a, TypeId::OBJECT).and(self.fits(*b, TypeId::OBJECT)).map(drop)
            }
            Condition::Compare(_, left, right) => self.expr(left, depth).and(self.expr(right, depth)),
            Condition::Not(inner) => self.condition(inner, depth),
            Condition::All(parts) | Condition::Any(parts) => {
                parts.iter().try_for_each(|part| self.condition(part, depth))
            }
            Condition::ForAll(variable, body) | Condition::Exists(variable, body) => {
                self.with(*variable, |checker| checker.condition(body, depth))
            }
        }
    }

    fn effect(&mut self, effect: &Effect, depth: usize) -> Checked {
        // A list of effects is written inside an `and` of its own.
        let depth = deeper(depth + 1)?;
        match effect {
            Effect::Set(atom) | Effect::Clear(atom) => self.atom(atom),
            Effect::Update(_, fluent, amount) => self.fluent(fluent).and(self.expr(amount, depth)),
            Effect::When(condition, inner) => {
                self.condition(condition, depth)?;
                inner.iter().try_for_each(|effect| self.effect(effect, depth))
            }
            Effect::ForAll(variable, inner) => self
                .with(*variable, |checker| inner.iter().try_for_each(|effect| checker.effect(effect, depth))),
        }
    }

    fn with(&mut self, variable: Variable, check: impl FnOnce(&mut Self) -> Checked) -> Checked {
        self.types(&[variable.kind])?;
        self.variables.push(variable);
        check(self)?;
        self.variables.pop();
        Ok(())
    }

    fn expr(&self, expr: &Expr, depth: usize) -> Checked {
        let depth = deeper(depth)?;
        match expr {
            Expr::Number(number) => finite(*number),
            Expr::Fluent(fluent) => self.fluent(fluent),
            Expr::TotalTime if self.in_metric => Ok(()),
            Expr::TotalTime => Err("only the metric may use total-time".to_owned()),
            Expr::Duration if self.has_duration => Ok(()),
            Expr::Duration => {
                Err("only a durative action's conditions and effects may use its duration".to_owned())
            }
            Expr::Apply(arithmetic, operands) => {
                if operands.len() < 2 || (operands.len() > 2 && !arithmetic.is_associative()) {
                    return Err(format!("{} cannot take {} operands", arithmetic.word(), operands.len()));
                }
                operands.iter().try_for_each(|operand| self.expr(operand, depth))
            }
        }
    }

    fn atom(&self, atom: &Atom) -> Checked {
        self.arguments(self.model.predicates.get(atom.predicate.index()), &atom.terms)
    }

    fn fluent(&self, fluent: &Fluent) -> Checked {
        self.arguments(self.model.functions.get(fluent.function.index()), &fluent.terms)
    }

    fn arguments(&self, signature: Option<&Signature>, terms: &[Term]) -> Checked {
        let Signature { name, parameters } =
            signature.ok_or("a predicate or function is from another model")?;
        if terms.len() != parameters.len() {
            return Err(crate::parse::wrong_count(name, parameters.len(), terms.len()));
        }
        for (position, (&term, &kind)) in terms.iter().zip(parameters).enumerate() {
            if !self.fits(term, kind)? {
                let kind = self.model.types.name(kind);
                return Err(format!("argument {} of {name} must be of type {kind}", position + 1));
            }
        }
        Ok(())
    }

    fn fits(&self, term: Term, kind: TypeId) -> Checked<bool> {
        let types = &self.model.types;
        match term {
            Term::Object(object) if object.index() < self.model.objects.len() => {
                Ok(self.model.is_a(object, kind))
            }
            Term::Object(_) => Err("an object is from another model".to_owned()),
            Term::Parameter(index) => match self.parameters.get(index) {
                Some(parameter) => Ok(types.overlap(parameter.1, kind)),
                None => Err("a parameter is used outside its action".to_owned()),
            },
            Term::Variable(variable) if self.variables.contains(&variable) => {
                Ok(types.overlap(variable.kind, kind))
            }
            Term::Variable(_) => Err("a variable is used outside its quantifier".to_owned()),
        }
    }
}

fn deeper(depth: usize) -> Checked<usize> {
    if depth < MAX_FORMULA_DEPTH {
        Ok(depth + 1)
    } else {
        Err(format!("nested more than {MAX_FORMULA_DEPTH} deep"))
    }
}

fn finite(number: f64) -> Checked {
    if number.is_finite() { Ok(()) } else { Err(format!("{number} is not a finite number")) }
}

fn within_size(size: f64) -> Checked {
    if size <= MAX_EXPANDED_SIZE as f64 {
        return Ok(());
    }
    Err(format!("its quantifiers expand to more than {MAX_EXPANDED_SIZE} parts"))
}

impl Model {
    /// Refuses formulas whose quantifiers would make one evaluation take too long.
    pub(crate) fn check_size(&self, conditions: &[Condition], effects: &[Effect]) -> Checked {
        within_size(self.conditions_size(conditions) + self.effects_size(effects))
    }

    pub(crate) fn check_action_size(&self, action: &Action) -> Checked {
        self.check_size(&action.preconditions, &action.effects)?;
        self.check_size(&action.later_conditions(), action.end_effects())
    }

    /// A rule is tried for all objects at once, so its parameters count as quantifiers.
    pub(crate) fn check_derivation_size(&self, rule: &Derivation) -> Checked {
        let body = self.conditions_size(std::slice::from_ref(&rule.body));
        within_size(
            rule.parameters
                .iter()
                .fold(body, |size, &(_, kind)| self.repeated(Variable { id: 0, kind }, size)),
        )
    }

    fn conditions_size(&self, conditions: &[Condition]) -> f64 {
        let size = |condition: &Condition| match condition {
            Condition::Not(inner) => self.conditions_size(std::slice::from_ref(inner)),
            Condition::All(parts) | Condition::Any(parts) => self.conditions_size(parts),
            Condition::ForAll(variable, body) | Condition::Exists(variable, body) => {
                self.repeated(*variable, self.conditions_size(std::slice::from_ref(body)))
            }
            _ => 1.0,
        };
        conditions.iter().map(size).sum()
    }

    fn effects_size(&self, effects: &[Effect]) -> f64 {
        let size = |effect: &Effect| match effect {
            Effect::When(condition, inner) => {
                self.conditions_size(std::slice::from_ref(condition)) + self.effects_size(inner)
            }
            Effect::ForAll(variable, inner) => self.repeated(*variable, self.effects_size(inner)),
            _ => 1.0,
        };
        effects.iter().map(size).sum()
    }

    fn repeated(&self, variable: Variable, size: f64) -> f64 {
        self.types.members(variable.kind).len() as f64 * size.clamp(1.0, f64::MAX)
    }
}
