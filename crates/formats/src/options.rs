//! What a reader cannot learn from the map file itself.

use std::path::PathBuf;

use fieldcraft_raster::{Frame, FrameError, Point};
use serde::{Deserialize, Serialize};

use crate::{Tiling, Up};

/// How to read a map, and what to lay over it. Each field is also a flag of the command line.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReadOptions {
    /// PNG: a TOML file that gives each colour's terrain kind.
    pub legend: Option<PathBuf>,
    /// PNG: the least brightness, from 0 to 255, that is passable.
    pub threshold: Option<u8>,
    /// PNG: dark is passable, not light.
    pub invert: bool,
    /// PNG: the image is a height map, and all of it is ground.
    pub as_heights: bool,

    /// Tiled: layers or groups in which every tile and object blocks.
    pub layers: Vec<String>,
    /// Tiled: layers or groups outside which nothing is passable.
    pub floors: Vec<String>,
    /// Tiled: `NAME` or `NAME=VALUE` of a property that makes a tile, object or layer block.
    pub properties: Vec<String>,
    /// Tiled: global ids of tiles that block.
    pub tiles: Vec<u32>,
    /// Tiled: the shapes drawn in the tile collision editor block.
    pub tile_shapes: bool,
    /// Tiled: the property whose value is the terrain kind of a tile, object or layer.
    pub kind_property: Option<String>,
    /// Tiled: cells across one tile. By default 1, or 8 on hexagonal and staggered maps.
    pub cells_per_tile: Option<u32>,
    /// Tiled: the project file that defines the map's classes. By default the nearest one, beside or above the map.
    pub project: Option<PathBuf>,

    /// Mesh: the axis that points up. By default y.
    pub up: Option<Up>,
    /// Mesh: only what lies from the first height to the second is read.
    pub height_range: Option<[f64; 2]>,
    /// Mesh: the highest ledge that is walked over, where triangles meet without sharing corners. By default 0.1.
    pub step: Option<f64>,

    /// An 8- or 16-bit grey PNG of heights, one pixel a cell.
    pub heights: Option<PathBuf>,
    /// The height of one grey level, in cells. By default 1.
    pub height_scale: Option<f64>,
    /// A PNG mask, light where buildings may stand.
    pub buildable: Option<PathBuf>,
    /// A PNG mask, light where the ground has not been seen.
    pub unknown: Option<PathBuf>,
    /// A JSON file of start locations, resources and removable blockers.
    pub objects: Option<PathBuf>,
    /// GeoJSON files of obstacles, in world coordinates.
    pub obstacles: Vec<PathBuf>,

    /// World units across one cell. By default 1, or for a mesh a size that keeps its passages.
    pub cell_size: Option<f64>,
    /// The world position of the map's corner with the least world x and y. By default (0, 0), but an infinite Tiled
    /// map with a `cell_size` and y down keeps the editor's origin.
    pub origin: Option<Point>,
    /// World y runs up the map.
    pub y_up: bool,
}

impl ReadOptions {
    /// World coordinates for a map of `rows` rows. With none of the three fields set, they are cells.
    pub fn frame(&self, rows: usize, tiling: Option<Tiling>) -> Result<Frame, FrameError> {
        if !self.has_frame() {
            return Ok(Frame::default());
        }
        let cell_size = self.cell_size.unwrap_or(1.0);
        let editors = tiling
            .filter(|_| !self.y_up)
            .map(|Tiling { corner, cell, .. }| Point::new(corner.x / cell.x, corner.y / cell.y) * cell_size);
        Frame::new(cell_size, self.origin.or(editors).unwrap_or_default(), self.y_up, rows)
    }

    pub(crate) fn has_frame(&self) -> bool {
        self.cell_size.is_some() || self.origin.is_some() || self.y_up
    }

    /// A flag that is set and means something only for PNG maps.
    pub(crate) fn png_flag(&self) -> Option<&'static str> {
        first_set(&[
            (self.legend.is_some(), "--legend"),
            (self.threshold.is_some(), "--threshold"),
            (self.invert, "--invert"),
            (self.as_heights, "--as-heights"),
        ])
    }

    /// A flag that is set and means something only for meshes.
    pub(crate) fn mesh_flag(&self) -> Option<&'static str> {
        first_set(&[
            (self.up.is_some(), "--up"),
            (self.height_range.is_some(), "--height-range"),
            (self.step.is_some(), "--step"),
        ])
    }

    /// A flag that is set and says what blocks on a Tiled map.
    pub(crate) fn blocking_flag(&self) -> Option<&'static str> {
        first_set(&[
            (!self.layers.is_empty(), "--layer"),
            (!self.floors.is_empty(), "--floor"),
            (!self.properties.is_empty(), "--property"),
            (!self.tiles.is_empty(), "--tiles"),
            (self.tile_shapes, "--tile-shapes"),
            (self.kind_property.is_some(), "--kind-property"),
        ])
    }

    /// A flag that is set and means something only for Tiled maps.
    pub(crate) fn tiled_flag(&self) -> Option<&'static str> {
        let others =
            [(self.cells_per_tile.is_some(), "--cells-per-tile"), (self.project.is_some(), "--project")];
        self.blocking_flag().or(first_set(&others))
    }
}

fn first_set(flags: &[(bool, &'static str)]) -> Option<&'static str> {
    flags.iter().find(|(set, _)| *set).map(|&(_, flag)| flag)
}
