//! Finds the facts that can be used up only once in any plan.
//!
//! A fact is a *token* if it is true at the start and never added, or false at the start and added only by
//! spending one and the same token. The head of an object pool is the usual case. Of the operators that need
//! and delete a token, a plan holds at most one.

use super::RelaxedStep;
use crate::lists::Lists;
use crate::meter::Meter;
use crate::task::{Change, NONE, Task};

pub(crate) struct Tokens {
    /// By operator: the tokens that it spends.
    spent: Lists<u32>,
    /// By fact: the operators that need and delete it.
    spenders: Lists<u32>,
}

impl Tokens {
    pub async fn find(task: &Task, meter: &Meter) -> Self {
        let mut adders = vec![0; task.fact_count];
        let mut spendings = Vec::new();
        for operator in task.operator_ids() {
            added(task, operator).for_each(|fact| adders[fact as usize] += 1);
            spendings.extend(used_up(task, operator).map(|fact| (fact, operator)));
            meter.spend(task.work_of(operator)).await;
        }
        spendings.dedup();
        let spenders = Lists::grouped(task.fact_count, &spendings, meter).await;

        let mut tokens: Vec<u32> =
            task.true_facts(&task.initial).filter(|&fact| adders[fact as usize] == 0).collect();
        let mut is_token = vec![false; task.fact_count];
        let mut spent = Vec::new();
        while let Some(token) = tokens.pop() {
            if std::mem::replace(&mut is_token[token as usize], true) {
                continue;
            }
            spent.extend(spenders[token].iter().map(|&operator| (operator, token)));
            let mut results: Vec<u32> =
                spenders[token].iter().flat_map(|&operator| added(task, operator)).collect();
            results.sort_unstable();
            let sole_sources =
                results.chunk_by(|a, b| a == b).filter(|run| run.len() == adders[run[0] as usize]);
            tokens.extend(sole_sources.map(|run| run[0]).filter(|&fact| !Task::is_true(&task.initial, fact)));
            meter.spend(5 + 3 * results.len()).await;
        }
        Self { spent: Lists::grouped(task.operators.len(), &spent, meter).await, spenders }
    }

    pub fn spent_by(&self, operator: u32) -> &[u32] {
        &self.spent[operator]
    }

    pub fn spenders(&self, token: u32) -> &[u32] {
        &self.spenders[token]
    }

    /// Each token that several of `steps` spend, with the operator among them that is needed first.
    pub fn clashes(&self, steps: &[RelaxedStep]) -> Vec<(u32, u32)> {
        let claims = |step: &RelaxedStep| {
            let RelaxedStep { operator, needed_at, readiness, .. } = *step;
            self.spent[operator].iter().map(move |&token| (token, needed_at, readiness, operator))
        };
        let mut claims: Vec<_> = steps.iter().flat_map(claims).collect();
        claims.sort_unstable();
        claims
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|rivals| rivals.len() > 1)
            .map(|rivals| (rivals[0].0, rivals[0].3))
            .collect()
    }
}

fn added(task: &Task, operator: u32) -> impl Iterator<Item = u32> {
    task.effects[operator]
        .iter()
        .filter_map(|effect| if let Change::Add(fact) = effect.change { Some(fact) } else { None })
}

fn used_up(task: &Task, operator: u32) -> impl Iterator<Item = u32> {
    task.effects[operator].iter().filter_map(move |effect| {
        let Change::Delete(fact) = effect.change else { return None };
        let is_needed = task.preconditions[operator].binary_search(&task.fact_test(fact, true)?).is_ok();
        (effect.when == NONE && is_needed).then_some(fact)
    })
}
