//! Research, and the rules as they stand for a player who has done some.

use serde::{Deserialize, Serialize};

use super::{GatherRate, Kind, Need, Rules, Weapon};
use crate::{ClassId, KindId, Tick, UpgradeId, is_default};

/// Research that lasts for the rest of the game. One that changes nothing can still be needed, as a phase is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Upgrade {
    /// For people only.
    pub name: String,
    /// The amount of each resource that it takes.
    pub cost: Vec<u32>,
    /// Ticks to research it.
    pub research_time: Tick,
    /// The kind that researches it.
    pub researched_by: KindId,
    /// The upgrades that must be done first.
    pub needs: Vec<UpgradeId>,
    /// The kinds that get its `damage` and `range`.
    pub applies_to: Vec<KindId>,
    /// Hit points added to what each shot rolls.
    pub damage: u32,
    /// Cells added to the greatest range.
    pub range: f64,
    /// Other kinds that can research it.
    #[serde(skip_serializing_if = "is_default")]
    pub also_researched_by: Vec<KindId>,
    /// What else must hold first.
    #[serde(skip_serializing_if = "is_default")]
    pub requires: Vec<Need>,
    /// What it does to other numbers.
    #[serde(skip_serializing_if = "is_default")]
    pub changes: Vec<Change>,
}

impl Upgrade {
    /// An upgrade called `name` that costs and does nothing until its fields are set.
    pub fn new(name: impl Into<String>, researched_by: KindId) -> Self {
        Self { name: name.into(), researched_by, ..Self::default() }
    }

    /// Every kind that can research it.
    pub fn researchers(&self) -> impl Iterator<Item = KindId> + Clone {
        std::iter::once(self.researched_by).chain(self.also_researched_by.iter().copied())
    }
}

/// A change to one number of some kinds. A number is multiplied by every `times`, and then gets every `add`, so the
/// order of research does not matter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Change {
    /// The kinds that it changes.
    pub kinds: Vec<KindId>,
    /// The classes that it changes, beside those kinds.
    pub classes: Vec<ClassId>,
    /// Which number.
    pub stat: Stat,
    /// Where the number is one of a list, the indexes to change, as [`Stat`] says. With none, all.
    pub only: Vec<usize>,
    /// What it is multiplied by.
    pub times: f64,
    /// What is added.
    pub add: f64,
}

impl Default for Change {
    fn default() -> Self {
        Self::new(Stat::HitPoints, 1.0, 0.0)
    }
}

impl Change {
    /// A change to `stat`, for no kind yet.
    pub fn new(stat: Stat, times: f64, add: f64) -> Self {
        Self { kinds: Vec::new(), classes: Vec::new(), stat, only: Vec::new(), times, add }
    }

    /// Whether it changes `kind`, whose id is `id`.
    pub fn applies_to(&self, id: KindId, kind: &Kind) -> bool {
        self.kinds.contains(&id) || kind.is_any(&self.classes)
    }
}

/// A number of a [`Kind`] that an upgrade can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stat {
    /// Its cost, by resource.
    Cost,
    /// Ticks to make one.
    BuildTime,
    /// Its hit points.
    HitPoints,
    /// Its speed, in every mode in which it moves.
    Speed,
    /// Its sight.
    Sight,
    /// The room that it takes up.
    Population,
    /// The room that it gives.
    Housing,
    /// What it earns a tick, by resource.
    Income,
    /// What it carries on a trip. Its rates stay.
    Load,
    /// How fast it gathers, by kind of deposit.
    GatherRate,
    /// How many gatherers can work it.
    Slots,
    /// What it holds as a deposit when built.
    Amount,
    /// How many a player may have.
    Limit,
    /// Ticks to mend it.
    RepairTime,
    /// Its armour, by damage type.
    Armour,
    /// The damage of each of its weapons, by damage type. Only types that a weapon does are changed.
    Damage,
    /// The greatest range of each of its weapons.
    Range,
    /// Ticks between shots.
    Cooldown,
    /// The radius of its splash.
    Splash,
    /// The share of its shots that miss.
    MissChance,
    /// Hit points that it regains a tick.
    Regeneration,
    /// How fast it heals.
    HealingRate,
    /// How far it heals.
    HealingRange,
    /// How fast it captures.
    CaptureRate,
    /// Its capture points.
    CapturePoints,
    /// How many fit inside.
    Capacity,
    /// What each gunner inside adds.
    Firepower,
    /// How far it claims ground.
    Territory,
}

impl Rules {
    /// These rules for a player who has finished `upgrades`: every kind has its changed numbers.
    #[must_use]
    pub fn upgraded(&self, upgrades: &[UpgradeId]) -> Self {
        let (mut rules, done) = (self.clone(), self.in_order(upgrades));
        for (index, kind) in rules.kinds.iter_mut().enumerate() {
            self.apply(&done, KindId(index), kind);
        }
        rules
    }

    /// The kind `id` for a player who has finished `upgrades`.
    pub fn upgraded_kind(&self, id: KindId, upgrades: &[UpgradeId]) -> Kind {
        let mut kind = self.kind(id).clone();
        self.apply(&self.in_order(upgrades), id, &mut kind);
        kind
    }

    /// In order of id, since sums of floats depend on their order.
    fn in_order(&self, upgrades: &[UpgradeId]) -> Vec<&Upgrade> {
        self.all_upgrades().filter(|(id, _)| upgrades.contains(id)).map(|(_, upgrade)| upgrade).collect()
    }

    fn apply(&self, done: &[&Upgrade], id: KindId, kind: &mut Kind) {
        let changes = done.iter().flat_map(|upgrade| &upgrade.changes);
        let changes = Changes(changes.filter(|change| change.applies_to(id, kind)).collect());
        if !changes.0.is_empty() {
            changes.change_economy(self, kind);
            changes.change_body(self, kind);
            weapons_of(kind).for_each(|weapon| changes.change_weapon(weapon));
        }
        for upgrade in done.iter().filter(|upgrade| upgrade.applies_to.contains(&id)) {
            for weapon in weapons_of(kind) {
                weapon.min_damage = weapon.min_damage.saturating_add(upgrade.damage);
                weapon.max_damage = weapon.max_damage.saturating_add(upgrade.damage);
                weapon.range += upgrade.range;
            }
        }
    }
}

fn weapons_of(kind: &mut Kind) -> impl Iterator<Item = &mut Weapon> {
    let in_modes = kind.modes.iter_mut().flat_map(|mode| &mut mode.weapon);
    kind.weapon.iter_mut().chain(&mut kind.other_weapons).chain(in_modes)
}

/// The changes that bear on one kind.
struct Changes<'a>(Vec<&'a Change>);

impl Changes<'_> {
    fn touch(&self, stat: Stat) -> bool {
        self.0.iter().any(|change| change.stat == stat)
    }

    fn of_entry(&self, stat: Stat, index: usize, value: f64) -> f64 {
        let bearing =
            self.0.iter().filter(|it| it.stat == stat && (it.only.is_empty() || it.only.contains(&index)));
        let (times, add) = bearing.fold((1.0, 0.0), |(times, add), it| (times * it.times, add + it.add));
        let changed = (value * times + add).min(f64::from(u32::MAX));
        if stat == Stat::Armour { changed } else { changed.max(0.0) }
    }

    fn real(&self, stat: Stat, value: &mut f64) {
        *value = self.of_entry(stat, 0, *value);
    }

    fn whole(&self, stat: Stat, value: &mut u32) {
        *value = self.of_entry(stat, 0, f64::from(*value)).round() as u32;
    }

    fn list(&self, stat: Stat, values: &mut Vec<f64>, length: usize) {
        if self.touch(stat) {
            values.resize(length, 0.0);
            values.iter_mut().enumerate().for_each(|(index, it)| *it = self.of_entry(stat, index, *it));
        }
    }

    fn change_economy(&self, rules: &Rules, kind: &mut Kind) {
        let mut cost = kind.cost.iter().copied().map(f64::from).collect();
        self.list(Stat::Cost, &mut cost, rules.resources.len());
        kind.cost = cost.into_iter().map(|amount| amount.round() as u32).collect();
        self.list(Stat::Income, &mut kind.income, rules.resources.len());
        self.whole(Stat::BuildTime, &mut kind.build_time);
        self.whole(Stat::Population, &mut kind.population);
        self.whole(Stat::Housing, &mut kind.housing);
        self.real(Stat::Territory, &mut kind.territory);
        kind.limit.iter_mut().for_each(|limit| self.whole(Stat::Limit, &mut limit.most));
        kind.repair.iter_mut().for_each(|repair| self.whole(Stat::RepairTime, &mut repair.time));
        if let Some(deposit) = &mut kind.deposit {
            self.whole(Stat::Slots, &mut deposit.slots);
            deposit.amount.iter_mut().for_each(|amount| self.whole(Stat::Amount, amount));
        }
        if let Some(gathering) = &mut kind.gathering
            && (self.touch(Stat::GatherRate) || self.touch(Stat::Load))
        {
            let deposits = rules.all_kinds().filter(|(_, kind)| kind.deposit.is_some());
            let rates = deposits.map(|(id, _)| (id, gathering.rate(id))).filter(|&(_, rate)| rate > 0.0);
            let changed =
                rates.map(|(id, rate)| GatherRate::new(id, self.of_entry(Stat::GatherRate, id.0, rate)));
            gathering.rates = changed.collect();
            self.whole(Stat::Load, &mut gathering.load);
        }
    }

    fn change_body(&self, rules: &Rules, kind: &mut Kind) {
        self.whole(Stat::HitPoints, &mut kind.hit_points);
        self.real(Stat::Sight, &mut kind.sight);
        self.real(Stat::Regeneration, &mut kind.regeneration);
        self.list(Stat::Armour, &mut kind.armour, rules.damage_types.len().max(1));
        let speeds =
            std::iter::once(&mut kind.speed).chain(kind.modes.iter_mut().map(|mode| &mut mode.speed));
        speeds.filter(|speed| **speed > 0.0).for_each(|speed| self.real(Stat::Speed, speed));
        if let Some(healing) = &mut kind.healing {
            self.real(Stat::HealingRate, &mut healing.rate);
            self.real(Stat::HealingRange, &mut healing.range);
        }
        kind.capturing.iter_mut().for_each(|capturing| self.real(Stat::CaptureRate, &mut capturing.rate));
        kind.capture_points.iter_mut().for_each(|it| self.real(Stat::CapturePoints, &mut it.points));
        if let Some(garrison) = &mut kind.garrison {
            self.whole(Stat::Capacity, &mut garrison.capacity);
            self.real(Stat::Firepower, &mut garrison.firepower);
        }
    }

    fn change_weapon(&self, weapon: &mut Weapon) {
        self.real(Stat::Range, &mut weapon.range);
        self.real(Stat::Splash, &mut weapon.splash);
        self.whole(Stat::Cooldown, &mut weapon.cooldown);
        weapon.miss_chance = self.of_entry(Stat::MissChance, 0, weapon.miss_chance).min(1.0);
        if !self.touch(Stat::Damage) {
            return;
        }
        // The roll is in whole numbers, so its change goes to the fixed part, which may then be less than 0.
        weapon.damage.resize(weapon.damage.len().max(1), 0.0);
        let roll = weapon.mean_roll();
        for (index, fixed) in weapon.damage.iter_mut().enumerate() {
            let rolled = if index == 0 { roll } else { 0.0 };
            if *fixed + rolled > 0.0 {
                *fixed = self.of_entry(Stat::Damage, index, *fixed + rolled) - rolled;
            }
        }
    }
}
