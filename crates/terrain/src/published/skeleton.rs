//! Turns thin curves into a graph of waypoints.
//!
//! Invariant: forks are fused only if they are near along the curves and in sight of each other, a waypoint is
//! always a cell of the curves, and an edge follows them. So nothing here crosses a wall.

use std::cmp::Reverse;

use fieldcraft_raster::routines::junction;
use fieldcraft_raster::{Cell, Grid, is_in_sight, spread, squared_distance};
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
    fn can_step(&self, from: Cell, to: Cell) -> bool {
        self.curves[to] && !(self.walls[Cell::new(from.x, to.y)] && self.walls[Cell::new(to.x, from.y)])
    }

    fn steps_from(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        cell.neighbours8().into_iter().filter(move |&next| self.can_step(cell, next))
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
            let mut seen = FxHashSet::from_iter([fork]);
            let most_steps = most_steps.min(FUSE_PER_CLEARANCE * self.clearance[fork].isqrt() as usize);
            let along = spread([fork], Cell::neighbours8, |cell, from| {
                self.can_step(from, cell) && seen.insert(cell)
            });
            for (cell, _) in along.take_while(|&(_, steps)| steps as usize <= most_steps) {
                if waiting.contains(&cell) && is_in_sight(fork, cell, |between| self.walls[between]) {
                    waiting.remove(&cell);
                }
            }
        }
        nodes
    }

    fn claim(&self, claims: &mut Claims, nodes: impl IntoIterator<Item = (usize, Cell)>) {
        let starts: Vec<Cell> =
            nodes.into_iter().map(|(node, cell)| (claims.insert(cell, (node, None)), cell).1).collect();
        let claim = |cell: Cell, from: Cell| {
            self.can_step(from, cell)
                && !claims.contains_key(&cell)
                && claims.insert(cell, (claims[&from].0, Some(from))).is_none()
        };
        spread(starts, Cell::neighbours8, claim).for_each(drop);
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
