//! Grounds the actions of a temporal model, each as three operators: see [`Clock`](crate::task::Clock).

use super::Instantiator;
use crate::ground::layout::Role;
use crate::model::{ActionId, Comparison, Condition, DurationBound, Span};
use crate::task::{Formula, NONE};

/// The key of the variable that stands for `?duration`.
const DURATION: [u32; 1] = [NONE - 1];

impl Instantiator<'_> {
    /// Adds nothing where the action can never run.
    pub(super) fn add_activity(&mut self, id: ActionId, binding: u32) {
        let (action, instant) = (&self.job.source.actions[id.index()], Span::default());
        let span = action.span.as_deref().unwrap_or(&instant);
        let limits: Vec<Formula> = span.bounds.iter().map(|bound| self.formula(&bound.limit)).collect();
        if limits.iter().any(|limit| limit.as_constant().is_some_and(f64::is_nan)) {
            return;
        }
        let bounds = || span.bounds.iter().zip(&limits);
        self.fixed_duration = bounds()
            .find_map(|(bound, limit)| limit.as_constant().filter(|_| bound.comparison == Comparison::Equal));
        let late = bounds().filter(|(bound, limit)| bound.at_end && limit.as_constant().is_none());
        let late: Vec<Condition> = late.map(|(bound, _)| DurationBound::condition(bound)).collect();
        let parts = [
            ([&action.preconditions[..], &[]], &action.effects[..]),
            ([&span.invariants[..], &[]], &[][..]),
            ([&span.end_conditions[..], &late[..]], &span.end_effects[..]),
        ];
        let mut drafts = Vec::new();
        for (conditions, effects) in parts {
            if !self.draft_conditions(conditions.into_iter().flatten()) {
                return;
            }
            effects.iter().for_each(|effect| self.effect(effect, &[]));
            self.forbid_clashes();
            if self.needs.settled {
                return;
            }
            drafts.push((self.needs.parts.clone(), self.effects.clone()));
        }
        for draft in drafts {
            (self.needs.parts, self.effects) = draft;
            self.finish_operator(binding, 1.0);
        }
        let first = self.task.amounts.len() as u32;
        let bounds: Vec<_> = span.bounds.iter().map(|bound| bound.comparison).zip(first..).collect();
        self.task.amounts.extend(limits);
        self.task.clock.bounds.push(&bounds);
        self.task.clock.is_durative.push(action.span.is_some());
        self.task.clock.has_late_bounds |= !late.is_empty();
    }

    pub(super) fn duration(&mut self) -> Role<f64> {
        let role = self.fixed_duration.map_or_else(|| self.layout.fluent(&DURATION, || 0.0), Role::Constant);
        if let Role::State(variable) = role {
            self.task.clock.duration = Some(variable);
        }
        role
    }
}
