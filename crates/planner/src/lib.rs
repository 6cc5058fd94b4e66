//! A domain-independent planner for PDDL2.1 with derived predicates, made to run inside a game loop.
//!
//! - A [`Model`] is a domain and a problem. [`Model::parse`] reads one, and a [`ModelBuilder`] builds one.
//! - A [`Search`] finds a [`Plan`] a slice of work at a time, and repairs one when the world has changed. With
//!   durative actions the plan has times, and its steps overlap.
//! - [`Model::validate`] says which step of a plan fails, and why.
//! - A [`PartialOrder`] says which steps may run side by side, and gives a [`Schedule`].
//!
//! The crate does no I/O and reads no clock. The same model and settings give the same plan on any machine,
//! however the work is sliced.

mod ground;
mod heuristic;
mod interference;
mod lists;
mod meter;
mod model;
mod order;
mod parse;
mod plan;
mod search;
mod task;
mod validate;
mod world;

pub use meter::Limit;
pub use model::{
    Action, ActionId, Arithmetic, Atom, Comparison, Condition, Effect, Expr, Fluent, FunctionId, Model,
    ModelBuilder, ModelError, ObjectId, PredicateId, Term, TypeId, Update, Variable,
};
pub use order::{Job, PartialOrder, Schedule};
pub use parse::{ParseError, ParseFault, Source};
pub use plan::{Plan, Step, Timing};
pub use search::{Outcome, Search, Settings};
pub use validate::{Invalid, Valid};
