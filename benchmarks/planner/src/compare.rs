//! Both planners on every problem, with every plan checked by an outside validator.

use std::io::Write;
use std::path::Path;

use support::geometric_mean;

use crate::checker::Checker;
use crate::process;
use crate::suite::{Problem, problems};

const CPU_SECONDS: u32 = 5;
/// Runs this short are repeated and the fastest is kept, for both planners.
const REPEAT_BELOW_SECONDS: f64 = 0.05;
const REPEATS: usize = 5;

struct Attempt {
    /// None where no plan came in time.
    steps: Option<usize>,
    /// The validator that accepted the plan.
    accepted_by: Option<&'static str>,
    seconds: f64,
    peak_bytes: u64,
}

impl Attempt {
    fn solved(&self) -> bool {
        self.accepted_by.is_some()
    }

    fn cells(&self) -> String {
        let steps = self.steps.map_or("-".to_owned(), |steps| steps.to_string());
        let verdict = self.accepted_by.or(self.steps.map(|_| "INVALID")).unwrap_or_default();
        format!("{steps:>6} {:8.1} {:5} {verdict:9}", self.seconds * 1e3, self.peak_bytes >> 20)
    }
}

/// unified-planning, and ferroplan's validator for the problems that it cannot read.
struct Validators<'a> {
    checker: Checker,
    ferroplan: &'a Path,
}

impl Validators<'_> {
    fn check(&mut self, problem: &Problem, steps: &[String]) -> Option<&'static str> {
        match self.checker.judge(&problem.domain, &problem.path, steps).as_str() {
            "valid" => Some("up"),
            "invalid" => None,
            "unreadable" => self.ferroplan_accepts(problem, steps).then_some("ferroplan"),
            other => panic!("the checker said {other:?}"),
        }
    }

    fn ferroplan_accepts(&self, problem: &Problem, steps: &[String]) -> bool {
        let mut file = tempfile::NamedTempFile::new().expect("a temporary file");
        steps
            .iter()
            .enumerate()
            .for_each(|(index, step)| writeln!(file, "{index}: {step}").expect("room for a plan"));
        process::run(60, &[&self.ferroplan, &"validate", &problem.domain, &problem.path, &file.path()])
            .succeeded
    }

    fn attempt(&mut self, problem: &Problem, planner: &Path) -> Attempt {
        let run = || process::run(CPU_SECONDS, &[&planner, &"solve", &problem.domain, &problem.path]);
        let first = run();
        let repeats = if first.seconds < REPEAT_BELOW_SECONDS { REPEATS } else { 1 };
        let seconds = (1..repeats).map(|_| run().seconds).fold(first.seconds, f64::min);
        let plan = first.succeeded.then(|| first.stdout.lines().map(str::to_owned).collect::<Vec<_>>());
        let accepted_by = plan.as_ref().and_then(|steps| self.check(problem, steps));
        Attempt { steps: plan.map(|steps| steps.len()), accepted_by, seconds, peak_bytes: first.peak_bytes }
    }
}

pub fn run(python: &str, filter: &str) {
    let ourselves = std::env::current_exe().expect("the path of this program");
    let ferroplan = ourselves.with_file_name("ff");
    let mut validators = Validators { checker: Checker::start(python), ferroplan: &ferroplan };
    let heading = format!("{:>6} {:>8} {:>5} {:9}", "steps", "CPU ms", "MiB", "checked");
    println!("{:38} {:32} ferroplan\n{:28} shortest {heading} {heading}", "", "fieldcraft", "problem");
    let mut rows = Vec::new();
    for problem in problems(filter) {
        let [ours, theirs] = [&ourselves, &ferroplan].map(|planner| validators.attempt(&problem, planner));
        let shortest = problem.shortest.map_or(String::new(), |steps| steps.to_string());
        println!("{:28} {shortest:>8} {} {}", problem.name, ours.cells(), theirs.cells());
        rows.push((problem, [ours, theirs]));
    }
    validators.checker.finish();
    let (rts, ipc): (Vec<_>, Vec<_>) = rows.iter().partition(|(problem, _)| problem.shortest.is_some());
    [("RTS", rts), ("IPC", ipc)]
        .iter()
        .filter(|set| !set.1.is_empty())
        .for_each(|(title, rows)| summarise(title, rows));
}

fn summarise(title: &str, rows: &[&(Problem, [Attempt; 2])]) {
    println!("\n{title}, {} problems (fieldcraft, ferroplan)", rows.len());
    let count = |test: fn(&Problem, &Attempt) -> bool| {
        [0, 1].map(|side| rows.iter().filter(|row| test(&row.0, &row.1[side])).count())
    };
    let solved = count(|_, attempt| attempt.solved());
    println!("  solved           {solved:?}, ratio {:.2}", solved[0] as f64 / solved[1] as f64);
    println!("  invalid plans    {:?}", count(|_, attempt| attempt.steps.is_some() && !attempt.solved()));
    if rows.iter().any(|row| row.0.shortest.is_some()) {
        println!(
            "  shortest plans   {:?}",
            count(|problem, attempt| attempt.solved() && attempt.steps == problem.shortest)
        );
    }
    println!(
        "  peak MiB         {:?}",
        [0, 1].map(|side| rows.iter().map(|row| row.1[side].peak_bytes >> 20).max().unwrap_or(0))
    );
    let both: Vec<&[Attempt; 2]> =
        rows.iter().map(|row| &row.1).filter(|pair| pair.iter().all(Attempt::solved)).collect();
    let ratio = |measure: fn(&Attempt) -> f64| {
        geometric_mean(&both.iter().map(|[ours, theirs]| measure(theirs) / measure(ours)).collect::<Vec<_>>())
    };
    let (time, length) =
        (ratio(|attempt| attempt.seconds), ratio(|attempt| attempt.steps.unwrap_or(0).max(1) as f64));
    println!(
        "  on the {} that both solve, ferroplan takes {time:.1} times the time and {length:.2} times the steps",
        both.len()
    );
}
