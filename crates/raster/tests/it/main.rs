//! The raster operators against brute force, on seeded random grids.

mod distance;
mod routines;
mod shapes;

use fieldcraft_raster::Grid;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// A grid of up to `longest` cells a side, anywhere from nearly empty to nearly full.
fn random_grid(seed: u64, longest: u32) -> Grid<bool> {
    let mut random = Pcg32::seed_from_u64(seed);
    let [width, height] = [(); 2].map(|()| 1 + (random.next_u32() % longest) as usize);
    let per_thousand = [2, 30, 300, 600, 950][seed as usize % 5];
    Grid::from_fn(width, height, |_| random.next_u32() % 1000 < per_thousand)
}

/// `#` is true.
fn drawn(picture: &str) -> Grid<bool> {
    let rows: Vec<&str> = picture.split_whitespace().collect();
    let values = rows.iter().flat_map(|row| row.chars()).map(|symbol| symbol == '#');
    Grid::from_vec(rows[0].len(), rows.len(), values.collect()).unwrap()
}
