//! Derived predicates.

use std::collections::VecDeque;

use fastrand::Rng;
use fieldcraft_planner::{Outcome, PartialOrder};

use crate::support::{model, outcome, plan, replaced, solve, try_model};

/// Power flows from the source along closed switches. A live node cannot be mended.
const GRID: &str = "(define (domain grid) (:requirements :adl :derived-predicates) (:types node)
  (:predicates (wire ?a ?b - node) (closed ?a ?b - node) (source ?a - node) (mended ?a - node)
               (live ?a - node) (safe ?a - node))
  (:derived (safe ?a) (not (live ?a)))
  (:derived (live ?a - node) (source ?a))
  (:derived (live ?a - node) (exists (?b - node) (and (closed ?b ?a) (live ?b))))
  (:action close :parameters (?a ?b - node) :precondition (wire ?a ?b) :effect (closed ?a ?b))
  (:action open :parameters (?a ?b - node) :precondition (wire ?a ?b) :effect (not (closed ?a ?b)))
  (:action mend :parameters (?a - node) :precondition (safe ?a) :effect (mended ?a)))";

/// `wires` are `(from, to, is closed)`.
fn problem(wires: &[(usize, usize, bool)], goal: &str) -> String {
    let wire = |&(a, b, closed): &(usize, usize, bool)| {
        format!("(wire n{a} n{b}) {}", if closed { format!("(closed n{a} n{b})") } else { String::new() })
    };
    let wires: String = wires.iter().map(wire).collect();
    format!(
        "(define (problem p) (:domain grid) (:objects n0 n1 n2 n3 n4 - node) (:init (source n0) {wires}) (:goal (and {goal})))"
    )
}

#[test]
fn a_ring_does_not_keep_itself_live() {
    let ring = [(0, 1, true), (1, 2, true), (2, 1, true)];
    let model = model(GRID, &problem(&ring, "(mended n1) (live n2)"));
    assert_eq!(model.plan_text(&solve(&model)), "(open n0 n1)\n(mend n1)\n(close n0 n1)\n");
    let invalid = model.validate(&plan(&model, "(open n1 n2) (mend n1)")).unwrap_err();
    assert_eq!(invalid.to_string(), "step 2, (mend n1): it needs (safe n1), which is false");
}

#[test]
fn steps_wait_for_what_their_derived_conditions_rest_on() {
    let model = model(GRID, &problem(&[(0, 1, true), (1, 2, true)], "(mended n2) (live n2)"));
    let order = PartialOrder::lift(&model, &plan(&model, "(open n0 n1) (mend n2) (close n0 n1)")).unwrap();
    assert!(order.predecessors(1).contains(&0) && order.predecessors(2).contains(&1), "{order:?}");
}

#[test]
fn random_grids_are_solved_just_when_some_setting_of_the_switches_will_do() {
    let mut solvable = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut wires: Vec<_> = (0..8).map(|_| (rng.usize(..5), rng.usize(1..5), rng.bool())).collect();
        wires.sort_unstable();
        wires.dedup_by_key(|wire| (wire.0, wire.1));
        let (lit, dark, mended) = (rng.usize(1..5), rng.usize(1..5), rng.usize(1..5));
        let will_do = |setting: usize| {
            let (mut live, mut open) = ([false; 5], VecDeque::from([0]));
            while let Some(node) = open.pop_front() {
                if !std::mem::replace(&mut live[node], true) {
                    let closed = wires
                        .iter()
                        .enumerate()
                        .filter(|(index, wire)| setting >> index & 1 == 1 && wire.0 == node);
                    open.extend(closed.map(|(_, wire)| wire.1));
                }
            }
            live[lit] && !live[dark]
        };
        let original =
            model(GRID, &problem(&wires, &format!("(live n{lit}) (safe n{dark}) (mended n{mended})")));
        if (0..1 << wires.len()).any(will_do) {
            let rewritten = model(&original.domain_pddl(), &original.problem_pddl());
            rewritten.validate(&plan(&rewritten, &original.plan_text(&solve(&original)))).unwrap();
            solvable += 1;
        } else {
            assert_eq!(outcome(&original), Outcome::Unsolvable, "seed {seed}");
        }
    }
    assert!((60..240).contains(&solvable), "{solvable}");
}

#[test]
fn a_durative_step_keeps_its_derived_invariant() {
    let mend = "(:durative-action mend :parameters (?a - node) :duration (= ?duration 5)
      :condition (over all (safe ?a)) :effect (at end (mended ?a)))";
    let domain = replaced(
        GRID,
        "(:action mend :parameters (?a - node) :precondition (safe ?a) :effect (mended ?a))",
        mend,
    );
    let model = model(&domain, &problem(&[(0, 1, true), (1, 2, true)], "(mended n1) (mended n2) (live n2)"));
    assert_eq!(model.validate(&solve(&model)).unwrap().makespan, Some(5.002));
    let early = plan(&model, "0: (open n0 n1)\n1: (mend n2) [5]\n3: (close n0 n1)");
    assert_eq!(model.validate(&early).unwrap_err().step, Some(1));
}

#[test]
fn bad_rules_are_refused_where_they_stand() {
    let refusal = |old, new| try_model(&replaced(GRID, old, new), &problem(&[], "")).unwrap_err().to_string();
    assert_eq!(
        refusal("(source ?a))\n", "(safe ?a))\n"),
        "domain.pddl:4:3: derived predicate safe: it depends on its own negation"
    );
    assert!(
        refusal(":effect (mended ?a)", ":effect (live ?a)")
            .starts_with("domain.pddl:9:73: \"live\" is derived")
    );
    assert!(
        refusal("(:derived (safe ?a)", "(:derived (safe ?a ?b)")
            .starts_with("domain.pddl:4:13: safe takes 1")
    );
    assert!(refusal("(:derived (safe ?a)", "(:derived (save ?a)").ends_with("did you mean \"safe\"?"));
}
