//! The `[army]` section of a doctrine.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ArmySettings {
    /// The time between two rounds of decisions.
    pub reaction_beats: f64,
    /// The forecast odds at which an attack becomes a goal.
    pub attack_odds: f64,
    /// The local odds below which a squad turns back.
    pub withdraw_odds: f64,
    /// How long the odds must stay that bad.
    pub withdraw_beats: f64,
    /// The fewest units that attack an enemy hidden by fog.
    pub blind_attack_units: u32,
    /// An enemy this short a walk from a building is a threat.
    pub alarm_beats: f64,
    /// The share of the time limit after which the army attacks whatever the odds.
    pub last_push_share: f64,
    /// The fewest gatherers from which one can be spared to scout.
    pub scout_from_gatherers: u32,
}

impl Default for ArmySettings {
    fn default() -> Self {
        Self {
            reaction_beats: 0.1,
            attack_odds: 1.4,
            withdraw_odds: 0.8,
            withdraw_beats: 0.2,
            blind_attack_units: 12,
            alarm_beats: 1.0,
            last_push_share: 0.7,
            scout_from_gatherers: 8,
        }
    }
}
