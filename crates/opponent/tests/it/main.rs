//! Tests of what a game ships, with no engine but the tests' own.

mod logbook;
mod replays;
mod saves;

use std::io::{Read, Write};

use fieldcraft_game::{Deposit, Ground, Kind, PlayerId, Rules, Start};
use fieldcraft_raster::Grid;

/// A game of recruits, veterans and trees on open ground.
fn start(side: usize) -> Start {
    let mut rules = Rules::default();
    rules.resources.push("wood".into());
    rules.kinds = ["recruit", "veteran", "tree"].map(Kind::new).to_vec();
    (rules.kinds[0].speed, rules.kinds[1].speed) = (0.4, 0.4);
    rules.kinds[2].deposit = Some(Deposit::new(0, 8));
    Start::new(rules, Grid::from_fn(side, side, |_| Ground::Open), PlayerId(0), 2)
}

fn unpacked(bytes: &[u8]) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    text
}

fn packed(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// The file `bytes`, with the first `from` in its JSON changed to `to`.
fn edited(bytes: &[u8], from: &str, to: &str) -> Vec<u8> {
    let text = unpacked(bytes);
    assert!(text.contains(from), "no {from}");
    packed(&text.replacen(from, to, 1))
}
