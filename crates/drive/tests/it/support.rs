//! Repair, healing, capture and garrisons, and fights between kinds that differ in armour and targets.

use fieldcraft_game::{Failure, Status, Task, UnitId};

use super::{BLUE, Field, RED, go};

/// Has a red `kind` hit `victim` for a while, and takes it away.
fn wound(field: &mut Field, victim: UnitId, kind: &str, ticks: u32) {
    let before = field.health(&[victim]);
    let attacker = field.place(kind, RED, field.at(victim).into(), 1);
    field.order(&attacker, &Task::Attack { target: victim });
    field.run(ticks);
    field.arena.remove(attacker[0]);
    assert!((1..before).contains(&field.health(&[victim])));
}

#[test]
fn a_damaged_house_is_mended_by_those_who_can() {
    let mut field = Field::town(|_| {});
    let target = field.place("house", BLUE, [40.0, 24.0], 1)[0];
    wound(&mut field, target, "ram", 30);
    let (villager, scout) =
        (field.place("villager", BLUE, [30.0, 24.0], 1), field.place("scout", BLUE, [30.0, 30.0], 1));
    field.order(&[villager[0], scout[0]], &Task::Repair { target });
    field.run_until(&scout, Status::Failed(Failure::NotAllowed), 3);
    field.run_until(&villager, Status::Done, 300);
    assert_eq!(field.health(&[target]), 450);
}

#[test]
fn a_healer_goes_to_whom_it_is_told_and_tends_those_near_unasked() {
    let mut field = Field::town(|_| {});
    let patients = [30.0, 38.0, 70.0].map(|x| field.place("swordsman", BLUE, [x, 10.0], 1)[0]);
    patients.iter().for_each(|&patient| wound(&mut field, patient, "archer", 30));
    let healer = field.place("healer", BLUE, [29.0, 12.0], 1);
    let whole = |field: &Field| patients.map(|it| field.health(&[it]) == 120);
    field.run(150);
    assert_eq!(whole(&field), [true, false, false]);
    field.order(&healer, &Task::Hold { post: [29.0, 12.0].into(), leash: 6.0 });
    field.run(150);
    assert_eq!(whole(&field), [true, true, false]);
    field.order(&healer, &Task::Heal { target: patients[2] });
    field.run_until(&healer, Status::Done, 250);
    assert_eq!(whole(&field), [true; 3]);
}

#[test]
fn a_building_is_captured_whole_and_then_takes_orders() {
    let mut field = Field::town(|_| {});
    field.arena.set_stock(BLUE, 500);
    let target = field.place("barracks", RED, [50.0, 24.0], 1)[0];
    let captors = field.place("swordsman", BLUE, [40.0, 24.0], 8);
    let archer = field.place("archer", BLUE, [42.0, 28.0], 1);
    field.order(&[captors.clone(), archer.clone()].concat(), &Task::Capture { target });
    field.run_until(&archer, Status::Failed(Failure::NotAllowed), 3);
    field.run_until(&captors, Status::Done, 520);
    assert_eq!(field.health(&[target]), 1200);
    field.order(&[target], &Task::Train { kind: field.kind("archer") });
    field.run_until(&[target], Status::Done, 100);
}

#[test]
fn a_garrison_fills_refuses_other_orders_and_empties() {
    let mut field = Field::town(|_| {});
    let host = field.place("tower", BLUE, [30.5, 24.5], 1)[0];
    let (guests, late) =
        (field.place("archer", BLUE, [25.0, 24.0], 5), field.place("archer", BLUE, [45.0, 24.0], 1));
    field.order(&[guests.clone(), late.clone()].concat(), &Task::Garrison { host });
    field.run_until(&guests, Status::Done, 40);
    field.run_until(&late, Status::Failed(Failure::NoRoom), 400);
    field.order(&guests[..1], &go([5.0, 5.0]));
    field.run_until(&guests[..1], Status::Failed(Failure::NotAllowed), 3);
    field.order(&guests, &Task::Ungarrison);
    field.run_until(&guests, Status::Done, 4);
    assert!(guests.iter().all(|&it| field.arena.unit(it).unwrap().inside.is_none()));
}

#[test]
fn a_tower_shoots_what_it_hurts_and_not_what_is_nearest() {
    let mut field = Field::town(|_| {});
    field.place("tower", BLUE, [40.5, 24.5], 1);
    let (ram, scout) = (field.place("ram", RED, [45.0, 24.0], 1), field.place("scout", RED, [50.0, 24.0], 1));
    field.run(40);
    assert_eq!(field.health(&ram), 320);
    assert!(field.health(&scout) < 80);
}

#[test]
fn a_march_fights_only_what_it_can_hit_and_razes_what_it_meets() {
    let mut field = Field::town(|rules| super::kind_mut(rules, "griffin").weapon = None);
    let house = field.place("house", RED, [50.0, 28.0], 1);
    let griffin = field.place("griffin", RED, [40.0, 22.0], 1);
    let army =
        [("ram", 20.0), ("spearman", 26.0)].map(|(kind, y)| field.place(kind, BLUE, [30.0, y], 2)).concat();
    field.order(&army[2..], &Task::Attack { target: griffin[0] });
    field.run_until(&army[2..], Status::Failed(Failure::NotAllowed), 3);
    field.order(&army, &go([70.0, 24.0]));
    field.run_until(&army, Status::Done, 330);
    assert_eq!((field.health(&house), field.health(&griffin)), (0, 190));
}

#[test]
fn a_march_goes_on_past_an_enemy_that_it_cannot_get_at() {
    let mut field = Field::town(|rules| rules.fog = false);
    for x in 0..64 {
        field.place("tree", None, [0.5 + 2.0 * f64::from(x), 6.5], 1);
    }
    field.place("villager", RED, [30.0, 2.0], 1);
    let walker = field.place("swordsman", BLUE, [20.0, 9.0], 1);
    field.order(&walker, &go([60.0, 9.0]));
    field.run_until(&walker, Status::Done, 260);
}
