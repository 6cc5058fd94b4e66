//! The figures of docs/figures/tactics.md. Arguments: a part to run alone, then a seed, then a share of the trials.

mod avenues;
mod coach;
mod cost;
mod explore;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../crates/tactics/tests/it/fixtures.rs"]
mod fixtures;
mod follower;
#[path = "../../../crates/tactics/tests/it/judges.rs"]
mod judges;
#[path = "../../../crates/tactics/tests/it/planted.rs"]
mod planted;
mod staging;
#[path = "../../../crates/tactics/tests/it/walks.rs"]
mod walks;

use std::path::{Path, PathBuf};

use fieldcraft_formats::movingai;
use fieldcraft_raster::Grid;
use fixtures::Dice;

/// The chance and the size of one part's run.
struct Run {
    dice: Dice,
    share: f64,
}

impl Run {
    fn trials(&self, full: usize) -> usize {
        (full as f64 * self.share).ceil() as usize
    }
}

type Part = (&'static str, fn(&mut Run));

const PARTS: [Part; 7] = [
    ("passes", avenues::passes),
    ("avenues", avenues::distinct),
    ("staging", staging::run),
    ("follower", follower::run),
    ("explore", explore::run),
    ("coach", coach::run),
    ("cost", cost::run),
];

fn main() {
    let argument = |index: usize, default: &str| std::env::args().nth(index).unwrap_or(default.to_owned());
    let chosen = argument(1, "all");
    let seed = argument(2, "1").parse().expect("the seed is a whole number");
    let share = argument(3, "1").parse().expect("the share is a number");
    let parts: Vec<&Part> = PARTS.iter().filter(|part| chosen == "all" || chosen == part.0).collect();
    assert!(!parts.is_empty(), "the parts are all and {:?}", PARTS.map(|part| part.0));
    for (name, part) in parts {
        println!("\n## {name}\n");
        part(&mut Run { dice: Dice::new(seed), share });
    }
}

/// The maps of one family, with their names.
fn maps(family: &str) -> impl Iterator<Item = (String, Grid<bool>)> {
    let name = |path: &Path| path.file_stem().expect("a name").to_string_lossy().into_owned();
    let mut files: Vec<(String, PathBuf)> = if family == "broodwar" {
        let folders = support::corpus("maps/broodwar").read_dir().expect("the broodwar maps");
        let folders = folders.map(|entry| entry.expect("a readable folder").path());
        folders.map(|folder| (name(&folder), folder.join("walk.map"))).collect()
    } else {
        let files = support::corpus_files(&format!("maps/movingai/{family}"), "map");
        files.into_iter().map(|file| (name(&file), file)).collect()
    };
    files.sort();
    files.into_iter().map(|(name, file)| (name, movingai::passable(file).expect("a readable map")))
}
