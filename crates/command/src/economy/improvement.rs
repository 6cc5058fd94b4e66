//! Chooses what to research: an upgrade, or the building that unlocks a better mode.

use fieldcraft_game::{KindId, UpgradeId, Weapon};

use super::jobs::Jobs;
use super::product::Product;
use crate::roles::worth;
use crate::situation::{Situation, least};

/// A special mode serves in only part of a unit's fights.
const MODE_USE_SHARE: f64 = 0.5;
/// An improvement also serves the units still to come, which makes this many for each that there is.
const EXPECTED_GROWTH: f64 = 3.0;

/// What adds most to the army for its cost, prerequisites included, with that ratio.
pub(super) fn best(situation: &Situation, jobs: &Jobs) -> Option<(Product, f64)> {
    let rules = situation.rules;
    let has = |product| jobs.with_owned(situation, product) > 0;
    let upgrades = rules.upgrades.iter().enumerate().map(|(index, upgrade)| {
        let better = |weapon: &Weapon| share_gained(weapon, f64::from(upgrade.damage), upgrade.range);
        let gain = upgrade.applies_to.iter().map(|&kind| worth_gained(situation, kind, better)).sum();
        (Product::Upgrade(UpgradeId(index)), gain)
    });
    let modes = rules.all_kinds().flat_map(|(id, kind)| kind.modes.iter().map(move |mode| (id, mode)));
    let unlocks = modes.filter_map(|(kind, mode)| {
        let (special, need) =
            (mode.weapon.as_ref()?, mode.needs.iter().find(|&&need| !has(Product::Kind(need)))?);
        let better = |weapon: &Weapon| {
            MODE_USE_SHARE
                * share_gained(
                    weapon,
                    special.mean_damage() - weapon.mean_damage(),
                    special.range - weapon.range,
                )
        };
        Some((Product::Kind(*need), worth_gained(situation, kind, better)))
    });
    let rated = upgrades.chain(unlocks).filter(|&(product, _)| !has(product)).filter_map(
        |(product, gain): (Product, f64)| {
            let cost: f64 =
                product.missing(rules, &has)?.iter().chain([&product]).map(|part| part.worth(rules)).sum();
            Some((product, gain / cost.max(1.0)))
        },
    );
    least(rated, |&(_, gain)| -gain)
}

/// By the square law, a weapon twice as good is worth only √2 times the units; for small gains, half the share.
fn share_gained(weapon: &Weapon, damage: f64, range: f64) -> f64 {
    (damage / weapon.mean_damage().max(1.0) + range / weapon.range.max(1.0)) / 2.0
}

fn worth_gained(situation: &Situation, id: KindId, share: impl Fn(&Weapon) -> f64) -> f64 {
    let kind = situation.rules.kind(id);
    kind.weapon.as_ref().map_or(0.0, share) * worth(kind) * situation.count(id) as f64 * EXPECTED_GROWTH
}
