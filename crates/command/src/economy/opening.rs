//! What the way to the enemy means for the economy: how soon a soldier is needed, whether gatherers must serve as
//! soldiers, and whether to dig through a wall of deposits or shoot over it.

use fieldcraft_game::{Kind, KindId, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::breach;
use super::income::Income;
use super::product::Product;
use crate::forecast::{Force, OPEN_GROUND};
use crate::roles::{is_fighter, is_soldier, worth};
use crate::situation::Situation;

/// The `[opening]` section of a doctrine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OpeningSettings {
    /// Gatherers fight if the enemy's could arrive in this share of the time that our first soldier takes.
    militia_walk_share: f64,
    /// While they fight, those left at work should bring in this many times what the depots can spend.
    militia_income_share: f64,
    /// A wall of deposits that takes longer to dig through is shot over.
    digging_beats: f64,
    /// The odds at which gatherers dig through to the enemy.
    digging_odds: f64,
}

impl Default for OpeningSettings {
    fn default() -> Self {
        Self { militia_walk_share: 0.8, militia_income_share: 1.1, digging_beats: 2.0, digging_odds: 1.2 }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Opening {
    /// If gatherers are trained to fight, the number that stay at work.
    pub militia_crew: Option<usize>,
    /// The ticks from now by which the first soldier is needed, while there is none.
    pub first_soldier_in: Option<f64>,
    /// Whether only shots can reach the enemy for some time.
    pub is_walled_off: bool,
    /// The deposit to empty in order to get at the enemy.
    pub dig: Option<UnitId>,
}

impl Opening {
    pub fn judge(situation: &Situation, income: &Income) -> Self {
        let Some(gatherer) = situation.roles.gatherer.map(|id| situation.rules.kind(id)) else {
            return Self::default();
        };
        let soldiers = situation.roles.soldiers.iter();
        let soonest = soldiers.filter_map(|&kind| time_to_first(situation, kind)).reduce(f64::min);
        let has_soldiers = situation.own_where(is_soldier).next().is_some();
        let needed_after = |walk: f64| {
            soonest.filter(|_| !has_soldiers).map(|ready| walk + ready - f64::from(situation.tick))
        };
        let (home, enemy) = (situation.home, situation.enemy_home());
        if let Some(enemy) = enemy.filter(|&enemy| !situation.survey.joins(home, enemy)) {
            let first_soldier_in = needed_after(home.distance(enemy) / gatherer.speed);
            return Self { first_soldier_in, ..Self::behind_wall(situation, gatherer, enemy) };
        }
        let way = enemy.and_then(|enemy| situation.survey.walk(home, enemy, gatherer.sight));
        let walk = way.unwrap_or(situation.map_centre().length()) / gatherer.speed;
        let is_pressed =
            soonest.is_none_or(|ready| walk < situation.doctrine.opening.militia_walk_share * ready);
        let militia =
            is_fighter(gatherer) && is_pressed && way.is_some() && !has_soldiers && !has_soldier_maker(situation);
        Self {
            militia_crew: militia.then(|| militia_crew(situation, gatherer, income)),
            first_soldier_in: needed_after(walk),
            ..Self::default()
        }
    }

    fn behind_wall(situation: &Situation, gatherer: &Kind, enemy: Point) -> Self {
        let (rules, settings) = (situation.rules, &situation.doctrine.opening);
        let gathering = gatherer.gathering.clone().unwrap_or_default();
        let breach = breach::towards(situation, enemy, gathering.load);
        let ours = Force::of(rules, situation.own_where(is_soldier));
        let theirs = Force::of(rules, situation.enemies_where(is_soldier).map(|seen| &seen.unit));
        let is_ready = ours.worth(rules) > 0.0 && ours.odds(&theirs, rules, OPEN_GROUND) >= settings.digging_odds;
        let longest = situation.ticks(settings.digging_beats);
        Self {
            is_walled_off: breach.is_none_or(|breach| breach.loads.saturating_mul(gathering.load_time) > longest),
            dig: breach.filter(|_| is_ready).map(|breach| breach.first),
            ..Self::default()
        }
    }
}

/// The fewest gatherers that keep every maker of gatherers busy.
fn militia_crew(situation: &Situation, gatherer: &Kind, income: &Income) -> usize {
    let makers: usize = gatherer.made_by.iter().map(|&maker| situation.count(maker)).sum();
    let spending = makers as f64 * worth(gatherer) / f64::from(gatherer.build_time.max(1));
    let needed = situation.doctrine.opening.militia_income_share * spending;
    (0..income.wanted).find(|&crew| income.total_rate(crew) >= needed).unwrap_or(income.wanted)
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
