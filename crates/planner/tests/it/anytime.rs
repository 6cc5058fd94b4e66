//! Searching on for a better metric.

use fieldcraft_planner::{Outcome, Search};

use crate::support::{anytime, finish, model, solve};

const ROADS: &str = "(define (domain roads) (:predicates (at ?x) (road ?x ?y) (fresh ?x))
  (:functions (toll ?x ?y) (paid) (loot))
  (:action drive :parameters (?x ?y) :precondition (and (at ?x) (road ?x ?y))
    :effect (and (not (at ?x)) (at ?y) (increase (paid) (toll ?x ?y))))
  (:action raid :parameters (?x) :precondition (and (at ?x) (fresh ?x))
    :effect (and (not (fresh ?x)) (increase (loot) 7))))";

fn trip(metric: &str) -> fieldcraft_planner::Model {
    let problem = format!(
        "(define (problem trip) (:domain roads) (:objects a b c)
           (:init (at a) (road a c) (road a b) (road b c) (fresh b) (fresh c) (= (paid) 0) (= (loot) 0)
                  (= (toll a c) 10) (= (toll a b) 2) (= (toll b c) 3))
           (:goal (at c)) (:metric {metric}))"
    );
    model(ROADS, &problem)
}

#[test]
fn searching_on_is_opt_in() {
    let model = trip("minimize (paid)");
    assert_eq!(model.plan_text(&solve(&model)), "(drive a c)\n");
}

#[test]
fn each_kind_of_metric_ends_at_its_best() {
    let cases = [
        ("minimize (paid)", 5.0),
        ("minimize (total-time)", 1.0),
        ("minimize (+ (paid) (* 6 (total-time)))", 16.0),
        ("maximize (- (loot) (paid))", 9.0),
        ("minimize (* (paid) (paid))", 25.0),
    ];
    for (metric, best) in cases {
        let model = trip(metric);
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
