//! `fieldcraft plan`

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use fieldcraft::harness::external::{ExternalError, ExternalPlanner};
use fieldcraft::planner::{ActionId, Model, Outcome, PartialOrder, Plan, Schedule, Search, Settings};
use serde::Serialize;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::pddl_args::{self, PddlArgs};
use crate::{Exit, output};

const EXAMPLES: &str = "Examples:
  fieldcraft plan domain.pddl problem.pddl > steps.plan
  fieldcraft plan domain.pddl problem.pddl --anytime --time-limit 10
  fieldcraft plan domain.pddl problem.pddl --duration build_barracks=80,train_marine=24
  fieldcraft plan domain.pddl problem.pddl --external 'ff -o {domain} -f {problem}'";
const LIMITS: &str = "Limits (reaching one with no plan exits with 3)";
/// The work between two looks at the clock.
const SLICE: u64 = 200_000;

/// Find a plan for a PDDL problem
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    files: PddlArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The most work spent after the first plan on a better :metric or makespan; 0 ignores them
    #[arg(long, value_name = "WORK", default_value_t = Settings::default().metric_work, conflicts_with = "anytime")]
    metric_work: u64,
    /// Search on for a better :metric until the best is proved, a limit is reached or Ctrl-C is pressed
    #[arg(long)]
    anytime: bool,
    /// Keep as much of this earlier plan as still works
    #[arg(long, value_name = "PLAN")]
    repair: Option<PathBuf>,
    /// Say when each step can start and which steps it waits for
    #[arg(long)]
    schedule: bool,
    /// How long an action takes in the schedule (the others take 1)
    #[arg(long, value_name = "ACTION=TIME", value_delimiter = ',', value_parser = parse_duration)]
    duration: Vec<(String, f64)>,
    /// Run another planner, without a shell. {domain}, {problem} and, if given, {plan} become paths
    #[arg(long, value_name = "COMMAND")]
    #[arg(conflicts_with_all = ["anytime", "metric_work", "repair", "budget", "memory_limit", "max_ground_actions"])]
    external: Option<String>,
    /// Stop after this much time [default: none, or 60 with --external]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = LIMITS)]
    time_limit: Option<Duration>,
    /// Stop after this much work, the same on any machine (a second is roughly 100000000)
    #[arg(long, value_name = "WORK", help_heading = LIMITS)]
    budget: Option<u64>,
    /// The most memory that the search may hold
    #[arg(long, value_name = "MIB", default_value_t = Settings::default().memory_limit >> 20, help_heading = LIMITS)]
    memory_limit: usize,
    /// The most actions once parameters are filled in
    #[arg(long, value_name = "COUNT", default_value_t = Settings::default().max_ground_actions, help_heading = LIMITS)]
    max_ground_actions: usize,
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 5 or 0.5")
}

fn parse_duration(text: &str) -> Result<(String, f64), &'static str> {
    let (action, time) = text.split_once('=').ok_or("expected ACTION=TIME, such as train_marine=24")?;
    let time = time.trim().parse().ok().filter(|time| (0.0..=1e15).contains(time));
    Ok((action.trim().to_owned(), time.ok_or("the time must be a number from 0 to 1e15")?))
}

/// Why there is no plan to print.
#[derive(Serialize)]
#[serde(tag = "outcome", content = "reason", rename_all = "snake_case")]
enum NoPlan {
    Unsolvable(String),
    OutOfBudget(String),
    /// An external planner ended without a plan, which proves nothing.
    GaveUp(String),
}

struct Solution {
    plan: Plan,
    is_proved_best: bool,
}

impl Solution {
    fn unproved(plan: Plan) -> Self {
        Self { plan, is_proved_best: false }
    }
}

#[derive(Serialize)]
struct Found {
    outcome: &'static str,
    steps: Vec<String>,
    metric: Option<f64>,
    proved_best: bool,
    #[serde(flatten)]
    order: Option<PartialOrder>,
    #[serde(flatten)]
    schedule: Option<Schedule>,
    #[serde(flatten)]
    times: Option<Times>,
}

/// Of a plan with durative actions.
#[derive(Serialize)]
struct Times {
    starts: Vec<f64>,
    durations: Vec<f64>,
    makespan: f64,
}

/// Says when to stop: at the time limit, or when the user asks.
struct Alarm {
    began: Instant,
    time_limit: Option<Duration>,
    interrupted: Arc<AtomicBool>,
}

impl Alarm {
    fn set(time_limit: Option<Duration>) -> Self {
        Self { began: Instant::now(), time_limit, interrupted: Arc::default() }
    }

    /// Lets an interrupted run print its best plan, and stop a planner that it started.
    fn catch_signals(&self) -> anyhow::Result<()> {
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&self.interrupted))?;
        }
        Ok(())
    }

    fn rung(&self) -> Option<String> {
        let passed = self.time_limit.filter(|limit| self.began.elapsed() >= *limit);
        let out_of_time =
            passed.map(|limit| format!("the time limit of {} s was reached", limit.as_secs_f64()));
        out_of_time
            .or_else(|| self.interrupted.load(Relaxed).then(|| "the search was interrupted".to_owned()))
    }
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let alarm = Alarm::set(args.time_limit);
    let model = Arc::new(args.files.load()?);
    let durations = durations(args, &model)?;
    let result = match &args.external {
        Some(command) => ask_external(command, args.time_limit, &model)?,
        None => search(args, &model, &alarm)?,
    };
    let no_plan = match result {
        Ok(solution) => return print_plan(args, &model, &solution, &durations).map(|()| Exit::Done),
        Err(no_plan) => no_plan,
    };
    let (exit, line) = match &no_plan {
        NoPlan::Unsolvable(why) => (Exit::No, format!("; unsolvable: {why}")),
        NoPlan::GaveUp(why) => (Exit::No, format!("; {why}")),
        NoPlan::OutOfBudget(why) => (Exit::OutOfBudget, format!("; out of budget: {why}")),
    };
    if args.json { output::print_json(&no_plan) } else { output::print(line) }.map(|()| exit)
}

fn durations(args: &Args, model: &Model) -> anyhow::Result<Vec<(ActionId, f64)>> {
    ensure!(
        args.duration.is_empty() && !args.schedule || !model.is_temporal(),
        "--schedule and --duration are for domains without durative actions; this one's plans have their own times"
    );
    let resolve = |(name, time): &(String, f64)| {
        let action = model.find_action(name);
        Ok((action.with_context(|| format!("--duration: the domain has no action {name:?}"))?, *time))
    };
    args.duration.iter().map(resolve).collect()
}

fn search(args: &Args, model: &Arc<Model>, alarm: &Alarm) -> anyhow::Result<Result<Solution, NoPlan>> {
    ensure!(args.memory_limit <= usize::MAX >> 20, "--memory-limit is too large");
    let mut settings = Settings::default();
    (settings.anytime, settings.max_ground_actions) = (args.anytime, args.max_ground_actions);
    (settings.memory_limit, settings.metric_work) = (args.memory_limit << 20, args.metric_work);
    let mut search = match &args.repair {
        Some(path) => Search::repair(Arc::clone(model), pddl_args::load_plan(model, path)?, settings),
        None => Search::new(Arc::clone(model), settings),
    };
    if args.anytime {
        alarm.catch_signals()?;
    }
    let budget = args.budget.unwrap_or(u64::MAX);
    loop {
        let spent = || (search.work() == budget).then(|| format!("the budget of {budget} was spent"));
        if let Some(why) = alarm.rung().or_else(spent) {
            return Ok(search.best_so_far().map(Solution::unproved).ok_or(NoPlan::OutOfBudget(why)));
        }
        match search.advance(SLICE.min(budget - search.work())) {
            Outcome::Found(plan) if search.is_finished() => {
                return Ok(Ok(Solution { plan, is_proved_best: search.is_proved_best() }));
            }
            Outcome::Found(_) | Outcome::OutOfBudget => {}
            Outcome::Unsolvable => return Ok(Err(NoPlan::Unsolvable("no plan reaches the goal".to_owned()))),
            Outcome::LimitReached(limit) => return Ok(Err(NoPlan::OutOfBudget(limit.to_string()))),
        }
    }
}

fn ask_external(
    command: &str,
    time_limit: Option<Duration>,
    model: &Arc<Model>,
) -> anyhow::Result<Result<Solution, NoPlan>> {
    let planner = time_limit
        .into_iter()
        .fold(ExternalPlanner::from_command_line(command)?, ExternalPlanner::with_time_limit);
    let alarm = Alarm::set(None);
    alarm.catch_signals()?;
    let mut run = planner.start(Arc::clone(model))?;
    loop {
        if let Some(why) = alarm.rung() {
            return Ok(run.stop().map(Solution::unproved).ok_or(NoPlan::OutOfBudget(why)));
        }
        match run.poll() {
            Ok(Some(plan)) => return Ok(Ok(Solution::unproved(plan))),
            Ok(None) => std::thread::sleep(Duration::from_millis(2)),
            Err(error @ ExternalError::OutOfTime(_)) => {
                return Ok(Err(NoPlan::OutOfBudget(error.to_string())));
            }
            Err(error @ (ExternalError::NoPlan(_) | ExternalError::Invalid(_))) => {
                return Ok(Err(NoPlan::GaveUp(error.to_string())));
            }
            Err(error) => return Err(error.into()),
        }
    }
}

fn print_plan(
    args: &Args,
    model: &Model,
    solution: &Solution,
    durations: &[(ActionId, f64)],
) -> anyhow::Result<()> {
    let Solution { plan, is_proved_best } = solution;
    let valid = model.validate(plan).context("the plan that was found is not valid; please report this")?;
    let wants_schedule = args.schedule || !durations.is_empty();
    let order = wants_schedule.then(|| PartialOrder::lift(model, plan)).transpose()?;
    let duration = |step: usize| {
        durations.iter().rfind(|(action, _)| *action == plan.steps[step].action).map_or(1.0, |found| found.1)
    };
    let schedule = order.as_ref().map(|order| order.schedule(duration));
    let steps = plan.steps.iter().map(|step| model.step_text(step)).collect();
    let (starts, durations) = plan.times.iter().map(|timing| (timing.start, timing.duration)).unzip();
    let found = Found {
        outcome: "found",
        steps,
        metric: valid.metric,
        proved_best: *is_proved_best,
        order,
        schedule,
        times: valid.makespan.map(|makespan| Times { starts, durations, makespan }),
    };
    if args.json {
        return output::print_json(&found);
    }
    let mut lines: Vec<String> = model.plan_text(plan).lines().map(str::to_owned).collect();
    lines.push(format!("; {}", pddl_args::summary(&valid)));
    if valid.metric.or(valid.makespan).is_some() || args.anytime {
        lines.push(if *is_proved_best { "; proved best" } else { "; not proved best" }.to_owned());
    }
    if let Some((order, schedule)) = found.order.zip(found.schedule) {
        lines.extend((0..order.len()).map(|step| timing_line(step, &order, &schedule)));
        lines.push(format!("; makespan {}", schedule.makespan));
    }
    output::print(lines.join("\n"))
}

fn timing_line(step: usize, order: &PartialOrder, schedule: &Schedule) -> String {
    let earlier: Vec<String> =
        order.predecessors(step).iter().map(|earlier| (earlier + 1).to_string()).collect();
    let waits = if earlier.is_empty() { String::new() } else { format!(", after {}", earlier.join(" ")) };
    format!("; step {} runs from {} to {}{waits}", step + 1, schedule.starts[step], schedule.ends[step])
}
