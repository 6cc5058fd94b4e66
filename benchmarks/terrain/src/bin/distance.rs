//! Times the distance transform against imageproc's on every 512x512 Moving AI map of the corpus.

use fieldcraft_formats::movingai;
use fieldcraft_raster::{Grid, squared_distance};
use imageproc::distance_transform::euclidean_squared_distance_transform;
use imageproc::image::GrayImage;
use support::{best_of, median};

const SIDE: usize = 512;
const PASSES: usize = 7;

/// The CPU seconds of ours and of theirs, once both have given the same answer.
fn race(walls: &Grid<bool>) -> (f64, f64) {
    let pixels = walls.values().iter().map(|&wall| u8::from(wall)).collect();
    let image = GrayImage::from_vec(SIDE as u32, SIDE as u32, pixels).expect("one pixel for each cell");
    let (ours, theirs) = (|| squared_distance(walls), || euclidean_squared_distance_transform(&image));
    assert_eq!(ours().map(|&squared| f64::from(squared)).values(), theirs().into_raw());
    (best_of(PASSES, ours), best_of(PASSES, theirs))
}

fn main() {
    let entries = support::corpus("maps/movingai").read_dir().expect("a readable folder");
    let mut families: Vec<_> = entries.map(|entry| entry.expect("a readable folder").path()).collect();
    families.retain(|family| family.is_dir());
    families.sort();
    let mut all = Vec::new();
    for family in families.iter().filter_map(|family| family.file_name()?.to_str()) {
        let paths = support::corpus_files(&format!("maps/movingai/{family}"), "map");
        let maps = paths.iter().map(|path| movingai::passable(path).expect("a readable map"));
        let maps = maps.filter(|map| (map.width(), map.height()) == (SIDE, SIDE));
        let times: Vec<(f64, f64)> = maps.map(|map| race(&map.map(|passable| !passable))).collect();
        report(family, &times);
        all.extend(times);
    }
    report("all", &all);
}

fn report(label: &str, times: &[(f64, f64)]) {
    if times.is_empty() {
        return;
    }
    let (ours, theirs): (Vec<f64>, Vec<f64>) = times.iter().copied().unzip();
    let ratios: Vec<f64> = times.iter().map(|(ours, theirs)| theirs / ours).collect();
    println!(
        "{label:10} {:2} maps: {:.3} ms, imageproc {:.2} ms, median {:.1} times faster, least {:.1}",
        times.len(),
        median(&ours) * 1e3,
        median(&theirs) * 1e3,
        median(&ratios),
        ratios.iter().copied().fold(f64::INFINITY, f64::min)
    );
}
