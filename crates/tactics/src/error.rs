//! Why a question was refused. An objective that cannot be reached is an answer, not an error.

use fieldcraft_raster::Point;
use fieldcraft_routes::march::MarchError;
use fieldcraft_routes::sight::SightError;

/// Bad input to a tactical question.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TacticsError {
    /// A point lies off the map, or is not a number.
    #[error("{what} {at} is off the map, which is {} by {}", .size[0], .size[1])]
    OffMap {
        /// What the point is for.
        what: String,
        /// The point.
        at: Point,
        /// The map's width and height.
        size: [usize; 2],
    },
    /// A point that must be on open ground is not.
    #[error("{what} {at} is on impassable ground")]
    InWall {
        /// What the point is for.
        what: String,
        /// The point.
        at: Point,
    },
    /// A number is out of range.
    #[error(transparent)]
    Number(#[from] MarchError),
    /// An enemy is off the map or has a bad range.
    #[error(transparent)]
    Enemy(#[from] SightError),
    /// Orders name a group that they do not define.
    #[error("{named_by} names the group {name:?}, but the groups are {known:?}")]
    UnknownGroup {
        /// The part of the orders that names it.
        named_by: String,
        /// The name.
        name: String,
        /// The names that are defined.
        known: Vec<String>,
    },
    /// A file is not well formed, or what it says does not hold together.
    #[error("{0}")]
    Invalid(String),
}

pub(crate) type Result<T> = std::result::Result<T, TacticsError>;

pub(crate) fn check_range(name: &'static str, value: f64, least: f64, most: f64) -> Result<()> {
    Ok(MarchError::check(name, value, least, most)?)
}
