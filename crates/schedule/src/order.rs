//! A build order, as it is handed out.

use fieldcraft_game::{KindId, Tick};
use serde::{Deserialize, Serialize};

use crate::Item;

/// What to make and when, and who gathers what meanwhile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BuildOrder {
    /// The tick at which the last step ends, or the work under way that the goal waits for.
    pub makespan: Tick,
    /// In order of their start.
    pub steps: Vec<Step>,
    /// In order of time, up to the last payment.
    pub shifts: Vec<Shift>,
    /// For [`Goal::Army`](crate::Goal::Army), what the soldiers that it makes are worth.
    pub worth: f64,
}

/// One purchase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// What is made.
    pub item: Item,
    /// How many are paid for, as one batch.
    pub count: u32,
    /// The kind that makes it.
    pub maker: KindId,
    /// How many of those work on it.
    pub makers: u32,
    /// For a depot, the index of the [`Patch`](crate::Patch) that it is put beside.
    pub patch: Option<usize>,
    /// The room in use before it.
    pub population: u32,
    /// The tick at which it is paid for.
    pub start: Tick,
    /// The tick from which it counts.
    pub end: Tick,
}

impl Step {
    /// So many of an `item` from a kind of `maker`, not yet timed, for [`Scheduler::mending`](crate::Scheduler::mending).
    pub fn new(item: Item, count: u32, maker: KindId) -> Self {
        Self { item, count, maker, makers: 1, patch: None, population: 0, start: 0, end: 0 }
    }
}

/// How the gatherers are shared out from a tick until the next shift.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Shift {
    /// When it begins.
    pub start: Tick,
    /// How many gather each resource, on average. A gatherer of a slower kind counts for less than one.
    pub gatherers: Vec<u32>,
}
