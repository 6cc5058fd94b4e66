//! Players, from a name on a command line to a brain in a game.
//!
//! A [`PlayerSpec`] is plain data. Given a game's start it makes a [`Brain`], which gives orders. The types here are
//! those of [`fieldcraft_opponent`], with the baselines as their scripts.

mod spec;

pub use fieldcraft_opponent::OpponentError;
pub use spec::{PlayerSpec, SpecError};

use crate::baselines::BaselinePlayer;

/// The AI or a baseline, in the middle of one game.
pub type Brain = fieldcraft_opponent::Brain<BaselinePlayer>;
/// A [`Brain`] with a driver under it, for an engine that takes steps.
pub type Pilot<D> = fieldcraft_opponent::Pilot<D, BaselinePlayer>;
/// A [`Brain`] that checks what it is told, for an engine that takes orders.
pub type Opponent = fieldcraft_opponent::Opponent<BaselinePlayer>;
