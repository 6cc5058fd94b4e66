//! The distance and nearest-feature transforms.

use fieldcraft_raster::{Cell, Grid, nearest, squared_clearance, squared_distance};

use crate::random_grid;

fn squared_between(a: Cell, b: Cell) -> u32 {
    a.x.abs_diff(b.x).pow(2) + a.y.abs_diff(b.y).pow(2)
}

fn check_against_brute_force(grid: &Grid<bool>) {
    let sites: Vec<Cell> = grid.cells().filter(|&cell| grid[cell]).collect();
    let (distances, links) = (squared_distance(grid), nearest(grid));
    let clearances = squared_clearance(&grid.map(|site| !site));
    let (width, height) = (grid.width() as i32, grid.height() as i32);
    for cell in grid.cells() {
        let link = sites.iter().copied().min_by_key(|&site| (squared_between(cell, site), site.x, site.y));
        let distance = link.map_or(u32::MAX, |site| squared_between(cell, site));
        let to_outside = (cell.x + 1).min(cell.y + 1).min(width - cell.x).min(height - cell.y) as u32;
        let expected = (link, distance, distance.min(to_outside.pow(2)));
        assert_eq!((links[cell], distances[cell], clearances[cell]), expected, "{cell} of {width}x{height}");
    }
}

#[test]
fn they_equal_brute_force_on_random_grids() {
    (0..150).for_each(|seed| check_against_brute_force(&random_grid(seed, 50)));
}

#[test]
fn they_equal_brute_force_far_from_any_site() {
    for (width, height) in [(700, 600), (257, 259), (3000, 2), (2, 3000)] {
        let few = |cell: Cell| (cell.x * 7919 + cell.y * 104_729) % 40_009 == 1;
        check_against_brute_force(&Grid::from_fn(width, height, few));
        check_against_brute_force(&Grid::from_fn(width, height, |cell| cell == Cell::new(1, 1)));
        check_against_brute_force(&Grid::filled(width, height, false));
    }
}

#[test]
fn a_grid_without_cells_has_an_answer_without_cells() {
    for (width, height) in [(0, 0), (0, 4), (4, 0)] {
        let grid = Grid::filled(width, height, true);
        assert_eq!(squared_distance(&grid).bounds(), grid.bounds());
        assert_eq!(squared_clearance(&grid).bounds(), grid.bounds());
        assert_eq!(nearest(&grid).bounds(), grid.bounds());
    }
}
