//! Exact Euclidean distance transforms.

use crate::{Cell, Grid, nearest};

/// The squared distance from each cell to the nearest true cell, or `u32::MAX` if no cell is true.
pub fn squared_distance(foreground: &Grid<bool>) -> Grid<u32> {
    let links = nearest(foreground);
    Grid::from_fn(links.width(), links.height(), |cell| {
        links[cell].map_or(u32::MAX, |link| ((link.x - cell.x).pow(2) + (link.y - cell.y).pow(2)) as u32)
    })
}

/// The squared distance from each cell to the nearest impassable one. Outside the grid is impassable.
pub fn squared_clearance(passable: &Grid<bool>) -> Grid<u32> {
    let wall = |cell: Cell| passable.get(cell.offset(-1, -1)) != Some(&true);
    let walled = Grid::from_fn(passable.width() + 2, passable.height() + 2, wall);
    let distances = squared_distance(&walled);
    Grid::from_fn(passable.width(), passable.height(), |cell| distances[cell.offset(1, 1)])
}
