//! Where the units of a force stand when they keep their spacing.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Point};
use fieldcraft_routes::march::Force;

use crate::Ground;
use crate::flood::Flood;

/// The first `candidates` that `suit` and keep the force's spacing, one for each unit at most.
pub(crate) fn spaced(
    candidates: impl Iterator<Item = Point>,
    force: &Force,
    suit: impl Fn(Point) -> bool,
) -> Vec<Point> {
    let mut chosen = Vec::new();
    let mut by_block: BTreeMap<Cell, Vec<Point>> = BTreeMap::new();
    for point in candidates {
        let block = (point * (1.0 / force.spacing)).cell();
        let near = std::iter::once(block).chain(block.neighbours8()).filter_map(|block| by_block.get(&block));
        if near.flatten().all(|other| other.distance(point) >= force.spacing) && suit(point) {
            by_block.entry(block).or_default().push(point);
            chosen.push(point);
            if chosen.len() == force.units as usize {
                break;
            }
        }
    }
    chosen
}

/// Standing room for the force, as near to `centre` as it can walk. Fewer than its units if the ground is full.
pub(crate) fn gathered(ground: &Ground, centre: Point, force: &Force) -> Vec<Point> {
    let window = ground.router.passable().bounds();
    let flood = Flood::new(window, [centre.cell()], |cell| ground.is_open(cell).then_some(1.0));
    spaced(flood.map(|(cell, _)| cell.centre()), force, |point| ground.router.fits(point, force.radius))
}

/// The radius of the disc that the force fills on open ground.
pub(crate) fn spread(force: &Force) -> f64 {
    force.spacing * (f64::from(force.units) / std::f64::consts::PI).sqrt()
}
