//! `fieldcraft join`

use std::path::PathBuf;

use anyhow::Context;
use fieldcraft::harness::net::{DEFAULT_PORT, join};

use crate::game_args::read_orders;
use crate::{Exit, input, output};

/// Play one game on a host
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fieldcraft join\n  fieldcraft join 127.0.0.1:9000 --player turtle")]
pub struct Args {
    /// The host's address, with or without a port
    #[arg(default_value = "127.0.0.1")]
    address: String,
    /// The host's port, where the address has none
    #[arg(long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// A built-in name or a doctrine file, as for `play`
    #[arg(long, default_value = "fieldcraft")]
    player: String,
    /// A person's orders for the player to carry out
    #[arg(long, value_name = "FILE")]
    orders: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut player = input::player(&args.player)?;
    if let Some(path) = &args.orders {
        player = player.with_orders(read_orders(path)?)?;
    }
    let address = if args.address.contains(':') {
        args.address.clone()
    } else {
        format!("{}:{}", args.address, args.port)
    };
    let ending = join(&address, &player).with_context(|| format!("cannot play at {address}"))?;
    if args.json {
        output::print_json(&ending)?;
    } else {
        let verdict =
            ending.winner.map_or("No winner", |team| if team == ending.team { "Won" } else { "Lost" });
        output::print(format_args!(
            "{verdict} as player {} after {} ticks; scores {:?}",
            ending.player, ending.ticks, ending.scores
        ))?;
        for player in &ending.dropped {
            output::print(format_args!("Player {player} was dropped before the end"))?;
        }
    }
    Ok(Exit::Done)
}
