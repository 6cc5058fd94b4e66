//! Specks: obstacles so small that they block movement without shaping places.

use fieldcraft_raster::{DisjointSets, Rect};

use crate::bits::{Bits, Run, visit_touching};

/// A speck's longest side, as a multiple of the scale.
const SIDE_PER_SCALE: f64 = 1.5;
/// An obstacle this many cells long is a wall at any scale, if it is also thin.
const WALL_LENGTH: usize = 14;
/// A thin obstacle is this many times longer than its mean thickness.
const WALL_THINNESS: usize = 4;

/// The longest side of a speck, in cells.
pub(crate) fn longest_side(scale: f64) -> i32 {
    (SIDE_PER_SCALE * scale) as i32
}

/// The 8-connected obstacles in a window of the map.
pub(crate) struct Obstacles {
    window: Rect,
    runs: Vec<Run>,
    /// For each run, an index into `shapes`.
    owners: Vec<u32>,
    /// The bounds and area of each obstacle.
    shapes: Vec<(Rect, usize)>,
}

impl Obstacles {
    pub fn find(passable: &Bits, window: Rect) -> Self {
        let (mut runs, mut sets, mut above) = (Vec::new(), DisjointSets::default(), 0..0);
        for y in window.y..window.bottom() {
            passable.visit_runs(y, window.columns(), false, None, |run| {
                runs.push(run);
                sets.add();
            });
            let row = above.end..runs.len();
            visit_touching(&runs, above, row.clone(), 1, |a, b| _ = sets.join(a as u32, b as u32));
            above = row;
        }
        let (owners, count) = sets.numbered();
        let mut shapes = vec![(Rect::default(), 0); count];
        for (run, &owner) in runs.iter().zip(&owners) {
            let (bounds, area) = &mut shapes[owner as usize];
            (*bounds, *area) = (bounds.union(run.rect()), *area + run.len());
        }
        Self { window, runs, owners, shapes }
    }

    /// The runs of the specks. An obstacle that touches the window's edge is none.
    pub fn specks(&self, scale: f64) -> Vec<Run> {
        let specks: Vec<bool> = self.shapes.iter().map(|&shape| self.is_speck(shape, scale)).collect();
        let owned = self.runs.iter().zip(&self.owners);
        owned.filter(|(_, owner)| specks[**owner as usize]).map(|(&run, _)| run).collect()
    }

    /// The bounds of the obstacles that are specks at only one of two scales.
    pub fn between(&self, scales: [f64; 2]) -> impl Iterator<Item = Rect> {
        let differs = move |&&shape: &&_| self.is_speck(shape, scales[0]) != self.is_speck(shape, scales[1]);
        self.shapes.iter().filter(differs).map(|&(bounds, _)| bounds)
    }

    fn is_speck(&self, (bounds, area): (Rect, usize), scale: f64) -> bool {
        let side = bounds.width.max(bounds.height);
        let wall_like = side as usize >= WALL_LENGTH && area * WALL_THINNESS <= (side * side) as usize;
        side <= longest_side(scale) && !wall_like && self.window.grown(-1).intersection(bounds) == bounds
    }
}
