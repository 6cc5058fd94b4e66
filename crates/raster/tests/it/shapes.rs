//! Hulls, outlines, polygons and lines.

use fieldcraft_raster::{Cell, Point, Rect, convex_hull, line_cells, outline, polygon_cells};

use crate::random_grid;

#[test]
fn filling_an_outline_gives_back_its_cells() {
    for grid in (0..100).map(|seed| random_grid(seed, 25)) {
        let cells: Vec<Cell> = grid.cells().filter(|&cell| grid[cell]).collect();
        assert_eq!(polygon_cells(&outline(grid.bounds(), |cell| grid[cell]), grid.bounds()), cells);
    }
}

#[test]
fn a_hull_is_made_of_its_cells_and_leaves_none_outside() {
    for grid in (0..100).map(|seed| random_grid(seed, 25)) {
        let cells: Vec<Cell> = grid.cells().filter(|&cell| grid[cell]).collect();
        let hull = convex_hull(&cells);
        assert_eq!(hull.is_empty(), cells.is_empty());
        for (from, to) in hull.iter().zip(hull.iter().cycle().skip(1)) {
            let side = |cell: &Cell| (to.centre() - from.centre()).cross(cell.centre() - from.centre());
            assert!(grid[*from] && cells.iter().all(|cell| side(cell) >= 0.0));
        }
    }
}

#[test]
fn a_line_steps_across_edges_and_stays_on_course() {
    let (area, from) = (Rect::new(0, 0, 15, 15), Cell::new(6, 8));
    for to in area.cells() {
        let cells = line_cells(from.centre(), to.centre(), area);
        assert_eq!((cells[0], cells[cells.len() - 1]), (from, to));
        assert!(cells.windows(2).all(|step| step[0].neighbours4().contains(&step[1])));
        let course = (to.centre() - from.centre()).direction();
        assert!(cells.iter().all(|cell| course.cross(cell.centre() - from.centre()).abs() < 0.71));
    }
}

#[test]
fn a_line_from_far_away_is_clipped() {
    let cells = line_cells(Point::new(-1e9, 2.0), Point::new(1e9, 2.0), Rect::new(0, 0, 3, 3));
    assert_eq!(cells, [0, 1, 2].map(|x| Cell::new(x, 2)));
}
