//! Actions that take time.

use super::{Action, ActionId, Comparison, Condition, Effect, Expr, Model};

/// What a durative action has beyond the preconditions and effects of its start.
#[derive(Clone, Debug, Default)]
pub(crate) struct Span {
    pub bounds: Vec<DurationBound>,
    /// What must hold between the start and the end.
    pub invariants: Vec<Condition>,
    pub end_conditions: Vec<Condition>,
    pub end_effects: Vec<Effect>,
}

/// `(comparison ?duration limit)`, where the comparison is not a strict one.
#[derive(Clone, Debug)]
pub(crate) struct DurationBound {
    pub comparison: Comparison,
    pub limit: Expr,
    /// Whether the limit is read when the action ends, not when it starts.
    pub at_end: bool,
}

impl DurationBound {
    pub fn condition(&self) -> Condition {
        Condition::Compare(self.comparison, Expr::Duration, self.limit.clone())
    }
}

impl Action {
    /// Makes this a durative action. [`requires`](Self::requires) and [`causes`](Self::causes) speak of its start.
    pub fn lasts(&mut self, duration: impl Into<Expr>) -> &mut Self {
        let bound = DurationBound { comparison: Comparison::Equal, limit: duration.into(), at_end: false };
        self.span.get_or_insert_default().bounds.push(bound);
        self
    }

    /// Adds a condition that must hold between the start and the end.
    pub fn requires_throughout(&mut self, condition: impl Into<Condition>) -> &mut Self {
        condition.into().flatten_into(&mut self.span.get_or_insert_default().invariants);
        self
    }

    /// Adds a condition that must hold at the end.
    pub fn requires_at_end(&mut self, condition: impl Into<Condition>) -> &mut Self {
        condition.into().flatten_into(&mut self.span.get_or_insert_default().end_conditions);
        self
    }

    /// Adds an effect of the end.
    pub fn causes_at_end(&mut self, effect: Effect) -> &mut Self {
        self.span.get_or_insert_default().end_effects.push(effect);
        self
    }

    /// Every condition that is tested after the start, and the bounds on the duration.
    pub(crate) fn later_conditions(&self) -> Vec<Condition> {
        let Some(span) = &self.span else { return Vec::new() };
        let bounds = span.bounds.iter().map(DurationBound::condition);
        span.invariants.iter().chain(&span.end_conditions).cloned().chain(bounds).collect()
    }

    pub(crate) fn end_effects(&self) -> &[Effect] {
        self.span.as_ref().map_or(&[], |span| &span.end_effects)
    }
}

impl Model {
    /// Whether the domain has a durative action, so that its plans have [`times`](crate::Plan::times).
    pub fn is_temporal(&self) -> bool {
        self.actions.iter().any(|action| action.span.is_some())
    }

    pub(crate) fn is_durative(&self, action: ActionId) -> bool {
        self.actions.get(action.index()).is_some_and(|action| action.span.is_some())
    }
}
