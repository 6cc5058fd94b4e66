use fieldcraft_arena::Setup;
use fieldcraft_game::{PlayerId, TeamId};
use fieldcraft_harness::baselines::Baseline;

use super::Field;

fn game(setup: &Setup, sides: &[Baseline]) -> Field {
    let mut field = Field::new(setup);
    let player = |(side, baseline): (usize, &Baseline)| baseline.player(&field.arena.start(PlayerId(side)));
    field.players = sides.iter().enumerate().map(player).collect();
    field
}

#[test]
fn every_baseline_beats_idle() {
    for number in 2..=4 {
        for (seed, baseline) in [Baseline::Rush, Baseline::Turtle, Baseline::Kite].into_iter().enumerate() {
            let mut sides = [Baseline::Idle; 2];
            sides[seed % 2] = baseline;
            let mut field = game(&Setup::new(number, seed as u64), &sides);
            field.run(10_000);
            let winner = field.arena.outcome().unwrap().winner;
            assert_eq!(winner, Some(TeamId(seed % 2)), "{baseline:?} in game {number}");
        }
    }
}

#[test]
fn plain_gathering_comes_near_the_bound() {
    let mut field = game(&Setup::new(1, 0), &[Baseline::Rush]);
    field.run(4800);
    let share = field.arena.scores()[0] as f64 / field.arena.bound().unwrap() as f64;
    assert!((0.85..=1.0).contains(&share), "{share}");
}

#[test]
fn a_saved_game_goes_on_exactly() {
    for (number, cover, ticks) in [(1, false, 100), (2, true, 150), (3, false, 1200), (4, false, 100)] {
        let mut setup = Setup::new(number, 5);
        setup.cover = cover;
        let mut field = game(&setup, &[Baseline::Rush, Baseline::Kite][..setup.teams.len()]);
        field.run(ticks);
        let mut resumed: Field = serde_json::from_str(&serde_json::to_string(&field).unwrap()).unwrap();
        field.run(300);
        resumed.run(300);
        assert_eq!(field.arena.state_hash(), resumed.arena.state_hash(), "game {number}");
    }
}
