//! How time grows with the size of the army, and how long one slice of a search can take.

use std::fs::read_to_string;

use fieldcraft_planner::{Outcome, Search, Settings};
use support::{best_of, corpus, timed};

use crate::suite::{load, parse, problems};

const SLICE: u64 = 10_000;

pub fn run() {
    for (title, minerals_each) in [("with the minerals in hand", 55), ("gathering the minerals", 0)] {
        let [few, many] = [200, 2000].map(|marines| time_for(marines, marines * minerals_each));
        println!(
            "200 and 2,000 marines, {title}: {:.2} ms and {:.2} ms, ratio {:.1}",
            few * 1e3,
            many * 1e3,
            many / few
        );
    }
    let mut slices = Vec::new();
    for problem in problems("rts") {
        let mut search = Search::new(load(&problem.domain, &problem.path), Settings::default());
        while !search.is_finished() {
            slices.push(timed(|| search.advance(SLICE)).1 * 1e3);
        }
    }
    slices.sort_by(f64::total_cmp);
    let [median, high, longest] = [50, 99, 100].map(|percent| slices[(slices.len() - 1) * percent / 100]);
    println!(
        "{} slices of {SLICE} units on the RTS problems: median {median:.2} ms, 99% {high:.2} ms, longest {longest:.2} ms",
        slices.len()
    );
}

/// From text to plan, in the counts form.
fn time_for(marines: usize, minerals: usize) -> f64 {
    let [domain, problem] = ["domain", "marines-200"]
        .map(|name| read_to_string(corpus(&format!("pddl/rts-counts/{name}.pddl"))).expect("the corpus"));
    let problem = problem.replace("(total_marines) 200", &format!("(total_marines) {marines}"));
    let problem = problem.replace("(minerals) 11000", &format!("(minerals) {minerals}"));
    let gathers = (150 + 50 * marines).saturating_sub(minerals) / 50;
    let shortest = marines + 1 + if gathers > 0 { gathers + 2 } else { 0 };
    best_of(20, || match Search::new(parse(&domain, &problem), Settings::default()).advance(u64::MAX) {
        Outcome::Found(plan) => assert_eq!(plan.steps.len(), shortest),
        other => panic!("{other:?}"),
    })
}
