//! One game in the arena, played tick by tick or to its end.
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

use std::fmt;

use fieldcraft_arena::{Arena, Refusal, Setup, SetupError};
use fieldcraft_drive::ContinuousDriver;
use fieldcraft_game::{Observation, Order, PlayerId, Step, TeamId, Tick};
use serde::{Deserialize, Serialize};

use crate::archive::{ArchiveError, Format};
use crate::players::{Brain, Pilot, PlayerSpec, SpecError};
use crate::replay::{Note, Recorder, Replay};

const FORMAT: Format = Format { name: "fieldcraft-match", noun: "saved match", version: 1 };

/// Why a match cannot start.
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
        /// The length of [`Setup::teams`].
        seats: usize,
        /// The number of players.
        players: usize,
    },
}

/// How a match stands, or how it ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchResult {
    /// The game's number.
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
    /// As [`Arena::scores`].
    pub scores: Vec<u64>,
    /// How many illegal steps each player gave.
    pub illegal_orders: Vec<u64>,
    /// [`Arena::state_hash`], in hexadecimal.
    pub state_hash: String,
    /// In a gathering game, a score that no play can beat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<u64>,
}

impl fmt::Display for MatchResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game {}, seed {}: ", self.game, self.seed)?;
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
        })
    }
}

/// An arena with its players.
#[derive(Serialize, Deserialize)]
pub struct Match {
    game: u8,
    seed: u64,
    arena: Arena,
    seats: Vec<Seat>,
    recorder: Option<Recorder>,
}

#[derive(Serialize, Deserialize)]
struct Seat {
    name: String,
    /// `None` where a client plays.
    pilot: Option<Pilot<ContinuousDriver>>,
    journal: Vec<Note>,
}

impl Match {
    /// The game of `setup` at tick 0, with one of `players` for each of its seats.
    pub fn new(setup: &Setup, players: &[PlayerSpec]) -> Result<Self, MatchError> {
        if players.len() != setup.teams.len() {
            return Err(MatchError::Seats { seats: setup.teams.len(), players: players.len() });
        }
        let arena = Arena::new(setup)?;
        let mut seats = Vec::new();
        for (index, spec) in players.iter().enumerate() {
            let start = arena.start(PlayerId(index));
            let brain = (!spec.is_remote()).then(|| spec.brain(&start)).transpose()?;
            let pilot = brain.map(|brain| Pilot::new(brain, ContinuousDriver::new(&start)));
            seats.push(Seat { name: spec.name().into(), pilot, journal: Vec::new() });
        }
        Ok(Self { game: setup.game, seed: setup.seed, arena, seats, recorder: None })
    }

    /// Records the game from this tick on, unless it is being recorded already.
    pub fn record(&mut self) {
        if self.recorder.is_some() {
            return;
        }
        let arena = &self.arena;
        let mut recorder = Recorder::new(
            "arena",
            arena.rules().clone(),
            arena.terrain().ground(),
            self.names(),
            arena.teams(),
        );
        self.players().for_each(|player| recorder.record_start(&arena.start(player)));
        self.recorder = Some(recorder);
        self.record_state();
    }

    /// Plays one tick, unless the game is over.
    pub fn step(&mut self) {
        self.step_with(|_, _| Vec::new());
    }

    /// Plays one tick, asking `decide` for the orders of each player made by [`PlayerSpec::external`].
    pub fn step_with(&mut self, decide: impl FnMut(PlayerId, &Observation) -> Vec<Order>) {
        self.play_tick(vec![Vec::new(); self.seats.len()], decide);
    }

    /// Plays to the end.
    pub fn run(&mut self) -> MatchResult {
        while !self.is_over() {
            self.step();
        }
        self.result()
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.arena.outcome().is_some()
    }

    /// How the game stands now.
    pub fn result(&self) -> MatchResult {
        let outcome = self.arena.outcome();
        MatchResult {
            game: self.game,
            seed: self.seed,
            players: self.names(),
            teams: self.arena.teams(),
            winner: outcome.and_then(|outcome| outcome.winner),
            conquest: outcome.is_some_and(|outcome| outcome.conquest),
            ticks: self.arena.tick(),
            scores: self.arena.scores(),
            illegal_orders: self.arena.illegal_orders(),
            state_hash: format!("{:016x}", self.arena.state_hash()),
            bound: self.arena.bound(),
        }
    }

    /// The game itself.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The game itself, to place or remove things between ticks.
    pub fn arena_mut(&mut self) -> &mut Arena {
        &mut self.arena
    }

    /// The brain of `player`, to give it orders between ticks.
    pub fn brain_mut(&mut self, player: PlayerId) -> Option<&mut Brain> {
        self.seats.get_mut(player.0)?.pilot.as_mut().map(Pilot::brain_mut)
    }

    /// What `player` has decided so far.
    pub fn journal(&self, player: PlayerId) -> &[Note] {
        self.seats.get(player.0).map_or(&[], |seat| &seat.journal)
    }

    /// The game so far, if it is being recorded.
    pub fn replay(&self) -> Option<Replay> {
        let mut recorder = self.recorder.clone()?;
        self.players().for_each(|player| recorder.record_journal(player, self.journal(player).to_vec()));
        let result = self.result();
        let mut replay = recorder.finish(result.winner, result.scores);
        replay.sides.iter_mut().zip(result.players).for_each(|(side, name)| side.name = name);
        Some(replay)
    }

    /// The game, its players and its recording, as a versioned file.
    pub fn save(&self) -> Vec<u8> {
        FORMAT.pack(self)
    }

    /// A saved match, which plays on to the same end as the original.
    pub fn resume(bytes: &[u8]) -> Result<Self, ArchiveError> {
        let game: Self = FORMAT.unpack(bytes)?;
        if game.seats.len() != game.arena.teams().len() {
            return Err(FORMAT.damaged("its players do not fit its game"));
        }
        Ok(game)
    }

    /// Plays one tick with the clients' `steps`, and gives each seat's refusals.
    pub(crate) fn play_tick(
        &mut self,
        mut steps: Vec<Vec<Step>>,
        mut decide: impl FnMut(PlayerId, &Observation) -> Vec<Order>,
    ) -> Vec<Vec<Refusal>> {
        let mut refusals = vec![Vec::new(); self.seats.len()];
        if self.is_over() {
            return refusals;
        }
        // Everyone looks before anyone acts.
        for (index, seat) in self.seats.iter_mut().enumerate() {
            if let Some(pilot) = &mut seat.pilot {
                let player = PlayerId(index);
                steps[index] = pilot.steps_with(&mut self.arena.observe(player), |seen| decide(player, seen));
                seat.journal.extend(pilot.brain_mut().take_journal());
            }
        }
        // Seats take turns to be first, for when two want the same site.
        let first = self.arena.tick() as usize;
        for index in (0..steps.len()).map(|turn| (first + turn) % steps.len()) {
            refusals[index] = self.arena.submit(PlayerId(index), &steps[index]);
        }
        self.arena.advance();
        self.record_state();
        refusals
    }

    pub(crate) fn remote_players(&self) -> Vec<PlayerId> {
        self.players().filter(|player| self.seats[player.0].pilot.is_none()).collect()
    }

    pub(crate) fn rename(&mut self, player: PlayerId, name: String) {
        self.seats[player.0].name = name;
    }

    fn record_state(&mut self) {
        let players = self.players();
        let (Some(recorder), arena) = (&mut self.recorder, &self.arena) else { return };
        let stocks: Vec<_> = players.clone().map(|player| vec![arena.stock(player)]).collect();
        recorder.record(arena.tick(), arena.units(), &stocks);
        arena.shots().iter().for_each(|shot| recorder.record_shot(arena.tick(), shot.shooter, shot.at));
        if arena.rules().fog {
            players.for_each(|player| recorder.record_view(player, &arena.observe(player)));
        }
    }

    fn players(&self) -> impl Iterator<Item = PlayerId> + Clone + use<> {
        (0..self.seats.len()).map(PlayerId)
    }

    fn names(&self) -> Vec<String> {
        self.seats.iter().map(|seat| seat.name.clone()).collect()
    }
}
