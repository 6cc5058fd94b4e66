//! `fieldcraft validate`

use std::path::PathBuf;

use serde_json::json;

use crate::pddl_args::{self, PddlArgs};
use crate::{Exit, output};

const EXAMPLES: &str = "Examples:
  fieldcraft validate domain.pddl problem.pddl steps.plan";

/// Check a plan, and say which step fails and why
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    files: PddlArgs,
    /// The plan, as the planning competitions, Metric-FF or LPG write it
    plan: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let model = args.files.load()?;
    let verdict = pddl_args::validate_plan(&model, &args.plan)?;
    match (&verdict, args.json) {
        (Ok(valid), false) => output::print(format_args!("Valid: {}.", pddl_args::summary(valid))),
        (Err(invalid), false) => output::print(format_args!("Not valid: {invalid}.")),
        (Ok(valid), true) => {
            let mut report = json!({"valid": true, "steps": valid.steps, "metric": valid.metric});
            if let Some(makespan) = valid.makespan {
                report["makespan"] = makespan.into();
            }
            output::print_json(&report)
        }
        (Err(invalid), true) => {
            let step = invalid.step.map(|index| index + 1);
            output::print_json(&json!({"valid": false, "step": step, "reason": invalid.reason}))
        }
    }?;
    Ok(if verdict.is_ok() { Exit::Done } else { Exit::No })
}
