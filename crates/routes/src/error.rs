//! What can be wrong with a question. "No route" is an answer, not an error.

use fieldcraft_raster::{Grid, Point};

/// Why a query, a link or a layer was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// A coordinate is NaN or infinite.
    #[error("the {what} {at} is not a finite point")]
    NotFinite {
        /// Which point, such as "start" or "goal".
        what: &'static str,
        /// The point given.
        at: Point,
    },
    /// A point lies outside the map.
    #[error("the {what} {at} is off the map, which is {width} by {height} cells")]
    OffMap {
        /// Which point, such as "start" or "goal".
        what: &'static str,
        /// The point given.
        at: Point,
        /// The map's columns.
        width: usize,
        /// The map's rows.
        height: usize,
    },
    /// A point lies inside a wall.
    #[error("the {what} {at} is in a wall")]
    InWall {
        /// Which point, such as "start" or "goal".
        what: &'static str,
        /// The point given.
        at: Point,
    },
    /// A point is on open ground, but the unit would overlap a wall there.
    #[error("the {what} {at} is too near a wall for a unit of radius {radius}")]
    TooTight {
        /// Which point, such as "start" or "goal".
        what: &'static str,
        /// The point given.
        at: Point,
        /// The unit's radius, in cells.
        radius: f64,
    },
    /// A radius, weight or cost is negative, NaN or too large.
    #[error("the {what} must be a number from 0 to {most}, not {value}")]
    OutOfRange {
        /// Which quantity.
        what: &'static str,
        /// The value given.
        value: f64,
        /// The greatest value allowed.
        most: f64,
    },
    /// A layer holds a negative value or a NaN.
    #[error("the {layer} layer holds {value} at {at}; values run from 0 to 1")]
    BadLayer {
        /// Which layer.
        layer: &'static str,
        /// The first cell at fault.
        at: Point,
        /// Its value.
        value: f32,
    },
    /// A layer or a cost map has another size than the map.
    #[error("the costs cover {} by {} cells, but the map is {} by {}", .found[0], .found[1], .expected[0], .expected[1])]
    WrongSize {
        /// The columns and rows given.
        found: [usize; 2],
        /// The columns and rows of the map.
        expected: [usize; 2],
    },
    /// An influence would have more cells than a map may have.
    #[error("no map is {width} by {height} cells")]
    BadSize {
        /// The columns asked for.
        width: usize,
        /// The rows asked for.
        height: usize,
    },
    /// An influence holds a NaN.
    #[error("the influence at {at} is not a number")]
    BadInfluence {
        /// The first cell at fault.
        at: Point,
    },
    /// The router holds as many links as it can.
    #[error("a router holds at most {most} links")]
    TooManyLinks {
        /// The limit.
        most: usize,
    },
}

/// The greatest radius, weight or link cost.
pub(crate) const MOST: f64 = 1e6;

pub(crate) fn check_range(what: &'static str, value: f64) -> Result<(), RouteError> {
    if (0.0..=MOST).contains(&value) {
        Ok(())
    } else {
        Err(RouteError::OutOfRange { what, value, most: MOST })
    }
}

pub(crate) fn check_finite(what: &'static str, at: Point) -> Result<(), RouteError> {
    if at.x.is_finite() && at.y.is_finite() { Ok(()) } else { Err(RouteError::NotFinite { what, at }) }
}

pub(crate) fn check_fit<T>(layer: &Grid<T>, expected: [usize; 2]) -> Result<(), RouteError> {
    let found = [layer.width(), layer.height()];
    if found == expected { Ok(()) } else { Err(RouteError::WrongSize { found, expected }) }
}
