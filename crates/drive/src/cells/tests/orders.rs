use fieldcraft_game::{Failure, Stance, Status, Task};
use fieldcraft_raster::Point;

use super::engine::{BARRACKS, Game, HEAVY, WORKER};

pub fn go(route: &[[f64; 2]]) -> Task {
    Task::Go {
        route: route.iter().map(|&point| point.into()).collect(),
        arrive_at: None,
        stance: Stance::Engage,
    }
}

fn gather_from_first_mine(game: &mut Game) {
    game.order_all('W', &Task::Gather { deposit: game.all('$')[0].id });
}

#[test]
fn a_march_keeps_to_the_side_that_its_route_takes() {
    let mut game = Game::drawn(
        "H............
         .###########.
         .###########.
         .###########.
         .............",
    );
    game.order_all('H', &go(&[[0.0, 0.0], [0.0, 4.0], [12.0, 4.0], [12.0, 0.0]]));
    game.run(100);
    assert_eq!(game.all('H')[0].position, Point::new(6.0, 4.0));
    game.run(102);
    assert_eq!((game.all('H')[0].position, game.statuses()), (Point::new(12.0, 0.0), vec![Status::Done]));
}

#[test]
fn a_timed_march_arrives_on_the_tick() {
    let mut game = Game::drawn("H.....");
    let route = vec![Point::new(0.0, 0.0), Point::new(5.0, 0.0)];
    game.order_all('H', &Task::Go { route, arrive_at: Some(120), stance: Stance::Press });
    game.run(119);
    assert_eq!(game.all('H')[0].position.x, 4.0);
    game.run(1);
    assert_eq!(game.all('H')[0].position.x, 5.0);
}

#[test]
fn a_crowd_passes_a_door_and_all_of_it_arrives() {
    let mut game = Game::drawn(
        "HHH..#........
         HHH..#........
         HHH...........
         HHH..#........
         HHH..#........",
    );
    game.order_all('H', &go(&[[11.0, 2.0]]));
    game.run(500);
    assert_eq!(game.statuses(), [Status::Done; 15]);
    assert!(game.all('H').iter().all(|unit| unit.position.x > 6.0));
}

#[test]
fn two_files_that_meet_in_a_corridor_both_get_through() {
    let mut game = Game::drawn(
        "...#######...
         .HH.......RR.
         ...#######...",
    );
    game.order_all('H', &go(&[[12.0, 1.0]]));
    game.order_all('R', &go(&[[0.0, 1.0]]));
    game.run(500);
    assert_eq!(game.statuses(), [Status::Done; 4]);
    assert!(game.all('H').iter().all(|unit| unit.position.x > 9.0));
    assert!(game.all('R').iter().all(|unit| unit.position.x < 3.0), "{:?}", game.all('R'));
}

#[test]
fn idle_units_make_way() {
    let mut game = Game::drawn(
        "######..
         W..HH...
         ######..",
    );
    game.order_all('W', &go(&[[7.0, 0.0]]));
    game.run(300);
    assert_eq!(game.statuses(), [Status::Done]);
    assert!(game.all('W')[0].position.x >= 6.0);
}

#[test]
fn a_lone_gatherer_wastes_no_tick() {
    let mut game = Game::drawn("$W..B");
    gather_from_first_mine(&mut game);
    // 20 to load, 20 to walk, 10 to unload and 20 to walk back.
    game.run(10 * 70 - 20);
    assert_eq!(game.stock, 10);
}

#[test]
fn gatherers_share_a_dead_end_without_locking_up() {
    let mut game = Game::drawn(
        "####W..
         $...W.B
         ####W..",
    );
    gather_from_first_mine(&mut game);
    game.run(2000);
    assert!(game.stock >= 15, "{} loads", game.stock);
    assert_eq!(game.statuses(), []);
}

#[test]
fn a_mine_in_the_fog_is_gathered_to_its_last_load() {
    let mut game = Game::drawn("BW.......$").with_fog();
    game.units[2].amount = 2;
    gather_from_first_mine(&mut game);
    game.run(400);
    assert_eq!((game.stock, game.statuses()), (2, vec![Status::Done]));
}

#[test]
fn a_builder_clears_its_site_and_waits_for_the_stock() {
    let mut game = Game::drawn(
        "W..H.
         .....",
    );
    game.order_all('W', &Task::Build { kind: BARRACKS, site: Point::new(3.0, 0.0) });
    game.run(100);
    game.stock = 5;
    game.run(101);
    assert_eq!((game.all('K')[0].position, game.statuses()), (Point::new(3.0, 0.0), vec![Status::Done]));
}

#[test]
fn two_buildings_do_not_spend_the_same_stock() {
    let mut game = Game::drawn(".K.K.");
    game.stock = 5;
    game.order_all('K', &Task::Train { kind: HEAVY });
    game.run(300);
    assert_eq!(game.statuses(), [Status::Done, Status::Failed(Failure::CannotPay)]);
    assert_eq!(game.all('H').len(), 1);
}

#[test]
fn orders_that_cannot_be_carried_out_say_why() {
    let cases = [
        (go(&[[9.0, 0.0]]), Failure::NoRoute),
        (go(&[[f64::NAN, 0.0]]), Failure::NotAllowed),
        (Task::Train { kind: WORKER }, Failure::NotAllowed),
        (Task::Build { kind: BARRACKS, site: Point::new(2.0, 0.0) }, Failure::SiteBlocked),
        (Task::Attack { target: fieldcraft_game::UnitId(1) }, Failure::NoRoute),
    ];
    for (task, failure) in cases {
        let mut game = Game::drawn("W.#......b");
        game.order_all('W', &task);
        game.run(50);
        assert_eq!(game.statuses(), [Status::Failed(failure)], "{task:?}");
    }
}

#[test]
fn terrain_is_crossed_unless_it_bars_walkers() {
    let mut game = Game::drawn(
        "H~.
         .~.
         .,.",
    );
    game.order_all('H', &go(&[[2.0, 0.0]]));
    game.run(40);
    assert_eq!(game.all('H')[0].position, Point::new(2.0, 2.0));
    game.run(22);
    assert_eq!(game.statuses(), [Status::Done]);
}

#[test]
fn tasks_that_a_grid_game_has_no_steps_for_are_not_allowed() {
    let target = Game::drawn("BW").all('B')[0].id;
    let tasks = [
        Task::TrainMany { kind: WORKER, count: 2 },
        Task::Repair { target },
        Task::Heal { target },
        Task::Capture { target },
        Task::Garrison { host: target },
        Task::Ungarrison,
    ];
    for task in tasks {
        let mut game = Game::drawn("BW");
        game.order_all('B', &task);
        game.order_all('W', &task);
        game.run(2);
        assert_eq!(game.statuses(), [Status::Failed(Failure::NotAllowed); 2], "{task:?}");
    }
}
