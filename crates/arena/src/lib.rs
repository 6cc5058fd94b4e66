//! The arena: a deterministic stand-in for the four ORTS tournament games, and for any game that
//! [`Rules`](fieldcraft_game::Rules) can state.
//!
//! A [`Setup`] makes an [`Arena`]. Each tick, [`observe`](Arena::observe) it for each player,
//! [`submit`](Arena::submit) their steps and [`advance`](Arena::advance).
//!
//! ```
//! use fieldcraft_arena::{Arena, Setup};
//! use fieldcraft_game::PlayerId;
//!
//! let mut arena = Arena::new(&Setup::new(3, 7))?;
//! arena.advance();
//! assert_eq!(arena.observe(PlayerId(0)).stock, [200]);
//! # Ok::<(), fieldcraft_arena::SetupError>(())
//! ```
//!
//! Invariants: the same setup and steps give the same bits on any CPU; no two objects overlap unless the rules let them; and nothing that
//! a player cannot see changes what it is told. This crate knows no AI, file or clock.

mod arena;
mod blueprint;
mod bound;
mod combat;
mod deploy;
mod dice;
mod flood;
mod garrison;
mod gathering;
mod generate;
mod making;
mod movement;
mod objects;
mod outcome;
mod rule_book;
mod save;
mod setup;
mod sight;
mod sites;
mod steps;
mod stock;
mod tending;
mod terrain;
mod territory;
pub mod wire;

pub use arena::Arena;
pub use blueprint::Blueprint;
pub use combat::Shot;
pub use fieldcraft_game::Outcome;
pub use rule_book::RuleBook;
pub use setup::{MAX_PLAYERS, Piece, Setup, SetupError};
pub use steps::{Reason, Refusal};
pub use terrain::Terrain;
