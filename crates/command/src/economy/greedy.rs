//! The build order with no plan: houses, gatherers, fields and depots as they are needed, then what the goal lacks,
//! and another maker when stock piles up.

use fieldcraft_game::KindId;
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;

use super::books::Books;
use super::jobs::Jobs;
use super::ledger::Ledger;
use super::tech::Tech;
use super::work::{Making, Work, is_unit};
use super::{Goal, expansion, ground, patches};
use crate::blackboard::Blackboard;
use crate::journal::Decision;
use crate::pick::least;
use crate::sites::BadSites;
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// The most units of a kind that it looks ahead to.
const MOST_AHEAD: u32 = 8;

/// Something to make, and why.
pub(super) type Want = (Making, String);

/// What to make next, most pressing first. With `open_ended`, it also grows the economy beyond what the goal names.
pub(super) fn wants(
    situation: &Situation,
    goal: &Goal,
    open_ended: bool,
    (books, shares): (&Books, &[f64]),
    jobs: &Jobs,
    bad_sites: &BadSites,
) -> Vec<Want> {
    let (rules, mut tech) = (situation.own_rules, Tech::new(situation, jobs, &books.barred));
    let mut first: Vec<(Item, u32, Point, &str)> = Vec::new();
    first
        .extend(house(situation, &tech, jobs).map(|it| (Item::Kind(it), 1, situation.home, "room is short")));
    if let Some(worker) = situation.roles.gatherer.map(Item::Kind).filter(|_| open_ended) {
        let lacking = (books.income.wanted as u32).saturating_sub(tech.count(worker));
        first.push((worker, lacking, situation.home, "there are places to gather at"));
    }
    for resource in (0..shares.len()).filter(|_| !goal.fewest_steps) {
        let place = place_to_gather(situation, books, &tech, (resource, shares[resource]), jobs, bad_sites);
        first.extend(place.map(|(kind, at)| (Item::Kind(kind), 1, at, "gatherers lack a good place")));
    }
    let site =
        |item| goal.site.filter(|&(kind, _)| Item::Kind(kind) == item).map_or(situation.home, |(_, at)| at);
    let lacks = |&(item, total): &(Item, u32)| {
        (item, total.saturating_sub(tech.count(item)), site(item), "there are too few")
    };
    let (mut wants, mut later) = (Vec::new(), Vec::new());
    for (item, count, near, why) in
        first.into_iter().chain(goal.products.iter().map(lacks).collect::<Vec<_>>())
    {
        let Some(missing) = tech.missing(item).filter(|_| count > 0) else { continue };
        for need in missing {
            wants.push((Making::one(need, situation.home), format!("{} needs it first", item.name(rules))));
            tech.add(need, 1);
        }
        wants.push((Making::one(item, near), why.to_owned()));
        later.extend(
            (1..count.min(MOST_AHEAD)).map(|index| (index, (Making::one(item, near), why.to_owned()))),
        );
    }
    later.sort_by_key(|&(index, _)| index);
    wants.extend(later.into_iter().map(|(_, want)| want));
    wants
}

/// Starts what it can of `wants`, and gives what that was. If it `adds_makers`, it does so with any stock to spare.
pub(super) fn dispatch(
    situation: &Situation,
    wants: &mut Vec<Want>,
    adds_makers: bool,
    ledger: &mut Ledger,
    jobs: &mut Jobs,
    board: &mut Blackboard,
) -> Vec<Making> {
    let (rules, mut started, mut refused) = (situation.rules, Vec::new(), Vec::new());
    let mut start = |making: Making, why: &str, ledger: &mut Ledger, jobs: &mut Jobs| {
        let Some(grant) = ledger.request(situation, (Work::Make(making), 0), jobs, board) else {
            return false;
        };
        let what =
            format!("Has {} {} {}", situation.kind(grant.unit).name, grant.unit.id, grant.work.label(rules));
        board
            .decide(Decision::Begin, what, why)
            .about([grant.unit.id])
            .at(grant.site.unwrap_or(grant.unit.position));
        jobs.start(situation, grant, None, board);
        started.push(making);
        true
    };
    wants.retain(|(making, why)| {
        let is_started = !refused.contains(&making.item) && start(*making, why, ledger, jobs);
        refused.extend((!is_started).then_some(making.item));
        !is_started
    });
    refused.sort_unstable();
    refused.dedup();
    for unit in refused.into_iter().filter(|&item| adds_makers && is_unit(item, rules)) {
        let is_trainer =
            |&id: &KindId| rules.kind(id).is_building() && !rules.kind(id).depot && situation.count(id) > 0;
        let Some(maker) = unit.makers(rules).into_iter().find(is_trainer) else { continue };
        let making = Making::one(Item::Kind(maker), situation.home);
        let rising = jobs.plots().filter(|it| it.0 == maker).count();
        if rising <= situation.count(maker) / 2
            && ledger.allows(Making::one(unit, situation.home))
            && ledger.covers(making, 0)
        {
            start(making, "stock is piling up", ledger, jobs);
        }
    }
    started
}

/// The best house, if the makers would fill the room that there is before one could be built.
fn house(situation: &Situation, tech: &Tech, jobs: &Jobs) -> Option<KindId> {
    let rules = situation.own_rules;
    let population = tech.holdings.population(rules).filter(|it| Some(it.room) != rules.population_cap)?;
    let houses = rules
        .all_kinds()
        .filter(|&(id, kind)| kind.housing > kind.population && tech.missing(Item::Kind(id)).is_some());
    let (id, house) = least(houses, |(_, kind)| worth(kind) / f64::from(kind.housing))?;
    let pace = |item: Item| {
        if let Item::Kind(it) = item {
            f64::from(rules.kind(it).population) / f64::from(item.time(rules).max(1))
        } else {
            0.0
        }
    };
    let growth: f64 = jobs.iter().filter_map(|job| job.work.item()).map(pace).sum();
    let largest = situation.roles.soldiers.iter().map(|&it| rules.kind(it).population).max().unwrap_or(1);
    (f64::from(population.free()) < 1.5 * growth * f64::from(house.build_time) + f64::from(largest))
        .then_some(id)
}

/// A field or a depot, if those who should gather a resource would otherwise have far to walk.
fn place_to_gather(
    situation: &Situation,
    books: &Books,
    tech: &Tech,
    (resource, share): (usize, f64),
    jobs: &Jobs,
    bad_sites: &BadSites,
) -> Option<(KindId, Point)> {
    let (rules, income, radius) = (situation.own_rules, &books.income, patches::radius(situation));
    let is_coming = |kind: KindId| {
        rules.kind(kind).accepts(resource)
            || [income.farms[resource], income.earners[resource]].contains(&Some(kind))
    };
    let near = income.mines.iter().filter(|mine| mine.resource == resource && mine.cells <= 1.5 * radius);
    if near.map(|mine| (2.0 * mine.useful_seats).min(mine.seats as f64)).sum::<f64>() + 1.0
        >= share * income.hands
        || jobs.plots().any(|it| is_coming(it.0))
    {
        return None;
    }
    let depot_by = |patch: &patches::Patch| {
        let is_good = |&id: &KindId| {
            let kind = rules.kind(id);
            patch.amount >= situation.doctrine.economy.expansion_return * worth(kind)
                && tech.is_open(Item::Kind(id))
                && ground::may_invest_in(situation, books, kind)
        };
        Some((
            least(expansion::depots_for(situation, patch, bad_sites).into_iter().filter(is_good), |&id| {
                worth(rules.kind(id))
            })?,
            patch.middle,
        ))
    };
    let farm = income.farms[resource].map(|farm| (farm, situation.home));
    let earner = income.earners[resource]
        .filter(|_| share > 0.5 / income.rates.len() as f64)
        .map(|it| (it, situation.home));
    farm.or_else(|| income.patches.iter().filter(|patch| patch.resource == resource).find_map(depot_by))
        .or(earner)
}
