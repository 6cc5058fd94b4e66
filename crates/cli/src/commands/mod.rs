//! One module for each command: its `Args`, and a `run` that takes them.

pub mod analyze;
pub mod brief;
pub mod build_order;
pub mod check;
pub mod coach;
pub mod completions;
pub mod demo;
pub mod explain;
pub mod host;
pub mod join;
pub mod microrts;
pub mod orders;
pub mod plan;
pub mod play;
pub mod route;
pub mod rules;
pub mod schema;
pub mod serve;
pub mod tactics;
pub mod tournament;
pub mod validate;
pub mod zeroad;
