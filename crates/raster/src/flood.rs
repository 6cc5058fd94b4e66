//! Visits cells in order of steps or of walking cost, for the questions that are about an area and not about one goal.

use std::collections::VecDeque;

use crate::{BestFirst, Cell, Label, Paged, Point, Rect};

/// Costs are kept as whole numbers of these parts of a cell.
const PARTS: f64 = 70.0;
const DIAGONAL_PARTS: f64 = 99.0;

/// The `starts`, and then each cell that they lead to, breadth first, with its number of steps.
///
/// `enter(cell, from)` says whether to step onto a cell, and must not say so twice. A cell's `neighbours` are tried only
/// when the cell after it is asked for.
pub fn spread<const N: usize>(
    starts: impl IntoIterator<Item = Cell>,
    neighbours: impl Fn(Cell) -> [Cell; N],
    mut enter: impl FnMut(Cell, Cell) -> bool,
) -> impl Iterator<Item = (Cell, u32)> {
    let (mut front, mut last) = (starts.into_iter().map(|cell| (cell, 0)).collect::<VecDeque<_>>(), None);
    std::iter::from_fn(move || {
        if let Some((from, steps)) = last {
            front.extend(
                neighbours(from).into_iter().filter(|&cell| enter(cell, from)).map(|cell| (cell, steps + 1)),
            );
        }
        last = front.pop_front();
        last
    })
}

/// Dijkstra's search in eight directions without cutting corners, advanced one cell at a time. It costs in
/// proportion to the cells that it reaches.
pub struct Flood<Price> {
    window: Rect,
    price: Price,
    search: BestFirst<Cell, u32, Paged<Option<Label<Cell>>>>,
}

impl<Price: Fn(Cell) -> Option<f64>> Flood<Price> {
    /// `price` is the cost of one cell's length on a cell, or `None` if it cannot be entered.
    pub fn new(window: Rect, starts: impl IntoIterator<Item = Cell>, price: Price) -> Self {
        let mut search = BestFirst::over(Paged::new(window));
        for start in starts.into_iter().filter(|&start| window.contains(start)) {
            search.offer(start, None, 0.0, || 0);
        }
        Self { window, price, search }
    }

    /// The cell centres from a start to `cell`, which must have been visited.
    pub fn path_to(&self, cell: Cell) -> Vec<Point> {
        self.search.way_to(cell).into_iter().map(Cell::centre).collect()
    }
}

impl<Price: Fn(Cell) -> Option<f64>> Iterator for Flood<Price> {
    type Item = (Cell, f64);

    fn next(&mut self) -> Option<(Cell, f64)> {
        let (cell, _, cost) = self.search.pop()?;
        let around = cell.neighbours8();
        let prices = around.map(|next| if self.window.contains(next) { (self.price)(next) } else { None });
        for (index, price) in prices.into_iter().enumerate() {
            let Some(price) = price else { continue };
            let is_diagonal = index % 2 == 1;
            if !is_diagonal || (prices[index - 1].is_some() && prices[(index + 1) % 8].is_some()) {
                let step = price * if is_diagonal { DIAGONAL_PARTS } else { PARTS };
                let total = cost.saturating_add(step as u32);
                self.search.offer(around[index], Some(cell), total.into(), || total);
            }
        }
        Some((cell, f64::from(cost) / PARTS))
    }
}
