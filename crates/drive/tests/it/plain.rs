//! The plain conduct, against what the skilled one does in `combat`.

use fieldcraft_arena::Setup;
use fieldcraft_drive::{Conduct, Driver};
use fieldcraft_game::{Stance, Status, Task};
use fieldcraft_raster::Grid;

use super::{BLUE, Field, RED, go};

fn field(game: u8) -> Field {
    Field::with_conduct(&Setup::scenario(game, &Grid::filled(96, 48, true)), Conduct::Plain)
}

#[test]
fn all_fire_at_the_nearest() {
    let mut field = field(2);
    field.place("tank", BLUE, [40.0, 24.0], 4);
    let marines = [46.0, 52.0].map(|x| field.place("marine", RED, [x, 24.0], 1));
    field.step();
    assert_eq!(marines.map(|it| field.health(&it)), [0, 40]);
    assert!(!field.drivers[0].skills().focuses_fire && field.drivers[0].skills().picks_targets);
}

#[test]
fn a_marine_stands_and_loses_to_a_toaster() {
    let mut field = field(2);
    let (marine, toaster) =
        (field.place("marine", BLUE, [75.0, 24.0], 1), field.place("toaster", RED, [85.0, 24.0], 1));
    field.order(&marine, &Task::Attack { target: toaster[0] });
    field.order(&toaster, &Task::Attack { target: marine[0] });
    field.run(300);
    assert!(field.health(&marine) == 0 && field.health(&toaster) > 0);
}

#[test]
fn a_mode_is_taken_only_when_told_and_left_to_walk() {
    let mut field = field(4);
    let tank = field.place("tank", BLUE, [10.0, 24.0], 1);
    field.place("tank", RED, [90.0, 24.0], 1);
    field.order(&tank, &Task::Hold { post: [10.0, 24.0].into(), leash: 4.0 });
    field.run(100);
    assert_eq!(field.arena.unit(tank[0]).unwrap().mode, None);
    field.order(&tank, &Task::SwitchMode { mode: Some(0) });
    field.run_until(&tank, Status::Done, 20);
    field.order(&tank, &go([20.0, 24.0]));
    field.run_until(&tank, Status::Done, 50);
}

#[test]
fn no_hour_is_kept() {
    let mut field = field(2);
    let tank = field.place("tank", BLUE, [10.0, 24.0], 1);
    field.order(
        &tank,
        &Task::Go { route: vec![[40.0, 24.0].into()], arrive_at: Some(500), stance: Stance::Press },
    );
    field.run_until(&tank, Status::Done, 85);
}
