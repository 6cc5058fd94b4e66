//! The two published methods: what they find, and what they are known to miss.

use fieldcraft_raster::Cell;
use fieldcraft_terrain::{Method, PlaceKind};

use crate::support::{Dice, walled, with_method};

const FOUR_BLOCKS: [[i32; 4]; 4] = [[15, 15, 30, 30], [55, 15, 30, 30], [15, 55, 30, 30], [55, 55, 30, 30]];

#[test]
fn visual_routines_make_regions_of_crossings_and_paths_of_streets() {
    let analysis = with_method(&walled(100, 100, &FOUR_BLOCKS), Method::VisualRoutines);
    let place = |x, y| analysis.place(analysis.place_at(Cell::new(x, y)).unwrap()).unwrap();
    assert_eq!((place(50, 50).kind, place(50, 50).neighbours.len()), (PlaceKind::Region, 4));
    assert_eq!(place(50, 30).kind, PlaceKind::Corridor);
}

#[test]
fn hull_voronoi_puts_a_waypoint_at_each_crossing() {
    let analysis = with_method(&walled(100, 100, &FOUR_BLOCKS), Method::HullVoronoi);
    let skeleton = analysis.skeleton().unwrap();
    assert_eq!((skeleton.hulls.len(), skeleton.nodes.len(), skeleton.edges.len()), (4, 5, 8));
    assert_eq!(analysis.places().len(), 5);
}

#[test]
fn a_hull_that_would_swallow_another_obstacle_is_not_used() {
    let bay = [[10, 10, 4, 40], [10, 10, 40, 4], [10, 46, 40, 4], [30, 28, 4, 4]];
    let analysis = with_method(&walled(60, 60, &bay), Method::HullVoronoi);
    assert_eq!(analysis.skeleton().unwrap().hulls.len(), 1);
}

#[test]
fn only_the_default_method_sees_a_sole_entrance() {
    let rooms = walled(41, 21, &[[20, 0, 1, 9], [20, 12, 1, 9]]);
    let found: Vec<usize> =
        Method::ALL.iter().map(|&method| with_method(&rooms, method).chokepoints().len()).collect();
    assert_eq!(found, [1, 0, 0]);
}

#[test]
fn merged_waypoints_and_their_edges_never_cross_a_wall() {
    let mut edges = 0;
    for seed in 0..60 {
        let passable = Dice::new(seed).map(80);
        let analysis = with_method(&passable, Method::HullVoronoi);
        let skeleton = analysis.skeleton().unwrap();
        assert!(skeleton.nodes.iter().all(|&node| passable[node]), "seed {seed}");
        for edge in &skeleton.edges {
            assert_eq!(
                edge.nodes.map(|node| skeleton.nodes[node]),
                [edge.points[0], *edge.points.last().unwrap()]
            );
            for [from, to] in edge.points.array_windows() {
                assert!(passable[*to] && from.neighbours8().contains(to), "seed {seed}");
                assert!(
                    passable[Cell::new(from.x, to.y)] || passable[Cell::new(to.x, from.y)],
                    "seed {seed}"
                );
            }
            edges += 1;
        }
    }
    assert!(edges > 100);
}
