//! The result does not depend on how the budget is granted.

use fastrand::Rng;
use fieldcraft_planner::{Model, Outcome, Search, Settings};

use crate::support::puzzles::Puzzle;
use crate::support::{AMPLE, Example, anytime, model};

fn assert_slicing_changes_nothing(model: &Model, settings: &Settings, largest_slice: u64) {
    let mut whole = Search::new(model.clone(), settings.clone());
    let expected = whole.advance(AMPLE);
    let (mut sliced, mut rng) = (Search::new(model.clone(), settings.clone()), Rng::with_seed(largest_slice));
    assert!(whole.is_finished());
    while sliced.work() <= whole.work_done() {
        let _ = sliced.advance(rng.u64(..=largest_slice));
    }
    assert_eq!((sliced.advance(0), sliced.work_done()), (expected, whole.work_done()));
}

#[test]
fn armies_get_the_same_plan_in_any_slices() {
    for (example, _) in Example::all() {
        for largest_slice in [30, 100_000] {
            assert_slicing_changes_nothing(&example.model(), &Settings::default(), largest_slice);
        }
    }
}

#[test]
fn anytime_searches_end_the_same_in_any_slices() {
    for puzzle in (0..80).map(Puzzle::random) {
        assert_slicing_changes_nothing(&model(&puzzle.domain(), &puzzle.problem()), &anytime(), 20);
    }
}

#[test]
fn no_slice_overruns_by_much_even_while_grounding() {
    for (example, _) in Example::all() {
        let mut search = Search::new(example.model(), Settings::default());
        while search.advance(500) == Outcome::OutOfBudget {
            assert!(search.work_done() < search.work() + 30_000, "{}: {search:?}", example.name);
        }
    }
}

#[test]
fn a_clone_carries_on_from_the_same_point() {
    let mut search = Search::new(Example::load("rts/squad-12").model(), Settings::default());
    assert_eq!(search.advance(50_000), Outcome::OutOfBudget);
    let mut copy = search.clone();
    assert_eq!(copy.work_done(), search.work_done());
    assert_eq!(copy.advance(AMPLE), search.advance(AMPLE));
}

#[test]
fn a_valid_plan_can_be_had_before_it_is_shortened() {
    let mut search = Search::new(Example::load("rts/squad-12").model(), Settings::default());
    while search.best_so_far().is_none() {
        assert_eq!(search.advance(100), Outcome::OutOfBudget);
    }
    search.model().validate(&search.best_so_far().unwrap()).unwrap();
}
