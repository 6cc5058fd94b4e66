//! Reads maps, and writes what is found on them as JSON, GeoJSON, SVG and PNG.
//!
//! A malformed, truncated or oversized file gives a [`MapError`] that names the file, the place and the
//! cause. This crate knows nothing about games.
//!
//! | Feature | Adds |
//! |---|---|
//! | `png` | PNG masks, colour legends and height maps; the bundled maps |
//! | `pictures` | `draw` and `pictures`: SVG and PNG output |
//! | `tiled` | Tiled maps |
//! | `microrts` | microRTS maps |
//! | `mesh` | Navigation meshes, as OBJ, glTF or arrays |
//! | `project` | The map table's projects |

#[cfg(feature = "png")]
pub mod bundled;
#[cfg(feature = "pictures")]
pub mod draw;
#[cfg(any(feature = "tiled", feature = "microrts"))]
mod element;
mod error;
mod files;
mod geojson;
#[cfg(feature = "png")]
mod image;
#[cfg(feature = "mesh")]
mod mesh;
#[cfg(feature = "microrts")]
mod microrts;
pub mod movingai;
mod objects;
mod obstacles;
mod options;
#[cfg(feature = "pictures")]
pub mod pictures;
#[cfg(feature = "project")]
mod project;
mod read;
mod report;
mod scenarios;
mod stencil;
#[cfg(feature = "tiled")]
mod tiled;
mod tiling;
mod up;

pub use error::MapError;
pub use files::{Disk, Files};
#[cfg(feature = "mesh")]
pub use mesh::{MeshSpace, read_mesh};
pub use options::ReadOptions;
#[cfg(feature = "project")]
pub use project::Project;
pub use read::{LoadedMap, parse_map, read_map};
pub use report::Report;
pub use scenarios::{Scenario, parse_scenarios, read_scenarios};
pub use tiling::Tiling;
pub use up::Up;
