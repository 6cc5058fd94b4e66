//! The heap that a router holds. It is a program of its own, because counting slows every allocation.

#[allow(dead_code)]
#[path = "../maps.rs"]
mod maps;

use fieldcraft::{Battlefield, Point};
use fieldcraft_routes::{Query, Router};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn bytes_per_cell(case: &maps::Case) -> f64 {
    let before = HEAP.current_usage();
    let router = std::hint::black_box(Router::new(&case.map));
    (HEAP.current_usage() - before) as f64 / router.passable().values().len() as f64
}

fn main() {
    let sizes: Vec<f64> =
        maps::files().iter().map(|file| bytes_per_cell(&maps::Case::read(file, 1))).collect();
    let [least, most] = [f64::min, f64::max].map(|pick| sizes.iter().copied().fold(sizes[0], pick));
    println!("bytes a cell: {:.1} ({least:.1} to {most:.1})", support::geometric_mean(&sizes));
    for case in maps::Case::forests(1) {
        println!("on the {}: {:.1}", case.name, bytes_per_cell(&case));
    }
    for side in [512, 4096] {
        let map = maps::scattered_forest(side);
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let field = Battlefield::new(fieldcraft::terrain::analyze(&map));
        let corners =
            Query::new(Point::new(4.0, 4.0), Point::new(side as f64 - 5.0, side as f64 - 5.0)).nearest();
        field.router().find(&corners).expect("a valid query");
        let peak = (HEAP.peak_usage() - before) as f64 / (side * side) as f64;
        println!("peak of set-up and one route on a forest of side {side}: {peak:.1}");
    }
}
