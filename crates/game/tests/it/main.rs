//! The seam's arithmetic, checks and stored form.

mod town;

use fieldcraft_game::{Footprint, Kind, Observation, Order, Rules, Start};
use fieldcraft_raster::Point;
use serde_json::{Value, json};

const SAMPLE: &str = include_str!("../samples/seam-1.json");

fn part(name: &str) -> Value {
    serde_json::from_str::<Value>(SAMPLE).unwrap()[name].take()
}

#[test]
fn the_first_release_of_the_json_form_still_opens() {
    let start: Start = serde_json::from_value(part("start")).unwrap();
    assert_eq!(start.rules.check(), Ok(()));
    assert_eq!(start.rules.kinds[1].weapon.as_ref().unwrap().damage_rate(), 0.25);
    assert_eq!((start.ground.width(), start.ground.height()), (2, 1));

    let seen: Observation = serde_json::from_value(part("observation")).unwrap();
    assert_eq!((seen.tick, seen.units[0].position, seen.reports.len()), (7, Point::new(1.0, 0.0), 2));

    let orders: Vec<Order> = serde_json::from_value(part("orders")).unwrap();
    assert_eq!(serde_json::to_value(orders).unwrap(), part("orders"));
}

#[test]
fn a_fault_in_the_rules_names_its_kind() {
    for (field, value, cause) in [
        ("made_by", json!([2]), "it names kind 2, but there are only 2"),
        ("cost", json!([1, 2]), "its cost has 2 amounts for 1 resources"),
        ("speed", json!(-1), "speed is -1, but must be from 0 to 65536"),
        ("deposit", json!({"resource": 1}), "it names resource 1, but there are only 1"),
        ("weapon", json!({"min_damage": 2, "max_damage": 1}), "min_damage is greater than max_damage"),
        ("modes", json!([{"needs": [5]}]), "it names kind 5, but there are only 2"),
    ] {
        let mut rules = part("start")["rules"].take();
        rules["kinds"][1][field] = value;
        let error = serde_json::from_value::<Rules>(rules).unwrap().check().unwrap_err();
        assert_eq!(error.to_string(), format!("kind \"serf\": {cause}"));
    }
}

#[test]
fn rules_reach_their_limits_and_no_further() {
    let check = |kinds: usize, sight: f64| {
        let mut rules: Rules = serde_json::from_value(part("start")["rules"].take()).unwrap();
        rules.kinds.extend((2..kinds).map(|number| Kind::new(format!("kind {number}"))));
        rules.kinds[1].sight = sight;
        rules.check().map_err(|error| error.to_string())
    };
    assert_eq!(check(4096, 65_536.0), Ok(()));
    assert!(check(4097, 1.0).unwrap_err().contains("4096"));
    assert!(check(2, 65_537.0).unwrap_err().contains("65536"));
}

#[test]
fn the_gap_between_footprints_is_the_least_distance_between_their_edges() {
    let (disc, block) = (Footprint::Circle { radius: 1.0 }, Footprint::Rectangle { width: 4.0, height: 2.0 });
    let origin = Point::default();
    for (one, other, at, gap) in [
        (disc, disc, Point::new(3.0, 4.0), 3.0),
        (block, disc, Point::new(5.0, 0.5), 2.0),
        (block, disc, Point::new(-5.0, 5.0), 4.0),
        (block, block, Point::new(7.0, -6.0), 5.0),
        (block, block, Point::new(4.0, 1.0), 0.0),
        (block, block, Point::new(3.5, 0.0), -0.5),
    ] {
        assert_eq!((one.gap(origin, other, at), other.gap(at, one, origin)), (gap, gap), "{at}");
    }
}
