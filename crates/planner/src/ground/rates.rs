//! Makes an effect that adds a changing amount depend on that amount not being zero.
//!
//! `(increase (marines) (training))` gives nothing until something is in training. Said as a conditional effect, it
//! makes a relaxed plan include the step that starts the training.

use super::Conditions;
use crate::lists::Lists;
use crate::meter::Meter;
use crate::task::{Change, Formula, GroundEffect, NONE, Task, Test};

/// The terms and the constant of the linear amount that an unconditional effect adds or takes away.
fn rate(task: &Task, effect: &GroundEffect) -> Option<(Vec<(u32, f64)>, f64)> {
    let Change::Update { update, amount, .. } = effect.change else { return None };
    let Formula::Linear { terms, constant } = &task.amounts[amount as usize] else { return None };
    let is_rate = effect.when == NONE && update.sign().is_some() && !terms.is_empty() && !constant.is_nan();
    is_rate.then(|| (terms.clone(), *constant))
}

/// Splits each such effect into one for a positive amount and one for a negative amount.
pub(crate) async fn split_rates(task: &mut Task, meter: &Meter) {
    if task.effects.iter().flatten().all(|effect| rate(task, effect).is_none()) {
        return;
    }
    let mut conditions = Conditions::of(task);
    let (mut preconditions, mut effects) = (Lists::default(), Lists::default());
    for operator in task.operator_ids() {
        let (mut needs, mut split) = (task.preconditions[operator].to_vec(), Vec::new());
        for index in 0..task.effects[operator].len() {
            let effect = task.effects[operator][index];
            let Some((terms, constant)) = rate(task, &effect) else {
                split.push(effect);
                continue;
            };
            let varying = Formula::Linear { terms, constant: 0.0 };
            // Only a defined value is at least this.
            needs.push(conditions.at_least(task, varying.clone(), f64::MIN));
            for (formula, zero) in [(varying.clone(), -constant), (varying.negated(), constant)] {
                split.push(GroundEffect {
                    when: conditions.at_least(task, formula, zero.next_up()),
                    ..effect
                });
            }
        }
        needs.sort_unstable();
        needs.dedup();
        preconditions.push(&needs);
        effects.push(&split);
        meter.spend(5 + needs.len() + 10 * split.len()).await;
    }
    (task.preconditions, task.effects) = (preconditions, effects);
}

/// For an effect whose condition fixes the sign of its amount, as a split one's does: 1 if it raises its variable, and -1
/// if it lowers it.
pub(crate) fn direction(task: &Task, effect: &GroundEffect) -> Option<f64> {
    let Change::Update { update, amount, .. } = effect.change else { return None };
    let &Test::AtLeast { quantity, bound } = task.tests.get(effect.when as usize)? else { return None };
    let (Formula::Linear { terms, constant }, Formula::Linear { terms: tested, .. }) =
        (&task.amounts[amount as usize], &task.quantities[quantity as usize])
    else {
        return None;
    };
    let is_fixed = |sign: &f64| {
        let signed = terms.iter().map(|&(variable, weight)| (variable, sign * weight));
        bound + sign * constant >= 0.0 && signed.eq(tested.iter().copied())
    };
    Some([1.0, -1.0].into_iter().find(is_fixed)? * update.sign()?)
}
