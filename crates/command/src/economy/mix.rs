//! Chooses what to train: the one or two kinds that the forecast rates best for a budget, against what has been scouted.
//!
//! A kind that must wait for a tier is rated by the army that it would make later on. For now it gets only the part of
//! the horizon that is left by then, beside one that need not wait.

use fieldcraft_game::{Kind, KindId};
use fieldcraft_schedule::Item;

use super::books::Books;
use super::tech::Tech;
use crate::judge::{Force, share_on_the_move};
use crate::pick::least;
use crate::world::roles::{reach_of, worth};
use crate::world::situation::Situation;

/// Only this many of the most cost-effective kinds are tried, so that large rule sets stay cheap.
const MOST_KINDS: usize = 6;
/// The shares of the budget that are tried for the second of two kinds.
const SHARES: [f64; 3] = [0.5, 0.2, 0.8];
/// Every pair is rated at the first share that it can have, and this many of the best at the others.
const FINALISTS: usize = 4;

struct Candidate {
    kind: KindId,
    missing: Vec<Item>,
    /// The share of the horizon that is left once it can be trained.
    time_share: f64,
    range: f64,
    price: f64,
}

impl Candidate {
    fn lacks_more_than(&self, other: &Self) -> bool {
        self.missing.iter().any(|need| !other.missing.contains(need))
    }
}

/// Each kind's share of the budget.
type Mix<'a> = Vec<(&'a Candidate, f64)>;

/// What `rate` gives for the best of the mixes, which come by pairs of kinds. A rating is dear, so not all get one.
fn best_of<T>(pairs: &[Vec<Mix>], rate: impl Fn(&Mix) -> Option<(T, f64)>) -> Option<T> {
    let first_rated = pairs.iter().filter_map(|mixes| {
        let mut rest = mixes.iter();
        Some((rest.find_map(&rate)?, rest))
    });
    let mut heats: Vec<_> = first_rated.collect();
    heats.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
    let finals = heats
        .into_iter()
        .take(FINALISTS)
        .flat_map(|(first, rest)| std::iter::once(first).chain(rest.filter_map(&rate)));
    least(finals, |it| -it.1).map(|it| it.0)
}

/// What there is to raise an army with.
pub(super) struct Means<'a> {
    pub situation: &'a Situation<'a>,
    pub books: &'a Books,
    pub tech: &'a Tech<'a>,
    pub budget: f64,
    /// The most of each resource that can be had within the horizon.
    pub supplies: &'a [f64],
    /// In ticks.
    pub horizon: f64,
    /// Whether soldiers are wanted at once, so that no tier is worth waiting for.
    pub is_urgent: bool,
    /// The makers that have all they can do already.
    pub busy: &'a [KindId],
}

impl Means<'_> {
    /// How many of which kinds to train, dearest first.
    pub fn choose(&self) -> Vec<(KindId, u32)> {
        let (situation, rules) = (self.situation, self.situation.rules);
        let mut candidates = self.candidates();
        let enemy = self.expected_enemy(&candidates);
        let longest = candidates.iter().map(|candidate| candidate.range).fold(1e-9, f64::max);
        candidates.retain(|it| !self.books.opening.is_walled_off || 2.0 * it.range + 1e-9 >= longest);
        let fights = |it: &&Candidate| situation.roles.fights_in_the_field(rules, rules.kind(it.kind));
        let soonest = candidates.iter().filter(fights).map(|it| it.time_share).fold(0.0, f64::max);
        let is_open =
            |it: &Candidate| it.time_share >= soonest * (1.0 - situation.doctrine.economy.open_share);
        let most_for = |it: &Candidate| if is_open(it) { 1.0 } else { it.time_share / soonest };
        let mut pairs: Vec<Vec<Mix>> = Vec::new();
        for (index, first) in candidates.iter().enumerate().filter(|it| fights(&it.1) && is_open(it.1)) {
            pairs.push(vec![vec![(first, 1.0)]]);
            for (other, second) in candidates.iter().enumerate() {
                let is_possible = match is_open(second) {
                    true => other > index || !fights(&second),
                    false => !self.is_urgent && SHARES.iter().any(|&share| share <= most_for(second)),
                };
                // Nothing more is begun before the first soldiers can be trained.
                let waits = !first.missing.is_empty() && second.lacks_more_than(first);
                let shares = SHARES
                    .into_iter()
                    .filter(|&share| is_possible && !waits && (share < 0.5 || fights(&second)));
                pairs.push(shares.map(|share| vec![(first, 1.0 - share), (second, share)]).collect());
            }
        }
        // Against an enemy that is sure to lose, the forecast would only seek the cheapest shield.
        let best_bonus = candidates.iter().map(|it| self.range_bonus(it, longest)).fold(1.0, f64::max);
        let present = Force::of(
            rules,
            situation.own_where(|kind| kind.is_mobile() && !situation.roles.is_worker(kind)),
        );
        let rate = |mix: &Mix| {
            let mut for_now = mix.clone();
            if let [first, second] = &mut for_now[..] {
                second.1 = second.1.min(most_for(second.0));
                first.1 = 1.0 - second.1;
            }
            let kinds: Vec<_> = mix.iter().map(|it| it.0.kind).zip(self.counts(&for_now, 1.0)?).collect();
            let mut force = present.clone();
            let later = self.counts(mix, situation.doctrine.economy.tier_price_share)?;
            for (&(candidate, _), count) in mix.iter().zip(later) {
                let bonus = self.range_bonus(candidate, longest) / best_bonus * self.work_bonus(candidate);
                force.add(candidate.kind, count * bonus);
            }
            let is_tier = mix.iter().any(|it| it.0.lacks_more_than(mix[0].0));
            let doubt = if is_tier { situation.doctrine.economy.tier_ratio } else { 1.0 };
            Some((kinds, force.odds(&enemy, situation) / doubt / self.helplessness(&force, &enemy)))
        };
        let Some(mut chosen) = best_of(&pairs, rate) else { return Vec::new() };
        chosen.sort_by(|a, b| worth(rules.kind(b.0)).total_cmp(&worth(rules.kind(a.0))));
        chosen.into_iter().map(|(kind, count)| (kind, count as u32)).collect()
    }

    fn candidate(&self, kind: KindId) -> Option<Candidate> {
        let (rules, income) = (self.situation.own_rules, &self.books.income);
        let has_maker = rules.kind(kind).made_by.iter().any(|maker| !self.busy.contains(maker));
        let missing = self.tech.missing(Item::Kind(kind)).filter(|_| has_maker)?;
        let delay: f64 = missing.iter().map(|product| f64::from(product.time(rules))).sum();
        let saving = missing.iter().map(|product| income.price(product.cost(rules))).sum::<f64>()
            / self.budget.max(1.0);
        let range = rules.kind(kind).weapon.as_ref().map_or(0.0, |weapon| weapon.range);
        let time_share =
            (1.0 - delay / self.horizon - saving).max(0.05 / (1.0 + saving + delay / self.horizon));
        Some(Candidate {
            kind,
            missing,
            time_share,
            range,
            price: income.price(&rules.kind(kind).cost).max(1.0),
        })
    }

    fn candidates(&self) -> Vec<Candidate> {
        let (rules, roles) = (self.situation.own_rules, self.situation.roles);
        let value = |candidate: &Candidate| {
            let kind = rules.kind(candidate.kind);
            let rate =
                |one: &Kind, other: &Kind| rules.best_weapon(one, None, other).map_or(0.0, |(_, rate)| rate);
            let foes = roles.soldiers.iter().map(|&foe| rules.kind(foe));
            let (dealt, taken) = foes
                .fold((0.0, 1e-9), |(dealt, taken), foe| (dealt + rate(kind, foe), taken + rate(foe, kind)));
            let range = 1.0 + reach_of(kind, None) / roles.span;
            (dealt * f64::from(kind.hit_points) / taken).sqrt() * range * candidate.time_share
                / candidate.price
        };
        let soldiers = roles.soldiers.iter().filter(|&&id| roles.fights_in_the_field(rules, rules.kind(id)));
        let mut rated: Vec<_> =
            soldiers.filter_map(|&id| self.candidate(id)).map(|it| (value(&it), it)).collect();
        rated.sort_by(|a, b| b.0.total_cmp(&a.0));
        let healers = rules
            .all_kinds()
            .filter(|(_, it)| it.is_mobile() && it.healing.is_some() && !roles.is_soldier(it));
        let healer = healers.filter(|it| !it.1.made_by.is_empty()).find_map(|(id, _)| self.candidate(id));
        rated.into_iter().take(MOST_KINDS).map(|(_, candidate)| candidate).chain(healer).collect()
    }

    /// 1, and more for the share of `enemy` that `force` has too little to hit with. That part wins in the end by itself.
    fn helplessness(&self, force: &Force, enemy: &Force) -> f64 {
        let rules = self.situation.rules;
        let share = |side: &Force, (kind, count): (KindId, f64)| {
            count * worth(rules.kind(kind)) / side.worth(rules).max(1.0)
        };
        let unanswered = |foe: (KindId, f64)| {
            let can_hit =
                |it: &(KindId, f64)| rules.best_weapon(rules.kind(it.0), None, rules.kind(foe.0)).is_some();
            (share(enemy, foe) - force.kinds().filter(can_hit).map(|it| share(force, it)).sum::<f64>() / 2.0)
                .max(0.0)
        };
        let has_gap = |foe: &(KindId, f64)| {
            force.kinds().any(|it| {
                rules.best_weapon(rules.kind(it.0), None, rules.kind(foe.0)).is_none()
                    && rules.kind(it.0).weapon.is_some()
            })
        };
        1.0 + self.situation.doctrine.economy.helpless_weight
            * enemy.kinds().filter(has_gap).map(unanswered).sum::<f64>()
    }

    /// The room under the cap that workers leave.
    fn room(&self) -> f64 {
        let Self { situation, books, tech, .. } = self;
        let workers = situation.roles.gatherer.map_or(0, |it| tech.count(Item::Kind(it))) as usize;
        let for_workers = (books.income.wanted.saturating_sub(workers) as f64)
            .min(books.trainable(situation, self.horizon));
        (tech.room_left() - for_workers).max(tech.room_left() / 2.0)
    }

    /// How many of each kind in `mix` its share buys. `None` if that is none of one.
    ///
    /// What the first kind lacks is paid for in full, and only `tier_share` of what more the second lacks.
    fn counts(&self, mix: &[(&Candidate, f64)], tier_share: f64) -> Option<Vec<f64>> {
        let (rules, room) = (self.situation.own_rules, self.room());
        let mut missing: Vec<Item> =
            mix.iter().flat_map(|(candidate, _)| candidate.missing.clone()).collect();
        missing.sort();
        missing.dedup();
        let price = |need: &Item| {
            let share = if mix[0].0.missing.contains(need) { 1.0 } else { tier_share };
            share * self.books.income.price(need.cost(rules))
        };
        let left = self.budget - missing.iter().map(price).sum::<f64>();
        let bill = self.bill(mix, left);
        let count = |&(candidate, share): &(&Candidate, f64)| {
            let (kind, limit) =
                (rules.kind(candidate.kind), self.tech.holdings.left_of_limit(rules, candidate.kind));
            let places = room / f64::from(kind.population);
            let most = (share * places.min(self.payable(kind))).min(limit.into());
            let needed = (0..kind.cost.len()).filter(|&resource| kind.cost[resource] > 0);
            let supplied = needed.map(|it| self.supplies[it] / bill[it].max(1.0)).fold(1.0, f64::min);
            let count = self
                .affordable(candidate, left * share * supplied)
                .min(most.max(most.ceil().min(1.0).min(places.floor())));
            // A first soldier is wanted however long it takes to pay for.
            let count =
                if mix.len() == 1 && most >= 1.0 && self.busy.is_empty() { count.max(1.0) } else { count };
            (count >= 1.0).then_some(count)
        };
        let counts: Vec<f64> = mix.iter().map(count).collect::<Option<_>>()?;
        let taken = mix
            .iter()
            .zip(&counts)
            .map(|(it, count)| count.floor() * f64::from(rules.kind(it.0.kind).population));
        (taken.sum::<f64>() <= self.tech.room_left()).then_some(counts)
    }

    /// What `mix` would take of each resource, if it spent the whole of `budget`.
    fn bill(&self, mix: &[(&Candidate, f64)], budget: f64) -> Vec<f64> {
        let mut bill = vec![0.0; self.supplies.len()];
        for (candidate, share) in mix {
            let dues = bill.iter_mut().zip(&self.situation.own_rules.kind(candidate.kind).cost);
            dues.for_each(|(sum, &due)| *sum += f64::from(due) * share * budget / candidate.price);
        }
        bill
    }

    /// How many of `kind` the scarcest of its resources would pay for.
    fn payable(&self, kind: &Kind) -> f64 {
        let due = kind.cost.iter().enumerate().filter(|it| *it.1 > 0);
        due.map(|(resource, &due)| self.books.means(self.situation, resource) / f64::from(due))
            .fold(f64::INFINITY, f64::min)
    }

    /// How many `budget` buys, less the extra makers that it takes to train them within the horizon.
    fn affordable(&self, candidate: &Candidate, budget: f64) -> f64 {
        let Self { situation, books, tech, horizon, .. } = *self;
        let (rules, kind) = (situation.own_rules, situation.own_rules.kind(candidate.kind));
        let count = |makers: &mut dyn Iterator<Item = &KindId>| {
            f64::from(makers.map(|&it| tech.count(Item::Kind(it))).sum::<u32>())
        };
        let (owned, from_each) =
            (count(&mut kind.made_by.iter()), horizon / f64::from(kind.build_time.max(1)));
        // A maker of workers has better things to do while they are wanted.
        let trains_workers = |maker: &&KindId| {
            situation.roles.gatherer.is_some_and(|it| rules.kind(it).made_by.contains(maker))
        };
        let vacant = books.income.wanted.saturating_sub(books.income.gatherers) as f64;
        let busy = (vacant / books.trainable(situation, horizon).max(1.0)).min(0.9)
            * count(&mut kind.made_by.iter().filter(trains_workers));
        let can_grow = |id: &&KindId| !tech.is_barred(Item::Kind(**id));
        let maker_prices =
            kind.made_by.iter().filter(can_grow).map(|&maker| books.income.price(&rules.kind(maker).cost));
        let maker_share = maker_prices.fold(f64::INFINITY, f64::min) / from_each;
        let from_owned = ((owned.max(1.0) - busy) * from_each).min(budget / candidate.price);
        let bought = from_owned + (budget - from_owned * candidate.price) / (candidate.price + maker_share);
        bought * f64::from(Item::Kind(candidate.kind).litter(rules))
    }

    /// A soldier who gathers pays back part of its price, while the population has room to grow.
    fn work_bonus(&self, candidate: &Candidate) -> f64 {
        let (rules, mines) = (self.situation.own_rules, &self.books.income.mines);
        let income =
            mines.iter().map(|mine| rules.income(candidate.kind, mine.kind, mine.cells)).sum::<f64>()
                / mines.len().max(1) as f64;
        let growth = rules
            .population_cap
            .map_or(1.0, |cap| (2.0 * self.tech.room_left() / f64::from(cap.max(1))).min(1.0));
        1.0 + self.situation.doctrine.economy.work_bonus_share * growth * income * self.horizon
            / worth(rules.kind(candidate.kind))
    }

    /// The forecast is of one pitched fight, but a long weapon also chooses its fights. Beyond a span, it can only
    /// go where its escort does.
    fn range_bonus(&self, candidate: &Candidate, longest: f64) -> f64 {
        let Situation { doctrine, rules, skills, roles, .. } = self.situation;
        let share = candidate.range.min(roles.span) / longest.min(roles.span);
        let weapon = rules.kind(candidate.kind).weapon.as_ref().filter(|_| skills.kites);
        let mobility = weapon.map_or(0.0, share_on_the_move);
        1.0 + share
            * (doctrine.economy.range_bonus_share + doctrine.economy.kiting_bonus_share * mobility * share)
    }

    /// An enemy as strong as our army will be, made partly as scouted and partly of all that is soon to be had.
    fn expected_enemy(&self, candidates: &[Candidate]) -> Force {
        let (situation, rules) = (self.situation, self.situation.rules);
        let fighters = || candidates.iter().filter(|it| situation.roles.is_soldier(rules.kind(it.kind)));
        let most = fighters()
            .map(|it| self.room() * worth(rules.kind(it.kind)) / f64::from(rules.kind(it.kind).population));
        let size = self.budget.min(most.fold(0.0, f64::max)).max(0.0)
            + Force::of(rules, situation.soldiers()).worth(rules)
            + 1.0;
        let seen = Force::of(rules, situation.remembered_enemy_soldiers()).packed();
        let seen_worth = seen.worth(rules);
        let seen_share = if seen_worth > 0.0 {
            situation.doctrine.economy.scouted_share.max(seen_worth / (seen_worth + size / 4.0)).min(1.0)
        } else {
            0.0
        };
        let mut enemy = seen.scaled(seen_share * size / seen_worth.max(1e-9));
        let likelihood = |it: &Candidate| it.time_share + situation.doctrine.economy.surprise_share;
        let all: f64 = fighters().map(likelihood).sum();
        for candidate in fighters() {
            enemy.add(
                candidate.kind,
                (1.0 - seen_share) * size * likelihood(candidate) / all / worth(rules.kind(candidate.kind)),
            );
        }
        enemy
    }
}
