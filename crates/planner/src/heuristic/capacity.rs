//! Proves a numeric goal out of reach because each step towards it uses up something that is never renewed.
//!
//! Without this, asking for more marines than the pool holds would search for ever, since gathering always
//! leads to a new state.

use super::Relaxation;
use super::graph::Gain;
use crate::meter::Meter;
use crate::model::TOLERANCE;
use crate::task::Test;

pub(crate) async fn goal_exceeds_capacity(relaxation: &Relaxation<'_>, meter: &Meter) -> bool {
    let Relaxation { task, graph, .. } = relaxation;
    for &goal in &task.goal {
        let Test::AtLeast { quantity, bound } = task.tests[goal as usize] else { continue };
        let fixed = |&(rule, gain): &(u32, Gain)| {
            if let Gain::Fixed(amount) = gain { Some((rule, amount)) } else { None }
        };
        let raisers: Option<Vec<(u32, f64)>> = graph.raisers[quantity].iter().map(fixed).collect();
        meter.spend(5 + 5 * graph.raisers[quantity].len()).await;
        let Some(raisers) = raisers else { continue };
        let most = most_from_stocks(relaxation, &raisers).min(most_from_tokens(relaxation, &raisers));
        if most * (1.0 + TOLERANCE) < bound - task.quantity(quantity, &task.initial) {
            return true;
        }
    }
    false
}

/// The most that `raisers` can add, if they all spend one stock that nothing refills.
fn most_from_stocks(Relaxation { task, graph, .. }: &Relaxation, raisers: &[(u32, f64)]) -> f64 {
    let first_spends = raisers.first().map_or(&[][..], |first| &graph.spends[first.0]);
    let stocks =
        first_spends.iter().map(|spend| spend.quantity).filter(|&stock| graph.raisers[stock].is_empty());
    let most_from = |stock: u32| {
        let (rate, floor) =
            raisers.iter().try_fold((0.0, f64::MAX), |(rate, floor): (f64, f64), &(rule, gain)| {
                let spend = graph.spends[rule].iter().find(|spend| spend.quantity == stock)?;
                Some((rate.max(gain / spend.amount), floor.min(spend.floor)))
            })?;
        Some(rate * (task.quantity(stock, &task.initial) - floor).max(0.0))
    };
    stocks.filter_map(most_from).fold(f64::INFINITY, f64::min)
}

/// The most that `raisers` can add, if each spends a token.
fn most_from_tokens(Relaxation { graph, tokens, .. }: &Relaxation, raisers: &[(u32, f64)]) -> f64 {
    let by_token = |&(rule, gain): &(u32, f64)| {
        let operator = graph.operators[rule as usize];
        Some((*tokens.spent_by(operator).first()?, gain * graph.rules_of(operator).len() as f64))
    };
    let Some(mut gains) = raisers.iter().map(by_token).collect::<Option<Vec<_>>>() else {
        return f64::INFINITY;
    };
    gains.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    gains.chunk_by(|a, b| a.0 == b.0).map(|rivals| rivals[0].1).sum()
}
