//! `fieldcraft rules`

use fieldcraft::arena::RuleBook;

use crate::{Exit, output};

/// Print the arena's rules file, to read or to change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fieldcraft rules > mine.toml\n  \
    fieldcraft play --game 4 --rules mine.toml --player fieldcraft --player kite")]
pub struct Args {}

pub fn run(_: &Args) -> anyhow::Result<Exit> {
    output::print(RuleBook::BUILT_IN.trim_end())?;
    Ok(Exit::Done)
}
