//! The army fights by the rules that it is given. These are game 5's.

use fieldcraft_arena::Blueprint;
use fieldcraft_command::Doctrine;
use fieldcraft_game::{Footprint, Kind};

use super::*;

const HOME: Troop = (BLUE, 1, "town_centre", [14.0, 30.0]);
const THEIRS: Troop = (RED, 1, "barracks", [100.0, 30.0]);

fn field(is_wall: impl Fn(Cell) -> bool, troops: &[Troop]) -> Setup {
    let mut setup = setup(5, (120, 60), is_wall, troops);
    setup.fog = Some(false);
    setup
}

fn battle(troops: &[Troop]) -> Battle {
    Battle::new(&field(|_| false, troops), "fieldcraft")
}

#[test]
fn it_trains_what_counters_the_army_that_it_has_seen() {
    let trained = |enemy: &str| {
        let troops = [HOME, THEIRS, (BLUE, 3, "barracks", [14.0, 46.0]), (RED, 20, enemy, [108.0, 46.0])];
        let mut setup = field(|_| false, &troops);
        (setup.stock, setup.direct) = (Some(1500), true);
        let mut battle = Battle::new(&setup, "fieldcraft:desires.attack=0,desires.fortify=0");
        battle.play_to(450);
        (battle.count(BLUE, "spearman"), battle.count(BLUE, "archer"))
    };
    let ((spears, bows), (few_spears, many_bows)) = (trained("knight"), trained("griffin"));
    assert!(
        spears > bows && many_bows > few_spears,
        "{spears} and {bows}, then {few_spears} and {many_bows}"
    );
}

#[test]
fn healers_follow_the_army_and_stay_behind_it() {
    let mut battle = battle(&[
        HOME,
        THEIRS,
        (BLUE, 14, "swordsman", [26.0, 30.0]),
        (BLUE, 3, "healer", [32.0, 30.0]),
        (RED, 8, "swordsman", [88.0, 30.0]),
    ]);
    assert!(battle.play_until(900, |battle| battle.count(RED, "swordsman") <= 4), "{}", battle.journal());
    let front = |kind| battle.units(BLUE, kind).iter().map(|unit| unit.position.x).fold(0.0, f64::max);
    assert_eq!(battle.count(BLUE, "healer"), 3);
    assert!((1.0..15.0).contains(&(front("swordsman") - front("healer"))));
}

#[test]
fn fliers_go_over_a_wall_that_has_no_gap() {
    let setup = field(|cell| (55..60).contains(&cell.x), &[HOME, THEIRS, (BLUE, 6, "griffin", [26.0, 30.0])]);
    let mut battle = Battle::new(&setup, "fieldcraft");
    battle.play_to(1500);
    assert_eq!(battle.winner(), Some(BLUE), "{}", battle.journal());
}

#[test]
fn archers_keep_clear_of_a_fort_that_rams_then_break() {
    let fort = (RED, 1, "town_centre", [100.0, 30.0]);
    let mut battle = battle(&[(BLUE, 1, "barracks", [14.0, 30.0]), fort, (BLUE, 10, "archer", [26.0, 30.0])]);
    battle.play_to(600);
    assert!(!battle.has_decided("attack"), "{}", battle.journal());
    battle.place((BLUE, 4, "ram", [26.0, 36.0]));
    battle.play_to(2200);
    assert_eq!(battle.winner(), Some(BLUE), "{}", battle.journal());
}

#[test]
fn a_building_is_captured_where_that_is_quicker() {
    let mut blueprint = Blueprint::default();
    let hall = blueprint.rules().kind_named("town_centre").unwrap();
    blueprint.rules_mut().kinds[hall.0].hit_points *= 10;
    let mut setup = field(
        |_| false,
        &[HOME, (RED, 1, "town_centre", [100.0, 30.0]), (BLUE, 70, "swordsman", [40.0, 30.0])],
    );
    setup.blueprint = Some(blueprint.into());
    let mut battle = Battle::new(&setup, "fieldcraft:army.attack_odds=0.5");
    battle.play_to(1500);
    assert_eq!(battle.count(BLUE, "town_centre"), 2, "{}", battle.journal());
}

/// Gatherers at a wood by their town centre, and `raiders` sent at them.
fn raided(gatherers: Troop, raiders: Troop) -> Battle {
    let mut setup = field(|_| false, &[HOME, THEIRS, gatherers, raiders]);
    setup.pieces.as_mut().unwrap().push(Piece::new("tree", None, Point::new(24.0, 42.0), 6));
    let mut battle = Battle::new(&setup, "fieldcraft:motivations=off");
    battle.order_all_red(charge([22.0, 38.0]));
    battle
}

#[test]
fn villagers_garrison_against_a_raid_that_they_cannot_fight_and_come_out_after_it() {
    let mut battle = raided((BLUE, 10, "villager", [20.0, 38.0]), (RED, 9, "swordsman", [70.0, 38.0]));
    let inside = |battle: &Battle| {
        battle.0.arena().observe(BLUE).units.iter().filter(|unit| unit.inside.is_some()).count()
    };
    assert!(battle.play_until(400, |battle| inside(battle) >= 8), "{}", battle.journal());
    assert!(!battle.has_decided("militia"));
    let raiders: Vec<_> = battle.units(RED, "swordsman").iter().map(|unit| unit.id).collect();
    raiders.into_iter().for_each(|id| assert!(battle.0.arena_mut().remove(id)));
    assert!(battle.play_until(600, |battle| inside(battle) == 0));
}

#[test]
fn soldiers_leave_their_work_for_a_raid_and_go_back_to_it() {
    let mut battle = raided((BLUE, 10, "spearman", [20.0, 38.0]), (RED, 4, "spearman", [90.0, 38.0]));
    assert!(battle.play_until(700, |battle| battle.count(RED, "spearman") == 0), "{}", battle.journal());
    battle.assert_decided("call_up");
    let wood = battle.0.arena().stocks(BLUE)[1];
    assert!(battle.play_until(1300, |battle| battle.0.arena().stocks(BLUE)[1] >= wood + 120));
}

#[test]
fn riders_raid_gatherers_whom_the_enemys_army_has_left_alone() {
    let mut battle = battle(&[
        HOME,
        THEIRS,
        (BLUE, 4, "knight", [26.0, 30.0]),
        (RED, 30, "spearman", [100.0, 10.0]),
        (RED, 6, "villager", [84.0, 54.0]),
    ]);
    battle.play_to(900);
    battle.assert_decided("raid");
    assert_eq!((battle.count(RED, "villager"), battle.count(BLUE, "knight")), (0, 4), "{}", battle.journal());
}

#[test]
fn a_threatened_base_gets_a_tower_and_a_wall_with_a_door_at_its_chokepoint() {
    let mut blueprint = Blueprint::default();
    let (mut wall, villager) = (Kind::new("palisade"), blueprint.rules().kind_named("villager").unwrap());
    (wall.cost, wall.build_time, wall.hit_points, wall.made_by) = (vec![0, 10], 20, 500, vec![villager]);
    wall.footprint = Footprint::Rectangle { width: 1.0, height: 1.0 };
    blueprint.rules_mut().kinds.push(wall);
    let ridge = |cell: Cell| (40..46).contains(&cell.x) && !(26..35).contains(&cell.y);
    let mut setup = field(
        ridge,
        &[HOME, THEIRS, (BLUE, 6, "villager", [20.0, 36.0]), (RED, 12, "swordsman", [108.0, 46.0])],
    );
    (setup.blueprint, setup.stock) = (Some(blueprint.into()), Some(2000));
    let mut battle = Battle::new(&setup, "fieldcraft:desires.guns=0");
    battle.play_to(1500);
    let at_the_pass = |kind| {
        battle.units(BLUE, kind).iter().filter(|it| it.position.distance([41.0, 30.0].into()) < 12.0).count()
    };
    assert!(at_the_pass("tower") >= 1 && (4..9).contains(&at_the_pass("palisade")), "{}", battle.journal());
}

#[test]
fn where_the_engine_neither_kites_nor_focuses_fire_the_ai_does_it_by_orders() {
    let survivors = |blue: &str| {
        let troops = [HOME, THEIRS, (BLUE, 14, "archer", [60.0, 30.0]), (RED, 8, "swordsman", [85.0, 30.0])];
        let mut setup = field(|_| false, &troops);
        setup.direct = true;
        let mut battle = Battle::new(&setup, &format!("fieldcraft:motivations=off,{blue}"));
        battle
            .0
            .brain_mut(BLUE)
            .unwrap()
            .instruct(fieldcraft_command::Instruction::Hold { at: [60.0, 30.0].into(), units: None })
            .unwrap();
        battle.order_all_red(charge([40.0, 30.0]));
        battle.play_to(500);
        battle.count(BLUE, "archer") as i32 - battle.count(RED, "swordsman") as i32
    };
    let (skilled, plain) = (survivors("skirmish.kite=on"), survivors("skirmish.kite=off,skirmish.focus=off"));
    assert!(skilled >= plain + 3, "{skilled} against {plain}");
}

#[test]
fn the_forecast_learns_from_a_fight_that_went_otherwise() {
    // Red's soldiers stand and let archers shoot them, which no forecast from the rules would expect.
    let troops = [
        (BLUE, 12, "archer", [50.0, 30.0]),
        (RED, 12, "swordsman", [59.0, 30.0]),
        (RED, 5, "swordsman", [110.0, 50.0]),
    ];
    let mut setup = field(|_| false, &troops);
    setup.direct = true;
    let mut battle = Battle::new(&setup, "fieldcraft:motivations=off");
    battle
        .0
        .brain_mut(BLUE)
        .unwrap()
        .instruct(fieldcraft_command::Instruction::Hold { at: [50.0, 30.0].into(), units: None })
        .unwrap();
    battle.play_to(1);
    let seen = battle.0.arena().observe(BLUE);
    let ids = |side, kind| battle.units(side, kind).iter().map(|unit| unit.id).collect::<Vec<_>>();
    let (ours, theirs) = (ids(BLUE, "archer"), ids(RED, "swordsman"));
    let odds = |battle: &mut Battle| {
        battle.0.brain_mut(BLUE).unwrap().general_mut().unwrap().odds(&seen, &ours, &theirs)
    };
    let before = odds(&mut battle);
    battle.play_to(600);
    assert!(
        odds(&mut battle) > 1.1 * before,
        "{before} and then {}\n{}",
        odds(&mut battle),
        battle.journal()
    );
}

#[test]
fn no_setting_makes_it_panic_or_hang() {
    let settings = Doctrine::default().to_toml();
    let mut section = "";
    let keys: Vec<String> = (settings.lines())
        .filter_map(|line| {
            section = line.strip_prefix('[').map_or(section, |rest| rest.trim_end_matches(']'));
            let (name, _) =
                line.split_once(" = ").filter(|it| !section.is_empty() && it.1.parse::<f64>().is_ok())?;
            // More work is slower, as it should be.
            (!name.contains("work_") && !name.ends_with("_work")).then(|| format!("{section}.{name}"))
        })
        .collect();
    for round in 0..8 {
        let picks = keys
            .iter()
            .enumerate()
            .filter(|(index, _)| round < 2 || (index * 7 + index / 5) % 3 == round % 3);
        let values: Vec<_> =
            picks.map(|(_, key)| format!("{key}={}", if round % 2 == 0 { 0 } else { 10_000_000 })).collect();
        let troops = [
            HOME,
            THEIRS,
            (BLUE, 6, "villager", [20.0, 36.0]),
            (BLUE, 9, "archer", [30.0, 30.0]),
            (RED, 6, "knight", [70.0, 30.0]),
        ];
        let mut setup = field(|cell| cell.x == 45 && !(26..32).contains(&cell.y), &troops);
        (setup.fog, setup.stock, setup.direct) = (Some(round > 3), Some(500), round % 3 == 0);
        setup.pieces.as_mut().unwrap().push(Piece::new("tree", None, Point::new(24.0, 42.0), 6));
        let mut battle = Battle::new(&setup, &format!("fieldcraft:{}", values.join(",")));
        battle.order_all_red(charge([20.0, 30.0]));
        battle.play_to(200);
        assert_eq!(Match::resume(&battle.0.save()).unwrap().arena().tick(), 200);
    }
}
