use fieldcraft_game::{Action, Activity, Ground, KindId, Step, UnitId};
use fieldcraft_raster::{Cell, Point};
use serde_json::{Value, json};

use crate::{GAME, turns};

const DIGGER: UnitId = UnitId(5_000_000_000);

#[test]
fn rules_come_from_the_flags_and_ranges_become_gaps() {
    let start = turns(GAME).unwrap()[0].start();
    let [ore, hall, digger] = &start.rules.kinds[..] else { panic!("three kinds") };
    assert!(ore.deposit.is_some() && hall.depot && hall.is_building() && hall.weapon.is_none());
    let weapon = digger.weapon.as_ref().unwrap();
    assert_eq!((weapon.range, weapon.delay, weapon.max_damage), (1.0, 4, 3));
    assert_eq!((digger.speed, digger.sight, &digger.made_by[..]), (0.125, 1.0, &[KindId(1)][..]));
    assert_eq!(digger.gathering.as_ref().map(|it| (it.load_time, it.unload_time)), Some((16, 6)));
    assert_eq!((start.ground[Cell::new(3, 1)], start.rules.time_limit), (Ground::Wall, Some(3000)));
}

#[test]
fn running_production_is_taken_off_the_stock_and_actions_show_their_end() {
    let turns = turns(GAME).unwrap();
    let seen = turns[1].observation();
    assert_eq!(seen.stock, [3]);
    let step = Activity::new(Action::Move { to: Point::new(2.0, 0.0) }, 0, Some(8));
    assert_eq!(seen.unit(UnitId(3)).unwrap().activity, Some(step));
}

#[test]
fn a_second_game_on_the_connection_has_fog_and_knows_the_start() {
    let turns = turns(GAME).unwrap();
    assert!(turns[1].follows(&turns[0]) && !turns[2].follows(&turns[1]));
    assert!(!turns[0].start().rules.fog && turns[2].start().rules.fog);
    assert!(turns[2].start().disclosed.iter().any(|unit| unit.id == UnitId(4)));
}

#[test]
fn steps_become_directions_and_cells() {
    let turn = &turns(GAME).unwrap()[1];
    let cases = [
        (Action::Move { to: Point::new(2.0, 0.0) }, json!({"type": 1, "parameter": 1})),
        (Action::Gather { deposit: UnitId(1) }, json!({"type": 2, "parameter": 3})),
        (Action::Unload { depot: UnitId(2) }, json!({"type": 3, "parameter": 2})),
        (
            Action::Produce { kind: KindId(1), at: Some(Point::new(2.0, 0.0)) },
            json!({"type": 4, "parameter": 1, "unitType": "Hall"}),
        ),
        (Action::Attack { target: UnitId(3) }, json!({"type": 5, "x": 3, "y": 0})),
        (Action::Stop, json!({"type": 0, "parameter": 1})),
    ];
    for (action, expected) in cases {
        // The hall is busy, so its step is left out.
        let reply = turn.reply(&[Step::new(DIGGER, action), Step::new(UnitId(2), Action::Stop)]);
        let reply: Value = serde_json::from_str(&reply).unwrap();
        assert_eq!(reply, json!([{"unitID": DIGGER, "unitAction": expected}]));
    }
}

#[test]
fn line_ends_blank_lines_and_a_byte_order_mark_change_nothing() {
    let seen =
        |text: &str| turns(text).unwrap().iter().map(|it| it.observation().clone()).collect::<Vec<_>>();
    assert_eq!(seen(&format!("\u{feff}{}", GAME.replace('\n', " \r\n\r\n"))), seen(GAME));
}

const MAP: &str = r#""width": 6, "height": 2, "terrain": "000000000100", "#;

fn assert_told_alike(game: &str) {
    assert_ne!(game, GAME);
    assert_eq!(format!("{:?}", turns(game).unwrap()), format!("{:?}", turns(GAME).unwrap()));
}

#[test]
fn terrain_may_come_in_runs() {
    assert_told_alike(&GAME.replace("000000000100", "A9BA2"));
}

#[test]
fn the_map_may_come_only_before_each_game() {
    let mut lines: Vec<String> = GAME.lines().map(str::to_owned).collect();
    for index in 1..lines.len() {
        if lines[index - 1].starts_with("getAction") {
            lines[index] = lines[index].replace(MAP, "");
        }
    }
    assert_told_alike(&lines.join("\n"));

    let second_analysis = lines.iter().rposition(|line| line.starts_with("preGameAnalysis")).unwrap();
    lines.drain(second_analysis..second_analysis + 2);
    let error = turns(&lines.join("\n")).unwrap_err().to_string();
    assert!(error.starts_with("line 12: no state of this game has had a map"), "{error}");
}
