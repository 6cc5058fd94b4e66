//! The messages between a host and its clients. Each travels as one line of JSON.

use fieldcraft_game::{Observation, PlayerId, Start, Step, TeamId, Tick};
use serde::{Deserialize, Serialize};

use crate::Refusal;

/// The version of the protocol that these messages make up.
pub const PROTOCOL: u32 = 1;

/// What a client says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClientMessage {
    /// Asks for a seat. It must be the first message.
    Hello {
        /// The client's [`PROTOCOL`].
        protocol: u32,
        /// What to call the player.
        name: String,
    },
    /// Answers an observation, with no steps if there is nothing to do.
    Steps {
        /// The tick of the observation that this answers.
        tick: Tick,
        /// What the player's units are to do.
        steps: Vec<Step>,
    },
}

/// What the host says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum HostMessage {
    /// Gives the client its seat.
    Start {
        /// The host's [`PROTOCOL`].
        protocol: u32,
        /// The pace of a real-time game, or `None` in lockstep.
        ticks_per_second: Option<f64>,
        /// The rules, the seat and the known ground.
        start: Box<Start>,
    },
    /// One tick as this player sees it.
    Observation {
        /// What the player sees.
        observation: Observation,
        /// The steps that were turned down since the last observation.
        refused: Vec<Refusal>,
    },
    /// The game is over, and the host will hang up.
    End {
        /// The team that won, if any did.
        winner: Option<TeamId>,
        /// How long the game took.
        ticks: Tick,
        /// Each player's score.
        scores: Vec<u64>,
        /// The players whose clients did not play to the end.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        dropped: Vec<PlayerId>,
    },
    /// The client has broken the protocol or the game is off, and the host will hang up.
    Error {
        /// What was wrong.
        message: String,
    },
}
