//! One game on any [`Engine`], played tick by tick or to its end.
//!
//! [`Match::new`] sets one up in the arena, where nothing can fail. [`Match::with_engine`] takes any other engine,
//! and is played with the methods whose names begin with `try_`.
//!
//! ```
//! use fieldcraft_arena::Setup;
//! use fieldcraft_harness::matches::Match;
//! use fieldcraft_harness::players::PlayerSpec;
//!
//! let players = [PlayerSpec::parse("rush")?, PlayerSpec::parse("idle")?];
//! let result = Match::new(&Setup::new(4, 7), &players)?.run();
//! assert_eq!(result.winner.map(|team| team.0), Some(0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod arena;
mod result;
mod save;

use fieldcraft_arena::SetupError;
use fieldcraft_game::{Engine, Observation, Order, Player, PlayerId, Setting, TeamId};
use fieldcraft_opponent::Inspector;
use serde::{Deserialize, Serialize};

use crate::players::{Brain, OpponentError, PlayerSpec, SpecError};
use crate::replay::{Note, Recorder, Replay};
pub use arena::ArenaEngine;
pub use result::{Dropped, MatchResult};

/// Why a match cannot start or go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MatchError {
    /// The game cannot be set up.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// A player cannot be made.
    #[error(transparent)]
    Player(#[from] SpecError),
    /// The setup has more or fewer seats than there are players.
    #[error("the game has {seats} seats, but {players} players were given")]
    Seats {
        /// The number of seats.
        seats: usize,
        /// The number of players.
        players: usize,
    },
    /// The engine has failed, or has said something that makes no sense.
    #[error("{0}")]
    Engine(String),
}

/// Why a match has stopped before its end. Its result and replay so far can still be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError<E> {
    /// The engine has failed.
    #[error(transparent)]
    Engine(E),
    /// The engine has told this player something that does not fit its start.
    #[error("player {0} was given a {1}")]
    Observation(PlayerId, OpponentError),
}

impl<E: std::error::Error> From<PlayError<E>> for MatchError {
    fn from(error: PlayError<E>) -> Self {
        Self::Engine(error.to_string())
    }
}

/// An engine with its players.
pub struct Match<E = ArenaEngine> {
    engine: E,
    title: Title,
    seats: Vec<Seat>,
    recorder: Option<Recorder>,
}

/// What a result needs of a [`Setting`], which is too large to ask for each time.
struct Title {
    engine: String,
    game: u8,
    seed: u64,
    teams: Vec<TeamId>,
}

impl From<Setting> for Title {
    fn from(Setting { engine, game, seed, teams, .. }: Setting) -> Self {
        Self { engine, game, seed, teams }
    }
}

#[derive(Serialize, Deserialize)]
struct Seat {
    name: String,
    /// `None` where a client or the engine's own AI plays.
    brain: Option<Brain>,
    /// `None` in the arena, whose word is taken.
    #[serde(skip)]
    inspector: Option<Inspector>,
    journal: Vec<Note>,
    dropped: Option<Dropped>,
}

impl<E: Engine> Match<E> {
    /// The game that `engine` is about to play, with one of `players` for each of its seats. A seat that the
    /// engine's own AI plays takes a [`PlayerSpec::native`]. All that the engine tells a player is checked.
    pub fn with_engine(engine: E, players: &[PlayerSpec]) -> Result<Self, MatchError> {
        let mut game = Self::seated(engine, players)?;
        for (index, seat) in game.seats.iter_mut().enumerate().filter(|(_, seat)| seat.brain.is_some()) {
            let inspector = Inspector::new(game.engine.start(PlayerId(index)));
            seat.inspector = Some(inspector.map_err(|error| MatchError::Engine(error.to_string()))?);
        }
        Ok(game)
    }

    fn seated(engine: E, players: &[PlayerSpec]) -> Result<Self, MatchError> {
        let setting = engine.setting();
        if players.len() != setting.teams.len() {
            return Err(MatchError::Seats { seats: setting.teams.len(), players: players.len() });
        }
        setting.rules.check().map_err(|error| MatchError::Engine(format!("bad rules: {error}")))?;
        let mut seats = Vec::new();
        for (index, spec) in players.iter().enumerate() {
            let brain = spec.is_local().then(|| spec.brain(&engine.start(PlayerId(index)))).transpose()?;
            seats.push(Seat {
                name: spec.name().into(),
                brain,
                inspector: None,
                journal: Vec::new(),
                dropped: None,
            });
        }
        Ok(Self { engine, title: setting.into(), seats, recorder: None })
    }

    /// Records the game from this tick on, unless it is being recorded already.
    pub fn try_record(&mut self) -> Result<(), PlayError<E::Error>> {
        if self.recorder.is_some() {
            return Ok(());
        }
        let Setting { engine, rules, ground, teams, .. } = self.engine.setting();
        let mut recorder = Recorder::new(&engine, rules, ground, self.names(), teams);
        let overview = self.engine.overview().map_err(PlayError::Engine)?;
        recorder.record_overview(&overview);
        let in_fog: Vec<PlayerId> = overview.views.iter().map(|view| view.0).collect();
        for (player, seat) in (0..).map(PlayerId).zip(&self.seats) {
            if seat.brain.is_some() || in_fog.contains(&player) {
                recorder.record_start(&self.engine.start(player));
            }
        }
        self.recorder = Some(recorder);
        Ok(())
    }

    /// Plays one tick, unless the game is over.
    pub fn try_step(&mut self) -> Result<(), PlayError<E::Error>> {
        self.try_step_with(|_, _| Vec::new())
    }

    /// Plays one tick, asking `decide` for the orders of each player made by [`PlayerSpec::external`].
    pub fn try_step_with(
        &mut self,
        mut decide: impl FnMut(PlayerId, &Observation) -> Vec<Order>,
    ) -> Result<(), PlayError<E::Error>> {
        if self.is_over() {
            return Ok(());
        }
        // Everyone looks before anyone acts.
        let mut decisions = Vec::new();
        for (player, seat) in (0..).map(PlayerId).zip(&mut self.seats) {
            let Some(brain) = &mut seat.brain else { continue };
            let mut seen = self.engine.observe(player).map_err(PlayError::Engine)?;
            if let Some(inspector) = &mut seat.inspector {
                inspector.admit(&mut seen).map_err(|error| PlayError::Observation(player, error))?;
            }
            decisions.push((
                player,
                if brain.is_external() { decide(player, &seen) } else { brain.decide(&seen) },
            ));
            seat.journal.extend(brain.take_journal());
        }
        decisions.iter().for_each(|(player, orders)| self.engine.submit(*player, orders));
        self.engine.advance().map_err(PlayError::Engine)?;
        if let Some(recorder) = &mut self.recorder {
            recorder.record_overview(&self.engine.overview().map_err(PlayError::Engine)?);
        }
        Ok(())
    }

    /// Plays to the end.
    pub fn try_run(&mut self) -> Result<MatchResult, PlayError<E::Error>> {
        while !self.is_over() {
            self.try_step()?;
        }
        Ok(self.result())
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.engine.outcome().is_some()
    }

    /// How the game stands now.
    pub fn result(&self) -> MatchResult {
        let (outcome, board) = (self.engine.outcome(), self.engine.scoreboard());
        let for_each_seat = |mut counts: Vec<u64>| {
            counts.resize(self.seats.len(), 0);
            counts
        };
        MatchResult {
            engine: self.title.engine.clone(),
            game: self.title.game,
            seed: self.title.seed,
            players: self.names(),
            teams: self.title.teams.clone(),
            winner: outcome.and_then(|outcome| outcome.winner),
            conquest: outcome.is_some_and(|outcome| outcome.conquest),
            ticks: board.tick,
            scores: for_each_seat(board.scores),
            illegal_orders: for_each_seat(board.illegal_orders),
            state_hash: board.state_hash.map_or_else(String::new, |hash| format!("{hash:016x}")),
            bound: board.bound,
            dropped: self.seats.iter().filter_map(|seat| seat.dropped.clone()).collect(),
        }
    }

    /// The engine.
    pub fn engine(&self) -> &E {
        &self.engine
    }

    /// The engine, to change it between ticks.
    pub fn engine_mut(&mut self) -> &mut E {
        &mut self.engine
    }

    /// Leaves the match, to shut its engine down or to use it again.
    pub fn into_engine(self) -> E {
        self.engine
    }

    /// The brain of `player`, to give it orders between ticks.
    pub fn brain_mut(&mut self, player: PlayerId) -> Option<&mut Brain> {
        self.seats.get_mut(player.0)?.brain.as_mut()
    }

    /// What `player` has decided so far.
    pub fn journal(&self, player: PlayerId) -> &[Note] {
        self.seats.get(player.0).map_or(&[], |seat| &seat.journal)
    }

    /// The game so far, if it is being recorded.
    pub fn replay(&self) -> Option<Replay> {
        let (recorder, result) = (self.recorder.clone()?, self.result());
        let mut replay = recorder.finish(result.winner, result.scores);
        for (side, seat) in replay.sides.iter_mut().zip(&self.seats) {
            side.name.clone_from(&seat.name);
            side.journal.clone_from(&seat.journal);
            side.dropped = seat.dropped.as_ref().map(|dropped| dropped.tick);
        }
        Some(replay)
    }

    fn names(&self) -> Vec<String> {
        self.seats.iter().map(|seat| seat.name.clone()).collect()
    }
}
