//! Moving AI and microRTS maps, the files laid over a map, and the bundled maps.

use fieldcraft_formats::{bundled, movingai, parse_map};
use fieldcraft_raster::Point;
use fieldcraft_terrain::{Analysis, ObjectKind, Profile, Settings};
use serde_json::json;

use crate::{Folder, assert_refused, drawn, options, read, read_sample, sample_text, samples};

const ROOMS: &str = "..#.t/.s..w/..#..";

#[test]
fn a_moving_ai_map_reads_the_same_however_it_was_saved() {
    let clean = sample_text("rooms.map");
    let saved = [
        clean.clone(),
        clean.replace('\n', "\r\n"),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "  \n\n"),
        clean.to_uppercase(),
        clean.replace("height 3", "height 3.0"),
        clean.trim_end().replace("height 3\nwidth 5", "width\t5\nheight  3"),
    ];
    for text in saved {
        assert_eq!(drawn(&read("ROOMS.MAP", text.as_str(), json!({})).unwrap()), ROOMS, "{text:?}");
    }
}

#[test]
fn a_written_map_reads_back() {
    let passable =
        movingai::passable(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/rooms.map")).unwrap();
    let written = movingai::write(&passable);
    assert!(written.ends_with("map\n..@.@\n....@\n..@..\n"));
    let files = Folder::from([("again.map".to_owned(), written.into_bytes())]);
    let again = parse_map("again.map", &files, &options(json!({}))).unwrap().map;
    assert_eq!(again.kinds().map(|&kind| again.kind_names()[usize::from(kind)] == "ground"), passable);
}

#[test]
fn a_bad_moving_ai_map_is_refused_with_its_line() {
    let faults = [
        (".S..W", ".S.W", "a.map:6: row has 4 cells, but the header says 5"),
        (".S..W", ".S .W", "a.map:6: ' ' in column 3"),
        ("height 3", "height 4", "a.map:7: the file ends after 3 rows"),
        ("height 3", "height 2", "a.map:7: more rows than the 2"),
        ("height 3", "height -3", "a.map:2: the height must be a whole number"),
        ("height 3\n", "", "a.map:3: the header gives no height"),
        ("octile", "hex", "a.map:1: the type is \"hex\""),
        ("height 3\nwidth 5", "height 99999\nwidth 99999", "a.map:4: "),
    ];
    for (good, bad, expected) in faults {
        assert_refused(read("a.map", sample_text("rooms.map").replace(good, bad), json!({})), expected);
    }
    assert_refused(read("a.map", "", json!({})), "a.map:1: the file ends before");
    assert_refused(read("a.txt", "hello", json!({})), "the formats read are");
    assert_refused(read_sample("rooms.map", json!({"layers": ["walls"]})), "--layer is only for Tiled maps");
}

#[test]
fn a_microrts_map_has_walls_resources_and_a_start_for_each_player() {
    let plain = sample_text("rooms.xml");
    for text in [plain.replace("001000000000100", "A2BA9BA2"), plain.clone()] {
        let loaded = read("a.xml", text, json!({})).unwrap();
        assert_eq!(drawn(&loaded), "..#../...../..#..");
        assert_eq!(loaded.starts, [Point::new(1.0, 1.0), Point::new(4.0, 2.0)]);
        assert_eq!(loaded.map.objects().next().map(|(_, object)| object.amount), Some(25));
    }
    assert_refused(read("a.xml", plain.replace("00100<", "0010<"), json!({})), "a.xml:2: 14 values");
    assert_refused(
        read("a.xml", plain.replace("001000000000100", "A99999999999"), json!({})),
        "more than the 15",
    );
    assert_refused(read("a.xml", plain.replace("x=\"4\"", "x=\"40\""), json!({})), "a.xml:7: ");
}

#[test]
fn sketched_shapes_block_or_paint() {
    let loaded = read_sample("rooms.map", json!({"obstacles": ["sketch.geojson"]})).unwrap();
    assert_eq!(drawn(&loaded), "###mt/.s.mw/..#m.");
}

fn with_obstacles(
    geometry: serde_json::Value,
    mut fields: serde_json::Value,
) -> Result<fieldcraft_formats::LoadedMap, fieldcraft_formats::MapError> {
    let mut files = samples();
    files.insert("shape".into(), geometry.to_string().into());
    fields["obstacles"] = json!(["shape"]);
    parse_map("rooms.map", &files, &options(fields))
}

#[test]
fn sketched_shapes_are_in_world_coordinates() {
    let point = json!({"type": "Point", "coordinates": [105, 5]});
    let world = json!({"cell_size": 10, "origin": [100, 0], "y_up": true});
    assert_eq!(drawn(&with_obstacles(point.clone(), world).unwrap()), "..#.t/.s..w/#.#..");
    assert_refused(with_obstacles(point, json!({})), "every shape lies off the map");
    let bad = json!({"type": "FeatureCollection", "features": [{"type": "Point", "coordinates": [1]}]});
    assert_refused(with_obstacles(bad, json!({})), "shape: feature 1: a position needs an x and a y");
}

#[test]
fn a_sliver_between_cell_centres_still_blocks() {
    let sliver = json!({"type": "Polygon", "coordinates": [[[0.2, -1], [0.3, -1], [0.3, 3], [0.2, 3]]]});
    assert_eq!(drawn(&with_obstacles(sliver, json!({})).unwrap()), "#.#.t/#s..w/#.#..");
}

#[test]
fn objects_are_added_to_the_map() {
    let loaded = read_sample("rooms.map", json!({"objects": "objects.json"})).unwrap();
    let objects: Vec<_> =
        loaded.map.objects().map(|(_, object)| (object.kind, object.name.as_str())).collect();
    assert_eq!(
        objects,
        [(ObjectKind::Start, "start"), (ObjectKind::Resource, "gold"), (ObjectKind::Blocker, "blocker")]
    );
    assert_eq!(loaded.starts, [Point::new(0.5, 0.5)]);
    assert_refused(
        read_sample("rooms.map", json!({"objects": "sketch.geojson"})),
        "sketch.geojson:1: unknown field",
    );
}

#[test]
fn every_bundled_map_joins_its_two_starts_for_every_profile() {
    for name in bundled::names() {
        let loaded = read_sample(name, json!({})).unwrap();
        assert_eq!(loaded.name, name);
        for profile in Profile::built_in_names().filter_map(Profile::built_in) {
            let analysis = Analysis::new(loaded.map.clone(), &profile, &Settings::default()).unwrap();
            let piece = |at: &Point| analysis.place(analysis.place_at(at.cell()).unwrap()).unwrap().component;
            let [one, other] = &loaded.starts[..] else { panic!("{name} needs two starts") };
            assert_eq!(piece(one), piece(other), "{name}, {}", profile.name);
        }
    }
    assert_refused(read_sample("lowlands", json!({})), "the bundled maps are highlands, ");
}
