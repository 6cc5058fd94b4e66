//! No damaged file makes a reader panic.

use fieldcraft_formats::parse_map;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;

use crate::{options, png, samples};

const ROUNDS: usize = 1500;
const SPLINTERS: [&str; 12] =
    ["0", "-1", "2147483647", "-2147483648", "4294967295", "1e308", "NaN", "\"", "[", "</", "\n", "é"];

pub fn damage(bytes: &mut Vec<u8>, random: &mut Pcg32) {
    let mut below = |limit: usize| random.next_u32() as usize % limit.max(1);
    let at = below(bytes.len());
    let splinter = SPLINTERS[below(SPLINTERS.len())].bytes();
    match below(5) {
        0 => bytes.truncate(at),
        1 => bytes[at] = below(256) as u8,
        2 => drop(bytes.splice(at..at, splinter)),
        _ => {
            let start = (at..bytes.len()).find(|&index| bytes[index].is_ascii_digit()).unwrap_or(at);
            let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            bytes.splice(start..start + digits, splinter);
        }
    }
}

#[test]
fn damaged_files_are_read_or_refused() {
    let everything = json!({"layers": ["Props"], "tile_shapes": true, "kind_property": "going"});
    let cases = [
        ("rooms.map", "rooms.map", json!({})),
        ("rooms.xml", "rooms.xml", json!({})),
        ("yard.tmx", "yard.tmx", everything.clone()),
        ("yard.tmj", "yard.tmj", everything.clone()),
        ("yard.tmx", "yard.tsx", everything.clone()),
        ("yard.tmx", "crate.tx", everything),
        ("corner.obj", "corner.obj", json!({"cell_size": 1})),
        ("corner.gltf", "corner.gltf", json!({"cell_size": 1})),
        ("white.png", "white.png", json!({})),
        ("white.png", "legend.toml", json!({"legend": "legend.toml"})),
        ("rooms.map", "objects.json", json!({"objects": "objects.json"})),
        ("rooms.map", "sketch.geojson", json!({"obstacles": ["sketch.geojson"]})),
    ];
    let mut files = samples();
    files.insert("white.png".into(), png(2, png::ColorType::Grayscale, png::BitDepth::Eight, &[&[255, 255]]));
    let mut random = Pcg32::seed_from_u64(3);
    for (map, victim, fields) in cases {
        let (whole, options) = (files[victim].clone(), options(fields));
        let mut refused = 0;
        for _ in 0..ROUNDS {
            damage(files.get_mut(victim).unwrap(), &mut random);
            refused += usize::from(parse_map(map, &files, &options).is_err());
            files.insert(victim.into(), whole.clone());
        }
        assert!((1..ROUNDS).contains(&refused), "{victim}: {refused} of {ROUNDS} refused");
    }
}
