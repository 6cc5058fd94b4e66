use fieldcraft_arena::Setup;
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::players::PlayerSpec;
use fieldcraft_raster::Cell;

use super::*;

const STAY_HOME: &str = "fieldcraft:desires.attack=0,desires.explore=0";

#[test]
fn under_cover_an_ambush_at_a_funnel_beats_a_force_that_wins_in_the_open() {
    let fight = |is_wall: fn(Cell) -> bool| {
        let troops = [
            (BLUE, 1, "control_centre", [14.0, 15.0]),
            (BLUE, 12, "tank", [38.0, 15.0]),
            (RED, 18, "tank", [88.0, 15.0]),
        ];
        let mut setup = setup(2, (100, 30), is_wall, &troops);
        setup.cover = true;
        let mut battle = Battle::new(&setup, STAY_HOME);
        battle.play_to(300);
        battle.order_red(|_| charge([14.0, 15.0]));
        battle.play_to(2000);
        battle
    };
    assert_eq!(fight(|_| false).winner(), Some(RED));
    let battle = fight(|cell| (44..52).contains(&cell.x) && !(14..17).contains(&cell.y));
    battle.assert_decided("ambush");
    assert_eq!(battle.winner(), Some(BLUE), "{}", battle.journal());
}

#[test]
fn a_team_that_meets_enemies_on_one_side_of_a_hill_is_sent_round_the_other() {
    let hill = |cell: Cell| (50..75).contains(&cell.x) && (25..65).contains(&cell.y);
    let troops = [(BLUE, 10, "tank", [6.0, 38.0]), (RED, 1, "control_centre", [112.0, 38.0])];
    let mut battle = Battle::new(&setup(2, (120, 90), hill, &troops), "fieldcraft");
    assert!(battle.play_until(400, |battle| battle.tanks(BLUE).iter().any(|tank| tank.position.x > 22.0)));
    battle.place((RED, 14, "tank", [62.0, 14.0]));
    assert!(battle.play_until(900, |battle| battle.tanks(BLUE).iter().any(|tank| tank.position.x > 62.0)));
    assert!(battle.tanks(BLUE).iter().all(|tank| tank.position.y > 45.0), "{}", battle.journal());
    battle.assert_decided("reroute");
    battle.play_to(1500);
    assert_eq!((battle.winner(), battle.tanks(BLUE).len()), (Some(BLUE), 10));
}

#[test]
fn a_held_pass_is_attacked_on_several_axes_or_gone_round() {
    let troops = [pass_guard(14), vec![(BLUE, 30, "tank", [15.0, 48.0])]].concat();
    let survivors = |blue: &str| {
        let mut setup = setup(2, (120, 96), three_passes, &troops);
        setup.time_limit = Some(3000);
        let mut battle = Battle::new(&setup, blue);
        battle.order_red(hold_posts);
        battle.play_to(3000);
        (battle.tanks(BLUE).len(), battle)
    };
    let ((with_terrain, battle), (head_on, _)) =
        (survivors("fieldcraft"), survivors("fieldcraft:terrain=off"));
    assert!(battle.has_decided("flank") || battle.has_decided("reroute"), "{}", battle.journal());
    assert_eq!(battle.winner(), Some(BLUE));
    assert!(with_terrain > head_on, "{with_terrain} against {head_on}\n{}", battle.journal());
}

#[test]
fn a_commander_that_is_too_weak_asks_for_more_and_gets_it() {
    let troops = [
        (BLUE, 1, "factory", [8.0, 8.0]),
        (BLUE, 5, "tank", [16.0, 20.0]),
        (RED, 1, "control_centre", [130.0, 20.0]),
    ];
    let mut setup = setup(3, (140, 40), |_| false, &troops);
    setup.fog = Some(false);
    let mut battle = Battle::new(&setup, "fieldcraft");
    assert!(battle.play_until(400, |battle| battle.tanks(BLUE).iter().any(|tank| tank.position.x > 50.0)));
    battle.place((RED, 8, "tank", [118.0, 20.0]));
    assert!(battle.play_until(600, |battle| battle.has_decided("halt")), "{}", battle.journal());
    battle.place((BLUE, 10, "tank", [16.0, 20.0]));
    battle.play_to(2000);
    battle.assert_decided("reinforce");
    assert_eq!(battle.winner(), Some(BLUE), "{}", battle.journal());
    assert!(battle.tanks(BLUE).len() >= 10);
}

#[test]
fn small_raids_on_two_bases_are_met_at_once() {
    let troops = [
        (BLUE, 1, "control_centre", [20.0, 10.0]),
        (BLUE, 1, "control_centre", [20.0, 80.0]),
        (BLUE, 18, "tank", [20.0, 45.0]),
        (RED, 2, "tank", [70.0, 10.0]),
        (RED, 2, "tank", [70.0, 80.0]),
    ];
    let mut battle = Battle::new(&setup(2, (90, 90), |_| false, &troops), STAY_HOME);
    battle.order_red(|unit| charge([20.0, unit.position.y]));
    battle.play_to(500);
    assert_eq!(battle.decisions("picket").len(), 2, "{}", battle.journal());
    assert_eq!((battle.winner(), battle.0.result().scores[1]), (Some(BLUE), 0));
}

#[test]
fn the_last_building_is_hunted_down_in_the_fog() {
    let troops = [
        (BLUE, 9, "tank", [8.0, 8.0]),
        (RED, 1, "control_centre", [30.0, 8.0]),
        (RED, 1, "academy", [8.0, 90.0]),
    ];
    let mut setup = setup(2, (96, 96), |cell| cell.y == 70 && cell.x < 60, &troops);
    setup.cover = true;
    let mut battle = Battle::new(&setup, "fieldcraft");
    battle.play_to(4000);
    assert!(battle.0.result().conquest, "{}", battle.journal());
}

#[test]
fn the_army_beats_each_baseline_and_resumes_mid_battle_to_the_same_end() {
    for (game, seed, baseline) in
        [(2, 2, "rush"), (2, 4, "turtle"), (2, 6, "kite"), (4, 1, "rush"), (4, 2, "kite")]
    {
        let players = ["fieldcraft", baseline].map(|name| PlayerSpec::parse(name).unwrap());
        let mut whole = Match::new(&Setup::new(game, seed), &players).unwrap();
        (0..250).for_each(|_| whole.step());
        let saved = whole.save();
        let result = whole.run();
        assert_eq!(result.winner.map(|team| team.0), Some(0), "{result}");
        assert_eq!(result.illegal_orders, [0, 0]);
        if baseline == "rush" {
            assert_eq!(Match::resume(&saved).unwrap().run(), result);
        }
    }
}
