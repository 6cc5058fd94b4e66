use fieldcraft_game::{Status, Task};
use fieldcraft_raster::Point;

use super::{BLUE, Field, RED, go};

#[test]
fn one_volley_kills_as_many_as_its_damage_allows() {
    let mut field = Field::open(2);
    field.place("tank", BLUE, [40.0, 24.0], 8);
    let marines = field.place("marine", RED, [50.0, 24.0], 8);
    field.step();
    // Two shots kill a marine, and one does not.
    assert_eq!(field.health(&marines), 4 * 40);
    assert_eq!(marines.iter().filter(|unit| field.arena.unit(**unit).is_some()).count(), 4);
}

#[test]
fn a_marine_kites_a_toaster_that_would_beat_it_standing() {
    let mut field = Field::open(2);
    let marine = field.place("marine", BLUE, [70.0, 24.0], 1);
    let toaster = field.place("toaster", RED, [85.0, 24.0], 1);
    field.order(&marine, &Task::Attack { target: toaster[0] });
    field.order(&toaster, &Task::Attack { target: marine[0] });
    field.run(300);
    assert_eq!((field.health(&marine), field.health(&toaster)), (40, 0));
}

#[test]
fn tanks_dig_in_out_of_range_win_unhurt_and_go_on() {
    let mut field = Field::open(4);
    let tanks = field.place("tank", BLUE, [10.0, 24.0], 3);
    let enemies = field.place("tank", RED, [50.0, 24.0], 4);
    field.place("marine", RED, [94.0, 1.0], 1);
    field.order(&tanks, &go([60.0, 40.0]));
    field.run_until(&tanks, Status::Done, 700);
    assert_eq!((field.health(&tanks), field.health(&enemies)), (450, 0));
}

#[test]
fn splash_is_held_back_when_it_would_hurt_friends_more() {
    let mut field = Field::open(4);
    let tank = field.place("tank", BLUE, [30.0, 24.0], 1);
    field.order(&tank, &Task::SwitchMode { mode: Some(0) });
    field.run_until(&tank, Status::Done, 20);
    field.place("worker", RED, [45.0, 24.0], 1);
    let friends = field.place("marine", BLUE, [45.0, 24.0], 18);
    field.run(6);
    assert!(field.health(&friends) >= 18 * 40 - 3);
}

#[test]
fn a_guard_fights_within_its_leash_and_returns() {
    let mut field = Field::open(2);
    let guard = field.place("tank", BLUE, [20.0, 24.0], 1);
    let (near, far) =
        (field.place("marine", RED, [38.0, 24.0], 1), field.place("marine", RED, [20.0, 47.0], 1));
    let post = Point::new(20.0, 24.0);
    field.order(&guard, &Task::Hold { post, leash: 5.0 });
    for _ in 0..120 {
        field.step();
        assert!(field.at(guard[0]).distance(post) <= 5.5);
    }
    assert_eq!((field.health(&near), field.health(&far)), (0, 40));
    assert!(field.at(guard[0]).distance(post) < 2.0);
    assert_eq!(field.status(guard[0]), Some(Status::Running));
}

#[test]
fn a_tank_reloads_out_of_range_and_loses_no_shot_by_it() {
    let mut field = Field::open(2);
    let (tank, foe) = (field.place("tank", BLUE, [30.0, 24.0], 1), field.place("tank", RED, [48.0, 24.0], 1));
    field.order(&tank, &Task::Attack { target: foe[0] });
    while field.health(&foe) == 150 {
        field.step();
    }
    field.run(8);
    assert!(field.at(tank[0]).distance(field.at(foe[0])) > 17.0);
    let health = field.health(&foe);
    field.run(13);
    assert!(field.health(&foe) < health);
}

#[test]
fn a_tank_fires_over_a_ridge_and_does_not_walk_round_it() {
    let mut field = Field::walled(2, (96, 48), false, |cell| (40..50).contains(&cell.x) && cell.y > 3);
    let (tank, marine) =
        (field.place("tank", BLUE, [30.0, 30.0], 1), field.place("marine", RED, [53.0, 40.0], 1));
    field.order(&tank, &Task::Attack { target: marine[0] });
    field.run(80);
    assert_eq!(field.health(&marine), 0);
}

#[test]
fn a_tank_that_is_called_back_to_its_post_does_not_stop_to_reload() {
    let mut field = Field::open(2);
    let tank = field.place("tank", BLUE, [40.0, 24.0], 1);
    field.place("tank", RED, [54.0, 24.0], 1);
    field.order(&tank, &Task::Hold { post: Point::new(5.0, 24.0), leash: 4.0 });
    field.run(40);
    assert!(field.at(tank[0]).x < 26.0, "{}", field.at(tank[0]));
}
