//! Kinds and upgrades, as the one sort of thing that is bought.

use fieldcraft_game::{KindId, Need, Rules, Spacing, Tick, UpgradeId};
use serde::{Deserialize, Serialize};

/// Something that can be bought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Item {
    /// A unit or building.
    Kind(KindId),
    /// Research.
    Upgrade(UpgradeId),
}

impl Item {
    /// How many come of paying for one.
    pub fn litter(self, rules: &Rules) -> u32 {
        if let Self::Kind(kind) = self { rules.kind(kind).siblings.saturating_add(1) } else { 1 }
    }

    /// The kind or upgrade called `name`, in any letter case.
    pub fn named(rules: &Rules, name: &str) -> Option<Self> {
        let upgrade = || rules.all_upgrades().find(|(_, upgrade)| upgrade.name.eq_ignore_ascii_case(name));
        rules.kind_named(name).map(Self::Kind).or_else(|| upgrade().map(|(id, _)| Self::Upgrade(id)))
    }

    /// Its name in `rules`.
    pub fn name(self, rules: &Rules) -> &str {
        match self {
            Self::Kind(kind) => &rules.kind(kind).name,
            Self::Upgrade(upgrade) => &rules.upgrade(upgrade).name,
        }
    }

    /// The amount of each resource that one takes.
    pub fn cost(self, rules: &Rules) -> &[u32] {
        match self {
            Self::Kind(kind) => &rules.kind(kind).cost,
            Self::Upgrade(upgrade) => &rules.upgrade(upgrade).cost,
        }
    }

    /// The sum of those amounts.
    pub fn price(self, rules: &Rules) -> f64 {
        self.cost(rules).iter().fold(0.0, |sum, &amount| sum + f64::from(amount))
    }

    /// Ticks for one maker to make one.
    pub fn time(self, rules: &Rules) -> Tick {
        match self {
            Self::Kind(kind) => rules.kind(kind).build_time,
            Self::Upgrade(upgrade) => rules.upgrade(upgrade).research_time,
        }
    }

    /// The kinds that can make it.
    pub fn makers(self, rules: &Rules) -> Vec<KindId> {
        match self {
            Self::Kind(kind) => rules.kind(kind).made_by.clone(),
            Self::Upgrade(upgrade) => rules.upgrade(upgrade).researchers().collect(),
        }
    }

    /// All that must hold before one is begun, but for a maker. A building that it must stand beside is among them.
    pub fn needs(self, rules: &Rules) -> Vec<Need> {
        match self {
            Self::Kind(kind) => {
                let kind = rules.kind(kind);
                let is_made =
                    |spacing: &&Spacing| spacing.kinds.iter().all(|it| !rules.kind(*it).made_by.is_empty());
                let any_of =
                    |spacing: &Spacing| Need::Any(spacing.kinds.iter().copied().map(Need::Kind).collect());
                let neighbours = kind.site.beside.iter().filter(is_made).map(any_of);
                kind.needs
                    .iter()
                    .copied()
                    .map(Need::Kind)
                    .chain(kind.requires.iter().cloned())
                    .chain(neighbours)
                    .collect()
            }
            Self::Upgrade(upgrade) => {
                let upgrade = rules.upgrade(upgrade);
                upgrade
                    .needs
                    .iter()
                    .copied()
                    .map(Need::Upgrade)
                    .chain(upgrade.requires.iter().cloned())
                    .collect()
            }
        }
    }

    /// Whether `rules` have it.
    pub fn is_in(self, rules: &Rules) -> bool {
        match self {
            Self::Kind(kind) => kind.0 < rules.kinds.len(),
            Self::Upgrade(upgrade) => upgrade.0 < rules.upgrades.len(),
        }
    }
}
