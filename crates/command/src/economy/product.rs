//! What the economy can make, and the pieces of work that a plan is made of.

use fieldcraft_game::{KindId, Rules, Tick, UpgradeId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::roles::worth;
use crate::situation::least;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Product {
    Kind(KindId),
    Upgrade(UpgradeId),
}

impl Product {
    /// Everything that some kind can make.
    pub fn all(rules: &Rules) -> impl Iterator<Item = Self> {
        let kinds =
            rules.all_kinds().filter(|(_, kind)| !kind.made_by.is_empty()).map(|(id, _)| Self::Kind(id));
        kinds.chain((0..rules.upgrades.len()).map(|index| Self::Upgrade(UpgradeId(index))))
    }

    pub fn name(self, rules: &Rules) -> &str {
        match self {
            Self::Kind(id) => &rules.kind(id).name,
            Self::Upgrade(id) => &rules.upgrades[id.0].name,
        }
    }

    pub fn verb(self, rules: &Rules) -> &'static str {
        match self {
            Self::Kind(id) if rules.kind(id).is_mobile() => "train",
            Self::Kind(_) => "build",
            Self::Upgrade(_) => "research",
        }
    }

    /// Each resource that it takes, with the amount.
    pub fn cost(self, rules: &Rules) -> impl Iterator<Item = (usize, f64)> {
        let amounts = match self {
            Self::Kind(id) => &rules.kind(id).cost,
            Self::Upgrade(id) => &rules.upgrades[id.0].cost,
        };
        amounts.iter().map(|&amount| f64::from(amount)).enumerate().filter(|&(_, amount)| amount > 0.0)
    }

    pub fn worth(self, rules: &Rules) -> f64 {
        self.cost(rules).map(|(_, amount)| amount).sum()
    }

    pub fn time(self, rules: &Rules) -> Tick {
        match self {
            Self::Kind(id) => rules.kind(id).build_time,
            Self::Upgrade(id) => rules.upgrades[id.0].research_time,
        }
    }

    pub fn makers(self, rules: &Rules) -> &[KindId] {
        match self {
            Self::Kind(id) => &rules.kind(id).made_by,
            Self::Upgrade(id) => std::slice::from_ref(&rules.upgrades[id.0].researched_by),
        }
    }

    /// What must be owned first, besides a maker.
    pub fn needs(self, rules: &Rules) -> impl Iterator<Item = Self> {
        let (kinds, upgrades): (&[KindId], &[UpgradeId]) = match self {
            Self::Kind(id) => (&rules.kind(id).needs, &[]),
            Self::Upgrade(id) => (&[], &rules.upgrades[id.0].needs),
        };
        kinds.iter().map(|&id| Self::Kind(id)).chain(upgrades.iter().map(|&id| Self::Upgrade(id)))
    }

    /// What must be made before this can be, in order, given what one `has`. `None` if it can never be made.
    pub fn missing(self, rules: &Rules, has: &impl Fn(Self) -> bool) -> Option<Vec<Self>> {
        let mut missing = Vec::new();
        self.collect_missing(rules, has, &mut vec![self], &mut missing).then_some(missing)
    }

    fn collect_missing(
        self,
        rules: &Rules,
        has: &impl Fn(Self) -> bool,
        open: &mut Vec<Self>,
        found: &mut Vec<Self>,
    ) -> bool {
        let makers = self.makers(rules).iter().copied();
        let price = |&maker: &KindId| if has(Self::Kind(maker)) { 0.0 } else { worth(rules.kind(maker)) };
        let Some(maker) = least(makers, price) else { return false };
        for need in self.needs(rules).chain([Self::Kind(maker)]) {
            if has(need) || found.contains(&need) {
                continue;
            }
            if open.contains(&need) {
                return false;
            }
            open.push(need);
            if !need.collect_missing(rules, has, open, found) {
                return false;
            }
            found.extend(open.pop());
        }
        true
    }
}

/// What one unit is to do for a plan.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Work {
    Make { product: Product, near: Point },
    Move { kind: KindId, from: Point, to: Point },
}

impl Work {
    pub fn product(self) -> Option<Product> {
        match self {
            Self::Make { product, .. } => Some(product),
            Self::Move { .. } => None,
        }
    }

    pub fn label(self, rules: &Rules) -> String {
        match self {
            Self::Make { product, .. } => format!("{} {}", product.verb(rules), product.name(rules)),
            Self::Move { kind, to, .. } => format!("move {} to {}", rules.kind(kind).name, to.cell()),
        }
    }
}
