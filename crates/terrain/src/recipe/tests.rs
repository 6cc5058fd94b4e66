//! The tuned stages against their plain twins.

use std::cmp::Reverse;

use fieldcraft_raster::{Cell, DisjointSets, Grid, Rect};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::saddles::{Saddle, saddles_at, saddles_in};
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
    saddles_in(field, field.bounds()).collect()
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
        let plain: Vec<Saddle> = field.bounds().cells().flat_map(|cell| saddles_at(&field, cell)).collect();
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

/// Measures the whole field anew for each guess at the scale, and sorts it for the median.
fn plain_field(passable: &Grid<bool>) -> Field {
    let at_scale = |scale: f64| Field::new(passable, &Bits::new(passable), Some(scale));
    let median = |field: Field| {
        let ground = passable.cells().filter(|&cell| passable[cell]);
        let mut all: Vec<f64> = ground.map(|cell| field.clearance(cell)).collect();
        all.sort_by(f64::total_cmp);
        all[all.len() / 2].max(2.0)
    };
    at_scale(median(at_scale(median(at_scale(0.0)))))
}

#[test]
fn a_field_mended_for_its_scale_equals_one_measured_afresh() {
    for seed in 0..40 {
        let mut random = Pcg32::seed_from_u64(seed);
        let mut below = |limit: i32| (random.next_u32() % limit as u32) as i32;
        // Rooms keep the scale small, so that a few boulders are worth mending around.
        let (side, room) = [(9, 20), (500, 600), (300, 30), (300, 50), (200, 40)][seed as usize % 5];
        let mut passable = Grid::from_fn(side, side + 7, |cell| cell.x % room != 19 || room > 500);
        for _ in 0..below(side as i32 / 8) {
            let boulder = Rect::new(below(side as i32), below(side as i32), 1 + below(14), 1 + below(14));
            boulder.intersection(passable.bounds()).cells().for_each(|cell| passable[cell] = false);
        }
        assert!(Field::new(&passable, &Bits::new(&passable), None) == plain_field(&passable), "seed {seed}");
    }
}
