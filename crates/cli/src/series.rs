//! Plays a tournament on any engine with a progress bar, and keeps its games across an interrupt.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::ensure;
use fieldcraft::harness::tournament::{
    GameRecord, GameSetup, Job, Log, Standings, Tournament, play_all, running_build,
};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::{Exit, output};

const MAX_GAMES: usize = 1_000_000;

#[derive(clap::Args)]
pub struct SeriesArgs {
    /// Keep every game's result in this file, and play no game that this build has already put in it
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Games to play at once [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    standings: Standings,
    games: Vec<GameRecord>,
}

pub fn run(
    tournament: &Tournament<impl GameSetup>,
    args: &SeriesArgs,
    as_json: bool,
) -> anyhow::Result<Exit> {
    ensure!(tournament.jobs().len() <= MAX_GAMES, "a tournament may have at most {MAX_GAMES} games");
    args.results.as_deref().map(output::check).transpose()?;
    let scratch = scratch_file(tournament);
    let mut log = match &args.results {
        Some(path) => Some(Log::open(path)?),
        None => Log::open(&scratch)
            .inspect_err(|error| output::note(format_args!("an interrupt will lose the games: {error}")))
            .ok(),
    };
    let outcome = play(tournament, &mut log, args.threads).and_then(|games| report(games, as_json));
    // The file goes only once its games have been told of.
    if args.results.is_none()
        && let Some(is_empty) = log.map(|log| log.is_empty())
    {
        match &outcome {
            Err(error) if !is_empty && !error.is::<output::ReaderGone>() => {
                output::note(format_args!("the finished games are kept in {}", scratch.display()));
            }
            _ => drop(std::fs::remove_file(&scratch)),
        }
    }
    outcome.map(|()| Exit::Done)
}

fn report(games: Vec<GameRecord>, as_json: bool) -> anyhow::Result<()> {
    let standings = Standings::of(&games);
    if as_json { output::print_json(&Report { standings, games }) } else { output::print(standings) }
}

/// Where finished games wait without `--results`. Another build of the program gets another name.
fn scratch_file(tournament: &Tournament<impl GameSetup>) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    serde_json::to_string(tournament).ok().hash(&mut hasher);
    running_build().hash(&mut hasher);
    format!("fieldcraft-tournament-{:016x}.jsonl", hasher.finish()).into()
}

fn play<S: GameSetup>(
    tournament: &Tournament<S>,
    log: &mut Option<Log>,
    threads: Option<u16>,
) -> anyhow::Result<Vec<GameRecord>> {
    let found: Vec<Option<GameRecord>> = tournament.jobs().map(|job| log.as_ref()?.find(&job)).collect();
    let mut games: Vec<GameRecord> = found.iter().flatten().cloned().collect();
    if !games.is_empty() {
        output::note(format_args!("{} of {} games were already played", games.len(), found.len()));
    }
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left")?;
    let progress = ProgressBar::new(found.len() as u64).with_style(style).with_position(games.len() as u64);
    progress.tick();
    let cores = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let threads = threads.and_then(|threads| NonZeroUsize::new(threads.into())).unwrap_or_else(cores);
    let unplayed = tournament.jobs().zip(&found).filter(|(_, record)| record.is_none()).map(|(job, _)| job);
    play_all(unplayed, threads, |job: &Job<S>, record| {
        log.as_mut().map_or(Ok(()), |log| log.add(job, &record))?;
        games.push(record);
        progress.inc(1);
        anyhow::Ok(())
    })?;
    progress.finish_and_clear();
    games.sort_by(|a, b| (a.result.seed, &a.entrants).cmp(&(b.result.seed, &b.entrants)));
    Ok(games)
}
