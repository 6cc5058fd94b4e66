//! The search for a wall.
//!
//! A wall is a chain of footprints from one hand of the chokepoint to the other, each too near the last for a
//! unit to pass between. A best-first search looks for the chain with the fewest buildings.

use std::cmp::Reverse;

use fieldcraft_raster::{BestFirst, Cell, Point, Rect};
use fieldcraft_terrain::{Chokepoint, PlaceId};

use super::WallRules;
use super::way::{Face, Way, nearest_points};
use crate::{Ground, polyline};

/// The search gives up after weighing this many pairs of footprints.
const MAX_PAIRS: usize = 50_000_000;
/// A wall on one side may stand this many cells further back, where nothing can be built nearer.
const LONGEST_RAMP: i32 = 32;

pub(super) struct Wall {
    pub buildings: Vec<Rect>,
    pub gap: Option<Point>,
}

pub(super) struct Site<'a> {
    ground: &'a Ground<'a>,
    rules: &'a WallRules,
    /// The place to build in, if not either.
    side: Option<PlaceId>,
    gate: [Point; 2],
    /// How far from the line across the chokepoint a building's centre may be.
    depth: f64,
    way: Way,
    /// The face of the wall at each end of that line.
    hands: [Vec<Face>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Placed {
    footprint: Rect,
    /// Whether the chain has crossed the way so far.
    crossed: bool,
}

impl<'a> Site<'a> {
    pub fn new(
        ground: &'a Ground<'a>,
        chokepoint: &Chokepoint,
        rules: &'a WallRules,
        side: Option<PlaceId>,
    ) -> Self {
        let ends = chokepoint.ends.map(|end| wall_behind(ground, end, chokepoint.centre));
        let gate = ends.map(Cell::centre);
        let is_site = |&cell: &Cell| ground.analysis.place_at(cell) == side && is_buildable(ground, cell);
        let setback = side.and_then(|_| {
            let sites = Rect::of_cell(chokepoint.centre).grown(LONGEST_RAMP).cells().filter(is_site);
            sites.map(|cell| cell.centre().distance(chokepoint.centre.centre())).reduce(f64::min)
        });
        let longest = f64::from(rules.footprints.iter().flatten().copied().max().unwrap_or(1));
        let depth = longest + 2.0 + setback.unwrap_or(0.0);
        let steps = 2 * depth as usize + 4;
        let way = Way::new(ground, chokepoint, Rect::around(ends).grown(steps as i32 + 2));
        let hands = way.faces(ground, ends, steps);
        Self { ground, rules, side, gate, depth, way, hands }
    }

    /// The wall of fewest buildings, with any gap on whichever hand allows that.
    pub fn wall(&self) -> Option<Wall> {
        let hands = if self.rules.gap.is_some() { 0..2 } else { 0..1 };
        hands.filter_map(|hand| self.wall_from(hand)).min_by_key(|wall| wall.buildings.len())
    }

    fn wall_from(&self, hand: usize) -> Option<Wall> {
        let (buildings, first_opening) =
            match self.narrowest().filter(|&[a, b]| self.is_first_opening(opening(a, b))) {
                Some(walls) => (Vec::new(), walls),
                None => {
                    let chain = self.chain_from(hand)?;
                    let walls = [chain[0], self.nearest_face(chain[0], hand).cell];
                    (chain, walls)
                }
            };
        let [from, to] = nearest_points(first_opening[0], first_opening[1]);
        Some(Wall { buildings, gap: self.rules.gap.map(|_| (from + to) * 0.5) })
    }

    /// The nearest two wall cells that the way passes between.
    fn narrowest(&self) -> Option<[Rect; 2]> {
        let mut best = (f64::INFINITY, None);
        for left in &self.hands[0] {
            for &right in &self.hands[1] {
                let width = opening(left.cell, right.cell);
                if width < best.0 && self.closes(left.cell, left.crossed, right) {
                    best = (width, Some([left.cell, right.cell]));
                }
            }
        }
        best.1
    }

    /// Whether a chain that ends on `last` closes the way once it is joined to `face`.
    fn closes(&self, last: Rect, crossed: bool, face: Face) -> bool {
        self.way.is_closed(crossed ^ self.way.is_crossed(last, face.cell) ^ face.crossed)
    }

    fn is_shut(&self, opening: f64) -> bool {
        opening == 0.0 || opening < 2.0 * self.rules.radius
    }

    /// Whether `opening` is what the rules ask for on the hand where a chain starts.
    fn is_first_opening(&self, opening: f64) -> bool {
        self.rules.gap.map_or(self.is_shut(opening), |gap| (gap..gap + 1.0).contains(&opening))
    }

    fn to_hand(&self, footprint: Rect, hand: usize) -> f64 {
        self.hands[hand].iter().map(|face| opening(footprint, face.cell)).fold(f64::INFINITY, f64::min)
    }

    fn nearest_face(&self, footprint: Rect, hand: usize) -> Face {
        let key = |face: &Face| {
            (
                opening(footprint, face.cell).to_bits(),
                face.cell.centre().distance(footprint.centre()).to_bits(),
            )
        };
        self.hands[hand].iter().copied().min_by_key(key).expect("a hand has at least its end")
    }

    fn off_line(&self, footprint: Rect) -> f64 {
        polyline::nearest(&self.gate, footprint.centre()).off
    }

    fn can_build(&self, footprint: Rect) -> bool {
        let is_on_side = |cell: Cell| {
            self.side.zip(self.ground.analysis.place_at(cell)).is_none_or(|(side, place)| side == place)
        };
        footprint.cells().all(|cell| is_buildable(self.ground, cell) && is_on_side(cell))
            && !self.way.ends.iter().any(|&centre| footprint.contains(centre))
    }

    /// Every footprint that touches `area`.
    fn footprints_on(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.rules.footprints.iter().flat_map(move |&[width, height]| {
            let (width, height) = (width as i32, height as i32);
            let corners =
                Rect::new(area.x - width, area.y - height, area.width + width + 1, area.height + height + 1);
            corners.cells().map(move |corner| Rect::new(corner.x, corner.y, width, height))
        })
    }

    fn chain_from(&self, hand: usize) -> Option<Vec<Rect>> {
        let slack = (2.0 * self.rules.radius).ceil() as i32;
        let diagonals =
            self.rules.footprints.iter().map(|&[x, y]| Point::new(f64::from(x), f64::from(y)).length());
        let stride = diagonals.fold(0.0, f64::max) + f64::from(slack);
        let (mut search, mut pairs, mut last) = (BestFirst::default(), 0, None::<Placed>);
        loop {
            let chain: Vec<Rect> =
                last.iter().flat_map(|&last| search.way_back(last)).map(|link| link.footprint).collect();
            let area = match last {
                Some(last) if self.is_finished(last, hand) => return Some(chain.into_iter().rev().collect()),
                Some(last) => last.footprint.grown(slack),
                None => {
                    let faces = self.hands[hand].iter().map(|face| face.cell).reduce(Rect::union)?;
                    faces.grown(slack + self.rules.gap.unwrap_or(0.0) as i32 + 1)
                }
            };
            for footprint in self.footprints_on(area) {
                pairs += 1;
                let is_new = |crossed: bool| search.cost(Placed { footprint, crossed }).is_none();
                if !self.extends(&chain, footprint, hand)
                    || !(is_new(false) || is_new(true))
                    || !self.can_build(footprint)
                {
                    continue;
                }
                let behind = last.map(|last| Face { cell: last.footprint, crossed: last.crossed });
                let behind = behind.unwrap_or_else(|| self.nearest_face(footprint, hand));
                let crossed = behind.crossed ^ self.way.is_crossed(behind.cell, footprint);
                let next = Placed { footprint, crossed };
                search.offer(next, last, 0.0, || {
                    let left = self.to_hand(footprint, 1 - hand);
                    let more = ((left - f64::from(slack)) / stride).ceil().max(1.0) as usize;
                    let fewest = chain.len() + if self.is_finished(next, hand) { 0 } else { more };
                    // Of equally short chains, the one that gets farthest and stays nearest the line is tried first.
                    (fewest, (left + self.off_line(footprint)).to_bits(), pairs)
                });
            }
            last = Some(search.pop().filter(|_| pairs < MAX_PAIRS)?.0);
        }
    }

    /// Whether a chain from `hand` that ends on `last` is a wall.
    fn is_finished(&self, last: Placed, hand: usize) -> bool {
        self.hands[1 - hand].iter().any(|&face| {
            self.is_shut(opening(last.footprint, face.cell))
                && self.closes(last.footprint, last.crossed, face)
        })
    }

    /// Whether `next` can follow `chain`, which runs backwards from its last building.
    fn extends(&self, chain: &[Rect], next: Rect, hand: usize) -> bool {
        let is_joined = chain.first().is_none_or(|&last| self.is_shut(opening(last, next)));
        is_joined
            && !chain.iter().any(|other| other.overlaps(next))
            && self.off_line(next) <= self.depth
            && if chain.is_empty() {
                self.is_first_opening(self.to_hand(next, hand))
            } else {
                self.rules.gap.is_none_or(|gap| self.to_hand(next, hand) >= gap)
            }
    }
}

fn is_buildable(ground: &Ground, cell: Cell) -> bool {
    ground.is_bare(cell) && ground.analysis.map().buildable().is_none_or(|grid| grid.get(cell) == Some(&true))
}

/// A chokepoint ends where the profile's unit has no room, which may be short of the wall itself.
fn wall_behind(ground: &Ground, end: Cell, centre: Cell) -> Cell {
    let around = Rect::of_cell(end).grown(ground.analysis.profile().radius.ceil() as i32).cells();
    let gap = |cell: Cell, other: Cell| cell.centre().distance(other.centre()).to_bits();
    let walls = around.filter(|&cell| !ground.is_bare(cell));
    walls.min_by_key(|&cell| (gap(cell, end), Reverse(gap(cell, centre)))).unwrap_or(end)
}

/// The distance between the edges of two rectangles; 0 if they touch, even at a corner.
fn opening(a: Rect, b: Rect) -> f64 {
    let across = (a.x - b.right()).max(b.x - a.right()).max(0);
    let down = (a.y - b.bottom()).max(b.y - a.bottom()).max(0);
    Cell::new(across, down).centre().length()
}
