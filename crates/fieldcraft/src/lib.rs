//! Strategy game AI that reads terrain, plans and explains itself.

pub use fieldcraft_arena as arena;
pub use fieldcraft_command as command;
pub use fieldcraft_drive as drive;
pub use fieldcraft_formats as formats;
pub use fieldcraft_game as game;
pub use fieldcraft_harness as harness;
pub use fieldcraft_raster as raster;
pub use fieldcraft_raster::{Cell, Grid, Point};
pub use fieldcraft_terrain as terrain;
