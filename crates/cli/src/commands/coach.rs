//! `fieldcraft coach`

use std::path::{Path, PathBuf};

use anyhow::Context;
use fieldcraft::formats::pictures::tactics as pictures;
use fieldcraft::tactics::{Critique, Ground, Orders, Problem, Setting, coach};

use super::tactics::flags::{Answer, Reply, Threats, Troops, lines, read, read_orders};
use crate::map_args::{self, MapFlags};
use crate::{Exit, output};

const EXAMPLES: &str = "Examples:
  fieldcraft coach                                   list the bundled problems
  fieldcraft coach the-funnel --output problem.png   read one
  fieldcraft coach the-funnel docs/examples/attempt.toml --output critique.png
  fieldcraft coach the-funnel --solution 1           print a reference solution
  fieldcraft coach three-passes docs/examples/orders.toml --reference docs/examples/orders.toml";

/// Compare orders with reference solutions, and say what differs and why it matters
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A bundled problem or a problem file; with --reference, a map
    #[arg(value_name = "PROBLEM|MAP")]
    problem: Option<PathBuf>,
    /// Your orders, as TOML or JSON
    #[arg(value_name = "ORDERS")]
    orders: Option<PathBuf>,
    /// A reference solution for a map of your own (may be repeated). Only then do the flags for the force,
    /// the enemies and the map apply
    #[arg(long, value_name = "ORDERS", requires = "orders")]
    reference: Vec<PathBuf>,
    /// Print the problem's reference solution of this number
    #[arg(long, value_name = "N", requires = "problem", conflicts_with = "orders")]
    solution: Option<usize>,
    #[command(flatten)]
    reply: Reply,
    #[command(flatten)]
    troops: Troops,
    #[command(flatten)]
    threats: Threats,
    #[command(flatten)]
    map: MapFlags,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Some(path) = &args.problem else { return list(&args.reply) };
    args.reply.check_names()?;
    let orders = args.orders.as_deref().map(read_orders).transpose()?;
    if let Some(orders) = orders.as_ref().filter(|_| !args.reference.is_empty()) {
        return on_own_map(args, path, orders);
    }
    let problem = find_problem(path)?;
    let setting = problem.setting().with_context(|| path.display().to_string())?;
    let ground = setting.ground();
    match (orders, args.solution) {
        (Some(orders), _) => give(&args.reply, &ground, &problem.name, &problem.coach(&orders)?),
        (None, Some(number)) => show_solution(&args.reply, &ground, &problem, number),
        (None, None) => {
            let answer =
                Answer { title: &problem.name, is_yes: true, data: &problem, text: problem.to_string() };
            args.reply.give(answer, || {
                let mut scene = pictures::mission(&ground, problem.start, problem.objective);
                scene.note(problem.situation.replace('\n', " "));
                scene
            })
        }
    }
}

fn list(reply: &Reply) -> anyhow::Result<Exit> {
    anyhow::ensure!(reply.output.is_empty(), "name a problem to draw");
    let problems = Problem::bundled();
    if reply.json {
        output::print_json(&problems)?;
    } else {
        let line =
            |problem: &Problem| format!("{}\n  {}", problem.name, problem.situation.replace('\n', "\n  "));
        output::print(lines(problems.iter().map(line), ""))?;
        output::print("\nA language model wrote these problems and their reference solutions.")?;
    }
    Ok(Exit::Done)
}

fn find_problem(path: &Path) -> anyhow::Result<Problem> {
    let mut bundled = Problem::bundled();
    if path.is_file() {
        let is_json = map_args::extension(path) == "json";
        return read(path, |text| {
            Ok(if is_json { fieldcraft::text::from_json(text)? } else { Problem::from_toml(text)? })
        });
    }
    let index = bundled.iter().position(|problem| path.as_os_str().eq_ignore_ascii_case(&problem.name));
    index.map(|index| bundled.swap_remove(index)).with_context(|| {
        let names: Vec<_> = bundled.iter().map(|problem| problem.name.as_str()).collect();
        format!("{} is not a file, nor one of the problems {}", path.display(), names.join(", "))
    })
}

fn show_solution(reply: &Reply, ground: &Ground, problem: &Problem, number: usize) -> anyhow::Result<Exit> {
    let (name, known) = (&problem.name, problem.references.len());
    let solution = problem.references.get(number.wrapping_sub(1));
    let solution =
        solution.with_context(|| format!("the solutions of {name} are numbered from 1 to {known}"))?;
    let plan = problem.coach(solution)?.plan;
    let answer = Answer { title: name, is_yes: true, data: solution, text: solution.to_toml() };
    reply.give(answer, || pictures::orders(ground, solution, &plan))
}

fn on_own_map(args: &Args, map: &Path, orders: &Orders) -> anyhow::Result<Exit> {
    let references: Vec<Orders> =
        args.reference.iter().map(|path| read_orders(path)).collect::<Result<_, _>>()?;
    let setting = Setting::new(args.map.analyse(&args.map.load(map)?)?, &args.threats.enemies()?)?;
    let ground = setting.ground();
    let strongest = references.iter().map(|orders| orders.groups.iter().map(|group| group.units).sum()).max();
    let force = args.troops.force(&ground).with_units(args.troops.units.or(strongest).unwrap_or(1));
    give(&args.reply, &ground, "Critique", &coach(&ground, orders, &references, &force, args.threats.arms())?)
}

fn give(reply: &Reply, ground: &Ground, title: &str, critique: &Critique) -> anyhow::Result<Exit> {
    let answer = Answer { title, is_yes: true, data: critique, text: critique.to_string() };
    reply.give(answer, || pictures::critique(ground, critique))
}
