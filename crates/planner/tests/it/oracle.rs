//! Random problems, judged by an interpreter that tries every state.

use fastrand::Rng;
use fieldcraft_planner::{Model, Outcome, Plan, Search, Settings, Source, Step};

use crate::support::puzzles::Puzzle;
use crate::support::{AMPLE, anytime, model, outcome, solve};

const PUZZLES: u64 = 400;

fn puzzles() -> impl Iterator<Item = (u64, Puzzle, Model)> {
    (0..PUZZLES).map(|seed| {
        let puzzle = Puzzle::random(seed);
        let model = model(&puzzle.domain(), &puzzle.problem());
        (seed, puzzle, model)
    })
}

fn indices(plan: &Plan) -> Vec<[usize; 3]> {
    plan.steps
        .iter()
        .map(|step| [step.action.index(), step.arguments[0].index(), step.arguments[1].index()])
        .collect()
}

#[test]
fn a_plan_is_found_exactly_where_one_exists() {
    let (mut long_plans, mut proofs) = (0, 0);
    for (seed, puzzle, model) in puzzles() {
        match (outcome(&model), puzzle.least_cost()) {
            (Outcome::Found(plan), Some(_)) => {
                assert!(puzzle.accepts(&indices(&plan)), "seed {seed}");
                long_plans += usize::from(plan.steps.len() >= 3);
            }
            (Outcome::Unsolvable, None) => proofs += 1,
            other => panic!("seed {seed}: {other:?}\n{}\n{}", puzzle.domain(), puzzle.problem()),
        }
    }
    assert!(long_plans > 50 && proofs > 50, "{long_plans} and {proofs}");
}

#[test]
fn no_single_step_of_a_plan_can_be_left_out() {
    for (seed, puzzle, model) in puzzles() {
        let Outcome::Found(plan) = outcome(&model) else { continue };
        for left_out in 0..plan.steps.len() {
            let mut steps = indices(&plan);
            steps.remove(left_out);
            assert!(!puzzle.accepts(&steps), "seed {seed}");
        }
    }
}

#[test]
fn the_search_ends_with_the_cheapest_plan_and_says_so() {
    for (seed, puzzle, model) in puzzles() {
        let Some(least) = puzzle.least_cost() else { continue };
        for settings in [Settings::default(), anytime()] {
            let mut search = Search::new(model.clone(), settings);
            let Outcome::Found(plan) = search.advance(AMPLE) else { panic!("seed {seed}") };
            assert_eq!(model.validate(&plan).unwrap().metric, Some(f64::from(least)), "seed {seed}");
            assert!(search.is_proved_best(), "seed {seed}");
        }
    }
}

#[test]
fn the_validator_agrees_on_damaged_plans() {
    let mut verdicts = [0, 0];
    for (seed, puzzle, model) in puzzles() {
        let Outcome::Found(mut plan) = outcome(&model) else { continue };
        let mut rng = Rng::with_seed(seed);
        for _ in 0..4 {
            let action = model.find_action(&format!("a{}", rng.u8(..3))).unwrap();
            let arguments =
                (0..2).map(|_| model.find_object(&format!("o{}", rng.u8(..3))).unwrap()).collect();
            plan.steps.insert(rng.usize(..=plan.steps.len()), Step { action, arguments });
            let is_valid = model.validate(&plan).is_ok();
            assert_eq!(is_valid, puzzle.accepts(&indices(&plan)), "seed {seed}");
            verdicts[usize::from(is_valid)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 50), "{verdicts:?}");
}

/// Two neighbours that the validator lets happen together must work in either order, and end alike.
#[test]
fn steps_that_may_share_a_time_commute() {
    let mut verdicts = [0, 0];
    for (seed, puzzle, model) in puzzles() {
        let Outcome::Found(plan) = outcome(&model) else { continue };
        for second in 1..plan.steps.len() {
            let line = |(index, step)| {
                format!("{}: {}\n", index - usize::from(index == second), model.step_text(step))
            };
            let text: String = plan.steps.iter().enumerate().map(line).collect();
            let is_valid = model.validate_text(Source::new("steps.plan", &text)).unwrap().is_ok();
            let mut swapped = indices(&plan);
            swapped.swap(second - 1, second);
            assert!(!is_valid || puzzle.accepts(&swapped), "seed {seed}");
            verdicts[usize::from(is_valid)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn written_pddl_means_the_same() {
    for (seed, puzzle, original) in puzzles().take(150) {
        let copy = model(&original.domain_pddl(), &original.problem_pddl());
        assert_eq!(copy.domain_pddl(), original.domain_pddl(), "seed {seed}");
        match puzzle.least_cost() {
            Some(_) => assert!(puzzle.accepts(&indices(&solve(&copy))), "seed {seed}"),
            None => assert_eq!(outcome(&copy), Outcome::Unsolvable, "seed {seed}"),
        }
    }
}
