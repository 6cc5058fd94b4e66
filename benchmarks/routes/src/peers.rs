//! The peers, set up as their documentation advises.

use std::f64::consts::SQRT_2;

use fieldcraft_raster::{Cell, Grid, Point, outline};
use hierarchical_pathfinding::prelude::{MooreNeighborhood, PathCache, PathCacheConfig};
use polyanya::geo::{LineString, Polygon};
use polyanya::{Mesh, Triangulation};

/// A merged and baked mesh of one connected area.
pub fn navigation_mesh(area: &Grid<bool>) -> Mesh {
    let ring =
        |points: Vec<Point>| points.iter().map(|at| (at.x as f32, at.y as f32)).collect::<LineString<_>>();
    let mut rings = outline(area.bounds(), |cell| area[cell]).into_iter().map(ring);
    let polygon = Polygon::new(rings.next().expect("an outer ring"), rings.collect());
    let mut mesh = Triangulation::from_geo_polygon(polygon).as_navmesh();
    mesh.merge_polygons();
    mesh.bake();
    mesh
}

/// The length of the shortest route.
pub fn polyanya(mesh: &Mesh, ends: [Cell; 2]) -> Option<f64> {
    let [from, to] = ends.map(|cell| glam::vec2(cell.x as f32, cell.y as f32));
    mesh.path(from, to).map(|path| path.length.into())
}

/// `pathfinding`'s A* in eight directions, cutting no corners. A step costs its length times its cells' mean rate.
pub fn grid_astar(map: &Grid<bool>, [from, to]: [Cell; 2], rate: impl Fn(Cell) -> u32) -> Option<Vec<Cell>> {
    const STRAIGHT: u32 = 1000;
    const DIAGONAL: u32 = (STRAIGHT as f64 * SQRT_2) as u32;
    let (open, rate) = (|cell: Cell| map.get(cell) == Some(&true), &rate);
    let successors = |&here: &Cell| {
        here.neighbours8().into_iter().filter_map(move |next| {
            let straight = next.x == here.x || next.y == here.y;
            let clear = open(next)
                && (straight || open(Cell::new(here.x, next.y)) && open(Cell::new(next.x, here.y)));
            clear.then(|| (next, if straight { STRAIGHT } else { DIAGONAL } * (rate(here) + rate(next)) / 2))
        })
    };
    let octile = |cell: &Cell| {
        let (across, down) = (cell.x.abs_diff(to.x), cell.y.abs_diff(to.y));
        across.max(down) * STRAIGHT + across.min(down) * (DIAGONAL - STRAIGHT)
    };
    pathfinding::prelude::astar(&from, successors, octile, |&cell| cell == to).map(|(cells, _)| cells)
}

/// `hierarchical_pathfinding` with chunks of 32 cells.
pub struct Hierarchy {
    map: Grid<bool>,
    cache: PathCache<MooreNeighborhood>,
}

fn step_cost(map: &Grid<bool>) -> impl Fn((usize, usize)) -> isize + Sync {
    |(x, y)| if map.row(y)[x] { 1 } else { -1 }
}

fn tile(cell: Cell) -> (usize, usize) {
    (cell.x as usize, cell.y as usize)
}

impl Hierarchy {
    pub fn new(map: &Grid<bool>) -> Self {
        let (width, height) = (map.width(), map.height());
        let (neighbours, config) =
            (MooreNeighborhood::new(width, height), PathCacheConfig::with_chunk_size(32));
        Self { map: map.clone(), cache: PathCache::new((width, height), step_cost(map), neighbours, config) }
    }

    pub fn edit(&mut self, cells: &[(Cell, bool)]) {
        cells.iter().for_each(|&(cell, open)| self.map[cell] = open);
        let tiles: Vec<_> = cells.iter().map(|&(cell, _)| tile(cell)).collect();
        self.cache.tiles_changed(&tiles, step_cost(&self.map));
    }

    pub fn route(&self, [from, to]: [Cell; 2]) -> Option<Vec<(usize, usize)>> {
        Some(self.cache.find_path(tile(from), tile(to), step_cost(&self.map))?.resolve(step_cost(&self.map)))
    }
}
