//! Who is to play: a built-in name or a doctrine file, with overrides and a person's orders.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use fieldcraft_command::{Doctrine, General, StartError, check_start};
use fieldcraft_game::Start;
use fieldcraft_opponent::{BrainSource, OpponentError};
use fieldcraft_tactics::Orders;
use serde::{Deserialize, Serialize};

use super::Brain;
use crate::baselines::{Baseline, BaselinePlayer};

const MAX_DOCTRINE_BYTES: u64 = 1 << 20;

/// A player before any game. It holds its doctrine and orders whole, so it can be sent to another machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayerSpec {
    name: String,
    source: Source,
    orders: Option<Orders>,
    /// What tells an external player's code from any other.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    /// As TOML, so that it is checked like any file when it is read back.
    Doctrine(String),
    Baseline(Baseline),
    External,
    Remote,
    Native,
}

/// Why a player cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpecError {
    /// The name is neither built in nor a file.
    #[error("{0:?} is neither a doctrine file nor one of: {names}", names = built_in_names().join(", "))]
    Unknown(String),
    /// A doctrine file or an override is at fault.
    #[error("{player}: {cause}")]
    Doctrine {
        /// The player's name or file.
        player: String,
        /// What is wrong.
        cause: String,
    },
    /// A person's orders cannot be taken.
    #[error("bad orders: {0}")]
    Orders(String),
    /// The game's start is at fault.
    #[error(transparent)]
    Start(#[from] StartError),
}

fn built_in_names() -> Vec<&'static str> {
    Doctrine::built_in_names().chain(Baseline::ALL.iter().map(|baseline| baseline.name())).collect()
}

fn fault(player: &str, cause: impl ToString) -> SpecError {
    SpecError::Doctrine { player: player.into(), cause: cause.to_string() }
}

impl PlayerSpec {
    /// Reads `NAME` or `NAME:key=value,key=value`, where `NAME` is built in or the path of a doctrine file.
    pub fn parse(text: &str) -> Result<Self, SpecError> {
        let path = text.trim();
        // A file's own name may look as if it ended in overrides.
        if path.contains(':') && Path::new(path).is_file() {
            return Ok(Self::with_doctrine(path, &read_doctrine(path)?));
        }
        Self::parse_with(text, read_doctrine)
    }

    /// As [`parse`](Self::parse), but never opens a file: for names that come from a network.
    pub fn built_in(text: &str) -> Result<Self, SpecError> {
        Self::parse_with(text, |name| Err(SpecError::Unknown(name.into())))
    }

    fn parse_with(text: &str, read: impl Fn(&str) -> Result<Doctrine, SpecError>) -> Result<Self, SpecError> {
        let text = text.trim();
        let is_built_in = |name: &str| built_in_names().contains(&name.to_lowercase().as_str());
        let split = text.rsplit_once(':').filter(|&(name, rest)| is_built_in(name) || rest.contains('='));
        let (name, overrides) = split.unwrap_or((text, ""));
        if let Some(baseline) = Baseline::named(&name.to_lowercase()) {
            return match overrides.split(',').all(|setting| setting.trim().is_empty()) {
                true => Ok(Self::new(text, Source::Baseline(baseline))),
                false => Err(fault(name, "a baseline has no settings")),
            };
        }
        let doctrine = Doctrine::built_in(&name.to_lowercase()).map_or_else(|| read(name), Ok)?;
        let doctrine = doctrine.with_overrides(overrides).map_err(|error| fault(name, error))?;
        Ok(Self::with_doctrine(text, &doctrine))
    }

    /// The AI under `doctrine`.
    pub fn with_doctrine(name: &str, doctrine: &Doctrine) -> Self {
        Self::new(name, Source::Doctrine(doctrine.to_toml()))
    }

    /// A player whose orders the caller gives, through [`Match::step_with`](crate::matches::Match::step_with).
    pub fn external(name: &str) -> Self {
        Self::new(name, Source::External)
    }

    /// A seat for a client of a [`Host`](crate::net::Host). In any other game its units stand still.
    pub fn remote() -> Self {
        Self::new("remote", Source::Remote)
    }

    /// A side that the engine's own AI plays. The engine is not asked what it sees, and is sent no orders for it.
    pub fn native(name: &str) -> Self {
        Self::new(name, Source::Native)
    }

    fn new(name: &str, source: Source) -> Self {
        Self { name: name.into(), source, orders: None, code: None }
    }

    /// This player, with a `digest` of whatever decides its play and is not in the running program, such as a
    /// script or weights. A [`Log`](crate::tournament::Log) reuses its games only while that stays the same.
    pub fn with_code(self, digest: &str) -> Self {
        Self { code: Some(digest.into()), ..self }
    }

    /// This player, carrying out a person's `orders` from the first tick.
    pub fn with_orders(self, orders: Orders) -> Result<Self, SpecError> {
        match self.source {
            Source::Doctrine(_) => Ok(Self { orders: Some(orders), ..self }),
            _ => Err(SpecError::Orders(format!("only the AI takes orders, and {} does not", self.name))),
        }
    }

    /// What the player is called in results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it was made by [`native`](Self::native).
    pub fn is_native(&self) -> bool {
        matches!(self.source, Source::Native)
    }

    /// Whether its orders are given in this process.
    pub(crate) fn is_local(&self) -> bool {
        !matches!(self.source, Source::Remote | Source::Native)
    }

    /// A brain for the game that `start` describes.
    pub fn brain(&self, start: &Start) -> Result<Brain, SpecError> {
        match &self.source {
            Source::Doctrine(text) => {
                let doctrine = Doctrine::from_toml(text).map_err(|error| fault(&self.name, error))?;
                let mut general = General::new(start.clone(), doctrine)?;
                if let Some(orders) = &self.orders {
                    general
                        .give_orders(orders.clone())
                        .map_err(|error| SpecError::Orders(error.to_string()))?;
                }
                Ok(general.into())
            }
            Source::Baseline(baseline) => {
                check_start(start)?;
                Ok(Brain::scripted(baseline.player(start)))
            }
            Source::External | Source::Remote | Source::Native => Ok(Brain::external()),
        }
    }
}

impl BrainSource for PlayerSpec {
    type Script = BaselinePlayer;

    fn make_brain(&self, start: &Start) -> Result<Brain, OpponentError> {
        self.brain(start).map_err(|error| OpponentError::Player(error.to_string()))
    }
}

fn read_doctrine(path: &str) -> Result<Doctrine, SpecError> {
    if !Path::new(path).exists() {
        return Err(SpecError::Unknown(path.into()));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_DOCTRINE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| fault(path, error))?;
    if bytes.len() as u64 > MAX_DOCTRINE_BYTES {
        return Err(fault(path, "a doctrine file may be at most 1 MiB"));
    }
    let text = fieldcraft_text::decode(&bytes).map_err(|error| fault(path, error))?;
    Doctrine::from_toml(&text).map_err(|error| fault(path, error))
}
