//! The Rust side of `overhead.py`: reads a 512x512 map as bytes, and prints the least CPU seconds of its analysis.

use std::io::Read;

use fieldcraft_raster::Grid;

const SIDE: usize = 512;
const PASSES: usize = 10;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let passable = Grid::from_vec(SIDE, SIDE, bytes)?.map(|&byte| byte != 0);
    println!("{}", support::best_of(PASSES, || fieldcraft_terrain::analyze(&passable)));
    Ok(())
}
