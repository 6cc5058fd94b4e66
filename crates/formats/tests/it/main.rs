//! Readers and writers, through the public API.

mod corpus;
mod images;
mod meshes;
mod mutation;
mod projects;
mod scenarios;
mod shapes;
mod text_maps;
mod tiled;
mod tiled_oracle;
mod tiled_placement;
mod tiled_properties;
mod writers;

use std::collections::BTreeMap;

use fieldcraft_formats::{LoadedMap, MapError, ReadOptions, parse_map};

type Folder = BTreeMap<String, Vec<u8>>;

/// The sample files, by name.
fn samples() -> Folder {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples")).unwrap();
    let read = |entry: std::fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
    };
    entries.map(|entry| read(entry.unwrap())).collect()
}

fn sample_text(name: &str) -> String {
    String::from_utf8(samples().remove(name).unwrap()).unwrap()
}

fn options(fields: serde_json::Value) -> ReadOptions {
    serde_json::from_value(fields).unwrap()
}

/// Reads `bytes` as the map `name`, beside the samples.
fn read(name: &str, bytes: impl Into<Vec<u8>>, fields: serde_json::Value) -> Result<LoadedMap, MapError> {
    let mut files = samples();
    files.insert(name.to_owned(), bytes.into());
    parse_map(name, &files, &options(fields))
}

fn read_sample(name: &str, fields: serde_json::Value) -> Result<LoadedMap, MapError> {
    parse_map(name, &samples(), &options(fields))
}

/// The map with rows between slashes: `.` ground, `#` wall, and the first letter of any other kind.
fn drawn(loaded: &LoadedMap) -> String {
    let map = &loaded.map;
    let letter = |&kind: &u8| match map.kind_names()[usize::from(kind)].as_str() {
        "ground" => '.',
        "wall" => '#',
        name => name.chars().next().unwrap(),
    };
    let rows: Vec<String> =
        map.kinds().values().chunks(map.width()).map(|row| row.iter().map(letter).collect()).collect();
    rows.join("/")
}

#[track_caller]
fn assert_refused(result: Result<LoadedMap, MapError>, expected: &str) {
    let message = result.expect_err(expected).to_string();
    assert!(message.contains(expected), "expected {expected:?} in {message:?}");
}

fn png(width: u32, colour: png::ColorType, depth: png::BitDepth, rows: &[&[u8]]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, rows.len() as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(&rows.concat()).unwrap();
    file
}
