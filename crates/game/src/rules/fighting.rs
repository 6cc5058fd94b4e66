//! Weapons, armour, healing, capture and garrisons, and what one kind can do to another.

use serde::{Deserialize, Serialize};

use super::{Kind, Rules};
use crate::{ClassId, Tick, is_default};

/// How a unit does damage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Weapon {
    /// The least that a shot rolls, in hit points. The roll is of the first damage type.
    pub min_damage: u32,
    /// The most that a shot rolls.
    pub max_damage: u32,
    /// Ticks from one shot to the next.
    pub cooldown: Tick,
    /// Ticks from starting a shot until it lands.
    pub delay: Tick,
    /// The least gap to a target, in cells.
    pub min_range: f64,
    /// The greatest gap to a target, in cells.
    pub range: f64,
    /// The radius in cells around the point of impact in which friend and foe are hit; 0 for none.
    pub splash: f64,
    /// The fixed damage of each type that a shot does, on top of its roll.
    #[serde(skip_serializing_if = "is_default")]
    pub damage: Vec<f64>,
    /// More damage against some classes.
    #[serde(skip_serializing_if = "is_default")]
    pub bonuses: Vec<Bonus>,
    /// The only classes that it can hit. With none it can hit all.
    #[serde(skip_serializing_if = "is_default")]
    pub targets: Vec<ClassId>,
    /// Classes that it cannot hit, such as fliers.
    #[serde(skip_serializing_if = "is_default")]
    pub spares: Vec<ClassId>,
    /// The share of shots that do nothing, from 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub miss_chance: f64,
}

impl Weapon {
    /// A weapon that does `damage` every `cooldown` ticks across a gap of up to `range` cells.
    pub fn new(damage: u32, cooldown: Tick, range: f64) -> Self {
        Self { min_damage: damage, max_damage: damage, cooldown, range, ..Self::default() }
    }

    /// The mean of what a shot rolls.
    #[inline]
    pub fn mean_roll(&self) -> f64 {
        (f64::from(self.min_damage) + f64::from(self.max_damage)) / 2.0
    }

    /// The mean damage of a hit on a target with no armour or class.
    #[inline]
    pub fn mean_damage(&self) -> f64 {
        self.mean_roll() + self.damage.iter().sum::<f64>()
    }

    /// The mean damage a tick to such a target while it keeps firing.
    #[inline]
    pub fn damage_rate(&self) -> f64 {
        self.mean_damage() * (1.0 - self.miss_chance) / f64::from(self.cooldown.max(1))
    }

    /// Whether it may be aimed at `target`.
    #[inline]
    pub fn can_hit(&self, target: &Kind) -> bool {
        target.passes(&self.targets) && !target.is_any(&self.spares)
    }
}

/// More damage against one class. It counts after armour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Bonus {
    /// Whom it counts against.
    pub against: ClassId,
    /// What the damage is multiplied by.
    pub times: f64,
    /// Hit points added after that.
    pub add: f64,
}

impl Default for Bonus {
    fn default() -> Self {
        Self::new(ClassId(0), 1.0)
    }
}

impl Bonus {
    /// Multiplies the damage to a class.
    pub fn new(against: ClassId, times: f64) -> Self {
        Self { against, times, add: 0.0 }
    }
}

/// What armour does to the damage of its type.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum ArmourRule {
    /// Each point takes one hit point off.
    Subtract {
        /// What a hit does at least, over all types.
        least: f64,
    },
    /// Each point multiplies it.
    Scale {
        /// By how much, from 0 to 1.
        per_point: f64,
    },
    /// Each point takes a hundredth off.
    Percent,
}

impl Default for ArmourRule {
    fn default() -> Self {
        Self::Subtract { least: 1.0 }
    }
}

/// Steady work on another unit: healing or capturing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Ability {
    /// Hit points or capture points a tick.
    pub rate: f64,
    /// The greatest gap to the target, in cells.
    pub range: f64,
    /// The only classes that it works on. With none it works on all.
    pub targets: Vec<ClassId>,
}

impl Ability {
    /// Work at `rate` points a tick across a gap of up to `range` cells.
    pub fn new(rate: f64, range: f64) -> Self {
        Self { rate, range, targets: Vec::new() }
    }
}

/// What must be taken from a unit for it to change hands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CapturePoints {
    /// How many it has.
    pub points: f64,
    /// How many it regains a tick.
    pub regeneration: f64,
    /// How many more it regains a tick for each unit inside.
    pub garrison_regeneration: f64,
    /// How many times as fast they are taken when it is all but destroyed.
    pub wounded: f64,
    /// How many it loses a tick while no [anchor](Kind::is_anchor) of its owner's claims its ground. It then goes to
    /// whoever has one there, or to nobody.
    #[serde(skip_serializing_if = "is_default")]
    pub decay: f64,
}

impl Default for CapturePoints {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl CapturePoints {
    /// So many `points`, which do not come back.
    pub fn new(points: f64) -> Self {
        Self { points, regeneration: 0.0, garrison_regeneration: 0.0, wounded: 1.0, decay: 0.0 }
    }

    /// How many times as fast they are taken from a unit with `health`, a share from 0 to 1.
    pub fn haste(&self, health: f64) -> f64 {
        1.0 / (health + (1.0 - health) / self.wounded)
    }
}

/// Room for units inside a building or a transport, where nothing can hit them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Garrison {
    /// How many units fit.
    pub capacity: u32,
    /// The only classes that may enter. With none, all that move may.
    pub admits: Vec<ClassId>,
    /// What each gunner inside adds to the host's damage, as a share of what the host does alone.
    pub firepower: f64,
    /// The only classes that count as gunners. With none, all do.
    pub gunners: Vec<ClassId>,
    /// Hit points that each unit inside regains a tick.
    pub healing: f64,
}

impl Garrison {
    /// Shelter for `capacity` units.
    pub fn new(capacity: u32) -> Self {
        Self { capacity, ..Self::default() }
    }

    /// What the host's damage is multiplied by with these `guests` inside.
    pub fn fire_factor<'a>(&self, guests: impl IntoIterator<Item = &'a Kind>) -> f64 {
        1.0 + self.firepower * guests.into_iter().filter(|guest| guest.passes(&self.gunners)).count() as f64
    }
}

impl Kind {
    /// Whether it changes hands by itself when it is cut off from its owner's anchors.
    pub fn decays(&self) -> bool {
        self.capture_points.as_ref().is_some_and(|points| points.decay > 0.0)
    }

    /// Whether it claims ground and never decays, as a town centre, so that what stands round it stays its owner's.
    pub fn is_anchor(&self) -> bool {
        self.territory > 0.0 && !self.decays()
    }

    /// Whether it can heal a friend of the kind `patient`.
    pub fn can_heal(&self, patient: &Self) -> bool {
        self.healing.as_ref().is_some_and(|healing| patient.is_mobile() && patient.passes(&healing.targets))
    }

    /// Whether it can capture an enemy of the kind `target`.
    pub fn can_capture(&self, target: &Self) -> bool {
        target.capture_points.is_some()
            && self.capturing.as_ref().is_some_and(|it| target.passes(&it.targets))
    }

    /// Whether a `guest` may enter it, if there is room.
    pub fn admits(&self, guest: &Self) -> bool {
        self.garrison
            .as_ref()
            .is_some_and(|it| it.capacity > 0 && guest.is_mobile() && guest.passes(&it.admits))
    }
}

impl Rules {
    /// The hit points that `target` loses to a hit from `weapon` that rolled `roll`; 0 if it cannot be hit.
    pub fn damage(&self, weapon: &Weapon, roll: f64, target: &Kind) -> f64 {
        if !weapon.can_hit(target) {
            return 0.0;
        }
        let (mut raw, mut through) = (0.0, 0.0);
        for index in 0..weapon.damage.len().max(1) {
            let rolled = if index == 0 { roll } else { 0.0 };
            let damage = (weapon.damage.get(index).unwrap_or(&0.0) + rolled).max(0.0);
            let armour = target.armour.get(index).copied().unwrap_or(0.0);
            raw += damage;
            through += match self.armour_rule {
                _ if damage == 0.0 || armour == 0.0 => damage,
                ArmourRule::Subtract { .. } => (damage - armour).max(0.0),
                ArmourRule::Scale { per_point } => damage * libm::pow(per_point, armour),
                ArmourRule::Percent => damage * (1.0 - armour / 100.0).max(0.0),
            };
        }
        if let ArmourRule::Subtract { least } = self.armour_rule {
            through = through.max(least.min(raw));
        }
        let bonuses = weapon.bonuses.iter().filter(|bonus| target.is(bonus.against));
        let (times, add) = bonuses.fold((1.0, 0.0), |(times, add), it| (times * it.times, add + it.add));
        through * times + add
    }

    /// The hit points that `target` loses a tick while `weapon` keeps firing at it and rolls its mean.
    pub fn damage_rate(&self, weapon: &Weapon, target: &Kind) -> f64 {
        let hit = self.damage(weapon, weapon.mean_roll(), target);
        hit * (1.0 - weapon.miss_chance) / f64::from(weapon.cooldown.max(1))
    }

    /// The weapon of `attacker` in `mode` that hurts `target` fastest, and its damage a tick. The earlier wins a tie.
    pub fn best_weapon<'a>(
        &self,
        attacker: &'a Kind,
        mode: Option<usize>,
        target: &Kind,
    ) -> Option<(&'a Weapon, f64)> {
        let rated = attacker.weapons_in(mode).map(|weapon| (weapon, self.damage_rate(weapon, target)));
        rated.filter(|&(_, rate)| rate > 0.0).reduce(|best, next| if next.1 > best.1 { next } else { best })
    }
}
