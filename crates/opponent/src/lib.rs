//! What a game ships: the AI, saves of it, and replays that explain it.
//!
//! An [`Opponent`] turns observations into orders, and checks what it is told. A [`Pilot`] puts a driver under a
//! [`Brain`], for an engine that takes single steps. Both save to bytes. An opponent can record its own game and a
//! [`replay::Recorder`] any, and [`explain`] answers "why?" from it.
//!
//! ```
//! use fieldcraft_command::Doctrine;
//! use fieldcraft_game::{Ground, Kind, Observation, PlayerId, Rules, Start};
//! use fieldcraft_opponent::Opponent;
//! use fieldcraft_raster::Grid;
//!
//! let mut rules = Rules::default();
//! rules.kinds.push(Kind::new("scout"));
//! let start = Start::new(rules, Grid::from_fn(16, 16, |_| Ground::Open), PlayerId(0), 2);
//! let mut opponent = Opponent::new(&Doctrine::default(), start)?;
//! let orders = opponent.decide(Observation::default())?;
//! let resumed: Opponent = Opponent::resume(&opponent.save())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! This crate knows no engine, file, socket, clock or process.

#[doc(hidden)]
pub mod archive;
mod brain;
pub mod explain;
mod inspector;
mod logbook;
mod opponent;
mod origins;
mod pilot;
pub mod replay;

pub use archive::ArchiveError;
pub use brain::{Brain, BrainSource, NoScript};
pub use inspector::Inspector;
pub use opponent::{Opponent, OpponentError};
pub use origins::Origin;
pub use pilot::Pilot;
