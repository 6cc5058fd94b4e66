//! The choice among spots that are equally near a blocked end.

use fieldcraft_raster::{Grid, Rect};
use fieldcraft_routes::{Options, Query, Router};

use crate::oracle::{Dice, at, picture, shortest_length};
use crate::random_maps::{free_cell, seeds};

#[test]
fn a_building_is_reached_and_left_on_the_side_of_the_other_end() {
    // The larger is too deep for a look around the goal.
    for half in [2, 11] {
        let building = Rect::new(20, 20, 1, 1).grown(half);
        let router = Router::new(&Grid::from_fn(41, 41, |cell| !building.contains(cell)));
        let field = router.flow_field(&[at(20, 20)], &Options::default().nearest()).unwrap();
        for outside in [at(20, 39), at(20, 1), at(1, 20), at(39, 20)] {
            let length = |from, to| router.find(&Query::new(from, to).nearest()).unwrap().unwrap().length;
            let lengths = [
                length(outside, at(20, 20)),
                length(at(20, 20), outside),
                field.cost(outside.cell()).unwrap(),
            ];
            assert_eq!(lengths, [f64::from(18 - half); 3], "{outside}");
        }
    }
}

#[test]
fn a_start_in_a_wall_comes_out_on_the_side_of_the_goal() {
    let router = Router::new(&Grid::from_fn(11, 5, |cell| cell.x != 5));
    for goal in [at(0, 2), at(10, 2)] {
        let route = router.find(&Query::new(at(5, 2), goal).nearest()).unwrap().unwrap();
        assert_eq!((route.reaches_goal, route.length), (true, 4.0));
    }
}

#[test]
fn no_equally_near_cell_has_a_shorter_way() {
    let mut ties = 0;
    for seed in seeds(300) {
        let mut dice = Dice::new(seed);
        let map = dice.map(24);
        let goal = (0..30).map(|_| dice.cell(&map)).find(|&cell| !map[cell]);
        let (Some(from), Some(goal)) = (free_cell(&mut dice, &map, 0.0), goal) else { continue };
        let (from, goal) = (from.centre(), goal.centre());
        let route = Router::new(&map).find(&Query::new(from, goal).nearest()).unwrap().unwrap();
        let rivals = map.cells().filter(|&cell| map[cell] && cell.centre() != route.end());
        for rival in rivals.filter(|cell| cell.centre().distance(goal) == route.end().distance(goal)) {
            let Some(length) = shortest_length(&map, from, rival.centre()) else { continue };
            assert!(route.length <= length * 1.05 + 1e-9, "{route:?} against {rival}\n{}", picture(&map));
            ties += 1;
        }
    }
    assert!(ties > 100, "{ties}");
}
