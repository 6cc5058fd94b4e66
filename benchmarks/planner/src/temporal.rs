//! Both planners on the problems with durative actions, with every plan checked by three validators.

use std::io::Write;
use std::path::Path;

use fieldcraft_planner::{Model, Source};
use support::geometric_mean;
use tempfile::NamedTempFile;

use crate::checker::Checker;
use crate::process;
use crate::suite::{self, Problem};

const CPU_SECONDS: u32 = 5;

struct Attempt {
    /// The makespan and the metric, of a plan that our validator accepts.
    quality: Option<[f64; 2]>,
    /// Ours, ferroplan's and unified-planning's. Empty where no plan came in time.
    verdicts: Vec<String>,
    seconds: f64,
    peak_bytes: u64,
}

impl Attempt {
    fn cells(&self) -> String {
        let makespan = self.quality.map_or("-".to_owned(), |quality| format!("{:.3}", quality[0]));
        let verdicts = self.verdicts.join(" ");
        format!("{makespan:>10} {:5.2} {:5} {verdicts:28}", self.seconds, self.peak_bytes >> 20)
    }
}

fn file_with(text: &str) -> NamedTempFile {
    let mut file = NamedTempFile::new().expect("a temporary file");
    file.write_all(text.as_bytes()).expect("room for a file");
    file
}

/// ferroplan needs brackets round every fluent, which PDDL lets a domain leave out. It then gets the model as we write it.
fn legible(problem: &Problem, model: &Model, ferroplan: &Path) -> [NamedTempFile; 2] {
    let is_read = process::run(60, &[&ferroplan, &"parse", &problem.domain, &problem.path]).succeeded;
    let published = [&problem.domain, &problem.path].map(|path| suite::text(path));
    let texts = if is_read { published } else { [model.domain_pddl(), model.problem_pddl()] };
    texts.map(|text| file_with(&text))
}

pub fn run(python: &str, filter: &str) {
    let ourselves = std::env::current_exe().expect("the path of this program");
    let ferroplan = ourselves.with_file_name("ff");
    let mut checker = Checker::start(python);
    let heading = format!("{:>10} {:>5} {:>5} {:28}", "makespan", "CPU s", "MiB", "ours, ferroplan's, up's");
    println!("{:35}{:52}ferroplan\n{:32} {heading} {heading}", "", "fieldcraft", "problem");
    let mut rows = Vec::new();
    for problem in suite::temporal_problems(filter) {
        let model = suite::load(&problem.domain, &problem.path);
        let files = legible(&problem, &model, &ferroplan);
        let (domain, path) = (files[0].path(), files[1].path());
        let row = [(&ourselves, "improve"), (&ferroplan, "solve")].map(|(planner, command)| {
            let run = process::run(CPU_SECONDS, &[planner, &command, &domain, &path]);
            let (mut quality, mut verdicts) = (None, Vec::new());
            if run.succeeded {
                let valid = model.validate_text(Source::new("plan", &run.stdout)).ok().and_then(Result::ok);
                quality = valid.and_then(|valid| Some([valid.makespan?, valid.metric.or(valid.makespan)?]));
                let plan = file_with(&run.stdout);
                let theirs = process::run(60, &[&ferroplan, &"validate", &domain, &path, &plan.path()]);
                let word = |is_valid| if is_valid { "valid" } else { "invalid" }.to_owned();
                let steps: Vec<String> = run.stdout.lines().map(str::to_owned).collect();
                verdicts = vec![
                    word(quality.is_some()),
                    word(theirs.succeeded),
                    checker.judge(domain, path, &steps),
                ];
            }
            Attempt { quality, verdicts, seconds: run.seconds, peak_bytes: run.peak_bytes }
        });
        println!("{:32} {} {}", problem.name, row[0].cells(), row[1].cells());
        rows.push(row);
    }
    checker.finish();
    summarise(&rows);
}

fn summarise(rows: &[[Attempt; 2]]) {
    let count = |test: &dyn Fn(&Attempt) -> bool| {
        [0, 1].map(|side| rows.iter().filter(|row| test(&row[side])).count())
    };
    println!("\n{} problems (fieldcraft, ferroplan)", rows.len());
    println!("  plans {:?}", count(&|attempt| !attempt.verdicts.is_empty()));
    for (index, name) in ["fieldcraft", "ferroplan", "unified-planning"].into_iter().enumerate() {
        let [valid, invalid] = ["valid", "invalid"]
            .map(|word| count(&|attempt| attempt.verdicts.get(index).is_some_and(|verdict| verdict == word)));
        println!("  {name} accepts {valid:?} and rejects {invalid:?}");
    }
    let both: Vec<_> = rows.iter().filter_map(|[ours, theirs]| ours.quality.zip(theirs.quality)).collect();
    for (index, name) in ["makespan", "metric"].into_iter().enumerate() {
        let ratios: Vec<f64> = both.iter().map(|(ours, theirs)| ours[index] / theirs[index]).collect();
        println!(
            "  on the {} that both solve, our {name} is {:.3} of ferroplan's, and greater on {}, at worst {:.5}",
            both.len(),
            geometric_mean(&ratios),
            ratios.iter().filter(|&&ratio| ratio > 1.0).count(),
            ratios.iter().copied().fold(0.0, f64::max)
        );
    }
}
