//! Other people's maps, found through `FIELDCRAFT_CORPUS`.

use std::path::PathBuf;

use fieldcraft_formats::{LoadedMap, read_map};
use serde_json::{Value, json};

use crate::{drawn, options};

fn maps() -> PathBuf {
    PathBuf::from(std::env::var_os("FIELDCRAFT_CORPUS").expect("FIELDCRAFT_CORPUS must be set")).join("maps")
}

fn tiled(path: &str, fields: Value) -> LoadedMap {
    read_map(maps().join("tiled").join(path), &options(fields)).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn formats_tiled_twins_agree_with_each_other_and_with_their_raw_tiles() {
    for name in ["demo", "walls"] {
        let raw: Value =
            serde_json::from_slice(&std::fs::read(maps().join(format!("tiled/navmesh/{name}.tmj"))).unwrap())
                .unwrap();
        let layer = raw["layers"].as_array().unwrap().iter().rfind(|layer| layer["data"].is_array()).unwrap();
        let expected: String =
            layer["data"].as_array().unwrap().iter().map(|gid| if gid == 0 { '.' } else { '#' }).collect();
        let [xml, json] = ["tmx", "tmj"].map(|extension| format!("navmesh/{name}.{extension}"));
        assert_eq!(drawn(&tiled(&xml, json!({"layers": [layer["name"]]}))).replace('/', ""), expected);
        assert_eq!(drawn(&tiled(&xml, json!({}))), drawn(&tiled(&json, json!({}))));
    }
    let [gzip, zstd] = ["gzip", "zstandard"].map(|packing| {
        tiled(&format!("rs-tiled/tiled_base64_{packing}.tmx"), json!({"layers": ["Tile Layer 1"]}))
    });
    assert_eq!(drawn(&gzip), drawn(&zstd));
}

#[test]
#[ignore = "needs the corpus"]
fn formats_tiled_examples_have_both_walls_and_ground() {
    let water = json!({"properties": ["terrain=water"]});
    let examples = [
        ("pyscroll/grasslands.tmx", json!({})),
        ("rs-tiled/tiled_base64_zlib_infinite.tmx", json!({"layers": ["Ground"]})),
        ("rs-tiled/tiled_group_layers.tmx", json!({"layers": ["group-2"]})),
        ("rs-tiled/tiled_xml.tmx", json!({"layers": ["Tile Layer 1"]})),
        ("tiled-examples/sticker-knight/sandbox2.tmx", json!({"properties": ["bodyType=static"]})),
        ("tiled-examples/hexagonal-mini.tmx", json!({"tiles": [14]})),
        ("tiled-examples/isometric_grass_and_water.tmx", water.clone()),
        ("tiled-examples/isometric_staggered_grass_and_water.tmx", water),
    ];
    for (path, fields) in examples {
        let cells = drawn(&tiled(path, fields));
        assert!(cells.contains('#') && cells.contains('.'), "{path}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn formats_starcraft_maps_are_read_with_all_their_layers() {
    for (game, ground, objects) in [("broodwar", "walk.map", true), ("sc2", "pathing.png", false)] {
        for folder in std::fs::read_dir(maps().join(game)).unwrap().map(|entry| entry.unwrap().path()) {
            let layers = json!({
                "heights": folder.join("height.png"),
                "buildable": folder.join("buildable.png"),
                "objects": objects.then(|| folder.join("objects.json")),
            });
            let loaded = read_map(folder.join(ground), &options(layers)).unwrap();
            assert!(loaded.map.heights().is_some() && loaded.map.buildable().is_some());
            assert_eq!(loaded.starts.len() >= 2, objects, "{}", folder.display());
        }
    }
}
