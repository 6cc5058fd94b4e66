//! Chooses the field of deposits at which the next depot should stand.

use fieldcraft_game::{Kind, Unit};
use fieldcraft_raster::Point;

use super::placement::BadSites;
use crate::roles::{is_soldier, worth};
use crate::situation::{Situation, centre_of, least};

/// A deposit this short a walk from a depot needs no other.
const SERVED_BEATS: f64 = 1.0;
/// Deposits this short a walk apart are one field.
const FIELD_BEATS: f64 = 0.45;
const LEAST_FIELD_RADIUS: f64 = 3.0;
const DISTANT_BEATS: f64 = 12.0;

/// The middle of the nearest field that is unserved, safe, and rich enough to repay a depot.
pub(super) fn next_field(situation: &Situation, bad_sites: &BadSites) -> Option<Point> {
    let rules = situation.rules;
    let (depot, gatherer) = (rules.kind(situation.roles.depot?), rules.kind(situation.roles.gatherer?));
    let served = gatherer.speed * f64::from(situation.ticks(SERVED_BEATS));
    let radius = (gatherer.speed * f64::from(situation.ticks(FIELD_BEATS))).max(LEAST_FIELD_RADIUS);
    let ours: Vec<Point> =
        situation.own.iter().filter(|unit| situation.kind(unit).depot).map(|unit| unit.position).collect();
    let guards = |kind: &Kind| kind.is_building() || is_soldier(kind);
    let theirs: Vec<Point> = situation.enemies_where(guards).map(|seen| seen.unit.position).collect();
    let is_free = |at: Point| ours.iter().chain(&theirs).all(|other| other.distance(at) > served);
    let free: Vec<&Unit> = situation.memory.deposits().filter(|deposit| is_free(deposit.position)).collect();
    let least_amount =
        worth(depot) * if ours.is_empty() { 1.0 } else { situation.doctrine.economy.expansion_return };
    let enemy_home = situation.enemy_home();

    let field = |seed: &&Unit| {
        let members = || free.iter().filter(|deposit| deposit.position.distance(seed.position) <= radius);
        let amount: f64 = members().map(|deposit| f64::from(deposit.amount)).sum();
        let middle = centre_of(members().map(|deposit| deposit.position))?;
        if amount < least_amount || bad_sites.any_within(middle, radius) {
            return None;
        }
        let walk = situation.survey.walk(situation.home, middle, radius)?;
        let carry =
            ours.iter().map(|&at| situation.survey.distance(at, middle)).fold(f64::INFINITY, f64::min);
        if carriers(situation, gatherer, amount, carry - radius) * worth(gatherer) < worth(depot) {
            return None;
        }
        let safety = enemy_home.map_or(0.0, |enemy| enemy.distance(middle));
        Some((middle, walk - safety / 2.0 - radius * amount / least_amount.max(amount / 4.0)))
    };
    least(free.iter().filter_map(field), |&(_, remoteness)| remoteness).map(|(middle, _)| middle)
}

/// Whether the enemy lives so far off that a few more gatherers repay their price before he can come.
pub(super) fn is_enemy_distant(situation: &Situation) -> bool {
    situation.roles.gatherer.zip(situation.enemy_home()).is_some_and(|(gatherer, enemy)| {
        let walk = situation.survey.distance(situation.home, enemy) / situation.rules.kind(gatherer).speed;
        walk >= f64::from(situation.ticks(DISTANT_BEATS))
    })
}

/// How many more gatherers it takes to empty a field of `amount` in good time if each load goes `cells` further.
fn carriers(situation: &Situation, gatherer: &Kind, amount: f64, cells: f64) -> f64 {
    let load = gatherer.gathering.as_ref().map_or(1, |gathering| gathering.load.max(1));
    let life = situation.ticks(situation.doctrine.economy.deposit_life_beats);
    amount / f64::from(load) * 2.0 * cells / gatherer.speed / f64::from(life)
}
