//! A whole game as matches, tournaments and the recorder see it. An engine that only wants an opponent needs
//! none of this: it calls a [`Player`](crate::Player) from its own loop.

use std::borrow::Cow;

use fieldcraft_raster::{Grid, Point};
use serde::{Deserialize, Serialize};

use crate::{Ground, Observation, Order, PlayerId, Rules, Start, TeamId, Tick, Unit, UnitId};

/// One game in progress, which takes durable orders.
///
/// Each tick, every player is [observed](Self::observe) once, then each one's orders are
/// [submitted](Self::submit), and then the game [advances](Self::advance). A side that the engine's own AI plays
/// is never started, observed or given orders.
pub trait Engine {
    /// Why the game cannot go on, such as a process that has died. [`Infallible`](std::convert::Infallible) if
    /// it always can.
    type Error: std::error::Error + Send + Sync + 'static;

    /// What game this is. It is asked for before play, and when a recording begins.
    fn setting(&self) -> Setting;

    /// What `player` knows before its next observation.
    fn start(&self, player: PlayerId) -> Start;

    /// What `player` sees now, with a report on each of its orders.
    fn observe(&mut self, player: PlayerId) -> Result<Observation, Self::Error>;

    /// Takes the orders that `player` gives at this tick, which may be none. One that cannot be carried out is no
    /// error: it is reported as failed.
    fn submit(&mut self, player: PlayerId, orders: &[Order]);

    /// Plays one tick, or several if the engine takes orders less often.
    fn advance(&mut self) -> Result<(), Self::Error>;

    /// How the game ended, if it has. An engine with no time limit of its own must set one.
    fn outcome(&self) -> Option<Outcome>;

    /// How the game stands.
    fn scoreboard(&self) -> Scoreboard;

    /// The whole game now, whatever the fog. It is asked for after each advance, but only while the game is
    /// recorded, and must change nothing that a player sees.
    fn overview(&mut self) -> Result<Overview<'_>, Self::Error>;
}

/// What stays the same throughout a game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The engine's name, for results and replays.
    pub engine: String,
    /// Which of the engine's games it is; 0 if they have no numbers.
    pub game: u8,
    /// What decided the map and the rolls.
    pub seed: u64,
    /// The rules, with every kind that an [`Overview`] can hold.
    pub rules: Rules,
    /// The whole map.
    pub ground: Grid<Ground>,
    /// Each player's team.
    pub teams: Vec<TeamId>,
}

impl Setting {
    /// A game of `engine` on `ground`, with each player's team.
    pub fn new(engine: &str, seed: u64, rules: Rules, ground: Grid<Ground>, teams: Vec<TeamId>) -> Self {
        Self { engine: engine.into(), game: 0, seed, rules, ground, teams }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Outcome {
    /// The team that won; `None` for a draw, or if there was only one.
    pub winner: Option<TeamId>,
    /// Whether it ended because a side was wiped out, and not at the time limit.
    pub conquest: bool,
}

impl Outcome {
    /// The end of a game in which all but `winner` were wiped out.
    pub fn by_conquest(winner: Option<TeamId>) -> Self {
        Self { winner, conquest: true }
    }

    /// The end of a game that reached its time limit.
    pub fn at_time_limit(winner: Option<TeamId>) -> Self {
        Self { winner, conquest: false }
    }
}

/// How a game stands. A list that is left empty means 0 for each player.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scoreboard {
    /// The present tick.
    pub tick: Tick,
    /// Each player's score.
    pub scores: Vec<u64>,
    /// How many of each player's orders or steps the engine has refused.
    pub illegal_orders: Vec<u64>,
    /// A fingerprint of the state, if the engine has one.
    pub state_hash: Option<u64>,
    /// A score that no play can beat, if one is known.
    pub bound: Option<u64>,
}

impl Scoreboard {
    /// A scoreboard at `tick`, with nothing on it yet.
    pub fn new(tick: Tick) -> Self {
        Self { tick, ..Self::default() }
    }
}

/// One tick of a game as a spectator sees it. It borrows, so that a forest costs little to show again.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Overview<'a> {
    /// The present tick.
    pub tick: Tick,
    /// Every unit, building and deposit, at best in order of id. Where a look is costly, what seldom changes
    /// may be given as it was last seen.
    pub units: Vec<&'a Unit>,
    /// Each player's stock.
    pub stocks: Vec<Vec<u32>>,
    /// Who fired in the last advance, and where each shot landed.
    pub shots: Vec<(UnitId, Point)>,
    /// What each player in fog sees now. One that is never listed is taken to see everything.
    pub views: Vec<(PlayerId, Cow<'a, Observation>)>,
}

impl<'a> Overview<'a> {
    /// `units` and each player's stock at `tick`, with no shots and no fog.
    pub fn new(tick: Tick, units: impl IntoIterator<Item = &'a Unit>, stocks: Vec<Vec<u32>>) -> Self {
        Self { tick, units: units.into_iter().collect(), stocks, ..Self::default() }
    }
}
