//! Many games, and what they show.
//!
//! A [`Tournament`] lists [`Job`]s. Each is plain data that plays to the same [`GameRecord`] anywhere, so
//! [`play_all`] can spread them over threads and any other executor over machines. A [`Log`] keeps finished games
//! across an interrupt, and [`Standings`] sums them up.

mod log;
mod standings;

use std::num::NonZeroUsize;
use std::sync::{Mutex, mpsc};

use fieldcraft_arena::Setup;
use fieldcraft_game::TeamId;
use serde::{Deserialize, Serialize};

use crate::matches::{Match, MatchError, MatchResult};
use crate::players::PlayerSpec;
pub use log::{Log, LogError};
pub use standings::{Entrant, Pairing, Standings, Tally};

/// A round robin in which each pair plays each seed from both sides. If the setup has one seat, as game 1
/// does, each player plays each seed alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tournament {
    /// The game, with the first seed.
    pub setup: Setup,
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
pub struct Job {
    /// The game.
    pub setup: Setup,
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

impl Tournament {
    /// A round robin of `players` on `seeds` maps, starting from the seed of `setup`.
    pub fn new(setup: Setup, players: Vec<PlayerSpec>, seeds: u32) -> Self {
        Self { setup, players, seeds, gauntlet: false }
    }

    /// Every game, seed by seed. They are made as they are asked for, since each holds its own map.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = Job> + Send + '_ {
        let seatings = self.seatings();
        (0..seatings.len() * self.seeds as usize).map(move |index| self.job_among(&seatings, index))
    }

    /// The game at `index` of [`jobs`](Self::jobs).
    pub fn job(&self, index: usize) -> Option<Job> {
        let seatings = self.seatings();
        (index < seatings.len() * self.seeds as usize).then(|| self.job_among(&seatings, index))
    }

    fn job_among(&self, seatings: &[Vec<usize>], index: usize) -> Job {
        let entrants = seatings[index % seatings.len()].clone();
        let mut setup = self.setup.clone();
        setup.seed = setup.seed.wrapping_add((index / seatings.len()) as u64);
        setup.teams = (0..entrants.len()).map(TeamId).collect();
        Job {
            setup,
            players: entrants.iter().map(|&entrant| self.players[entrant].clone()).collect(),
            entrants,
        }
    }

    fn seatings(&self) -> Vec<Vec<usize>> {
        let count = self.players.len();
        if self.setup.teams.len() == 1 {
            return (0..count).map(|player| vec![player]).collect();
        }
        let firsts = 0..if self.gauntlet { count.min(1) } else { count };
        firsts.flat_map(|a| (a + 1..count).flat_map(move |b| [vec![a, b], vec![b, a]])).collect()
    }
}

impl Job {
    /// Plays the game to its end.
    pub fn play(&self) -> Result<GameRecord, MatchError> {
        Ok(GameRecord {
            entrants: self.entrants.clone(),
            result: Match::new(&self.setup, &self.players)?.run(),
        })
    }
}

/// Plays `jobs` on up to `threads` threads, and hands each to `finished` on the caller's thread as it ends.
/// After an error no new game is started.
pub fn play_all<E: From<MatchError>>(
    jobs: impl Iterator<Item = Job> + Send,
    threads: NonZeroUsize,
    mut finished: impl FnMut(&Job, GameRecord) -> Result<(), E>,
) -> Result<(), E> {
    let threads = threads.get().min(jobs.size_hint().1.unwrap_or(usize::MAX));
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().ok()?.next();
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..threads {
            let sender = sender.clone();
            scope.spawn(move || {
                while let Some(job) = next_job()
                    && sender.send((job.play(), job)).is_ok()
                {}
            });
        }
        drop(sender);
        receiver.into_iter().try_for_each(|(record, job)| finished(&job, record?))
    })
}
