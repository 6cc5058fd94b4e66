//! Tests of the harness as a library.

mod army;
mod driving;
mod economy;
mod engines;
mod external;
mod games;
mod matches;
mod microrts;
mod network;
mod opponent;
mod replays;
mod reviews;
mod tournaments;
mod towns;
