//! Proves, where that is easy, that no plan reaches a goal.

use fieldcraft_game::Stat;

use crate::model::{Model, NEVER};
use crate::problem::{Goal, Item, ScheduleError};

pub(crate) fn refute(model: &Model) -> Result<(), ScheduleError> {
    let (rules, Goal::Have(wanted)) = (&model.rules, &model.goal) else { return Ok(()) };
    let impossible = |cause: String| Err(ScheduleError::Impossible(cause));
    let is_fixed =
        |stat| rules.upgrades.iter().flat_map(|upgrade| &upgrade.changes).all(|change| change.stat != stat);
    let (mut room, mut due) = (0u64, vec![0u64; rules.resources.len()]);
    for (index, offer) in
        model.offers.iter().enumerate().filter(|it| wanted.iter().any(|goal| goal.0 == it.1.item))
    {
        let (name, count) = (offer.item.name(rules), model.wanted[index] as u32);
        let mut lacking = count.saturating_sub(model.at_start(offer.item));
        if lacking > 0 && offer.tier == NEVER {
            return impossible(format!("nothing that the player has leads to {name}"));
        }
        if let Item::Kind(kind) = offer.item {
            let kind = rules.kind(kind);
            if let Some(limit) = kind
                .limit
                .filter(|it| lacking > 0 && it.for_each.is_none() && it.most < count && is_fixed(Stat::Limit))
            {
                return impossible(format!("a player may have at most {} of {name}", limit.most));
            }
            room += if lacking > 0 { u64::from(kind.population) * u64::from(count) } else { 0 };
            lacking = lacking.div_ceil(kind.siblings.saturating_add(1));
        }
        due.iter_mut()
            .zip(model.cost(offer.item))
            .for_each(|(due, &it)| *due += u64::from(it) * u64::from(lacking));
    }
    if let Some(cap) = rules.population_cap.filter(|&cap| room > cap.into() && is_fixed(Stat::Population)) {
        return impossible(format!("it takes room for {room}, and the cap is {cap}"));
    }
    for (resource, name) in rules.resources.iter().enumerate().filter(|_| is_fixed(Stat::Cost)) {
        let is_earned = rules.kinds.iter().any(|kind| kind.income.get(resource).is_some_and(|&it| it > 0.0));
        let sources = model.sources.iter().filter(|source| source.resource == resource);
        let held: Option<u64> = sources.map(|source| source.patch?.amount.map(u64::from)).sum();
        let most = held.map(|held| held + u64::from(model.state.stock.get(resource).copied().unwrap_or(0)));
        if let Some(most) = most.filter(|&most| !is_earned && most < due[resource]) {
            return impossible(format!("it takes {} {name}, and there is only {most}", due[resource]));
        }
    }
    Ok(())
}
