use fieldcraft_arena::Setup;
use fieldcraft_game::{Outcome, PlayerId, TeamId};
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

const GENERAL: [Baseline; 3] = [Baseline::Rush, Baseline::Boom, Baseline::Turtle];

#[test]
fn every_baseline_conquers_idle_in_game_5_and_in_generated_games() {
    let generated = (0..12).map(|seed| Setup::generated(seed, seed));
    for (index, setup) in (0..3).map(|seed| Setup::new(5, seed)).chain(generated).enumerate() {
        let mut sides = [Baseline::Idle; 2];
        sides[index % 2] = GENERAL[index % 3];
        let mut field = game(&setup, &sides);
        field.run(100_000);
        let outcome = *field.arena.outcome().unwrap();
        assert_eq!(outcome, Outcome::by_conquest(Some(TeamId(index % 2))), "{sides:?} in {setup:?}");
    }
}

#[test]
fn each_baseline_plays_game_5_in_its_own_way() {
    let [rush, boom, turtle] = GENERAL.map(|baseline| {
        let mut field = game(&Setup::new(5, 1), &[baseline, Baseline::Idle]);
        let home = field.arena.units().find(|unit| unit.owner == Some(PlayerId(0))).unwrap().position;
        let rules = field.arena.rules().clone();
        loop {
            field.run(50);
            let own: Vec<_> = field.arena.units().filter(|unit| unit.owner == Some(PlayerId(0))).collect();
            let count = |name| own.iter().filter(|unit| Some(unit.kind) == rules.kind_named(name)).count();
            let has_marched = own.iter().filter(|unit| unit.position.distance(home) > 80.0).count() >= 8;
            if has_marched || field.arena.outcome().is_some() {
                assert!(has_marched && count("house") >= 2 && count("storehouse") >= 1, "{baseline:?}");
                break (field.arena.tick(), count("villager"), count("tower"), count("field"));
            }
        }
    });
    assert!(rush.0 < boom.0 && boom.0 < turtle.0, "first waves: {rush:?} {boom:?} {turtle:?}");
    assert!(rush.1 < boom.1 && boom.3 >= 2, "villagers and fields: {rush:?} {boom:?}");
    assert!(boom.2 == 0 && turtle.2 >= 2, "towers: {boom:?} {turtle:?}");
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
    for (number, cover, ticks) in
        [(1, false, 100), (2, true, 150), (3, false, 1200), (4, false, 100), (5, false, 2100)]
    {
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
