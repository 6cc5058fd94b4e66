//! The shape of a unit on the ground, and the gap between two of them.

use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

/// The ground that a unit covers, around its position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Footprint {
    /// A disc. A unit that fills one cell of a grid game is a disc of radius 0.5.
    Circle {
        /// In cells.
        radius: f64,
    },
    /// An upright rectangle.
    Rectangle {
        /// In cells.
        width: f64,
        /// In cells.
        height: f64,
    },
}

impl Default for Footprint {
    fn default() -> Self {
        Self::Circle { radius: 0.5 }
    }
}

impl Footprint {
    /// Half the width and half the height.
    #[inline]
    pub fn half_size(self) -> Point {
        let (core, rounding) = self.rounded_box();
        core + Point::new(rounding, rounding)
    }

    /// The radius of the smallest disc that holds it.
    #[inline]
    pub fn radius(self) -> f64 {
        let (core, rounding) = self.rounded_box();
        core.length() + rounding
    }

    /// The distance between the edges of this footprint at `here` and `other` at `there`; 0 or less if they meet.
    #[inline]
    pub fn gap(self, here: Point, other: Self, there: Point) -> f64 {
        let ((core, rounding), (other_core, other_rounding)) = (self.rounded_box(), other.rounded_box());
        let dx = (there.x - here.x).abs() - core.x - other_core.x;
        let dy = (there.y - here.y).abs() - core.y - other_core.y;
        Point::new(dx.max(0.0), dy.max(0.0)).length() + dx.max(dy).min(0.0) - rounding - other_rounding
    }

    /// Both shapes are a box (given by its half size) grown by a radius.
    #[inline]
    fn rounded_box(self) -> (Point, f64) {
        match self {
            Self::Circle { radius } => (Point::default(), radius),
            Self::Rectangle { width, height } => (Point::new(width / 2.0, height / 2.0), 0.0),
        }
    }
}
