//! The planner through its public interface.

mod anytime;
mod builder;
mod clashes;
mod corpus;
mod derived;
mod errors;
mod limits;
mod oracle;
mod order;
mod plans;
mod rates;
mod repair;
mod rts;
mod slicing;
mod support;
mod temporal;
mod timed_oracle;
mod timed_plans;
