//! What the way to the enemy means for the economy: how soon a soldier is needed, whether gatherers must serve as
//! soldiers, and whether to dig through a wall of deposits or shoot over it.

use fieldcraft_game::{Kind, KindId, Unit, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::breach;
use super::income::Income;
use super::jobs::Jobs;
use super::tech::Tech;
use crate::judge::Force;
use crate::pick::nearest;
use crate::world::memory::Sighting;
use crate::world::roles::{is_fighter, worth};
use crate::world::situation::Situation;

const MOST_FORESEEN: u32 = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Opening {
    /// If gatherers are trained to fight, the number that stay at work.
    pub militia_crew: Option<usize>,
    /// The ticks from now by which each of the next soldiers is needed, soonest first.
    soldiers_due: Vec<f64>,
    /// Whether only shots can reach the enemy for some time.
    pub is_walled_off: bool,
    /// The deposit to empty in order to get at the enemy.
    pub dig: Option<UnitId>,
}

/// What must be left over for soldiers when one more of a kind is bought.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct WarChest {
    /// After a gatherer or a depot.
    pub growth: f64,
    /// After any other building.
    pub makers: f64,
}

impl Opening {
    pub fn judge(situation: &Situation, income: &Income) -> Self {
        let Some(gatherer) = situation.roles.gatherer.map(|id| situation.rules.kind(id)) else {
            return Self::default();
        };
        let (soldiers, basics) = (situation.roles.soldiers.iter(), Tech::basics(situation.rules));
        let soonest = soldiers.filter_map(|&kind| time_to_first(situation, &basics, kind)).reduce(f64::min);
        let due = |cells: f64| {
            soonest.map_or(Vec::new(), |ready| soldiers_due(situation, income, cells / gatherer.speed, ready))
        };
        // Under fog a lone unit may be a scout, and says nothing of where the enemy lives.
        let is_found = !situation.rules.fog || situation.enemies_where(Kind::is_building).next().is_some();
        let (home, enemy) = (situation.home, situation.enemy_home().filter(|_| is_found));
        if let Some(enemy) = enemy.filter(|&enemy| !situation.survey.joins(home, enemy)) {
            return Self { soldiers_due: due(0.0), ..Self::behind_wall(situation, gatherer, enemy) };
        }
        let way = enemy.and_then(|enemy| situation.survey.walk(home, enemy, gatherer.sight));
        let is_pressed =
            is_fighter(gatherer) && way.is_some() && could_be_rushed(situation, gatherer, soonest);
        let militia = is_pressed
            && situation.soldiers().count() < situation.doctrine.opening.militia_relief_units as usize;
        Self {
            militia_crew: militia.then(|| militia_crew(situation, gatherer, income)),
            soldiers_due: due(way.unwrap_or(situation.map_centre().length())),
            ..Self::default()
        }
    }

    /// Whether soldiers may be planned. A militia's depots must not stand idle while their price is saved up.
    pub fn allows_soldiers(&self, situation: &Situation, jobs: &Jobs) -> bool {
        self.militia_crew.is_none_or(|_| {
            let (maker, soldier) = prices(situation, jobs);
            maker == 0.0
                || situation.stock().sum::<f64>()
                    >= situation.doctrine.opening.militia_surplus_share * (maker + soldier)
        })
    }

    pub fn war_chest(&self, situation: &Situation, income: &Income, jobs: &Jobs) -> WarChest {
        let growth = self.bridging_stock(situation, income, jobs);
        // A handful of gatherers cannot pay for a second maker and keep the first at work.
        let is_tight = income.gatherers < (situation.doctrine.economy.few_gatherer_units as usize)
            && !self.soldiers_due.is_empty();
        let next_soldier = if is_tight {
            situation.doctrine.opening.spare_soldier_units * prices(situation, jobs).1
        } else {
            0.0
        };
        WarChest { growth, makers: growth.max(next_soldier) }
    }

    /// The stock to keep for the soldiers that are due before loads from distant deposits could pay for them.
    fn bridging_stock(&self, situation: &Situation, income: &Income, jobs: &Jobs) -> f64 {
        let walk = income.mines.iter().map(|mine| mine.walk).reduce(f64::min);
        let Some(walk) = walk.filter(|&walk| {
            walk > situation.roles.beat
                && income.gatherers >= situation.doctrine.economy.few_gatherer_units as usize
        }) else {
            return 0.0;
        };
        let ((maker, soldier), rate) = (prices(situation, jobs), income.total_rate(income.hands));
        let lacks = self
            .still_due(situation, jobs)
            .iter()
            .zip(1..)
            .map(|(due, count)| maker + f64::from(count) * soldier - rate * (due - 2.0 * walk).max(0.0));
        lacks.fold(0.0, f64::max)
    }

    /// The ticks from now by which each soldier is needed that is not yet in training.
    pub fn still_due(&self, situation: &Situation, jobs: &Jobs) -> &[f64] {
        let is_soldier = |item| matches!(item, Item::Kind(kind) if situation.roles.soldiers.contains(&kind));
        let in_training: u32 = jobs
            .iter()
            .filter_map(|job| job.work.making())
            .filter(|it| is_soldier(it.item))
            .map(|it| it.count)
            .sum();
        self.soldiers_due.get(in_training as usize..).unwrap_or_default()
    }

    fn behind_wall(situation: &Situation, gatherer: &Kind, enemy: Point) -> Self {
        let (rules, settings) = (situation.rules, &situation.doctrine.opening);
        let gathering = gatherer.gathering.clone().unwrap_or_default();
        let breach = breach::towards(situation, enemy, gathering.load);
        let ours = Force::of(rules, situation.soldiers());
        let theirs = Force::of(rules, situation.enemy_soldiers());
        let is_ready = ours.worth(rules) > 0.0 && ours.odds(&theirs, situation) >= settings.digging_odds;
        let longest = situation.ticks(settings.digging_beats);
        Self {
            is_walled_off: breach
                .is_none_or(|breach| breach.loads.saturating_mul(gathering.load_time) > longest),
            dig: breach.filter(|_| is_ready).map(|breach| breach.first),
            ..Self::default()
        }
    }
}

/// Whether the enemy's depots could send many gatherers, enough to raze one of ours, in the ticks that a first soldier
/// takes to be `ready`.
fn could_be_rushed(situation: &Situation, gatherer: &Kind, ready: Option<f64>) -> bool {
    let Some(ready) = ready else { return situation.roles.soldiers.is_empty() };
    let trains = |unit: &Unit| gatherer.made_by.contains(&unit.kind);
    let halls = || situation.own_where(Kind::is_building).filter(|unit| trains(unit));
    let sent_from = |seen: &Sighting| {
        let ours = halls().map(|unit| unit.position);
        let target = nearest(seen.unit.position, ours, |&at| at).unwrap_or(situation.home);
        let walk = situation.survey.distance(seen.unit.position, target) / gatherer.speed;
        (ready - walk).max(0.0) / f64::from(gatherer.build_time.max(1))
    };
    let sent: f64 =
        situation.enemies_where(Kind::is_building).filter(|seen| trains(&seen.unit)).map(sent_from).sum();
    let can_raze = |depot: &Unit| {
        let rate =
            situation.rules.best_weapon(gatherer, None, situation.kind(depot)).map_or(0.0, |(_, rate)| rate);
        sent * rate * ready >= f64::from(depot.hit_points)
    };
    let settings = &situation.doctrine.opening;
    let doubt = if enemy_makers(situation) > 0 { settings.militia_arming_ratio } else { 1.0 };
    sent >= doubt * settings.militia_rush_units && halls().any(can_raze)
}

/// The enemy's known buildings that train soldiers, finished or not.
fn enemy_makers(situation: &Situation) -> usize {
    let is_maker = |seen: &&Sighting| {
        situation
            .roles
            .soldiers
            .iter()
            .any(|&kind| situation.rules.kind(kind).made_by.contains(&seen.unit.kind))
    };
    situation.enemies_where(Kind::is_building).filter(is_maker).count()
}

/// What our makers of soldiers spend in a tick if they never rest.
pub(super) fn arms_spending(situation: &Situation) -> f64 {
    let soldiers = || situation.roles.soldiers.iter().map(|&kind| situation.rules.kind(kind));
    let spending = |maker: &Unit| {
        let made = soldiers().filter(|kind| kind.made_by.contains(&maker.kind));
        made.map(|kind| worth(kind) / f64::from(kind.build_time.max(1))).fold(0.0, f64::max)
    };
    situation.own_where(Kind::is_building).map(spending).sum()
}

/// The fewest gatherers that keep every maker busy.
fn militia_crew(situation: &Situation, gatherer: &Kind, income: &Income) -> usize {
    let makers: usize = gatherer.made_by.iter().map(|&maker| situation.count(maker)).sum();
    let spending =
        makers as f64 * worth(gatherer) / f64::from(gatherer.build_time.max(1)) + arms_spending(situation);
    let settings = &situation.doctrine.opening;
    let needed = settings.militia_income_share * spending
        - situation.stock().sum::<f64>() / f64::from(situation.ticks(settings.militia_stock_beats));
    let most = income.wanted.max(income.mines.len());
    (1..most).find(|&crew| income.total_rate(crew as f64) >= needed).unwrap_or(most)
}

/// The ticks to make one of `kind` and all that it needs, if cost were no object and we had only depots and gatherers.
fn time_to_first(situation: &Situation, basics: &Tech, kind: KindId) -> Option<f64> {
    let (rules, product) = (situation.rules, Item::Kind(kind));
    let missing = basics.missing(product)?;
    Some(missing.iter().chain([&product]).map(|product| f64::from(product.time(rules))).sum())
}

/// When each soldier that we lack must stand ready, if we are to match all that the enemy could send. His are a
/// `walk` of so many ticks away, and a first soldier takes `ready` ticks to make.
fn soldiers_due(situation: &Situation, income: &Income, walk: f64, ready: f64) -> Vec<f64> {
    let (rules, settings) = (situation.rules, &situation.doctrine.opening);
    let arrival =
        |unit: &Unit| situation.survey.distance(unit.position, situation.home) / situation.kind(unit).speed;
    let mut arrivals: Vec<f64> = situation.enemy_soldiers().map(|unit| arrival(unit).min(walk)).collect();
    let kinds = || situation.roles.soldiers.iter().map(|&kind| rules.kind(kind));
    let pace = kinds().map(|kind| f64::from(kind.build_time)).fold(f64::INFINITY, f64::min);
    let makers = enemy_makers(situation);
    let (mut first, mut pace) = (walk + if makers > 0 { pace } else { ready }, pace / makers.max(1) as f64);
    // Under fog he may have begun on the first tick, and be spending much of an income like ours.
    if rules.fog {
        let price = kinds().map(worth).fold(f64::INFINITY, f64::min);
        pace = pace
            .max(price / (settings.rush_income_share * income.total_rate(income.hands)).max(f64::EPSILON));
        first += if makers > 0 { 0.0 } else { settings.rush_wave_units * pace - f64::from(situation.tick) };
    }
    // Soldiers who work cost little to keep, so a fair share of the crew can be of them.
    let has_reservists = rules.fog && kinds().any(|kind| situation.roles.is_reservist(kind));
    let guards = if has_reservists { settings.guard_share * income.gatherers as f64 } else { 0.0 };
    let foreseen = settings.foreseen_units.max(guards as u32);
    arrivals.extend((0..foreseen.min(MOST_FORESEEN)).map(|later| (first + f64::from(later) * pace).min(1e9)));
    arrivals.sort_by(f64::total_cmp);
    let matched = situation.soldiers().count();
    arrivals.into_iter().skip(matched).take(foreseen as usize).collect()
}

/// The price of what must still be built before the first soldier can be trained, and the price of the dearest
/// soldier that can be trained then.
fn prices(situation: &Situation, jobs: &Jobs) -> (f64, f64) {
    let (rules, tech) = (situation.rules, Tech::new(situation, jobs, &[]));
    let price = |&kind: &KindId| {
        let missing = tech.missing(Item::Kind(kind))?;
        Some((missing.iter().map(|product| product.price(rules)).sum::<f64>(), worth(rules.kind(kind))))
    };
    let prices = situation.roles.soldiers.iter().filter_map(price);
    prices.min_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1))).unwrap_or_default()
}
