//! The cells that can be walked to from a spot, nearest first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_raster::{Cell, Grid};

use crate::Terrain;

pub(crate) struct Flood {
    centre: Cell,
    unreached: Grid<bool>,
    edge: BinaryHeap<Reverse<(i32, Cell)>>,
}

impl Flood {
    /// Starts from the open cell nearest `centre`.
    pub fn new(terrain: &Terrain, centre: Cell) -> Self {
        let unreached = Grid::from_fn(terrain.width(), terrain.height(), |cell| !terrain.is_wall(cell));
        let mut flood = Self { centre, unreached, edge: BinaryHeap::new() };
        let nearest_open = || {
            terrain.shapes.cells().filter(|&cell| !terrain.is_wall(cell)).min_by_key(|&cell| flood.rank(cell))
        };
        if let Some(first) = (!terrain.is_wall(centre)).then_some(centre).or_else(nearest_open) {
            flood.reach(first);
        }
        flood
    }

    fn rank(&self, cell: Cell) -> i32 {
        (cell.x - self.centre.x).pow(2) + (cell.y - self.centre.y).pow(2)
    }

    fn reach(&mut self, cell: Cell) {
        if self.unreached.get_mut(cell).is_some_and(std::mem::take) {
            self.edge.push(Reverse((self.rank(cell), cell)));
        }
    }
}

impl Iterator for Flood {
    type Item = Cell;
    fn next(&mut self) -> Option<Cell> {
        let Reverse((_, cell)) = self.edge.pop()?;
        cell.neighbours4().into_iter().for_each(|next| self.reach(next));
        Some(cell)
    }
}
