//! Effects whose amounts are themselves fluents.

use fastrand::Rng;
use fieldcraft_planner::{Outcome, Search, Settings};

use crate::support::{model, outcome, solve};

const CLOCKED: &str = "(define (domain clocked)
  (:functions (minerals) (miners) (barracks) (training) (marines) (supply) (clock))
  (:action wait :effect (and (increase (clock) 15) (increase (minerals) (* 15 (miners)))
    (increase (barracks) (training)) (increase (marines) (training)) (assign (training) 0)))
  (:action miner :precondition (and (>= (minerals) 50) (>= (supply) 1))
    :effect (and (decrease (minerals) 50) (decrease (supply) 1) (increase (miners) 1)))
  (:action depot :precondition (>= (minerals) 100) :effect (and (decrease (minerals) 100) (increase (supply) 8)))
  (:action barracks :precondition (>= (minerals) 150) :effect (and (decrease (minerals) 150) (increase (barracks) 1)))
  (:action marine :precondition (and (>= (minerals) 50) (>= (supply) 1) (>= (barracks) 1))
    :effect (and (decrease (minerals) 50) (decrease (supply) 1) (decrease (barracks) 1) (increase (training) 1))))";

#[test]
fn a_build_order_with_a_clock_is_planned_at_any_size() {
    for (miners, marines) in [(4, 3), (4, 20), (0, 20), (1, 60), (12, 200)] {
        let problem = format!(
            "(define (problem army) (:domain clocked) (:goal (>= (marines) {marines}))
              (:init (= (minerals) 50) (= (miners) {miners}) (= (barracks) 0) (= (training) 0) (= (marines) 0)
                     (= (supply) 6) (= (clock) 0)))"
        );
        assert!(solve(&model(CLOCKED, &problem)).steps.len() > marines);
    }
}

#[test]
fn a_rate_of_either_sign_is_applied_and_an_undefined_one_stops_the_step() {
    let domain = "(define (domain cart) (:predicates (moved)) (:functions (place) (speed))
      (:action brake :effect (decrease (speed) 1))
      (:action roll :effect (and (moved) (increase (place) (+ (speed) 1)))))";
    let problem = |init, goal| {
        format!("(define (problem p) (:domain cart) (:init (= (place) 0) {init}) (:goal {goal}))")
    };
    for goal in ["(= (place) 6)", "(= (place) -3)", "(and (moved) (= (place) 0))"] {
        assert!(!solve(&model(domain, &problem("(= (speed) 1)", goal))).steps.is_empty());
    }
    assert_eq!(outcome(&model(domain, &problem("", "(moved)"))), Outcome::Unsolvable);
}

/// Adds `sign * (state[source] + constant)` to `state[target]`.
#[derive(Clone, Copy)]
struct Rate {
    target: usize,
    sign: i64,
    source: Option<usize>,
    constant: i64,
}

fn reaches(state: [i64; 3], rates: &[Rate], is_goal: &impl Fn([i64; 3]) -> bool, steps: u32) -> bool {
    let after = |rate: &Rate| {
        let mut next = state;
        next[rate.target] += rate.sign * (rate.source.map_or(0, |source| state[source]) + rate.constant);
        next
    };
    is_goal(state) || (steps > 0 && rates.iter().any(|rate| reaches(after(rate), rates, is_goal, steps - 1)))
}

#[test]
fn random_rates_are_called_unsolvable_only_where_brute_force_finds_no_plan() {
    let (mut found, mut refuted) = (0, 0);
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let rates = [(); 3].map(|()| Rate {
            target: rng.usize(..3),
            sign: if rng.bool() { 1 } else { -1 },
            source: (rng.usize(..3) > 0).then(|| rng.usize(..3)),
            constant: rng.i64(-2..3),
        });
        let (start, high, low) = ([(); 3].map(|()| rng.i64(0..3)), rng.i64(0..9), rng.i64(-6..3));
        let action = |(index, rate): (usize, &Rate)| {
            let source = rate.source.map_or("0".to_owned(), |source| format!("(v{source})"));
            let update = if rate.sign > 0 { "increase" } else { "decrease" };
            format!("(:action a{index} :effect ({update} (v{}) (+ {source} {})))", rate.target, rate.constant)
        };
        let actions: String = rates.iter().enumerate().map(action).collect();
        let init: String = (0..3).map(|index| format!("(= (v{index}) {})", start[index])).collect();
        let model = model(
            &format!("(define (domain d) (:functions (v0) (v1) (v2)) {actions})"),
            &format!(
                "(define (problem p) (:domain d) (:init {init}) (:goal (and (>= (v0) {high}) (<= (v1) {low}))))"
            ),
        );
        match Search::new(model.clone(), Settings::default()).advance(200_000) {
            Outcome::Found(plan) => found += model.validate(&plan).map(|_| 1).unwrap(),
            Outcome::Unsolvable => {
                assert!(
                    !reaches(start, &rates, &|state| state[0] >= high && state[1] <= low, 8),
                    "seed {seed}"
                );
                refuted += 1;
            }
            _ => {}
        }
    }
    assert!(found > 40 && refuted > 100, "{found} {refuted}");
}
