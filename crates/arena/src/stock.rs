//! What one player has to spend.

use serde::{Deserialize, Deserializer, Serialize};

/// Whole amounts of each resource, and the fractions that income and repair leave over.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Stock {
    pub amounts: Vec<u32>,
    /// From 0 up to 1.
    fractions: Vec<f64>,
}

impl Stock {
    pub fn new(amounts: Vec<u32>) -> Self {
        Self { fractions: vec![0.0; amounts.len()], amounts }
    }

    pub fn is_sound(&self, resources: usize) -> bool {
        [self.amounts.len(), self.fractions.len()] == [resources; 2]
            && self.fractions.iter().all(|fraction| (0.0..1.0).contains(fraction))
    }

    /// Takes `cost`, `times` over, if there is enough of everything.
    pub fn pay(&mut self, cost: &[u32], times: u32) -> bool {
        let due = |each: u32| u64::from(each) * u64::from(times);
        let has_enough = cost.iter().zip(&self.amounts).all(|(&each, &amount)| due(each) <= amount.into());
        if has_enough {
            cost.iter().zip(&mut self.amounts).for_each(|(&each, amount)| *amount -= due(each) as u32);
        }
        has_enough
    }

    /// Takes a `share` of `cost`, if there is enough of everything.
    pub fn pay_share(&mut self, cost: &[u32], share: f64) -> bool {
        let dues = cost.iter().map(|&whole| f64::from(whole) * share).enumerate();
        let has_enough = dues.clone().all(|(resource, due)| due <= self.exact(resource));
        if has_enough {
            dues.for_each(|(resource, due)| _ = self.add(resource, -due));
        }
        has_enough
    }

    /// Adds `amount`, and gives the whole units by which the stock grew.
    pub fn add(&mut self, resource: usize, amount: f64) -> u32 {
        let total = (self.exact(resource) + amount).clamp(0.0, u32::MAX.into());
        let before = std::mem::replace(&mut self.amounts[resource], total as u32);
        self.fractions[resource] = total - f64::from(total as u32);
        (total as u32).saturating_sub(before)
    }

    fn exact(&self, resource: usize) -> f64 {
        f64::from(self.amounts[resource]) + self.fractions[resource]
    }
}

impl<'de> Deserialize<'de> for Stock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Saved {
            /// As release 0.1.0 saved it.
            Minerals(u32),
            Full {
                amounts: Vec<u32>,
                fractions: Vec<f64>,
            },
        }
        Ok(match Saved::deserialize(deserializer)? {
            Saved::Minerals(amount) => Self::new(vec![amount]),
            Saved::Full { amounts, fractions } => Self { amounts, fractions },
        })
    }
}
