//! Random orders on random maps. The engine checks every step.

use fieldcraft_game::{KindId, Stance, Task, UnitId};
use fieldcraft_raster::Point;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::engine::Game;

const SIDE: usize = 10;

fn below(dice: &mut Pcg32, bound: usize) -> usize {
    dice.next_u32() as usize % bound
}

fn random_game(dice: &mut Pcg32) -> Game {
    let symbols = b"..................................#####$$BKWWWHRbwwhr";
    let mut row = || (0..SIDE).map(|_| char::from(symbols[below(dice, symbols.len())])).collect::<String>();
    let mut game = Game::drawn(&(0..SIDE).map(|_| row()).collect::<Vec<_>>().join(" "));
    (game.stock, game.enemy_charges) = (20, below(dice, 2) == 0);
    if below(dice, 2) == 0 { game.with_fog() } else { game }
}

fn random_task(dice: &mut Pcg32) -> Task {
    let mut coordinate = || match below(dice, 30) {
        0 => 1e300,
        1 => -1e300,
        _ => below(dice, SIDE + 2) as f64 - 1.0,
    };
    let (point, other) = (Point::new(coordinate(), coordinate()), Point::new(coordinate(), coordinate()));
    let (id, kind) = (UnitId(below(dice, 40) as u64), KindId(below(dice, 7)));
    match below(dice, 9) {
        0 => Task::Go { route: vec![other, point], arrive_at: None, stance: Stance::Engage },
        1 => Task::Go { route: vec![point], arrive_at: Some(150), stance: Stance::Press },
        2 | 3 => Task::Gather { deposit: id },
        4 => Task::Build { kind, site: point },
        5 => Task::Train { kind },
        6 => Task::Attack { target: id },
        7 => Task::Hold { post: point, leash: other.x },
        _ => Task::Stop,
    }
}

fn play(game: &mut Game, dice: &mut Pcg32, ticks: u32) {
    for _ in 0..ticks {
        for _ in 0..3 {
            game.order(UnitId(below(dice, 40) as u64), random_task(dice));
        }
        game.run(1);
    }
}

#[test]
fn no_order_leads_to_an_illegal_step_and_a_saved_driver_resumes_alike() {
    for seed in 0..20 {
        let mut dice = Pcg32::seed_from_u64(seed);
        let mut game = random_game(&mut dice);
        play(&mut game, &mut dice, 60);
        let mut resumed = game.clone();
        resumed.driver = serde_json::from_str(&serde_json::to_string(&game.driver).unwrap()).unwrap();
        play(&mut resumed, &mut dice.clone(), 100);
        play(&mut game, &mut dice, 100);
        assert_eq!((game.units, game.endings), (resumed.units, resumed.endings), "seed {seed}");
    }
}
