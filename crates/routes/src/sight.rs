//! What can be seen and shot at.
//!
//! A [`SightMap`] holds what stops sight and fire. [`Layers`] lays known enemies and explored ground over
//! one, and keeps up as they change without touching the terrain analysis or the router.
//!
//! Invariant: sight runs from cell centre to cell centre and is mutual, and a viewshed holds exactly the
//! cells in its radius that [`SightMap::can_see`] accepts.

mod areas;
mod cliffs;
mod costs;
mod layers;
mod map;
mod shadows;
#[cfg(test)]
mod tests;

pub use areas::{Area, Areas, Cover};
pub use layers::{Enemy, Exposure, Layers};
pub use map::SightMap;
#[doc(hidden)]
pub use shadows::cast as cast_shadows;

use fieldcraft_raster::Point;

/// Why heights or an enemy were refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SightError {
    /// The heights cover another rectangle than the map.
    #[error("the heights are {} by {}, but the map is {} by {}", .heights[0], .heights[1], .map[0], .map[1])]
    WrongSize {
        /// Width and height of the grid of heights.
        heights: [usize; 2],
        /// Width and height of the map.
        map: [usize; 2],
    },
    /// A height is infinite or not a number.
    #[error("the height at {0} is not a finite number")]
    BadHeight(Point),
    /// A distance is negative, infinite or not a number.
    #[error("{name} must be a finite number of at least 0, not {value}")]
    BadDistance {
        /// Which distance.
        name: &'static str,
        /// What was given.
        value: f64,
    },
    /// An enemy stands off the map.
    #[error("the enemy at {0} is off the map")]
    OffMap(Point),
}

fn check_distance(name: &'static str, value: f64) -> Result<(), SightError> {
    if value.is_finite() && value >= 0.0 { Ok(()) } else { Err(SightError::BadDistance { name, value }) }
}
