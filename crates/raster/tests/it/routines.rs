//! Labelling, thinning and the cell-by-cell operators.

use fieldcraft_raster::routines::*;
use fieldcraft_raster::{Cell, Connectivity, Grid, label_components};

use crate::{drawn, random_grid};

fn flood_labels(grid: &Grid<bool>, connectivity: Connectivity) -> Grid<u32> {
    let (mut labels, mut count) = (grid.map(|_| 0), 0);
    for start in grid.cells() {
        count += u32::from(grid[start] && labels[start] == 0);
        let mut stack = vec![start];
        while let Some(cell) = stack.pop() {
            if grid.get(cell) == Some(&true) && labels[cell] == 0 {
                labels[cell] = count;
                match connectivity {
                    Connectivity::Four => stack.extend(cell.neighbours4()),
                    Connectivity::Eight => stack.extend(cell.neighbours8()),
                }
            }
        }
    }
    labels
}

#[test]
fn labels_equal_a_flood_fill() {
    for grid in (0..100).map(|seed| random_grid(seed, 40)) {
        for connectivity in [Connectivity::Four, Connectivity::Eight] {
            assert_eq!(label_components(&grid, connectivity).labels, flood_labels(&grid, connectivity));
        }
        let flooded = flood_labels(&grid, Connectivity::Eight);
        assert_eq!(labelcc(&grid), flooded.map(|&label| (label > 0).then_some(label)));
    }
}

fn pieces_and_holes(grid: &Grid<bool>) -> (usize, usize) {
    let is_background = |cell: Cell| grid.get(cell.offset(-1, -1)) != Some(&true);
    let background = Grid::from_fn(grid.width() + 2, grid.height() + 2, is_background);
    let holes = label_components(&background, Connectivity::Four).count - 1;
    (label_components(grid, Connectivity::Eight).count, holes)
}

#[test]
fn thinning_keeps_pieces_and_holes_and_leaves_nothing_to_thin() {
    for grid in (0..200).map(|seed| random_grid(seed, 30)) {
        let curves = thin(&grid);
        assert_eq!(pieces_and_holes(&curves), pieces_and_holes(&grid));
        assert!(!and_not(&curves, &grid).values().contains(&true));
        assert_eq!(thin(&curves), curves);
    }
}

#[test]
fn a_thick_bar_thins_to_its_middle_line() {
    let curves = thin(&Grid::filled(20, 5, true));
    assert!(curves.cells().all(|cell| !curves[cell] || cell.y == 2));
    assert!((2..18).all(|x| curves[Cell::new(x, 2)]));
}

#[test]
fn a_junction_is_where_three_curves_meet() {
    let curves = drawn("##### ..#.. ..### .....");
    assert_eq!(junction(&curves), drawn("..#.. ..... ..... ....."));
}

#[test]
fn an_edge_marks_both_sides_of_a_boundary() {
    assert_eq!(edge(&drawn("##... ##... .....")), drawn(".##.. ###.. ##..."));
}

#[test]
fn the_foreground_is_at_no_distance_and_links_to_itself() {
    let (post, nothing) = (drawn("#.."), drawn("..."));
    assert_eq!(dist(&post).values(), [Some(0.0), Some(1.0), Some(2.0)]);
    assert_eq!(read(&labelcc(&post), &link(&post)).values(), [Some(1); 3]);
    assert_eq!(dist(&nothing).values(), [Some(f64::INFINITY); 3]);
    assert_eq!(read(&dist(&post), &link(&nothing)).values(), [None; 3]);
}

#[test]
fn a_null_fails_every_comparison() {
    let a = Grid::from_vec(5, 1, vec![Some(1), Some(2), Some(3), None, Some(0)]).unwrap();
    let b = gate(&Grid::filled(5, 1, Some(2)), &drawn("####."));
    assert_eq!(b.values(), [Some(2), Some(2), Some(2), Some(2), None]);
    assert_eq!((lt(&a, &b), leq(&a, &b)), (drawn("#...."), drawn("##...")));
    assert_eq!(and_not(&drawn("##.."), &drawn("#.#.")), drawn(".#.."));
}
