//! What the economy is to bring about.

use fieldcraft_game::{KindId, Rules};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::jobs::Jobs;
use super::product::Product;
use crate::situation::Situation;

/// The most units that one goal may ask for.
const MAX_UNITS: u64 = 5000;

/// Units to own and upgrades to have. By default they are wanted as soon as possible.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// Totals, not additions.
    pub(super) products: Vec<(Product, u32)>,
    /// Where the goal's building of this kind is to stand.
    pub(super) site: Option<(KindId, Point)>,
    pub(super) muster: Option<Point>,
    pub(super) fewest_steps: bool,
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
        self.with(Product::Kind(kind), total)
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

    pub(super) fn with(mut self, product: Product, total: u32) -> Self {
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
                Product::Kind(id) if id.0 >= rules.kinds.len() => {
                    return refuse(format!("there is no kind {id}"));
                }
                Product::Upgrade(id) if id.0 >= rules.upgrades.len() => {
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

    /// Whether all that it lacks is being made already.
    pub(super) fn is_under_way(&self, situation: &Situation, jobs: &Jobs) -> bool {
        self.products.iter().all(|&(product, total)| jobs.with_owned(situation, product) >= total)
    }

    pub(super) fn describe(&self, rules: &Rules) -> String {
        let part = |&(product, total): &(Product, u32)| match product {
            Product::Kind(_) => format!("{total} × {}", product.name(rules)),
            Product::Upgrade(_) => product.name(rules).to_owned(),
        };
        self.products.iter().map(part).collect::<Vec<_>>().join(", ")
    }
}

/// How many finished ones of `product` the player has.
pub(super) fn owned(situation: &Situation, product: Product) -> u32 {
    match product {
        Product::Kind(kind) => situation.count(kind) as u32,
        Product::Upgrade(upgrade) => u32::from(situation.observation.upgrades.contains(&upgrade)),
    }
}
