//! Reads maps, and writes what is found on them as JSON, GeoJSON, SVG and PNG.
//!
//! A malformed, truncated or oversized file gives a [`MapError`] that names the file, the place and the
//! cause. This crate knows nothing about games.

#[cfg(feature = "pictures")]
pub mod draw;
mod error;
mod files;
pub mod movingai;
#[cfg(feature = "pictures")]
pub mod pictures;

pub use error::MapError;
pub use files::{Disk, Files, MAX_FILE_BYTES};
