//! `fieldcraft build-order`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use fieldcraft::game::Tick;
use fieldcraft::schedule::{Request, ScheduleError, Scheduler};
use serde_json::json;

use super::plan::parse_seconds;
use crate::pddl_files::PddlFiles;
use crate::rules_args::{by_name, parse_count, parse_whole, read_rules};
use crate::{Exit, map_args, output};

/// Find the quickest build order for a goal, or the strongest army by a time
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fieldcraft build-order protoss.json --have Nexus=1,Probe=4 --stock 50 --goal Zealot=4
  fieldcraft build-order rules.toml --have hall,peasant=5 --patch tree=40@15 --army-by 3000 --output order.png")]
pub struct Args {
    /// The game's rules, as TOML or JSON
    rules: PathBuf,
    /// The units, upgrades and nearby deposits at the start
    #[arg(long, value_name = "NAME=N,...", required = true, value_delimiter = ',', value_parser = parse_count)]
    have: Vec<(String, u32)>,
    /// The amount of each resource, in the order of the rules
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', value_parser = parse_whole)]
    stock: Vec<u32>,
    /// The units and upgrades to have, those at the start included
    #[arg(long, value_name = "NAME=N,...", required_unless_present = "army_by")]
    #[arg(value_delimiter = ',', value_parser = parse_count)]
    goal: Vec<(String, u32)>,
    /// In place of a goal, make the strongest army by this tick
    #[arg(long, value_name = "TICK", conflicts_with = "goal", value_parser = parse_whole)]
    army_by: Option<Tick>,
    /// What is paid for and not finished, and the ticks that each has left
    #[arg(long, value_name = "NAME=TICKS,...", value_delimiter = ',', value_parser = parse_count)]
    under_way: Vec<(String, Tick)>,
    /// So many deposits, so many cells from the nearest depot
    #[arg(long, value_name = "NAME=N@CELLS,...", value_delimiter = ',', value_parser = parse_patch)]
    patch: Vec<(String, u32, f64)>,
    /// Cells to a building site, and to a deposit beside a depot [default: half the widest depot]
    #[arg(long, value_name = "CELLS")]
    walk: Option<f64>,
    /// Search for this long, in place of a fixed amount of work
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Search for this much work, the same on any machine [default: 4000000, under a second]
    #[arg(long, value_name = "WORK")]
    budget: Option<u64>,
    /// Draw the order as a chart: .svg or .png
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the order into this folder as PDDL: domain.pddl, problem.pddl and the timed plan order.plan
    #[arg(long, value_name = "FOLDER")]
    pddl: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn parse_patch(entry: &str) -> Result<(String, u32, f64), String> {
    let (deposits, walk) = entry.rsplit_once('@').ok_or("expected NAME=N@CELLS, such as tree=40@15")?;
    let (name, count) = parse_count(deposits)?;
    Ok((name, count, walk.trim().parse().map_err(|_| format!("{walk:?} is not a number of cells"))?))
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let began = Instant::now();
    let rules = read_rules(&args.rules)?;
    if let Some(path) = &args.output {
        map_args::check_picture_name(path)?;
        output::check(path)?;
    }
    let pddl_files = args.pddl.as_deref().map(PddlFiles::in_folder).transpose()?;
    let mut request = Request::default();
    (request.have, request.goal) = (by_name("have", &args.have)?, by_name("goal", &args.goal)?);
    (request.stock, request.army_by, request.walk) = (args.stock.clone(), args.army_by, args.walk);
    (request.under_way, request.patches) = (args.under_way.clone(), args.patch.clone());
    let mut scheduler = match request.scheduler(&rules) {
        Err(error @ ScheduleError::Impossible(_)) => return say_no(args, "impossible", error, Exit::No),
        scheduler => scheduler?,
    };
    let work =
        args.budget.unwrap_or(if args.time_limit.is_some() { u64::MAX } else { Scheduler::USUAL_WORK });
    scheduler.advance_while(work, || args.time_limit.is_none_or(|limit| began.elapsed() < limit));
    let Some(order) = scheduler.best() else {
        return say_no(args, "out_of_budget", "no order was found in that time or budget", Exit::OutOfBudget);
    };
    let report = request.report(&rules, &order);
    if let Some(path) = &args.output {
        map_args::write_picture(path, &fieldcraft::chart(&report))?;
    }
    if let Some(files) = pddl_files {
        let (state, goal) = request.problem(&rules)?;
        let (model, plan) = fieldcraft::timed_plan(&rules, &state, &goal, &order)?;
        files.write(&model, &plan)?;
    }
    if args.json { output::print_json(&report) } else { output::print(report) }.map(|()| Exit::Done)
}

fn say_no(args: &Args, outcome: &str, reason: impl ToString, exit: Exit) -> anyhow::Result<Exit> {
    let reason = reason.to_string();
    if args.json {
        output::print_json(&json!({"outcome": outcome, "reason": reason}))
    } else {
        output::print(reason)
    }
    .map(|()| exit)
}
