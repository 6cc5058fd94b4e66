//! Chooses what to train: the one or two kinds that the forecast rates best for a budget.

use fieldcraft_game::{Kind, KindId};
use fieldcraft_schedule::Item;

use super::books::Books;
use super::tech::{Tech, litter};
use crate::forecast::{Force, OPEN_GROUND, share_on_the_move};
use crate::world::roles::worth;
use crate::world::situation::{Situation, least};

/// The shares of the budget that are tried for the first of two kinds.
const SHARES: [f64; 2] = [0.35, 0.65];
/// What has been seen of the enemy is this much of what is expected; the rest could be anything.
const SEEN_SHARE: f64 = 0.6;
/// Only this many of the most cost-effective kinds are tried, so that large rule sets stay cheap.
const MAX_KINDS: usize = 6;

struct Candidate {
    kind: KindId,
    missing: Vec<Item>,
    /// The share of the horizon that is left once it can be trained.
    time_share: f64,
    range: f64,
    price: f64,
}

impl Candidate {
    /// How many `budget` buys, less the extra makers that it takes to train them in the `horizon`.
    fn affordable(
        &self,
        situation: &Situation,
        (books, tech): (&Books, &Tech),
        budget: f64,
        horizon: f64,
    ) -> f64 {
        let (rules, kind) = (situation.own_rules, situation.own_rules.kind(self.kind));
        let makers = kind.made_by.iter().map(|&maker| Item::Kind(maker));
        let owned: u32 = makers.clone().map(|maker| tech.count(maker)).sum();
        let from_each = horizon / f64::from(kind.build_time.max(1));
        // A maker of workers has better things to do while they are wanted.
        let is_busy = |maker: &Item| {
            situation
                .roles
                .gatherer
                .is_some_and(|it| Item::Kind(it).makers(rules).into_iter().any(|it| Item::Kind(it) == *maker))
        };
        let for_workers = (books.income.wanted.saturating_sub(books.income.gatherers) as f64
            / books.trainable(situation, horizon).max(1.0))
        .min(0.9);
        let busy: u32 = makers.clone().filter(is_busy).map(|maker| tech.count(maker)).sum();
        let can_grow = |&maker: &Item| matches!(maker, Item::Kind(id) if !tech.is_barred(maker) && (!rules.kind(id).depot || owned == 0));
        let maker_share = makers
            .filter(can_grow)
            .map(|maker| books.income.price(maker.cost(rules)))
            .fold(f64::INFINITY, f64::min)
            / from_each;
        let from_owned =
            ((f64::from(owned.max(1)) - for_workers * f64::from(busy)) * from_each).min(budget / self.price);
        let bought = from_owned + (budget - from_owned * self.price) / (self.price + maker_share);
        bought * f64::from(litter(Item::Kind(self.kind), rules))
    }

    /// A soldier who gathers pays back part of its price, while the population has room to grow.
    fn work_bonus(&self, situation: &Situation, books: &Books, tech: &Tech, horizon: f64) -> f64 {
        let (rules, kind) = (situation.own_rules, situation.own_rules.kind(self.kind));
        let incomes = books.income.mines.iter().map(|mine| rules.income(self.kind, mine.kind, mine.cells));
        let income = incomes.sum::<f64>() / books.income.mines.len().max(1) as f64;
        let growth =
            rules.population_cap.map_or(1.0, |cap| (2.0 * tech.room_left() / f64::from(cap.max(1))).min(1.0));
        1.0 + growth * income * horizon / worth(kind)
    }

    /// The forecast is of one pitched fight, but a long weapon also chooses its fights.
    fn range_bonus(&self, situation: &Situation, longest: f64) -> f64 {
        let (settings, share) = (&situation.doctrine.economy, self.range / longest);
        let mobility = situation.rules.kind(self.kind).weapon.as_ref().map_or(0.0, share_on_the_move);
        1.0 + share * (settings.range_bonus_share + settings.kiting_bonus_share * mobility * share)
    }
}

/// How many of which kinds to train with `budget` in `horizon` ticks, dearest first.
pub(super) fn choose(
    situation: &Situation,
    tech: &Tech,
    books: &Books,
    budget: f64,
    horizon: f64,
) -> Vec<(KindId, u32)> {
    let rules = situation.rules;
    let mut candidates = candidates(situation, (books, tech), budget, horizon);
    let longest = candidates.iter().map(|candidate| candidate.range).fold(1e-9, f64::max);
    let enemy = expected_enemy(situation, &candidates, budget);
    candidates.retain(|candidate| !books.opening.is_walled_off || 2.0 * candidate.range + 1e-9 >= longest);
    // Against an enemy that is sure to lose, the forecast would only seek the cheapest shield.
    let best_bonus = candidates.iter().map(|kind| kind.range_bonus(situation, longest)).fold(1.0, f64::max);
    let present = Force::of(rules, situation.soldiers()).with_upgrades(&situation.observation.upgrades);

    let vacant = books
        .income
        .wanted
        .saturating_sub(situation.roles.gatherer.map_or(0, |it| tech.count(Item::Kind(it))) as usize);
    let for_workers = (vacant as f64).min(books.trainable(situation, horizon));
    let room = (tech.room_left() - for_workers).max(tech.room_left() / 2.0);

    let mut mixes: Vec<Vec<(&Candidate, f64)>> = candidates.iter().map(|only| vec![(only, 1.0)]).collect();
    for (index, first) in candidates.iter().enumerate() {
        for second in &candidates[index + 1..] {
            mixes.extend(SHARES.map(|share| vec![(first, share), (second, 1.0 - share)]));
        }
    }
    let rated = mixes.iter().filter_map(|mix| {
        let mut missing: Vec<Item> =
            mix.iter().flat_map(|(candidate, _)| candidate.missing.clone()).collect();
        missing.sort();
        missing.dedup();
        let left =
            budget - missing.iter().map(|product| books.income.price(product.cost(rules))).sum::<f64>();
        let mut force = present.clone();
        let mut counts = Vec::new();
        for &(candidate, share) in mix {
            let kind = rules.kind(candidate.kind);
            let most =
                (share * room / f64::from(kind.population)).min(share * payable(situation, books, kind));
            let most = most.min(tech.holdings.left_of_limit(rules, candidate.kind).into());
            let count = candidate
                .affordable(situation, (books, tech), left * share, horizon)
                .min(most.max(most.ceil().min(1.0).min((room / f64::from(kind.population)).floor())));
            if count < 1.0 {
                return None;
            }
            let bonus = candidate.range_bonus(situation, longest) / best_bonus
                * candidate.work_bonus(situation, books, tech, horizon);
            force.add(candidate.kind, count * candidate.time_share.sqrt() * bonus);
            counts.push((candidate.kind, count as u32));
        }
        Some((counts, force.odds(&enemy, rules, OPEN_GROUND)))
    });
    let mut best = least(rated, |(_, odds)| -odds).map(|(counts, _)| counts).unwrap_or_default();
    best.sort_by(|a, b| worth(rules.kind(b.0)).total_cmp(&worth(rules.kind(a.0))));
    best
}

/// How many of `kind` the scarcest of its resources would pay for.
fn payable(situation: &Situation, books: &Books, kind: &Kind) -> f64 {
    let due = kind.cost.iter().enumerate().filter(|it| *it.1 > 0);
    due.map(|(resource, &due)| books.means(situation, resource) / f64::from(due))
        .fold(f64::INFINITY, f64::min)
}

fn candidates(
    situation: &Situation,
    (books, tech): (&Books, &Tech),
    budget: f64,
    horizon: f64,
) -> Vec<Candidate> {
    let rules = situation.rules;
    let candidate = |&kind: &KindId| {
        let missing = tech.missing(Item::Kind(kind))?;
        let delay: f64 = missing.iter().map(|product| f64::from(product.time(rules))).sum();
        let saving = missing.iter().map(|product| books.income.price(product.cost(rules))).sum::<f64>()
            / budget.max(1.0);
        let price = books.income.price(&situation.own_rules.kind(kind).cost).max(1.0);
        let range = rules.kind(kind).weapon.as_ref()?.range;
        Some(Candidate {
            kind,
            missing,
            time_share: (1.0 - delay / horizon - saving).max(0.05),
            range,
            price,
        })
    };
    let candidates = situation.roles.soldiers.iter().filter_map(candidate);
    let value = |candidate: &Candidate| {
        let kind = rules.kind(candidate.kind);
        let foes = || situation.roles.soldiers.iter().map(|&foe| rules.kind(foe));
        let rate =
            |one: &Kind, other: &Kind| rules.best_weapon(one, None, other).map_or(0.0, |(_, rate)| rate);
        let (dealt, taken) = foes()
            .fold((0.0, 1e-9), |(dealt, taken), foe| (dealt + rate(kind, foe), taken + rate(foe, kind)));
        (dealt * f64::from(kind.hit_points) / taken).sqrt() * candidate.time_share / candidate.price
    };
    let mut rated: Vec<_> = candidates.map(|candidate| (value(&candidate), candidate)).collect();
    rated.sort_by(|a, b| b.0.total_cmp(&a.0));
    rated.into_iter().take(MAX_KINDS).map(|(_, candidate)| candidate).collect()
}

/// An enemy as strong as our army will be, made partly as seen and partly of everything.
fn expected_enemy(situation: &Situation, candidates: &[Candidate], budget: f64) -> Force {
    let rules = situation.rules;
    let size = budget + Force::of(rules, situation.soldiers()).worth(rules);
    let soldiers = situation
        .memory
        .enemies()
        .map(|seen| &seen.unit)
        .filter(|unit| situation.roles.is_soldier(situation.kind(unit)));
    let seen = Force::of(rules, soldiers);
    let seen_worth = seen.worth(rules);
    let seen_share = if seen_worth > 0.0 { SEEN_SHARE } else { 0.0 };
    let mut enemy = seen.scaled(seen_share * size / seen_worth.max(1e-9));
    for candidate in candidates {
        let spent = (1.0 - seen_share) * size / candidates.len() as f64;
        enemy.add(candidate.kind, spent / worth(rules.kind(candidate.kind)));
    }
    enemy
}
