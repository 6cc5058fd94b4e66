//! Says whether a gatherer has a short walk from a hall to a resource, and not a long way round a cliff.

use std::cell::OnceCell;

use fieldcraft_raster::{Cell, Grid, Rect, spread};

use crate::bits::Bits;

/// A walk may take this many steps along rows and columns for each cell of a hall's reach.
const STEPS_PER_REACH: i32 = 2;

pub(super) struct Walks {
    /// Objects do not close it, since they are gathered or cleared.
    ground: Grid<bool>,
    most_steps: i32,
    /// Each resource, and the cells of its window that are a short walk from it.
    resources: Vec<(Rect, OnceCell<Bits>)>,
}

impl Walks {
    pub fn new(mut terrain: Grid<bool>, resources: &[Rect], reach: i32) -> Self {
        // A map may draw its resources as walls too.
        for rect in resources {
            rect.rows().for_each(|y| terrain.row_mut(y)[rect.columns()].fill(true));
        }
        let resources = resources.iter().map(|&rect| (rect, OnceCell::new())).collect();
        Self { ground: terrain, most_steps: STEPS_PER_REACH * (reach + 1), resources }
    }

    /// Answers for a hall that is within reach of the resource as the crow flies.
    pub fn is_short(&self, hall: Rect, resource: usize) -> bool {
        let (rect, reached) = &self.resources[resource];
        let between = hall.union(*rect).intersection(self.ground.bounds());
        if between.rows().all(|y| !self.ground.row(y)[between.columns()].contains(&false)) {
            return true;
        }
        let window = rect.grown(self.most_steps).intersection(self.ground.bounds());
        let reached = reached.get_or_init(|| self.flood(*rect, window));
        hall.intersection(window).cells().any(|cell| reached.get(cell.offset(-window.x, -window.y)))
    }

    /// The cells within the most steps of `source`, counted from the corner of `window`.
    fn flood(&self, source: Rect, window: Rect) -> Bits {
        let mut reached = Bits::cleared(Rect { x: 0, y: 0, ..window });
        let mut enter = |cell: &Cell| {
            let local = cell.offset(-window.x, -window.y);
            let is_new = self.ground.get(*cell) == Some(&true) && !reached.get(local);
            if is_new {
                reached.set(local, true);
            }
            is_new
        };
        let starts: Vec<Cell> = source.cells().filter(&mut enter).collect();
        spread(starts, Cell::neighbours4, |cell, _| enter(&cell))
            .find(|&(_, steps)| steps == self.most_steps as u32);
        reached
    }
}
