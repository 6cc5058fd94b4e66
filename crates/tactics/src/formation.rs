//! Where the units of a force stand when they keep their spacing.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Flood, Point, Rect};
use fieldcraft_routes::march::Force;

use crate::Ground;
use crate::column::Column;

/// The first `candidates` that `suit` and keep the force's spacing, one for each unit at most.
pub(crate) fn spaced(
    candidates: impl Iterator<Item = Point>,
    force: &Force,
    suit: impl Fn(Point) -> bool,
) -> Vec<Point> {
    // Searching the latest few is quicker than filing them, and most forces have no more.
    const UNFILED: usize = 32;
    let mut chosen: Vec<Point> = Vec::new();
    let mut by_block: BTreeMap<Cell, Vec<Point>> = BTreeMap::new();
    let block_of = |point: Point| (point * (1.0 / force.spacing)).cell();
    for point in candidates {
        let is_apart = |other: &Point| other.distance(point) >= force.spacing;
        let is_apart_from_filed = || {
            let block = block_of(point);
            let near = std::iter::once(block).chain(block.neighbours8());
            near.filter_map(|block| by_block.get(&block)).flatten().all(is_apart)
        };
        if chosen.iter().rev().take(UNFILED).all(is_apart)
            && (chosen.len() <= UNFILED || is_apart_from_filed())
            && suit(point)
        {
            if let Some(&old) = chosen.iter().nth_back(UNFILED - 1) {
                by_block.entry(block_of(old)).or_default().push(old);
            }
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
    let (map, mut reach) = (ground.router.passable().bounds(), 3.0 * spread(force) + 4.0);
    loop {
        // A walk no longer than `reach` stays in the window, so a small force need not pay for the whole map.
        let window = Rect::of_cell(centre.cell()).grown(reach.min(1e6) as i32 + 1).intersection(map);
        let is_whole_map = window == map || reach > 1e6;
        let flood = Flood::new(window, [centre.cell()], |cell| ground.is_open(cell).then_some(1.0));
        let near =
            flood.take_while(|&(_, walk)| is_whole_map || walk <= reach).map(|(cell, _)| cell.centre());
        let spots = spaced(near, force, |point| ground.fits(point, force.radius));
        if is_whole_map || spots.len() == force.units as usize {
            return spots;
        }
        reach *= 4.0;
    }
}

/// How far from `centre` the farthest of `spots` is.
pub(crate) fn extent(spots: &[Point], centre: Point) -> f64 {
    spots.iter().map(|spot| spot.distance(centre)).fold(0.0, f64::max)
}

/// The ground on which a force gathers at the end of its march. A unit that is on it is staged.
pub(crate) struct StagingArea {
    pub spots: Vec<Point>,
    /// How far it reaches from the end of the route.
    pub radius: f64,
    /// The first rank of the column that lies in it.
    pub entrance: usize,
}

impl StagingArea {
    pub fn new(ground: &Ground, column: &Column, centre: Point, force: &Force) -> Self {
        let spots = gathered(ground, centre, force);
        let radius = extent(&spots, centre) + force.spacing;
        let outside = column.ranks.iter().rposition(|rank| rank.centre.distance(centre) > radius);
        Self { spots, radius, entrance: outside.map_or(0, |rank| rank + 1) }
    }
}

/// The radius of the disc that the force fills on open ground.
pub(crate) fn spread(force: &Force) -> f64 {
    force.spacing * (f64::from(force.units) / std::f64::consts::PI).sqrt()
}
