//! The AI above the seam: a [`General`] that plays any game described by `Rules`.
//!
//! Each tick an observation updates memory. Desires rise and fall, and those that pass a threshold become goals.
//! The economy plans and schedules for them, and dispatches the plan; the army defends, scouts and attacks; supervisors watch
//! both. A [`Doctrine`] holds every weight, and each decision goes into the journal as an [`Entry`].
//!
//! Invariants: a unit has one owner at a time; gathering and defence never wait for a plan; nothing here matches
//! on a name, or knows whether the engine moves units over cells or as circles.

mod army;
mod checks;
mod doctrine;
mod economy;
mod forecast;
mod general;
mod journal;
mod motivations;
mod roster;
mod save;
mod sites;
mod staff;
mod theatre;
mod world;

#[doc(hidden)]
pub use checks::deserialize_start;
pub use checks::{StartError, check_observation, check_start};
pub use doctrine::{Doctrine, DoctrineError};
pub use economy::{Form, Goal, PlanningError, Problem};
pub use general::General;
pub use journal::{Detail, Entry, PlannedStep, Purpose, StepState, Topic};
