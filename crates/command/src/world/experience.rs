//! What this game's fights have cost each side, and how they went against the forecast.

use std::collections::BTreeMap;

use fieldcraft_game::{KindId, UnitId};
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
}
