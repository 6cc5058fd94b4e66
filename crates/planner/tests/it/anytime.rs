//! Searching on for a better metric.

use fieldcraft_planner::{Model, Outcome, Search, Settings};

use crate::support::{AMPLE, anytime, finish, model, plan};

const ROADS: &str = "(define (domain roads) (:predicates (at ?x) (road ?x ?y) (fresh ?x))
  (:functions (toll ?x ?y) (paid) (loot))
  (:action drive :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
    :effect (and (not (at ?x)) (at ?y) (increase (paid) (toll ?x ?y))))
  (:action raid :parameters (?x) :precondition (and (at ?x) (fresh ?x))
    :effect (and (not (fresh ?x)) (increase (loot) 7))))";

fn trip(metric: &str) -> Model {
    let problem = format!(
        "(define (problem trip) (:domain roads) (:objects a b c)
           (:init (at a) (road a c) (road a b) (road b c) (fresh b) (fresh c) (= (paid) 0) (= (loot) 0)
                  (= (toll a c) 10) (= (toll a b) 2) (= (toll b c) 3))
           (:goal (at c)) (:metric {metric}))"
    );
    model(ROADS, &problem)
}

fn with_metric_work(work: u64) -> Settings {
    let mut settings = Settings::default();
    settings.metric_work = work;
    settings
}

/// The metric of the first plan on offer, as a game loop would take it, and whether it is proved best.
fn result(model: &Model, settings: Settings, slice: u64) -> (f64, bool) {
    let mut search = Search::new(model.clone(), settings);
    while search.work() < AMPLE {
        if let Outcome::Found(plan) = search.advance(slice) {
            return (model.validate(&plan).unwrap().metric.unwrap(), search.is_proved_best());
        }
    }
    panic!("no plan")
}

/// Every further `dig` betters the metric.
fn mine(metric: &str, goal: &str) -> Model {
    let domain = "(define (domain mine) (:predicates (open) (shut)) (:functions (gold))
      (:action open :precondition (not (shut)) :effect (open))
      (:action shut :effect (and (shut) (not (open))))
      (:action dig :effect (increase (gold) 1)))";
    let init = "(:init (= (gold) 0))";
    model(domain, &format!("(define (problem p) (:domain mine) {init} (:goal {goal}) (:metric {metric}))"))
}

#[test]
fn no_work_on_the_metric_gives_the_first_plan_and_no_proof() {
    assert_eq!(result(&trip("minimize (paid)"), with_metric_work(0), 10), (10.0, false));
}

#[test]
fn work_on_a_metric_with_no_best_is_bounded_and_the_same_in_any_slices() {
    let endless = mine("maximize (gold)", "(open)");
    let [whole, sliced] = [AMPLE, 7].map(|slice| result(&endless, with_metric_work(200_000), slice));
    assert!(whole == sliced && whole.0 > 0.0 && !whole.1, "{whole:?} and {sliced:?}");
    let mut search = Search::new(endless, with_metric_work(200_000));
    let _ = search.advance(AMPLE);
    assert!(search.is_finished() && search.work_done() < 220_000, "{}", search.work_done());
}

#[test]
fn a_metric_that_gains_from_idle_steps_is_never_proved_best() {
    for metric in ["maximize (total-time)", "minimize (- 5 (total-time))", "minimize (* -1 (total-time))"] {
        let domain = "(define (domain d) (:predicates (done) (idle))
          (:action finish :precondition (not (done)) :effect (done)) (:action wait :effect (idle)))";
        let problem = format!("(define (problem p) (:domain d) (:init) (:goal (done)) (:metric {metric}))");
        assert!(!result(&model(domain, &problem), with_metric_work(50_000), AMPLE).1, "{metric}");
    }
}

#[test]
fn an_endless_metric_does_not_hide_that_there_is_no_plan() {
    let mut search = Search::new(mine("maximize (gold)", "(and (open) (shut))"), Settings::default());
    assert_eq!(search.advance(100_000), Outcome::Unsolvable);
}

#[test]
fn repair_keeps_steps_that_serve_only_the_metric() {
    let model = trip("maximize (loot)");
    let old = plan(&model, "(drive a b) (raid b) (drive b c)");
    assert_eq!(finish(Search::repair(model, old.clone(), Settings::default())), old);
}

#[test]
fn each_kind_of_metric_ends_at_its_best() {
    let cases = [
        ("minimize (paid)", 5.0),
        ("minimize (total-time)", 1.0),
        ("minimize (+ (paid) (* 6 (total-time)))", 16.0),
        ("maximize (- (loot) (paid))", 9.0),
        ("minimize (* (paid) (paid))", 25.0),
        ("minimize (+ 100 (paid))", 105.0),
        ("maximize (- 100 (paid))", 95.0),
    ];
    for (metric, best) in cases {
        let model = trip(metric);
        assert_eq!(result(&model, Settings::default(), 10), (best, true), "{metric}");
        let plan = finish(Search::new(model.clone(), anytime()));
        assert_eq!(model.validate(&plan).unwrap().metric, Some(best), "{metric}");
    }
}

#[test]
fn the_plan_on_offer_only_gets_better() {
    let mut search = Search::new(trip("maximize (- (loot) (paid))"), anytime());
    let mut metrics = Vec::new();
    while !search.is_finished() {
        if let Outcome::Found(plan) = search.advance(10) {
            metrics.push(search.model().validate(&plan).unwrap().metric.unwrap());
        }
    }
    assert!(metrics.is_sorted() && metrics[0] < metrics[metrics.len() - 1], "{metrics:?}");
}
