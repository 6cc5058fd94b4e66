//! The host game shares command.

use fieldcraft_command::{General, Instruction, Scope};
use fieldcraft_game::{KindId, UnitId};

use super::*;

impl Battle {
    fn instruct(&mut self, instruction: Instruction) {
        self.0.brain_mut(BLUE).unwrap().instruct(instruction).unwrap();
    }

    fn kind(&self, name: &str) -> KindId {
        self.0.arena().rules().kind_named(name).unwrap()
    }

    fn positions(&self, kind: &str) -> Vec<Point> {
        self.units(BLUE, kind).iter().map(|unit| unit.position).collect()
    }

    fn near(&self, kind: &str, at: [f64; 2], distance: f64) -> usize {
        self.positions(kind).iter().filter(|position| position.distance(at.into()) <= distance).count()
    }
}

/// A base with a mine on each side, some tanks, and an enemy far off.
fn base(blue: &str) -> Battle {
    let troops = [
        (BLUE, 1, "control_centre", [30.0, 30.0]),
        (BLUE, 6, "worker", [30.0, 38.0]),
        (BLUE, 6, "tank", [44.0, 50.0]),
        (RED, 1, "control_centre", [150.0, 30.0]),
        (RED, 1, "academy", [150.0, 70.0]),
    ];
    let mut setup = setup(3, (160, 80), |_| false, &troops);
    (setup.fog, setup.stock) = (Some(false), Some(1000));
    let mines = [[18.0, 30.0], [42.0, 30.0]].map(|at| Piece::new("minerals", None, at.into(), 3));
    setup.pieces.as_mut().unwrap().extend(mines);
    Battle::new(&setup, blue)
}

const PEACEFUL: &str = "fieldcraft:desires.attack=0";

#[test]
fn reserved_units_get_no_orders_until_they_are_given_back() {
    let mut battle = base("fieldcraft");
    let units: Vec<UnitId> = battle.tanks(BLUE).iter().map(|tank| tank.id).collect();
    let before = battle.positions("tank");
    battle.instruct(Instruction::ReserveUnits { units: units.clone() });
    battle.play_to(200);
    assert_eq!(battle.positions("tank"), before);
    battle.instruct(Instruction::ReleaseUnits { units });
    battle.play_to(400);
    assert_eq!(battle.near("tank", [44.0, 50.0], 10.0), 0);
}

#[test]
fn reserved_stock_is_never_spent_until_it_is_given_back() {
    let mut battle = base(PEACEFUL);
    battle.instruct(Instruction::ReserveStock { amounts: vec![900] });
    let stock = |battle: &Battle| battle.0.arena().stocks(BLUE)[0];
    assert!(!battle.play_until(900, |battle| stock(battle) < 900));
    assert!(battle.count(BLUE, "worker") > 6);
    battle.instruct(Instruction::ReserveStock { amounts: Vec::new() });
    assert!(battle.play_until(1500, |battle| stock(battle) < 500));
}

#[test]
fn a_goal_is_reached_and_a_forbidden_kind_waits_until_it_is_allowed() {
    let mut battle = base(PEACEFUL);
    let [marine, barracks] = ["marine", "barracks"].map(|name| battle.kind(name));
    battle.instruct(Instruction::ForbidKinds { kinds: vec![barracks] });
    battle.instruct(Instruction::Goal { units: vec![(marine, 3)], upgrades: Vec::new() });
    assert!(!battle.play_until(600, |battle| battle.count(BLUE, "barracks") > 0));
    battle.instruct(Instruction::AllowKinds { kinds: vec![barracks] });
    assert!(battle.play_until(1800, |battle| battle.count(BLUE, "marine") >= 3), "{}", battle.journal());
}

#[test]
fn nobody_gathers_builds_or_marches_in_a_forbidden_area() {
    let mut battle = base("fieldcraft");
    let areas = [([16.0, 30.0], 8.0), ([95.0, 38.0], 22.0)];
    areas.iter().for_each(|&(at, radius)| battle.instruct(Instruction::ForbidArea { at: at.into(), radius }));
    let trespasses = |battle: &Battle| {
        let mut ours = battle.0.arena().units().filter(|unit| unit.owner == Some(BLUE));
        ours.any(|unit| areas.iter().any(|&(at, radius)| unit.position.distance(at.into()) < 0.7 * radius))
    };
    assert!(!battle.play_until(700, trespasses), "{}", battle.journal());
    assert!(battle.tanks(BLUE).iter().any(|tank| tank.position.x > 120.0), "{}", battle.journal());
}

#[test]
fn an_attack_is_there_by_its_tick_and_not_long_before() {
    let mut battle = base(PEACEFUL);
    battle.instruct(Instruction::Attack { at: [150.0, 70.0].into(), by: Some(700), units: Some(4) });
    assert!(
        battle.play_until(700, |battle| battle.near("tank", [150.0, 70.0], 20.0) == 4),
        "{}",
        battle.journal()
    );
    assert!(battle.0.arena().tick() > 450);
    assert!(battle.play_until(1200, |battle| battle.has_decided("succeed")), "{}", battle.journal());
    assert_eq!((battle.count(RED, "academy"), battle.count(RED, "control_centre")), (0, 1));
}

#[test]
fn a_hold_is_kept_up_through_losses_and_a_save_until_it_is_called_off() {
    let (mut battle, at) = (base(PEACEFUL), [90.0, 12.0]);
    battle.instruct(Instruction::Hold { at: at.into(), units: Some(2) });
    battle.play_to(300);
    let lost = battle.tanks(BLUE).iter().find(|tank| tank.position.x > 80.0).unwrap().id;
    battle.0.arena_mut().remove(lost);
    // As another build would open it: with no cache.
    let general = battle.0.brain_mut(BLUE).unwrap().general_mut().unwrap();
    let mut saved = serde_json::to_value(&*general).unwrap();
    saved["cache"].take();
    *general = serde_json::from_value::<General>(saved).unwrap();
    battle.play_to(700);
    assert_eq!(battle.near("tank", at, 10.0), 2, "{}", battle.journal());
    battle.instruct(Instruction::CallOff { at: None });
    battle.play_to(1000);
    assert_eq!(battle.near("tank", at, 20.0), 0);
}

#[test]
fn it_can_run_only_the_economy_or_only_the_army() {
    for (scope, moves, stays) in [(Scope::Economy, "worker", "tank"), (Scope::Army, "tank", "worker")] {
        let mut battle = base("fieldcraft");
        battle.instruct(Instruction::Run { scope });
        let before = [moves, stays].map(|kind| battle.positions(kind));
        battle.play_to(120);
        assert!(battle.positions(moves) != before[0] && battle.positions(stays) == before[1], "{scope:?}");
        assert_eq!(battle.0.arena().stocks(BLUE)[0] == 1000, scope == Scope::Army);
    }
}

#[test]
fn the_difficulty_changes_in_mid_game() {
    let workers = |level: &str| {
        let mut battle = base("easy:desires.attack=0");
        battle.play_to(100);
        battle.instruct(Instruction::Difficulty { level: level.into() });
        battle.play_to(500);
        battle.count(BLUE, "worker")
    };
    assert!(workers("Hard") >= workers("easy") + 3);
}

#[test]
fn an_instruction_that_does_not_fit_is_refused_and_changes_nothing() {
    let mut battle = base("fieldcraft");
    let before = battle.0.save();
    for (json, cause) in [
        (r#"{"do": "reserve_stock", "amounts": [1, 2]}"#, "2 amounts for 1"),
        (r#"{"do": "forbid_kinds", "kinds": [0, 99]}"#, "no kind 99"),
        (r#"{"do": "goal", "upgrades": [99]}"#, "no upgrade 99"),
        (r#"{"do": "forbid_area", "at": [5, 5], "radius": -1}"#, "radius"),
        (r#"{"do": "attack", "at": [500, 5]}"#, "off the map"),
        (r#"{"do": "hold", "at": [5, 5], "units": 0}"#, "no units"),
        (r#"{"do": "difficulty", "level": "brutal"}"#, "easy"),
    ] {
        let error =
            battle.0.brain_mut(BLUE).unwrap().instruct(serde_json::from_str(json).unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(battle.0.save() == before);
}
