//! Maps of our own making, usable by name wherever a map file is. Each has two start locations.

use std::collections::BTreeMap;

use crate::{LoadedMap, ReadOptions, parse_map};

struct Bundled {
    name: &'static str,
    ground: &'static [u8],
    objects: &'static [u8],
}

macro_rules! bundled {
    ($($name:literal),*) => {
        [$(Bundled {
            name: $name,
            ground: include_bytes!(concat!("../maps/", $name, ".png")),
            objects: include_bytes!(concat!("../maps/", $name, ".json")),
        }),*]
    };
}

const MAPS: &[Bundled] = &bundled!["highlands", "three-passes", "crossroads", "river"];
const LEGEND: &[u8] = include_bytes!("../maps/legend.toml");

/// The name of each bundled map.
pub fn names() -> impl Iterator<Item = &'static str> {
    MAPS.iter().map(|map| map.name)
}

/// The bundled map called `name`, in any letter case.
pub fn load(name: &str) -> Option<LoadedMap> {
    let map = MAPS.iter().find(|map| map.name.eq_ignore_ascii_case(name))?;
    let image = format!("{}.png", map.name);
    let files = [(image.as_str(), map.ground), ("legend", LEGEND), ("objects", map.objects)];
    let files: BTreeMap<String, &[u8]> =
        files.into_iter().map(|(name, bytes)| (name.into(), bytes)).collect();
    let options = ReadOptions {
        legend: Some("legend".into()),
        objects: Some("objects".into()),
        ..ReadOptions::default()
    };
    Some(parse_map(&image, &files, &options).expect("a test reads every bundled map"))
}
