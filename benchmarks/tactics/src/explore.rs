//! How far does a scout walk to see 95% of the ground?

use fieldcraft_tactics::{TourRule, tour};

use crate::fixtures::Field;
use crate::{Run, maps};

pub fn run(run: &mut Run) {
    println!("| Map | Travel | Nearest frontier | Saving |\n|---|---|---|---|");
    // One branch left behind can double a walk in the Dragon Age maps, so they need more starts.
    for (family, starts) in [("dao", 12), ("broodwar", 3)] {
        let mut ratios = Vec::new();
        for (name, passable) in maps(family) {
            let (field, mut walked) = (Field::new(&passable), [0.0; 2]);
            let (starts, apart) = (run.trials(starts), passable.width().min(passable.height()) as f64 / 2.0);
            for _ in 0..starts {
                let from = run.dice.journey(&field, None, apart, 0.0).expect("a mainland").points[0];
                for (total, rule) in walked.iter_mut().zip([TourRule::BestLookout, TourRule::NearestFrontier])
                {
                    let tour = tour(&passable, from, 30.0, 0.95, rule).expect("good input");
                    assert!(tour.share >= 0.95);
                    *total += tour.length / starts as f64;
                }
            }
            let [ours, plain] = walked;
            ratios.push(ours / plain);
            println!("| {name} | {ours:.0} | {plain:.0} | {:.0}% |", 100.0 * (1.0 - ours / plain));
        }
        println!("| **{family}** | | | **{:.1}%** |", 100.0 * (1.0 - support::geometric_mean(&ratios)));
    }
}
