use fieldcraft_raster::Point;
use fieldcraft_tactics::{Group, Orders, ResolvedOrders, TacticsError, Task};

use crate::fixtures::*;

const SAMPLE: &str = include_str!("../samples/orders-v1.toml");

fn resolve(field: &Field, text: &str) -> Result<ResolvedOrders, TacticsError> {
    Orders::from_toml(text)?.resolve(&field.ground(), &force(1), arms())
}

fn sketched(field: &Field, axis: Vec<Point>) -> Vec<Point> {
    let mut group = Group::new("only", 5, Task::Hold, at(90, 40));
    (group.at, group.axis) = (Some(at(10, 40)), axis);
    Orders::new(vec![group]).resolve(&field.ground(), &force(1), arms()).unwrap().groups.remove(0).points
}

#[test]
fn each_task_of_the_version_1_sample_gets_its_position_and_time() {
    let field = three_passes();
    let resolved = resolve(&field, SAMPLE).unwrap();
    assert!(resolved.is_feasible());
    resolved.groups.iter().for_each(|group| field.assert_walkable(&group.points));
    let [hammer, guns, picket, decoy, trap, reserve] = &resolved.groups[..] else { panic!("six groups") };
    assert!(crossings(&hammer.points, 50.0)[0] < 12.0);
    assert_eq!([hammer.arrive, guns.arrive, decoy.arrive, reserve.depart], [150.0, 150.0, 150.0, 0.0]);
    assert!(hammer.position.distance(at(85, 40)) > 12.0);
    assert!((7.0..=8.0).contains(&guns.position.distance(at(85, 40))));
    assert!((8.0..=12.0).contains(&decoy.position.distance(at(85, 40))));
    assert!(field.layers.sight().can_see(picket.position, at(50, 70)));
    assert!(!trap.posts.is_empty() && trap.posts.iter().all(|post| post.x < 50.0));
    assert_eq!(reserve.position, at(30, 40));
}

#[test]
fn if_the_north_pass_is_held_the_south_is_taken() {
    let hammer = resolve(&three_passes().with_enemy(at(55, 10)), SAMPLE).unwrap().groups.remove(0);
    assert_eq!(hammer.contingency, Some(0));
    assert!(crossings(&hammer.points, 50.0)[0] > 60.0);
}

#[test]
fn a_shaky_sketch_that_clips_the_ridge_means_the_pass_beside_it() {
    let (field, mut dice) = (three_passes(), Dice::new(5));
    for round in 0..30 {
        let row = [10, 40, 70][round % 3];
        let point =
            |x: i32| at(x + dice.roll(-4..5), row + (40 - row) * (x - 50).abs() / 40 + dice.roll(-7..8));
        let mut axis: Vec<Point> = (14..90).step_by(4).map(point).collect();
        if round % 2 == 1 {
            axis.reverse();
        }
        let points = sketched(&field, axis);
        field.assert_walkable(&points);
        let rows = crossings(&points, 49.7);
        assert!(rows.len() == 1 && (rows[0] - f64::from(row)).abs() < 5.0, "round {round}: {points:?}");
        let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        assert!(length < 112.0, "round {round}: the wobble was walked, {points:?}");
    }
}

#[test]
fn a_wide_hook_is_kept_and_a_slip_across_the_ridge_is_not() {
    let field = three_passes();
    let hook = sketched(&field, vec![at(12, 40), at(50, 40), at(70, 70), at(88, 45)]);
    assert!(hook.iter().any(|point| point.y > 62.0), "{hook:?}");
    let slip = sketched(&field, vec![at(40, 35), at(53, 24), at(44, 18), at(50, 10), at(80, 30)]);
    assert!(crossings(&slip, 49.7).iter().all(|&row| row < 12.0), "{slip:?}");
    assert!(crossings(&sketched(&field, vec![at(50, 70)]), 49.7)[0] > 60.0);
}

#[test]
fn errors_name_the_group_and_the_point() {
    let message =
        |from: &str, to: &str| resolve(&three_passes(), &SAMPLE.replace(from, to)).unwrap_err().to_string();
    assert!(
        message("supports = \"hammer\"", "supports = \"anvil\"")
            .starts_with("group \"guns\" names the group \"anvil\"")
    );
    assert!(
        message("group = \"hammer\"", "group = \"anvil\"")
            .starts_with("contingency 1 names the group \"anvil\"")
    );
    assert!(
        message("[58, 14]", "[58, 140]")
            .starts_with("group \"hammer\": the axis point (58, 140) is off the map")
    );
    assert!(message("version = 1", "version = 2").contains("version 2"));
    assert!(message("\"hold\"", "\"keep\"").starts_with("line 44: there is no task \"keep\""));
    assert!(message("\"trap\"", "\"Guns\"").starts_with("two groups are named"));
    for blank in ["\"\"", "\" \\t\""] {
        assert_eq!(message("\"trap\"", blank), "group 5 of 6 has an empty `name`");
    }
}

#[test]
fn an_objective_out_of_reach_and_an_hour_too_soon_are_answers() {
    let walled = resolve(&Field::new(&ridge(100, 80, 4, &[])), SAMPLE).unwrap();
    assert!(!walled.groups[0].reachable && walled.groups[0].reason.starts_with("No way"));
    let rushed = resolve(&three_passes(), &SAMPLE.replace("= 150", "= 20")).unwrap();
    assert_eq!(rushed.groups[0].missed_hour, Some(20.0));
    assert!(!rushed.is_feasible() && rushed.groups[0].arrive > 80.0);
}

#[test]
fn orders_survive_toml_json_and_a_windows_editor() {
    let orders = Orders::from_toml(SAMPLE).unwrap();
    assert_eq!(Orders::from_toml(&orders.to_toml()).unwrap(), orders);
    assert_eq!(serde_json::from_str::<Orders>(&serde_json::to_string(&orders).unwrap()).unwrap(), orders);
    let saved = format!("\u{feff}{}", SAMPLE.replace('\n', "  \r\n").replace("seize", "Seize"));
    assert_eq!(Orders::from_toml(&saved).unwrap(), orders);
}

#[test]
fn mutated_orders_never_panic() {
    let (field, mut dice) = (Field::new(&ridge(100, 80, 4, &[(8, 4)])), Dice::new(6));
    let pieces = ["nan", "-1", "1e308", "inf", "0", "99999", "\"\"", "[]", "\"guns\"", "79.4", "49"];
    let words: Vec<&str> = SAMPLE.split_inclusive([' ', '\n', '[', ']', ',']).collect();
    let mut resolved = 0;
    for _ in 0..600 {
        let mut words: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        let index = dice.roll(0..words.len() as i32) as usize;
        let last = words[index].pop().unwrap();
        words[index] = format!("{}{last}", pieces[dice.roll(0..pieces.len() as i32) as usize]);
        resolved += usize::from(resolve(&field, &words.concat()).is_ok());
    }
    assert!((1..600).contains(&resolved));
}
