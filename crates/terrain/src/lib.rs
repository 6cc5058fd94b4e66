//! Reads a map as a commander would: regions, corridors and the chokepoints between them.
//!
//! A [`Map`] and a movement [`Profile`] give the [`Trafficability`] of each cell. An [`Analysis`] divides the
//! passable ground into [`Place`]s joined by [`Chokepoint`]s, and keeps them up to date through [`Edit`]s.
//!
//! ```
//! use fieldcraft_raster::{Cell, Grid, Rect};
//! use fieldcraft_terrain::{Edit, Shape, analyze};
//!
//! // Two rooms, and a door three cells wide in the wall between them.
//! let passable = Grid::from_fn(41, 21, |cell| cell.x != 20 || (9..12).contains(&cell.y));
//! let mut analysis = analyze(&passable);
//! let door = &analysis.chokepoints()[0];
//! assert_eq!((door.centre, door.width), (Cell::new(20, 10), 3.0));
//!
//! let changes = analysis.edit(&Edit::Block(Shape::Rect(Rect::new(20, 9, 1, 3))))?;
//! assert_eq!(changes.chokepoints.removed.len(), 1);
//! assert_eq!(analysis.components(), 2);
//! # Ok::<(), fieldcraft_terrain::TerrainError>(())
//! ```
//!
//! This crate knows nothing about players or files.

mod analysis;
mod bits;
mod buckets;
mod edit;
mod error;
mod field;
mod growth;
mod layout;
mod map;
mod objects;
mod partition;
mod places;
mod profile;
mod published;
mod ramps;
mod recipe;
mod settings;
mod specks;
mod trafficability;

pub use analysis::{Analysis, analyze};
pub use edit::{Changes, Delta, Edit, Shape};
pub use error::{MAX_CELLS, MAX_SIDE, TerrainError, check_size};
pub use map::Map;
pub use objects::{Base, BaseRules, BlockedPassage, Object, ObjectId, ObjectKind};
pub use places::{Chokepoint, ChokepointId, Place, PlaceId, PlaceKind, Skeleton, SkeletonEdge};
pub use profile::{Ground, Profile, Slope};
pub use ramps::Ramp;
pub use settings::{Method, Settings};
pub use trafficability::{Going, Trafficability, trafficability};
