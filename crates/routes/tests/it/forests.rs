//! Maps with too many obstacles for a table, and maps that are edited without end.

use fieldcraft_raster::{Cell, Grid, Point, Rect};
use fieldcraft_routes::{Progress, Query, Route, Router};

use crate::oracle::{Dice, at, leg_is_clear, picture, shortest_length};

fn square(dice: &mut Dice, map: &Grid<bool>, most: usize) -> Vec<Cell> {
    let (corner, side) = (dice.cell(map), 1 + dice.below(most));
    Rect::new(corner.x, corner.y, side, side).intersection(map.bounds()).cells().collect()
}

#[track_caller]
fn check(map: &Grid<bool>, route: Option<Route>, [from, to]: [Point; 2], tolerance: f64) {
    let shortest = shortest_length(map, from, to);
    let context = || format!("{from} to {to}: {route:?} against {shortest:?} on\n{}", picture(map));
    assert_eq!(route.is_some(), shortest.is_some(), "{}", context());
    if let Some((found, shortest)) = route.as_ref().zip(shortest) {
        assert!(found.points.windows(2).all(|leg| leg_is_clear(map, leg[0], leg[1], 0.0)), "{}", context());
        assert!(found.length <= tolerance * shortest + 1e-6, "{}", context());
    }
}

fn open_ends(dice: &mut Dice, map: &Grid<bool>) -> [Point; 2] {
    [(); 2].map(|()| std::iter::repeat_with(|| dice.cell(map)).find(|&cell| map[cell]).unwrap().centre())
}

#[test]
fn routes_through_a_forest_are_clear_and_near_the_shortest() {
    for seed in 0..6 {
        let (mut dice, mut map) = (Dice::new(seed), Grid::filled(120, 30, true));
        for _ in 0..60 + 25 * seed {
            square(&mut dice, &map, 2).into_iter().for_each(|cell| map[cell] = false);
        }
        let router = Router::new(&map);
        for _ in 0..6 {
            let ends @ [from, to] = open_ends(&mut dice, &map);
            check(&map, router.route(from, to).unwrap(), ends, 1.036);
            let disc = router.find(&Query::new(from, to).radius(0.8).nearest()).unwrap().unwrap();
            assert!(disc.points.windows(2).all(|leg| leg_is_clear(&map, leg[0], leg[1], 0.8)), "{disc:?}");
        }
    }
}

#[test]
fn routes_stay_near_the_shortest_while_walls_are_built_and_dug_away() {
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let mut map = Grid::filled(130, 40, true);
        for _ in 0..8 {
            let corner = dice.cell(&map);
            let wall = Rect::new(corner.x, corner.y - 15, 1 + dice.below(6), 10 + dice.below(25));
            wall.intersection(map.bounds()).cells().for_each(|cell| map[cell] = false);
        }
        let mut router = Router::new(&map);
        for _ in 0..6 {
            for _ in 0..4 {
                let is_dug = dice.below(3) > 0;
                let mut squares = std::iter::repeat_with(|| square(&mut dice, &map, 4));
                let cells = squares.find(|cells| map[cells[0]] != is_dug).unwrap();
                cells.iter().for_each(|&cell| map[cell] = is_dug);
                router.edit(cells.into_iter().map(|cell| (cell, is_dug)));
            }
            let ends @ [from, to] = open_ends(&mut dice, &map);
            check(&map, router.route(from, to).unwrap(), ends, 1.05);
        }
    }
}

#[test]
fn a_tunnel_that_is_dug_cell_by_cell_is_taken_once_it_is_through() {
    let mut router =
        Router::new(&Grid::from_fn(200, 120, |cell| !(90..110).contains(&cell.x) || cell.y > 110));
    for x in 90..110 {
        assert!(router.route(at(5, 10), at(195, 10)).unwrap().unwrap().length > 280.0);
        router.edit([(Cell::new(x, 10), true)]);
    }
    assert_eq!(router.route(at(5, 10), at(195, 10)).unwrap().unwrap().length, 190.0);
}

#[test]
fn a_router_that_is_saved_after_thousands_of_edits_answers_alike() {
    let (mut dice, map) = (Dice::new(1), Grid::filled(64, 64, true));
    let mut router = Router::new(&map);
    for _ in 0..3000 {
        let is_open = dice.below(5) > 0;
        router.edit(square(&mut dice, &map, 3).into_iter().map(|cell| (cell, is_open)));
    }
    let opened: Router = serde_json::from_str(&serde_json::to_string(&router).unwrap()).unwrap();
    for _ in 0..5 {
        let ends @ [from, to] = open_ends(&mut dice, router.passable());
        assert_eq!(opened.route(from, to), router.route(from, to));
        check(router.passable(), router.route(from, to).unwrap(), ends, 1.05);
    }
}

#[test]
fn a_router_that_is_edited_long_enough_reads_its_routes_from_a_table_again() {
    let work = |router: &Router| {
        let mut search = router.search(&Query::new(at(2, 2), at(197, 2))).unwrap();
        (1..).find(|_| search.advance(router, 1) != Progress::OutOfBudget).unwrap()
    };
    let mut router = Router::new(&Grid::from_fn(200, 200, |cell| cell.x % 40 > 5 || cell.y % 40 < 30));
    // A long wall goes up, and then a shed at its foot comes and goes.
    router.edit((0..190).map(|y| (Cell::new(100, y), false)));
    let worn = work(&router);
    (0..200).for_each(|number| router.edit([(Cell::new(101, 20), number % 2 == 1)]));
    let new = work(&Router::new(router.passable()));
    assert!(worn > new && work(&router) == new, "{worn}, {new}");
}
