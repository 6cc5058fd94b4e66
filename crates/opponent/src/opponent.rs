//! A player for an engine that takes orders. What it is told is checked first, so a mistake there is an error.

use fieldcraft_command::StartError;
use fieldcraft_game::{Observation, Order, Player, Start};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::archive::{ArchiveError, Format};
use crate::{Brain, BrainSource, Inspector, NoScript};

const FORMAT: Format = Format::of_save("fieldcraft-opponent", "saved opponent");

/// Why a player refused what it was given. It has not changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpponentError {
    /// The start contradicts itself.
    #[error("bad start: {0}")]
    Start(String),
    /// The observation does not fit the start, or the ones before it.
    #[error("bad observation: {0}")]
    Observation(String),
    /// A person's orders cannot be taken.
    #[error("bad orders: {0}")]
    Orders(String),
    /// An instruction does not fit the game.
    #[error("bad instruction: {0}")]
    Instruction(String),
    /// The player cannot be made.
    #[error("{0}")]
    Player(String),
}

impl From<StartError> for OpponentError {
    fn from(error: StartError) -> Self {
        Self::Start(error.cause)
    }
}

/// One side of one game: observations in, orders out.
#[derive(Serialize, Deserialize)]
pub struct Opponent<S = NoScript> {
    inspector: Inspector,
    brain: Brain<S>,
}

impl<S: Player> Opponent<S> {
    /// The player that `source` makes, such as the AI under a doctrine, for the game that `start` describes.
    pub fn new(source: &impl BrainSource<Script = S>, start: Start) -> Result<Self, OpponentError> {
        let inspector = Inspector::new(start)?;
        Ok(Self { brain: source.make_brain(inspector.start())?, inspector })
    }

    /// The orders that change at this tick. Units may come in any order, and ticks may be skipped.
    pub fn decide(&mut self, mut observation: Observation) -> Result<Vec<Order>, OpponentError> {
        self.inspector.admit(&mut observation)?;
        Ok(self.brain.decide(&observation))
    }

    /// The brain, for its journal or to give it orders.
    pub fn brain_mut(&mut self) -> &mut Brain<S> {
        &mut self.brain
    }
}

impl<S: Serialize + DeserializeOwned> Opponent<S> {
    /// The player's whole state between two ticks, as a versioned file.
    pub fn save(&self) -> Vec<u8> {
        FORMAT.pack(self)
    }

    /// A saved player, which plays on as the original would have.
    pub fn resume(bytes: &[u8]) -> Result<Self, ArchiveError> {
        FORMAT.open(bytes)?.content()
    }
}
