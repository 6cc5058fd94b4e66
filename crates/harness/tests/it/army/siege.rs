//! Taking a town, under game 5's rules with a few changes.

use fieldcraft_arena::Blueprint;
use fieldcraft_game::{Action, Kind};

use super::*;

const HOME: Troop = (BLUE, 1, "town_centre", [14.0, 30.0]);
const CENTRE: Troop = (RED, 1, "town_centre", [100.0, 30.0]);

fn town(troops: &[Troop], change: impl Fn(&mut Kind)) -> Setup {
    let (mut setup, mut blueprint) = (setup(5, (130, 60), |_| false, troops), Blueprint::default());
    blueprint.rules_mut().kinds.iter_mut().for_each(change);
    (setup.blueprint, setup.fog) = (Some(blueprint.into()), Some(false));
    setup
}

fn decay_all_but_centres(kind: &mut Kind) {
    let decays = kind.territory == 0.0;
    kind.capture_points.iter_mut().filter(|_| decays).for_each(|points| points.decay = 3.0);
}

impl Battle {
    fn blue_doing(&self, fits: impl Fn(&Action) -> bool) -> usize {
        let blue = self.0.arena().units().filter(|unit| unit.owner == Some(BLUE));
        blue.filter(|unit| unit.activity.as_ref().is_some_and(|it| fits(&it.action))).count()
    }
}

#[test]
fn an_army_passes_by_what_will_fall_with_the_town_centre() {
    let troops = [
        HOME,
        CENTRE,
        (RED, 1, "barracks", [72.0, 24.0]),
        (RED, 1, "barracks", [80.0, 38.0]),
        (BLUE, 20, "swordsman", [30.0, 30.0]),
        (BLUE, 4, "ram", [30.0, 40.0]),
    ];
    let barracks_left = |change: fn(&mut Kind)| {
        let mut battle = Battle::new(&town(&troops, change), "fieldcraft");
        assert!(battle.play_until(3000, |it| it.count(RED, "town_centre") == 0), "{}", battle.journal());
        let left = battle.count(RED, "barracks");
        battle.play_to(4000);
        assert_eq!(battle.winner(), Some(BLUE));
        left
    };
    assert_eq!([barracks_left(decay_all_but_centres), barracks_left(|_| {})], [2, 0]);
}

#[test]
fn a_capture_that_a_hidden_garrison_makes_good_is_given_up_for_razing() {
    let is_captured = |guests: u32| {
        let troops =
            [HOME, CENTRE, (RED, guests, "villager", [106.0, 30.0]), (BLUE, 40, "swordsman", [40.0, 30.0])];
        let setup = town(&troops, |kind| {
            if kind.name == "town_centre" {
                (kind.hit_points, kind.weapon) = (4 * kind.hit_points, None);
                let points = kind.capture_points.as_mut().unwrap();
                (points.points, points.garrison_regeneration, points.wounded) = (600.0, 0.8, 1.0);
            }
        });
        let mut battle = Battle::new(&setup, "fieldcraft:forecast.manned_share=0.2");
        let host = battle.units(RED, "town_centre")[0].id;
        battle.order_all_red(Task::Garrison { host });
        let is_capturing = |it: &Battle| it.blue_doing(|action| matches!(action, Action::Capture { .. })) > 5;
        assert!(battle.play_until(1000, is_capturing), "{}", battle.journal());
        assert!(battle.play_until(3000, |it| it.count(RED, "town_centre") == 0), "{}", battle.journal());
        battle.count(BLUE, "town_centre") == 2
    };
    assert_eq!([1, 15].map(is_captured), [true, false]);
}

#[test]
fn soldiers_who_cannot_dent_a_fort_come_under_its_fire_no_sooner_than_the_rams() {
    let troops = [HOME, CENTRE, (BLUE, 12, "archer", [40.0, 30.0]), (BLUE, 3, "ram", [36.0, 30.0])];
    let slow_rams = |kind: &mut Kind| kind.speed *= if kind.name == "ram" { 0.5 } else { 1.0 };
    let mut battle = Battle::new(&town(&troops, slow_rams), "fieldcraft");
    let front =
        |battle: &Battle, kind| battle.units(BLUE, kind).iter().map(|it| it.position.x).fold(0.0, f64::max);
    assert!(battle.play_until(2000, |it| front(it, "ram") > 90.0), "{}", battle.journal());
    assert!(front(&battle, "archer") < 90.0 && battle.count(BLUE, "archer") == 12);
    battle.play_to(3000);
    assert_eq!(battle.winner(), Some(BLUE));
}

#[test]
fn a_grown_economy_sends_for_siege_before_it_has_seen_a_building() {
    let troops = [
        HOME,
        CENTRE,
        (BLUE, 1, "workshop", [14.0, 44.0]),
        (BLUE, 8, "house", [30.0, 50.0]),
        (BLUE, 6, "villager", [20.0, 36.0]),
        (BLUE, 6, "archer", [24.0, 30.0]),
    ];
    let mut setup = town(&troops, |kind| kind.hit_points *= if kind.name == "town_centre" { 4 } else { 1 });
    (setup.fog, setup.stock) = (Some(true), Some(3000));
    let has_rams = |effort: f64| {
        let doctrine = format!("fieldcraft:desires.explore=0,desires.fortify=0,economy.effort={effort}");
        Battle::new(&setup, &doctrine).play_until(500, |it| it.count(BLUE, "ram") > 0)
    };
    assert_eq!([0.05, 1.0].map(has_rams), [true, false]);
}

#[test]
fn an_army_in_the_enemys_home_stops_fearing_soldiers_that_never_came() {
    let troops = [(BLUE, 1, "barracks", [14.0, 30.0]), CENTRE, (BLUE, 30, "swordsman", [88.0, 30.0])];
    let odds_after_a_stay = |doctrine: &str| {
        let mut setup = town(&troops, |kind| {
            if kind.name == "town_centre" {
                (kind.hit_points, kind.weapon, kind.capture_points) = (1_000_000, None, None);
            }
        });
        setup.fog = Some(true);
        let mut battle = Battle::new(&setup, &format!("fieldcraft:army.attack_odds=6,{doctrine}"));
        let hold = fieldcraft_command::Instruction::Hold { at: [92.0, 30.0].into(), units: Some(14) };
        battle.0.brain_mut(BLUE).unwrap().instruct(hold).unwrap();
        battle.play_to(500);
        battle.has_decided("attack")
    };
    assert_eq!(
        ["forecast.census_beats=4", "forecast.census_beats=100"].map(odds_after_a_stay),
        [true, false]
    );
}

#[test]
fn a_cart_that_takes_loads_is_not_sent_to_scout() {
    let troops = [HOME, CENTRE, (BLUE, 1, "healer", [20.0, 36.0])];
    let scouts = |is_depot: bool| {
        let mut setup = town(&troops, |kind| {
            if kind.name == "healer" {
                (kind.healing, kind.depot) = (None, is_depot);
            }
        });
        setup.fog = Some(true);
        let mut battle = Battle::new(&setup, "fieldcraft");
        battle.play_to(100);
        battle.has_decided("scout")
    };
    assert_eq!([false, true].map(scouts), [true, false]);
}
