//! Limits end a search cleanly, and refuse oversized input.

use fieldcraft_planner::{Limit, Outcome, ParseFault, Search, Settings, Source};

use crate::support::{AMPLE, Example, model, try_model};

const ANY_PROBLEM: &str = "(define (problem p) (:domain d) (:goal (and)))";

/// Steps of two never reach an odd number, which the planner cannot prove.
fn endless() -> fieldcraft_planner::Model {
    let domain = "(define (domain d) (:functions (x))
      (:action up :effect (increase (x) 2)) (:action down :effect (decrease (x) 2)))";
    model(domain, "(define (problem p) (:domain d) (:init (= (x) 0)) (:goal (= (x) 1)))")
}

fn limited(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

#[test]
fn an_endless_search_is_out_of_budget_and_not_unsolvable() {
    let mut search = Search::new(endless(), Settings::default());
    assert_eq!(search.advance(1_000_000), Outcome::OutOfBudget);
    assert!(!search.is_finished());
}

#[test]
fn an_endless_search_ends_at_the_memory_limit() {
    let mut search = Search::new(endless(), limited(|settings| settings.memory_limit = 1 << 20));
    assert_eq!(search.advance(AMPLE), Outcome::LimitReached(Limit::Memory));
    assert_eq!(search.advance(1), Outcome::LimitReached(Limit::Memory));
}

#[test]
fn grounding_ends_at_either_limit() {
    let model = Example::load("rts/squad-50").model();
    let outcome = |settings| Search::new(model.clone(), settings).advance(AMPLE);
    assert_eq!(
        outcome(limited(|settings| settings.memory_limit = 50_000)),
        Outcome::LimitReached(Limit::Memory)
    );
    let few_actions = limited(|settings| settings.max_ground_actions = 100);
    assert_eq!(outcome(few_actions), Outcome::LimitReached(Limit::GroundActions));
}

#[test]
fn deep_nesting_is_refused() {
    let goal = format!("{}(p){}", "(not ".repeat(100_000), ")".repeat(100_000));
    let problem = format!("(define (problem p) (:domain d) (:goal {goal}))");
    let error = try_model("(define (domain d) (:predicates (p)))", &problem).unwrap_err();
    assert_eq!((error.fault, &*error.cause), (ParseFault::Limit, "brackets nest more than 128 deep"));
}

#[test]
fn quantifiers_that_expand_too_far_are_refused() {
    let objects: String = (0..100).map(|index| format!(" o{index}")).collect();
    let goal = "(forall (?a ?b ?c ?d ?e) (p ?a))";
    let problem = format!("(define (problem p) (:domain d) (:objects{objects}) (:goal {goal}))");
    let error = try_model("(define (domain d) (:predicates (p ?x)))", &problem).unwrap_err();
    assert_eq!(error.cause, "the goal: its quantifiers expand to more than 4000000 parts");
}

#[test]
fn an_oversized_file_is_refused() {
    let error = try_model(&" ".repeat(Source::MAX_BYTES + 1), ANY_PROBLEM).unwrap_err();
    assert_eq!(error.to_string(), "domain.pddl:1:1: the file is larger than 32 MiB");
}

#[test]
fn work_grows_no_faster_than_a_chain_of_actions() {
    let work_to_first_plan = |length: usize| {
        let predicates: String = (0..=length).map(|at| format!("(p{at})")).collect();
        let action = |at| format!("(:action a{at} :precondition (p{at}) :effect (p{}))", at + 1);
        let actions: String = (0..length).map(action).collect();
        let domain = format!("(define (domain d) (:predicates {predicates}) {actions})");
        let problem = format!("(define (problem p) (:domain d) (:init (p0)) (:goal (p{length})))");
        let mut search = Search::new(model(&domain, &problem), Settings::default());
        while search.best_so_far().is_none() {
            assert_eq!(search.advance(1000), Outcome::OutOfBudget);
        }
        search.work_done()
    };
    assert!(work_to_first_plan(2000) < 11 * work_to_first_plan(200));
}
