//! `fieldcraft check`

use std::path::PathBuf;

use fieldcraft::command::{Opening, review};

use crate::rules_args::{by_name, parse_count, parse_whole, read_rules};
use crate::{Exit, output};

/// Tell what the AI makes of a game's rules: roles, the tech tree, what beats what, and what it will never make
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fieldcraft rules --game 5 > town.toml\n  \
    fieldcraft check town.toml --have town_centre,villager=6 --stock 300,300,100,100")]
pub struct Args {
    /// The game's rules, as TOML or JSON
    rules: PathBuf,
    /// What a player starts with [default: four workers and what makes them]
    #[arg(long, value_name = "NAME=N,...", value_delimiter = ',', value_parser = parse_count)]
    have: Vec<(String, u32)>,
    /// The amount of each resource at the start, in the order of the rules
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = parse_whole)]
    stock: Vec<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let mut opening = Opening::default();
    (opening.have, opening.stock) = (by_name("have", &args.have)?, args.stock.clone());
    let rules = read_rules(&args.rules)?;
    anyhow::ensure!(!rules.kinds.is_empty(), "{}: the rules have no `kinds`", args.rules.display());
    let review = review(&rules, &opening)?;
    if args.json { output::print_json(&review) } else { output::print(review) }.map(|()| Exit::Done)
}
