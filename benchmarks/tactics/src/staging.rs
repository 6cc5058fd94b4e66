//! Does the timetable of a massed attack hold when every unit is walked?

use fieldcraft_raster::Point;
use fieldcraft_routes::Route;
use fieldcraft_tactics::{avenues, plan_attack, rehearse};

use crate::fixtures::{Field, arms, at, force, ridge};
use crate::{Run, maps};

/// For each group, the error as a share of its planned march: ours, then that of length over speed.
fn errors(field: &Field, from: Point, to: Point, units: u32) -> Vec<[f64; 2]> {
    let (ground, force) = (field.ground(), force(units));
    let ways = avenues(&ground, from, to, &force, 5).expect("good input");
    let attack = plan_attack(&ground, &ways, &force, arms(), None).expect("an avenue");
    let staged = rehearse(&ground, &attack, &force).expect("room to stand");
    let error = |(group, staged): (&fieldcraft_tactics::AttackGroup, Option<f64>)| {
        let took = staged.unwrap_or(f64::INFINITY) - group.depart;
        let length = Route::through(group.points.clone(), 0.0).length;
        [group.arrive - group.depart, length / force.speed].map(|planned| (took / planned - 1.0).abs())
    };
    attack.groups.iter().zip(staged).map(error).collect()
}

fn report(name: &str, errors: &[[f64; 2]]) {
    let [ours, plain] =
        [0, 1].map(|method| errors.iter().map(|pair| 100.0 * pair[method]).collect::<Vec<_>>());
    let within = |errors: &[f64]| errors.iter().filter(|&&error| error <= 10.0).count();
    let worst = |errors: &[f64]| errors.iter().copied().fold(0.0, f64::max);
    println!(
        "| {name} | {} | {} | {:.1}% | {:.1}% | {} | {:.0}% |",
        errors.len(),
        within(&ours),
        support::median(&ours),
        worst(&ours),
        within(&plain),
        worst(&plain),
    );
}

pub fn run(run: &mut Run) {
    println!("| Maps | Groups | Within 10% | Median error | Worst | Baseline within 10% | Its worst |");
    println!("|---|---|---|---|---|---|---|");
    let mut all = Vec::new();
    for round in 0..run.trials(100) as i32 {
        let (k, dice) = (1 + round % 4, &mut run.dice);
        let passes: Vec<_> = (0..k).map(|pass| (pass * 80 / k + dice.roll(3..10), dice.roll(2..9))).collect();
        let field = Field::new(&ridge(140, 80, dice.roll(2..12), &passes));
        all.extend(errors(&field, at(12, 40), at(128, 40), dice.roll(8..61) as u32));
    }
    report("ridges", &all);
    for family in ["broodwar", "dao", "city"] {
        all.clear();
        for (_, passable) in maps(family) {
            let field = Field::new(&passable);
            for _ in 0..run.trials(8) {
                let Some(route) = run.dice.journey(&field, None, 80.0, 0.4) else { continue };
                all.extend(errors(&field, route.points[0], route.end(), run.dice.roll(8..61) as u32));
            }
        }
        report(family, &all);
    }
}
