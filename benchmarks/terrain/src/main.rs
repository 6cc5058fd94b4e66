//! Measures the terrain analysis on the corpus. Name the parts to run, or none for all of them.

mod agreement;
mod cost;

use std::path::PathBuf;

use fieldcraft_formats::movingai;
use fieldcraft_raster::Grid;

const PARTS: [(&str, fn()); 8] = [
    ("speed", cost::speed),
    ("memory", cost::memory),
    ("scaling", cost::scaling),
    ("edits", cost::edits),
    ("bwem", agreement::bwem),
    ("mirror", agreement::mirror),
    ("objects", agreement::objects),
    ("bases", agreement::bases),
];

struct Sample {
    name: String,
    path: PathBuf,
    passable: Grid<bool>,
}

impl Sample {
    fn read(named_by: &std::path::Path, path: PathBuf) -> Self {
        let name = named_by.file_stem().expect("a file name").to_string_lossy().into_owned();
        Self { name, passable: movingai::passable(&path).expect("a readable map"), path }
    }
}

fn sc1() -> Vec<Sample> {
    let paths = support::corpus_files("maps/movingai/sc1", "map");
    paths.iter().map(|path| Sample::read(path, path.clone())).collect()
}

fn broodwar() -> Vec<Sample> {
    let entries = support::corpus("maps/broodwar").read_dir().expect("a readable folder");
    let mut folders: Vec<PathBuf> = entries.map(|entry| entry.expect("a readable folder").path()).collect();
    folders.sort();
    folders.iter().map(|folder| Sample::read(folder, folder.join("walk.map"))).collect()
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let Some(path) = wanted.first().and_then(|part| part.strip_prefix("once=")) {
        return cost::analyse_once(path.as_ref());
    }
    let names = PARTS.map(|(name, _)| name);
    assert!(wanted.iter().all(|part| names.contains(&part.as_str())), "the parts are {names:?}");
    for (name, run) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|part| part == name) {
            println!("== {name}");
            run();
        }
    }
}
