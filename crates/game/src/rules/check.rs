//! Checks rules that came from outside, so that code above the seam can index and divide without fear.

use std::ops::RangeInclusive;

use super::{Ability, Aim, ArmourRule, Change, Ground, Kind, Need, Rules, Scaling, Stat, Upgrade, Weapon};
use crate::{ClassId, KindId, UpgradeId};

/// The most kinds, upgrades, resources, classes or damage types in one set of rules.
const MAX_ENTRIES: usize = 4096;
/// How deep `any` and `all` may nest.
const MAX_NESTING: usize = 16;
/// Lengths and speeds, in cells.
const LENGTH: RangeInclusive<f64> = 0.0..=65_536.0;
/// Damage, rates, points and factors.
const AMOUNT: RangeInclusive<f64> = 0.0..=1e9;
/// Armour, which is a weakness below 0, and what an upgrade adds.
const SIGNED: RangeInclusive<f64> = -1e9..=1e9;
const SHARE: RangeInclusive<f64> = 0.0..=1.0;
/// What is divided by.
const POSITIVE: RangeInclusive<f64> = 1e-6..=1e9;

/// What is wrong with a set of rules. Prints as: `kind "tank": speed is NaN, but must be from 0 to 65536`
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{subject}: {cause}")]
#[non_exhaustive]
pub struct RulesError {
    /// The kind or upgrade at fault.
    pub subject: String,
    /// What is wrong with it.
    pub cause: String,
}

type Checked = Result<(), String>;

impl Rules {
    /// Checks that every id names something and that every number is a sane one.
    pub fn check(&self) -> Result<(), RulesError> {
        self.check_game().map_err(|cause| RulesError { subject: "rules".into(), cause })?;
        for kind in &self.kinds {
            let at_fault = |cause| RulesError { subject: format!("kind {:?}", kind.name), cause };
            [Self::check_making, Self::check_gathering, Self::check_fighting, Self::check_land]
                .iter()
                .try_for_each(|check| check(self, kind))
                .map_err(at_fault)?;
        }
        for upgrade in &self.upgrades {
            let subject = format!("upgrade {:?}", upgrade.name);
            self.check_upgrade(upgrade).map_err(|cause| RulesError { subject, cause })?;
        }
        Ok(())
    }

    fn check_game(&self) -> Checked {
        let names = [&self.resources, &self.classes, &self.damage_types].map(Vec::len);
        if names.into_iter().chain([self.kinds.len(), self.upgrades.len()]).any(|count| count > MAX_ENTRIES) {
            return Err(format!("over {MAX_ENTRIES} kinds, upgrades, resources, classes or damage types"));
        }
        if self.terrains.len() > 256 {
            return Err("over 256 terrains".into());
        }
        self.terrains.iter().try_for_each(|it| check_number("a terrain's speed", it.speed, LENGTH))?;
        self.ticks_per_second.iter().try_for_each(|&it| check_number("ticks_per_second", it, POSITIVE))?;
        if let Aim::DestroyClass(class) = self.aim {
            self.check_classes(&[class])?;
        }
        match self.armour_rule {
            ArmourRule::Subtract { least } => check_number("the least damage", least, AMOUNT),
            ArmourRule::Scale { per_point } => check_number("per_point", per_point, 1e-6..=1.0),
            ArmourRule::Percent => Ok(()),
        }
    }

    fn check_making(&self, kind: &Kind) -> Checked {
        self.check_amounts("cost", kind.cost.len())?;
        self.check_kinds(&kind.made_by)?;
        self.check_kinds(&kind.needs)?;
        self.check_classes(&kind.classes)?;
        if (1..kind.classes.len()).any(|index| kind.classes[..index].contains(&kind.classes[index])) {
            return Err("it lists a class twice".into());
        }
        self.check_needs(&kind.requires, MAX_NESTING)?;
        self.check_classes(kind.limit.and_then(|limit| limit.class).as_slice())?;
        self.check_kinds(kind.limit.and_then(|limit| limit.for_each).as_slice())?;
        kind.crew.iter().chain(&kind.batch).try_for_each(check_scaling)?;
        kind.repair.iter().try_for_each(|repair| {
            self.check_kinds(&repair.by)?;
            self.check_amounts("repair's cost", repair.cost.len())
        })
    }

    fn check_gathering(&self, kind: &Kind) -> Checked {
        check_number("reach", kind.reach, LENGTH)?;
        self.check_amounts("income", kind.income.len())?;
        kind.income.iter().try_for_each(|&amount| check_number("income", amount, AMOUNT))?;
        kind.depot_for.iter().try_for_each(|&index| check_index("resource", index, self.resources.len()))?;
        if !kind.depot && !kind.depot_for.is_empty() {
            return Err("it has depot_for, so depot must be true".into());
        }
        if let Some(deposit) = &kind.deposit {
            check_index("resource", deposit.resource, self.resources.len())?;
            check_number("crowding", deposit.crowding, SHARE)?;
        }
        kind.gathering.iter().flat_map(|gathering| &gathering.rates).try_for_each(|entry| {
            self.check_kinds(&[entry.deposit])?;
            if self.kind(entry.deposit).deposit.is_none() {
                return Err(format!(
                    "it has a rate for {:?}, which is no deposit",
                    self.kind(entry.deposit).name
                ));
            }
            check_number("a gathering rate", entry.rate, AMOUNT)
        })
    }

    fn check_fighting(&self, kind: &Kind) -> Checked {
        check_number("sight", kind.sight, LENGTH)?;
        check_number("regeneration", kind.regeneration, AMOUNT)?;
        self.check_by_type("armour", &kind.armour, SIGNED)?;
        kind.weapons_in(None).try_for_each(|weapon| self.check_weapon(weapon))?;
        kind.healing.iter().chain(&kind.capturing).try_for_each(|ability| self.check_ability(ability))?;
        for mode in &kind.modes {
            self.check_kinds(&mode.needs)?;
            check_number("a mode's speed", mode.speed, LENGTH)?;
            mode.weapon.iter().try_for_each(|weapon| self.check_weapon(weapon))?;
        }
        if let Some(capture) = &kind.capture_points {
            check_number("capture points", capture.points, POSITIVE)?;
            check_number("wounded", capture.wounded, POSITIVE)?;
            check_number("their regeneration", capture.regeneration, AMOUNT)?;
            check_number("garrison_regeneration", capture.garrison_regeneration, AMOUNT)?;
            check_number("decay", capture.decay, AMOUNT)?;
        }
        kind.garrison.iter().try_for_each(|garrison| {
            self.check_classes(&garrison.admits)?;
            self.check_classes(&garrison.gunners)?;
            check_number("firepower", garrison.firepower, AMOUNT)?;
            check_number("its garrison's healing", garrison.healing, AMOUNT)
        })
    }

    fn check_weapon(&self, weapon: &Weapon) -> Checked {
        if weapon.min_damage > weapon.max_damage {
            return Err("min_damage is greater than max_damage".into());
        }
        check_number("min_range", weapon.min_range, LENGTH)?;
        check_number("range", weapon.range, LENGTH)?;
        check_number("splash", weapon.splash, LENGTH)?;
        check_number("miss_chance", weapon.miss_chance, SHARE)?;
        self.check_by_type("damage", &weapon.damage, -weapon.mean_roll()..=*AMOUNT.end())?;
        self.check_classes(&weapon.targets)?;
        self.check_classes(&weapon.spares)?;
        weapon.bonuses.iter().try_for_each(|bonus| {
            self.check_classes(&[bonus.against])?;
            check_number("a bonus's times", bonus.times, AMOUNT)?;
            check_number("a bonus's add", bonus.add, AMOUNT)
        })
    }

    fn check_ability(&self, ability: &Ability) -> Checked {
        check_number("a rate of healing or capture", ability.rate, AMOUNT)?;
        check_number("a range of healing or capture", ability.range, LENGTH)?;
        self.check_classes(&ability.targets)
    }

    fn check_land(&self, kind: &Kind) -> Checked {
        check_number("speed", kind.speed, LENGTH)?;
        check_number("half its width", kind.footprint.half_size().x, LENGTH)?;
        check_number("half its height", kind.footprint.half_size().y, LENGTH)?;
        check_number("territory", kind.territory, LENGTH)?;
        for entry in &kind.movement.speeds {
            self.check_ground(entry.ground)?;
            check_number("a speed on some ground", entry.speed, LENGTH)?;
        }
        kind.site.ground.iter().try_for_each(|&ground| self.check_ground(ground))?;
        self.check_kinds(&kind.site.on)?;
        kind.site.beside.iter().chain(&kind.site.apart).try_for_each(|spacing| {
            self.check_kinds(&spacing.kinds)?;
            check_number("its site's gap", spacing.gap, LENGTH)
        })
    }

    fn check_upgrade(&self, upgrade: &Upgrade) -> Checked {
        self.check_amounts("cost", upgrade.cost.len())?;
        upgrade.researchers().try_for_each(|kind| self.check_kinds(&[kind]))?;
        self.check_kinds(&upgrade.applies_to)?;
        check_number("range", upgrade.range, LENGTH)?;
        self.check_upgrades(&upgrade.needs)?;
        self.check_needs(&upgrade.requires, MAX_NESTING)?;
        upgrade.changes.iter().try_for_each(|change| self.check_change(change))
    }

    fn check_change(&self, change: &Change) -> Checked {
        if change.kinds.is_empty() && change.classes.is_empty() {
            return Err("one of its changes names no kind and no class".into());
        }
        self.check_kinds(&change.kinds)?;
        self.check_classes(&change.classes)?;
        check_number("times", change.times, AMOUNT)?;
        check_number("add", change.add, SIGNED)?;
        let (what, count) = match change.stat {
            Stat::Cost | Stat::Income => ("resource", self.resources.len()),
            Stat::Armour | Stat::Damage => ("damage type", self.damage_types.len().max(1)),
            Stat::GatherRate => ("kind", self.kinds.len()),
            _ if change.only.is_empty() => return Ok(()),
            _ => return Err("one of its changes has `only`, but that number is not one of a list".into()),
        };
        change.only.iter().try_for_each(|&index| check_index(what, index, count))
    }

    fn check_needs(&self, needs: &[Need], depth_left: usize) -> Checked {
        needs.iter().try_for_each(|need| match need {
            Need::Kind(kind) => self.check_kinds(&[*kind]),
            Need::Upgrade(upgrade) | Need::Without(upgrade) => self.check_upgrades(&[*upgrade]),
            Need::Count { class, .. } => self.check_classes(&[*class]),
            Need::Any(_) | Need::All(_) if depth_left == 0 => {
                Err(format!("what it requires is nested over {MAX_NESTING} deep"))
            }
            Need::Any(inner) | Need::All(inner) => self.check_needs(inner, depth_left - 1),
        })
    }

    fn check_amounts(&self, what: &str, amounts: usize) -> Checked {
        match self.resources.len() {
            count if amounts > count => {
                Err(format!("its {what} has {amounts} amounts for {count} resources"))
            }
            _ => Ok(()),
        }
    }

    fn check_by_type(&self, what: &str, amounts: &[f64], range: RangeInclusive<f64>) -> Checked {
        let types = self.damage_types.len().max(1);
        if amounts.len() > types {
            return Err(format!("its {what} has {} amounts for {types} damage types", amounts.len()));
        }
        amounts.iter().try_for_each(|&amount| check_number(what, amount, range.clone()))
    }

    fn check_ground(&self, ground: Ground) -> Checked {
        match ground {
            Ground::Terrain(index) => check_index("terrain", index.into(), self.terrains.len()),
            _ => Ok(()),
        }
    }

    fn check_kinds(&self, ids: &[KindId]) -> Checked {
        ids.iter().try_for_each(|id| check_index("kind", id.0, self.kinds.len()))
    }

    fn check_upgrades(&self, ids: &[UpgradeId]) -> Checked {
        ids.iter().try_for_each(|id| check_index("upgrade", id.0, self.upgrades.len()))
    }

    fn check_classes(&self, ids: &[ClassId]) -> Checked {
        ids.iter().try_for_each(|id| check_index("class", id.0, self.classes.len()))
    }
}

fn check_scaling(scaling: &Scaling) -> Checked {
    check_number("the most in a crew or batch", f64::from(scaling.most), 1.0..=f64::from(u32::MAX))?;
    check_number("exponent", scaling.exponent, SHARE)
}

fn check_index(what: &str, index: usize, count: usize) -> Checked {
    if index < count { Ok(()) } else { Err(format!("it names {what} {index}, but there are only {count}")) }
}

fn check_number(what: &str, value: f64, range: RangeInclusive<f64>) -> Checked {
    if range.contains(&value) {
        Ok(())
    } else {
        // Adding 0 turns -0 into 0.
        Err(format!("{what} is {value}, but must be from {} to {}", range.start() + 0.0, range.end()))
    }
}
