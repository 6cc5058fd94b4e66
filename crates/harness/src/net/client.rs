//! Plays one game on a host.

use std::io::{self, BufReader};
use std::net::{TcpStream, ToSocketAddrs};

use fieldcraft_arena::wire::{ClientMessage, HostMessage, PROTOCOL};
use fieldcraft_drive::{ContinuousDriver, Driver};
use fieldcraft_game::{PlayerId, TeamId, Tick};
use fieldcraft_opponent::Inspector;
use serde::Serialize;

use super::{lenient, printable, receive, send};
use crate::players::{OpponentError, Pilot, PlayerSpec, SpecError};

/// Enough for the start of a game on the largest map.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;

/// How a game ended, as a client is told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ending {
    /// The seat that was played.
    pub player: PlayerId,
    /// Its team.
    pub team: TeamId,
    /// The team that won, if any did.
    pub winner: Option<TeamId>,
    /// The ticks played.
    pub ticks: Tick,
    /// Each player's score.
    pub scores: Vec<u64>,
    /// The players whose clients did not play to the end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<PlayerId>,
}

/// Why a client could not play to the end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// The connection failed, or carried something that is no message.
    #[error(transparent)]
    Connection(#[from] io::Error),
    /// The host hung up, for this reason.
    #[error("the host hung up: {0}")]
    Dropped(String),
    /// The host said something that makes no sense.
    #[error("the host broke the protocol: {0}")]
    Protocol(String),
    /// The player cannot be made.
    #[error(transparent)]
    Player(#[from] SpecError),
}

/// Plays `player` in the game at `address`, to its end.
pub fn join(address: impl ToSocketAddrs, player: &PlayerSpec) -> Result<Ending, JoinError> {
    let mut stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream.try_clone()?);
    let mut next = || match receive(&mut reader, MAX_MESSAGE_BYTES, lenient::host_message)? {
        HostMessage::Error { message } => Err(JoinError::Dropped(printable(&message, 1000))),
        message => Ok(message),
    };
    send(&mut stream, &ClientMessage::Hello { protocol: PROTOCOL, name: player.name().into() })?;
    let HostMessage::Start { protocol: PROTOCOL, mut start, .. } = next()? else {
        return Err(JoinError::Protocol(format!("it did not send a start in protocol {PROTOCOL}")));
    };
    let unsound = |error: OpponentError| JoinError::Protocol(printable(&error.to_string(), 1000));
    let mut inspector = Inspector::new((*start).clone()).map_err(unsound)?;
    let driver = ContinuousDriver::new(&start);
    start.skills = driver.skills();
    let mut pilot = Pilot::new(player.brain(&start)?, driver);
    loop {
        match next()? {
            HostMessage::Observation { mut observation, .. } => {
                inspector.admit(&mut observation).map_err(unsound)?;
                let steps = pilot.steps(&mut observation);
                pilot.brain_mut().take_journal();
                // If the host has hung up, its last message is still there to be read.
                send(&mut stream, &ClientMessage::Steps { tick: observation.tick, steps }).ok();
            }
            HostMessage::End { winner, ticks, scores, dropped } => {
                return Ok(Ending {
                    player: start.player,
                    team: start.teams[start.player.0],
                    winner,
                    ticks,
                    scores,
                    dropped,
                });
            }
            _ => return Err(JoinError::Protocol("it sent a second start".into())),
        }
    }
}
