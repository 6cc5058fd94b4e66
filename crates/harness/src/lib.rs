//! Where the pure core meets the world: baselines, matches and tournaments on any engine, sockets, clocks and
//! processes.

pub mod baselines;
pub mod external;
pub mod matches;
pub mod microrts;
pub mod net;
pub mod players;
pub mod tournament;

pub use fieldcraft_opponent::{ArchiveError, explain, replay};
