//! Real maps, found through `FIELDCRAFT_CORPUS`.

use std::path::{Path, PathBuf};

use fieldcraft_terrain::{Edit, Method, Shape, analyze};

use crate::support::{Dice, read_map, with_method};
use crate::{edits, invariants};

fn maps_under(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            maps_under(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "map") {
            found.push(path);
        }
    }
}

fn corpus_maps() -> Vec<PathBuf> {
    let root = PathBuf::from(std::env::var_os("FIELDCRAFT_CORPUS").expect("set FIELDCRAFT_CORPUS"));
    let mut found = Vec::new();
    for family in ["maps/movingai", "maps/broodwar"] {
        maps_under(&root.join(family), &mut found);
    }
    found.sort();
    assert!(found.len() >= 80, "the corpus is incomplete");
    found
}

#[test]
#[ignore = "needs the corpus"]
fn terrain_invariants_hold_on_every_map() {
    for path in corpus_maps() {
        invariants::check(&analyze(&read_map(&path)), &path.display().to_string());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn terrain_invariants_hold_for_the_published_methods() {
    for path in corpus_maps().into_iter().step_by(16) {
        for method in [Method::VisualRoutines, Method::HullVoronoi] {
            invariants::check(
                &with_method(&read_map(&path), method),
                &format!("{}, {method}", path.display()),
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn terrain_edits_equal_a_fresh_analysis() {
    let mut dice = Dice::new(1);
    for path in corpus_maps().into_iter().step_by(4) {
        let mut analysis = analyze(&read_map(&path));
        for _ in 0..50 {
            let shape = Shape::Rect(dice.rect(analysis.map().bounds(), 24));
            analysis.edit(&if dice.below(2) == 0 { Edit::Block(shape) } else { Edit::Free(shape) }).unwrap();
        }
        edits::check_equals_fresh(&analysis, &path.display().to_string());
    }
}
