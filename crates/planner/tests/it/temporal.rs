//! Planning with durative actions.

use fieldcraft_planner::{Action, Limit, Model, ModelBuilder, Outcome, Search, Settings};

use crate::support::{AMPLE, bundled, finish, model, outcome, plan, replaced, solve};
use crate::timed_plans::forge;

/// Without the separations, which add thousandths.
fn makespan(model: &Model) -> f64 {
    (model.validate(&solve(model)).unwrap().makespan.unwrap() * 10.0).floor() / 10.0
}

fn economy(marines: u32) -> Model {
    let problem =
        replaced(&bundled("rts-time/marines-4.pddl"), "(marines) 4", &format!("(marines) {marines}"));
    model(&bundled("rts-time/domain.pddl"), &problem)
}

fn small(actions: &str, init: &str, goal: &str) -> Model {
    model(
        &format!("(define (domain d) (:predicates (p) (q) (r) (s)) (:functions (x) (y)) {actions})"),
        &format!("(define (problem p) (:domain d) (:init {init}) (:goal (and {goal})))"),
    )
}

#[test]
fn an_action_is_stretched_over_those_that_need_it() {
    let model = forge(1, 7.0, "(forged a) (forged b)");
    let text = model.plan_text(&solve(&model));
    assert!(text.starts_with("0.000: (heat) [6.003]\n0.001: (forge "), "{text}");
    assert_eq!(makespan(&forge(2, 7.0, "(sold a) (sold b) (sold c) (sold d)")), 12.0);
}

#[test]
fn unsolvable_is_said_only_when_proved() {
    assert_eq!(outcome(&forge(0, 7.0, "(forged a)")), Outcome::Unsolvable);
    let either = "(:durative-action a :duration (= ?duration 1) :condition (at start (p)) :effect (and (at start (not (p))) (at end (q))))
      (:durative-action b :duration (= ?duration 1) :condition (at start (p)) :effect (and (at start (not (p))) (at end (r))))";
    assert_eq!(outcome(&small(either, "(p)", "(q) (r)")), Outcome::Unsolvable);
    // This has a plan, in which both steps start at one instant and end at another.
    let exact = forge(1, 3.0, "(forged a)");
    exact.validate(&plan(&exact, "0: (heat) [3]\n0: (forge a) [3]")).unwrap();
    assert_eq!(outcome(&exact), Outcome::LimitReached(Limit::Schedules));
}

#[test]
fn a_start_is_put_off_until_its_end_can_happen() {
    let actions = "(:durative-action slow :duration (= ?duration 10) :condition (at end (q)) :effect (and (at start (p)) (at end (r))))
      (:durative-action quick :duration (= ?duration 2) :condition (and (at start (p)) (at end (r))) :effect (and (at start (q)) (at end (s))))";
    let model = small(actions, "", "(s)");
    assert_eq!(model.plan_text(&solve(&model)), "0.000: (slow) [10.000]\n8.001: (quick) [2.000]\n");
}

#[test]
fn a_duration_that_feeds_an_effect_is_just_long_enough() {
    let charge = "(:durative-action charge :duration (and (>= ?duration 1) (<= ?duration 100))
      :condition (at start (p)) :effect (and (at start (not (p))) (at end (increase (x) (* 2 ?duration)))))";
    let model = small(charge, "(p) (= (x) 0)", "(>= (x) 75)");
    assert_eq!(model.plan_text(&solve(&model)), "0.000: (charge) [37.500]\n");
}

#[test]
fn a_duration_is_read_from_the_state_at_the_start() {
    let actions = "(:durative-action fill :duration (= ?duration (/ (- 10 (x)) 3)) :condition (at start (q))
        :effect (at end (increase (x) (* 3 ?duration))))
      (:durative-action drain :duration (= ?duration 1) :effect (and (at end (assign (x) 3)) (at end (q))))";
    let model = small(actions, "(= (x) 9)", "(= (x) 10)");
    assert_eq!(
        model.plan_text(&solve(&model)),
        "0.000: (drain) [1.000]\n1.001: (fill) [2.3333333333333335]\n"
    );
}

#[test]
fn counted_workers_and_barracks_work_side_by_side() {
    assert_eq!(makespan(&economy(1)), 104.0);
    // A second barracks is paid for at 20 and stands at 100. Each trains two marines.
    assert!(makespan(&economy(4)) <= 148.0, "{}", makespan(&economy(4)));
    assert!(makespan(&economy(20)) <= 300.0, "{}", makespan(&economy(20)));
}

#[test]
fn the_metric_may_prefer_a_slow_plan() {
    let domain = "(define (domain d) (:predicates (there)) (:functions (fare))
      (:durative-action walk :duration (= ?duration 60) :effect (at end (there)))
      (:durative-action ride :duration (= ?duration 5) :effect (and (at start (increase (fare) 20)) (at end (there)))))";
    for (metric, action) in [
        ("", "ride"),
        ("(:metric minimize (+ (total-time) (* 3 (fare))))", "walk"),
        ("(:metric minimize (+ (total-time) (fare)))", "ride"),
    ] {
        let model = model(
            domain,
            &format!("(define (problem p) (:domain d) (:init (= (fare) 0)) (:goal (there)) {metric})"),
        );
        let steps = solve(&model).steps;
        assert_eq!(steps.iter().map(|step| model.action_name(step.action)).collect::<Vec<_>>(), [action]);
    }
}

#[test]
fn the_plan_is_the_same_however_the_work_is_sliced() {
    let mut settings = Settings::default();
    settings.metric_work = 1_000_000;
    for model in [economy(6), forge(2, 7.0, "(sold a) (sold b) (sold c)")] {
        let mut sliced = Search::new(model.clone(), settings.clone());
        while sliced.advance(997) == Outcome::OutOfBudget {}
        assert_eq!(sliced.advance(0), Search::new(model, settings.clone()).advance(AMPLE));
    }
}

#[test]
fn repair_keeps_a_plan_that_works_and_mends_one_that_does_not() {
    let model = economy(1);
    let leisurely = plan(&model, "5: (build-barracks) [80]\n50: (gather) [10]\n100: (train-marine) [24]");
    assert_eq!(finish(Search::repair(model.clone(), leisurely.clone(), Settings::default())), leisurely);
    assert!(finish(Search::repair(economy(2), leisurely, Settings::default())).steps.len() >= 5);
}

#[test]
fn a_built_model_can_have_durative_actions() {
    let mut builder = ModelBuilder::new("camp", "watch");
    let [lit, read, shared] = ["lit", "read", "shared"].map(|name| builder.add_predicate(name, &[]).plain());
    let mut burn = Action::new("burn");
    burn.lasts(10.0).causes(lit.clone().set()).causes_at_end(lit.clone().clear());
    let mut study = Action::new("study");
    study.lasts(4.0).requires_throughout(lit).requires_at_end(!shared).causes_at_end(read.clone().set());
    builder.add_action(burn);
    builder.add_action(study);
    builder.add_goal(read);
    assert_eq!(makespan(&builder.build().unwrap()), 10.0);
}
