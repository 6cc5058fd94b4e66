//! How long is the follower in view while its leader is not?

use crate::fixtures::Field;
use crate::walks::{Conduct, trial};
use crate::{Run, maps};

pub fn run(run: &mut Run) {
    println!(
        "| Speed | Walks | Stuck | Teleports | Farthest | Steps in view | Baseline's | Ratio | On the move alone |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let mut fields: Vec<Field> = maps("dao").map(|(_, passable)| Field::new(&passable)).collect();
    for (speed, walks) in [1.5, 1.2, 1.0].map(|speed| (speed, run.trials(1000))) {
        let mut tally = [Conduct::default(); 2];
        for map in (0..fields.len()).cycle().take(walks) {
            trial(&mut fields[map], &mut run.dice, 10, 20.0, speed, &mut tally);
        }
        let [ours, plain] = tally;
        println!(
            "| {speed} | {walks} | {} | {} | {:.1} | {} | {} | {:.3} | {:.3} |",
            ours.stuck,
            ours.teleports,
            ours.farthest,
            ours.in_view,
            plain.in_view,
            ours.in_view as f64 / plain.in_view as f64,
            ours.in_view_on_the_move as f64 / plain.in_view_on_the_move as f64,
        );
    }
}
