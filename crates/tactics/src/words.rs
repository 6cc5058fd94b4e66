//! Small pieces of English for the reasons.

use std::fmt::Display;

use fieldcraft_raster::Point;

/// The nearest of the eight compass points to `direction`. North is up.
pub(crate) fn compass(direction: Point) -> &'static str {
    /// The tangent of half the angle between two compass points.
    const SECTOR: f64 = 0.414;
    let lean = |along: f64, across: f64| {
        if along.abs() <= SECTOR * across.abs() { 1 } else { 2 * usize::from(along > 0.0) }
    };
    const NAMES: [[&str; 3]; 3] = [
        ["north-west", "north", "north-east"],
        ["west", "spot", "east"],
        ["south-west", "south", "south-east"],
    ];
    NAMES[lean(direction.y, direction.x)][lean(direction.x, direction.y)]
}

/// `1 unit`, `3 units`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `chokepoint 1`, `chokepoints 1, 4 and 7`, `no chokepoint`.
pub(crate) fn listed(noun: &str, items: &[impl Display]) -> String {
    match items {
        [] => format!("no {noun}"),
        [only] => format!("{noun} {only}"),
        [rest @ .., last] => {
            format!(
                "{noun}s {} and {last}",
                rest.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
            )
        }
    }
}
