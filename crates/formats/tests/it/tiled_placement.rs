//! Where the tiles and objects of a Tiled map land.

use fieldcraft_formats::LoadedMap;
use fieldcraft_raster::{Cell, Point};
use serde_json::{Value, json};

use crate::{assert_refused, drawn, read};

const SQUARES: &str = r#"tilewidth="16" tileheight="16""#;
const DIAMONDS: &str = r#"orientation="isometric" tilewidth="32" tileheight="16""#;

/// A map of 4 by 4 tiles.
fn level(head: &str, inside: &str, fields: Value) -> LoadedMap {
    read("a.tmx", format!(r#"<map width="4" height="4" {head}>{inside}</map>"#), fields).unwrap()
}

/// A tile layer that has `gid` in column 1 of row 2.
fn layer_with(gid: u32) -> String {
    format!(
        r#"<layer name="walls" width="4" height="4"><data encoding="csv">0,0,0,0,0,0,0,0,0,{gid},0,0,0,0,0,0</data></layer>"#
    )
}

/// A tileset of one tile, whose collision shape is a rectangle at the top left.
fn tileset(head: &str, before: &str, [width, height]: [u32; 2]) -> String {
    let shape = format!(r#"<objectgroup><object width="{width}" height="{height}"/></objectgroup>"#);
    format!(r#"<tileset firstgid="1" {head}>{before}<tile id="0">{shape}</tile></tileset>"#)
}

#[test]
fn a_turned_tile_swaps_its_sides_and_keeps_its_bottom_left_corner() {
    let fence = tileset(r#"tilewidth="48" tileheight="16""#, "", [32, 16]);
    let poses = [
        (0b000, "..../..../.##./...."),
        (0b100, "..../..../..##/...."),
        (0b001, ".#../.#../..../...."),
        (0b101, ".#../.#../..../...."),
        (0b011, "..../.#../.#../...."),
    ];
    for (flips, expected) in poses {
        assert_eq!(
            drawn(&level(SQUARES, &(fence.clone() + &layer_with(flips << 29 | 1)), json!({}))),
            expected
        );
    }
}

#[test]
fn a_tile_may_be_drawn_at_the_size_of_the_grid_stretched_or_fitted() {
    let cells = |fill: &str| {
        let head = format!(r#"tilewidth="64" tileheight="32" tilerendersize="grid" fillmode="{fill}""#);
        let loaded =
            level(SQUARES, &(tileset(&head, "", [64, 32]) + &layer_with(1)), json!({"cells_per_tile": 4}));
        drawn(&loaded).split('/').skip(8).take(4).map(|row| &row[3..9]).collect::<Vec<_>>().join("/")
    };
    assert_eq!(cells("stretch"), ".####./.####./.####./.####.");
    assert_eq!(cells("preserve-aspect-fit"), "....../.####./.####./......");
}

#[test]
fn a_tile_cut_from_an_atlas_has_its_own_size() {
    let rock = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"><tile id="0" x="8" y="8" width="16" height="32">
        <image width="64" height="64"/><objectgroup><object width="16" height="16"/></objectgroup></tile></tileset>"#;
    assert_eq!(drawn(&level(SQUARES, &(rock.to_owned() + &layer_with(1)), json!({}))), "..../.#../..../....");
}

#[test]
fn the_shapes_of_an_isometric_tileset_lie_on_its_diamond() {
    let grid = r#"<grid orientation="isometric" width="32" height="16"/>"#;
    let tower = tileset(r#"tilewidth="32" tileheight="48""#, grid, [16, 16]);
    let fields = json!({"cells_per_tile": 4});
    let plain = r#"<tileset firstgid="1" tilewidth="32" tileheight="48"/>"#;
    let [by_shape, by_place] =
        [&tower, plain].map(|it| level(DIAMONDS, &(it.to_owned() + &layer_with(1)), fields.clone()));
    assert_eq!(drawn(&by_shape), drawn(&by_place));
}

#[test]
fn a_tilesets_offset_is_stretched_with_the_object() {
    let inside = r#"<tileset firstgid="1" tilewidth="8" tileheight="8"><tileoffset x="4" y="4"/></tileset>
        <objectgroup name="walls"><object gid="1" x="0" y="32" width="32" height="32"/></objectgroup>"#;
    assert_eq!(drawn(&level(SQUARES, inside, json!({}))), "..../.##./.##./....");
}

#[test]
fn rotations_and_offsets_are_on_the_screen() {
    // A quarter turn makes the screen's 32 pixels across into 32 down: two tiles along each axis.
    let turned = r#"<objectgroup name="walls"><object x="8" y="8" rotation="90"><polyline points="0,0 16,-16"/></object></objectgroup>"#;
    let cells = drawn(&level(DIAMONDS, turned, json!({})));
    assert!([0, 6, 12].iter().all(|&at| &cells[at..=at] == "#") && cells.ends_with("./...."), "{cells}");

    let plain = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"/>"#;
    let lifted = format!(r#"{plain}<group offsety="-16">{}</group>"#, layer_with(1));
    assert_eq!(drawn(&level(DIAMONDS, &lifted, json!({}))), "..../#.../..../....");
    let skewed = format!(r#"orientation="oblique" skewx="16" {SQUARES}"#);
    assert_eq!(drawn(&level(&skewed, &lifted, json!({}))), "..../..#./..../....");
}

#[test]
fn a_hexagonal_tile_turns_by_sixths() {
    let head = r#"orientation="hexagonal" hexsidelength="32" tilewidth="56" tileheight="64""#;
    let dot = r#"<tileset firstgid="1" tilewidth="56" tileheight="64"><tile id="0">
        <objectgroup><object x="26" y="10" width="4" height="4"/></objectgroup></tile></tileset>"#;
    for (bits, degrees) in [(0b00, 0.0_f64), (0b10, 60.0), (0b01, 120.0), (0b11, 180.0)] {
        let loaded =
            level(head, &(dot.to_owned() + &layer_with(bits << 28 | 1)), json!({"cells_per_tile": 32}));
        let (sin, cos) = degrees.to_radians().sin_cos();
        let pixel = Point::new(84.0, 128.0) + Point::new(sin, -cos) * 20.0;
        assert_eq!(loaded.map.kinds()[loaded.tiling.unwrap().to_cells(pixel).cell()], 1, "{degrees}");
    }
}

#[test]
fn rows_of_hexagons_are_as_far_apart_as_the_release_that_saved_them_drew() {
    for (release, height, side, pitch) in [
        ("1.8.2", 32, 15, 23.0),
        ("1.11.0", 32, 15, 23.0),
        ("1.10.0", 33, 15, 23.0),
        ("1.10.1", 33, 15, 24.0),
    ] {
        let head = format!(
            r#"orientation="hexagonal" tiledversion="{release}" hexsidelength="{side}" tilewidth="28" tileheight="{height}""#
        );
        let tiling = level(&head, r#"<objectgroup name="walls"/>"#, json!({})).tiling.unwrap();
        let [top, below] = [0, 2].map(|row| tiling.to_pixels(tiling.centre_of(Cell::new(0, row))).y);
        assert!((below - top - 2.0 * pitch).abs() < 1e-6, "{release}: {top} and {below}");
    }
}

#[test]
fn an_infinite_map_keeps_the_editors_origin_and_all_its_ground() {
    let head = format!(r#"infinite="1" {SQUARES}"#);
    let tiles = r#"<tileset firstgid="1" tilewidth="16" tileheight="16"/>
        <layer name="walls" offsetx="16"><data encoding="csv"><chunk x="-4" y="-2" width="2" height="1">1,1</chunk></data></layer>"#;
    let loaded = level(&head, tiles, json!({"cell_size": 16}));
    assert_eq!(drawn(&loaded), "##");
    assert_eq!(loaded.frame.to_world(Point::new(0.0, 0.0)), Point::new(-40.0, -24.0));
    assert!(loaded.notes[1].contains("tile (-3, -2)"));
    let placed = level(&head, tiles, json!({"cell_size": 16, "origin": [0, 0]}));
    assert_eq!(placed.frame.to_world(Point::new(0.0, 0.0)), Point::new(8.0, 8.0));

    let yard = r#"<objectgroup name="yard"><object x="-16" y="-32" width="32" height="32"/></objectgroup>"#;
    let floored = level(&head, &format!("{tiles}{yard}"), json!({"layers": ["walls"], "floors": ["yard"]}));
    assert_eq!(drawn(&floored), "##../vv..");
    assert_eq!(drawn(&level(&head, yard, json!({"layers": ["yard"]}))), "##/##");
}

#[test]
fn a_misspelt_name_or_word_is_refused() {
    let with = |head: &str, inside: &str| {
        read("a.tmx", format!("<map width=\"1\" height=\"1\" {SQUARES} {head}>\n{inside}</map>"), json!({}))
    };
    assert_refused(with("", r#"<objectgroup name="walls" offestx="8"/>"#), "a.tmx:2: unknown name `offestx`");
    assert_refused(
        with("", "<objectgroup><object><elipse/></object></objectgroup>"),
        "did you mean `ellipse`?",
    );
    assert_refused(with(r#"orientation="staggered" staggeraxis="z""#, ""), "must be y or x");
    assert_refused(with(r#"orientation="oblique" skewx="16" skewy="16""#, ""), "the skew flattens the map");
}
