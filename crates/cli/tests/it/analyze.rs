use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::fieldcraft;

/// Two rooms, with a door three cells wide at (20, 10).
fn write_rooms(folder: &Path) {
    let row = |y| format!("{0}{1}{0}\n", ".".repeat(20), if (9..12).contains(&y) { '.' } else { '@' });
    let rows: String = (0..21).map(row).collect();
    fs::write(folder.join("rooms.map"), format!("type octile\nheight 21\nwidth 41\nmap\n{rows}")).unwrap();
}

fn analyze(folder: &Path, args: &str) -> assert_cmd::assert::Assert {
    fieldcraft().current_dir(folder).arg("analyze").args(args.split(' ')).assert()
}

fn json_of(args: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    write_rooms(folder.path());
    serde_json::from_slice(&analyze(folder.path(), args).success().get_output().stdout).unwrap()
}

#[test]
fn json_has_the_promised_fields() {
    let result = json_of("rooms.map --json --cells --timings");
    assert_eq!([&result["width"], &result["height"], &result["components"]], [41, 21, 1]);
    let door = &result["chokepoints"][0];
    assert_eq!((&door["centre"], &door["width"]), (&json!([20, 10]), &json!(3.0)));
    let cells = &result["cells"];
    assert_eq!(cells[0][20], -1);
    let sides = door["places"].as_array().unwrap();
    assert!(cells[0][0] != cells[0][40] && sides.contains(&cells[0][0]) && sides.contains(&cells[0][40]));
    let area: u64 =
        result["places"].as_array().unwrap().iter().map(|place| place["area"].as_u64().unwrap()).sum();
    assert_eq!(area, 41 * 21 - 18);
    assert!(result["timings_ms"]["analysis"].is_f64());
}

#[test]
fn world_coordinates_move_scale_and_flip_the_result() {
    let result = json_of("rooms.map --json --cell-size 2 --origin -100,10 --y-up");
    let door = &result["chokepoints"][0];
    assert_eq!((&door["centre"], &door["width"]), (&json!([-59.0, 31.0]), &json!(6.0)));
}

#[test]
fn the_profile_and_the_method_reach_the_analysis() {
    assert_eq!(json_of("river --json --profile flying")["chokepoints"], json!([]));
    assert!(json_of("river --json --method hull-voronoi")["skeleton"]["hulls"][0].is_array());
}

#[test]
fn each_output_is_written_in_the_format_of_its_extension() {
    let folder = tempfile::tempdir().unwrap();
    analyze(folder.path(), "river -o a.svg -o a.PNG -o a.geojson -o a.json").success();
    let beginnings: [(_, &[u8]); 4] = [
        ("a.svg", b"<svg"),
        ("a.PNG", b"\x89PNG"),
        ("a.geojson", b"{\"type\":\"FeatureCollection\""),
        ("a.json", b"{"),
    ];
    for (name, beginning) in beginnings {
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(beginning), "{name}");
    }
}

#[test]
fn bad_input_exits_2_names_its_cause_and_spares_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("short.map", "type octile\nheight 2\nwidth 3\nmap\n...\n..\n"),
        ("huge.map", "type octile\nheight 99999\nwidth 99999\nmap\n"),
        ("kept.svg", "kept"),
        ("kept.png", "kept"),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let cases = [
        ("short.map", "short.map:6:"),
        ("huge.map", "99999"),
        ("nowhere", "the bundled maps are"),
        ("river --profile horse", "infantry"),
        ("river --layer Cliffs", "only for Tiled maps"),
        ("river -o a.bmp", "must end in"),
        ("kept.png -o kept.png", "kept.png: bad PNG"),
    ];
    for (args, cause) in cases {
        let refusal = analyze(folder.path(), &format!("{args} -o kept.svg")).code(2).stdout("");
        let message = String::from_utf8_lossy(&refusal.get_output().stderr);
        assert!(message.contains(cause), "{args}: {message}");
        assert_eq!(fs::read(folder.path().join("kept.svg")).unwrap(), b"kept");
    }
}
