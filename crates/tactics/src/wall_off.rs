//! Wall-offs: buildings that close a chokepoint to units of a given radius, or leave one gap in it.
//!
//! A wall is a chain of footprints from one side of the chokepoint to the other, each too near the last for a
//! unit to pass between. A best-first search looks for the chain with the fewest buildings.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::fmt;

use fieldcraft_raster::{Cell, Point, Rect};
use fieldcraft_terrain::{Chokepoint, ChokepointId};
use serde::{Deserialize, Serialize};

use crate::ambush::find_chokepoint;
use crate::error::{Result, check_range};
use crate::words::count;
use crate::{Ground, polyline};

/// What a wall is built of, and what it must stop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WallRules {
    /// The width and height in cells of each kind of building: up to 8 kinds, with sides from 1 to 32.
    pub footprints: Vec<[u32; 2]>,
    /// Units of this radius or more cannot pass; at most 16.
    pub radius: f64,
    /// The width of the one opening to leave, if any. It comes out less than a cell wider.
    pub gap: Option<f64>,
}

impl WallRules {
    /// A wall with no gap.
    pub fn new(footprints: Vec<[u32; 2]>, radius: f64) -> Self {
        Self { footprints, radius, gap: None }
    }

    fn check(&self) -> Result<()> {
        check_range("the number of footprints", self.footprints.len() as f64, 1.0, 8.0)?;
        for &side in self.footprints.iter().flatten() {
            check_range("the side of a footprint", f64::from(side), 1.0, 32.0)?;
        }
        check_range("the radius", self.radius, 0.0, 16.0)?;
        check_range("the gap", self.gap.unwrap_or(1.0), 1.0, 64.0)
    }
}

/// Where to build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WallOff {
    /// The chokepoint.
    pub chokepoint: ChokepointId,
    /// Whether a wall was found. It has no buildings if the chokepoint is narrow enough already.
    pub found: bool,
    /// The footprints, in order from one side to the other.
    pub buildings: Vec<Rect>,
    /// The middle of the gap, if one was left.
    pub gap: Option<Point>,
    /// The answer as a sentence.
    pub reason: String,
}

impl fmt::Display for WallOff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        self.buildings.iter().try_for_each(|at| {
            write!(f, "\n  {} by {} with its top left cell at ({}, {})", at.width, at.height, at.x, at.y)
        })
    }
}

/// The search gives up after weighing this many pairs of footprints.
const MAX_PAIRS: usize = 50_000_000;

/// Finds buildings that wall off `chokepoint`. They stand on passable ground that the map allows building on.
pub fn wall_off(ground: &Ground, chokepoint: ChokepointId, rules: &WallRules) -> Result<WallOff> {
    rules.check()?;
    let site = Site::new(ground, find_chokepoint(ground, chokepoint)?, rules);
    let sides: &[usize] = if rules.gap.is_some() { &[0, 1] } else { &[0] };
    let best = sides
        .iter()
        .filter_map(|&side| Some((site.chain_from(side)?, side)))
        .min_by_key(|(chain, _)| chain.len());
    let Some((buildings, side)) = best else {
        let wish = if rules.gap.is_some() { " and leaves such a gap" } else { "" };
        let reason = format!("No wall of these buildings was found that fits chokepoint {chokepoint}{wish}.");
        return Ok(WallOff { chokepoint, found: false, buildings: Vec::new(), gap: None, reason });
    };
    let gap =
        rules.gap.map(|_| buildings.first().map_or(site.centre, |&first| site.middle_of_gap(first, side)));
    let number = count(buildings.len(), "building");
    let mut reason =
        format!("Chokepoint {chokepoint} takes {number} to close to units of radius {}", rules.radius);
    reason += &gap.map_or(".".to_owned(), |gap| format!(", but for one gap at {gap}."));
    Ok(WallOff { chokepoint, found: true, buildings, gap, reason })
}

struct Site<'a> {
    ground: &'a Ground<'a>,
    rules: &'a WallRules,
    centre: Point,
    gate: [Point; 2],
    /// How far from the line across the chokepoint a building's centre may be.
    depth: f64,
    /// The face of the wall at each end of that line.
    sides: [Vec<Rect>; 2],
}

/// A footprint and the index of the one before it in its chain.
type Placed = (Rect, Option<usize>);

impl<'a> Site<'a> {
    fn new(ground: &'a Ground<'a>, chokepoint: &Chokepoint, rules: &'a WallRules) -> Self {
        let depth = f64::from(rules.footprints.iter().flatten().copied().max().unwrap_or(1)) + 2.0;
        let sides = wall_faces(ground, chokepoint.ends, 2 * depth as usize + 4);
        Self {
            ground,
            rules,
            centre: chokepoint.centre.centre(),
            gate: chokepoint.ends.map(Cell::centre),
            depth,
            sides,
        }
    }

    fn is_shut(&self, opening: f64) -> bool {
        opening == 0.0 || opening < 2.0 * self.rules.radius
    }

    /// Whether `opening` is what the rules ask for next to the side where a chain starts.
    fn is_first_opening(&self, opening: f64) -> bool {
        self.rules.gap.map_or(self.is_shut(opening), |gap| (gap..gap + 1.0).contains(&opening))
    }

    fn to_side(&self, footprint: Rect, side: usize) -> f64 {
        self.sides[side].iter().map(|&wall| opening(footprint, wall)).fold(f64::INFINITY, f64::min)
    }

    fn off_line(&self, footprint: Rect) -> f64 {
        polyline::nearest(&self.gate, footprint.centre()).off
    }

    fn can_build(&self, footprint: Rect) -> bool {
        let buildable = self.ground.analysis.map().buildable();
        footprint.cells().all(|cell| {
            self.ground.is_open(cell) && buildable.is_none_or(|grid| grid.get(cell) == Some(&true))
        })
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

    fn chain_from(&self, side: usize) -> Option<Vec<Rect>> {
        let bare =
            self.sides[1 - side].iter().map(|&wall| self.to_side(wall, side)).fold(f64::INFINITY, f64::min);
        if self.is_first_opening(bare) {
            return Some(Vec::new());
        }
        let slack = (2.0 * self.rules.radius).ceil() as i32;
        let diagonals =
            self.rules.footprints.iter().map(|&[x, y]| Point::new(f64::from(x), f64::from(y)).length());
        let stride = diagonals.fold(0.0, f64::max) + f64::from(slack);
        let mut placed: Vec<Placed> = Vec::new();
        let (mut queue, mut offered) = (BinaryHeap::new(), BTreeSet::new());
        let mut pairs = 0;
        let mut previous: Option<usize> = None;
        loop {
            let chain: Vec<Rect> =
                std::iter::successors(previous, |&at| placed[at].1).map(|at| placed[at].0).collect();
            let area = match chain.first() {
                Some(&last) if self.is_shut(self.to_side(last, 1 - side)) => {
                    return Some(chain.into_iter().rev().collect());
                }
                Some(last) => last.grown(slack),
                None => self.sides[side]
                    .iter()
                    .copied()
                    .reduce(Rect::union)?
                    .grown(slack + self.rules.gap.unwrap_or(0.0) as i32 + 1),
            };
            for next in self.footprints_on(area) {
                pairs += 1;
                if self.extends(&chain, next, side) && offered.insert(next) && self.can_build(next) {
                    let left = self.to_side(next, 1 - side);
                    let fewest = chain.len()
                        + if self.is_shut(left) {
                            0
                        } else {
                            1.max(((left - f64::from(slack)) / stride).ceil() as usize)
                        };
                    // Of equally short chains, the one that gets farthest and stays nearest the line is tried first.
                    queue.push(Reverse((fewest, (left + self.off_line(next)).to_bits(), placed.len())));
                    placed.push((next, previous));
                }
            }
            let Reverse((.., index)) = queue.pop().filter(|_| pairs < MAX_PAIRS)?;
            previous = Some(index);
        }
    }

    /// Whether `next` can follow `chain`, which runs backwards from its last building.
    fn extends(&self, chain: &[Rect], next: Rect, side: usize) -> bool {
        let is_joined = chain.first().is_none_or(|&last| self.is_shut(opening(last, next)));
        is_joined
            && !chain.iter().any(|other| other.overlaps(next))
            && self.off_line(next) <= self.depth
            && if chain.is_empty() {
                self.is_first_opening(self.to_side(next, side))
            } else {
                self.rules.gap.is_none_or(|gap| self.to_side(next, side) >= gap)
            }
    }

    fn middle_of_gap(&self, first: Rect, side: usize) -> Point {
        let key =
            |wall: &Rect| (opening(first, *wall).to_bits(), wall.centre().distance(first.centre()).to_bits());
        let wall = self.sides[side].iter().copied().min_by_key(key).unwrap_or(first);
        let on_building = nearest_in(first, wall.centre());
        (on_building + nearest_in(wall, on_building)) * 0.5
    }
}

/// The distance between the edges of two rectangles; 0 if they touch, even at a corner.
fn opening(a: Rect, b: Rect) -> f64 {
    let across = (a.x - b.right()).max(b.x - a.right()).max(0);
    let down = (a.y - b.bottom()).max(b.y - a.bottom()).max(0);
    Cell::new(across, down).centre().length()
}

fn nearest_in(rect: Rect, point: Point) -> Point {
    let within = |value: f64, from: i32, to: i32| value.clamp(f64::from(from) - 0.5, f64::from(to) - 0.5);
    Point::new(within(point.x, rect.x, rect.right()), within(point.y, rect.y, rect.bottom()))
}

/// The wall cells beside open ground that are joined to each of `ends` within `steps`, and to it first.
fn wall_faces(ground: &Ground, ends: [Cell; 2], steps: usize) -> [Vec<Rect>; 2] {
    let is_face =
        |cell: Cell| !ground.is_open(cell) && cell.neighbours8().into_iter().any(|next| ground.is_open(next));
    let mut claimed = BTreeSet::from(ends);
    let mut faces = ends.map(|end| vec![end]);
    let mut grown = [0, 0];
    for _ in 0..steps {
        for (face, grown) in faces.iter_mut().zip(&mut grown) {
            let around: Vec<Cell> = face[*grown..].iter().flat_map(|cell| cell.neighbours8()).collect();
            *grown = face.len();
            // A face stays on its own half, or round a small room the two would meet.
            let own_end = face[0].centre();
            let other_end = ends[usize::from(ends[0] == face[0])].centre();
            let is_own =
                |cell: Cell| 1.2 * cell.centre().distance(own_end) < cell.centre().distance(other_end);
            face.extend(
                around.into_iter().filter(|&cell| is_face(cell) && is_own(cell) && claimed.insert(cell)),
            );
        }
    }
    faces.map(|face| face.into_iter().map(Rect::of_cell).collect())
}
