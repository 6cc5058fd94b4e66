//! Measures the AI in the arena: its strength, what each of its ideas is worth, and what a tick costs.

mod cost;
mod economy;
mod fights;
mod foresight;
mod ordinary;
mod strength;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Prints a Markdown table for each row of the arena's figures
#[derive(Parser)]
struct Options {
    /// The rows to measure [default: all]
    rows: Vec<Row>,
    /// Games for each line, instead of the row's own number
    #[arg(long)]
    games: Option<u32>,
    /// The first seed. Tune on others
    #[arg(long, default_value_t = 1_000_001)]
    seed: u64,
    /// Only the lines whose label holds this text, such as "game 3" or "massing"
    #[arg(long, default_value = "")]
    only: String,
    /// Games to play at once. Costs are always measured on one thread
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
    /// Keep finished games here and reuse them.
    #[arg(long)]
    results: Option<PathBuf>,
    /// The player that is measured
    #[arg(long, default_value = "fieldcraft")]
    player: String,
}

#[derive(Clone, Copy, ValueEnum)]
enum Row {
    /// Game 1's score over its bound
    Gathering,
    /// Games 2, 3 and 4 against each baseline
    Baselines,
    /// The AI against itself with one idea off
    Switches,
    /// Each difficulty level against the one below
    Levels,
    /// The army raised with each planning horizon and grain
    Foresight,
    /// The army at mid-game against the best baseline's, in game 5 and generated games
    Growth,
    /// The time that a plan gives for a goal against the time that it takes, in the same
    Punctuality,
    /// Game 5 against each baseline, with and without `--direct`
    Ordinary,
    /// Generated games against the baseline that is best in each, and the same with lengths or times doubled
    Generated,
    /// The AI against itself with one idea off, in game 5 and generated games
    Ideas,
    /// Each difficulty level against the one below, in the same
    Ladder,
    /// How often the forecast names the winner of a staged fight
    Forecast,
    /// The cost of a tick at 2,000 units against 200
    Scaling,
    /// The AI's slowest tick in game 5
    SlowestTick,
}

fn main() -> Outcome {
    let options = Options::parse();
    for row in if options.rows.is_empty() { Row::value_variants() } else { &options.rows } {
        match row {
            Row::Gathering => strength::gathering(&options)?,
            Row::Baselines => strength::baselines(&options)?,
            Row::Switches => strength::switches(&options)?,
            Row::Levels => strength::levels(&options)?,
            Row::Foresight => foresight::foresight(&options)?,
            Row::Growth => economy::growth(&options)?,
            Row::Punctuality => economy::punctuality(&options)?,
            Row::Ordinary => ordinary::against_baselines(&options)?,
            Row::Generated => ordinary::against_the_best(&options)?,
            Row::Ideas => ordinary::ideas(&options)?,
            Row::Ladder => ordinary::ladder(&options)?,
            Row::Forecast => fights::forecast(&options)?,
            Row::Scaling => cost::scaling(&options)?,
            Row::SlowestTick => cost::slowest_tick(&options)?,
        }
        println!();
    }
    Ok(())
}

fn heading(columns: &[&str]) {
    println!("| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
