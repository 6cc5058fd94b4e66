//! Turns thin curves into a graph of waypoints.
//!
//! Invariant: forks are fused only if they are near along the curves and in sight of each other, a waypoint is
//! always a cell of the curves, and an edge follows them. So nothing here crosses a wall.

use std::cmp::Reverse;
use std::collections::VecDeque;

use fieldcraft_raster::routines::junction;
use fieldcraft_raster::{Cell, Grid, line_cells, squared_distance};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Skeleton, SkeletonEdge};

/// A fork absorbs none beyond this many times its clearance, so that a dense wood keeps its own waypoints.
const FUSE_PER_CLEARANCE: usize = 4;

pub(super) fn trace(curves: &Grid<bool>, walls: &Grid<bool>, fuse_steps: usize) -> Skeleton {
    let tracer = Tracer { curves, walls, clearance: squared_distance(walls) };
    let mut cells: Vec<Cell> = curves.cells().filter(|&cell| curves[cell]).collect();
    cells.sort_by_key(|&cell| Reverse(tracer.clearance[cell]));
    let forks = junction(curves);
    let mut nodes = tracer.fuse(cells.iter().copied().filter(|&cell| forks[cell]), fuse_steps);
    let mut claims = Claims::default();
    tracer.claim(&mut claims, nodes.iter().copied().enumerate());
    // A loop without a fork gets a waypoint at its most open cell.
    for &cell in &cells {
        if !claims.contains_key(&cell) {
            tracer.claim(&mut claims, [(nodes.len(), cell)]);
            nodes.push(cell);
        }
    }
    Skeleton { hulls: Vec::new(), edges: tracer.edges(&cells, &claims), nodes }
}

/// For each cell of the curves, its nearest waypoint and the next cell on the way there.
type Claims = FxHashMap<Cell, (usize, Option<Cell>)>;

struct Tracer<'a> {
    curves: &'a Grid<bool>,
    walls: &'a Grid<bool>,
    clearance: Grid<u32>,
}

impl Tracer<'_> {
    fn steps_from(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let pinched =
            move |next: Cell| self.walls[Cell::new(cell.x, next.y)] && self.walls[Cell::new(next.x, cell.y)];
        cell.neighbours8().into_iter().filter(move |&next| self.curves[next] && !pinched(next))
    }

    fn in_sight(&self, from: Cell, to: Cell) -> bool {
        line_cells(from.centre(), to.centre(), self.walls.bounds()).into_iter().all(|cell| !self.walls[cell])
    }

    /// Keeps each fork that no earlier one has absorbed.
    fn fuse(&self, forks: impl Iterator<Item = Cell>, most_steps: usize) -> Vec<Cell> {
        let forks: Vec<Cell> = forks.collect();
        let mut waiting: FxHashSet<Cell> = forks.iter().copied().collect();
        let mut nodes = Vec::new();
        for fork in forks {
            if !waiting.remove(&fork) {
                continue;
            }
            nodes.push(fork);
            let (mut seen, mut front) = (FxHashSet::from_iter([fork]), vec![fork]);
            let local_steps = FUSE_PER_CLEARANCE * self.clearance[fork].isqrt() as usize;
            for _ in 0..most_steps.min(local_steps) {
                front = front
                    .into_iter()
                    .flat_map(|cell| self.steps_from(cell))
                    .filter(|&next| seen.insert(next))
                    .collect();
                for &cell in &front {
                    if waiting.contains(&cell) && self.in_sight(fork, cell) {
                        waiting.remove(&cell);
                    }
                }
            }
        }
        nodes
    }

    fn claim(&self, claims: &mut Claims, nodes: impl IntoIterator<Item = (usize, Cell)>) {
        let mut queue: VecDeque<(usize, Cell)> = nodes.into_iter().collect();
        claims.extend(queue.iter().map(|&(node, cell)| (cell, (node, None))));
        while let Some((node, cell)) = queue.pop_front() {
            for next in self.steps_from(cell) {
                claims.entry(next).or_insert_with(|| {
                    queue.push_back((node, next));
                    (node, Some(cell))
                });
            }
        }
    }

    /// An edge wherever the claims of two waypoints meet.
    fn edges(&self, cells: &[Cell], claims: &Claims) -> Vec<SkeletonEdge> {
        let homeward = |cell: Cell| std::iter::successors(Some(cell), |cell| claims[cell].1);
        let mut met = FxHashSet::default();
        let mut edges = Vec::new();
        for (cell, next) in cells.iter().flat_map(|&cell| self.steps_from(cell).map(move |next| (cell, next)))
        {
            let nodes = [claims[&cell].0, claims[&next].0];
            // Where a curve is thick, one meeting shows as several steps.
            if nodes[0] >= nodes[1] || met.contains(&(nodes, cell)) {
                continue;
            }
            met.extend(cell.neighbours8().into_iter().chain([cell]).map(|near| (nodes, near)));
            let mut points: Vec<Cell> = homeward(cell).collect();
            points.reverse();
            points.extend(homeward(next));
            let least = points.iter().map(|&point| self.clearance[point]).fold(u32::MAX, u32::min);
            edges.push(SkeletonEdge { nodes, points, width: 2.0 * f64::from(least).sqrt() - 1.0 });
        }
        edges
    }
}
