//! `fieldcraft tournament`

use anyhow::ensure;
use fieldcraft::harness::tournament::Tournament;

use crate::game_args::GameArgs;
use crate::series::{self, SeriesArgs};
use crate::{Exit, input};

/// Play many arena games with sides swapped, and give win rates with confidence intervals
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fieldcraft tournament --game 2 --games 40 --player fieldcraft --player rush
  fieldcraft tournament --game 3 --gauntlet --player fieldcraft --player rush --player turtle --player kite
  fieldcraft tournament --game 1 --player fieldcraft --results gathering.jsonl

After an interrupt or an error, the same command goes on from the games already finished.")]
pub struct Args {
    /// A built-in name or a doctrine file, as for `play`
    #[arg(long = "player", value_name = "PLAYER", required = true)]
    players: Vec<String>,
    /// Games for each pair, rounded up to an even number as each seed is played from both sides; in game 1, for each player
    #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// Play only the first player against each of the others
    #[arg(long)]
    gauntlet: bool,
    #[command(flatten)]
    series: SeriesArgs,
    /// Print the standings and every game as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    series::run(&tournament(args)?, &args.series, args.json)
}

fn tournament(args: &Args) -> anyhow::Result<Tournament> {
    let setup = args.game.setup()?;
    let players = args.players.iter().map(|text| input::player(text)).collect::<Result<Vec<_>, _>>()?;
    let seats = setup.teams.len();
    ensure!(
        players.len() >= seats,
        "game {} needs {seats} players or more; give --player for each",
        setup.game
    );
    let mut tournament = Tournament::new(setup, players, args.games.div_ceil(seats as u32));
    tournament.gauntlet = args.gauntlet;
    Ok(tournament)
}
