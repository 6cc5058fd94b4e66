//! Partial orders and schedules.

use fastrand::Rng;
use fieldcraft_planner::{Job, Model, Outcome, PartialOrder, Plan};

use crate::support::puzzles::Puzzle;
use crate::support::{Example, model, outcome, plan, solve};

const CAMP: &str = "(define (domain camp)
  (:predicates (home) (away) (built))
  (:functions (minerals) (marines))
  (:action gather :effect (increase (minerals) 50))
  (:action build :precondition (and (home) (>= (minerals) 50)) :effect (and (built) (decrease (minerals) 50)))
  (:action leave :precondition (home) :effect (and (away) (not (home))))
  (:action train :precondition (and (built) (>= (minerals) 50))
    :effect (and (decrease (minerals) 50) (increase (marines) 1))))";

fn camp_order(steps: &str) -> PartialOrder {
    let problem = "(define (problem p) (:domain camp) (:init (home) (= (minerals) 50) (= (marines) 0)) (:goal (built)))";
    let model = model(CAMP, problem);
    PartialOrder::lift(&model, &plan(&model, steps)).unwrap()
}

/// A random order of the steps that respects `order`. Late steps are favoured, as they show a missing edge.
fn linearisation(plan: &Plan, order: &PartialOrder, rng: &mut Rng) -> Plan {
    let (mut done, mut steps) = (vec![false; order.len()], Vec::new());
    let eagerness = rng.f64();
    while steps.len() < order.len() {
        let is_ready =
            |&step: &usize| !done[step] && order.predecessors(step).iter().all(|&earlier| done[earlier]);
        let ready: Vec<usize> = (0..order.len()).filter(is_ready).collect();
        let step = ready[if rng.f64() < eagerness { ready.len() - 1 } else { rng.usize(..ready.len()) }];
        done[step] = true;
        steps.push(plan.steps[step].clone());
    }
    Plan::from(steps)
}

/// Returns how many of them differ from the plan.
fn assert_linearisations_are_valid(model: &Model, plan: &Plan, seed: u64) -> usize {
    let (order, mut rng) = (PartialOrder::lift(model, plan).unwrap(), Rng::with_seed(seed));
    let samples = (0..20).map(|_| linearisation(plan, &order, &mut rng));
    let check = |sample: &Plan| {
        if let Err(invalid) = model.validate(sample) {
            panic!(
                "seed {seed}: {invalid}\n{}{}{}",
                model.domain_pddl(),
                model.problem_pddl(),
                model.plan_text(plan)
            );
        }
    };
    samples.inspect(check).filter(|sample| sample != plan).count()
}

#[test]
fn every_sampled_linearisation_of_an_army_plan_is_valid() {
    let reordered = Example::all().into_iter().map(|(example, _)| {
        let model = example.model();
        assert_linearisations_are_valid(&model, &solve(&model), 0)
    });
    // A pool chains its takers, so only plans with gathering or squads have steps that can swap.
    assert!(reordered.filter(|&count| count > 0).count() >= 6);
}

#[test]
fn every_sampled_linearisation_of_a_padded_random_plan_is_valid() {
    let mut reordered = 0;
    for seed in 0..500 {
        let puzzle = Puzzle::random(seed);
        let model = model(&puzzle.domain(), &puzzle.problem());
        let Outcome::Found(mut padded) = outcome(&model) else { continue };
        let mut rng = Rng::with_seed(seed);
        for _ in 0..20 {
            let extra = plan(&model, &format!("(a{} o{} o{})", rng.u8(..3), rng.u8(..3), rng.u8(..3))).steps;
            let (before, after) = padded.steps.split_at(rng.usize(..=padded.steps.len()));
            let longer = Plan::from([before, &extra, after].concat());
            if model.validate(&longer).is_ok() {
                padded = longer;
            }
        }
        reordered += assert_linearisations_are_valid(&model, &padded, seed);
    }
    assert!(reordered > 1000);
}

#[test]
fn two_steps_never_spend_the_same_minerals() {
    let order = camp_order("(build) (gather) (gather) (train) (train)");
    let waits: Vec<&[usize]> = (0..5).map(|step| order.predecessors(step)).collect();
    assert_eq!(waits, [&[][..], &[], &[], &[0, 1], &[0, 2]]);
}

#[test]
fn a_worker_does_not_leave_before_the_build_it_was_placed_for() {
    assert_eq!(camp_order("(build) (leave)").predecessors(1), [0]);
}

#[test]
fn an_invalid_plan_is_not_lifted() {
    let model = Example::load("rts/marines-9").model();
    assert_eq!(PartialOrder::lift(&model, &Plan::default()).unwrap_err().step, None);
}

#[test]
fn steps_start_as_soon_as_their_predecessors_end() {
    let durations = [30.0, 10.0, 40.0, 5.0, 5.0];
    let schedule = camp_order("(build) (gather) (gather) (train) (train)").schedule(|step| durations[step]);
    assert_eq!((schedule.starts, schedule.makespan), (vec![0.0, 0.0, 0.0, 30.0, 40.0], 45.0));
}

#[test]
fn one_barracks_trains_one_marine_at_a_time() {
    let order = camp_order("(build) (gather) (gather) (train) (train)");
    let job = |step| Job::new(10.0, (step >= 3).then_some(0));
    assert_eq!(order.schedule_with(job, &[1]).starts[3..], [10.0, 20.0]);
    assert_eq!(order.schedule_with(job, &[2]).starts[3..], [10.0, 10.0]);
}

#[test]
fn a_stored_order_is_checked_when_it_is_read() {
    let stored: PartialOrder = serde_json::from_str(r#"{"predecessors": [[], [0]]}"#).unwrap();
    assert_eq!(stored, camp_order("(build) (leave)"));
    assert!(serde_json::from_str::<PartialOrder>(r#"{"predecessors": [[1], [0]]}"#).is_err());
}
