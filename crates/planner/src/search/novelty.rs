//! Tells whether a state shows something new, which leads a search off a plateau.

use rustc_hash::FxHashMap;

use crate::task::Task;

/// For each fact, and each value of each variable, the lowest estimate of a state that had it.
pub(super) struct Novelty {
    facts: Vec<f64>,
    values: FxHashMap<(u32, u64), f64>,
}

impl Novelty {
    pub fn new(task: &Task) -> Self {
        Self { facts: vec![f64::INFINITY; task.fact_count], values: FxHashMap::default() }
    }

    /// Records the state, and says whether some part of it was never seen this close to the goal.
    pub fn record(&mut self, task: &Task, state: &[u64], estimate: f64) -> bool {
        let mut is_novel = false;
        let mut lower = |best: &mut f64| {
            is_novel |= estimate < *best;
            *best = best.min(estimate);
        };
        task.true_facts(state).for_each(|fact| lower(&mut self.facts[fact as usize]));
        for value in (0..).zip(state[task.fact_words()..].iter().copied()) {
            lower(self.values.entry(value).or_insert(f64::INFINITY));
        }
        is_novel
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.facts[..]) + self.values.len() * 80
    }
}
