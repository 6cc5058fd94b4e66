//! The terms on which the scheduler works: what we have, what it may add, and what counts beside the end.

use fieldcraft_game::{KindId, Tick};
use fieldcraft_schedule::{Item, Outlook, State};

use super::Means;
use crate::blackboard::Blackboard;
use crate::desires::Desire;
use crate::economy::books::Books;
use crate::economy::tech::Tech;
use crate::economy::work::{Work, all_items, is_unit};
use crate::economy::{Goal, ground};
use crate::roster::Owner;
use crate::world::roles::{is_gatherer, short_walk};
use crate::world::situation::Situation;

/// The way to a building site is about this many half widths of a depot, and that to a deposit beside one half of one.
const SITE_WALKS: f64 = 2.5;

pub(super) fn state_of(situation: &Situation, means: &Means, board: &Blackboard) -> State {
    let rules = situation.rules;
    let (mut have, mut away) = (vec![0; rules.kinds.len()], vec![0; rules.kinds.len()]);
    let (mut stock, mut unsettled) = (means.jobs.free_stock(situation), 0);
    for unit in situation.own_where(|_| true) {
        have[unit.kind.0] += 1;
        if is_gatherer(situation.kind(unit)) {
            let is_working =
                matches!(board.roster.owner(unit.id), None | Some(Owner::Gathering | Owner::Job));
            away[unit.kind.0] += u32::from(!is_working);
            unsettled += u32::from(is_working && means.unsettled.contains(&unit.id));
        }
    }
    let grounds = rules.kinds.iter().flat_map(|kind| &kind.site.on).collect::<Vec<_>>();
    situation.deposits.iter().filter(|it| grounds.contains(&&it.kind)).for_each(|it| have[it.kind.0] += 1);
    stock.iter_mut().for_each(|amount| *amount = amount.max(0.0));
    let counted = |counts: Vec<u32>| {
        counts.into_iter().enumerate().filter(|it| it.1 > 0).map(|(id, count)| (KindId(id), count))
    };
    let upgrades = situation.observation.upgrades.iter().map(|&upgrade| (Item::Upgrade(upgrade), 1));
    let have = counted(have).map(|(kind, count)| (Item::Kind(kind), count)).chain(upgrades);
    let mut state = State::new(stock.into_iter().map(|amount| amount as u32).collect(), have.collect());
    (state.unsettled, state.settling_time) = (unsettled, settling_time(situation, means.books));
    state.under_way = means.jobs.under_way(situation);
    (state.away, state.waste, state.walk) =
        (counted(away).collect(), means.books.waste(situation), Some(short_walk(rules) / 2.0));
    state.site_walk = Some(SITE_WALKS * short_walk(rules));
    state
}

/// The walk to a usual deposit, and half the time that a load takes.
fn settling_time(situation: &Situation, books: &Books) -> Tick {
    let Some(worker) = situation.roles.gatherer.map(|id| situation.own_rules.kind(id)) else { return 0 };
    let load = worker.gathering.as_ref().filter(|it| !it.straight_to_stock).map_or(0, |it| it.load);
    let rate = books.income.rates.iter().sum::<f64>() / books.income.rates.len().max(1) as f64;
    (2.0 * short_walk(situation.rules) / worker.speed + f64::from(load) / 2.0 / rate.max(1e-9)).min(1e6)
        as Tick
}

/// How many the scheduler may come to have of each thing that it must not add freely.
pub(super) fn limits(
    situation: &Situation,
    means: &Means,
    goal: &Goal,
    (tech, planned): (&Tech, &Tech),
    works: &[Work],
) -> Vec<(Item, u32)> {
    let (rules, roles, books) = (situation.own_rules, situation.roles, means.books);
    // A large crew can spare gatherers for a new base, so it trains none ahead of it.
    let expands = (goal.site.is_some() || books.field.is_none()) && books.must_move_on(situation).is_none();
    let workers: u32 =
        rules.all_kinds().filter(|it| roles.is_worker(it.1)).map(|it| planned.count(Item::Kind(it.0))).sum();
    let vacant =
        ((if expands { books.prospect } else { books.income.wanted }) as u32).saturating_sub(workers);
    let training = |maker: KindId| {
        let made = works
            .iter()
            .filter_map(|work| work.item())
            .filter(|&it| is_unit(it, rules) && it.makers(rules).contains(&maker));
        made.map(|item| f64::from(item.time(rules))).sum::<f64>()
    };
    let is_sole_trainer = |maker: KindId| {
        let mut wanted =
            roles.soldiers.iter().filter(|&&id| goal.products.iter().any(|it| it.0 == Item::Kind(id)));
        wanted.any(|&id| rules.kind(id).made_by == [maker])
    };
    let limit = |item: Item| {
        let has = planned.count(item);
        let Item::Kind(id) = item else { return (tech.is_barred(item) || goal.fewest_steps).then_some(has) };
        let kind = rules.kind(id);
        match () {
            () if tech.is_barred(item) => Some(has),
            () if goal.fewest_steps && kind.housing > kind.population => None,
            () if goal.fewest_steps => Some(has),
            () if roles.is_worker(kind) => Some(has + vacant),
            () if kind.is_mobile() => (kind.housing == 0).then_some(has),
            // In a war, more makers would only stand idle once these units are made.
            () if means.horizon.is_some()
                && planned.room_left() > f64::from(vacant) + 4.0
                && !kind.depot
                && kind.housing == 0
                && training(id) > 0.0 =>
            {
                Some(has.max(
                    (training(id) / situation.long_ticks(situation.doctrine.economy.maker_work_beats)).round()
                        as u32,
                ))
            }
            () if kind.depot && !is_sole_trainer(id) && !ground::may_invest_in(situation, books, kind) => {
                Some(has)
            }
            () => None,
        }
    };
    all_items(rules).filter_map(|item| Some((item, limit(item)?))).take(1000).collect()
}

pub(super) fn outlook(situation: &Situation, means: &Means, goal: &Goal) -> Outlook {
    let (settings, mut outlook) = (&situation.doctrine.economy, Outlook::default());
    let Some(horizon) = means.horizon else {
        outlook.haste = situation.doctrine.economy.least_haste;
        return outlook;
    };
    (outlook.haste, outlook.foresight, outlook.readiness) =
        (settings.haste, settings.foresight, settings.readiness);
    (outlook.horizon, outlook.defenders) = (horizon as Tick, situation.roles.soldiers.clone());
    let is_pressing = |item| match goal.desire_for(Some(item)) {
        Some(Desire::Butter) => means.books.opening.militia_crew.is_none(),
        desire => desire == Some(Desire::Attack),
    };
    // What a base, an upgrade or siege is for lies outside the scheduler's sums, so it would put them off for ever.
    outlook.urgent = goal
        .products
        .iter()
        .map(|it| it.0)
        .filter(|&item| !is_unit(item, situation.rules) || is_pressing(item))
        .collect();
    outlook.due =
        means.books.opening.still_due(situation, means.jobs).iter().map(|&due| due as Tick).collect();
    outlook
}
