//! What a player must have before it can make or research something, and whether it has.

use serde::{Deserialize, Serialize};

use super::Rules;
use crate::{Action, ClassId, KindId, Observation, PlayerId, Population, UpgradeId};

/// A condition on what a player has. Only finished units count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Need {
    /// It owns one of this kind.
    Kind(KindId),
    /// It has researched this upgrade.
    Upgrade(UpgradeId),
    /// It owns so many of a class.
    Count {
        /// Which class.
        class: ClassId,
        /// How many at least.
        count: u32,
    },
    /// At least one of these holds.
    Any(Vec<Need>),
    /// All of these hold.
    All(Vec<Need>),
    /// It has not researched this upgrade, as when it must choose one of two.
    Without(UpgradeId),
}

/// A count of what one player has, to hold against needs, limits and room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holdings {
    finished: Tally,
    /// The finished ones too.
    begun: Tally,
    researched: Vec<bool>,
    room_used: u32,
    housing: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Tally {
    kinds: Vec<u32>,
    classes: Vec<u32>,
}

impl Tally {
    fn add(&mut self, rules: &Rules, kind: KindId, count: u32) {
        self.kinds[kind.0] = self.kinds[kind.0].saturating_add(count);
        for class in &rules.kind(kind).classes {
            self.classes[class.0] = self.classes[class.0].saturating_add(count);
        }
    }

    fn remove(&mut self, rules: &Rules, kind: KindId) {
        self.kinds[kind.0] -= 1;
        rules.kind(kind).classes.iter().for_each(|class| self.classes[class.0] -= 1);
    }
}

impl Holdings {
    /// Those of a player with no units, that has finished these `upgrades`.
    pub fn new(rules: &Rules, upgrades: &[UpgradeId]) -> Self {
        let none = Tally { kinds: vec![0; rules.kinds.len()], classes: vec![0; rules.classes.len()] };
        let mut researched = vec![false; rules.upgrades.len()];
        upgrades.iter().for_each(|upgrade| researched[upgrade.0] = true);
        Self { finished: none.clone(), begun: none, researched, room_used: 0, housing: 0 }
    }

    /// Those of `player` in its own `observation`, with the units that its makers are seen to be training.
    pub fn observed(rules: &Rules, player: PlayerId, observation: &Observation) -> Self {
        let mut holdings = Self::new(rules, &observation.upgrades);
        for unit in observation.units.iter().filter(|unit| unit.owner == Some(player)) {
            if unit.unfinished {
                holdings.begin(rules, unit.kind, 1);
            } else {
                holdings.add(rules, unit.kind);
            }
            match unit.activity.as_ref().map(|activity| &activity.action) {
                Some(&Action::Produce { kind, .. }) if rules.kind(kind).is_mobile() => {
                    holdings.begin(rules, kind, 1);
                }
                Some(&Action::ProduceMany { kind, count }) => holdings.begin(rules, kind, count),
                _ => {}
            }
        }
        holdings
    }

    /// Counts one finished unit.
    pub fn add(&mut self, rules: &Rules, kind: KindId) {
        self.finished.add(rules, kind, 1);
        self.begun.add(rules, kind, 1);
        self.room_used = self.room_used.saturating_add(rules.kind(kind).population);
        self.housing = self.housing.saturating_add(rules.kind(kind).housing);
    }

    /// Counts units that are paid for and not yet finished. Their siblings come with them.
    pub fn begin(&mut self, rules: &Rules, kind: KindId, count: u32) {
        let count = count.saturating_mul(rules.kind(kind).siblings.saturating_add(1));
        self.begun.add(rules, kind, count);
        self.room_used = self.room_used.saturating_add(rules.kind(kind).population.saturating_mul(count));
    }

    /// Counts as finished so many units that were begun, siblings included.
    pub fn finish(&mut self, rules: &Rules, kind: KindId, count: u32) {
        self.finished.add(rules, kind, count);
        self.housing = self.housing.saturating_add(rules.kind(kind).housing.saturating_mul(count));
    }

    /// Takes away one finished unit, if there is one.
    pub fn remove(&mut self, rules: &Rules, kind: KindId) {
        if self.finished(kind) > 0 {
            self.finished.remove(rules, kind);
            self.begun.remove(rules, kind);
            self.room_used = self.room_used.saturating_sub(rules.kind(kind).population);
            self.housing = self.housing.saturating_sub(rules.kind(kind).housing);
        }
    }

    /// Counts `upgrade` as finished.
    pub fn research(&mut self, upgrade: UpgradeId) {
        self.researched[upgrade.0] = true;
    }

    /// How many of `kind` are finished.
    #[inline]
    pub fn finished(&self, kind: KindId) -> u32 {
        self.finished.kinds[kind.0]
    }

    /// How many of `kind` are finished or under way.
    #[inline]
    pub fn begun(&self, kind: KindId) -> u32 {
        self.begun.kinds[kind.0]
    }

    /// How many of `class` are finished or under way.
    #[inline]
    pub fn begun_in(&self, class: ClassId) -> u32 {
        self.begun.classes[class.0]
    }

    /// Whether `upgrade` is finished.
    #[inline]
    pub fn has_researched(&self, upgrade: UpgradeId) -> bool {
        self.researched[upgrade.0]
    }

    /// Whether `need` holds.
    pub fn meets(&self, need: &Need) -> bool {
        match need {
            Need::Kind(kind) => self.finished(*kind) > 0,
            Need::Upgrade(upgrade) => self.has_researched(*upgrade),
            Need::Count { class, count } => self.finished.classes[class.0] >= *count,
            Need::Any(needs) => needs.iter().any(|need| self.meets(need)),
            Need::All(needs) => needs.iter().all(|need| self.meets(need)),
            Need::Without(upgrade) => !self.has_researched(*upgrade),
        }
    }

    /// Whether the needs and the limit of `kind` let one more be begun. Cost, room and a maker are other matters.
    pub fn may_make(&self, rules: &Rules, kind: KindId) -> bool {
        let product = rules.kind(kind);
        product.needs.iter().all(|&need| self.finished(need) > 0)
            && product.requires.iter().all(|need| self.meets(need))
            && self.left_of_limit(rules, kind) > 0
    }

    /// How many more of `kind` its limit allows.
    pub fn left_of_limit(&self, rules: &Rules, kind: KindId) -> u32 {
        rules.kind(kind).limit.map_or(u32::MAX, |limit| {
            let most = limit.most.saturating_mul(limit.for_each.map_or(1, |each| self.begun(each)));
            most.saturating_sub(limit.class.map_or(self.begun(kind), |class| self.begun_in(class)))
        })
    }

    /// Whether `upgrade` is still to be had, and its needs hold.
    pub fn may_research(&self, rules: &Rules, upgrade: UpgradeId) -> bool {
        let research = rules.upgrade(upgrade);
        !self.has_researched(upgrade)
            && research.needs.iter().all(|&need| self.has_researched(need))
            && research.requires.iter().all(|need| self.meets(need))
    }

    /// The room used and given, if the game counts it. Where nothing gives room, all have it up to the cap.
    pub fn population(&self, rules: &Rules) -> Option<Population> {
        let room = if rules.kinds.iter().any(|kind| kind.housing > 0) {
            self.housing.min(rules.population_cap.unwrap_or(u32::MAX))
        } else {
            rules.population_cap?
        };
        Some(Population::new(self.room_used, room))
    }
}
