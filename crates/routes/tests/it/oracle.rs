//! Slow and plain answers that share no code with the router, and the maps to ask about.

use fieldcraft_raster::{Cell, Grid, Point};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::clearance::is_wall;
pub use crate::clearance::leg_is_clear;

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> i32 {
        (self.0.next_u32() as usize % limit) as i32
    }

    pub fn cell(&mut self, map: &Grid<bool>) -> Cell {
        Cell::new(self.below(map.width()), self.below(map.height()))
    }

    /// A cell centre, a point on a cell's border, or anywhere.
    pub fn point(&mut self, map: &Grid<bool>) -> Point {
        let parts = [1, 1, 2, 97][self.below(4) as usize];
        let mut offset = || f64::from(self.below(parts) - parts as i32 / 2) / parts as f64;
        Point::new(offset(), offset()) + self.cell(map).centre()
    }

    /// Specks, boxes, long walls and diagonal walls, in a mixture that differs from map to map.
    pub fn map(&mut self, most_side: usize) -> Grid<bool> {
        let mut side = || 1 + self.below(most_side).max(self.below(most_side)) as usize;
        let mut map = Grid::filled(side(), side(), true);
        let area = map.values().len();
        for _ in 0..area * [0, 0, 1, 5, 30][self.below(5) as usize] / 100 {
            let speck = self.cell(&map);
            map[speck] = false;
        }
        for _ in 0..self.below(2 + area / 60) {
            let (start, length, thickness) =
                (self.cell(&map), self.below(20), 1 + self.below(3) * self.below(3));
            let (dx, dy): (i32, i32) = [(1, 0), (0, 1), (1, 1), (1, -1)][self.below(4) as usize];
            for (along, across) in
                (0..length).flat_map(|along| (0..thickness).map(move |across| (along, across)))
            {
                if let Some(open) = map.get_mut(
                    start.offset(dx * along + dy.abs() * across, dy * along + (1 - dy.abs()) * across),
                ) {
                    *open = false;
                }
            }
        }
        map
    }
}

/// A map from a picture in which `#` is wall.
pub fn drawn(picture: &str) -> Grid<bool> {
    let rows: Vec<&[u8]> = picture.split_whitespace().map(str::as_bytes).collect();
    Grid::from_fn(rows[0].len(), rows.len(), |cell| rows[cell.y as usize][cell.x as usize] != b'#')
}

pub fn at(x: i32, y: i32) -> Point {
    Cell::new(x, y).centre()
}

/// Dijkstra's search over every outward corner of the walls.
pub fn shortest_length(map: &Grid<bool>, from: Point, to: Point) -> Option<f64> {
    let sticks_out = |cell: &Cell| {
        [(0, 0), (1, 0), (0, 1), (1, 1)].iter().filter(|&&(dx, dy)| is_wall(map, cell.offset(dx, dy))).count()
            == 1
    };
    let corners = map.cells().filter(sticks_out).map(|cell| cell.centre() + Point::new(0.5, 0.5));
    let mut open: Vec<(Point, f64)> = corners.chain([to]).map(|point| (point, f64::INFINITY)).collect();
    let (mut here, mut walked) = (from, 0.0_f64);
    while here != to {
        for (point, best) in &mut open {
            if walked + here.distance(*point) < *best && leg_is_clear(map, here, *point, 0.0) {
                *best = walked + here.distance(*point);
            }
        }
        let estimate = |index: usize| open[index].1 + open[index].0.distance(to);
        let next = (0..open.len()).min_by(|&a, &b| estimate(a).total_cmp(&estimate(b)))?;
        (here, walked) = open.swap_remove(next);
        if walked.is_infinite() {
            return None;
        }
    }
    Some(walked)
}

/// The points half a cell apart that a disc can reach from the centre of `from` by steps between them.
pub fn reachable_half_cells(map: &Grid<bool>, from: Cell, radius: f64) -> Grid<bool> {
    let mut reached = Grid::filled(map.width() * 2, map.height() * 2, false);
    let mut open = vec![Cell::new(from.x * 2, from.y * 2)];
    reached[open[0]] = true;
    while let Some(here) = open.pop() {
        for next in here.neighbours8() {
            if reached.get(next) == Some(&false)
                && leg_is_clear(map, here.centre() * 0.5, next.centre() * 0.5, radius)
            {
                reached[next] = true;
                open.push(next);
            }
        }
    }
    reached
}

/// The cheapest way from `from` to each cell in eight directions, by relaxing until nothing changes.
pub fn grid_costs(map: &Grid<bool>, from: Cell, rate: impl Fn(Cell) -> f64) -> Grid<f64> {
    let mut costs = map.map(|_| f64::INFINITY);
    costs[from] = 0.0;
    let mut open = std::collections::VecDeque::from([from]);
    while let Some(here) = open.pop_front() {
        for next in here.neighbours8() {
            if [next, Cell::new(here.x, next.y), Cell::new(next.x, here.y)]
                .iter()
                .all(|&cell| !is_wall(map, cell))
            {
                let cost =
                    costs[here] + here.centre().distance(next.centre()) * (rate(here) + rate(next)) / 2.0;
                if cost < costs[next] - 1e-9 {
                    costs[next] = cost;
                    open.push_back(next);
                }
            }
        }
    }
    costs
}

/// The map as [`drawn`] reads it.
pub fn picture(map: &Grid<bool>) -> String {
    let row = |cells: &[bool]| cells.iter().map(|&open| if open { '.' } else { '#' }).collect::<String>();
    map.values().chunks(map.width()).map(row).collect::<Vec<_>>().join("\n")
}
