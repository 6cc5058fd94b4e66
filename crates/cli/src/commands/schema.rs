//! `fieldcraft schema`

use clap::builder::PossibleValuesParser;
use fieldcraft::SCHEMAS;

use crate::{Exit, output};

/// Print a JSON Schema, with which an editor checks a file as it is typed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fieldcraft schema rules > rules.schema.json\n\n\
    Then begin a TOML file with the line `#:schema rules.schema.json`, or give a JSON file that \"$schema\".")]
pub struct Args {
    /// A sort of file, or all that a program gives to the library or gets from it
    #[arg(value_parser = PossibleValuesParser::new(SCHEMAS.map(|(name, _)| name)), ignore_case = true)]
    name: String,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut named = SCHEMAS.into_iter().filter(|(name, _)| name.eq_ignore_ascii_case(&args.name));
    named.try_for_each(|(_, schema)| output::print(schema.trim_end())).map(|()| Exit::Done)
}
