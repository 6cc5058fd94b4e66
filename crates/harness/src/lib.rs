//! Where the pure core meets the world: assembled players, matches, replays, sockets, clocks and processes.

mod archive;
pub mod baselines;
pub mod explain;
pub mod external;
pub mod matches;
pub mod microrts;
pub mod net;
pub mod players;
pub mod replay;
pub mod tournament;

pub use archive::ArchiveError;
