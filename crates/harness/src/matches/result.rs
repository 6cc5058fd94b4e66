//! What a match comes to.

use std::fmt;

use fieldcraft_game::{PlayerId, TeamId, Tick};
use serde::{Deserialize, Serialize};

use super::arena::NAME as ARENA;

/// How a match stands, or how it ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The engine's name. JSON leaves it out for the arena.
    #[serde(default = "arena", skip_serializing_if = "is_arena")]
    pub engine: String,
    /// The game's number, or 0 if the engine's games have none.
    pub game: u8,
    /// The seed.
    pub seed: u64,
    /// Each player's name.
    pub players: Vec<String>,
    /// Each player's team. Unless teams were asked for, it is the player's own index.
    pub teams: Vec<TeamId>,
    /// The team that won, if any did.
    pub winner: Option<TeamId>,
    /// Whether a side was wiped out before the time limit.
    pub conquest: bool,
    /// The ticks played.
    pub ticks: Tick,
    /// Each player's score, as the engine counts it.
    pub scores: Vec<u64>,
    /// How many illegal steps or orders each player gave.
    pub illegal_orders: Vec<u64>,
    /// A fingerprint of the state in hexadecimal; empty if the engine has none.
    pub state_hash: String,
    /// In a gathering game, a score that no play can beat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<u64>,
    /// The clients that did not play to the end, so that the result may not have been earned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<Dropped>,
}

impl fmt::Display for MatchResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.game {
            0 => write!(f, "{}, seed {}: ", self.engine, self.seed)?,
            game => write!(f, "Game {game}, seed {}: ", self.seed)?,
        }
        let winners = self.players.iter().zip(&self.teams).filter(|&(_, &team)| Some(team) == self.winner);
        let winners: Vec<&str> = winners.map(|(name, _)| name.as_str()).collect();
        let how = if self.conquest { "by conquest" } else { "on score" };
        match (self.bound, &self.scores[..]) {
            (Some(bound), &[score]) => {
                let percent = 100.0 * score as f64 / bound.max(1) as f64;
                write!(f, "{score} minerals, {percent:.1}% of the bound of {bound},")?;
            }
            _ if !winners.is_empty() => write!(f, "{} won {how}", winners.join(" and "))?,
            _ => write!(f, "no winner")?,
        }
        write!(f, " after {} ticks", self.ticks)?;
        let width = self.players.iter().map(|name| name.chars().count()).fold("player".len(), usize::max);
        write!(f, "\n  {:width$}  team    score  illegal orders", "player")?;
        let rows = self.players.iter().zip(&self.teams).zip(self.scores.iter().zip(&self.illegal_orders));
        rows.into_iter().try_for_each(|((name, team), (score, illegal))| {
            write!(f, "\n  {name:width$}  {team:>4}  {score:>7}  {illegal:>14}")
        })?;
        self.dropped.iter().try_for_each(|dropped| write!(f, "\n  {dropped}"))
    }
}

/// A client that stopped playing before the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dropped {
    /// Its seat.
    pub player: PlayerId,
    /// The tick from which it gave no more steps.
    pub tick: Tick,
    /// Why it was dropped.
    pub cause: String,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {} was dropped at tick {}: {}", self.player, self.tick, self.cause)
    }
}

fn arena() -> String {
    ARENA.into()
}

fn is_arena(engine: &str) -> bool {
    engine == ARENA
}
