//! What follows from the rules and the player's upgrades, worked out once and not every tick.

use std::sync::OnceLock;

use fieldcraft_game::{Kind, KindId, Rules, UpgradeId};

use super::scale::Scale;

/// A gatherer counts as a fighter if it hits this many times as hard as the weakest one.
const SOLDIERLY: f64 = 1.5;

#[derive(Clone, Debug)]
pub(super) struct Lore {
    /// The rules with the player's upgrades applied.
    pub own: Rules,
    /// How many upgrades those are.
    pub upgrades: usize,
    pub scale: Scale,
    /// Whether each kind is there to fight, if it is armed, and does not merely carry a weapon.
    fighters: Vec<bool>,
    /// Rows of [`Lore::effect`], filled in for the kinds that the player fights with.
    effects: Vec<OnceLock<Vec<f64>>>,
}

impl Lore {
    pub fn new(rules: &Rules, upgrades: &[UpgradeId]) -> Self {
        let firepower = |kind: &Kind| kind.weapons_in(None).map(|it| it.damage_rate()).fold(0.0, f64::max);
        let gatherers = rules.kinds.iter().filter(|kind| kind.gathering.is_some());
        let weakest = gatherers.map(firepower).fold(f64::MAX, f64::min);
        let fights = |kind: &Kind| kind.gathering.is_none() || firepower(kind) > SOLDIERLY * weakest;
        Self {
            own: rules.upgraded(upgrades),
            upgrades: upgrades.len(),
            scale: Scale::of(rules),
            fighters: rules.kinds.iter().map(fights).collect(),
            effects: vec![OnceLock::new(); rules.kinds.len()],
        }
    }

    #[inline]
    pub fn is_fighter(&self, kind: KindId) -> bool {
        self.fighters[kind.0]
    }

    /// What armour and bonuses multiply the damage of an own `attacker` by, against a `target` as `rules` state it.
    #[inline]
    pub fn effect(&self, rules: &Rules, attacker: KindId, target: KindId) -> f64 {
        let row = || {
            let kind = self.own.kind(attacker);
            let modes = std::iter::once(None).chain((0..kind.modes.len()).map(Some));
            let against = |target| {
                let best = modes.clone().find_map(|mode| rules.best_weapon(kind, mode, target));
                best.map_or(0.0, |(weapon, rate)| rate / weapon.damage_rate())
            };
            rules.kinds.iter().map(against).collect()
        };
        self.effects[attacker.0].get_or_init(row)[target.0]
    }
}
