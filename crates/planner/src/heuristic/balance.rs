//! Makes a relaxed plan pay for what it spends.
//!
//! A relaxed plan thinks that 50 minerals buy any number of marines. The ledger adds up what the chosen steps
//! gain and spend, and names the cheapest step that covers each deficit.

use super::add_costs;
use super::explore::{Explorer, repeats};
use super::graph::{Gain, Graph};
use crate::meter::Meter;
use crate::task::{NONE, Test};

/// Topping one quantity up can drain another, in a circle. This ends it.
const MAX_TOP_UPS: u8 = 8;
/// The longest chain of production that prices follow.
const PRICE_ROUNDS: usize = 6;

#[derive(Clone, Copy)]
struct Account {
    /// The value once all chosen steps are taken.
    level: f64,
    /// The least that the goal accepts.
    goal: f64,
    /// The least that the last step to spend it can leave.
    floor: Option<f64>,
    top_ups: u8,
    is_queued: bool,
}

impl Account {
    fn deficit(&self) -> f64 {
        self.floor.map_or(self.goal, |floor| floor.max(self.goal)) - self.level
    }
}

/// Empty and idle unless the estimate is thrifty.
#[derive(Default)]
pub(super) struct Ledger {
    accounts: Vec<Account>,
    drained: std::collections::VecDeque<u32>,
}

impl Ledger {
    pub fn open(&mut self, explorer: &Explorer) {
        if explorer.prices.is_none() {
            return;
        }
        let account =
            |&level: &f64| Account { level, goal: f64::MIN, floor: None, top_ups: 0, is_queued: false };
        self.accounts.clear();
        self.accounts.extend(explorer.values.iter().map(account));
        for &goal in &explorer.task.goal {
            if let Test::AtLeast { quantity, bound } = explorer.task.tests[goal as usize] {
                let account = &mut self.accounts[quantity as usize];
                account.goal = account.goal.max(bound);
            }
        }
    }

    pub fn enter(&mut self, explorer: &Explorer, rule: u32, count: u32) {
        if self.accounts.is_empty() {
            return;
        }
        for spend in &explorer.graph.spends[rule] {
            let floor = &mut self.accounts[spend.quantity as usize].floor;
            *floor = Some(floor.map_or(spend.floor, |floor| floor.min(spend.floor)));
        }
        for &(quantity, gain) in &explorer.graph.gains[rule] {
            let account = &mut self.accounts[quantity as usize];
            account.level += f64::from(count) * yield_of(explorer, rule, quantity, gain);
            if account.deficit() > 0.0 && !std::mem::replace(&mut account.is_queued, true) {
                self.drained.push_back(quantity);
            }
        }
    }

    /// A rule and its repetitions that cover a deficit. `places` is [`NONE`] for each rule not yet in the plan.
    pub fn next_top_up(
        &mut self,
        explorer: &Explorer,
        places: &[u32],
        work: &mut usize,
    ) -> Option<(u32, u32)> {
        while let Some(quantity) = self.drained.pop_front() {
            let account = &mut self.accounts[quantity as usize];
            account.is_queued = false;
            let deficit = account.deficit();
            if deficit <= 0.0 || account.top_ups == MAX_TOP_UPS {
                continue;
            }
            account.top_ups += 1;
            let offer = |&(rule, gain): &(u32, Gain)| {
                let readiness = Some(explorer.readiness(rule)).filter(|&cost| cost != NONE)?;
                let count = repeats(
                    deficit,
                    Some(yield_of(explorer, rule, quantity, gain)).filter(|&amount| amount > 0.0)?,
                );
                let setup = if places[rule as usize] == NONE { readiness } else { 0 };
                let upkeep = explorer.upkeep(rule, count, |spent| self.accounts[spent as usize].level);
                let cost = add_costs(
                    add_costs(setup, explorer.weights[rule as usize].saturating_mul(count)),
                    upkeep,
                );
                Some((cost, rule, count))
            };
            let raisers = &explorer.graph.raisers[quantity];
            *work += 2 * raisers.len();
            if let Some((_, rule, count)) = raisers.iter().filter_map(offer).min() {
                return Some((rule, count));
            }
        }
        None
    }
}

/// What each use of a rule is counted as adding. A refill is taken to start from empty.
fn yield_of(explorer: &Explorer, rule: u32, quantity: u32, gain: Gain) -> f64 {
    let amount =
        if let Gain::Sets(result) = gain { result.max(0.0) } else { explorer.amount(rule, quantity, gain) };
    if amount.is_finite() { amount } else { 0.0 }
}

/// For each quantity, the least that one more unit costs, with what making it spends. Zero if nothing makes it.
pub(super) async fn prices(graph: &Graph, weights: &[u32], meter: &Meter) -> Vec<f64> {
    let mut prices = vec![0.0; graph.raisers.len() as usize];
    for _ in 0..PRICE_ROUNDS {
        let earlier = prices.clone();
        for (price, raisers) in prices.iter_mut().zip(graph.raisers.iter()) {
            let unit_price = |&(rule, gain): &(u32, Gain)| {
                let inputs =
                    graph.spends[rule].iter().map(|spend| spend.amount * earlier[spend.quantity as usize]);
                let cost = f64::from(weights[rule as usize]) + inputs.sum::<f64>();
                if let Gain::Fixed(amount) = gain { Some(cost / amount) } else { None }
            };
            *price = raisers.iter().filter_map(unit_price).min_by(f64::total_cmp).unwrap_or(0.0);
            meter.spend(1 + raisers.len()).await;
        }
    }
    prices
}
