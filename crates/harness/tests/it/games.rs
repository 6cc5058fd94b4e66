//! Small games for the other tests.

use fieldcraft_arena::{Piece, Setup};
use fieldcraft_game::PlayerId;
use fieldcraft_harness::players::PlayerSpec;
use fieldcraft_raster::{Grid, Point};

pub fn players(names: &[&str]) -> Vec<PlayerSpec> {
    names.iter().map(|name| PlayerSpec::parse(name).unwrap()).collect()
}

/// Five marines against three, either side of a hill.
pub fn skirmish(seed: u64) -> Setup {
    let mut setup =
        Setup::scenario(4, &Grid::from_fn(48, 24, |cell| cell.x != 24 || !(9..15).contains(&cell.y)));
    let marines = |player, x, count| Piece::new("marine", Some(PlayerId(player)), Point::new(x, 12.0), count);
    setup.pieces = Some(vec![marines(0, 6.0, 5), marines(1, 41.0, 3)]);
    (setup.seed, setup.time_limit) = (seed, Some(400));
    setup
}

/// `text` with one seeded change: a digit dropped, or replaced by something awkward.
pub fn mutated(text: &str, seed: u64) -> String {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 20;
    let digits: Vec<usize> =
        text.match_indices(|c: char| c.is_ascii_digit()).map(|(index, _)| index).collect();
    let at = digits[mixed as usize % digits.len()];
    let insert = ["", "0", "7", "99", "4294967295", "-1", "1e300", "null"][(seed % 8) as usize];
    format!("{}{insert}{}", &text[..at], &text[at + 1..])
}
