//! The cells that can be walked to from a spot, nearest first.

use fieldcraft_raster::{BestFirst, Cell, Grid};

use crate::Terrain;

impl Terrain {
    /// Starts from the open cell nearest `centre`. Nearness is as the crow flies.
    pub(crate) fn cells_round(&self, centre: Cell) -> impl Iterator<Item = Cell> + use<> {
        let rank = move |cell: Cell| (cell.x - centre.x).pow(2) + (cell.y - centre.y).pow(2);
        let open = Grid::from_fn(self.width(), self.height(), |cell| !self.is_wall(cell));
        let is_open = move |cell: &Cell| open.get(*cell) == Some(&true);
        let nearest_open = || self.shapes.cells().filter(&is_open).min_by_key(|&cell| rank(cell));
        let mut search = BestFirst::default();
        if let Some(first) = Some(centre).filter(&is_open).or_else(nearest_open) {
            search.offer(first, None, 0.0, || rank(first));
        }
        std::iter::from_fn(move || {
            let (cell, ..) = search.pop()?;
            for next in cell.neighbours4().into_iter().filter(&is_open) {
                search.offer(next, None, 0.0, || rank(next));
            }
            Some(cell)
        })
    }
}
