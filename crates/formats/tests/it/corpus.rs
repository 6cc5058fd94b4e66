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

fn with_images(folder: &str, map: &str, mut fields: Value) -> fieldcraft_terrain::Analysis {
    let folder = maps().join(folder);
    (fields["heights"], fields["buildable"]) =
        (json!(folder.join("height.png")), json!(folder.join("buildable.png")));
    let map = read_map(folder.join(map), &options(fields)).unwrap().map;
    fieldcraft_terrain::Analysis::new(map, &Default::default(), &Default::default()).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn formats_starcraft_ramps_are_where_nothing_can_be_built() {
    for name in ["2000AtmospheresAIE", "AbyssalReefLE", "AcropolisLE", "GoldenWallLE"] {
        let analysis = with_images(&format!("sc2/{name}"), "pathing.png", json!({}));
        let (buildable, heights) = (analysis.map().buildable().unwrap(), analysis.map().heights().unwrap());
        // The maps are symmetric.
        assert!(
            analysis.ramps().len() >= 14 && analysis.ramps().len().is_multiple_of(2),
            "{name}: {:?}",
            analysis.ramps()
        );
        for ramp in analysis.ramps() {
            assert!(
                !buildable[ramp.centre().cell()] && heights[ramp.top] > heights[ramp.bottom],
                "{name}: {ramp:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn formats_each_start_has_a_ramp_and_its_natural_next() {
    let objects = maps().join("broodwar/FightingSpirit/objects.json");
    let setting = fieldcraft_tactics::Setting::new(
        with_images("broodwar/FightingSpirit", "walk.map", json!({"objects": objects})),
        &[],
    )
    .unwrap();
    let ground = setting.ground();
    for start in ground.analysis().bases().iter().filter(|base| base.start) {
        let bases = fieldcraft_tactics::expansions(&ground, start.centre).unwrap();
        assert!(bases.windows(2).all(|pair| pair[0].walk <= pair[1].walk) && bases[0].centre == start.centre);
        let ramp = &ground.analysis().ramps()[bases[0].ramp.unwrap()];
        assert!(
            ramp.top.centre().distance(start.centre) < ramp.bottom.centre().distance(start.centre),
            "{ramp:?}"
        );
        assert!(
            ramp.centre().distance(bases[1].centre) < 60.0 && bases[1].way_in != bases[0].way_in,
            "{bases:?}"
        );
    }
}
