//! Crews, maker fates, queues, room, needs and limits.

use fieldcraft_game::{Failure, Limit, MakerFate, Need, Status, Task, UpgradeId};

use super::{BLUE, Field, kind_mut};

fn build(field: &Field, name: &str, site: [f64; 2]) -> Task {
    Task::Build { kind: field.kind(name), site: site.into() }
}

#[test]
fn builders_with_the_same_order_pay_once_and_work_together() {
    for friends_pass in [true, false] {
        let mut field = Field::town(|rules| rules.friends_pass = friends_pass);
        field.arena.set_stock(BLUE, 500);
        let crew = field.place("villager", BLUE, [24.0, 24.0], 6);
        field.order(&crew, &build(&field, "barracks", [24.0, 24.0]));
        // One builder takes 400 ticks.
        field.run_until(&crew, Status::Done, 190);
        assert_eq!((field.all("barracks").len(), field.arena.stocks(BLUE)[1]), (1, 320));
    }
}

#[test]
fn a_site_that_was_left_is_finished_by_a_repair_order() {
    let mut field = Field::town(|_| {});
    field.arena.set_stock(BLUE, 500);
    let villagers = field.place("villager", BLUE, [18.0, 24.0], 2);
    field.order(&villagers[..1], &build(&field, "house", [24.0, 24.0]));
    field.run_until(&villagers[..1], Status::Paid, 40);
    field.order(&villagers[..1], &Task::Stop);
    field.run(200);
    let target = field.all("house")[0];
    assert!(field.arena.unit(target).unwrap().progress < 0.1);
    field.order(&villagers[1..], &Task::Repair { target });
    field.run_until(&villagers[1..], Status::Done, 190);
    assert!(!field.arena.unit(target).unwrap().unfinished);
}

#[test]
fn a_maker_that_is_freed_or_used_up_is_done_once_it_has_begun() {
    for (fate, friends_pass) in
        [(MakerFate::Freed, true), (MakerFate::Freed, false), (MakerFate::UsedUp, false)]
    {
        let mut field = Field::town(|rules| {
            rules.friends_pass = friends_pass;
            let house = kind_mut(rules, "house");
            (house.maker, house.crew) = (fate, None);
        });
        field.arena.set_stock(BLUE, 500);
        let villager = field.place("villager", BLUE, [24.0, 24.0], 1);
        field.order(&villager, &build(&field, "house", [24.0, 24.0]));
        field.run_until(&villager, Status::Done, 20);
        assert!(field.arena.unit(field.all("house")[0]).unwrap().unfinished);
        assert_eq!(field.arena.unit(villager[0]).is_some(), fate == MakerFate::Freed);
    }
}

#[test]
fn a_queue_is_done_with_its_last_unit_and_a_full_town_has_no_room() {
    let mut field = Field::town(|_| {});
    field.arena.set_stock(BLUE, 5000);
    let (centre, kind) = (&field.all("town_centre")[..1], field.kind("villager"));
    field.place("villager", BLUE, [24.0, 24.0], 16);
    field.order(centre, &Task::TrainMany { kind, count: 3 });
    assert!(field.run_until(centre, Status::Done, 200) >= 3 * 64);
    field.order(centre, &Task::TrainMany { kind, count: 2 });
    assert!(field.run_until(centre, Status::Failed(Failure::NoRoom), 400) > 64);
    field.order(centre, &Task::TrainMany { kind, count: 2 });
    field.run(20);
    field.place("house", BLUE, [10.0, 10.0], 1);
    field.run_until(centre, Status::Done, 140);
    assert_eq!(field.all("villager").len(), 21);
}

#[test]
fn two_orders_of_one_tick_share_neither_room_nor_a_limit_nor_a_choice() {
    let mut field = Field::town(|rules| {
        kind_mut(rules, "archer").limit = Some(Limit::new(1));
        rules.upgrades[2].requires = vec![Need::Without(UpgradeId(3))];
        rules.upgrades[3].requires = vec![Need::Without(UpgradeId(2))];
    });
    field.arena.set_stock(BLUE, 5000);
    field.place("villager", BLUE, [40.0, 24.0], 18);
    let barracks = [8.0, 16.0, 32.0, 40.0].map(|y| field.place("barracks", BLUE, [24.0, y], 1)[0]);
    let schools =
        [("storehouse", 8.0), ("granary", 40.0)].map(|(kind, y)| field.place(kind, BLUE, [10.0, y], 1)[0]);
    field.order(&barracks[..2], &Task::Train { kind: field.kind("archer") });
    field.order(&barracks[2..], &Task::Train { kind: field.kind("spearman") });
    field.order(&schools[..1], &Task::Research { upgrade: UpgradeId(2) });
    field.order(&schools[1..], &Task::Research { upgrade: UpgradeId(3) });
    field.run(400);
    let [refused, full] = [Failure::NotAllowed, Failure::NoRoom].map(|it| Some(Status::Failed(it)));
    assert_eq!(barracks.map(|it| field.status(it)), [Some(Status::Done), refused, Some(Status::Done), full]);
    assert_eq!(schools.map(|it| field.status(it)), [Some(Status::Done), refused]);
}

#[test]
fn needs_territory_and_spacing_are_heeded() {
    let mut field = Field::town(|_| {});
    field.arena.set_stock(BLUE, 5000);
    field.place("tower", BLUE, [50.5, 30.5], 1);
    let villager = field.place("villager", BLUE, [50.0, 24.0], 1);
    let centre = field.all("town_centre")[0];
    let cases = [
        (villager[0], build(&field, "forge", [46.5, 24.5]), Failure::NotAllowed),
        (villager[0], build(&field, "house", [56.0, 24.0]), Failure::SiteBlocked),
        (villager[0], build(&field, "tower", [48.5, 26.5]), Failure::SiteBlocked),
        (centre, Task::Research { upgrade: UpgradeId(0) }, Failure::NotAllowed),
        (centre, Task::TrainMany { kind: field.kind("villager"), count: 6 }, Failure::NotAllowed),
        (centre, Task::TrainMany { kind: field.kind("villager"), count: 0 }, Failure::NotAllowed),
    ];
    for (unit, task, failure) in cases {
        field.order(&[unit], &task);
        field.run_until(&[unit], Status::Failed(failure), 40);
    }
    assert_eq!(field.arena.stocks(BLUE), [5000; 4]);
}
