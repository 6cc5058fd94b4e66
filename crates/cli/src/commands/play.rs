//! `fieldcraft play`

use crate::game_args::{GameArgs, MatchArgs};
use crate::{Exit, input};

/// Play one game in the arena
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fieldcraft play --game 1 --player fieldcraft
  fieldcraft play --game 3 --seed 7 --player fieldcraft --player rush --replay game.replay
  fieldcraft play --game 2 --cover --player fieldcraft --player fieldcraft:massing=off
  fieldcraft play --game 2 --player fieldcraft --player fieldcraft --player rush --player kite --teams 0,0,1,1")]
pub struct Args {
    /// A built-in name (fieldcraft, rush, turtle, kite, idle, ...) or a doctrine file, with optional :key=value,...
    #[arg(long = "player", value_name = "PLAYER", required = true)]
    players: Vec<String>,
    #[command(flatten)]
    options: MatchArgs,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let players = args.players.iter().map(|text| input::player(text)).collect::<Result<_, _>>()?;
    let mut game = args.options.start(args.game.setup()?, players)?;
    game.run();
    args.options.finish(&game)?;
    Ok(Exit::Done)
}
