//! What can be wrong with a map, a profile, a setting or an edit, and the limits on size.

use std::ops::RangeInclusive;

use fieldcraft_raster::{Cell, Rect};

use crate::ObjectId;

/// The longest side of a map, in cells.
pub const MAX_SIDE: usize = 16384;
/// The most cells in a map.
pub const MAX_CELLS: usize = 8192 * 8192;

/// Why a request was refused. Nothing has changed when one is returned.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages explain the fields")]
pub enum TerrainError {
    /// The map is past [`MAX_SIDE`] or [`MAX_CELLS`].
    #[error("a map of {width}x{height} is too large: the limit is 8192x8192 cells, and {MAX_SIDE} on a side")]
    TooLarge { width: usize, height: usize },
    /// A layer does not cover the map exactly.
    #[error("the {layer} layer is {}x{}, but the map is {}x{}", .found.0, .found.1, .expected.0, .expected.1)]
    LayerSize { layer: &'static str, found: (usize, usize), expected: (usize, usize) },
    /// A cell's kind is past the list of names.
    #[error("cell {cell} has kind {kind}, which has no name")]
    UnnamedKind { cell: Cell, kind: u8 },
    /// A kind is one byte.
    #[error("a map holds at most 256 kinds of terrain")]
    TooManyKinds,
    /// The profile does not say how a kind of the map is crossed.
    #[error("profile `{profile}` has no terrain kind `{kind}`; it has: {known}")]
    UnknownKind { profile: String, kind: String, known: String },
    /// A height is infinite or not a number.
    #[error("the height of cell {cell} is not a finite number")]
    Height { cell: Cell },
    /// An object covers no cell of the map.
    #[error("the object at ({}, {}), {}x{} in size, covers no cell of the map", .rect.x, .rect.y, .rect.width, .rect.height)]
    ObjectOffMap { rect: Rect },
    /// The object was never added, or is gone.
    #[error("the map has no object {0}")]
    NoSuchObject(ObjectId),
    /// A polygon has a coordinate that is infinite or not a number.
    #[error("a polygon has a coordinate that is not a finite number")]
    Polygon,
    /// A number is outside its legal range.
    #[error("{name} must be from {least} to {most}, not {value}")]
    OutOfRange { name: String, value: f64, least: f64, most: f64 },
    /// The text is not a profile. The message names the line.
    #[error("{0}")]
    Profile(String),
    /// The data comes from a later release.
    #[error("version {0} is not known: this release reads version 1")]
    Version(u32),
    /// The text names no [`Method`](crate::Method).
    #[error("no method is named `{0}`; choose default, visual-routines or hull-voronoi")]
    UnknownMethod(String),
}

/// Refuses a map past the limits. Readers call this before they allocate.
pub fn check_size(width: usize, height: usize) -> Result<(), TerrainError> {
    if width.max(height) > MAX_SIDE || width * height > MAX_CELLS {
        return Err(TerrainError::TooLarge { width, height });
    }
    Ok(())
}

pub(crate) fn check_range(name: &str, value: f64, range: RangeInclusive<f64>) -> Result<(), TerrainError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(TerrainError::OutOfRange { name: name.to_owned(), value, least: *range.start(), most: *range.end() })
}
