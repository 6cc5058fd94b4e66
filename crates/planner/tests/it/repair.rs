//! Mending a plan after the world has changed.

use fastrand::Rng;
use fieldcraft_planner::{Model, Outcome, Plan, Search, Settings};

use crate::support::puzzles::Puzzle;
use crate::support::{AMPLE, Example, finish, model, plan, solve};

fn repair(model: &Model, old: Plan) -> Plan {
    finish(Search::repair(model.clone(), old, Settings::default()))
}

#[test]
fn a_plan_that_still_works_is_kept_as_it_is() {
    let example = Example::load("rts/marines-9");
    let model = example.model();
    let old = plan(&model, &example.shortest_plan.replace("worker1", "worker4"));
    assert_ne!(old, solve(&model));
    assert_eq!(repair(&model, old.clone()), old);
}

#[test]
fn another_worker_takes_over_from_a_dead_one() {
    let example = Example::load("rts/marines-gather-9");
    let model = example.changed("(currently_exists worker1) (at worker1 n0)", "");
    let old = plan(&model, &example.shortest_plan);
    assert!(model.validate(&old).is_err());
    assert_eq!(repair(&model, old).steps.len(), 24);
}

#[test]
fn lost_minerals_are_gathered_again_by_the_same_worker() {
    let example = Example::load("rts/marines-9");
    let text = &example.problem;
    let stock = &text[text.find("(= (minerals)").unwrap()..];
    let model = example.changed(stock.lines().next().unwrap(), "(= (minerals) 500)");
    let mended = repair(&model, plan(&model, &example.shortest_plan.replace("worker1", "worker4")));
    assert_eq!(mended.steps.len(), solve(&model).steps.len());
    assert!(model.plan_text(&mended).starts_with("(build_barracks worker4 n0"));
}

#[test]
fn a_windfall_drops_the_gathering() {
    let example = Example::load("rts/marines-gather-9");
    let model = example.changed("(= (minerals) 0)", "(= (minerals) 600)");
    assert_eq!(repair(&model, plan(&model, &example.shortest_plan)).steps.len(), 10);
}

#[test]
fn a_squad_goes_round_a_closed_road() {
    let example = Example::load("rts/squad-12");
    let model = example.changed("(joined n29 n35)", "");
    let mended = repair(&model, plan(&model, &example.shortest_plan));
    assert_eq!(mended.steps.len(), solve(&model).steps.len(), "{}", model.plan_text(&mended));
}

#[test]
fn nonsense_to_start_from_changes_no_outcome() {
    for seed in 0..200 {
        let (puzzle, mut rng) = (Puzzle::random(seed), Rng::with_seed(seed));
        let model = model(&puzzle.domain(), &puzzle.problem());
        let steps: String =
            (0..8).map(|_| format!("(a{} o{} o{})", rng.u8(..3), rng.u8(..3), rng.u8(..3))).collect();
        match Search::repair(model.clone(), plan(&model, &steps), Settings::default()).advance(AMPLE) {
            Outcome::Found(plan) => assert!(model.validate(&plan).is_ok(), "seed {seed}"),
            other => assert_eq!((other, puzzle.least_cost()), (Outcome::Unsolvable, None), "seed {seed}"),
        }
    }
}

#[test]
fn steps_from_an_unrelated_model_do_no_harm() {
    let foreign = solve(&Example::load("rts/squad-50").model());
    let model = Example::load("rts-counts/marines-200").model();
    assert!(model.validate(&foreign).is_err());
    assert_eq!(repair(&model, foreign).steps.len(), 201);
}
