//! The visual routines of Forbus, Mahoney and Dill: operators from whole grids to a grid of the same size.
//!
//! Each takes time linear in the cell count. The foreground is the true cells, and `None` stands for null.
//! Operators on two grids panic if the sizes differ.
//!
//! ```
//! use fieldcraft_raster::{Cell, Grid, routines::*};
//!
//! // The Voronoi diagram of two posts is where the nearest obstacle changes identity.
//! let posts = Grid::from_fn(9, 5, |cell| cell.y == 2 && (cell.x == 1 || cell.x == 7));
//! let diagram = thin(&and_not(&edge(&read(&labelcc(&posts), &link(&posts))), &posts));
//! assert!(diagram[Cell::new(4, 2)] && !diagram[Cell::new(2, 2)]);
//! ```

pub use crate::thin::thin;
use crate::thin::{branches, lap};
use crate::{Cell, Connectivity, Grid, label_components, nearest, squared_distance};

/// The number, from 1, of the 8-connected piece of foreground that holds each cell.
pub fn labelcc(foreground: &Grid<bool>) -> Grid<Option<u32>> {
    label_components(foreground, Connectivity::Eight).labels.map(|&label| (label > 0).then_some(label))
}

/// The exact distance to the nearest foreground cell: 0 on the foreground, infinite if there is none.
pub fn dist(foreground: &Grid<bool>) -> Grid<Option<f64>> {
    let root = |squared: u32| if squared == u32::MAX { f64::INFINITY } else { f64::from(squared).sqrt() };
    squared_distance(foreground).map(|&squared| Some(root(squared)))
}

/// The nearest foreground cell, with ties as in [`nearest`].
pub fn link(foreground: &Grid<bool>) -> Grid<Option<Cell>> {
    nearest(foreground)
}

/// The value of `data` at the cell that each link names.
pub fn read<T: Clone>(data: &Grid<Option<T>>, links: &Grid<Option<Cell>>) -> Grid<Option<T>> {
    links.map(|&link| data.get(link?)?.clone())
}

/// True where a cell that shares an edge holds another value.
pub fn edge<T: PartialEq>(values: &Grid<T>) -> Grid<bool> {
    Grid::from_fn(values.width(), values.height(), |cell| {
        cell.neighbours4().into_iter().filter_map(|next| values.get(next)).any(|next| *next != values[cell])
    })
}

/// True on foreground cells where three or more curves meet. Thin the curves first.
pub fn junction(curves: &Grid<bool>) -> Grid<bool> {
    Grid::from_fn(curves.width(), curves.height(), |cell| curves[cell] && branches(lap(curves, cell)) >= 3)
}

/// True where `a` is less than `b` and neither is null.
pub fn lt<T: PartialOrd>(a: &Grid<Option<T>>, b: &Grid<Option<T>>) -> Grid<bool> {
    a.zip(b, |a, b| matches!((a, b), (Some(a), Some(b)) if a < b))
}

/// True where `a` is at most `b` and neither is null.
pub fn leq<T: PartialOrd>(a: &Grid<Option<T>>, b: &Grid<Option<T>>) -> Grid<bool> {
    a.zip(b, |a, b| matches!((a, b), (Some(a), Some(b)) if a <= b))
}

/// `values` where `open` is true, and null elsewhere.
pub fn gate<T: Clone>(values: &Grid<Option<T>>, open: &Grid<bool>) -> Grid<Option<T>> {
    values.zip(open, |value, &open| value.clone().filter(|_| open))
}

/// True where `a` is and `b` is not.
pub fn and_not(a: &Grid<bool>, b: &Grid<bool>) -> Grid<bool> {
    a.zip(b, |&a, &b| a && !b)
}
