//! Turns durable orders into each tick's steps and shots, with one driver for each motion model.
//!
//! A driver owns traffic and per-shot combat. It knows nothing of plans, goals or any engine.

mod cells;

mod continuous;

pub use continuous::{Conduct, ContinuousDriver};
use fieldcraft_game::{Observation, Order, Report, Skills, Step};

pub use cells::CellDriver;

/// Carries out one player's orders. Each tick, call [`review`](Self::review), let the player decide with those
/// reports in its observation, then call [`act`](Self::act).
pub trait Driver {
    /// What units do by themselves under this driver. Put it in the [`Start`](fieldcraft_game::Start) that the
    /// player gets.
    fn skills(&self) -> Skills {
        Skills::default()
    }

    /// Takes in a new tick and says how each order stands.
    fn review(&mut self, observation: &Observation) -> Vec<Report>;

    /// Takes the player's new orders and gives this tick's steps, all of them legal.
    fn act(&mut self, observation: &Observation, orders: &[Order]) -> Vec<Step>;
}
