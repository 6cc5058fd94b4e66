//! Chooses what to research: an upgrade for the army, the building that unlocks a better mode, or wider borders.

use fieldcraft_game::{ArmourRule, Change, Kind, Rules, Stat, Territory, Upgrade, Weapon};
use fieldcraft_schedule::Item;

use super::tech::Tech;
use crate::pick::least;
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// The cheapest upgrade that widens our ground, if something that must stand on it is `refused` for want of a site.
pub(super) fn wider_borders(situation: &Situation, tech: &Tech, refused: &[Item]) -> Option<Item> {
    let rules = situation.own_rules;
    let lacks_ground = |item: &Item| {
        matches!(item, Item::Kind(id)
            if rules.kind(*id).site.territory == Territory::Own && !situation.limits.forbidden_kinds.contains(id))
    };
    let widens = |change: &Change| change.stat == Stat::Territory && (change.times > 1.0 || change.add > 0.0);
    let upgrades = rules.all_upgrades().filter(|(_, upgrade)| upgrade.changes.iter().any(widens));
    let open = upgrades.map(|(id, _)| Item::Upgrade(id)).filter(|&item| tech.is_open(item));
    least(open, |item| item.price(rules)).filter(|_| refused.iter().any(lacks_ground))
}

/// What adds most to the army for its cost, prerequisites included, with that ratio.
pub(super) fn best(situation: &Situation, tech: &Tech) -> Option<(Item, f64)> {
    let rules = situation.own_rules;
    let army = situation.roles.soldiers.iter().map(|&id| (id, rules.kind(id), situation.count(id) as f64));
    let army: Vec<_> = army.filter(|&(.., count)| count > 0.0).collect();
    let upgrades = rules.all_upgrades().map(|(id, upgrade)| {
        let gains = army.iter().map(|&(soldier, kind, count)| {
            let changes = upgrade.changes.iter().filter(|change| change.applies_to(soldier, kind));
            let plain = upgrade.applies_to.contains(&soldier).then(|| plain_share(upgrade, kind));
            worth(kind)
                * count
                * changes.map(|change| share_of(rules, change, kind)).chain(plain).sum::<f64>()
        });
        (Item::Upgrade(id), gains.sum::<f64>())
    });
    let unlocks = army.iter().flat_map(|&(_, kind, count)| {
        kind.modes.iter().filter_map(move |mode| {
            let (special, usual) = (mode.weapon.as_ref()?, kind.weapon.as_ref()?);
            let need = mode.needs.iter().find(|&&need| tech.count(Item::Kind(need)) == 0)?;
            let share =
                weapon_share(usual, special.mean_damage() - usual.mean_damage(), special.range - usual.range);
            Some((Item::Kind(*need), situation.doctrine.economy.mode_use_share * share * worth(kind) * count))
        })
    });
    let rated = upgrades.chain(unlocks).filter(|&(_, gain)| gain > 0.0).filter_map(|(item, gain)| {
        let cost: f64 = tech.missing(item)?.iter().chain([&item]).map(|part| part.price(rules)).sum();
        // By the square law, a unit twice as good is worth only √2 of the old; for small gains, half the share.
        Some((item, situation.doctrine.economy.army_growth_ratio * gain / 2.0 / cost.max(1.0)))
    });
    least(rated, |&(_, gain)| -gain)
}

fn weapon_share(weapon: &Weapon, damage: f64, range: f64) -> f64 {
    damage / weapon.mean_damage().max(1.0) + range / weapon.range.max(1.0)
}

fn plain_share(upgrade: &Upgrade, kind: &Kind) -> f64 {
    kind.weapon.as_ref().map_or(0.0, |weapon| weapon_share(weapon, f64::from(upgrade.damage), upgrade.range))
}

/// The share by which `change` makes a `kind` better in a fight with its like.
fn share_of(rules: &Rules, change: &Change, kind: &Kind) -> f64 {
    let Some(weapon) = &kind.weapon else { return 0.0 };
    let growth = |old: f64| change.times - 1.0 + change.add / old.max(1.0);
    let types = if change.only.is_empty() {
        1.0
    } else {
        change.only.len() as f64 / rules.damage_types.len().max(1) as f64
    };
    match change.stat {
        Stat::HitPoints => growth(kind.hit_points.into()),
        Stat::Damage => growth(weapon.mean_damage()),
        Stat::Range => growth(weapon.range),
        Stat::Cooldown => -growth(weapon.cooldown.into()),
        Stat::Armour => {
            let per_point = match rules.armour_rule {
                ArmourRule::Scale { per_point } => 1.0 - per_point,
                ArmourRule::Percent => 0.01,
                _ => 1.0 / weapon.mean_damage().max(1.0),
            };
            types * change.add * per_point
        }
        _ => 0.0,
    }
}
