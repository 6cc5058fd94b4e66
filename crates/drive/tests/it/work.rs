use fieldcraft_game::{Failure, KindId, Status, Task};
use fieldcraft_raster::{Cell, Point};

use super::{BLUE, Field};

#[test]
fn a_crowded_mine_keeps_its_slots_full_until_it_is_spent() {
    let mut field = Field::open(3);
    field.arena.set_stock(BLUE, 0);
    field.place("control_centre", BLUE, [20.0, 24.0], 1);
    let deposit = field.place("minerals", None, [35.0, 24.0], 1)[0];
    field.arena.set_amount(deposit, 600);
    let workers = field.place("worker", BLUE, [28.0, 24.0], 20);
    field.order(&workers, &Task::Gather { deposit });
    // Four slots yield one mineral a tick.
    field.run_until(&workers, Status::Done, 720);
    assert_eq!(field.arena.stock(BLUE), 600);
}

#[test]
fn gatherers_keep_flowing_both_ways_through_a_one_lane_pass() {
    let mut field = Field::walled(3, (64, 32), false, |Cell { x, y }| (28..34).contains(&x) && y != 16);
    field.arena.set_stock(BLUE, 0);
    field.place("control_centre", BLUE, [16.0, 16.0], 1);
    let deposit = field.place("minerals", None, [42.0, 16.0], 1)[0];
    let workers = field.place("worker", BLUE, [24.0, 16.0], 10);
    field.order(&workers, &Task::Gather { deposit });
    field.run(1200);
    let unhindered = 10 * 10 * 1200 / (40 + 2 * 41);
    assert!(field.arena.stock(BLUE) > unhindered * 6 / 10, "{} of {unhindered}", field.arena.stock(BLUE));
}

#[test]
fn a_builder_clears_its_site_of_friends_and_reports_each_stage() {
    let mut field = Field::walled(3, (96, 48), true, |_| false);
    field.arena.set_stock(BLUE, 450);
    field.place("control_centre", BLUE, [10.0, 24.0], 1);
    field.place("marine", BLUE, [40.0, 24.0], 12);
    let builder = field.place("worker", BLUE, [18.0, 24.0], 1);
    field.order(&builder, &Task::Build { kind: field.kind("barracks"), site: Point::new(40.0, 24.0) });
    field.run_until(&builder, Status::Running, 3);
    field.run_until(&builder, Status::Paid, 90);
    assert_eq!(field.arena.stock(BLUE), 50);
    field.run_until(&builder, Status::Done, 245);
}

#[test]
fn two_orders_never_spend_the_same_stock() {
    let mut field = Field::open(3);
    field.arena.set_stock(BLUE, 70);
    let centres = [[10.0, 24.0], [40.0, 24.0]].map(|at| field.place("control_centre", BLUE, at, 1)[0]);
    field.order(&centres, &Task::Train { kind: field.kind("worker") });
    field.run_until(&centres[..1], Status::Done, 70);
    field.run_until(&centres[1..], Status::Failed(Failure::CannotPay), 200);
}

#[test]
fn what_the_rules_forbid_fails_with_its_reason() {
    let mut field = Field::walled(3, (64, 32), false, |cell| cell == Cell::new(40, 16));
    field.arena.set_stock(BLUE, 5000);
    let centre = field.place("control_centre", BLUE, [10.0, 16.0], 1);
    let worker = field.place("worker", BLUE, [20.0, 16.0], 1);
    let build = |name, site: [f64; 2]| Task::Build { kind: field.kind(name), site: site.into() };
    let cases = [
        (&worker, build("factory", [25.0, 8.0]), Failure::NotAllowed),
        (&worker, build("barracks", [40.0, 16.0]), Failure::SiteBlocked),
        (&worker, build("barracks", [12.0, 16.0]), Failure::SiteBlocked),
        (&worker, build("barracks", [-9.0, 16.0]), Failure::SiteBlocked),
        (&worker, Task::Gather { deposit: centre[0] }, Failure::NotAllowed),
        (&worker, Task::Gather { deposit: fieldcraft_game::UnitId(7) }, Failure::TargetLost),
        (&worker, Task::Attack { target: centre[0] }, Failure::NotAllowed),
        (&worker, Task::SwitchMode { mode: Some(0) }, Failure::NotAllowed),
        (&centre, Task::Train { kind: KindId(999) }, Failure::NotAllowed),
        (&centre, Task::Train { kind: field.kind("marine") }, Failure::NotAllowed),
        (&centre, super::go([30.0, 5.0]), Failure::NotAllowed),
    ];
    for (units, task, failure) in cases {
        field.order(units, &task);
        field.run_until(units, Status::Failed(failure), 4);
    }
}
