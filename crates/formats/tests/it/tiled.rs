//! Tiled maps.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use fieldcraft_formats::LoadedMap;
use fieldcraft_raster::{Cell, Connectivity, Grid, Point, label_components};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;

use crate::{assert_refused, drawn, read, read_sample, sample_text};

#[test]
fn each_way_to_pick_what_blocks_works_in_both_syntaxes() {
    let picks = [
        (json!({"properties": ["collides"]}), ".#../..../...."),
        (json!({"tiles": [2, 3]}), ".#../#.../...."),
        (json!({"floors": ["land"]}), "...v/..../...."),
        (json!({"kind_property": "going"}), "..../f.../...."),
        (json!({"properties": ["class=crate"]}), "..../...#/...#"),
        (json!({"layers": ["Fence"]}), "..#./..#./..#."),
        (json!({"layers": ["props"]}), "..#./..##/..##"),
        (
            json!({"tile_shapes": true, "cells_per_tile": 2}),
            "......../......../......../......../#..#..../#..#....",
        ),
    ];
    for name in ["yard.tmx", "yard.tmj"] {
        for (pick, expected) in &picks {
            assert_eq!(drawn(&read_sample(name, pick.clone()).unwrap()), *expected, "{name} with {pick}");
        }
    }
}

#[test]
fn custom_is_followed_aloud_and_silence_gets_a_list() {
    let loaded = read_sample("yard.tmx", json!({})).unwrap();
    assert_eq!(drawn(&loaded), ".#../..../##..");
    assert!(loaded.notes[0].contains("--property collides --tile-shapes"));

    let silent = sample_text("yard.tmx").replace("1,2,1,0", "1,1,1,0").replace("4,2147483652", "1,1");
    for expected in
        ["does not say what blocks", "--layer NAME", "\"Props/Fence\" (1 objects)", "\"going\" = \"Forest\""]
    {
        assert_refused(read("a.tmx", silent.as_str(), json!({})), expected);
    }
    assert_refused(read_sample("yard.tmx", json!({"layers": ["Fense"]})), "no layer is called \"Fense\"");
}

fn one_layer(map: &str, size: &str, data: &str) -> String {
    let tileset = r#"<tileset firstgid="1" tilewidth="32" tileheight="32"/>"#;
    format!("<map {map} {size}>{tileset}\n<layer name=\"a\" {size}>\n{data}</layer></map>")
}

const SQUARE: &str = r#"tilewidth="32" tileheight="32""#;
const THREE_BY_ONE: &str = r#"width="3" height="1""#;

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    format!(
        r#"<data encoding="base64" compression="{compression}"> {} </data>"#,
        BASE64_STANDARD.encode(bytes)
    )
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let raw = [1_u32, 0, 1].map(u32::to_le_bytes).concat();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&raw).unwrap();
    let zstd = ruzstd::encoding::compress_to_vec(&raw[..], ruzstd::encoding::CompressionLevel::Fastest);
    let encodings = [
        r#"<data><tile gid="1"/><tile/><tile gid="1"/></data>"#.to_owned(),
        packed("", &raw),
        packed("zlib", &zlib(&raw)),
        packed("gzip", &gzip.finish().unwrap()),
        packed("zstd", &zstd),
    ];
    for data in encodings {
        let loaded = read("a.tmx", one_layer(SQUARE, THREE_BY_ONE, &data), json!({"layers": ["a"]}));
        assert_eq!(drawn(&loaded.unwrap()), "#.#", "{data}");
    }
}

#[test]
fn faults_name_their_line() {
    let with_data =
        |data: &str| read("a.tmx", one_layer(SQUARE, THREE_BY_ONE, data), json!({"layers": ["a"]}));
    assert_refused(with_data(r#"<data encoding="csv">1,0</data>"#), "a.tmx:3: 2 tiles, but the size needs 3");
    assert_refused(with_data(r#"<data encoding="csv">1,x,1</data>"#), "a.tmx:3: tile 2 is \"x\"");
    assert_refused(with_data(&packed("zlib", &zlib(&[0; 1 << 20]))), "a.tmx:3: more than the 3 tiles");
    assert_refused(with_data(r#"<data encoding="csv"></data>"#), "a.tmx:3: 0 tiles");
    assert_refused(
        read("a.tmx", one_layer(SQUARE, r#"width="99999" height="99999""#, ""), json!({})),
        "a.tmx:1: ",
    );
    assert_refused(read("a.tmj", " \n", json!({})), "a.tmj:1: the file is empty");
    let lost = sample_text("yard.tmx").replace("yard.tsx", "lost.tsx");
    assert_refused(read("a.tmx", lost, json!({})), "a.tmx:3: the tileset lost.tsx: cannot be read");
    let short = sample_text("yard.tmj").replace("2147483652, ", "");
    assert_refused(read("a.tmj", short, json!({})), "a.tmj:7: 11 tiles");
    let nested = format!("<map>{}{}</map>", "<group>".repeat(10_000), "</group>".repeat(10_000));
    assert_refused(read("a.tmx", nested, json!({})), "nest more than 64 deep");
    let nested = format!("{}{{}}{}", "{\"layers\":[".repeat(10_000), "]}".repeat(10_000));
    assert_refused(read("a.tmj", nested, json!({})), "nest more than 64 deep");
}

#[test]
fn an_infinite_map_spans_its_tiles_and_converts_back_to_them() {
    let chunks = r#"<data encoding="csv"><chunk x="-4" y="-2" width="2" height="1">0,1</chunk>
        <chunk x="-2" y="-1" width="2" height="1">0,1</chunk></data>"#;
    let text = one_layer(&format!("{SQUARE} infinite=\"1\""), THREE_BY_ONE, chunks);
    let loaded = read("a.tmx", text, json!({"layers": ["a"]})).unwrap();
    assert_eq!(drawn(&loaded), "#../..#");
    assert_eq!(loaded.tiling.unwrap().tile_at(Point::new(0.0, 0.0)), Cell::new(-3, -2));
}

#[test]
fn an_isometric_map_is_its_logical_grid() {
    let text = r#"<map orientation="isometric" width="3" height="2" tilewidth="64" tileheight="32">
        <objectgroup name="walls"><object x="32" y="32" width="64" height="32"/></objectgroup></map>"#;
    assert_eq!(drawn(&read("a.tmx", text, json!({})).unwrap()), ".../.##");
}

/// The tiles that share a side with `tile`, when rows are shifted.
fn neighbours(tile: Cell, hexagonal: bool, even: bool) -> Vec<Cell> {
    let left = if (tile.y % 2 == 0) == even { 0 } else { -1 };
    let slanted = [(left, -1), (left + 1, -1), (left, 1), (left + 1, 1)];
    let level = [(-1, 0), (1, 0)].into_iter().filter(|_| hexagonal);
    slanted.into_iter().chain(level).map(|(dx, dy)| tile.offset(dx, dy)).collect()
}

/// For each tile, the least index among the free tiles that can be walked to from it.
fn pieces_by_tile(free: &Grid<bool>, hexagonal: bool, even: bool) -> Grid<usize> {
    let mut pieces = Grid::from_vec(free.width(), free.height(), (0..free.values().len()).collect()).unwrap();
    for _ in free.cells() {
        for tile in free.cells().filter(|&tile| free[tile]) {
            for next in
                neighbours(tile, hexagonal, even).into_iter().filter(|&next| free.get(next) == Some(&true))
            {
                pieces[tile] = pieces[tile].min(pieces[next]);
            }
        }
    }
    pieces
}

fn staggered_map(free: &Grid<bool>, hexagonal: bool, even: bool, columns: bool, cells: u32) -> LoadedMap {
    let shape = if hexagonal { r#""hexagonal" hexsidelength="6""# } else { r#""staggered""# };
    let (axis, index) = (if columns { "x" } else { "y" }, if even { "even" } else { "odd" });
    let map = format!(
        r#"orientation={shape} tilewidth="14" tileheight="12" staggeraxis="{axis}" staggerindex="{index}""#
    );
    let gid = |at: Cell| if free[if columns { Cell::new(at.y, at.x) } else { at }] { "0" } else { "1" };
    let data =
        format!(r#"<data encoding="csv">{}</data>"#, free.cells().map(gid).collect::<Vec<_>>().join(","));
    read(
        "a.tmx",
        one_layer(&map, r#"width="6" height="6""#, &data),
        json!({"layers": ["a"], "cells_per_tile": cells}),
    )
    .unwrap()
}

#[test]
fn staggered_tiles_are_joined_as_cells_exactly_when_they_are_as_tiles() {
    let mut random = Pcg32::seed_from_u64(7);
    for round in 0..320_u32 {
        let [hexagonal, even, columns] = [1, 2, 4].map(|bit| round & bit != 0);
        let cells = 6 + round / 8 % 5;
        let free = Grid::from_fn(6, 6, |_| random.next_u32() % 5 < 3);
        let loaded = staggered_map(&free, hexagonal, even, columns, cells);
        let labels = label_components(&loaded.map.kinds().map(|&kind| kind == 0), Connectivity::Four).labels;
        let tiling = loaded.tiling.unwrap();
        let label = |at: Cell| {
            let tile = if columns { Cell::new(at.y, at.x) } else { at };
            assert_eq!(tiling.tile_at(tiling.centre_of(tile)), tile);
            labels[tiling.centre_of(tile).cell()]
        };
        let pieces = pieces_by_tile(&free, hexagonal, even);
        for one in free.cells() {
            assert_eq!(label(one) != 0, free[one], "round {round}, tile {one}");
            for other in free.cells().filter(|&other| free[one] && free[other]) {
                assert_eq!(
                    label(one) == label(other),
                    pieces[one] == pieces[other],
                    "round {round}, {one} and {other}"
                );
            }
        }
    }
}
