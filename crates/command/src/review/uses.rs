//! What each kind and upgrade is good for.

use fieldcraft_game::{KindId, Need, Rules, Stat, UpgradeId};
use fieldcraft_schedule::Item;
use serde::Serialize;

use crate::world::roles::{Roles, is_farm, is_gatherer, is_tower};

/// A use that the AI has for a kind or an upgrade.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// The kind that it trains for gathering.
    Worker,
    /// Another kind that gathers.
    Gatherer,
    /// It fights in the field, at close quarters.
    Melee,
    /// It fights in the field, from afar.
    Ranged,
    /// It is trained only against buildings.
    Siege,
    /// It goes with the army and heals.
    Healer,
    /// Gatherers unload there.
    Depot,
    /// It gives room.
    House,
    /// It builds, trains or researches.
    Maker,
    /// It earns with no gatherer.
    Earner,
    /// An armed building.
    Tower,
    /// It is built across a way in.
    Wall,
    /// A deposit that is built.
    Farm,
    /// A deposit that lies on the map.
    Deposit,
    /// A deposit that is hunted.
    Game,
    /// Something else needs it first.
    Prerequisite,
    /// An upgrade that makes soldiers better in a fight.
    Arms,
    /// An upgrade that speeds up gathering or making.
    Industry,
    /// An upgrade that widens its ground.
    Borders,
}

pub(super) fn roles_of(rules: &Rules, roles: &Roles, item: Item) -> Vec<Role> {
    let mut found = match item {
        Item::Kind(kind) => roles_of_kind(rules, roles, kind),
        Item::Upgrade(upgrade) => roles_of_upgrade(rules, upgrade),
    };
    found.extend(is_needed(rules, item).then_some(Role::Prerequisite));
    found
}

fn roles_of_kind(rules: &Rules, roles: &Roles, id: KindId) -> Vec<Role> {
    let kind = rules.kind(id);
    let is_soldier = roles.is_soldier(kind);
    let takes_the_field = is_soldier && roles.fights_in_the_field(rules, kind);
    let is_wild = kind.deposit.is_some() && !is_farm(kind);
    let researches = rules.upgrades.iter().any(|upgrade| upgrade.researchers().any(|it| it == id));
    let all = [
        (Role::Worker, roles.gatherer == Some(id)),
        (Role::Melee, takes_the_field && !roles.is_ranged(kind)),
        (Role::Ranged, takes_the_field && roles.is_ranged(kind)),
        (Role::Siege, is_soldier && !takes_the_field),
        (Role::Gatherer, is_gatherer(kind) && roles.gatherer != Some(id)),
        (Role::Healer, kind.is_mobile() && kind.healing.is_some()),
        (Role::Depot, kind.depot),
        (Role::House, kind.housing > 0),
        (Role::Maker, roles.is_maker[id.0] || researches),
        (Role::Earner, kind.income.iter().any(|&income| income > 0.0)),
        (Role::Tower, is_tower(kind)),
        (Role::Wall, roles.wall == Some(id)),
        (Role::Farm, is_farm(kind)),
        (Role::Deposit, is_wild && !kind.is_mobile()),
        (Role::Game, is_wild && kind.is_mobile()),
    ];
    all.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

fn roles_of_upgrade(rules: &Rules, id: UpgradeId) -> Vec<Role> {
    use Stat::*;
    let upgrade = rules.upgrade(id);
    let changes = |stats: &[Stat]| upgrade.changes.iter().any(|change| stats.contains(&change.stat));
    let is_plain = !upgrade.applies_to.is_empty() && (upgrade.damage > 0 || upgrade.range > 0.0);
    let speeds_gatherers =
        upgrade.changes.iter().filter(|change| change.stat == Speed).any(|change| {
            rules.all_kinds().any(|(id, kind)| is_gatherer(kind) && change.applies_to(id, kind))
        });
    let industry = [Cost, BuildTime, Population, Housing, Income, Load, GatherRate, Slots, Amount, Limit];
    let all = [
        (Role::Arms, is_plain || changes(&[HitPoints, Damage, Range, Cooldown, Armour])),
        (Role::Industry, speeds_gatherers || changes(&industry)),
        (Role::Borders, changes(&[Territory])),
    ];
    all.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}

fn is_needed(rules: &Rules, item: Item) -> bool {
    fn asks_for(rules: &Rules, need: &Need, item: Item) -> bool {
        match (need, item) {
            (Need::Kind(needed), Item::Kind(kind)) => *needed == kind,
            (Need::Upgrade(needed), Item::Upgrade(upgrade)) => *needed == upgrade,
            (Need::Count { class, .. }, Item::Kind(kind)) => rules.kind(kind).is(*class),
            (Need::Any(needs) | Need::All(needs), _) => needs.iter().any(|need| asks_for(rules, need, item)),
            _ => false,
        }
    }
    let is_item = |kind: &KindId| Item::Kind(*kind) == item;
    let is_named = rules.kinds.iter().any(|kind| {
        kind.modes
            .iter()
            .flat_map(|mode| &mode.needs)
            .chain(kind.limit.iter().flat_map(|it| &it.for_each))
            .any(is_item)
    });
    let all = rules
        .all_kinds()
        .map(|(id, _)| Item::Kind(id))
        .chain(rules.all_upgrades().map(|(id, _)| Item::Upgrade(id)));
    is_named || all.flat_map(|other| other.needs(rules)).any(|need| asks_for(rules, &need, item))
}

/// Why nothing that the AI wants leads to an `item` with these `roles`, if nothing does.
pub(super) fn why_useless(rules: &Rules, item: Item, roles: &[Role]) -> Option<String> {
    let cause = match item {
        _ if !roles.is_empty() => return None,
        Item::Upgrade(_) => "it changes nothing that the AI weighs, and nothing needs it",
        Item::Kind(id) if !rules.kind(id).is_mobile() => {
            "it makes, takes and houses nothing, and nothing needs it"
        }
        Item::Kind(id) if rules.kind(id).garrison.is_some() => {
            "it only carries others, and the AI uses no transport"
        }
        Item::Kind(_) => "it neither fights, gathers, heals nor builds",
    };
    Some(cause.into())
}
