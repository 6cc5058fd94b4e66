//! Finds the steps that a plan can do without, but that let more of it overlap: one more worker, or a second barracks.

use super::activities::{Access, Activities, end_of, start_of};
use super::whole::Whole;
use crate::heuristic::Relaxation;
use crate::meter::Meter;
use crate::task::Test;

/// The most steps taken to pay for one.
const MOST_PAYMENTS: usize = 50;

/// The operators that add to a count which some activity borrows from its start to its end.
pub(super) async fn investments(
    activities: &Activities<'_>,
    whole: &Whole,
    Relaxation { task, graph, .. }: &Relaxation<'_>,
    meter: &Meter,
) -> Vec<u32> {
    let mut is_borrowed = vec![false; task.quantities.len()];
    for operator in task.operator_ids() {
        let activity = whole.origins[operator as usize].0;
        let is_lent = |variable: u32| {
            let shift = (task.fact_count as u32 + variable, Access::Shift);
            [start_of(activity), end_of(activity)].iter().all(|&snap| activities.uses[snap].contains(&shift))
        };
        for &condition in &task.preconditions[operator] {
            if let Test::AtLeast { quantity, .. } = task.tests[condition as usize] {
                task.quantities[quantity as usize]
                    .visit_variables(&mut |variable, _| is_borrowed[quantity as usize] |= is_lent(variable));
            }
        }
        meter.spend(1 + task.preconditions[operator].len()).await;
    }
    let borrowed = (0..task.quantities.len() as u32).filter(|&quantity| is_borrowed[quantity as usize]);
    let raisers = borrowed.flat_map(|quantity| &graph.raisers[quantity]);
    let mut found: Vec<u32> = raisers.map(|raiser| graph.operators[raiser.0 as usize]).collect();
    found.sort_unstable();
    found.dedup();
    found
}

/// Takes steps that raise the numbers which `operator` lacks in `state`, and returns the work. `salt` chooses among them.
pub(super) fn save_up(
    Relaxation { task, graph, .. }: &Relaxation,
    operator: u32,
    salt: usize,
    state: &mut [u64],
    path: &mut Vec<u32>,
) -> usize {
    let (mut work, mut scratch) = (0, Vec::new());
    for _ in 0..MOST_PAYMENTS {
        let unmet = task.preconditions[operator].iter().find(|&&condition| !task.holds(condition, state));
        let Some(&Test::AtLeast { quantity, .. }) = unmet.map(|&condition| &task.tests[condition as usize])
        else {
            break;
        };
        let raisers = &graph.raisers[quantity];
        let (before, after) = raisers.split_at(salt % raisers.len().max(1));
        let mut steps = after.iter().chain(before).map(|raiser| graph.operators[raiser.0 as usize]);
        work += task.work_of(operator) + 2 * raisers.len();
        let Some(step) = steps.find(|&step| task.try_apply(step, state, &mut scratch)) else { break };
        path.push(step);
    }
    work
}
