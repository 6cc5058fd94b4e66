//! ferroplan as a process, with the library calls and options of its own `ff` command on one thread.
//!
//! - `ff solve DOMAIN PROBLEM` searches as `ff --json --threads 1 --satisfice` does, and prints one step a line.
//! - `ff classic DOMAIN PROBLEM` prints what plain `ff` does, which is in the style of Metric-FF.
//! - `ff parse DOMAIN PROBLEM` exits with 0 if ferroplan can read both.
//! - `ff validate DOMAIN PROBLEM PLAN` is `ff --validate`. It exits with 0 for a valid plan.

use std::error::Error;
use std::fs::read_to_string;
use std::process::ExitCode;

use ferroplan::Options;
use ferroplan::plan::{Validity, validate_plan};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mode = std::env::args().nth(1).unwrap_or_default();
    let files = std::env::args().skip(2).map(read_to_string).collect::<Result<Vec<_>, _>>()?;
    let options = Options { threads: 1, optimize: false, ..Options::default() };
    let succeeded = match (mode.as_str(), &files[..]) {
        ("solve", [domain, problem]) => {
            let solution = ferroplan::solve(domain, problem, &options)?;
            let steps = solution.plan.iter().flat_map(|plan| &plan.steps);
            let lines = steps.map(|step| {
                let start = step.time.map_or(String::new(), |time| format!("{time}: "));
                let duration = step.duration.map_or(String::new(), |duration| format!(" [{duration}]"));
                format!("{start}({} {}){duration}\n", step.action, step.args.join(" "))
            });
            print!("{}", lines.collect::<String>().to_lowercase().replace("(reach-goal )\n", ""));
            solution.solved
        }
        ("classic", [domain, problem]) => {
            let (text, status) = ferroplan::run_planner(domain, problem, &options, false);
            print!("{text}");
            status == 0
        }
        ("parse", [domain, problem]) => {
            ferroplan::parser::parse_domain(domain).is_ok()
                && ferroplan::parser::parse_problem(problem).is_ok()
        }
        ("validate", [domain, problem, plan]) => {
            let verdict = validate_plan(domain, problem, plan)?;
            println!("{verdict:?}");
            matches!(verdict, Validity::Valid)
        }
        _ => return Err("usage: ff solve|classic|parse|validate DOMAIN PROBLEM [PLAN]".into()),
    };
    Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
