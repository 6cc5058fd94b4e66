//! Visits cells in order of walking cost, for the questions that are about an area and not about one goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_raster::{Cell, Point, Rect};

/// Costs are kept as whole numbers of these parts of a cell.
const PARTS: f64 = 70.0;
const DIAGONAL_PARTS: f64 = 99.0;

/// Dijkstra's search in eight directions without cutting corners, advanced one cell at a time.
pub(crate) struct Flood<Price> {
    window: Rect,
    price: Price,
    /// One more than the best cost so far, so that untouched memory means unreached.
    costs: Vec<u32>,
    /// One more than the index of the neighbour that the best way comes from.
    came_from: Vec<u8>,
    queue: BinaryHeap<Reverse<(u32, Cell)>>,
}

impl<Price: Fn(Cell) -> Option<f64>> Flood<Price> {
    /// `price` is the cost of one cell's length on a cell, or `None` if it cannot be entered.
    pub fn new(window: Rect, starts: impl IntoIterator<Item = Cell>, price: Price) -> Self {
        let (costs, came_from) = (vec![0; window.area()], vec![0; window.area()]);
        let mut flood = Self { window, price, costs, came_from, queue: BinaryHeap::new() };
        for start in starts.into_iter().filter(|&start| window.contains(start)) {
            flood.offer(start, 1, 0);
        }
        flood
    }

    /// The cell centres from a start to `cell`, which must have been visited.
    pub fn path_to(&self, mut cell: Cell) -> Vec<Point> {
        let mut points = vec![cell.centre()];
        while let Some(neighbour) = self.came_from[self.slot(cell)].checked_sub(1) {
            cell = cell.neighbours8()[usize::from(neighbour)];
            points.push(cell.centre());
        }
        points.reverse();
        points
    }

    fn slot(&self, cell: Cell) -> usize {
        (cell.y - self.window.y) as usize * self.window.width as usize + (cell.x - self.window.x) as usize
    }

    fn offer(&mut self, cell: Cell, cost: u32, came_from: u8) {
        let slot = self.slot(cell);
        if self.costs[slot] == 0 || cost < self.costs[slot] {
            (self.costs[slot], self.came_from[slot]) = (cost, came_from);
            self.queue.push(Reverse((cost, cell)));
        }
    }
}

impl<Price: Fn(Cell) -> Option<f64>> Iterator for Flood<Price> {
    type Item = (Cell, f64);

    fn next(&mut self) -> Option<(Cell, f64)> {
        let (cost, cell) = loop {
            let Reverse((cost, cell)) = self.queue.pop()?;
            if cost == self.costs[self.slot(cell)] {
                break (cost, cell);
            }
        };
        let around = cell.neighbours8();
        let prices = around.map(|next| if self.window.contains(next) { (self.price)(next) } else { None });
        for (index, price) in prices.into_iter().enumerate() {
            let Some(price) = price else { continue };
            let is_diagonal = index % 2 == 1;
            if !is_diagonal || (prices[index - 1].is_some() && prices[(index + 1) % 8].is_some()) {
                let step = price * if is_diagonal { DIAGONAL_PARTS } else { PARTS };
                self.offer(around[index], cost.saturating_add(step as u32), (index as u8 + 4) % 8 + 1);
            }
        }
        Some((cell, f64::from(cost - 1) / PARTS))
    }
}
