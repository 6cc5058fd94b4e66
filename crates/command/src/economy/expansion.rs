//! Chooses which depot to put beside which patch, and where the next base should be.

use fieldcraft_game::{Kind, KindId};
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::income::Income;
use super::patches::{self, Patch};
use super::tech::Tech;
use crate::pick::least;
use crate::sites::{self, BadSites};
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// A depot that should be built by a patch.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Field {
    pub depot: KindId,
    pub at: Point,
    pub resource: usize,
}

fn served_distance(situation: &Situation) -> f64 {
    let speed = situation.roles.gatherer.map_or(0.0, |id| situation.rules.kind(id).speed);
    speed * f64::from(situation.ticks(situation.doctrine.building.served_beats))
}

/// The kinds of depot that could stand beside `patch`, safely and to some purpose.
pub(super) fn depots_for(situation: &Situation, patch: &Patch, bad_sites: &BadSites) -> Vec<KindId> {
    let guards = |kind: &Kind| kind.is_building() || situation.roles.is_soldier(kind);
    let berth = served_distance(situation);
    if patch.is_served
        || situation.enemies_where(guards).any(|seen| seen.unit.position.distance(patch.middle) <= berth)
    {
        return Vec::new();
    }
    let radius = patches::radius(situation);
    let depots = situation
        .rules
        .all_kinds()
        .filter(|(_, kind)| kind.accepts(patch.resource) && kind.is_building() && !kind.made_by.is_empty());
    let fits = |&id: &KindId| {
        !bad_sites.bars(id, patch.middle, radius) && sites::is_lawful(situation, id, patch.middle)
    };
    depots.map(|(id, _)| id).filter(fits).collect()
}

/// The nearest patch of `resource` that is unserved, safe, and rich enough to repay a depot.
pub(super) fn next_field(
    situation: &Situation,
    income: &Income,
    tech: &Tech,
    resource: usize,
    bad_sites: &BadSites,
) -> Option<Field> {
    let rules = situation.own_rules;
    let (gatherer, radius) = (rules.kind(situation.roles.gatherer?), patches::radius(situation));
    let has_depot = situation.own.iter().any(|unit| situation.kind(unit).accepts(resource));
    let (served, enemy_home) = (served_distance(situation), situation.enemy_home());
    let field = |patch: &Patch| {
        let depots = depots_for(situation, patch, bad_sites)
            .into_iter()
            .filter(|&id| tech.missing(Item::Kind(id)).is_some());
        let depot = least(depots, |&id| worth(rules.kind(id)))?;
        let price = worth(rules.kind(depot));
        let least_amount = price * if has_depot { situation.doctrine.economy.expansion_return } else { 1.0 };
        let saves = carriers(situation, gatherer, patch.amount, patch.walk) * worth(gatherer);
        if patch.amount < least_amount || has_depot && saves < price {
            return None;
        }
        let walk = situation.survey.walk(situation.home, patch.middle, 2.0 * radius)?;
        let safety = enemy_home.map_or(0.0, |enemy| enemy.distance(patch.middle));
        let remoteness = walk - safety / 2.0 - radius * patch.amount / least_amount.max(patch.amount / 4.0);
        Some((Field { depot, at: patch.middle, resource }, remoteness))
    };
    let far = income
        .patches
        .iter()
        .filter(|it| it.resource == resource && (!has_depot || it.walk + radius / 2.0 > served));
    least(far.filter_map(field), |&(_, remoteness)| remoteness).map(|(field, _)| field)
}

/// Whether the enemy lives so far off that a few more gatherers repay their price before he can come.
pub(super) fn is_enemy_distant(situation: &Situation) -> bool {
    situation.roles.gatherer.zip(situation.enemy_home()).is_some_and(|(gatherer, enemy)| {
        let walk = situation.survey.distance(situation.home, enemy) / situation.rules.kind(gatherer).speed;
        walk >= f64::from(situation.ticks(situation.doctrine.building.distant_beats))
    })
}

/// How many more gatherers it takes to empty a field of `amount` in good time if each load goes `cells` further.
fn carriers(situation: &Situation, gatherer: &Kind, amount: f64, cells: f64) -> f64 {
    let carrying = gatherer.gathering.as_ref().filter(|gathering| !gathering.straight_to_stock);
    let loads = carrying.map_or(0.0, |gathering| amount / f64::from(gathering.load.max(1)));
    loads * 2.0 * cells / gatherer.speed / situation.long_ticks(situation.doctrine.economy.deposit_life_beats)
}
