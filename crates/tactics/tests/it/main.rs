//! Tests of the tactics crate through its public interface.

mod attack;
mod avenues;
mod coach;
mod corpus;
mod defence;
mod fixtures;
mod judges;
mod layout;
mod orders;
mod planted;
mod profiles;
mod scouting;
mod walks;
mod wall_off;
