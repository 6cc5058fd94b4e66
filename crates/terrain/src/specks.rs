//! Specks: obstacles so small that they block movement without shaping places.
//!
//! A small obstacle is a speck unless it stands in a fence. Each is known by its bounds, which no two share.

mod fences;

use std::ops::Range;

use fieldcraft_raster::{Connectivity, LabelledRuns, Rect, Run};

use crate::bits::Bits;
use crate::layout::band;
use fences::Links;

/// A speck's longest side, as a multiple of the scale.
const SIDE_PER_SCALE: f64 = 1.5;
/// An obstacle this many cells long is a wall at any scale, if it is also thin.
const WALL_LENGTH: i32 = 14;
/// A thin obstacle is this many times longer than its mean thickness.
const WALL_THINNESS: usize = 4;

/// The longest side of a speck, in cells.
pub(crate) fn longest_side(scale: f64) -> i32 {
    (SIDE_PER_SCALE * scale) as i32
}

fn longer_side(bounds: Rect) -> i32 {
    bounds.width.max(bounds.height)
}

/// The squared distance between the centres of the nearest cells of two rectangles on the map.
#[inline]
pub(crate) fn squared_spacing(a: Rect, b: Rect) -> i32 {
    let dx = (a.x.max(b.x) + 1 - a.right().min(b.right())).max(0);
    let dy = (a.y.max(b.y) + 1 - a.bottom().min(b.bottom())).max(0);
    dx * dx + dy * dy
}

/// The small obstacles of a whole map, at one scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Specks {
    scale: f64,
    /// In order.
    small: Vec<Rect>,
    links: Links,
    /// Those that stand in fences, in order.
    posts: Vec<Rect>,
}

impl Specks {
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Changes the scale, given the obstacles of the whole map.
    pub fn rescale(&mut self, obstacles: &Obstacles, scale: f64) {
        let mut small: Vec<Rect> = obstacles.small(scale).collect();
        // The small obstacles of one scale are among those of any greater.
        if small.len() < self.small.len() {
            *self = Self::default();
        }
        if small.len() > self.small.len() {
            small.sort_unstable();
            self.links.grow(&small, &self.small, obstacles.window);
            self.small = small;
        }
        (self.scale, self.posts) = (scale, self.links.posts(scale));
    }

    /// Follows a change within `touched`, given the obstacles for more than a speck's length around it.
    /// Returns the bounds of those that joined or left a fence, which may be anywhere along it.
    pub fn update(&mut self, obstacles: &Obstacles, touched: Rect) -> Rect {
        let near = touched.grown(1);
        let old: Vec<Rect> = self.small_overlapping(near).collect();
        let mut new: Vec<Rect> = obstacles.small(self.scale).filter(|rect| rect.overlaps(near)).collect();
        new.sort_unstable();
        if old == new {
            return Rect::default();
        }
        let columns = self.in_columns_of(near);
        let mut kept: Vec<Rect> =
            self.small[columns.clone()].iter().copied().filter(|rect| !rect.overlaps(near)).collect();
        kept.extend(&new);
        kept.sort();
        self.small.splice(columns, kept);
        let changed = old.into_iter().chain(new).fold(near, Rect::union);
        let around: Vec<Rect> = self.small_overlapping(Links::window_for(changed)).collect();
        if !self.links.update(&around, changed) {
            return Rect::default();
        }
        let posts = std::mem::replace(&mut self.posts, self.links.posts(self.scale));
        let left = posts.iter().filter(|post| self.posts.binary_search(post).is_err());
        let joined = self.posts.iter().filter(|post| posts.binary_search(post).is_err());
        left.chain(joined).copied().fold(Rect::default(), Rect::union)
    }

    /// The bounds of the specks that overlap `area`, in order.
    pub fn overlapping(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.small_overlapping(area).filter(|rect| self.posts.binary_search(rect).is_err())
    }

    fn small_overlapping(&self, area: Rect) -> impl Iterator<Item = Rect> {
        self.small[self.in_columns_of(area)].iter().copied().filter(move |rect| rect.overlaps(area))
    }

    /// The stretch of `small` that holds all that overlap `area`.
    fn in_columns_of(&self, area: Rect) -> Range<usize> {
        let near = band(&self.small, |rect| rect.x, area.x - longest_side(self.scale)..area.right(), 0);
        near.start..near.end.max(near.start)
    }

    /// Whether each of `obstacles` is a speck.
    pub fn among(&self, obstacles: &Obstacles) -> Vec<bool> {
        let is_speck = |&shape: &(Rect, usize)| {
            obstacles.is_small(shape, self.scale) && self.posts.binary_search(&shape.0).is_err()
        };
        obstacles.shapes.iter().map(is_speck).collect()
    }
}

/// The 8-connected obstacles in a window of the map.
pub(crate) struct Obstacles {
    window: Rect,
    runs: LabelledRuns,
    /// The bounds and area of each obstacle.
    shapes: Vec<(Rect, usize)>,
}

impl Obstacles {
    pub fn find(passable: &Bits, window: Rect) -> Self {
        let read_row = |y, runs: &mut Vec<Run>| {
            passable.visit_runs(y, window.columns(), false, None, |run| runs.push(run))
        };
        let runs = LabelledRuns::new(window.y..window.bottom(), Connectivity::Eight, read_row, |_, _| true);
        let mut shapes = vec![(Rect::default(), 0); runs.count()];
        for (run, owner) in runs.iter() {
            let (bounds, area) = &mut shapes[owner as usize];
            (*bounds, *area) = (bounds.union(run.rect()), *area + run.area());
        }
        Self { window, runs, shapes }
    }

    /// The runs of the obstacles that are `chosen`.
    pub fn runs_of(&self, chosen: &[bool]) -> Vec<Run> {
        self.runs.iter().filter(|&(_, owner)| chosen[owner as usize]).map(|(run, _)| run).collect()
    }

    /// The bounds of each obstacle.
    pub fn bounds(&self) -> impl Iterator<Item = Rect> {
        self.shapes.iter().map(|&(bounds, _)| bounds)
    }

    fn small(&self, scale: f64) -> impl Iterator<Item = Rect> {
        self.shapes.iter().filter(move |&&shape| self.is_small(shape, scale)).map(|&(bounds, _)| bounds)
    }

    /// An obstacle that touches the window's edge is not small.
    fn is_small(&self, (bounds, area): (Rect, usize), scale: f64) -> bool {
        let side = longer_side(bounds);
        let wall_like = side >= WALL_LENGTH && area * WALL_THINNESS <= (side * side) as usize;
        side <= longest_side(scale) && !wall_like && self.window.grown(-1).intersection(bounds) == bounds
    }
}
