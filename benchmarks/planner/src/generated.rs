//! Plan lengths on random RTS problems, renamed and shuffled, against their known shortest lengths.

#[path = "../../../crates/planner/tests/it/support/armies.rs"]
mod armies;
#[path = "../../../crates/planner/tests/it/support/disguise.rs"]
mod disguise;

use std::fs::read_to_string;
use std::ops::Range;

use armies::Family;
use fieldcraft_planner::{Outcome, Search, Settings};
use support::{corpus, median, timed};

use crate::suite::parse;

/// The most units of one kind.
const SIZE: usize = 60;
const BUDGET: u64 = 400_000_000;

pub fn run(seeds: Range<u64>) {
    for family in Family::ALL {
        let domain =
            read_to_string(corpus(&format!("pddl/{}/domain.pddl", family.folder()))).expect("the corpus");
        let (mut shortest, mut worst, mut times) = (0, 1.0, Vec::new());
        for seed in seeds.clone() {
            let army = family.generate(seed, SIZE);
            let [domain, problem] = disguise::disguise([&domain, &army.problem], seed);
            let mut search = Search::new(parse(&domain, &problem), Settings::default());
            let (outcome, seconds) = timed(|| search.advance(BUDGET));
            let steps = match outcome {
                Outcome::Found(plan) => search.model().validate(&plan).expect("a valid plan").steps as f64,
                _ => f64::INFINITY,
            };
            if steps == army.shortest as f64 {
                shortest += 1;
            } else {
                println!("  {family:?}, seed {seed}: {steps} steps, shortest {}", army.shortest);
            }
            worst = f64::max(worst, steps / army.shortest as f64);
            times.push(seconds * 1e3);
        }
        let (count, middle, longest) =
            (times.len(), median(&times), times.iter().copied().fold(0.0, f64::max));
        println!(
            "{family:?}: {shortest} of {count} shortest, worst ratio {worst:.2}, median {middle:.1} ms, longest {longest:.0} ms"
        );
    }
}
