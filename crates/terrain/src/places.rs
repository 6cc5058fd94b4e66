//! The place graph, as plain data. Lengths are in cells.

use std::fmt;

use fieldcraft_raster::{Cell, Point, Rect};
use serde::{Deserialize, Serialize};

/// Names a place. A fresh analysis counts from 0; an edit never gives a removed place's id to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlaceId(pub u32);

/// Names a chokepoint, under the same rules as [`PlaceId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ChokepointId(pub u32);

impl fmt::Display for PlaceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for ChokepointId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The shape of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PlaceKind {
    /// Open ground.
    Region,
    /// A passage much longer than it is wide, with a chokepoint at each mouth.
    Corridor,
}

/// A 4-connected piece of passable ground. Each passable cell is in exactly one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Place {
    /// Its name.
    pub id: PlaceId,
    /// Region or corridor.
    pub kind: PlaceKind,
    /// The number of its cells.
    pub area: usize,
    /// One of its cells: the most open of a region, and the middle of a corridor.
    pub centre: Cell,
    /// The clearance at `centre`.
    pub clearance: f64,
    /// The least rectangle that holds it.
    pub bounds: Rect,
    /// Two places can be walked between exactly if they have the same number here. Edits renumber them.
    pub component: u32,
    /// The other places that a chokepoint leads to, in order of id.
    pub neighbours: Vec<PlaceId>,
    /// Its chokepoints, in order of id.
    pub chokepoints: Vec<ChokepointId>,
    /// The mean height of its cells, if the map has heights.
    pub height: Option<f64>,
    /// Whether it is small and leads nowhere, so that a summary should leave it out.
    pub scrap: bool,
    /// Whether one of its cells shares an edge with an unknown one, so that it may grow.
    pub touches_unknown: bool,
}

/// A narrowing on the way from one place to another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Chokepoint {
    /// Its name.
    pub id: ChokepointId,
    /// A passable cell in its middle.
    pub centre: Cell,
    /// The impassable cells on either side. They may lie just off the map.
    pub ends: [Cell; 2],
    /// The widest unit that gets through. That is the gap between the ends, unless specks stand in the way or
    /// the passage is narrower farther in.
    pub width: f64,
    /// The room for a force abreast: all the gaps between specks together. Without specks, it is `width`.
    pub frontage: f64,
    /// The places it joins, lesser id first. They are the same for a door with one region on both sides.
    pub places: [PlaceId; 2],
    /// The place on the higher side, if the map has heights and they differ here.
    pub high_ground: Option<PlaceId>,
}

/// The Voronoi graph behind a published method.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Skeleton {
    /// The convex hulls that stood in for obstacles.
    pub hulls: Vec<Vec<Point>>,
    /// The waypoints. Each is a passable cell.
    pub nodes: Vec<Cell>,
    /// The routes between waypoints.
    pub edges: Vec<SkeletonEdge>,
}

/// A route of greatest clearance between two waypoints.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SkeletonEdge {
    /// Indices into [`Skeleton::nodes`].
    pub nodes: [usize; 2],
    /// The cells along it, from the first node to the second.
    pub points: Vec<Cell>,
    /// The least width along it.
    pub width: f64,
}
