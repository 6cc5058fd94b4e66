//! Ready-made pictures. Each is a [`Scene`](crate::draw::Scene), so more can be drawn on it.

mod land;
mod terrain;

pub use land::land_colours;
pub use terrain::{backdrop, ground, place_tints, places};
