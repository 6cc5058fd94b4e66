//! What counts beside the makespan in a game that goes on after the goal.

use fieldcraft_game::{KindId, Tick};
use serde::{Deserialize, Serialize};

use crate::model::{Model, Purchase};
use crate::problem::{Goal, Item, ScheduleError};
use crate::simulation::Simulation;

/// Prices, in ticks of makespan, for what else an order does. The quickest order to a goal leaves no growth behind it,
/// and may finish every soldier at the last moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Outlook {
    /// For each tick by which the goal's things are finished later on average.
    pub haste: f64,
    /// For each tick until they could all be paid for a second time, from the stock and income that the order leaves.
    pub foresight: f64,
    /// The ticks in which that second goal should be paid for, which sets how many places to gather at it needs.
    pub horizon: Tick,
    /// For each tick by which a defender is late.
    pub readiness: f64,
    /// The kinds that are defenders.
    pub defenders: Vec<KindId>,
    /// When each of the first defenders that the order makes is needed, soonest first.
    pub due: Vec<Tick>,
    /// Things in the goal that are wanted at once. Each tick until one is finished counts as a tick of makespan.
    pub urgent: Vec<Item>,
}

/// An outlook, with what it needs to know of one goal.
#[derive(Clone)]
pub(crate) struct Appraiser {
    outlook: Outlook,
    /// For each offer, how many the goal lacks.
    lacking: Vec<u32>,
    prices: Vec<f64>,
    is_defender: Vec<bool>,
    /// Of all that is lacking, by resource.
    cost: Vec<f64>,
}

impl Appraiser {
    pub fn new(outlook: Outlook, model: &Model) -> Result<Self, ScheduleError> {
        if !matches!(model.goal, Goal::Have(_)) {
            return Err(ScheduleError::Input("an outlook needs a goal of things to have".into()));
        }
        if ![outlook.haste, outlook.foresight, outlook.readiness].iter().all(|it| (0.0..=1e9).contains(it)) {
            return Err(ScheduleError::Input("an outlook's prices must be from 0 to 1e9".into()));
        }
        let items = || model.offers.iter().map(|offer| offer.item);
        let lacks = |(item, &wanted): (Item, &f64)| (wanted as u32).saturating_sub(model.at_start(item));
        let lacking: Vec<u32> = items().zip(&model.wanted).map(lacks).collect();
        let mut cost = vec![0.0; model.rules.resources.len()];
        for (item, &count) in items().zip(&lacking) {
            cost.iter_mut()
                .zip(model.cost(item))
                .for_each(|(sum, &it)| *sum += f64::from(it) * f64::from(count));
        }
        let defends = |item| matches!(item, Item::Kind(kind) if outlook.defenders.contains(&kind));
        let (prices, is_defender) = items().map(|item| (item.price(&model.rules), defends(item))).unzip();
        Ok(Self { outlook, lacking, prices, is_defender, cost })
    }

    /// The ticks until the goal, and the price of all else, for a `plan` that has been timed.
    pub fn delay(&self, model: &Model, plan: &[Purchase], simulation: &Simulation) -> f64 {
        let outlook = &self.outlook;
        let (mut finish, mut price, mut price_ticks, mut waiting) = (0, 0.0, 0.0, 0.0);
        let (mut lacking, mut defenders) = (self.lacking.clone(), Vec::new());
        for (&purchase, timing) in plan.iter().zip(&simulation.timings) {
            let offer = model.offer_of(model.offer(purchase.offer).item) as usize;
            let needed = model.count(purchase).min(lacking[offer]);
            lacking[offer] -= needed;
            finish = finish.max(if needed > 0 { timing.end } else { timing.start });
            price += f64::from(needed) * self.prices[offer];
            price_ticks += f64::from(needed) * self.prices[offer] * f64::from(timing.end);
            if needed > 0 && outlook.urgent.contains(&model.offers[offer].item) {
                waiting += f64::from(timing.end);
            }
            if self.is_defender[offer] && defenders.len() < 2 * outlook.due.len() {
                defenders.extend(std::iter::repeat_n(timing.end, model.count(purchase) as usize));
            }
        }
        defenders.sort_unstable();
        let late: f64 =
            defenders.iter().zip(&outlook.due).map(|(end, &due)| f64::from(end.saturating_sub(due))).sum();
        let next_goal =
            f64::from(simulation.now) + simulation.gathering.time_to_earn(&self.cost, outlook.horizon.into());
        f64::from(finish)
            + waiting
            + outlook.haste * price_ticks / f64::max(price, 1.0)
            + outlook.foresight * next_goal
            + outlook.readiness * late
    }
}
