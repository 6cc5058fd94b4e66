//! Plans for armies have no wasted steps, whatever the names, the order or the size.

use fieldcraft_planner::{Outcome, Search, Settings};

use crate::support::armies::Family;
use crate::support::disguise::disguise;
use crate::support::{AMPLE, Example, bundled, model, outcome, plan, replaced, solve};

#[test]
fn every_bundled_problem_gets_a_shortest_plan() {
    for (example, shortest) in Example::all() {
        let model = example.model();
        assert_eq!(model.validate(&plan(&model, &example.shortest_plan)).unwrap().steps, shortest);
        assert_eq!(solve(&model).steps.len(), shortest, "{}", example.name);
    }
}

#[test]
fn renaming_and_shuffling_every_symbol_leaves_the_lengths() {
    for (example, shortest) in Example::all() {
        for seed in 0..4 {
            let [domain, problem] = disguise([&example.domain, &example.problem], seed);
            assert!(!domain.contains("marine") && !problem.contains("exists"));
            assert_eq!(
                solve(&model(&domain, &problem)).steps.len(),
                shortest,
                "{}, seed {seed}",
                example.name
            );
        }
    }
}

#[test]
fn generated_problems_get_shortest_plans() {
    for family in Family::ALL {
        let domain = bundled(&format!("{}/domain.pddl", family.folder()));
        for seed in 0..20 {
            let army = family.generate(seed, 12);
            let [domain, problem] = disguise([&domain, &army.problem], seed);
            assert_eq!(
                solve(&model(&domain, &problem)).steps.len(),
                army.shortest,
                "{family:?}, seed {seed}"
            );
        }
    }
}

#[test]
fn ten_times_the_marines_take_under_ten_times_the_work() {
    let example = Example::load("rts-counts/marines-200");
    let work = |marines: usize| {
        let problem =
            replaced(&example.problem, "(total_marines) 200", &format!("(total_marines) {marines}"));
        let problem = replaced(&problem, "(minerals) 11000", "(minerals) 0");
        let mut search = Search::new(model(&example.domain, &problem), Settings::default());
        let Outcome::Found(plan) = search.advance(AMPLE) else { panic!("no plan") };
        assert_eq!(plan.steps.len(), 2 + (3 + marines) + 1 + marines);
        search.work_done()
    };
    assert!(work(2000) < 10 * work(200));
}

#[test]
fn more_marines_than_the_pool_holds_is_proved_impossible() {
    let model = Example::load("rts/marines-9").changed("(total_marines) 9", "(total_marines) 90");
    assert_eq!(outcome(&model), Outcome::Unsolvable);
}

#[test]
fn too_few_minerals_and_nowhere_to_gather_is_proved_impossible() {
    let example = Example::load("rts-counts/marines-200");
    let model = example.changed("(mineral_site n5) (= (minerals) 11000)", "(= (minerals) 5000)");
    assert_eq!(outcome(&model), Outcome::Unsolvable);
}

#[test]
fn a_gatherer_on_the_way_to_the_front_goes_on_to_build_there() {
    let model = Example::load("rts/front-20").changed("(minerals) 2000", "(minerals) 0");
    assert_eq!(solve(&model).steps.len(), 10 + 23 + 1 + 20);
}

#[test]
fn one_marine_at_the_front_needs_neither_a_squad_nor_a_second_barracks() {
    let example = Example::load("rts/front-20");
    let start = example.problem.split("(:goal").next().unwrap();
    for goal in ["(at marine20 n35)", "(and (at marine1 n35) (= (total_marines) 20))"] {
        assert_eq!(
            solve(&model(&example.domain, &format!("{start}(:goal {goal}))"))).steps.len(),
            31,
            "{goal}"
        );
    }
}
