//! A game before it starts, as plain data.

use fieldcraft_game::{PlayerId, TeamId, Tick};
use fieldcraft_raster::{Grid, Point};
use serde::{Deserialize, Serialize};

use crate::{Blueprint, RuleBook, Terrain};

/// The most players in one game.
pub const MAX_PLAYERS: usize = 8;
/// The longest game, about 35 hours at 8 ticks a second.
pub(crate) const MAX_TICKS: Tick = 1_000_000;

/// Everything that decides a game, apart from what its players do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Setup {
    /// 1 gathering, 2 tank battle, 3 the full game, 4 field battle, 5 an ordinary RTS.
    pub game: u8,
    /// Decides the map, the start and every roll.
    pub seed: u64,
    /// Each player's team, counted from 0.
    pub teams: Vec<TeamId>,
    /// The variant in which hills block sight and fire, fog is on, and the academy researches upgrades.
    #[serde(default)]
    pub cover: bool,
    /// Whether a match carries out orders as a plain engine does, with no kiting, focus or timing. Steps that a
    /// client gives itself are taken as ever.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub direct: bool,
    /// The map, if it is not to be generated.
    pub terrain: Option<Terrain>,
    /// What stands on the map, in place of the game's own bases, mines and sheep.
    pub pieces: Option<Vec<Piece>>,
    /// What each player has of every resource at the start, in place of the game's.
    pub stock: Option<u32>,
    /// The last tick, in place of the game's.
    pub time_limit: Option<Tick>,
    /// Whether there is fog, in place of what the game and variant say.
    pub fog: Option<bool>,
    /// The rules, in place of the built-in ones.
    pub rule_book: Option<RuleBook>,
    /// Makes game 5 the one that is [generated](Blueprint::generated) from this number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules_seed: Option<u64>,
    /// The rules, start and map of game 5, in place of the built-in ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blueprint: Option<Box<Blueprint>>,
}

impl Setup {
    /// The standard `game` on the map generated from `seed`: one player in game 1, and two in the others.
    pub fn new(game: u8, seed: u64) -> Self {
        Self {
            game,
            seed,
            teams: (0..if game == 1 { 1 } else { 2 }).map(TeamId).collect(),
            cover: false,
            direct: false,
            terrain: None,
            pieces: None,
            stock: None,
            time_limit: None,
            fog: None,
            rule_book: None,
            rules_seed: None,
            blueprint: None,
        }
    }

    /// Game 5 with the rules generated from `rules_seed`, on the map generated for them from `seed`.
    pub fn generated(rules_seed: u64, seed: u64) -> Self {
        Self { rules_seed: Some(rules_seed), ..Self::new(Blueprint::GAME, seed) }
    }

    /// Whether a [`Blueprint`] describes the game. A rule book may have a fifth game of its own.
    pub(crate) fn has_blueprint(&self) -> bool {
        self.game == Blueprint::GAME && self.rule_book.is_none()
    }

    /// Takes the rules from the text of a file: a [`Blueprint`] if it has a `[rules]` table, and else a [`RuleBook`].
    pub fn read_rules(&mut self, text: &str) -> Result<(), SetupError> {
        if Blueprint::is_in(text) {
            self.blueprint = Some(Blueprint::from_toml(text)?.into());
        } else {
            self.rule_book = Some(RuleBook::from_toml(text)?);
        }
        Ok(())
    }

    /// The rules of `game` on `passable`, with nothing on it yet.
    pub fn scenario(game: u8, passable: &Grid<bool>) -> Self {
        Self { terrain: Some(Terrain::from_grid(passable)), pieces: Some(Vec::new()), ..Self::new(game, 0) }
    }
}

/// Some objects of one kind to put on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Piece {
    /// The kind's name in the rules.
    pub kind: String,
    /// Whose they are; `None` for minerals and sheep.
    pub owner: Option<PlayerId>,
    /// Where the first stands if there is room. The rest stand as near as they can.
    pub at: Point,
    /// How many.
    pub count: u32,
}

impl Piece {
    /// `count` of `kind` round `at`.
    pub fn new(kind: impl Into<String>, owner: Option<PlayerId>, at: Point, count: u32) -> Self {
        Self { kind: kind.into(), owner, at, count }
    }
}

/// Why a game cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The rules have no game of this number.
    #[error("there is no game {game}; the games are 1 to {games}")]
    NoSuchGame {
        /// The number asked for.
        game: u8,
        /// How many games there are.
        games: usize,
    },
    /// The rules have no kind of this name.
    #[error("the rules have no kind called {0:?}")]
    NoSuchKind(String),
    /// The rules are malformed.
    #[error("bad rules: {0}")]
    Rules(String),
    /// The players or teams do not suit the game.
    #[error("{0}")]
    Players(String),
    /// Something is too large, too small or off the map.
    #[error("{0}")]
    OutOfRange(String),
    /// There is not enough open ground for objects of this kind.
    #[error("the map has no room for another {0}")]
    NoRoom(String),
}
