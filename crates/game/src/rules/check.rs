//! Checks rules that came from outside, so that code above the seam can index and divide without fear.

use super::{Kind, Rules, Upgrade, Weapon};
use crate::KindId;

/// The most kinds, upgrades or resources in one set of rules.
const MAX_ENTRIES: usize = 4096;
/// The greatest length or speed, in cells.
const MAX_LENGTH: f64 = 65_536.0;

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

impl Rules {
    /// Checks that every id names something and that every length is a sane number.
    pub fn check(&self) -> Result<(), RulesError> {
        if self.kinds.len().max(self.upgrades.len()).max(self.resources.len()) > MAX_ENTRIES {
            let cause = format!("over {MAX_ENTRIES} kinds, upgrades or resources");
            return Err(RulesError { subject: "rules".into(), cause });
        }
        for kind in &self.kinds {
            let subject = format!("kind {:?}", kind.name);
            self.check_kind(kind).map_err(|cause| RulesError { subject, cause })?;
        }
        for upgrade in &self.upgrades {
            let subject = format!("upgrade {:?}", upgrade.name);
            self.check_upgrade(upgrade).map_err(|cause| RulesError { subject, cause })?;
        }
        Ok(())
    }

    fn check_kind(&self, kind: &Kind) -> Result<(), String> {
        self.check_cost(&kind.cost)?;
        self.check_kind_ids(&kind.made_by)?;
        self.check_kind_ids(&kind.needs)?;
        check_length("speed", kind.speed)?;
        check_length("sight", kind.sight)?;
        check_length("reach", kind.reach)?;
        check_length("half its width", kind.footprint.half_size().x)?;
        check_length("half its height", kind.footprint.half_size().y)?;
        kind.weapon.iter().try_for_each(check_weapon)?;
        if let Some(deposit) = &kind.deposit {
            check_index("resource", deposit.resource, self.resources.len())?;
        }
        for mode in &kind.modes {
            self.check_kind_ids(&mode.needs)?;
            check_length("a mode's speed", mode.speed)?;
            mode.weapon.iter().try_for_each(check_weapon)?;
        }
        Ok(())
    }

    fn check_upgrade(&self, upgrade: &Upgrade) -> Result<(), String> {
        self.check_cost(&upgrade.cost)?;
        self.check_kind_ids(&[upgrade.researched_by])?;
        self.check_kind_ids(&upgrade.applies_to)?;
        check_length("range", upgrade.range)?;
        upgrade.needs.iter().try_for_each(|id| check_index("upgrade", id.0, self.upgrades.len()))
    }

    fn check_cost(&self, cost: &[u32]) -> Result<(), String> {
        if cost.len() > self.resources.len() {
            return Err(format!(
                "its cost has {} amounts for {} resources",
                cost.len(),
                self.resources.len()
            ));
        }
        Ok(())
    }

    fn check_kind_ids(&self, ids: &[KindId]) -> Result<(), String> {
        ids.iter().try_for_each(|id| check_index("kind", id.0, self.kinds.len()))
    }
}

fn check_weapon(weapon: &Weapon) -> Result<(), String> {
    if weapon.min_damage > weapon.max_damage {
        return Err("min_damage is greater than max_damage".into());
    }
    check_length("min_range", weapon.min_range)?;
    check_length("range", weapon.range)?;
    check_length("splash", weapon.splash)
}

fn check_index(what: &str, index: usize, count: usize) -> Result<(), String> {
    if index < count { Ok(()) } else { Err(format!("it names {what} {index}, but there are only {count}")) }
}

fn check_length(what: &str, value: f64) -> Result<(), String> {
    if (0.0..=MAX_LENGTH).contains(&value) {
        Ok(())
    } else {
        Err(format!("{what} is {value}, but must be from 0 to {MAX_LENGTH}"))
    }
}
