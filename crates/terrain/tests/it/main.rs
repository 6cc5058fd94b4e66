//! Tests of the terrain crate through its public interface.

mod cases;
mod corpus;
mod edits;
mod fog;
mod invariants;
mod objects;
mod places;
mod profiles;
mod published;
mod ramps;
mod support;
mod widths;
