//! Temporal planning against brute force, and against ferroplan's validator.

use std::fs::{read_to_string, write};
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use fieldcraft_planner::{Limit, Model, Outcome, Plan, Search, Settings, Step, Timing};

use crate::support::{model, plan};

fn random_model(rng: &mut Rng) -> Model {
    let literal = |rng: &mut Rng| {
        let atom = format!("(p{})", rng.usize(..4));
        if rng.usize(..3) == 0 { format!("(not {atom})") } else { atom }
    };
    let condition = |rng: &mut Rng| match rng.usize(..8) {
        0 => format!("(>= (x) {})", rng.usize(..3)),
        1 => format!("(or {} {})", literal(rng), literal(rng)),
        _ => literal(rng),
    };
    let effect = |rng: &mut Rng| match rng.usize(..12) {
        0 | 1 => format!("({} (x) 1)", ["increase", "decrease", "assign"][rng.usize(..3)]),
        2 => "(increase (x) ?duration)".to_owned(),
        3 => format!("(when {} {})", literal(rng), literal(rng)),
        _ => literal(rng),
    };
    let some = |rng: &mut Rng, moments: &[&str], count: usize, part: &dyn Fn(&mut Rng) -> String| -> String {
        (0..count).map(|_| format!("({} {})", moments[rng.usize(..moments.len())], part(rng))).collect()
    };
    let action = |index: usize| {
        format!(
            "(:durative-action a{index} :duration (= ?duration {}) :condition (and {}) :effect (and {}))",
            [2, 3, 5][index],
            some(rng, &["at start", "over all", "at end"], 2, &condition),
            some(rng, &["at start", "at end"], 3, &effect),
        )
    };
    let actions: String = (0..3).map(action).collect();
    let init: String = (0..4).filter(|_| rng.bool()).map(|index| format!("(p{index})")).collect();
    model(
        &format!("(define (domain d) (:predicates (p0) (p1) (p2) (p3)) (:functions (x)) {actions})"),
        &format!(
            "(define (problem p) (:domain d) (:init (= (x) 1) {init}) (:goal (and {} {})))",
            condition(rng),
            condition(rng)
        ),
    )
}

/// Whether some plan uses each action at most once, with starts at whole times plus each action's own `offsets`.
fn has_small_plan(model: &Model, offsets: [f64; 3]) -> bool {
    (0..8 * 8 * 8).any(|choice: usize| {
        let starts = [choice % 8, choice / 8 % 8, choice / 64];
        let taken = (0..3).filter(|&index| starts[index] < 7).map(|index| {
            let step =
                Step { action: model.find_action(&format!("a{index}")).unwrap(), arguments: Vec::new() };
            (step, Timing { start: starts[index] as f64 + offsets[index], duration: [2.0, 3.0, 5.0][index] })
        });
        let (steps, times) = taken.unzip();
        model.validate(&Plan { steps, times }).is_ok()
    })
}

#[test]
fn random_problems_with_a_plan_are_solved_and_never_called_unsolvable() {
    let (mut found, mut refuted) = (0, 0);
    for seed in 0..600 {
        let model = random_model(&mut Rng::with_seed(seed));
        let mut settings = Settings::default();
        settings.metric_work = 20_000;
        let text = || format!("seed {seed}\n{}{}", model.domain_pddl(), model.problem_pddl());
        match Search::new(model.clone(), settings).advance(3_000_000) {
            Outcome::Found(plan) => {
                model.validate(&plan).unwrap();
                found += 1;
                continue;
            }
            Outcome::Unsolvable => {
                assert!(!has_small_plan(&model, [0.0; 3]), "{}", text());
                refuted += 1;
            }
            Outcome::OutOfBudget | Outcome::LimitReached(Limit::Schedules) => {}
            other => panic!("{other:?}"),
        }
        assert!(!has_small_plan(&model, [0.0, 0.3, 0.6]), "{}", text());
    }
    assert!(found > 200 && refuted > 150, "{found} {refuted}");
}

/// The verdict of ferroplan's validator, run with 4 GiB of address space. None where it cannot read the domain.
fn ferroplan_accepts(model: &Model, steps: &Plan, domain: &Path, problem: &Path) -> Option<bool> {
    let program =
        std::env::var_os("FIELDCRAFT_FF").expect("set FIELDCRAFT_FF to the ff of benchmarks/planner");
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("timed.plan");
    write(&file, model.plan_text(steps)).unwrap();
    let mut command = Command::new("prlimit");
    command.args(["--as=4294967296", "--cpu=60"]).arg(program).arg("validate").args([domain, problem, &file]);
    let output = command.output().unwrap();
    output.stderr.is_empty().then_some(output.status.success())
}

#[test]
#[ignore = "needs the competition problems under FIELDCRAFT_CORPUS, and ferroplan as FIELDCRAFT_FF"]
fn temporal_competition_plans_pass_ferroplan_and_spoilt_ones_fail_both() {
    let corpus = PathBuf::from(std::env::var_os("FIELDCRAFT_CORPUS").expect("set FIELDCRAFT_CORPUS"));
    let folders = corpus.join("pddl/ipc-temporal").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for folder in folders.filter(|path| path.is_dir()) {
        for path in ["p01.pddl", "p05.pddl"].map(|name| folder.join(name)) {
            let model =
                model(&read_to_string(folder.join("domain.pddl")).unwrap(), &read_to_string(&path).unwrap());
            let mut settings = Settings::default();
            settings.metric_work = 2_000_000;
            let steps = match Search::new(model.clone(), settings).advance(20_000_000) {
                Outcome::Found(steps) => plan(&model, &model.plan_text(&steps)),
                other => {
                    assert_eq!(other, Outcome::OutOfBudget, "{}", path.display());
                    continue;
                }
            };
            // ferroplan needs brackets round every fluent, which zenotravel leaves out and our writer puts in.
            let files = ["domain", "problem"]
                .map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("timed-{name}.pddl")));
            write(&files[0], model.domain_pddl()).unwrap();
            write(&files[1], model.problem_pddl()).unwrap();
            let accepts = |steps: &Plan| {
                let as_published = ferroplan_accepts(&model, steps, &folder.join("domain.pddl"), &path);
                as_published.or_else(|| ferroplan_accepts(&model, steps, &files[0], &files[1])).unwrap()
            };
            assert!(model.validate(&steps).is_ok() && accepts(&steps), "{}", path.display());
            let (mut cut, mut stretched) = (steps.clone(), steps.clone());
            cut.steps.pop();
            cut.times.pop();
            stretched.times[0].duration += 0.5;
            for spoilt in [cut, stretched].iter().filter(|spoilt| !spoilt.steps.is_empty()) {
                assert!(model.validate(spoilt).is_err() && !accepts(spoilt), "{}", path.display());
            }
            checked += 1;
        }
    }
    assert!(checked >= 19, "{checked}");
}
