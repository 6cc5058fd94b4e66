//! `fieldcraft rules`

use fieldcraft::arena::{Blueprint, RuleBook};

use crate::{Exit, output};

/// Print a game's rules file, to read or to change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fieldcraft rules > mine.toml\n  \
    fieldcraft play --game 4 --rules mine.toml --player fieldcraft --player kite")]
pub struct Args {
    /// Games 1 to 4 share one file, and game 5 has its own
    #[arg(long, value_name = "1|2|3|4|5", value_parser = clap::value_parser!(u8).range(1..=5))]
    game: Option<u8>,
    /// Print the game 5 that is generated from this number
    #[arg(long, value_name = "N")]
    rules_seed: Option<u64>,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let text = match (args.game, args.rules_seed) {
        (None | Some(Blueprint::GAME), Some(seed)) => Blueprint::generated(seed).to_toml()?,
        (_, Some(_)) => anyhow::bail!("--rules-seed needs game 5"),
        (Some(Blueprint::GAME), None) => Blueprint::BUILT_IN.into(),
        (_, None) => RuleBook::BUILT_IN.into(),
    };
    output::print(text.trim_end())?;
    Ok(Exit::Done)
}
