//! One module for each command: its `Args`, and a `run` that takes them.

pub mod analyze;
pub mod demo;
pub mod serve;
pub mod brief;
pub mod coach;
pub mod completions;
pub mod orders;
pub mod tactics;
pub mod plan;
pub mod validate;
pub mod play;
pub mod tournament;
pub mod host;
pub mod join;
pub mod microrts;
pub mod explain;
pub mod rules;
pub mod route;
