//! What this game's fights have cost each side, how they went against the forecast, and what they have shown of the enemy.

use std::collections::BTreeMap;

use fieldcraft_game::{KindId, Tick, UnitId};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Experience {
    /// For each of our kinds, the harm done and taken in its fights. The two are equal if the forecast was right.
    pub exchanges: BTreeMap<KindId, [f64; 2]>,
    /// The worth of the soldiers that have died: ours, and the enemy's.
    pub losses: [f64; 2],
    /// Each soldier of ours and of the enemy's at the last look, in order of id, with its hit points.
    #[serde(default)]
    pub soldiers: [Vec<(UnitId, KindId, u32)>; 2],
    pub census: Census,
    /// Since when an army of ours has stood in his home.
    pub invaded: Option<Tick>,
    /// The garrison of each of his buildings that has resisted capture.
    pub guests: BTreeMap<UnitId, f64>,
    /// For each of his buildings that we are capturing, the trial that will show its garrison.
    pub trials: BTreeMap<UnitId, Trial>,
}

/// How the enemy stood when an army of ours was last in his home, where little stays hidden.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Census {
    /// The worth of all the soldiers that each side had raised by then: ours, and his.
    pub raised: [f64; 2],
    /// His income against ours, up to 1.
    pub pace: f64,
}

impl Default for Census {
    fn default() -> Self {
        Self { raised: [0.0; 2], pace: 1.0 }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub began: Tick,
    pub updated: Tick,
    /// The capture points that would be gone by now if the building were empty.
    pub expected: f64,
}
