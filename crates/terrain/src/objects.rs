//! Things that stand on the ground, and what follows from them.

pub(crate) mod bases;
pub(crate) mod passages;
mod walks;

use std::fmt;

use fieldcraft_raster::{Cell, Point, Rect};
use serde::{Deserialize, Serialize};

use crate::error::check_range;
use crate::{PlaceId, TerrainError};

/// Objects are sorted into buckets of this many cells on a side.
const BUCKET_SIDE: u32 = 32;

/// Names an object of a map. Objects count from 0 in the order they were added; an id is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ObjectId(pub u32);

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What an object is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ObjectKind {
    /// Something to gather. Its cells are closed until it is removed.
    Resource,
    /// A gate, rock or building. Its cells are closed until it is removed.
    Blocker,
    /// The footprint of a player's first town hall. It closes nothing.
    Start,
}

/// A rectangle of the map with something on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "MapObject"))]
#[non_exhaustive]
pub struct Object {
    /// What it is for.
    pub kind: ObjectKind,
    /// The cells it covers.
    pub rect: Rect,
    /// How much a resource holds, in the game's units; 0 if not known.
    #[serde(default)]
    pub amount: u32,
    /// The game's word for it, for display.
    #[serde(default)]
    pub name: String,
}

impl Object {
    /// An object without amount or name.
    pub fn new(kind: ObjectKind, rect: Rect) -> Self {
        Self { kind, rect, amount: 0, name: String::new() }
    }

    /// This object, holding `amount`.
    pub fn with_amount(self, amount: u32) -> Self {
        Self { amount, ..self }
    }

    /// This object, called `name`.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Whether it closes its cells.
    pub fn blocks(&self) -> bool {
        self.kind != ObjectKind::Start
    }
}

/// Where a game lets a town hall stand. A map without rules derives them from the sizes of its objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BaseRules {
    /// The hall's width and height in cells, each from 1 to 256.
    pub footprint: [i32; 2],
    /// The fewest cells between the hall and any resource, from 0 to 256.
    pub gap: i32,
    /// The most cells between the hall and a resource that it serves, from `gap` to 1024.
    pub reach: i32,
    /// The hall's left and top edges are multiples of this, from 1 to 256.
    pub alignment: i32,
}

impl BaseRules {
    /// Rules for a hall of `width` by `height` cells that may stand on any cell.
    pub fn new(width: i32, height: i32, gap: i32, reach: i32) -> Self {
        Self { footprint: [width, height], gap, reach, alignment: 1 }
    }

    pub(crate) fn check(&self) -> Result<(), TerrainError> {
        for side in self.footprint {
            check_range("a side of the footprint", side.into(), 1.0..=256.0)?;
        }
        check_range("gap", self.gap.into(), 0.0..=256.0)?;
        check_range("reach", self.reach.into(), self.gap.into()..=1024.0)?;
        check_range("alignment", self.alignment.into(), 1.0..=256.0)
    }
}

/// A site for a town hall beside a group of resources.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Base {
    /// The middle of `footprint`.
    pub centre: Point,
    /// The cells the hall would cover.
    pub footprint: Rect,
    /// The place at `centre`.
    pub place: Option<PlaceId>,
    /// The resources it serves, in order of id. No two bases share one.
    pub resources: Vec<ObjectId>,
    /// Whether a player starts here.
    pub start: bool,
}

/// A way that objects close now, and that opens when they are removed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BlockedPassage {
    /// A cell under the objects, near their middle.
    pub centre: Cell,
    /// The objects, in order of id. They touch, or stand one behind another with only scraps of ground between.
    pub objects: Vec<ObjectId>,
    /// The places that it would join, in order of id. There is one if it is a short cut within a place.
    pub places: Vec<PlaceId>,
}
