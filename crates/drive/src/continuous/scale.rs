//! The driver's units of length and time, which come from the rules, so that no size of cell or tick is assumed.

use fieldcraft_game::{Kind, Rules, Tick};

/// The share of its own width that a middling walker covers in one beat.
const STRIDE: f64 = 0.375;
/// The most ticks in a beat, which leaves room to multiply it.
const LONGEST_BEAT: f64 = 1024.0;
/// The fewest beats for which anything is waited out.
const LEAST_PATIENCE: Tick = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scale {
    /// The width of a middling walker, in cells.
    pub body: f64,
    /// The ticks that a middling walker takes for one stride; at least 1.
    pub beat: Tick,
    /// Ticks for which a lack of stock or room is waited out: a middling build time.
    pub patience: Tick,
    /// The damage a tick of a middling weapon.
    pub firepower: f64,
}

impl Scale {
    pub fn of(rules: &Rules) -> Self {
        let walkers = || rules.kinds.iter().filter(|kind| kind.is_mobile() && kind.deposit.is_none());
        let body = median(walkers().map(|kind| 2.0 * kind.footprint.radius())).unwrap_or(1.0);
        let ticks = median(walkers().map(|kind| kind.speed)).map_or(1.0, |speed| STRIDE * body / speed);
        let beat = ticks.round().clamp(1.0, LONGEST_BEAT) as Tick;
        let build_time = median(rules.kinds.iter().map(|kind| f64::from(kind.build_time))).unwrap_or(0.0);
        let rate = |kind: &Kind| kind.weapons_in(None).next().map(|weapon| weapon.damage_rate());
        Self {
            body,
            beat,
            patience: (build_time as Tick).max(LEAST_PATIENCE * beat),
            firepower: median(rules.kinds.iter().filter_map(rate)).unwrap_or(1.0),
        }
    }
}

/// The middle one of those `values` that are over 0.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.filter(|&value| value > 0.0).collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
