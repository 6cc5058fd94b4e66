//! One module for each command: its `Args`, and a `run` that takes them.

pub mod analyze;
pub mod completions;
pub mod plan;
pub mod validate;
