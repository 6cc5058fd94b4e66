//! Grids, points and the visual routines that work on them.
//!
//! x runs right and y down. Whole coordinates are cell centres, so cell (3, 4) covers 2.5–3.5 by 3.5–4.5.
//! This crate knows nothing about games or files.

mod grid;
mod point;

pub use grid::{Grid, GridError};
pub use point::{Cell, Point};
