//! The `fieldcraft` binary: arguments in, text out.

mod commands;
mod game_args;
mod input;
mod interrupt;
mod map_args;
mod output;
mod pddl_args;
mod pddl_files;
mod replay_file;
mod rules_args;
mod series;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Strategy game AI that reads terrain, plans and explains itself.
#[derive(Parser)]
#[command(name = "fieldcraft", version, after_help = EXIT_STATUS_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS_HELP: &str = "Each command's --help has examples.\n\n\
    Exit status: 0 done; 1 a well-formed \"no\"; 2 bad input or usage; 3 budget or time ran out.";

#[derive(Subcommand)]
enum Command {
    Demo(commands::demo::Args),
    Serve(commands::serve::Args),
    Analyze(commands::analyze::Args),
    Route(commands::route::Args),
    Plan(commands::plan::Args),
    Validate(commands::validate::Args),
    BuildOrder(commands::build_order::Args),
    Check(commands::check::Args),
    Play(commands::play::Args),
    Tournament(commands::tournament::Args),
    Host(commands::host::Args),
    Join(commands::join::Args),
    Microrts(commands::microrts::Args),
    Zeroad(commands::zeroad::Args),
    Explain(commands::explain::Args),
    Rules(commands::rules::Args),
    Schema(commands::schema::Args),
    Brief(commands::brief::Args),
    Tactics(commands::tactics::Args),
    Orders(commands::orders::Args),
    Coach(commands::coach::Args),
    Completions(commands::completions::Args),
}

/// How a command ended when its input was good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// The job is done.
    Done = 0,
    /// No route, no plan, an invalid plan.
    No = 1,
    /// The budget or the time ran out.
    OutOfBudget = 3,
}

const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Demo(args) => commands::demo::run(&args),
        Command::Serve(args) => commands::serve::run(&args),
        Command::Analyze(args) => commands::analyze::run(&args),
        Command::Plan(args) => commands::plan::run(&args),
        Command::Validate(args) => commands::validate::run(&args),
        Command::BuildOrder(args) => commands::build_order::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Schema(args) => commands::schema::run(&args),
        Command::Play(args) => commands::play::run(&args),
        Command::Tournament(args) => commands::tournament::run(&args),
        Command::Host(args) => commands::host::run(&args),
        Command::Join(args) => commands::join::run(&args),
        Command::Microrts(args) => commands::microrts::run(&args),
        Command::Zeroad(args) => commands::zeroad::run(&args),
        Command::Explain(args) => commands::explain::run(&args),
        Command::Rules(args) => commands::rules::run(&args),
        Command::Route(args) => commands::route::run(&args),
        Command::Brief(args) => commands::brief::run(&args),
        Command::Tactics(args) => commands::tactics::run(&args),
        Command::Orders(args) => commands::orders::run(&args),
        Command::Coach(args) => commands::coach::run(&args),
        Command::Completions(args) => commands::completions::run(&args),
    };
    match outcome {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) if error.is::<output::ReaderGone>() => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("fieldcraft: {error:#}"));
            ExitCode::from(BAD_INPUT)
        }
    }
}
