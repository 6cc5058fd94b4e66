//! Changes to a map, and the report of what they did.

use fieldcraft_raster::{Cell, Point, Rect, watertight_cells};
use serde::{Deserialize, Serialize};

use crate::{ChokepointId, Object, ObjectId, PlaceId, TerrainError};

/// A set of cells. Those off the map are ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// The cells listed.
    Cells(Vec<Cell>),
    /// The cells of a rectangle.
    Rect(Rect),
    /// The cells whose centres are inside the first ring and in none of the holes that follow it, and where it is
    /// thinner than a cell, the nearest ones: nothing can walk across it.
    Polygon(Vec<Vec<Point>>),
}

impl Shape {
    pub(crate) fn cells(&self, within: Rect) -> Result<Vec<Cell>, TerrainError> {
        let finite = |point: &Point| point.x.is_finite() && point.y.is_finite();
        match self {
            Self::Cells(cells) => Ok(cells.iter().copied().filter(|&cell| within.contains(cell)).collect()),
            Self::Rect(rect) => Ok(rect.intersection(within).cells().collect()),
            Self::Polygon(rings) if rings.iter().flatten().all(finite) => {
                watertight_cells(rings, within, |_| Ok(()))
            }
            Self::Polygon(_) => Err(TerrainError::Polygon),
        }
    }
}

/// One change to a map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Edit {
    /// Paints the kind `wall`.
    Block(Shape),
    /// Paints the kind `ground`. Objects, slopes and fog still close the cells they cover.
    Free(Shape),
    /// Paints the named kind of terrain.
    Paint(Shape, String),
    /// Makes cells unknown. They are impassable until they are revealed.
    Hide(Shape),
    /// Makes cells known, as the terrain that the map already holds for them.
    Uncover(Shape),
    /// Makes cells known, and says of each whether it is open. A closed cell becomes `wall`; an open one
    /// keeps its kind, unless that is `wall`, which becomes `ground`.
    Reveal(Vec<(Cell, bool)>),
    /// Adds an object, which gets the id [`Map::next_object_id`](crate::Map::next_object_id).
    AddObject(Object),
    /// Removes an object, as when a gate opens or a resource runs out.
    RemoveObject(ObjectId),
}

/// What an edit did. A place or chokepoint that is not listed is as it was, but for `Place::component`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Changes {
    /// The cells that became passable or impassable, row by row.
    pub cells: Vec<Cell>,
    /// The map is as it was outside this rectangle.
    #[serde(skip)]
    pub area: Rect,
    /// The places that came, went, or differ in a field or a cell.
    pub places: Delta<PlaceId>,
    /// The chokepoints that came, went or differ.
    pub chokepoints: Delta<ChokepointId>,
}

/// The ids that an edit affected, each list in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "{Id}Delta"))]
pub struct Delta<Id> {
    /// New ids.
    pub added: Vec<Id>,
    /// Ids that name nothing from now on.
    pub removed: Vec<Id>,
    /// Ids that live on, with other contents.
    pub changed: Vec<Id>,
}

impl<Id> Default for Delta<Id> {
    fn default() -> Self {
        Self { added: Vec::new(), removed: Vec::new(), changed: Vec::new() }
    }
}

impl<Id> Delta<Id> {
    /// Whether no id was affected.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.removed.is_empty() && self.changed.is_empty()
    }
}
