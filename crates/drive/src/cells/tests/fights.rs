use fieldcraft_game::{Status, Task};
use fieldcraft_raster::Point;

use super::engine::Game;
use super::orders::go;

fn under_attack(picture: &str) -> Game {
    let mut game = Game::drawn(picture);
    game.enemy_charges = true;
    game
}

#[test]
fn a_ranged_unit_kites_a_heavy_to_death() {
    let mut game = under_attack(
        "..............
         ..............
         ..............
         ........R....h
         ..............
         ..............",
    );
    game.order_all('R', &Task::Attack { target: game.all('h')[0].id });
    game.run(300);
    assert_eq!((game.all('R').len(), game.statuses()), (1, vec![Status::Done]));
}

#[test]
fn shots_are_not_wasted_on_the_doomed() {
    let mut game = Game::drawn(
        "R.w
         R.w
         R.w",
    );
    game.run(5);
    assert!(game.all('w').is_empty());
}

#[test]
fn a_ranged_unit_shoots_over_mines() {
    let mut game = Game::drawn(
        "R...$...
         ....$.b.",
    );
    game.order_all('R', &Task::Attack { target: game.all('b')[0].id });
    game.run(100);
    assert_eq!(game.statuses(), [Status::Done]);
}

#[test]
fn a_gatherer_is_not_caught_at_work() {
    let mut game = under_attack(
        "$W.......w
         ..........
         B.........",
    );
    game.order_all('W', &Task::Gather { deposit: game.all('$')[0].id });
    game.run(300);
    assert!(game.all('w').is_empty());
}

#[test]
fn an_even_fight_against_a_blind_charge_is_won() {
    let mut game = under_attack(
        "..............
         .RH........hr.
         .RH........hr.
         .RH........hr.
         ..............",
    );
    game.order_all('H', &go(&[[13.0, 2.0]]));
    game.order_all('R', &go(&[[13.0, 2.0]]));
    game.run(500);
    assert!(game.all('h').is_empty() && game.all('r').is_empty());
    assert!(game.all('H').len() + game.all('R').len() >= 2, "{:?}", game.units);
}

#[test]
fn a_guard_keeps_to_its_leash() {
    let mut game = Game::drawn("H..k......b");
    game.order_all('H', &Task::Hold { post: Point::new(0.0, 0.0), leash: 3.0 });
    game.run(300);
    assert_eq!((game.all('k').len(), game.all('b')[0].hit_points), (0, 10));
    assert_eq!(game.all('H')[0].position.x, 0.0);
}
