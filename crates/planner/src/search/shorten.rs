//! Removes redundant steps from a plan.
//!
//! Each step in turn is left out and the rest is replayed. Steps that then fail are dropped or, in the second
//! stage, replaced by stand-ins or put off to the end. If the goal still holds, the shorter plan is kept.

use rustc_hash::FxHashMap;

use super::replay::Replayer;
use crate::meter::Meter;
use crate::task::{Change, Task};

/// Shortening may take as much work as the search did, and at least this.
const LEAST_ALLOWANCE: u64 = 30_000_000;
/// Of a purely numeric step that a plan repeats, only so many of the first and of the last uses are tried.
const USES_TRIED: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum OnFailure {
    Drop,
    Substitute,
}

/// The reading of the meter at which shortening that starts now should stop.
pub(super) fn usual_deadline(meter: &Meter) -> u64 {
    meter.spent() + meter.spent().max(LEAST_ALLOWANCE)
}

pub(super) async fn shorten(
    mut path: Vec<u32>,
    replayer: &mut Replayer<'_>,
    deadline: u64,
    meter: &Meter,
) -> Vec<u32> {
    loop {
        let length = path.len();
        for on_failure in [OnFailure::Drop, OnFailure::Substitute] {
            sweep(&mut path, on_failure, replayer, deadline, meter).await;
        }
        if path.len() == length {
            return path;
        }
    }
}

async fn sweep(
    path: &mut Vec<u32>,
    on_failure: OnFailure,
    replayer: &mut Replayer<'_>,
    deadline: u64,
    meter: &Meter,
) {
    let task = replayer.task();
    let mut state = task.initial.clone();
    let mut uses = Uses::of(path);
    let mut index = 0;
    while index < path.len() && meter.spent() < deadline {
        let operator = path[index];
        if uses.is_worth_trying(task, operator)
            && let Some(rest) = replay(&path[index + 1..], state.clone(), on_failure, replayer, meter).await
        {
            uses.replace(&path[index..], &rest);
            path.truncate(index);
            path.extend(rest);
            continue;
        }
        replayer.try_apply(operator, &mut state);
        uses.pass(operator);
        index += 1;
        meter.spend(3 + replayer.take_work()).await;
    }
}

/// What is left of `rest` when it is run from `state`, if that reaches the goal.
async fn replay(
    rest: &[u32],
    mut state: Vec<u64>,
    on_failure: OnFailure,
    replayer: &mut Replayer<'_>,
    meter: &Meter,
) -> Option<Vec<u32>> {
    let (task, mut kept) = (replayer.task(), Vec::new());
    let failed = take_all(rest, &mut state, &mut kept, on_failure, replayer, meter).await;
    if on_failure == OnFailure::Substitute && !task.is_goal(&state) {
        take_all(&failed, &mut state, &mut kept, on_failure, replayer, meter).await;
    }
    task.is_goal(&state).then_some(kept)
}

/// Adds the steps that work to `kept`, and returns the others.
async fn take_all(
    steps: &[u32],
    state: &mut [u64],
    kept: &mut Vec<u32>,
    on_failure: OnFailure,
    replayer: &mut Replayer<'_>,
    meter: &Meter,
) -> Vec<u32> {
    let (mut failed, mut just_failed) = (Vec::new(), None);
    for &operator in steps {
        let taken = match just_failed != Some(operator) {
            true if replayer.try_apply(operator, state) => Some(operator),
            true if on_failure == OnFailure::Substitute => replayer.substitute(operator, state),
            _ => None,
        };
        kept.extend(taken);
        just_failed = taken.is_none().then_some(operator);
        failed.extend(just_failed);
        meter.spend(replayer.take_work()).await;
    }
    meter.spend(10 + replayer.task().state_work() + steps.len() / 4).await;
    failed
}

/// How often each operator occurs before, and from, the sweep's position. Skipping the middle uses of a repeated
/// step keeps the work linear for a plan of thousands of like steps.
struct Uses(FxHashMap<u32, (usize, usize)>);

impl Uses {
    fn of(path: &[u32]) -> Self {
        let mut uses = Self(FxHashMap::default());
        uses.replace(&[], path);
        uses
    }

    fn replace(&mut self, old: &[u32], new: &[u32]) {
        new.iter().for_each(|&operator| self.0.entry(operator).or_default().1 += 1);
        old.iter().for_each(|&operator| self.0.entry(operator).or_default().1 -= 1);
    }

    fn pass(&mut self, operator: u32) {
        let (before, after) = self.0.entry(operator).or_default();
        (*before, *after) = (*before + 1, *after - 1);
    }

    fn is_worth_trying(&self, task: &Task, operator: u32) -> bool {
        let (before, after) = self.0[&operator];
        let only_shifts =
            task.effects[operator].iter().all(|effect| matches!(effect.change, Change::Shift { .. }));
        !only_shifts || before < USES_TRIED || after <= USES_TRIED
    }
}
