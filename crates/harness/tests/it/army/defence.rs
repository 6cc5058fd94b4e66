use fieldcraft_command::Detail;

use super::*;

/// Twelve gatherers at a mine, and `raiders` sent at their depot.
fn raid_on_a_mine(blue: &str, raiders: Troop) -> Battle {
    let troops = [
        (BLUE, 1, "control_centre", [50.0, 30.0]),
        (BLUE, 12, "worker", [58.0, 30.0]),
        (RED, 1, "academy", [134.0, 6.0]),
        raiders,
    ];
    let mut setup = setup(3, (140, 60), |_| false, &troops);
    setup.fog = Some(false);
    setup.pieces.as_mut().unwrap().push(Piece::new("minerals", None, Point::new(62.0, 30.0), 2));
    let mut battle = Battle::new(&setup, blue);
    battle.order_all_red(charge([50.0, 30.0]));
    battle.play_to(220);
    battle
}

#[test]
fn the_supervisor_takes_gatherers_away_from_tanks_and_nobody_sends_them_to_fight() {
    let tanks = (RED, 8, "tank", [105.0, 30.0]);
    let [supervised, plain] = ["fieldcraft:motivations=off", "fieldcraft:motivations=off,supervisor=off"]
        .map(|blue| raid_on_a_mine(blue, tanks));
    supervised.assert_decided("evacuate");
    assert!(!supervised.has_decided("militia") && !plain.has_decided("militia"));
    let [saved, left] = [&supervised, &plain].map(|battle| battle.count(BLUE, "worker"));
    assert!(saved >= left + 4, "{saved} against {left}\n{}", supervised.journal());
}

#[test]
fn a_dug_in_gun_that_vanishes_at_the_edge_of_sight_is_known_to_be_dead() {
    // The gap from the depot to the tank is 13.75 cells, and the depot sees 14.
    let troops = [
        (BLUE, 1, "control_centre", [20.0, 20.0]),
        (RED, 1, "tank", [38.5, 20.0]),
        (RED, 1, "mechanisation_bay", [90.0, 20.0]),
    ];
    let mut battle = Battle::new(&setup(3, (100, 40), |_| false, &troops), "fieldcraft");
    let guns = |battle: &Battle| {
        let reading = battle.0.journal(BLUE).iter().rfind(|note| note.topic == "desire").unwrap();
        let Some(Detail::Desires(levels)) = reading.detail.as_ref().unwrap().parse() else {
            panic!("{reading}")
        };
        levels.into_iter().find(|(name, _)| name == "guns").unwrap().1
    };
    battle.order_red(|_| Task::SwitchMode { mode: Some(0) });
    battle.play_to(100);
    assert_eq!(guns(&battle), 1.0);
    let gun = battle.tanks(RED)[0].id;
    battle.0.arena_mut().remove(gun);
    battle.play_to(500);
    assert_eq!(guns(&battle), 0.7);
}

#[test]
fn an_attack_is_recalled_from_a_losing_race_only_if_it_can_be_home_in_time() {
    let is_recalled_from = |x: f64| {
        let troops = [
            (BLUE, 1, "control_centre", [20.0, 30.0]),
            (BLUE, 1, "control_centre", [20.0, 45.0]),
            (BLUE, 6, "tank", [40.0, 30.0]),
            (RED, 1, "control_centre", [380.0, 15.0]),
            (RED, 1, "control_centre", [380.0, 45.0]),
        ];
        let mut setup = setup(3, (400, 60), |_| false, &troops);
        setup.fog = Some(false);
        let mut battle = Battle::new(&setup, "fieldcraft");
        assert!(battle.play_until(3000, |battle| battle.tanks(BLUE).iter().all(|it| it.position.x > x)));
        battle.place((RED, 7, "tank", [8.0, 30.0]));
        battle.play_to(battle.0.arena().tick() + 150);
        battle.has_decided("withdraw")
    };
    assert_eq!([70.0, 300.0].map(is_recalled_from), [true, false]);
}
