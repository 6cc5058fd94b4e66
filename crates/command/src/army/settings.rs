//! The `[army]` section of a doctrine.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ArmySettings {
    /// The time between two rounds of decisions.
    pub reaction_beats: f64,
    /// The forecast odds at which an attack becomes a goal.
    pub attack_odds: f64,
    /// The odds that will do once patience has run out.
    pub stalemate_odds: f64,
    /// How long an army that no longer grows waits for better odds, unless it holds a funnel.
    pub patience_beats: f64,
    /// The share of the time limit after which the army attacks whatever the odds.
    pub last_push_share: f64,
    /// The same, for an army that has no means to grow.
    pub fixed_army_push_share: f64,
    /// The share of the time limit for which such an army waits for better odds, unless it holds a funnel.
    pub fixed_army_patience_share: f64,
    /// The fewest units that attack an enemy hidden by fog, while the army still grows.
    pub blind_attack_units: u32,
    /// The odds in a fight below which a squad turns back.
    pub withdraw_odds: f64,
    /// How long the odds must stay that bad.
    pub withdraw_beats: f64,
    /// How long a commander that is too weak waits for help.
    pub help_beats: f64,
    /// The odds at which a squad goes straight in, and does not stop to form a line.
    pub rout_odds: f64,
    /// The longest that a squad spends forming a line.
    pub forming_beats: f64,
    /// The cells by which a unit would rather stand back than walk one cell further along the line.
    pub line_depth: f64,
    /// The room left between units that face splash, as a share of its radius.
    pub splash_spacing: f64,
    /// How far a unit in a line may leave its post to fight, as a share of the squad's reach.
    pub leash_share: f64,
    /// A line on cramped ground falls back when the enemy's fire is this many times its own.
    pub outgunned_ratio: f64,
    /// How long it takes to do so.
    pub fallback_beats: f64,
    /// An enemy this short a walk from a building is a threat.
    pub alarm_beats: f64,
    /// The odds at which defenders go out to meet a threat, and do not wait for it.
    pub sally_odds: f64,
    /// The share of our buildings that a reserve with no clear edge leaves uncovered, to stand at a funnel.
    pub forfeit_share: f64,
    /// The fewest gatherers from which one can be spared to scout.
    pub scout_from_gatherers: u32,
}

impl Default for ArmySettings {
    fn default() -> Self {
        Self {
            reaction_beats: 0.1,
            attack_odds: 1.4,
            stalemate_odds: 0.85,
            patience_beats: 15.0,
            last_push_share: 0.7,
            fixed_army_push_share: 0.55,
            fixed_army_patience_share: 0.4,
            blind_attack_units: 12,
            withdraw_odds: 0.6,
            withdraw_beats: 0.2,
            help_beats: 4.0,
            rout_odds: 3.0,
            forming_beats: 2.5,
            line_depth: 0.12,
            splash_spacing: 0.75,
            outgunned_ratio: 1.1,
            fallback_beats: 0.5,
            leash_share: 0.6,
            alarm_beats: 1.0,
            sally_odds: 1.6,
            forfeit_share: 0.5,
            scout_from_gatherers: 8,
        }
    }
}
