//! What the host game keeps for itself, or has forbidden.

use std::collections::BTreeSet;

use fieldcraft_game::{KindId, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

/// Which of its side's affairs the AI runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// Both the economy and the army.
    #[default]
    All,
    /// It gathers, builds, trains and researches, and gives soldiers no orders.
    Economy,
    /// It leads the soldiers, spends nothing, and gives workers no orders.
    Army,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub scope: Scope,
    pub reserved_units: BTreeSet<UnitId>,
    /// By resource.
    pub reserved_stock: Vec<u32>,
    pub forbidden_kinds: BTreeSet<KindId>,
    /// Each a centre and a radius.
    pub forbidden_areas: Vec<(Point, f64)>,
}

impl Limits {
    pub fn forbids(&self, point: Point) -> bool {
        self.forbidden_areas.iter().any(|&(centre, radius)| centre.distance(point) <= radius)
    }
}
