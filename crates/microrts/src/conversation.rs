//! Follows one connection line by line. Requests may come in any order and may repeat.

use std::sync::Arc;

use fieldcraft_game::{Ground, PlayerId, Rules, Unit};
use fieldcraft_raster::Grid;

use crate::state::State;
use crate::{Turn, rules};

/// The line that the bot sends first, before the engine says anything.
pub const GREETING: &str = "fieldcraft";
/// The answer to every request that asks for no orders.
pub const ACKNOWLEDGEMENT: &str = "ack";

/// How much of a bad word an error repeats, in characters.
const QUOTED_LENGTH: usize = 40;

/// What is wrong with a line from the engine. Prints as: `line 5: unit 7 is off the map, at (9, 2)`
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct MessageError {
    /// Counted from 1 since the connection opened.
    pub line: u64,
    /// What is wrong with it.
    pub cause: String,
}

/// What a line from the engine calls for.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event {
    /// Send nothing: the request goes on in the next line.
    Incomplete,
    /// Send [`ACKNOWLEDGEMENT`].
    Noted,
    /// Send [`Turn::reply`].
    Turn(Box<Turn>),
    /// Send [`ACKNOWLEDGEMENT`]. Another game may follow on the same connection.
    GameOver {
        /// `None` for a draw.
        winner: Option<PlayerId>,
    },
}

/// The JSON line that a request announces.
#[derive(Clone, Copy, Debug)]
enum Body {
    Rules,
    PreGame,
    State(PlayerId),
}

/// What one connection has said so far.
///
/// ```
/// use fieldcraft_microrts::{Conversation, Event};
///
/// let mut conversation = Conversation::default();
/// assert!(matches!(conversation.receive("budget 100 -1"), Ok(Event::Noted)));
/// assert!(matches!(conversation.receive("utt"), Ok(Event::Incomplete)));
/// assert_eq!(conversation.receive("{").unwrap_err().line, 3);
/// ```
#[derive(Debug, Default)]
pub struct Conversation {
    lines: u64,
    awaited: Option<Body>,
    rules: Option<Arc<Rules>>,
    /// Everything on the map before the game, which the engine shows even if the game has fog.
    pre_game: Arc<[Unit]>,
    /// The map of this game's latest state.
    ground: Option<Grid<Ground>>,
}

impl Conversation {
    /// Takes the engine's next line, with or without its line end.
    pub fn receive(&mut self, line: &str) -> Result<Event, MessageError> {
        self.lines += 1;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            return Ok(Event::Incomplete);
        }
        match self.awaited.take() {
            Some(body) => self.read_body(body, line),
            None => self.read_request(line),
        }
        .map_err(|cause| MessageError { line: self.lines, cause })
    }

    fn read_request(&mut self, line: &str) -> Result<Event, String> {
        let mut words = line.split_whitespace();
        let (request, argument) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        self.awaited = Some(match request {
            "budget" => return Ok(Event::Noted),
            "gameOver" => {
                (self.pre_game, self.ground) = Default::default();
                let winner = if argument == "-1" { None } else { Some(read_player(argument)?) };
                return Ok(Event::GameOver { winner });
            }
            "utt" => Body::Rules,
            "preGameAnalysis" => Body::PreGame,
            "getAction" => Body::State(read_player(argument)?),
            _ => {
                let known = "budget, utt, preGameAnalysis, getAction or gameOver";
                return Err(format!("expected {known}, but found {}", quoted(request)));
            }
        });
        Ok(Event::Incomplete)
    }

    fn read_body(&mut self, body: Body, line: &str) -> Result<Event, String> {
        if line.starts_with('<') {
            return Err("this is XML; set the engine's SocketAI to LANGUAGE_JSON".into());
        }
        match body {
            Body::Rules => {
                let rules = rules::read(line)?;
                if self.rules.as_deref() != Some(&rules) {
                    self.pre_game = Arc::default();
                }
                self.rules = Some(Arc::new(rules));
            }
            Body::PreGame => self.pre_game = self.read_state(line)?.units.into(),
            Body::State(player) => {
                let (state, rules) = (self.read_state(line)?, self.known_rules()?);
                return Ok(Event::Turn(Box::new(Turn::new(player, state, rules, self.pre_game.clone()))));
            }
        }
        Ok(Event::Noted)
    }

    fn read_state(&mut self, line: &str) -> Result<State, String> {
        let state = State::read(line, &*self.known_rules()?, self.ground.as_ref())?;
        self.ground = Some(state.ground.clone());
        Ok(state)
    }

    fn known_rules(&self) -> Result<Arc<Rules>, String> {
        self.rules.clone().ok_or_else(|| "a state came before the rules (utt)".into())
    }
}

fn read_player(word: &str) -> Result<PlayerId, String> {
    match word {
        "0" => Ok(PlayerId(0)),
        "1" => Ok(PlayerId(1)),
        _ => Err(format!("expected player 0 or 1, but found {}", quoted(word))),
    }
}

/// The start of `word` in quotes, safe to print.
pub(crate) fn quoted(word: &str) -> String {
    format!("{:?}", word.chars().take(QUOTED_LENGTH).collect::<String>())
}
