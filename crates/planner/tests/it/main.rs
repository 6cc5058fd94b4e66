//! The planner through its public interface.

mod anytime;
mod builder;
mod clashes;
mod corpus;
mod errors;
mod limits;
mod oracle;
mod order;
mod plans;
mod repair;
mod rts;
mod slicing;
mod support;
