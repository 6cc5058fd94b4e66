//! What the distance to the enemy means for the first minutes: how soon a soldier is needed, and whether
//! gatherers must serve as soldiers.

use fieldcraft_game::KindId;
use serde::{Deserialize, Serialize};

use super::product::Product;
use crate::roles::{is_fighter, is_soldier};
use crate::situation::Situation;

/// The `[opening]` section of a doctrine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OpeningSettings {
    /// Gatherers fight if the enemy's could arrive in this share of the time that our first soldier takes.
    militia_walk_share: f64,
}

impl Default for OpeningSettings {
    fn default() -> Self {
        Self { militia_walk_share: 0.8 }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Opening {
    /// Whether gatherers beyond the useful ones are trained to fight.
    pub militia: bool,
    /// The ticks from now by which the first soldier is needed, while there is none.
    pub first_soldier_in: Option<f64>,
}

impl Opening {
    pub fn judge(situation: &Situation) -> Self {
        let rules = situation.rules;
        let Some(gatherer) = situation.roles.gatherer.map(|id| rules.kind(id)) else {
            return Self::default();
        };
        let walk = match situation.enemy_home() {
            Some(enemy) => situation.survey.walk(situation.home, enemy, gatherer.sight),
            None => Some(situation.map_centre().length()),
        };
        let Some(walk) = walk.map(|length| length / gatherer.speed) else { return Self::default() };
        let soonest = situation
            .roles
            .soldiers
            .iter()
            .filter_map(|&kind| time_to_first(situation, kind))
            .reduce(f64::min);
        let has_soldiers = situation.own_where(is_soldier).next().is_some();
        let is_pressed =
            soonest.is_none_or(|ready| walk < situation.doctrine.opening.militia_walk_share * ready);
        let is_seen = situation.enemy_home().is_some();
        Self {
            militia: is_fighter(gatherer)
                && is_pressed
                && is_seen
                && !has_soldiers
                && !has_soldier_maker(situation),
            first_soldier_in: soonest
                .filter(|_| !has_soldiers)
                .map(|ready| walk + ready - f64::from(situation.tick)),
        }
    }
}

/// The ticks to make one of `kind` and all that it needs, if cost were no object.
fn time_to_first(situation: &Situation, kind: KindId) -> Option<f64> {
    let (rules, product) = (situation.rules, Product::Kind(kind));
    let missing = product.missing(rules, &|need| super::goal::owned(situation, need) > 0)?;
    Some(missing.iter().chain([&product]).map(|product| f64::from(product.time(rules))).sum())
}

fn has_soldier_maker(situation: &Situation) -> bool {
    let mut makers = situation.roles.soldiers.iter().flat_map(|&kind| &situation.rules.kind(kind).made_by);
    makers.any(|&maker| situation.count(maker) > 0)
}
