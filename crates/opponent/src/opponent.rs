//! A player for an engine that takes orders. What it is told is checked first, so a mistake there is an error.

use fieldcraft_command::StartError;
use fieldcraft_game::{Observation, Order, Player, Start, TeamId, Tick};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::archive::{ArchiveError, Format};
use crate::logbook::Logbook;
use crate::replay::{Note, Replay};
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
    /// There is no replay to give.
    #[error("no replay: {0}")]
    Replay(String),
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    logbook: Option<Logbook>,
}

impl<S: Player> Opponent<S> {
    /// The player that `source` makes, such as the AI under a doctrine, for the game that `start` describes.
    pub fn new(source: &impl BrainSource<Script = S>, start: Start) -> Result<Self, OpponentError> {
        let inspector = Inspector::new(start)?;
        Ok(Self { brain: source.make_brain(inspector.start())?, inspector, logbook: None })
    }

    /// The orders that change at this tick. Units may come in any order, and ticks may be skipped.
    pub fn decide(&mut self, mut observation: Observation) -> Result<Vec<Order>, OpponentError> {
        self.inspector.admit(&mut observation)?;
        let orders = self.brain.decide(&observation);
        if let Some(logbook) = &mut self.logbook {
            let entries =
                self.brain.general_mut().into_iter().flat_map(|it| it.journal_since(observation.tick));
            logbook.enter(self.inspector.start(), &observation, entries.cloned().map(Note::from).collect());
        }
        Ok(orders)
    }

    /// The start that it was given.
    pub fn start(&self) -> &Start {
        self.inspector.start()
    }

    /// The last tick that it decided.
    pub fn last_tick(&self) -> Option<Tick> {
        self.inspector.last_tick()
    }

    /// Records the game from now on, as this player sees it, with its reasons. A save holds the recording too.
    pub fn record(&mut self) {
        self.logbook.get_or_insert_with(|| Logbook::new(self.inspector.start()));
    }

    /// What has been recorded so far, with the team that won if one has.
    pub fn replay(&self, winner: Option<TeamId>) -> Result<Replay, OpponentError> {
        if let Some(team) = winner.filter(|team| !self.start().teams.contains(team)) {
            return Err(OpponentError::Replay(format!("there is no team {team} to have won")));
        }
        let unrecorded = || OpponentError::Replay("the game is not being recorded".into());
        Ok(self.logbook.as_ref().ok_or_else(unrecorded)?.replay(winner))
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
