//! The planner against ferroplan. `run.sh` runs it all; see docs/figures/planner.md.
//!
//! - `planner compare PYTHON [FILTER]` runs both on the corpus and checks every plan.
//! - `planner temporal PYTHON [FILTER]` does the same for the problems with durative actions.
//! - `planner alone WORK [FILTER]` runs only ours, in this process, with a budget in work units.
//! - `planner generated FIRST END` compares plans for random RTS problems with their shortest lengths.
//! - `planner scale` times 200 and 2,000 marines, and the longest pause in a sliced search.
//! - `planner memory MIB FILTER` runs ours until it reaches a memory limit, and measures the process.

mod checker;
mod compare;
mod generated;
mod process;
mod scale;
mod suite;
mod temporal;

use std::path::Path;

use fieldcraft_planner::{Outcome, Search, Settings};
use support::timed;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["compare", python] => compare::run(python, ""),
        ["compare", python, filter] => compare::run(python, filter),
        ["temporal", python] => temporal::run(python, ""),
        ["temporal", python, filter] => temporal::run(python, filter),
        ["improve", domain, problem] => solve(Path::new(domain), Path::new(problem), Settings::default()),
        ["memory", mebibytes, filter] => memory(mebibytes, filter),
        ["solve", domain, problem, mebibytes] => {
            let mut settings = first_plan_only();
            settings.memory_limit = mebibytes.parse::<usize>().expect("whole MiB") << 20;
            solve(Path::new(domain), Path::new(problem), settings)
        }
        ["alone", work] => alone(work, ""),
        ["alone", work, filter] => alone(work, filter),
        ["generated", first, end] => {
            generated::run(first.parse().expect("a seed")..end.parse().expect("a seed"))
        }
        ["scale"] => scale::run(),
        ["solve", domain, problem] => solve(Path::new(domain), Path::new(problem), first_plan_only()),
        _ => panic!("the commands are listed at the top of {}", file!()),
    }
}

/// What `fieldcraft plan --metric-work 0` does, since the peer stops at its first plan too.
fn first_plan_only() -> Settings {
    let mut settings = Settings::default();
    settings.metric_work = 0;
    settings
}

/// The comparisons run this as a process, as they run the peer.
fn solve(domain: &Path, problem: &Path, settings: Settings) {
    let mut search = Search::new(suite::load(domain, problem), settings);
    let outcome = search.advance(u64::MAX);
    let Outcome::Found(plan) = outcome else {
        println!("{outcome:?}");
        std::process::exit(1)
    };
    search.model().validate(&plan).expect("a valid plan");
    print!("{}", search.model().plan_text(&plan));
}

fn memory(mebibytes: &str, filter: &str) {
    let ourselves = std::env::current_exe().expect("the path of this program");
    for problem in suite::problems(filter) {
        let run = process::run(600, &[&ourselves, &"solve", &problem.domain, &problem.path, &mebibytes]);
        let (ending, peak) = (if run.succeeded { "a plan" } else { run.stdout.trim() }, run.peak_bytes >> 20);
        println!(
            "{}, limit {mebibytes} MiB: {ending} after {:.1} s, peak {peak} MiB",
            problem.name, run.seconds
        );
    }
}

fn alone(work: &str, filter: &str) {
    let work = work.parse::<f64>().expect("a number of work units") as u64;
    let mut solved = 0;
    println!("{:28} {:>6} {:>8} {:>9} {:>11} {:>7}", "problem", "steps", "shortest", "ms", "work", "ns/unit");
    for problem in suite::problems(filter) {
        let mut search = Search::new(suite::load(&problem.domain, &problem.path), first_plan_only());
        let (outcome, seconds) = timed(|| search.advance(work));
        let steps = match outcome {
            Outcome::Found(plan) => {
                solved += 1;
                search.model().validate(&plan).expect("a valid plan").steps.to_string()
            }
            Outcome::Unsolvable => "none".to_owned(),
            _ => "-".to_owned(),
        };
        let shortest = problem.shortest.map_or(String::new(), |steps| steps.to_string());
        let (milliseconds, done) = (seconds * 1e3, search.work_done());
        println!(
            "{:28} {steps:>6} {shortest:>8} {milliseconds:9.2} {done:11} {:7.1}",
            problem.name,
            seconds * 1e9 / done as f64
        );
    }
    println!("{solved} solved");
}
