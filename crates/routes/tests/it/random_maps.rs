//! The router against the oracles, on seeded maps.

use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::{CostMap, Layer, Options, Personality, Progress, Query, Route, Router};

use crate::oracle::{Dice, grid_costs, leg_is_clear, picture, reachable_half_cells, shortest_length};

/// `FIELDCRAFT_ROUNDS=50` makes each of these tests try 50 times as many maps.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("FIELDCRAFT_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap())
}

const RADII: [f64; 8] = [0.1, 0.5, 0.7, 1.0, 1.2, 1.5, 2.0, 2.6];

#[track_caller]
pub fn assert_walkable(router: &Router, route: &Route, from: Point) {
    let map = router.passable();
    let clear = route.points.windows(2).all(|leg| leg_is_clear(map, leg[0], leg[1], route.radius));
    assert!(clear && router.is_valid(route), "{route:?}\n{}", picture(map));
    assert_eq!(route.points[0], from);
}

pub fn free_point(dice: &mut Dice, map: &Grid<bool>, radius: f64) -> Option<Point> {
    let (right, down) = (Point::new(1e-3, 0.0), Point::new(0.0, 1e-3));
    let has_room =
        |point: Point| [right, down].iter().any(|&step| leg_is_clear(map, point - step, point + step, 0.0));
    (0..30).map(|_| dice.point(map)).find(|&point| leg_is_clear(map, point, point, radius) && has_room(point))
}

pub fn free_cell(dice: &mut Dice, map: &Grid<bool>, radius: f64) -> Option<Cell> {
    (0..30).map(|_| dice.cell(map)).find(|cell| leg_is_clear(map, cell.centre(), cell.centre(), radius))
}

#[track_caller]
fn assert_near_shortest(dice: &mut Dice, router: &Router) {
    let map = router.passable();
    let (Some(from), Some(to)) = (free_point(dice, map, 0.0), free_point(dice, map, 0.0)) else { return };
    let (route, shortest) = (router.route(from, to).unwrap(), shortest_length(map, from, to));
    assert_eq!(route.is_some(), shortest.is_some(), "{from} to {to}\n{}", picture(map));
    assert_eq!(router.connected(from, to), shortest.is_some());
    if let (Some(route), Some(shortest)) = (route, shortest) {
        assert_walkable(router, &route, from);
        assert_eq!(route.end(), to);
        assert!(route.length <= shortest * 1.05 + 1e-9, "{route:?} against {shortest}\n{}", picture(map));
    }
}

#[test]
fn legs_are_judged_as_brute_force_judges_them() {
    for seed in seeds(60) {
        let mut dice = Dice::new(seed);
        let map = dice.map(90);
        let router = Router::new(&map);
        for round in 0..400 {
            let from = dice.point(&map);
            let near = from + Point::new(f64::from(dice.below(13) - 6), f64::from(dice.below(13) - 6)) * 0.5;
            let to = if round % 4 == 0 { dice.point(&map) } else { near };
            for radius in [0.0, RADII[round % RADII.len()]] {
                let expected = leg_is_clear(&map, from, to, radius);
                assert_eq!(
                    router.is_clear(from, to, radius),
                    expected,
                    "{from:?} {to:?} {radius}\n{}",
                    picture(&map)
                );
            }
        }
    }
}

#[test]
fn routes_are_clear_and_near_the_shortest() {
    for seed in seeds(120) {
        let mut dice = Dice::new(seed);
        let router = Router::new(&dice.map(if seed % 8 == 0 { 70 } else { 30 }));
        for _ in 0..6 {
            assert_near_shortest(&mut dice, &router);
        }
    }
}

#[test]
fn a_disc_gets_wherever_small_steps_would_take_it() {
    for seed in seeds(160) {
        let mut dice = Dice::new(seed);
        let (map, radius) = (dice.map(48), RADII[seed as usize % RADII.len()]);
        let router = Router::new(&map);
        let Some(from) = free_cell(&mut dice, &map, radius) else { continue };
        let reached = reachable_half_cells(&map, from, radius);
        for _ in 0..12 {
            let Some(to) = free_point(&mut dice, &map, radius) else { continue };
            let query = Query::new(from.centre(), to).radius(radius);
            if let Some(route) = router.find(&query).unwrap() {
                assert_walkable(&router, &route, query.from);
                assert_eq!(route.end(), to);
            } else {
                let step = (to * 2.0).cell();
                let missed =
                    reached.get(step) == Some(&true) && leg_is_clear(&map, step.centre() * 0.5, to, radius);
                assert!(!missed, "{query:?}\n{}", picture(&map));
            }
        }
    }
}

#[test]
fn the_nearest_reachable_cell_is_found() {
    for seed in seeds(150) {
        let mut dice = Dice::new(seed);
        let (map, radius) = (dice.map(40), [0.0, 0.4, 1.5][seed as usize % 3]);
        let router = Router::new(&map);
        let Some(from) = free_cell(&mut dice, &map, radius) else { continue };
        let goal = dice.cell(&map).offset(dice.below(5) - 2, 0).centre();
        let route = router.find(&Query::new(from.centre(), goal).radius(radius).nearest()).unwrap().unwrap();
        assert_walkable(&router, &route, from.centre());
        assert_eq!(route.reaches_goal, route.end() == goal);
        let reached = reachable_half_cells(&map, from, radius.max(0.01));
        for cell in map.cells().filter(|cell| reached[Cell::new(cell.x * 2, cell.y * 2)]) {
            assert!(
                route.end().distance(goal) <= cell.centre().distance(goal) + 1e-9,
                "{route:?} {goal} {cell}\n{}",
                picture(&map)
            );
        }
    }
}

pub fn random_edit(dice: &mut Dice, router: &mut Router) {
    let (corner, side, open) = (dice.cell(router.passable()), 1 + dice.below(5), dice.below(2) == 0);
    router.edit((0..side * side).map(|index| (corner.offset(index % side - 1, index / side - 1), open)));
}

#[test]
fn routes_are_right_at_once_after_edits() {
    for seed in seeds(40) {
        let mut dice = Dice::new(seed);
        let mut router = Router::new(&dice.map(36));
        for _ in 0..20 {
            let held = router.find(
                &Query::new(dice.point(router.passable()), dice.point(router.passable()))
                    .radius(0.5)
                    .nearest(),
            );
            random_edit(&mut dice, &mut router);
            assert_near_shortest(&mut dice, &router);
            if let Some(held) = held.unwrap() {
                let clear =
                    held.points.windows(2).all(|leg| leg_is_clear(router.passable(), leg[0], leg[1], 0.5));
                assert_eq!(router.is_valid(&held), clear);
            }
        }
    }
}

/// Discs of fire, with walls ignored.
pub fn random_fire(dice: &mut Dice, map: &Grid<bool>) -> Grid<f32> {
    let guns: Vec<_> = (0..4).map(|_| (dice.point(map), f64::from(2 + dice.below(12)))).collect();
    let covered = |cell: Cell| guns.iter().any(|&(gun, range)| gun.distance(cell.centre()) <= range);
    Grid::from_fn(map.width(), map.height(), |cell| f32::from(covered(cell)))
}

fn random_queries(dice: &mut Dice, map: &Grid<bool>) -> Vec<Query> {
    let costs = CostMap::new(map.width(), map.height()).with(Layer::Fire, &random_fire(dice, map)).unwrap();
    let query = |index: usize| {
        let query = Query::new(dice.point(map), dice.point(map)).radius([0.0, 0.5, 1.0][index % 3]).nearest();
        if index.is_multiple_of(2) { query } else { query.costs(&costs, Personality::CAUTIOUS) }
    };
    (0..12).map(query).collect()
}

#[test]
fn slices_threads_and_saving_change_no_answer() {
    for seed in seeds(25) {
        let mut dice = Dice::new(seed);
        let mut router = Router::new(&dice.map(70));
        for _ in 0..seed % 4 {
            random_edit(&mut dice, &mut router);
        }
        let queries = random_queries(&mut dice, router.passable());
        let answers = router.find_all(&queries, 1);
        assert_eq!(router.find_all(&queries, 5), answers);
        let loaded: Router = serde_json::from_str(&serde_json::to_string(&router).unwrap()).unwrap();
        assert_eq!(loaded.find_all(&queries, 1), answers);
        for (query, answer) in queries.iter().zip(answers) {
            let mut search = router.search(query).unwrap();
            let last = std::iter::repeat_with(|| search.advance(&router, 3))
                .find(|progress| *progress != Progress::OutOfBudget);
            let answer = answer.unwrap();
            answer.iter().for_each(|route| assert_walkable(&router, route, route.points[0]));
            assert_eq!(last, Some(answer.map_or(Progress::NoRoute, Progress::Found)));
        }
        router.refresh();
        assert_eq!(router.find_all(&queries, 1), Router::new(router.passable()).find_all(&queries, 1));
    }
}

#[test]
fn cautious_routes_and_flow_fields_cost_what_dijkstra_says() {
    for seed in seeds(50) {
        let mut dice = Dice::new(seed);
        let map = dice.map(80);
        let (router, fire) = (Router::new(&map), random_fire(&mut dice, &map));
        let costs = CostMap::new(map.width(), map.height()).with(Layer::Fire, &fire).unwrap();
        let options = Options::default().costs(&costs, Personality::CAUTIOUS);
        let Some(goal) = free_cell(&mut dice, &map, 0.0) else { continue };
        let least = grid_costs(&map, goal, |cell| 1.0 + Personality::CAUTIOUS.fire * f64::from(fire[cell]));
        let field = router.flow_field(&[goal.centre()], &options).unwrap();
        for _ in 0..10 {
            let Some(from) = free_cell(&mut dice, &map, 0.0) else { continue };
            let query = Query::new(from.centre(), goal.centre()).with(options.clone());
            let routes = [(router.find(&query).unwrap(), 1.15), (field.route(&router, query.from), 1.001)];
            for (route, allowed) in routes {
                assert_eq!(route.is_some(), least[from].is_finite());
                let Some(route) = route else { continue };
                assert_walkable(&router, &route, query.from);
                let cost = costs.measure(&route, Personality::CAUTIOUS).cost;
                assert!(
                    cost <= least[from] * allowed + 1e-6,
                    "seed {seed}: {cost} against {}, {route:?}",
                    least[from]
                );
                assert!((field.cost(from).unwrap() - least[from]).abs() < 0.01);
            }
        }
    }
}

#[test]
fn a_damaged_saved_router_is_refused_or_works() {
    let mut outcomes = [0, 0];
    for seed in seeds(2000) {
        let (mut dice, mut bytes) = (Dice::new(seed), include_bytes!("router-1.json").to_vec());
        let digits: Vec<usize> = (0..bytes.len()).filter(|&index| bytes[index].is_ascii_digit()).collect();
        for _ in 0..1 + dice.below(3) {
            bytes[digits[dice.below(digits.len()) as usize]] = b"0123789-e"[dice.below(9) as usize];
        }
        let router = serde_json::from_slice::<Router>(&bytes);
        outcomes[usize::from(router.is_ok())] += 1;
        if let Ok(router) = router {
            let route =
                router.find(&Query::new(Point::new(0.0, 0.0), Point::new(2.0, 0.0)).nearest()).unwrap();
            assert!(router.is_valid(&route.unwrap()));
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
