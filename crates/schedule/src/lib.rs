//! Finds the quickest build order for any [`Rules`](fieldcraft_game::Rules), or the strongest army by a given time.
//!
//! A [`Scheduler`] takes a [`State`] and a [`Goal`], and gives a better [`BuildOrder`] the more work it is given.
//!
//! Inside, a plan is a list of purchases, each made as soon as it can be after the one before. `simulation` times a
//! plan, `repair` adds whatever a plan lacks, and `search` anneals. Gatherers are not in the plan: `gathering` sends
//! each tick of their work to whatever the plan needs next.
//!
//! Invariant: the same inputs and work give the same order, however the work is split between calls. This crate knows no
//! map, enemy or clock.

mod figures;
mod gathering;
mod item;
mod model;
mod moves;
mod named;
mod order;
mod outlook;
mod problem;
mod refute;
mod repair;
mod search;
mod shifts;
mod simulation;

pub use item::Item;
pub use named::{Line, Report, Request};
pub use order::{BuildOrder, Shift, Step};
pub use outlook::Outlook;
pub use problem::{Goal, Patch, ScheduleError, State, Work};
pub use search::Scheduler;
