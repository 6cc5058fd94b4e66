//! Chooses what to train: the one or two kinds that the forecast rates best for a budget.

use fieldcraft_game::KindId;

use super::jobs::Jobs;
use super::opening::Opening;
use super::product::Product;
use crate::forecast::{Force, OPEN_GROUND, share_on_the_move};
use crate::roles::{is_soldier, worth};
use crate::situation::{Situation, least};

/// The shares of the budget that are tried for the first of two kinds.
const SHARES: [f64; 2] = [0.35, 0.65];
/// What has been seen of the enemy is this much of what is expected; the rest could be anything.
const SEEN_SHARE: f64 = 0.6;
/// Only this many of the most cost-effective kinds are tried, so that large rule sets stay cheap.
const MAX_KINDS: usize = 6;

struct Candidate {
    kind: KindId,
    missing: Vec<Product>,
    /// The share of the horizon that is left once it can be trained.
    time_share: f64,
    range: f64,
}

impl Candidate {
    /// How many `budget` buys, less the extra makers that it takes to train them in the `horizon`.
    fn affordable(&self, situation: &Situation, jobs: &Jobs, budget: f64, horizon: f64) -> f64 {
        let (rules, kind) = (situation.rules, situation.rules.kind(self.kind));
        let makers = kind.made_by.iter().map(|&maker| Product::Kind(maker));
        let owned: u32 = makers.clone().map(|maker| jobs.with_owned(situation, maker)).sum();
        let from_each = horizon / f64::from(kind.build_time.max(1));
        let maker_share = makers.map(|maker| maker.worth(rules)).fold(f64::INFINITY, f64::min) / from_each;
        let from_owned = (f64::from(owned.max(1)) * from_each).min(budget / worth(kind));
        from_owned + (budget - from_owned * worth(kind)) / (worth(kind) + maker_share)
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
    jobs: &Jobs,
    opening: &Opening,
    budget: f64,
    horizon: f64,
) -> Vec<(KindId, u32)> {
    let rules = situation.rules;
    let mut candidates = candidates(situation, jobs, horizon);
    let longest = candidates.iter().map(|candidate| candidate.range).fold(1e-9, f64::max);
    let enemy = expected_enemy(situation, &candidates, budget);
    candidates.retain(|candidate| !opening.is_walled_off || 2.0 * candidate.range + 1e-9 >= longest);
    // Against an enemy that is sure to lose, the forecast would only seek the cheapest shield.
    let best_bonus = candidates.iter().map(|kind| kind.range_bonus(situation, longest)).fold(1.0, f64::max);
    let present =
        Force::of(rules, situation.own_where(is_soldier)).with_upgrades(&situation.observation.upgrades);

    let mut mixes: Vec<Vec<(&Candidate, f64)>> = candidates.iter().map(|only| vec![(only, 1.0)]).collect();
    for (index, first) in candidates.iter().enumerate() {
        for second in &candidates[index + 1..] {
            mixes.extend(SHARES.map(|share| vec![(first, share), (second, 1.0 - share)]));
        }
    }
    let rated = mixes.iter().filter_map(|mix| {
        let mut missing: Vec<Product> =
            mix.iter().flat_map(|(candidate, _)| candidate.missing.clone()).collect();
        missing.sort();
        missing.dedup();
        let left = budget - missing.iter().map(|product| product.worth(rules)).sum::<f64>();
        let mut force = present.clone();
        let mut counts = Vec::new();
        for &(candidate, share) in mix {
            let count = candidate.affordable(situation, jobs, left * share, horizon);
            if count < 1.0 {
                return None;
            }
            let bonus = candidate.range_bonus(situation, longest) / best_bonus;
            force.add(candidate.kind, count * candidate.time_share.sqrt() * bonus);
            counts.push((candidate.kind, count as u32));
        }
        Some((counts, force.odds(&enemy, rules, OPEN_GROUND)))
    });
    let mut best = least(rated, |(_, odds)| -odds).map(|(counts, _)| counts).unwrap_or_default();
    best.sort_by(|a, b| worth(rules.kind(b.0)).total_cmp(&worth(rules.kind(a.0))));
    best
}

fn candidates(situation: &Situation, jobs: &Jobs, horizon: f64) -> Vec<Candidate> {
    let rules = situation.rules;
    let candidate = |&kind: &KindId| {
        let missing = Product::Kind(kind).missing(rules, &|need| jobs.with_owned(situation, need) > 0)?;
        let delay: f64 = missing.iter().map(|product| f64::from(product.time(rules))).sum();
        let range = rules.kind(kind).weapon.as_ref()?.range;
        Some(Candidate { kind, missing, time_share: (1.0 - delay / horizon).max(0.05), range })
    };
    let mut candidates: Vec<Candidate> = situation.roles.soldiers.iter().filter_map(candidate).collect();
    let value = |candidate: &Candidate| {
        let kind = rules.kind(candidate.kind);
        kind.weapon.as_ref().map_or(0.0, |weapon| weapon.damage_rate() * f64::from(kind.hit_points)).sqrt()
            / worth(kind)
    };
    candidates.sort_by(|a, b| value(b).total_cmp(&value(a)));
    candidates.truncate(MAX_KINDS);
    candidates
}

/// An enemy as strong as our army will be, made partly as seen and partly of everything.
fn expected_enemy(situation: &Situation, candidates: &[Candidate], budget: f64) -> Force {
    let rules = situation.rules;
    let size = budget + Force::of(rules, situation.own_where(is_soldier)).worth(rules);
    let soldiers =
        situation.memory.enemies().map(|seen| &seen.unit).filter(|unit| is_soldier(situation.kind(unit)));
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
