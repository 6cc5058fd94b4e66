//! Tests of the tactics crate through its public interface.

mod attack;
mod avenues;
mod coach;
mod defence;
mod fixtures;
mod layout;
mod orders;
mod planted;
mod scouting;
mod walks;
mod wall_off;
