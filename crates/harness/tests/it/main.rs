//! Tests of the harness as a library.

mod games;
mod matches;
mod microrts;
mod network;
mod tournaments;
