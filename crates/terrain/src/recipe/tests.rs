//! The tuned stages against their plain twins.

use std::cmp::Reverse;

use fieldcraft_raster::{Cell, DisjointSets, Grid};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::saddles::{Saddle, Saddles, saddles_at};
use crate::bits::Bits;
use crate::field::{Field, Rank};

fn random_field(seed: u64) -> Field {
    let mut random = Pcg32::seed_from_u64(seed);
    let (width, height) = (1 + random.next_u32() % 70, 1 + random.next_u32() % 70);
    let one_wall_in = [3, 10, 100][seed as usize % 3];
    let passable = Grid::from_fn(width as usize, height as usize, |_| random.next_u32() % one_wall_in != 0);
    // At this scale nothing is a speck.
    Field::new(&passable, &Bits::new(&passable), Some(0.5))
}

fn saddles_of(field: &Field) -> Vec<Saddle> {
    let mut saddles = Saddles::default();
    saddles.update(field, field.bounds());
    saddles.highest_first().to_vec()
}

/// Lowers a water level through `joins`, and lists each peak with the level at which a higher one swallows it.
fn merge_tree(mut joins: Vec<(Rank, [Rank; 2])>) -> Vec<(Rank, Rank)> {
    joins.sort_by_key(|&(level, _)| Reverse(level));
    let mut ranks: Vec<Reverse<Rank>> = joins.iter().flat_map(|join| join.1.map(Reverse)).collect();
    ranks.sort_unstable();
    ranks.dedup();
    let (mut islands, mut swallowed) = (DisjointSets::new(ranks.len()), Vec::new());
    for (level, sides) in joins {
        let [a, b] = sides.map(|side| islands.find(ranks.binary_search(&Reverse(side)).unwrap() as u32));
        let Reverse(lower) = ranks[a.max(b) as usize];
        if a != b && lower != level {
            swallowed.push((lower, level));
        }
        islands.join(a, b);
    }
    swallowed.sort_unstable();
    swallowed
}

#[test]
fn the_vector_scan_misses_no_saddle() {
    for field in (0..60).map(random_field) {
        let mut plain: Vec<Saddle> =
            field.bounds().cells().flat_map(|cell| saddles_at(&field, cell)).collect();
        plain.sort_by_key(|saddle| Reverse(saddle.rank));
        assert_eq!(saddles_of(&field), plain);
    }
}

#[test]
fn saddles_join_basins_as_a_flood_of_every_cell_does() {
    for field in (0..60).map(random_field) {
        let mut flood = Vec::new();
        for cell in field.bounds().cells().filter(|&cell| field.squared(cell) > 0) {
            let open = |x: i32, y: i32| field.squared(Cell::new(x, y)) > 0;
            let steps =
                cell.neighbours8().into_iter().filter(|next| open(cell.x, next.y) || open(next.x, cell.y));
            let (own, around) = (field.rank(cell), steps.map(|next| field.rank(next)));
            flood.extend(around.filter(|&next| next > own).map(|next| (own, [own, next])));
        }
        let from_saddles = saddles_of(&field).iter().map(|saddle| (saddle.rank, saddle.peaks)).collect();
        assert_eq!(merge_tree(from_saddles), merge_tree(flood));
    }
}

#[test]
fn the_scale_is_the_median_clearance() {
    for side in [9, 40, 500] {
        let passable = Grid::filled(side, side + 7, true);
        let field = Field::new(&passable, &Bits::new(&passable), None);
        let mut all: Vec<f64> = passable.cells().map(|cell| field.clearance(cell)).collect();
        all.sort_by(f64::total_cmp);
        assert_eq!(field.scale(), all[all.len() / 2].max(2.0));
    }
}
