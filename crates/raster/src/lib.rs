//! Grids, points and the visual routines that work on them.
//!
//! x runs right and y down. Whole coordinates are cell centres, so cell (3, 4) covers 2.5–3.5 by 3.5–4.5.
//! This crate knows nothing about games or files.

mod best_first;
mod components;
mod distance;
mod flood;
mod frame;
mod grid;
mod line;
mod nearest;
mod outline;
mod paged;
mod point;
mod polygon;
mod rect;
pub mod routines;
mod runs;
mod sets;
mod spatial_hash;
mod thin;

#[doc(hidden)]
pub use best_first::{BestFirst, Label, Labels};
pub use components::{Components, Connectivity, label_components};
pub use distance::{squared_clearance, squared_distance, write_squared_clearance};
#[doc(hidden)]
pub use flood::{Flood, spread};
pub use frame::{Frame, FrameError};
pub use grid::{Grid, GridError};
#[doc(hidden)]
pub use line::{is_in_sight, trace_line};
pub use nearest::nearest;
pub use outline::outline;
#[doc(hidden)]
pub use paged::Paged;
pub use point::{Cell, Point};
pub use polygon::{convex_hull, line_cells, polygon_cells, watertight_cells};
pub use rect::Rect;
#[doc(hidden)]
pub use runs::{LabelledRuns, Run};
#[doc(hidden)]
pub use sets::DisjointSets;
#[doc(hidden)]
pub use spatial_hash::{Bounds, LiveHash, SpatialHash};
