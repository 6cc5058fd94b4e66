//! What does a brief cost, counted in analyses of the same map?

use fieldcraft_tactics::{BriefOptions, brief};
use fieldcraft_terrain::analyze;
use support::{best_of, median};

use crate::fixtures::{Field, arms, force};
use crate::{Run, maps};

pub fn run(run: &mut Run) {
    println!("| Maps | Briefs | Analysis | Set-up | Questions | Whole, median | Whole, worst |");
    println!("|---|---|---|---|---|---|---|");
    for family in ["sc1", "broodwar", "wc3", "bg", "city"] {
        let [mut analyses, mut set_ups, mut questions, mut wholes] = <[Vec<f64>; 4]>::default();
        for (_, passable) in maps(family).filter(|(_, map)| (map.width(), map.height()) == (512, 512)) {
            let field = Field::new(&passable);
            for _ in 0..run.trials(5) {
                let Some(route) = run.dice.journey(&field, None, 250.0, 0.4) else { continue };
                let ask = |field: &Field| {
                    let options = BriefOptions::default();
                    brief(&field.ground(), route.points[0], route.end(), &force(20), arms(), &options)
                };
                // They take turns, so that a change in the machine's load falls on all alike.
                let mut least = [f64::INFINITY; 4];
                for _ in 0..3 {
                    let times = [
                        best_of(2, || analyze(&passable)),
                        best_of(1, || Field::new(&passable)),
                        best_of(1, || ask(&field)),
                        best_of(1, || ask(&Field::new(&passable))),
                    ];
                    least = std::array::from_fn(|index| least[index].min(times[index]));
                }
                let [analysis, set_up, question, whole] = least;
                analyses.push(1e3 * analysis);
                set_ups.push(set_up / analysis);
                questions.push(question / analysis);
                wholes.push(whole / analysis);
            }
        }
        println!(
            "| {family} | {} | {:.1} ms | {:.1} | {:.1} | {:.1} | {:.1} |",
            wholes.len(),
            median(&analyses),
            median(&set_ups),
            median(&questions),
            median(&wholes),
            wholes.iter().copied().fold(0.0, f64::max),
        );
    }
}
