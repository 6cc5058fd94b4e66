//! What each kind is for, worked out from the numbers in the rules.

use fieldcraft_game::{Kind, KindId, Rules};
use serde::{Deserialize, Serialize};

/// In a game where nothing is trained, a beat is the time that the fastest unit takes to walk this many cells.
const BEAT_WALK: f64 = 24.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Roles {
    /// The doctrine's unit of time, in ticks.
    pub beat: f64,
    /// The cheapest kind that gathers.
    pub gatherer: Option<KindId>,
    /// The cheapest building that takes loads and can be built.
    pub depot: Option<KindId>,
    /// The kinds that can be made and whose only work is to fight.
    pub soldiers: Vec<KindId>,
    /// The radius of the widest mobile kind that a player can own, in cells.
    pub widest: f64,
}

impl Roles {
    pub fn new(rules: &Rules) -> Self {
        let cheapest = |fits: fn(&Kind) -> bool| {
            let fitting = rules.all_kinds().filter(|(_, kind)| fits(kind));
            fitting.min_by(|(_, a), (_, b)| worth(a).total_cmp(&worth(b))).map(|(id, _)| id)
        };
        let mobile = || rules.kinds.iter().filter(|kind| kind.is_mobile());
        let quickest_training = mobile().map(|kind| kind.build_time).filter(|&time| time > 0).min();
        let walk = || mobile().map(|kind| BEAT_WALK / kind.speed).reduce(f64::min).unwrap_or(1.0);
        Self {
            beat: quickest_training.map_or_else(walk, f64::from).clamp(1.0, 1e6),
            gatherer: cheapest(is_gatherer),
            depot: cheapest(|kind| kind.depot && !kind.made_by.is_empty()),
            soldiers: rules
                .all_kinds()
                .filter(|(_, kind)| is_soldier(kind) && !kind.made_by.is_empty())
                .map(|(id, _)| id)
                .collect(),
            widest: mobile().map(|kind| kind.footprint.radius()).fold(0.0, f64::max),
        }
    }
}

pub(crate) fn is_gatherer(kind: &Kind) -> bool {
    kind.is_mobile() && kind.gathering.is_some()
}

pub(crate) fn is_fighter(kind: &Kind) -> bool {
    kind.is_mobile() && kind.weapon.is_some()
}

pub(crate) fn is_soldier(kind: &Kind) -> bool {
    is_fighter(kind) && kind.gathering.is_none()
}

/// All the resources that one costs, added up, and at least 1.
pub(crate) fn worth(kind: &Kind) -> f64 {
    kind.cost.iter().map(|&amount| f64::from(amount)).sum::<f64>().max(1.0)
}
