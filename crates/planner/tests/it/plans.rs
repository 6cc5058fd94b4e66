//! Reading and validating plans.

use fastrand::Rng;
use fieldcraft_planner::{Model, Source};

use crate::errors::mutated;
use crate::support::{Example, model, plan};

const COMPETITION: &str =
    "; three steps\n(move_worker n0 n1)\n(move_worker n1 n5) ; to the minerals\n(gather n5)\n";
const METRIC_FF: &str = "ff: parsing domain file\n\nff: found legal plan as follows\n
step    0: MOVE_WORKER N0 N1\n        1: MOVE_WORKER N1 N5\n        2: GATHER N5\n        3: REACH-GOAL\n     \n
time spent:    0.00 seconds instantiating 313 easy, 0 hard action templates\n";
const LPG: &str = "; Version LPG-td-1.4\n; MakeSpan 3.00\n
0:   (MOVE_WORKER N0 N1) [1]\n2.0008: (GATHER N5) [D:1.00; C:0.10]\n1:   (MOVE_WORKER N1 N5) [1]\n";

fn counts() -> Model {
    Example::load("rts-counts/marines-gather-50").model()
}

fn verdict(model: &Model, steps: &str) -> String {
    model.validate(&plan(model, steps)).unwrap_err().to_string()
}

#[test]
fn the_three_styles_read_alike() {
    let model = counts();
    for style in [COMPETITION, METRIC_FF, LPG] {
        for text in [style.to_owned(), format!("\u{feff}{}", style.replace('\n', " \r\n"))] {
            assert_eq!(
                model.plan_text(&plan(&model, &text)),
                "(move_worker n0 n1)\n(move_worker n1 n5)\n(gather n5)\n"
            );
        }
    }
}

#[test]
fn a_slip_in_a_plan_gets_its_place() {
    let error = |text| counts().parse_plan(Source::new("steps.plan", text)).unwrap_err().to_string();
    assert_eq!(
        error("(gather n5)\n(gathr n5)"),
        r#"steps.plan:2:2: undeclared action "gathr"; did you mean "gather"?"#
    );
    assert_eq!(
        error("(gather)"),
        "steps.plan:1:2: gather takes 1 argument, but has 0; its parameters are (?l - location)"
    );
    assert!(error("(gather n5").starts_with(r#"steps.plan:1:1: this "(" is not closed on its line"#));
}

#[test]
fn the_validator_names_the_step_and_the_cause() {
    let model = counts();
    assert_eq!(
        verdict(&model, "(move_worker n0 n1) (move_worker n1 n9)"),
        "step 2, (move_worker n1 n9): it needs (joined n1 n9), which is false"
    );
    assert_eq!(
        verdict(&model, "(build_barracks n0)"),
        "step 1, (build_barracks n0): it needs (>= (minerals) 150), but (minerals) is 0"
    );
    assert_eq!(
        verdict(&model, COMPETITION),
        "the goal needs (= (total_marines) 50), but (total_marines) is 0"
    );
    assert_eq!(
        verdict(&Example::load("rts/marines-9").model(), "(gather marine1 n5)"),
        "step 1, (gather marine1 n5): ?w must be of type worker, and marine1 is not"
    );
}

#[test]
fn a_step_with_an_undefined_effect_fails() {
    let domain = "(define (domain d) (:functions (x) (y)) (:action a :effect (increase (x) (/ 1 (y)))))";
    let model =
        model(domain, "(define (problem p) (:domain d) (:init (= (x) 0) (= (y) 0)) (:goal (> (x) 0)))");
    assert_eq!(
        verdict(&model, "(a)"),
        "step 1, (a): its effect (increase (x) (/ 1 (y))) is undefined: (x) is 0 and (y) is 0"
    );
    assert_eq!(crate::support::outcome(&model), fieldcraft_planner::Outcome::Unsolvable);
}

#[test]
fn a_shortest_plan_without_any_one_step_is_invalid() {
    let example = Example::load("rts/army-mixed");
    let model = example.model();
    let whole = plan(&model, &example.shortest_plan);
    for left_out in 0..whole.steps.len() {
        let mut cut = whole.clone();
        cut.steps.remove(left_out);
        assert!(model.validate(&cut).is_err());
    }
}

#[test]
fn mutated_plans_give_an_error_or_a_verdict() {
    let (model, mut rng, mut read) = (counts(), Rng::with_seed(2), 0);
    for style in [COMPETITION, METRIC_FF, LPG].repeat(2000) {
        if let Ok(plan) = model.parse_plan(Source::new("steps.plan", &mutated(style, &mut rng))) {
            assert!(model.validate(&plan).is_err(), "three steps cannot train 50 marines");
            read += 1;
        }
    }
    assert!((100..5900).contains(&read), "{read}");
}
