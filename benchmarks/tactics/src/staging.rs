//! Does the timetable of a massed attack hold when every unit is walked?

use crate::fixtures::{Field, at, ridge};
use crate::judges::{StagingError, staging_errors};
use crate::{Run, maps};

fn report(name: &str, errors: &[StagingError]) {
    let columns = |error: fn(&StagingError) -> f64| {
        let errors: Vec<f64> = errors.iter().map(|group| 100.0 * error(group)).collect();
        let within = errors.iter().filter(|&&error| error <= 10.0).count();
        let worst = errors.iter().copied().fold(0.0, f64::max);
        format!("{within} ({:.1}%, {worst:.1}%)", support::median(&errors))
    };
    let measures: [fn(&StagingError) -> f64; 5] =
        [|it| it.planned, |it| it.looser, |it| it.retimed, |it| it.hasty, |it| it.plain];
    let delays: Vec<f64> = errors.iter().map(|group| 100.0 * (group.slowdown - 1.0)).collect();
    let (median, worst) = (support::median(&delays), delays.iter().copied().fold(0.0, f64::max));
    println!(
        "| {name} | {} | {} | {median:.1}%, {worst:.0}% |",
        errors.len(),
        measures.map(columns).join(" | ")
    );
}

pub fn run(run: &mut Run) {
    println!("Groups within 10% (median error, worst)\n");
    println!(
        "| Maps | Groups | As planned | Looser units | Retimed | All at once | Baseline | Price of staggering |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let mut all = Vec::new();
    for round in 0..run.trials(100) as i32 {
        let (k, dice) = (1 + round % 4, &mut run.dice);
        let passes: Vec<_> = (0..k).map(|pass| (pass * 80 / k + dice.roll(3..10), dice.roll(2..9))).collect();
        let field = Field::new(&ridge(140, 80, dice.roll(2..12), &passes));
        all.extend(staging_errors(&field, at(12, 40), at(128, 40), dice.roll(8..61) as u32));
    }
    report("ridges", &all);
    for family in ["broodwar", "dao", "city"] {
        all.clear();
        for (_, passable) in maps(family) {
            let field = Field::new(&passable);
            for _ in 0..run.trials(8) {
                let Some(route) = run.dice.journey(&field, None, 80.0, 0.4) else { continue };
                all.extend(staging_errors(&field, route.points[0], route.end(), run.dice.roll(8..61) as u32));
            }
        }
        report(family, &all);
    }
}
