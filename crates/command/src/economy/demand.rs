//! Turns what is about to be bought into the share of the work that each resource should get.

use super::income::Income;
use super::work::Making;
use crate::world::situation::Situation;

/// The shares for paying for `purchases` in order, beginning with the `stock`.
pub(super) fn shares(
    situation: &Situation,
    income: &Income,
    mut stock: Vec<f64>,
    purchases: &[Making],
) -> Vec<f64> {
    let near = income.hands.max(1.0) * situation.long_ticks(situation.doctrine.gathering.demand_beats);
    let (mut shares, mut all_work) = (vec![0.0; stock.len()], 0.0);
    // What is ordered and not yet paid for comes first.
    for (resource, amount) in stock.iter_mut().enumerate().filter(|it| *it.1 < 0.0) {
        shares[resource] = -std::mem::take(amount) / income.rates[resource];
        all_work += shares[resource];
    }
    let mut is_pressing: Vec<bool> = shares.iter().map(|&share| share > 0.0).collect();
    // Once those are paid for, more of the like will be wanted.
    for making in purchases.iter().cycle().take(3 * purchases.len()) {
        let weight = (near / (near + all_work)).powi(2);
        for (resource, amount) in making.cost(situation.own_rules).enumerate() {
            let work = (amount - stock[resource]).max(0.0) / income.rates[resource];
            is_pressing[resource] |= work > 0.0 && weight >= situation.doctrine.gathering.pressing_weight;
            stock[resource] = (stock[resource] - amount).max(0.0);
            (shares[resource], all_work) = (shares[resource] + weight * work, all_work + work);
        }
    }
    let sum = shares.iter().sum::<f64>();
    let even = 1.0 / shares.len() as f64;
    // However little is lacking, it takes a whole gatherer to fetch it.
    let one = even.min(1.0 / income.hands.max(1.0));
    let share = |(share, is_pressing): (&f64, bool)| {
        (share / sum).max(if is_pressing { one } else { situation.doctrine.gathering.least_share })
    };
    shares.iter().zip(is_pressing).map(|it| if sum > 0.0 { share(it) } else { even }).collect()
}
