//! Ready-made pictures. Each is a [`Scene`](crate::draw::Scene), so more can be drawn on it.

mod land;
mod routes;
pub mod tactics;
mod terrain;

pub use land::{kind_colour, land_colours, looks_impassable};
pub use routes::routes;
pub use terrain::{backdrop, ground, place_tints, places};
