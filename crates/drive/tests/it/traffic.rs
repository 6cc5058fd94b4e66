use fieldcraft_game::{Failure, Stance, Status, Task};
use fieldcraft_raster::{Cell, Point};

use super::{BLUE, Field, go};

/// A wall from x = 26 to 37 with a gap `lane` cells wide.
fn pass(lane: i32) -> Field {
    Field::walled(3, (64, 32), false, |Cell { x, y }| (26..38).contains(&x) && !(16..16 + lane).contains(&y))
}

#[test]
fn two_streams_cross_in_a_one_lane_pass() {
    for (kind, lane, count) in [("worker", 1, 10), ("tank", 2, 10), ("marine", 2, 25), ("tank", 4, 20)] {
        let mut field = pass(lane);
        let west = field.place(kind, BLUE, [12.0, 16.0], count);
        let east = field.place(kind, BLUE, [52.0, 16.0], count);
        field.order(&west, &go([54.0, 16.0]));
        field.order(&east, &go([10.0, 16.0]));
        let ticks = field.run_until(&[&west[..], &east[..]].concat(), Status::Done, 900);
        println!("{count} of {kind} each way through {lane}: {ticks} ticks");
        assert!(
            west.iter().all(|unit| field.at(*unit).x > 40.0)
                && east.iter().all(|unit| field.at(*unit).x < 24.0)
        );
    }
}

#[test]
fn an_idle_friend_in_a_pass_makes_way() {
    let mut field = pass(2);
    field.place("tank", BLUE, [30.0, 16.5], 1);
    let walker = field.place("tank", BLUE, [10.0, 10.0], 1);
    field.order(&walker, &go([54.0, 10.0]));
    field.run_until(&walker, Status::Done, 200);
}

#[test]
fn a_crowd_packs_round_its_goal_and_comes_to_rest() {
    let mut field = Field::open(2);
    let crowd =
        [field.place("marine", BLUE, [15.0, 24.0], 80), field.place("tank", BLUE, [15.0, 8.0], 20)].concat();
    field.order(&crowd, &go([75.0, 24.0]));
    field.run_until(&crowd, Status::Done, 320);
    field.run(8);
    for unit in crowd {
        assert!(field.at(unit).distance(Point::new(75.0, 24.0)) < 14.0);
        assert_eq!(field.arena.unit(unit).unwrap().velocity, Point::default());
    }
}

#[test]
fn sheep_and_buildings_cost_little_time() {
    let mut field = Field::open(3);
    field.place("barracks", BLUE, [30.0, 24.0], 1);
    for n in 0..24 {
        field.place("sheep", None, [42.0 + f64::from(n % 6) * 6.0, 18.0 + f64::from(n / 6) * 4.0], 1);
    }
    let walker = field.place("worker", BLUE, [5.0, 24.0], 1);
    field.order(&walker, &go([85.0, 24.0]));
    let straight = 160;
    field.run_until(&walker, Status::Done, straight * 11 / 10);
}

#[test]
fn a_walker_finds_its_way_out_of_a_bay_that_fog_hid() {
    let bay =
        |Cell { x, y }| (x == 50 && (8..40).contains(&y)) || ((y == 8 || y == 39) && (24..50).contains(&x));
    let mut field = Field::walled(3, (80, 48), true, bay);
    let walker = field.place("marine", BLUE, [5.0, 24.0], 1);
    field.order(&walker, &go([70.0, 24.0]));
    field.run_until(&walker, Status::Done, 600);
    assert!(field.at(walker[0]).distance(Point::new(70.0, 24.0)) < 0.1);
}

#[test]
fn a_goal_behind_a_wall_or_too_narrow_a_gap_has_no_route() {
    for lane in [0, 1] {
        let mut field = pass(lane);
        let walker = field.place("tank", BLUE, [10.0, 10.0], 1);
        field.order(&walker, &go([54.0, 16.0]));
        field.run_until(&walker, Status::Failed(Failure::NoRoute), 100);
    }
}

#[test]
fn a_pass_plugged_by_what_cannot_be_moved_is_reported() {
    let mut field =
        Field::walled(4, (64, 32), false, |Cell { x, y }| (26..38).contains(&x) && !(16..18).contains(&y));
    let plug = field.place("tank", BLUE, [30.0, 16.5], 1);
    field.order(&plug, &Task::SwitchMode { mode: Some(0) });
    field.run_until(&plug, Status::Done, 20);
    let walker = field.place("tank", BLUE, [10.0, 16.0], 1);
    field.order(&walker, &go([54.0, 16.0]));
    field.run_until(&walker, Status::Failed(Failure::Stuck), 500);
}

#[test]
fn a_group_keeps_to_its_route_and_its_hour() {
    let mut field =
        Field::walled(2, (96, 48), false, |Cell { x, y }| (40..50).contains(&x) && (10..30).contains(&y));
    let group = field.place("tank", BLUE, [10.0, 12.0], 8);
    let route = [[10.0, 12.0], [38.0, 34.0], [52.0, 34.0], [80.0, 12.0]].map(Point::from).to_vec();
    field.order(&group, &Task::Go { route, arrive_at: Some(400), stance: Stance::Press });
    for _ in 0..360 {
        field.step();
        for unit in &group {
            assert!(!(40.0..50.0).contains(&field.at(*unit).x) || field.at(*unit).y > 29.0);
            assert_eq!(field.status(*unit).filter(|status| *status != Status::Running), None);
        }
    }
    field.run_until(&group, Status::Done, 90);
}

#[test]
fn nonsense_is_refused_and_far_goals_do_not_hang() {
    let mut field = Field::open(3);
    let walker = field.place("marine", BLUE, [10.0, 10.0], 1);
    for task in
        [go([f64::NAN, 3.0]), go([1e300, 0.0]), Task::Hold { post: Point::default(), leash: f64::NAN }]
    {
        field.order(&walker, &task);
        field.run_until(&walker, Status::Failed(Failure::NotAllowed), 4);
    }
    field.order(&walker, &go([-1e9, 10.0]));
    field.run_until(&walker, Status::Failed(Failure::NoRoute), 60);
}
