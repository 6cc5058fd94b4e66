//! Fences: rows of small obstacles that stand so close together that they shape places as one wall would.
//!
//! Two obstacles are linked if the gap between them is narrow and has clear ground on one side, as in a
//! beta-skeleton. The second test tells a fence from a wood, whose trees are as close in every direction.

use fieldcraft_raster::{DisjointSets, Point, Rect};

use super::{WALL_LENGTH, longer_side, squared_spacing};
use crate::buckets::Buckets;

/// A gap of this many cells is narrow between any two obstacles.
const NARROW_GAP: i32 = 4;
/// So is one no longer than either of them, up to this many cells.
const WIDEST_GAP: i32 = 8;
/// The clear ground beside a link is a disc with a radius of this many times the spacing of the two.
const CLEARING_PER_SPACING: f64 = 2.5;
/// A fence may stray this many cells from a straight line without entering that disc.
const WOBBLE: f64 = 1.0;
/// A link depends on no obstacle farther than this many cells from its gate.
const INFLUENCE: i32 =
    (2.0 * CLEARING_PER_SPACING * (WIDEST_GAP + 1) as f64 + WOBBLE) as i32 + WIDEST_GAP + 2;
/// A chain of this many obstacles is a fence if it is as long as a wall.
const MANY_POSTS: usize = 8;
/// One of this many is a fence if it is long and slim.
const FEW_POSTS: usize = 4;
/// A long chain spans this many scales, and so most of the width of typical ground.
const LENGTH_PER_SCALE: f64 = 3.0;
/// A slim chain is this many times longer than its mean thickness.
const SLIMNESS: usize = 16;

/// The bounds of two small obstacles, the lesser first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Link([Rect; 2]);

impl Link {
    /// The middle of the gap.
    fn gate(self) -> Point {
        let [a, b] = self.0;
        let middle = |start: i32, end: i32| f64::from(start + end - 1) / 2.0;
        Point::new(
            middle(a.x.max(b.x), a.right().min(b.right())),
            middle(a.y.max(b.y), a.bottom().min(b.bottom())),
        )
    }

    fn is_narrow(self) -> bool {
        let [a, b] = self.0;
        squared_spacing(a, b) <= (widest_gap(a).min(widest_gap(b)) + 1).pow(2)
    }

    fn has_clearing(self, small: &[Rect], buckets: &Buckets) -> bool {
        let ([a, b], gate) = (self.0, self.gate());
        let along = (b.centre() - a.centre()).direction();
        let across = Point::new(-along.y, along.x);
        let radius = CLEARING_PER_SPACING * f64::from(squared_spacing(a, b).max(4)).sqrt();
        let bulge = |rect: Rect| {
            (across.x.abs() * f64::from(rect.width - 1) + across.y.abs() * f64::from(rect.height - 1)) / 2.0
        };
        let offset = radius + WOBBLE + bulge(a).max(bulge(b)).min(f64::from(WIDEST_GAP));
        [across * offset, across * -offset].into_iter().any(|centre| {
            // Measured from the gate, so that a mirrored map rounds alike.
            let outside = |start: i32, end: i32, gate: f64, centre: f64| {
                (f64::from(start) - gate - centre).max(centre - (f64::from(end - 1) - gate)).max(0.0)
            };
            let intrudes = |rect: Rect| {
                let dx = outside(rect.x, rect.right(), gate.x, centre.x);
                let dy = outside(rect.y, rect.bottom(), gate.y, centre.y);
                dx * dx + dy * dy < radius * radius && rect != a && rect != b
            };
            let disc = Rect::of_cell((gate + centre).cell()).grown(radius as i32 + 1);
            // In a wood, the middle of the disc nearly always settles it.
            [disc.grown(-disc.width / 3), disc]
                .into_iter()
                .all(|area| !buckets.around(area).any(|index| intrudes(small[index])))
        })
    }
}

fn widest_gap(obstacle: Rect) -> i32 {
    longer_side(obstacle).clamp(NARROW_GAP, WIDEST_GAP)
}

/// Obstacles that are linked one to the next.
#[derive(Clone, Copy, Default)]
struct Chain {
    bounds: Rect,
    posts: usize,
    /// The sum of the areas of their bounds.
    area: usize,
}

impl Chain {
    fn is_fence(self, scale: f64) -> bool {
        let length = longer_side(self.bounds);
        let is_long = f64::from(length) >= LENGTH_PER_SCALE * scale;
        let is_slim = self.area * SLIMNESS <= (length * length) as usize;
        (self.posts >= MANY_POSTS && length >= WALL_LENGTH) || (self.posts >= FEW_POSTS && is_long && is_slim)
    }
}

/// The links among a map's small obstacles, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Links(Vec<Link>);

impl Links {
    /// The obstacles that bear on a change within `changed` all overlap this.
    pub fn window_for(changed: Rect) -> Rect {
        changed.grown(2 * INFLUENCE)
    }

    /// Follows a change within `changed`, given the `small` obstacles of its window in order. Says whether any link changed.
    pub fn update(&mut self, small: &[Rect], changed: Rect) -> bool {
        let (stale, mut new) = (changed.grown(INFLUENCE), Self::default());
        let is_near = |rect: Rect| rect.overlaps(stale.grown(WIDEST_GAP));
        new.link(small, &Buckets::new(WIDEST_GAP as u32, small), is_near, stale);
        let is_stale = |link: &Link| is_near(link.0[0]) && stale.contains(link.gate().cell());
        if self.0.iter().filter(|link| is_stale(link)).eq(&new.0) {
            return false;
        }
        self.0.retain(|link| !is_stale(link));
        self.0.extend(new.0);
        self.0.sort();
        true
    }

    /// Follows the `small` obstacles of a whole map from a sorted list that is part of them, `old`.
    pub fn grow(&mut self, small: &[Rect], old: &[Rect], map: Rect) {
        let buckets = Buckets::new(WIDEST_GAP as u32, small);
        self.0.retain(|link| link.has_clearing(small, &buckets));
        self.link(small, &buckets, |rect| old.binary_search(&rect).is_err(), map);
    }

    /// Adds the links that have a `wanted` obstacle at one end, and their gate within `area`.
    fn link(&mut self, small: &[Rect], buckets: &Buckets, wanted: impl Fn(Rect) -> bool, area: Rect) {
        let (wanted, mut narrow): (Vec<bool>, _) =
            (small.iter().map(|&rect| wanted(rect)).collect(), Vec::new());
        for (index, &rect) in small.iter().enumerate().filter(|&(index, _)| wanted[index]) {
            let near = buckets.around(rect.grown(widest_gap(rect) + 1));
            let untried = near.filter(|&other| other > index || !wanted[other]);
            let links = untried.map(|other| Link([small[index.min(other)], small[index.max(other)]]));
            narrow.extend(links.filter(|link| link.is_narrow()));
            narrow.sort_unstable();
            narrow.dedup();
            let holds = |link: &Link| area.contains(link.gate().cell()) && link.has_clearing(small, buckets);
            self.0.extend(narrow.drain(..).filter(holds));
        }
        self.0.sort_unstable();
    }

    /// The obstacles, in order, that stand in fences.
    pub fn posts(&self, scale: f64) -> Vec<Rect> {
        let mut linked: Vec<Rect> = self.0.iter().flat_map(|link| link.0).collect();
        linked.sort_unstable();
        linked.dedup();
        let mut sets = DisjointSets::new(linked.len());
        for link in &self.0 {
            let [a, b] = link.0.map(|end| linked.partition_point(|&rect| rect < end) as u32);
            sets.join(a, b);
        }
        let (owners, count) = sets.numbered();
        let mut chains = vec![Chain::default(); count];
        for (&rect, &owner) in linked.iter().zip(&owners) {
            let Chain { bounds, posts, area } = chains[owner as usize];
            chains[owner as usize] =
                Chain { bounds: bounds.union(rect), posts: posts + 1, area: area + rect.area() };
        }
        let owned = linked.into_iter().zip(owners);
        owned.filter(|&(_, owner)| chains[owner as usize].is_fence(scale)).map(|(rect, _)| rect).collect()
    }
}
