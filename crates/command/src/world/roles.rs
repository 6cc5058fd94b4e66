//! What each kind is for, worked out from the numbers in the rules.

use fieldcraft_game::{Kind, KindId, Rules};
use serde::{Deserialize, Serialize};

/// In a game where nothing is trained, a beat is the time that the fastest unit takes to walk this many bodies.
const BEAT_BODIES: f64 = 32.0;
/// A span is at least this many bodies.
const LEAST_SPAN: f64 = 3.0;
/// Of every so many armed kinds, the one of longest reach is a rarity, such as a catapult, and does not set the span.
const OUTRANGING_ONE_IN: usize = 10;
/// A weapon is ranged if it reaches over this many of its bearer's like.
const RANGED_RANKS: f64 = 2.5;
/// A gatherer pays for itself within this many of the economy's beats.
const PAYBACK_BEATS: f64 = 6.0;
/// A gatherer is a soldier too if its hit points times its damage are this many times the cheapest gatherer's.
const SOLDIER_STRENGTH: f64 = 1.8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Roles {
    /// The doctrine's unit of time, in ticks.
    pub beat: f64,
    /// The same for the economy's long views. It is longer where gatherers are slow to pay for themselves.
    pub long_beat: f64,
    /// The worker: the least warlike of the cheap kinds that gather.
    pub gatherer: Option<KindId>,
    /// The kinds that can be made and that are for fighting, though they may gather too.
    pub soldiers: Vec<KindId>,
    /// The cheapest building that is good for nothing but to stand in the way.
    pub wall: Option<KindId>,
    /// The radius of the widest walker that a player can own, in cells.
    pub widest: f64,
    /// The doctrine's units of length, in cells: the width of the narrowest walker, and the longest usual reach.
    pub body: f64,
    pub span: f64,
    /// By kind, whether it makes something.
    pub is_maker: Vec<bool>,
    /// The strength above which a gatherer is a soldier.
    civilian_strength: f64,
}

impl Roles {
    pub fn new(rules: &Rules) -> Self {
        let gatherers = rules.all_kinds().filter(|(_, kind)| is_gatherer(kind));
        let rank = |kind: &Kind| (kind.made_by.is_empty(), worth(kind) as u64);
        let cheapest = gatherers.clone().map(|(_, kind)| rank(kind)).min().unwrap_or_default();
        // A soldier who gathers may cost less than a worker does.
        let cheap = gatherers.filter(|(_, kind)| rank(kind) <= (cheapest.0, cheapest.1.saturating_mul(2)));
        let gatherer =
            cheap.min_by(|a, b| strength(a.1).total_cmp(&strength(b.1)).then(rank(a.1).cmp(&rank(b.1))));
        let is_any_made = rules.kinds.iter().any(|kind| kind.is_mobile() && !kind.made_by.is_empty());
        let is_ours = |kind: &&Kind| kind.deposit.is_none() && !(is_any_made && kind.made_by.is_empty());
        let mobile = || rules.kinds.iter().filter(|kind| kind.is_mobile()).filter(is_ours);
        let quickest_training = mobile().map(|kind| kind.build_time).filter(|&time| time > 0).min();
        let armed = rules.kinds.iter().filter(|it| is_armed(it) && it.is_mobile());
        let mut reaches: Vec<f64> = armed.map(|it| reach_of(it, None)).collect();
        reaches.sort_by(f64::total_cmp);
        reaches.truncate(reaches.len() - reaches.len() / OUTRANGING_ONE_IN);
        let widths = mobile().map(|kind| 2.0 * kind.footprint.radius()).filter(|&width| width > 0.0);
        let body = widths.reduce(f64::min).unwrap_or(1.0).max(0.01);
        let mut is_maker = vec![false; rules.kinds.len()];
        rules.kinds.iter().flat_map(|kind| &kind.made_by).for_each(|maker| is_maker[maker.0] = true);
        let walk = || mobile().map(|kind| BEAT_BODIES * body / kind.speed).reduce(f64::min).unwrap_or(1.0);
        let beat = quickest_training.map_or_else(walk, f64::from).clamp(1.0, 1e6);
        let payback = gatherer.and_then(|(id, kind)| {
            let walk = short_walk(rules);
            let incomes = rules.all_kinds().map(|(deposit, _)| rules.income(id, deposit, walk));
            let (sum, count) =
                incomes.filter(|&it| it > 0.0).fold((0.0, 0.0), |(sum, n), it| (sum + it, n + 1.0));
            (sum > 0.0).then(|| worth(kind) * count / sum)
        });
        let mut roles = Self {
            beat,
            long_beat: (payback.unwrap_or(0.0) / PAYBACK_BEATS).clamp(beat, 1e6),
            gatherer: gatherer.map(|(id, _)| id),
            soldiers: Vec::new(),
            wall: gatherer.and_then(|(_, worker)| wall(rules, &is_maker, worth(worker))),
            widest: mobile()
                .filter(|it| !it.movement.flies)
                .map(|it| it.footprint.radius())
                .fold(0.0, f64::max),
            body,
            span: reaches.into_iter().fold(LEAST_SPAN * body, f64::max),
            is_maker,
            civilian_strength: gatherer.map_or(0.0, |(_, kind)| SOLDIER_STRENGTH * strength(kind)),
        };
        let soldiers =
            rules.all_kinds().filter(|(_, kind)| roles.is_soldier(kind) && !kind.made_by.is_empty());
        roles.soldiers = soldiers.map(|(id, _)| id).collect();
        roles
    }

    pub fn is_soldier(&self, kind: &Kind) -> bool {
        is_fighter(kind) && (kind.gathering.is_none() || strength(kind) > self.civilian_strength)
    }

    /// Whether it gathers and is no soldier.
    pub fn is_worker(&self, kind: &Kind) -> bool {
        is_gatherer(kind) && !self.is_soldier(kind)
    }

    /// Whether it can hurt workers, fliers or a fair share of the soldiers. A ram cannot, though it may hit its like.
    pub fn fights_in_the_field(&self, rules: &Rules, kind: &Kind) -> bool {
        let can_hit = |foe: &Kind| kind.weapons_in(None).any(|weapon| weapon.can_hit(foe));
        let soldiers = || self.soldiers.iter().map(|&id| rules.kind(id));
        can_hit(self.gatherer.map_or(kind, |id| rules.kind(id)))
            || soldiers().any(|foe| foe.movement.flies && can_hit(foe))
            || 3 * soldiers().filter(|foe| can_hit(foe)).count() > self.soldiers.len()
    }

    pub fn is_ranged(&self, kind: &Kind) -> bool {
        let width = (2.0 * kind.footprint.radius()).max(self.body);
        kind.weapons_in(None).any(|weapon| weapon.range > RANGED_RANKS * width)
    }

    /// Whether it is a soldier who gathers in peace.
    pub fn is_reservist(&self, kind: &Kind) -> bool {
        is_gatherer(kind) && self.is_soldier(kind)
    }
}

pub(crate) fn is_gatherer(kind: &Kind) -> bool {
    kind.is_mobile() && kind.gathering.is_some()
}

pub(crate) fn is_armed(kind: &Kind) -> bool {
    kind.weapons_in(None).next().is_some() || kind.modes.iter().any(|mode| mode.weapon.is_some())
}

pub(crate) fn is_fighter(kind: &Kind) -> bool {
    kind.is_mobile() && is_armed(kind) && kind.deposit.is_none()
}

/// The distance from its centre to that of a like target at which `kind` hits in `mode`.
pub(crate) fn reach_of(kind: &Kind, mode: Option<usize>) -> f64 {
    kind.weapons_in(mode).map(|weapon| weapon.range).fold(0.0, f64::max) + 2.0 * kind.footprint.radius()
}

/// Whether it is a deposit that players build, such as a field.
pub(crate) fn is_farm(kind: &Kind) -> bool {
    kind.deposit.is_some() && !kind.is_mobile() && !kind.made_by.is_empty()
}

/// All the resources that one costs, added up, and at least 1.
pub(crate) fn worth(kind: &Kind) -> f64 {
    kind.cost.iter().map(|&amount| f64::from(amount)).sum::<f64>().max(1.0)
}

/// The cells from a depot to a deposit beside it: half the width of the widest depot.
pub(crate) fn short_walk(rules: &Rules) -> f64 {
    let depots = rules.kinds.iter().filter(|kind| kind.depot);
    depots.map(|kind| kind.footprint.half_size().x).fold(0.0, f64::max)
}

fn strength(kind: &Kind) -> f64 {
    kind.weapon.as_ref().map_or(0.0, |weapon| weapon.damage_rate() * f64::from(kind.hit_points))
}

/// Whether it is an armed building that is good for nothing else.
pub(crate) fn is_tower(kind: &Kind) -> bool {
    kind.is_building() && is_armed(kind) && !kind.depot && !kind.made_by.is_empty()
}

fn wall(rules: &Rules, is_maker: &[bool], most_worth: f64) -> Option<KindId> {
    let is_needed = |id: KindId| {
        is_maker[id.0]
            || rules.kinds.iter().any(|it| it.needs.contains(&id))
            || rules.upgrades.iter().any(|it| it.researched_by == id)
    };
    let is_bare = |kind: &Kind| {
        !(kind.depot || kind.walkable || is_armed(kind) || kind.made_by.is_empty())
            && kind.housing == 0
            && kind.income.is_empty()
    };
    let walls = rules
        .all_kinds()
        .filter(|&(id, it)| it.is_building() && is_bare(it) && worth(it) <= most_worth && !is_needed(id));
    walls.min_by_key(|(_, kind)| worth(kind) as u64).map(|(id, _)| id)
}
