//! Many games, and what they show.
//!
//! A [`Tournament`] lists [`Job`]s. Each is plain data that plays to the same [`GameRecord`] anywhere, so
//! [`play_all`] can spread them over threads and any other executor over machines. A [`Log`] keeps finished games
//! across an interrupt, and [`Standings`] sums them up.

mod log;
mod standings;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};

use fieldcraft_arena::Setup;
use fieldcraft_game::{Engine, TeamId};
use serde::{Deserialize, Serialize};

use crate::matches::{ArenaEngine, Match, MatchError, MatchResult};
use crate::players::PlayerSpec;
pub use log::{Inputs, Log, LogError, running_build};
pub use standings::{Entrant, Pairing, Standings, Tally};

/// A game before it starts, as plain data: what a tournament needs of an engine. The arena's is [`Setup`].
///
/// A [`Log`] knows a game by this data, so for an engine in another program it should hold that program's version.
pub trait GameSetup: Clone + Send + Sync + Serialize {
    /// The engine that plays it.
    type Engine: Engine;

    /// Whether it is a game for one player, and not for two.
    fn is_solo(&self) -> bool {
        false
    }

    /// The same game on the seed that is `offset` after its own, for `seats` players who each play for themselves.
    fn for_round(&self, offset: u64, seats: usize) -> Self;

    /// Starts the engine and seats `players`, as [`Match::with_engine`] does. The engine's own AI is to play
    /// those that are [native](PlayerSpec::is_native).
    fn begin(&self, players: &[PlayerSpec]) -> Result<Match<Self::Engine>, MatchError>;
}

impl GameSetup for Setup {
    type Engine = ArenaEngine;

    fn is_solo(&self) -> bool {
        self.teams.len() == 1
    }

    fn for_round(&self, offset: u64, seats: usize) -> Self {
        let mut setup = self.clone();
        setup.seed = setup.seed.wrapping_add(offset);
        setup.teams = (0..seats).map(TeamId).collect();
        setup
    }

    fn begin(&self, players: &[PlayerSpec]) -> Result<Match, MatchError> {
        Match::new(self, players)
    }
}

/// A round robin in which each pair plays each seed from both sides. If the setup has one seat, as game 1
/// does, each player plays each seed alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tournament<S = Setup> {
    /// The game, with the first seed.
    pub setup: S,
    /// Who takes part.
    pub players: Vec<PlayerSpec>,
    /// How many seeds are played, counting up from the first.
    pub seeds: u32,
    /// Whether only the first player's pairs are played.
    #[serde(default)]
    pub gauntlet: bool,
}

/// One game of a tournament.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job<S = Setup> {
    /// The game.
    pub setup: S,
    /// Who sits in each seat.
    pub players: Vec<PlayerSpec>,
    /// The same, as indexes into [`Tournament::players`].
    pub entrants: Vec<usize>,
}

/// A finished game of a tournament.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// Who sat in each seat, as indexes into [`Tournament::players`].
    pub entrants: Vec<usize>,
    /// How it ended.
    pub result: MatchResult,
}

impl<S: GameSetup> Tournament<S> {
    /// A round robin of `players` on `seeds` maps, starting from the seed of `setup`.
    pub fn new(setup: S, players: Vec<PlayerSpec>, seeds: u32) -> Self {
        Self { setup, players, seeds, gauntlet: false }
    }

    /// Every game, seed by seed. They are made as they are asked for, since each holds its own map.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = Job<S>> + Send + '_ {
        let seatings = self.seatings();
        (0..seatings.len() * self.seeds as usize).map(move |index| self.job_among(&seatings, index))
    }

    /// The game at `index` of [`jobs`](Self::jobs).
    pub fn job(&self, index: usize) -> Option<Job<S>> {
        let seatings = self.seatings();
        (index < seatings.len() * self.seeds as usize).then(|| self.job_among(&seatings, index))
    }

    fn job_among(&self, seatings: &[Vec<usize>], index: usize) -> Job<S> {
        let entrants = seatings[index % seatings.len()].clone();
        Job {
            setup: self.setup.for_round((index / seatings.len()) as u64, entrants.len()),
            players: entrants.iter().map(|&entrant| self.players[entrant].clone()).collect(),
            entrants,
        }
    }

    fn seatings(&self) -> Vec<Vec<usize>> {
        let count = self.players.len();
        if self.setup.is_solo() {
            return (0..count).map(|player| vec![player]).collect();
        }
        let firsts = 0..if self.gauntlet { count.min(1) } else { count };
        firsts.flat_map(|a| (a + 1..count).flat_map(move |b| [vec![a, b], vec![b, a]])).collect()
    }
}

impl<S: GameSetup> Job<S> {
    /// Plays the game to its end.
    pub fn play(&self) -> Result<GameRecord, MatchError> {
        Ok(GameRecord {
            entrants: self.entrants.clone(),
            result: self.setup.begin(&self.players)?.try_run()?,
        })
    }
}

/// Plays `jobs` on up to `threads` threads, and hands each to `finished` on the caller's thread as it ends.
/// After an error no new game is started, and those under way are still handed over.
pub fn play_all<S: GameSetup, E: From<MatchError>>(
    jobs: impl Iterator<Item = Job<S>> + Send,
    threads: NonZeroUsize,
    mut finished: impl FnMut(&Job<S>, GameRecord) -> Result<(), E>,
) -> Result<(), E> {
    let threads = threads.get().min(jobs.size_hint().1.unwrap_or(usize::MAX));
    let (jobs, has_failed) = (Mutex::new(jobs), &AtomicBool::new(false));
    let next_job = || if has_failed.load(Relaxed) { None } else { jobs.lock().ok()?.next() };
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..threads {
            let sender = sender.clone();
            scope.spawn(move || {
                while let Some(job) = next_job() {
                    let record = job.play();
                    has_failed.fetch_or(record.is_err(), Relaxed);
                    if sender.send((record, job)).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let mut outcome = Ok(());
        for (record, job) in receiver {
            outcome = outcome.and(record.map_err(E::from).and_then(|record| finished(&job, record)));
            has_failed.fetch_or(outcome.is_err(), Relaxed);
        }
        outcome
    })
}
