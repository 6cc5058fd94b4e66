//! The seam between an AI and a game engine: plain data in, plain data out.
//!
//! An engine describes itself once in a [`Start`], then each tick hands a [`Player`] an [`Observation`] and
//! gets durable [`Order`]s back. An engine with its own pathfinding and combat carries those out and answers
//! with [`Report`]s. Any other puts a driver in between, which turns orders into single [`Step`]s.
//!
//! Lengths are in cells and times in ticks. Every range, sight and reach is a gap between two footprints'
//! edges, so a weapon that hits only a neighbour has range 0. This crate knows no engine and no AI.

mod engine;
mod ids;
mod observation;
mod order;
mod rules;
mod step;

pub use engine::{Engine, Outcome, Overview, Scoreboard, Setting};
pub use ids::{ClassId, KindId, PlayerId, TeamId, Tick, UnitId, UpgradeId};
pub use observation::{Activity, Observation, Population, Skills, Start, Unit};
pub use order::{Failure, Order, Report, Stance, Status, Task};
pub use rules::{
    Ability, Aim, ArmourRule, Bonus, CapturePoints, Change, Deposit, Footprint, Garrison, GatherRate,
    Gathering, Ground, GroundSpeed, Holdings, Kind, Limit, MakerFate, Mode, Movement, Need, Repair, Rules,
    RulesError, Scaling, Site, Spacing, Stat, Terrain, Territory, Upgrade, Weapon,
};
pub use step::{Action, Step};

/// Anything that plays one side of one game.
pub trait Player {
    /// Takes one tick's observation and gives the orders that change. Units not named keep their order.
    fn decide(&mut self, observation: &Observation) -> Vec<Order>;
}

/// What a game does not have is not written, so that a small game stays a few lines.
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
