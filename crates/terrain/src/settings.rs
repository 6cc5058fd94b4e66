//! How ground is divided into places. The defaults need no tuning.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::TerrainError;
use crate::error::check_range;

/// A way to divide ground into places.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Basins of the clearance field, merged wherever the ground between them does not narrow.
    #[default]
    Default,
    /// Regions and paths grown from the Voronoi diagram of the obstacles (Forbus, Mahoney and Dill).
    VisualRoutines,
    /// The Voronoi waypoint graph of the obstacles' convex hulls (Armstrong and others).
    HullVoronoi,
}

impl Method {
    /// Every method.
    pub const ALL: &[Self] = &[Self::Default, Self::VisualRoutines, Self::HullVoronoi];

    /// The name that `FromStr` reads and `Display` prints.
    pub fn name(self) -> &'static str {
        match self {
            Self::Default => "default",
            Self::VisualRoutines => "visual-routines",
            Self::HullVoronoi => "hull-voronoi",
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Method {
    type Err = TerrainError;
    fn from_str(name: &str) -> Result<Self, TerrainError> {
        let found = Self::ALL.iter().find(|method| method.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| TerrainError::UnknownMethod(name.to_owned()))
    }
}

/// The choices that an [`Analysis`](crate::Analysis) leaves to its caller.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The method.
    pub method: Method,
    /// The clearance of typical ground, from 1 to 10000 cells. `None` takes the median over the map.
    pub scale: Option<f64>,
    /// The number of passable cells on which `scale` was measured, as [`Analysis::settings`](crate::Analysis::settings)
    /// reports it. With this, the scale is measured again as the ground grows; without, a given scale is kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measured_on: Option<usize>,
    /// Two basins are one region if the pass between them has this share of the lesser one's clearance.
    /// From 0.1 to 1; a higher ratio finds milder narrowings.
    pub merge_ratio: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { method: Method::Default, scale: None, measured_on: None, merge_ratio: 0.8 }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        self.scale.map_or(Ok(()), |scale| check_range("scale", scale, 1.0..=10_000.0))?;
        check_range("merge_ratio", self.merge_ratio, 0.1..=1.0)
    }
}
