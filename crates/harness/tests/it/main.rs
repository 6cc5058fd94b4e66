//! Tests of the harness as a library.

mod games;
mod matches;
mod network;
mod tournaments;
