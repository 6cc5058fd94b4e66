//! Chooses the siege engines that an army needs, if the enemy's buildings would hold it up.

use fieldcraft_game::{Kind, KindId};
use fieldcraft_schedule::Item;

use super::income::Income;
use super::tech::Tech;
use crate::judge::Force;
use crate::pick::least;
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// What to train against the toughest building that he must keep, and how many more. Under fog he may have what we have.
///
/// None are wanted while the crew still grows, or if the soldiers that `budget` buys would raze it soon enough.
pub(super) fn choose(
    situation: &Situation,
    income: &Income,
    tech: &Tech,
    budget: f64,
) -> Option<(KindId, u32)> {
    let (rules, settings, roles) = (situation.own_rules, &situation.doctrine.economy, situation.roles);
    if income.hands < situation.doctrine.desires.grown_share * income.wanted as f64 {
        return None;
    }
    let in_the_field =
        || situation.own_where(|kind| roles.is_soldier(kind) && roles.fights_in_the_field(rules, kind));
    let army = Force::of(rules, in_the_field());
    let theirs = situation.enemies_where(|kind| situation.is_vital_building(kind)).map(|seen| &seen.unit);
    let ours = situation.own_where(|kind| rules.fog && situation.is_vital_building(kind));
    let razing = |kind: &Kind| f64::from(kind.hit_points) / army.damage_rate(rules, kind);
    let toughest = least(theirs.chain(ours).map(|unit| situation.kind(unit)), |kind| -razing(kind))?;

    let room: u32 = in_the_field().map(|unit| situation.kind(unit).population).sum();
    let growth = 1.0 + (budget / army.worth(rules)).min(tech.room_left() / f64::from(room.max(1)));
    if room == 0 || razing(toughest) / growth <= f64::from(situation.ticks(settings.siege_beats)) {
        return None;
    }
    let rate = |id: KindId| rules.best_weapon(rules.kind(id), None, toughest).map_or(0.0, |best| best.1);
    let least_yield = settings.siege_ratio * army.damage_rate(rules, toughest) / army.worth(rules);
    let engines = roles
        .soldiers
        .iter()
        .filter(|&&id| rate(id) > 0.0 && rate(id) >= least_yield * worth(rules.kind(id)));
    let wanted_rate = f64::from(toughest.hit_points) / f64::from(situation.ticks(settings.breach_beats));
    let owned_rate: f64 = engines.clone().map(|&id| f64::from(tech.count(Item::Kind(id))) * rate(id)).sum();
    let trains = engines.filter_map(|&id| {
        let (kind, missing) = (rules.kind(id), tech.missing(Item::Kind(id))?);
        let left = settings.siege_share * budget
            - missing.iter().map(|it| income.price(it.cost(rules))).sum::<f64>();
        let count = ((wanted_rate - owned_rate) / rate(id))
            .ceil()
            .min(left / income.price(&kind.cost).max(1.0))
            .min(tech.room_left() / f64::from(kind.population))
            .min(tech.holdings.left_of_limit(rules, id).into())
            .floor();
        let outlay = settings.siege_share * budget - left + count * income.price(&kind.cost);
        (count >= 1.0).then_some((id, count as u32, outlay / (count * rate(id))))
    });
    least(trains, |it| it.2).map(|(id, count, _)| (id, count))
}
