//! Where the pure core meets the world: assembled players, matches, replays, sockets, clocks and processes.

mod archive;
pub mod external;
pub mod replay;
pub mod baselines;
pub mod explain;
pub mod matches;
pub mod net;
pub mod players;
pub mod tournament;
pub mod microrts;
