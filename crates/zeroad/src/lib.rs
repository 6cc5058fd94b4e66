//! The game 0 A.D. as an [`Engine`](fieldcraft_game::Engine): one player against Petra, the game's own AI, or a person.
//!
//! [`ZeroAd::launch`] starts the installed game as a separate process. Scripts of ours, which only
//! read, run inside its simulation and send its rules once and then each turn's changes. Orders go back as the
//! commands that a person's clicks would send.
//!
//! ```no_run
//! use fieldcraft_game::Engine;
//! use fieldcraft_zeroad::{Setup, ZeroAd};
//!
//! let mut game = ZeroAd::launch(&Setup::default())?;
//! let us = game.player();
//! while game.outcome().is_none() {
//!     let seen = game.observe(us)?;
//!     println!("{} units in sight", seen.units.len());
//!     game.submit(us, &[]);
//!     game.advance()?;
//! }
//! # Ok::<(), fieldcraft_zeroad::Error>(())
//! ```
//!
//! A cell is one 4 m tile, with north at the top, and a tick is one 200 ms turn. This crate makes no decisions.

mod catalogue;
mod error;
mod game;
mod land;
mod news;
mod orders;
mod process;
mod rules;
mod session;
mod setup;
mod spectator;
mod view;

pub use error::Error;
pub use game::ZeroAd;
pub use orders::OrderCount;
pub use setup::{Behaviour, Setup};

/// The version of 0 A.D. that this crate speaks to.
pub const VERSION: &str = "0.0.26";
