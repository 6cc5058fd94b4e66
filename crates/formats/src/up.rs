//! Which way is up in a mesh.

use std::fmt;
use std::str::FromStr;

use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

/// The axis of a mesh that points up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Up {
    /// The map shows y and z.
    #[serde(alias = "X")]
    X,
    /// As in glTF, Unity, Godot and Recast. The map shows x and z.
    #[default]
    #[serde(alias = "Y")]
    Y,
    /// As in Blender and Unreal. The map shows x and y.
    #[serde(alias = "Z")]
    Z,
}

impl Up {
    /// A point's two other coordinates, in order, and its height.
    pub fn split(self, [x, y, z]: [f64; 3]) -> (Point, f64) {
        match self {
            Self::X => (Point::new(y, z), x),
            Self::Y => (Point::new(x, z), y),
            Self::Z => (Point::new(x, y), z),
        }
    }

    /// The reverse of [`split`](Self::split).
    pub fn join(self, at: Point, height: f64) -> [f64; 3] {
        match self {
            Self::X => [height, at.x, at.y],
            Self::Y => [at.x, height, at.y],
            Self::Z => [at.x, at.y, height],
        }
    }
}

impl fmt::Display for Up {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["x", "y", "z"][*self as usize])
    }
}

impl FromStr for Up {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_named = |up: &Self| up.to_string().eq_ignore_ascii_case(name.trim());
        [Self::X, Self::Y, Self::Z].into_iter().find(is_named).ok_or("expected x, y or z")
    }
}
