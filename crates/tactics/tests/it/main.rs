//! Tests of the tactics crate through its public interface.

mod attack;
mod avenues;
mod defence;
mod fixtures;
mod orders;
