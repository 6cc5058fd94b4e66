//! The AI above the seam: a [`General`] that plays any game described by `Rules`.
//!
//! Each tick an observation updates the `world`. The `judge` weighs both sides' forces, and `desires` rise and fall
//! with them. Those that pass a threshold bid for stock, which the `economy` plans and spends, and for units, which
//! go on `missions`. The `supervisor` holds both against their estimates. A [`Doctrine`] holds every weight, each
//! decision goes into the journal as an [`Entry`], and the host game has the last word through an [`Instruction`].
//!
//! Invariants: a module uses only those above it in the list below; a unit has one owner at a time; gathering and
//! defence never wait for a plan; nothing matches on a name, or knows how large a cell or how long a tick is.

mod pick;

mod doctrine;

mod journal;

mod checks;

mod world;

mod judge;

mod roster;

mod blackboard;

mod desires;

mod sites;

mod economy;

mod missions;

mod supervisor;

mod headquarters;

mod instruction;

mod general;

mod save;

mod review;

#[doc(hidden)]
pub use checks::deserialize_start;
pub use checks::{StartError, check_observation, check_start};
pub use desires::desire_aims;
pub use doctrine::{Doctrine, DoctrineError};
pub use economy::{Form, Goal, PlanningError, Problem};
pub use general::General;
pub use instruction::{Instruction, InstructionError};
pub use journal::{Decision, Detail, Entry, PlannedStep, Purpose, StepState, Topic};
pub use review::{Appraisal, Opening, Review, Role, review};
pub use world::limits::Scope;
