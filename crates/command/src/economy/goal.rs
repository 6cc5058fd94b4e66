//! What the economy is to bring about.

use fieldcraft_game::{KindId, Rules, UpgradeId};
use fieldcraft_raster::Point;
use fieldcraft_schedule::{Item, State};
use serde::{Deserialize, Serialize};

use super::Reach;
use super::tech::Tech;
use crate::desires::Desire;
use crate::world::situation::Situation;

/// The most units that one goal may ask for.
const MAX_UNITS: u64 = 5000;

/// Units to own and upgrades to have. By default they are wanted as soon as possible.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// Totals, not additions.
    pub(super) products: Vec<(Item, u32)>,
    /// Where the goal's building of this kind is to stand.
    pub(super) site: Option<(KindId, Point)>,
    pub(super) muster: Option<Point>,
    pub(super) fewest_steps: bool,
    /// The desire behind each product. A goal from outside has none.
    #[serde(default)]
    desires: Vec<(Item, Desire)>,
}

/// Why a goal or a plan was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanningError {
    /// The goal names what the rules lack, or asks too much.
    #[error("bad goal: {0}")]
    Goal(String),
    /// The plan does not solve its problem.
    #[error("bad plan: {0}")]
    Plan(String),
}

impl Goal {
    /// A goal that asks for nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also asks to own `total` of `kind`, counting those owned already.
    pub fn with_units(self, kind: KindId, total: u32) -> Self {
        self.with(Item::Kind(kind), total)
    }

    /// Also asks for `upgrade`.
    pub fn with_upgrade(self, upgrade: UpgradeId) -> Self {
        self.with(Item::Upgrade(upgrade), 1)
    }

    /// Asks for the goal's mobile units to be brought to `point`.
    pub fn mustered_at(mut self, point: Point) -> Self {
        self.muster = Some(point);
        self
    }

    /// Asks for the plan with the fewest steps, with no investment in speed.
    pub fn in_fewest_steps(mut self) -> Self {
        self.fewest_steps = true;
        self
    }

    pub(super) fn ask(&mut self, product: Item, total: u32, desire: Desire) {
        *self = std::mem::take(self).with(product, total);
        self.desires.push((product, desire));
    }

    /// The desire behind one `part`, or else behind the last, which takes what is left of the budget.
    pub(super) fn desire_for(&self, part: Option<Item>) -> Option<Desire> {
        self.desires.iter().rfind(|it| part.is_none_or(|part| part == it.0)).map(|it| it.1)
    }

    /// The part that `desire` asked for, and how many in all.
    pub(super) fn asked_by(&self, desire: Desire) -> Option<(Item, u32)> {
        self.products.iter().copied().find(|it| self.desires.contains(&(it.0, desire)))
    }

    fn with(mut self, product: Item, total: u32) -> Self {
        match self.products.iter_mut().find(|(named, _)| *named == product) {
            Some((_, asked)) => *asked = total.max(*asked),
            None => self.products.push((product, total)),
        }
        self
    }

    pub(crate) fn check(&self, rules: &Rules) -> Result<(), PlanningError> {
        let refuse = |cause: String| Err(PlanningError::Goal(cause));
        for (product, _) in &self.products {
            match *product {
                Item::Kind(id) if id.0 >= rules.kinds.len() => {
                    return refuse(format!("there is no kind {id}"));
                }
                Item::Upgrade(id) if id.0 >= rules.upgrades.len() => {
                    return refuse(format!("there is no upgrade {id}"));
                }
                _ => {}
            }
        }
        if self.products.iter().map(|&(_, total)| u64::from(total)).sum::<u64>() > MAX_UNITS {
            return refuse(format!("it asks for over {MAX_UNITS} units"));
        }
        match self.muster {
            Some(point) if !point.length().is_finite() => refuse(format!("{point} is not a point")),
            _ => Ok(()),
        }
    }

    pub(super) fn is_reached(&self, situation: &Situation) -> bool {
        self.products.iter().all(|&(product, total)| owned(situation, product) >= total)
    }

    /// Why it can never be reached from here, if it cannot. Stock is no reason, since a host may grant any.
    pub(super) fn obstacle(&self, situation: &Situation, tech: &Tech) -> Option<String> {
        let (rules, mut state) = (situation.rules, State::default());
        state.stock = vec![u32::MAX; rules.resources.len()];
        let kinds = rules.all_kinds().map(|(id, _)| Item::Kind(id));
        let items = kinds.chain(rules.all_upgrades().map(|(id, _)| Item::Upgrade(id)));
        state.have = items.map(|item| (item, tech.count(item))).filter(|had| had.1 > 0).collect();
        let reach = Reach::new(rules, &state);
        let mut lacking = self.products.iter().filter(|&&(product, total)| tech.count(product) < total);
        lacking.find_map(|&(product, _)| {
            Some(format!("no {} can be made: {}", product.name(rules), reach.obstacle(product)?))
        })
    }

    /// Whether all that it lacks is being made already.
    pub(super) fn is_under_way(&self, tech: &Tech) -> bool {
        self.products.iter().all(|&(product, total)| tech.count(product) >= total)
    }

    pub(super) fn describe(&self, rules: &Rules) -> String {
        self.describe_part(rules, None)
    }

    /// One `part`, or else the whole.
    pub(super) fn describe_part(&self, rules: &Rules, part: Option<Item>) -> String {
        let words = |&(product, total): &(Item, u32)| match product {
            Item::Kind(_) => format!("{total} × {}", product.name(rules)),
            Item::Upgrade(_) => product.name(rules).to_owned(),
        };
        let parts = self.products.iter().filter(|it| part.is_none_or(|part| part == it.0));
        parts.map(words).collect::<Vec<_>>().join(", ")
    }
}

/// How many finished ones of `product` the player has.
fn owned(situation: &Situation, product: Item) -> u32 {
    match product {
        Item::Kind(kind) => situation.count(kind) as u32,
        Item::Upgrade(upgrade) => u32::from(situation.observation.upgrades.contains(&upgrade)),
    }
}
