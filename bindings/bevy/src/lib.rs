//! fieldcraft in Bevy's habits.
//!
//! - The [`Map`] is a resource, which follows every [`Obstacle`].
//! - An entity with a [`Destination`] gets a [`Route`], and a new one when that is blocked.
//! - A [`Commander`] sees every [`Piece`], writes [`Order`] messages and reads [`Report`] messages.
//!
//! Everything is in world coordinates but the rules and the seam's own types, which are in cells and ticks.

#![cfg_attr(doctest, doc = include_str!("../../../docs/bevy.md"))]

mod command;
#[cfg(feature = "gizmos")]
mod gizmos;
mod map;
mod routes;

use bevy_app::{App, FixedPreUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
pub use command::{Commander, LastUnitId, Order, Piece, Report};
pub use fieldcraft;
#[cfg(feature = "gizmos")]
pub use gizmos::FieldcraftGizmosPlugin;
pub use map::{Layout, Map, Obstacle, Plane};
pub use routes::{Destination, NoRoute, Route};

/// Runs [`FieldcraftSystems`] once for each tick of the game, while there is a [`Map`].
pub struct FieldcraftPlugin {
    schedule: InternedScheduleLabel,
}

impl Default for FieldcraftPlugin {
    /// A tick is a fixed step, and the game's own systems in `FixedUpdate` come after it.
    fn default() -> Self {
        Self::in_schedule(FixedPreUpdate)
    }
}

impl FieldcraftPlugin {
    /// A tick is one run of `schedule`.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

/// The plugin's systems: obstacles, then routes, then commanders.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldcraftSystems;

/// The library has refused what an entity gave it, and has changed nothing. It is logged too.
#[derive(Message, Clone, Debug)]
pub struct Refusal {
    /// The obstacle, traveller or commander.
    pub entity: Entity,
    /// The library's message.
    pub cause: String,
}

impl Refusal {
    fn new(entity: Entity, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        log::warn!("fieldcraft, for {entity}: {cause}");
        Self { entity, cause }
    }
}

impl Plugin for FieldcraftPlugin {
    fn build(&self, app: &mut App) {
        let systems = (map::follow_obstacles, routes::find, command::decide).chain();
        app.add_message::<Order>()
            .add_message::<Report>()
            .add_message::<Refusal>()
            .init_resource::<LastUnitId>()
            .add_observer(map::clear_obstacle)
            .add_systems(self.schedule, systems.in_set(FieldcraftSystems).run_if(resource_exists::<Map>));
    }
}
