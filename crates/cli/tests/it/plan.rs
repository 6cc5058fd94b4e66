use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fieldcraft;

const DOMAIN: &str = "(define (domain camp) (:predicates (built) (flying)) (:functions (minerals) (spent))
  (:action gather :effect (and (increase (minerals) 50) (increase (spent) 1)))
  (:action buy :effect (and (increase (minerals) 100) (increase (spent) 9)))
  (:action build :precondition (>= (minerals) 100) :effect (and (built) (decrease (minerals) 100))))";

/// A folder with the camp's domain, a problem with this goal, and `steps.plan`.
struct Camp(TempDir);

impl Camp {
    fn new(goal: &str, steps: &str) -> Self {
        let init = "(:init (= (minerals) 0) (= (spent) 0))";
        let problem =
            format!("(define (problem p) (:domain camp) {init}\n(:goal {goal}) (:metric minimize (spent)))");
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("domain.pddl", DOMAIN), ("problem.pddl", &problem), ("steps.plan", steps)] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    /// The exit status, and stdout followed by stderr.
    fn run(&self, command: &str, flags: &[&str]) -> (i32, String) {
        let mut run = fieldcraft();
        let output = run
            .current_dir(&self.0)
            .args([command, "domain.pddl", "problem.pddl"])
            .args(flags)
            .output()
            .unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn json(&self, command: &str, flags: &[&str]) -> Value {
        serde_json::from_str(&self.run(command, &[flags, &["--json"]].concat()).1).unwrap()
    }
}

#[test]
fn a_plan_is_printed_a_step_a_line_and_validates_as_it_is() {
    let (status, printed) = Camp::new("(built)", "").run("plan", &[]);
    assert_eq!((status, &*printed), (0, "(gather)\n(gather)\n(build)\n; 3 steps, metric 2\n; proved best\n"));
    let verdict = Camp::new("(built)", &printed).run("validate", &["steps.plan"]);
    assert_eq!(verdict, (0, "Valid: 3 steps, metric 2.\n".to_owned()));
}

#[test]
fn a_plan_with_durative_actions_is_printed_with_its_times() {
    let domain = "(define (domain camp) (:predicates (built) (flying)) (:functions (minerals) (spent))
      (:durative-action build :duration (= ?duration 8) :effect (at end (built)))
      (:durative-action launch :duration (= ?duration 2) :condition (at start (built)) :effect (at end (flying))))";
    let steps = "0.000: (build) [8.000]\n8.001: (launch) [2.000]\n";
    let camp = Camp::new("(flying)", steps);
    std::fs::write(camp.0.path().join("domain.pddl"), domain).unwrap();
    let summary = "; 2 steps, makespan 10.001, metric 0\n; not proved best\n";
    assert_eq!(camp.run("plan", &[]), (0, format!("{steps}{summary}")));
    let found = camp.json("plan", &[]);
    assert_eq!((&found["starts"], &found["durations"]), (&json!([0.0, 8.001]), &json!([8.0, 2.0])));
    assert_eq!(camp.json("validate", &["steps.plan"])["makespan"], 10.001);
    assert_eq!(camp.run("plan", &["--schedule"]).0, 2);
}

#[test]
fn an_invalid_plan_exits_with_1_and_names_the_step() {
    let camp = Camp::new("(built)", "(gather)\n(build)\n");
    let reason = "(build): it needs (>= (minerals) 100), but (minerals) is 50";
    assert_eq!(camp.run("validate", &["steps.plan"]), (1, format!("Not valid: step 2, {reason}.\n")));
    assert_eq!(camp.json("validate", &["steps.plan"]), json!({"valid": false, "step": 2, "reason": reason}));
}

#[test]
fn with_no_work_on_the_metric_the_first_plan_is_printed_as_not_proved_best() {
    let (status, printed) = Camp::new("(built)", "").run("plan", &["--metric-work", "0"]);
    assert_eq!((status, &*printed), (0, "(buy)\n(build)\n; 2 steps, metric 9\n; not proved best\n"));
}

#[test]
fn steps_of_one_time_that_interfere_are_not_valid() {
    let verdict = |steps| Camp::new("(built)", steps).json("validate", &["steps.plan"]);
    assert_eq!(verdict("0: (gather) [1]\n0: (gather) [1]\n1: (build) [1]")["valid"], true);
    assert_eq!(verdict("0: (buy) [1]\n0: (build) [1]")["step"], 2);
}

#[test]
fn an_unsolvable_problem_exits_with_1() {
    let camp = Camp::new("(flying)", "");
    assert_eq!(camp.run("plan", &[]), (1, "; unsolvable: no plan reaches the goal\n".to_owned()));
    assert_eq!(camp.json("plan", &[])["outcome"], "unsolvable");
}

#[test]
fn each_limit_exits_with_3() {
    let endless = Camp::new("(= (minerals) 1)", "");
    let limits = [
        ("--time-limit=0.05", "the time limit of 0.05 s was reached"),
        ("--budget=5000", "the budget of 5000 was spent"),
        ("--memory-limit=1", "the memory limit was reached"),
        ("--max-ground-actions=1", "the problem has more ground actions than the limit allows"),
    ];
    for (flag, why) in limits {
        assert_eq!(endless.run("plan", &[flag]), (3, format!("; out of budget: {why}\n")));
    }
}

#[test]
fn bad_input_exits_with_2_and_names_its_place() {
    let message = "fieldcraft: problem.pddl:2:9: undeclared predicate \"bilt\"; did you mean \"built\"?\n";
    assert_eq!(Camp::new("(bilt)", "").run("plan", &[]), (2, message.to_owned()));
    let camp = Camp::new("(built)", "");
    assert!(camp.run("validate", &["lost.plan"]).1.starts_with("fieldcraft: cannot read lost.plan"));
    for flag in ["--time-limit=-1", "--time-limit=nan", "--duration=fly=3", "--duration=build"] {
        assert_eq!(camp.run("plan", &[flag]).0, 2, "{flag}");
    }
}

#[test]
fn anytime_mode_betters_the_metric_and_the_schedule_runs_steps_side_by_side() {
    let expected = json!({
        "outcome": "found", "steps": ["(gather)", "(gather)", "(build)"], "metric": 2.0,
        "proved_best": true,
        "predecessors": [[], [], [0, 1]], "starts": [0.0, 0.0, 5.0], "ends": [5.0, 5.0, 6.0], "makespan": 6.0,
    });
    assert_eq!(Camp::new("(built)", "").json("plan", &["--anytime", "--duration", "gather=5"]), expected);
}

#[test]
fn repair_keeps_a_plan_that_works() {
    let camp = Camp::new("(built)", "(buy) (build)");
    assert_eq!(camp.json("plan", &["--repair", "steps.plan"])["steps"], json!(["(buy)", "(build)"]));
}

#[test]
#[cfg(unix)]
fn an_external_planner_is_run_and_checked() {
    let flags = ["--external", "sh -c 'cat steps.plan' {domain} {problem}"];
    assert_eq!(Camp::new("(built)", "0: GATHER\n1: GATHER\n2: BUILD").json("plan", &flags)["metric"], 2.0);
    assert_eq!(Camp::new("(built)", "(build)").run("plan", &flags).0, 1);
    let slow = ["--time-limit=0.05", "--external", "sh -c 'sleep 600' {domain} {problem}"];
    assert_eq!(Camp::new("(built)", "").run("plan", &slow).0, 3);
}

#[test]
fn a_file_saved_as_utf_16_is_read() {
    let camp = Camp::new("(built)", "");
    let bytes: Vec<u8> = "\u{feff}(buy)\r\n(build)\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(camp.0.path().join("steps.plan"), bytes).unwrap();
    assert_eq!(camp.run("validate", &["steps.plan"]).0, 0);
}
