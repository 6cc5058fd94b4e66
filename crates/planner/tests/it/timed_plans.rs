//! Reading durative actions, and validating plans with times.

use fieldcraft_planner::{Model, Source};

use crate::support::{model, plan, replaced, try_model};

pub const FORGE: &str =
    "(define (domain forge) (:requirements :durative-actions :duration-inequalities :fluents)
  (:types blade)
  (:predicates (hot) (hammer) (forged ?b - blade) (sold ?b - blade))
  (:functions (coal) (longest))
  (:durative-action heat :parameters ()
    :duration (and (>= ?duration 1) (<= ?duration (longest)))
    :condition (and (at start (not (hot))) (at start (>= (coal) 1)))
    :effect (and (at start (hot)) (at start (decrease (coal) 1)) (at end (not (hot)))))
  (:durative-action forge :parameters (?b - blade)
    :duration (= ?duration 3)
    :condition (and (at start (hammer)) (over all (hot)))
    :effect (and (at start (not (hammer))) (at end (hammer)) (at end (forged ?b))))
  (:action sell :parameters (?b - blade) :precondition (forged ?b) :effect (sold ?b)))";

pub fn forge(coal: u32, longest: f64, goal: &str) -> Model {
    model(FORGE, &forge_problem(coal, longest, goal))
}

fn forge_problem(coal: u32, longest: f64, goal: &str) -> String {
    format!(
        "(define (problem p) (:domain forge) (:objects a b c d - blade)
          (:init (hammer) (= (coal) {coal}) (= (longest) {longest})) (:goal (and {goal})) (:metric minimize (total-time)))"
    )
}

fn verdict(text: &str) -> String {
    match forge(2, 7.0, "(forged a)").validate_text(Source::new("steps.plan", text)) {
        Ok(Ok(valid)) => format!("{} {}", valid.makespan.unwrap(), valid.metric.unwrap()),
        Ok(Err(invalid)) => invalid.to_string(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn an_invariant_need_not_hold_at_either_end() {
    assert_eq!(verdict("0: (forge a) [3]\n0: (heat) [3]"), "3 3");
    assert_eq!(
        verdict("0: (heat) [2.9]\n0: (forge a) [3]"),
        "step 2, (forge a): over all it needs (hot), which is false after 2.9"
    );
    assert_eq!(
        verdict("0: (forge a) [3]\n0.1: (heat) [5]"),
        "step 1, (forge a): over all it needs (hot), which is false after 0"
    );
}

#[test]
fn a_gap_in_an_invariant_is_found() {
    let invalid = verdict("0: (heat) [1]\n0: (forge a) [3]\n1.001: (heat) [5]");
    assert_eq!(invalid, "step 2, (forge a): over all it needs (hot), which is false after 1");
}

#[test]
fn what_an_end_gives_cannot_be_used_at_the_same_time() {
    let second = |start| verdict(&format!("0: (heat) [7]\n0: (forge a) [3]\n{start}: (forge b) [3]"));
    for start in ["3", "3.00005"] {
        assert!(
            second(start)
                .ends_with("it reads (hammer), which the end of step 2, (forge a), changes at the same time")
        );
    }
    assert_eq!([second("3.0002"), second("3.001")], ["7 7", "7 7"]);
    assert_eq!(second("2"), "step 3, (forge b): at its start (2) it needs (hammer), which is false");
}

#[test]
fn a_duration_must_keep_its_bounds_to_three_decimals() {
    let with = |heat, forge| verdict(&format!("0: (heat) [{heat}]\n0: (forge a) [{forge}]"));
    assert_eq!(with("7.0005", "2.9995"), "7.0005 7.0005");
    assert_eq!(
        with("7.01", "3"),
        "step 1, (heat): at its start (0) its duration must be at most 7, but is 7.01"
    );
    assert_eq!(with("7", "2"), "step 2, (forge a): at its start (0) its duration must be 3, but is 2");
    assert!(with("-1", "3").ends_with("must be finite and not negative"));
}

#[test]
fn plans_are_read_as_planners_write_them() {
    for text in [
        "0.001: (forge a) [3.000]\n0.000: (heat) [4.000]\n3.5: (sell a)",
        "\u{feff}; by hand\r\n0 : (HEAT)[ 4 ]\r\n\r\n0.0003:   (FORGE A) [D:3.0000; C:1.0000]\r\n3.5: (SELL A) [0]",
    ] {
        assert_eq!(verdict(text), "4 4");
    }
    assert!(verdict("(heat) [4]").starts_with("steps.plan:1:1: this step has no start time"));
    for text in ["0: (heat)", "0: (heat) [nan]", "0: (heat) []"] {
        assert!(verdict(text).starts_with("steps.plan:1:4: this step has no duration"), "{text}");
    }
}

#[test]
fn a_plan_and_its_model_survive_being_written() {
    let original = forge(2, 7.0, "(sold a)");
    let text = "0.000: (heat) [3.3333333333333335]\n0.001: (forge a) [3.000]\n3.002: (sell a)\n";
    let rewritten = model(&original.domain_pddl(), &original.problem_pddl());
    assert_eq!(rewritten.domain_pddl(), original.domain_pddl());
    assert!(original.domain_pddl().contains(":duration-inequalities :durative-actions"));
    assert_eq!(rewritten.plan_text(&plan(&rewritten, text)), text);
    assert_eq!(
        rewritten.validate(&plan(&rewritten, text)),
        Ok(original.validate(&plan(&original, text)).unwrap())
    );
}

#[test]
fn faults_in_a_durative_action_are_placed_and_named() {
    for (old, new, message) in [
        (
            "(at end (forged ?b))",
            "(increase (coal) (* #t 2))",
            "12:62: unsupported feature: continuous effects",
        ),
        (
            "(at end (forged ?b))",
            "(when (at start (hot)) (at end (forged ?b)))",
            "12:62: unsupported feature: an effect whose",
        ),
        ("(at end (forged ?b))", "(forged ?b)", "12:62: this effect does not say when it happens"),
        ("(over all (hot))", "(hot)", "11:41: this condition does not say when it must hold"),
        (":duration (= ?duration 3)", "", "9:3: this durative action has no :duration"),
        ("(= ?duration 3)", "(< ?duration 3)", "10:15: expected (= ?duration ...)"),
        (
            ":condition (and (at start (hammer))",
            ":precondition (and (at start (hammer))",
            "11:5: expected :parameters, :duration,",
        ),
        (
            ":precondition (forged ?b)",
            ":precondition (> ?duration 1)",
            "13:59: expected a number or a function",
        ),
    ] {
        let error =
            try_model(&replaced(FORGE, old, new), &forge_problem(1, 1.0, "")).unwrap_err().to_string();
        assert!(error.starts_with(&format!("domain.pddl:{message}")), "{error}");
    }
}
