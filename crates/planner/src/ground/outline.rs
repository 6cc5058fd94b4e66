//! Restates durative actions and derived predicates as plain actions, for the stages that only ask what can be
//! reached and what can matter.
//!
//! Invariant: the outline reads all that the model reads, and reaches all that the model can.

use std::borrow::Cow;

use crate::model::{Action, Condition, Effect, Model};

/// The model's actions keep their ids. One more follows them for each rule.
pub(super) fn outline(model: &Model) -> Cow<'_, Model> {
    if !model.is_temporal() && model.derivations.is_empty() {
        return Cow::Borrowed(model);
    }
    // An `over all` condition need not hold before the start, if that or another start can bring it about.
    let mut may_come_late = vec![false; model.predicates.len()];
    model.derivations.iter().for_each(|rule| may_come_late[rule.predicate.index()] = true);
    for effect in
        model.actions.iter().filter(|action| action.span.is_some()).flat_map(|action| &action.effects)
    {
        effect.visit(&mut |effect| {
            if let Effect::Set(atom) = effect {
                may_come_late[atom.predicate.index()] = true;
            }
        });
    }
    let comes_early = |condition: &Condition| matches!(condition, Condition::Atom(atom) if !may_come_late[atom.predicate.index()]);
    let reading = |conditions| Effect::When(Condition::All(conditions), Vec::new());
    let mut outline = model.clone();
    for action in &mut outline.actions {
        let later = action.later_conditions();
        let Some(span) = action.span.take() else { continue };
        action.preconditions.extend(span.invariants.into_iter().filter(comes_early));
        action.effects.extend(span.end_effects.into_iter().chain([reading(later)]));
    }
    for rule in &model.derivations {
        let mut action = Action { parameters: rule.parameters.clone(), ..Action::new("") };
        action.requires(rule.body.clone());
        action.effects = vec![rule.head().set(), rule.head().clear(), reading(vec![rule.body.clone()])];
        outline.actions.push(action);
    }
    Cow::Owned(outline)
}
