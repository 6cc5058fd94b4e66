//! Turns what is about to be bought into the share of the work that each resource should get.

use super::income::Income;
use super::work::Making;
use crate::world::situation::Situation;

/// What is needed this much work from now counts for a quarter of what is needed at once.
const NEAR_BEATS: f64 = 5.0;
/// Each resource gets this much, so that nobody is idle when nothing is wanted.
const LEAST_SHARE: f64 = 0.002;

/// The shares for paying for `purchases` in order, beginning with the `stock`.
pub(super) fn shares(
    situation: &Situation,
    income: &Income,
    mut stock: Vec<f64>,
    purchases: &[Making],
) -> Vec<f64> {
    let near = income.hands.max(1.0) * situation.long_ticks(NEAR_BEATS);
    let (mut shares, mut all_work) = (vec![0.0; stock.len()], 0.0);
    // What is ordered and not yet paid for comes first.
    for (resource, amount) in stock.iter_mut().enumerate().filter(|it| *it.1 < 0.0) {
        shares[resource] = -std::mem::take(amount) / income.rates[resource];
        all_work += shares[resource];
    }
    // Once those are paid for, more of the like will be wanted.
    for making in purchases.iter().cycle().take(3 * purchases.len()) {
        let weight = (near / (near + all_work)).powi(2);
        for (resource, amount) in making.cost(situation.own_rules).enumerate() {
            let work = (amount - stock[resource]).max(0.0) / income.rates[resource];
            stock[resource] = (stock[resource] - amount).max(0.0);
            (shares[resource], all_work) = (shares[resource] + weight * work, all_work + work);
        }
    }
    let sum = shares.iter().sum::<f64>();
    let even = 1.0 / shares.len() as f64;
    shares.iter().map(|share| if sum > 0.0 { (share / sum).max(LEAST_SHARE) } else { even }).collect()
}
