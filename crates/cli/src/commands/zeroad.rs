//! `fieldcraft zeroad`

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use anyhow::Context;
use fieldcraft::game::{Engine, TeamId};
use fieldcraft::harness::matches::{Match, MatchError, PlayError};
use fieldcraft::harness::players::PlayerSpec;
use fieldcraft::harness::tournament::{GameSetup, Tournament};
use fieldcraft::zeroad::{Behaviour, Error, Setup, ZeroAd};
use serde::Serialize;

use crate::series::{self, SeriesArgs};
use crate::{Exit, input, output, replay_file};

/// Play 0 A.D. against Petra, its own AI, or against a person
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fieldcraft zeroad --player rush --difficulty 1 --minutes 30 --replay game.replay
  fieldcraft zeroad --civ gaul --enemy-civ rome --seed 7 --engine-replay game --json
  fieldcraft zeroad --games 20 --results petra.jsonl
  fieldcraft zeroad --human --player easy --enemy-civ rome

After an interrupt or an error, the same series goes on from the games already finished.")]
#[command(mut_arg("results", |it| it.requires("games")), mut_arg("threads", |it| it.requires("games")))]
pub struct Args {
    /// One of the game's random maps
    #[arg(long, default_value_t = Setup::default().map)]
    map: String,
    /// The map's width in tiles: 128, 192, 256, ... 512
    #[arg(long, default_value_t = Setup::default().size)]
    size: u32,
    /// Decides the map and Petra's rolls
    #[arg(long, default_value_t = Setup::default().seed)]
    seed: u32,
    /// Our civilisation
    #[arg(long, default_value_t = Setup::default().civ)]
    civ: String,
    /// Petra's civilisation, or the person's
    #[arg(long, value_name = "CIV", default_value_t = Setup::default().enemy_civ)]
    enemy_civ: String,
    /// Petra's level, from sandbox to very hard
    #[arg(long, value_name = "0-5", default_value_t = Setup::default().difficulty)]
    difficulty: u8,
    /// How Petra plays: balanced, aggressive, defensive or random
    #[arg(long, alias = "behavior", default_value = "balanced")]
    behaviour: Behaviour,
    /// Open the game's window, in which a person takes Petra's seat
    #[arg(long, conflicts_with_all = ["difficulty", "behaviour", "side", "games", "engine_replay"])]
    human: bool,
    /// Which of the two players we are
    #[arg(long, value_name = "0|1", default_value_t = Setup::default().side)]
    side: usize,
    /// A built-in name or a doctrine file, with optional :key=value,...
    #[arg(long, default_value = "fieldcraft")]
    player: String,
    /// End the game as a draw after so many of its minutes
    #[arg(long, value_name = "N", default_value_t = Setup::default().minutes)]
    #[arg(default_value_if("human", "true", "1440"))]
    minutes: u32,
    /// The game's program, if pyrogenesis is neither on PATH nor in /usr/games
    #[arg(long, value_name = "FILE")]
    engine: Option<PathBuf>,
    /// Write the game's own replay, commands.txt and metadata.json, into this folder
    #[arg(long, value_name = "FOLDER")]
    engine_replay: Option<PathBuf>,
    /// Record the game, with the AI's journal
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Play a series, rounded up to an even number as each seed is played from both sides
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = ["side", "replay", "engine_replay"])]
    games: Option<u32>,
    #[command(flatten)]
    series: SeriesArgs,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Summary {
    side: usize,
    winner: Option<TeamId>,
    seconds: f64,
    /// Ours, at the end of each minute.
    population: Vec<u32>,
    orders: u64,
    illegal_orders: u64,
    /// The illegal orders by cause.
    refusals: BTreeMap<String, u64>,
    /// The result in words.
    #[serde(skip)]
    ending: &'static str,
}

/// A game of a series. We take the seat that Petra does not have.
#[derive(Clone, Serialize)]
struct Round(Setup);

impl GameSetup for Round {
    type Engine = ZeroAd;

    fn for_round(&self, offset: u64, _seats: usize) -> Self {
        let mut setup = self.0.clone();
        setup.seed = setup.seed.wrapping_add(offset as u32);
        Self(setup)
    }

    fn begin(&self, players: &[PlayerSpec]) -> Result<Match<ZeroAd>, MatchError> {
        let mut setup = self.0.clone();
        setup.side = usize::from(players.first().is_some_and(PlayerSpec::is_native));
        let engine = ZeroAd::launch(&setup).map_err(|error| MatchError::Engine(error.to_string()))?;
        Match::with_engine(engine, players)
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut players =
        [input::player(&args.player)?, PlayerSpec::native(if args.human { "person" } else { "Petra" })];
    if let Some(games) = args.games {
        let tournament = Tournament::new(Round(args.setup()), players.into(), games.div_ceil(2));
        return series::run(&tournament, &args.series, args.json);
    }
    args.check_outputs()?;
    let engine = ZeroAd::launch(&args.setup())?;
    players.rotate_left(engine.player().0);
    let mut game = Match::with_engine(engine, &players)?;
    if args.replay.is_some() {
        game.try_record()?;
    }
    let played = play(&mut game, args.json);
    // A game that broke off is the one most worth looking at.
    if let (Some(path), Some(replay)) = (&args.replay, game.replay()) {
        replay_file::write(path, &replay)?;
    }
    let summary = Summary::new(game.engine(), played?, args.human)?;
    if let Some(folder) = &args.engine_replay {
        game.into_engine().save_engine_replay(folder)?;
        return summary.print(args.json);
    }
    let exit = summary.print(args.json)?;
    game.engine_mut().wait_until_closed()?;
    Ok(exit)
}

/// Plays to the end or until the person leaves, and gives our population at the end of each minute.
fn play(game: &mut Match<ZeroAd>, quiet: bool) -> anyhow::Result<Vec<u32>> {
    let mut population = Vec::new();
    while !game.is_over() {
        match game.try_step() {
            Err(PlayError::Engine(Error::Left)) => break,
            stepped => stepped?,
        }
        if game.engine().seconds() >= 60.0 * (population.len() + 1) as f64 {
            let used = game.engine().population().used;
            population.push(used);
            if !quiet {
                output::note(format_args!("minute {}: population {used}", population.len()));
            }
        }
    }
    Ok(population)
}

impl Args {
    fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        (setup.map, setup.size, setup.seed) = (self.map.clone(), self.size, self.seed);
        (setup.civ, setup.enemy_civ) = (self.civ.clone(), self.enemy_civ.clone());
        (setup.difficulty, setup.behaviour, setup.side) = (self.difficulty, self.behaviour, self.side);
        (setup.minutes, setup.human, setup.program) = (self.minutes, self.human, self.engine.clone());
        setup
    }

    /// Better to learn of these now than after the game.
    fn check_outputs(&self) -> anyhow::Result<()> {
        if let Some(folder) = &self.engine_replay {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        self.replay.as_deref().map_or(Ok(()), output::check)
    }
}

impl Summary {
    fn new(game: &ZeroAd, population: Vec<u32>, is_human: bool) -> anyhow::Result<Self> {
        let count = game.order_count();
        let mut refusals = BTreeMap::new();
        for (cause, orders) in &count.refused {
            refusals.insert(serde_json::from_value(serde_json::to_value(cause)?)?, *orders);
        }
        let ending = match game.outcome().map(|it| it.winner.map(|team| team.0 == game.player().0)) {
            None => "The game was left",
            Some(None) => "Time ran out",
            Some(Some(true)) if is_human => "You were defeated",
            Some(Some(true)) => "Petra was defeated",
            Some(Some(false)) if is_human => "You won",
            Some(Some(false)) => "Petra won",
        };
        Ok(Self {
            side: game.player().0,
            winner: game.outcome().and_then(|outcome| outcome.winner),
            seconds: game.seconds(),
            population,
            orders: count.given,
            illegal_orders: count.illegal(),
            refusals,
            ending,
        })
    }

    fn print(self, as_json: bool) -> anyhow::Result<Exit> {
        if as_json { output::print_json(&self) } else { output::print(self) }.map(|()| Exit::Done)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (minutes, seconds) = (self.seconds as u64 / 60, self.seconds as u64 % 60);
        write!(
            f,
            "{} after {minutes}:{seconds:02}. {} of {} orders were refused.",
            self.ending, self.illegal_orders, self.orders
        )
    }
}
