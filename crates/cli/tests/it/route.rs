//! `fieldcraft route`

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::fieldcraft;

/// Two rooms joined by a door one cell wide, and a closed room to their east.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let map = "type octile\nheight 3\nwidth 9\nmap\n...@...@.\n...@...@.\n.......@.\n";
    std::fs::write(folder.path().join("a.map"), map).unwrap();
    let lines =
        ["0 0 2 0", "3 0 2 0", "0 0 8 0", "0 0 9 0", "4 0 4 2"].map(|ends| format!("0 a.map 9 3 {ends} 2\n"));
    std::fs::write(folder.path().join("a.scen"), format!("version 1\n{}", lines.concat())).unwrap();
    folder
}

fn answers(folder: &TempDir, arguments: &str, status: i32) -> Vec<Value> {
    let run = fieldcraft().current_dir(folder).args(["route", "--json"]).args(arguments.split(' ')).assert();
    let stdout = String::from_utf8(run.code(status).get_output().stdout.clone()).unwrap();
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_route_bends_round_the_door_posts() {
    let answer = &answers(&folder(), "a.map --from 0,0 --to 6,0", 0)[0];
    assert_eq!(answer["points"], json!([[0.0, 0.0], [2.5, 1.5], [3.5, 1.5], [6.0, 0.0]]));
    assert!((answer["length"].as_f64().unwrap() - 1.0 - 2.0 * 8.5_f64.sqrt()).abs() < 1e-9);
}

#[test]
fn no_route_is_status_1_unless_nearest_or_a_link_helps() {
    let folder = folder();
    assert_eq!(answers(&folder, "a.map --from 1,1 --to 5,1 --radius 0.6", 1)[0]["found"], false);
    assert_eq!(answers(&folder, "a.map --from 0,0 --to 8,0 --one-way 8,0:1,0", 1)[0]["found"], false);
    let short = &answers(&folder, "a.map --from 5,0 --to 8,0 --nearest", 0)[0];
    assert_eq!((&short["points"][1], &short["stops_short"]), (&json!([6.0, 0.0]), &json!(true)));
    let linked = &answers(&folder, "a.map --from 0,0 --to 8,0 --link 8,1:1,0:4", 0)[0];
    assert_eq!(linked["jumps"], json!([{"leg": 1, "link": 0, "cost": 4.0}]));
}

#[test]
fn scenarios_go_on_past_blocked_ends() {
    let lines = answers(&folder(), "a.map --scenarios a.scen --timings", 0);
    let found: Vec<_> = lines[..5].iter().map(|line| line["found"] == true).collect();
    assert_eq!(found, [true, false, false, false, true]);
    assert_eq!(lines[1]["reason"], "the start (3, 0) is in a wall");
    assert!(lines[..5].iter().all(|line| line["query_us"].is_f64()));
    assert!(lines[5]["timings_ms"]["setup"].is_f64());
}

#[test]
fn a_cautious_route_avoids_the_fire_that_the_drawn_alternative_crosses() {
    let folder = folder();
    std::fs::write(folder.path().join("e.json"), r#"[{"at": [84, 38], "sight": 40, "range": 20}]"#).unwrap();
    let trip = "three-passes --from 12,40 --to 116,40";
    let answer = answers(&folder, &format!("{trip} --enemy 84,38 --output r.svg"), 0);
    assert_eq!(answer, answers(&folder, &format!("{trip} --enemies e.json"), 0));
    let direct = &answer[0]["alternatives"][0];
    assert_eq!((&answer[0]["under_fire"], &direct["length"]), (&json!(0.0), &json!(104.0)));
    assert!(direct["under_fire"].as_f64().unwrap() > 30.0);
    let picture = std::fs::read_to_string(folder.path().join("r.svg")).unwrap();
    assert!(["cautious:", "direct:", "scout:", "Under fire"].iter().all(|text| picture.contains(text)));
    let careless = answers(&folder, &format!("{trip} --enemy 84,38 --personality cautious:fire=0,seen=0"), 0);
    assert_eq!(careless[0]["length"], 104.0);
}

#[test]
fn bad_input_is_status_2_with_its_cause() {
    let folder = folder();
    for (arguments, cause) in [
        ("--from 3,0 --to 0,0", "the start (3, 0) is in a wall"),
        ("--from 0,0 --to -1,0", "off the map"),
        ("--from 0,NaN --to 1,0", "two numbers"),
        ("--scenarios a.scen --radius -1", "radius must be"),
        ("--scenarios a.map", "a.map:1: expected bucket"),
        ("--scenarios a.scen --personality direct:fire=-1", "weight of fire"),
        ("--scenarios a.scen --enemy 50,50", "enemy at (50, 50) is off the map"),
        ("--from 0,0 --to 1,0 --output a.map", ".svg or .png"),
    ] {
        let run =
            fieldcraft().current_dir(&folder).args(["route", "a.map"]).args(arguments.split(' ')).assert();
        let stderr = String::from_utf8(run.code(2).stdout("").get_output().stderr.clone()).unwrap();
        assert!(stderr.contains(cause), "{arguments}: {stderr}");
    }
}

#[test]
fn obstacles_may_be_in_world_coordinates() {
    let folder = folder();
    let door = r#"{"type": "LineString", "coordinates": [[212, 0], [212, 30]]}"#;
    std::fs::write(folder.path().join("door.geojson"), door).unwrap();
    let query = "a.map --from 0,0 --to 6,0 --obstacles door.geojson --cell-size 32 --origin 100,0";
    assert_eq!(answers(&folder, query, 0)[0]["found"], true);
    assert_eq!(answers(&folder, &format!("{query} --y-up"), 1)[0]["found"], false);
}

#[test]
fn a_profiles_radius_gives_the_route_that_the_flag_does() {
    let points = |flags: &str| {
        answers(&folder(), &format!("a.map --from 0,0 --to 6,0 {flags}"), 0)[0]["points"].clone()
    };
    assert_eq!(points("--profile infantry"), points("--radius 0.5"));
}
