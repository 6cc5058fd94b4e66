//! External planners: stand-ins made of small Unix programs, and the real ones.
#![cfg(unix)]

use std::path::Path;
use std::time::Duration;

use fieldcraft_harness::external::{ExternalError, ExternalPlanner};
use fieldcraft_planner::{Model, Plan, Source};

const DOMAIN: &str = "(define (domain camp) (:predicates (built)) (:functions (minerals))
  (:action gather :effect (increase (minerals) 50))
  (:action build :precondition (>= (minerals) 50) :effect (built)))";
const PROBLEM: &str = "(define (problem p) (:domain camp) (:init (= (minerals) 0)) (:goal (built)))";

fn camp() -> Model {
    Model::parse(Source::new("domain", DOMAIN), Source::new("problem", PROBLEM)).unwrap()
}

/// A planner that is this script, with the domain in `$1`, the problem in `$2` and `more` after them.
fn script(text: &str, more: &[&str]) -> ExternalPlanner {
    ExternalPlanner::new("sh", [&["-c", text, "sh", "{domain}", "{problem}"], more].concat()).unwrap()
}

fn text(plan: Result<Plan, ExternalError>) -> String {
    plan.map_or_else(|error| error.to_string(), |plan| camp().plan_text(&plan))
}

#[test]
fn a_plan_is_picked_out_of_what_the_program_prints() {
    let outputs = [
        "Parsing (2 files)...\n(gather)\n(build)\n; cost = 2\nDone: 0.1 s",
        "ff: found legal plan as follows\n\nstep    0: GATHER\n        1: BUILD\n\ntime spent: 0.00 seconds",
        " Time: (ACTION) [action Duration; action Cost]\n 1.0005: (BUILD) [D:1.00; C:1.00]\n 0.0003: (GATHER) [D:1.00]",
    ];
    for output in outputs {
        assert_eq!(text(script(r#"echo "$3""#, &[output]).solve(camp())), "(gather)\n(build)\n");
    }
}

#[test]
fn the_program_gets_the_model_and_may_write_a_plan_file() {
    let reads =
        r#"grep -q ':action build' "$1" && grep -q ':goal' "$2" && echo '(gather) (build)' > "${3#--out=}""#;
    assert_eq!(text(script(reads, &["--out={plan}"]).solve(camp())), "(gather)\n(build)\n");
}

#[test]
fn no_shell_reads_the_command_line() {
    let planner =
        ExternalPlanner::from_command_line("echo $HOME * ; true | 'a  b' {domain} {problem}").unwrap();
    assert!(text(planner.solve(camp())).contains("$HOME * ; true | a  b /"));
}

#[test]
fn backslashes_and_hashes_in_a_command_line_are_text() {
    let line = r#"java C:\tools\enhsp.jar "\\host\Bob's files\" #2 '' -o='{domain}' {problem}"#;
    let words = [r"C:\tools\enhsp.jar", r"\\host\Bob's files\", "#2", "", "-o={domain}", "{problem}"];
    assert_eq!(
        ExternalPlanner::from_command_line(line).unwrap(),
        ExternalPlanner::new("java", words).unwrap()
    );
}

#[test]
fn the_last_valid_one_of_numbered_plan_files_is_taken() {
    for [ninth, tenth, cut_short] in [[".9", ".10", ".11"], ["_9.SOL", "_10.SOL", "_11.SOL"]] {
        let writes = format!(
            r#"echo '(gather) (gather) (build)' > "$3"{ninth}; echo '(gather) (build)' > "$3"{tenth}
               echo '(gather) (bui' > "$3"{cut_short}"#
        );
        assert_eq!(text(script(&writes, &["{plan}"]).solve(camp())), "(gather)\n(build)\n");
    }
}

#[test]
fn a_plan_file_may_be_utf16() {
    let writes = r#"{ printf '\377\376'; echo '(gather) (build)' | iconv -t UTF-16LE; } > "$3""#;
    assert_eq!(text(script(writes, &["{plan}"]).solve(camp())), "(gather)\n(build)\n");
}

#[test]
fn a_run_that_is_stopped_gives_the_plan_written_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let writes = r#"echo '(gather) (build)' > "$3.1"; : > "$4"; sleep 600"#;
    let run = script(writes, &["{plan}", pipe.to_str().unwrap()]).start(camp()).unwrap();
    std::fs::read(&pipe).unwrap();
    assert_eq!(camp().plan_text(&run.stop().unwrap()), "(gather)\n(build)\n");
}

#[test]
fn each_failure_says_what_happened() {
    let failure = |body| text(script(body, &[]).solve(camp()));
    assert_eq!(
        failure("echo '(build)'"),
        "the external planner's plan is not valid: step 1, (build): it needs (>= (minerals) 50), but (minerals) is 0"
    );
    assert_eq!(
        failure("echo '(biuld)'"),
        r#"the external planner's plan:1:2: undeclared action "biuld"; did you mean "build"?"#
    );
    assert_eq!(
        failure("echo out of ideas >&2; exit 4"),
        r#"the external planner gave no plan (exit status: 4; its last words: "out of ideas")"#
    );
    assert!(
        failure("echo '0: (gather) (build)'").contains("is not valid: step 2, (build): it reads (minerals)")
    );
    assert_eq!(failure("head -c 34000000 /dev/zero"), "the external planner wrote more than 32 MiB");
}

#[test]
fn an_unusable_command_is_refused() {
    for line in ["", "ff -o {domain}", "ff '{domain} {problem}"] {
        assert!(matches!(ExternalPlanner::from_command_line(line), Err(ExternalError::Command(_))), "{line}");
    }
    let missing = ExternalPlanner::from_command_line("./no-such-planner {domain} {problem}").unwrap();
    assert!(
        text(missing.solve(camp())).starts_with(r#"cannot run the external planner "./no-such-planner""#)
    );
}

#[test]
fn the_time_limit_stops_the_program() {
    let planner = script("sleep 600", &[]).with_time_limit(Duration::from_millis(50));
    assert_eq!(text(planner.solve(camp())), "the external planner found no plan in 0.05 s");
}

#[test]
fn dropping_a_run_stops_what_the_program_started() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let planner = script(r#"(sleep 20; echo survived) > "$3" & wait"#, &[pipe.to_str().unwrap()]);
    let mut run = planner.start(camp()).unwrap();
    let from_grandchild = std::fs::File::open(&pipe).unwrap();
    assert!(run.poll().unwrap().is_none());
    drop(run);
    assert_eq!(std::io::read_to_string(from_grandchild).unwrap(), "");
}

/// `variable` holds the planner's command line.
fn assert_solves_bundled_problems(variable: &str) {
    let command = std::env::var(variable).unwrap_or_else(|_| panic!("set {variable}"));
    let planner = ExternalPlanner::from_command_line(&command).unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../planner/pddl");
    for (set, name, shortest) in [("rts-counts", "marines-gather-50", 106), ("rts", "marines-9", 10)] {
        let read = |name| std::fs::read_to_string(folder.join(format!("{set}/{name}.pddl"))).unwrap();
        let model =
            Model::parse(Source::new("domain", &read("domain")), Source::new(name, &read(name))).unwrap();
        assert!(planner.solve(model).unwrap().steps.len() >= shortest);
    }
}

#[test]
#[ignore = "needs ferroplan's command line in FIELDCRAFT_FERROPLAN"]
fn real_ferroplan_is_understood() {
    assert_solves_bundled_problems("FIELDCRAFT_FERROPLAN");
}

#[test]
#[ignore = "needs Java, and ENHSP's command line in FIELDCRAFT_ENHSP"]
fn real_enhsp_is_understood() {
    assert_solves_bundled_problems("FIELDCRAFT_ENHSP");
}

#[test]
#[ignore = "needs LPG's command line in FIELDCRAFT_LPG"]
fn real_lpg_is_understood() {
    assert_solves_bundled_problems("FIELDCRAFT_LPG");
}

#[test]
#[ignore = "needs the command line of Fast Downward, with the alias lama, in FIELDCRAFT_DOWNWARD"]
fn real_fast_downward_takes_action_costs_and_its_best_plan_is_found() {
    let domain = "(define (domain roads) (:requirements :action-costs) (:predicates (at ?x) (road ?x ?y))
      (:functions (total-cost) (toll ?x ?y))
      (:action drive :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
        :effect (and (not (at ?x)) (at ?y) (increase (total-cost) (toll ?x ?y)))))";
    let problem = "(define (problem trip) (:domain roads) (:objects a b c)
      (:init (at a) (road a c) (road a b) (road b c) (= (toll a c) 10) (= (toll a b) 2) (= (toll b c) 3))
      (:goal (at c)) (:metric minimize (total-cost)))";
    let model = Model::parse(Source::new("domain", domain), Source::new("problem", problem)).unwrap();
    let planner = ExternalPlanner::from_command_line(&std::env::var("FIELDCRAFT_DOWNWARD").unwrap()).unwrap();
    assert_eq!(model.plan_text(&planner.solve(model.clone()).unwrap()), "(drive a b)\n(drive b c)\n");
}
