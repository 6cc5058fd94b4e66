//! Flow fields and soft costs for discs, in the gaps that steps from cell to cell would miss.

use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::{CostMap, FlowField, Layer, Options, Personality, Progress, Query, Router};

use crate::oracle::{Dice, at, leg_is_clear, picture};
use crate::random_maps::{assert_walkable, free_cell, free_point, random_edit, random_fire, seeds};

/// Among them are those that exactly fit gaps of 2, 3, 4 and 5, and those that nearly fill √2, √5, √8 and √13.
const RADII: [f64; 10] = [0.6, 0.707, 1.0, 1.05, 1.118, 1.41, 1.5, 1.8, 2.0, 2.5];

fn fire(map: &Grid<bool>, values: &Grid<f32>) -> CostMap {
    CostMap::new(map.width(), map.height()).with(Layer::Fire, values).unwrap()
}

/// Whether a unit that takes short steps towards each heading gets to the goal without touching a wall.
fn steers_to(field: &FlowField, router: &Router, mut here: Point, goal: Point, radius: f64) -> bool {
    for _ in 0..5000 {
        let Some(heading) = field.heading(router, here).filter(|_| here != goal) else { break };
        let next = if here.distance(heading) <= 0.3 { heading } else { here.towards(heading, 0.3) };
        assert!(leg_is_clear(router.passable(), here, next, radius));
        here = next;
    }
    here == goal
}

#[test]
fn a_flow_field_leads_wherever_a_route_does() {
    let mut ways = 0;
    for seed in seeds(200) {
        let mut dice = Dice::new(seed);
        let (mut router, radius) = (Router::new(&dice.map(40)), RADII[seed as usize % RADII.len()]);
        for round in 0..2 {
            let (map, mut options) = (router.passable(), Options::default().radius(radius));
            let Some(goal) = free_point(&mut dice, map, radius) else { continue };
            if round == 1 {
                options = options.costs(&fire(map, &random_fire(&mut dice, map)), Personality::CAUTIOUS);
            }
            let field = router.flow_field(&[goal], &options).unwrap();
            for _ in 0..12 {
                let Some(from) = free_point(&mut dice, map, radius) else { continue };
                let case = || format!("seed {seed}, radius {radius}, {from:?} to {goal:?}\n{}", picture(map));
                let shortest = router.find(&Query::new(from, goal).radius(radius)).unwrap();
                let route = field.route(&router, from);
                assert_eq!(route.is_some(), shortest.is_some(), "{}", case());
                if let Some(route) = route {
                    assert_walkable(&router, &route, from);
                    assert!(steers_to(&field, &router, from, goal, radius), "{}", case());
                    ways += 1;
                }
            }
            random_edit(&mut dice, &mut router);
        }
    }
    assert!(ways > 2000, "{ways}");
}

/// The cheapest way from `from` to each point of a half-cell lattice, by relaxing until nothing changes.
fn half_cell_costs(map: &Grid<bool>, from: Cell, radius: f64, fire: &Grid<f32>) -> Grid<f64> {
    let mut costs = Grid::filled(map.width() * 2 - 1, map.height() * 2 - 1, f64::INFINITY);
    let mut open = std::collections::VecDeque::from([Cell::new(from.x * 2, from.y * 2)]);
    costs[open[0]] = 0.0;
    while let Some(here) = open.pop_front() {
        for next in here.neighbours8() {
            let [a, b] = [here, next].map(|step| step.centre() * 0.5);
            let Some(&known) = costs.get(next) else { continue };
            // A step along a border pays for the dearer side.
            let sides = [-0.1, 0.1].map(|aside| fire[((a + b) * 0.5 + Point::new(aside, aside)).cell()]);
            let rate = 1.0 + Personality::CAUTIOUS.fire * f64::from(sides[0].max(sides[1]));
            let cost = costs[here] + a.distance(b) * rate;
            if cost < known - 1e-9 && leg_is_clear(map, a, b, radius) {
                costs[next] = cost;
                open.push_back(next);
            }
        }
    }
    costs
}

#[test]
fn a_cautious_disc_pays_about_what_small_steps_would() {
    let mut ratios = Vec::new();
    for seed in seeds(120) {
        let mut dice = Dice::new(seed);
        let (map, radius) = (dice.map(56), RADII[seed as usize % RADII.len()]);
        let (router, values) = (Router::new(&map), random_fire(&mut dice, &map));
        let Some(goal) = free_cell(&mut dice, &map, radius) else { continue };
        let (costs, least) = (fire(&map, &values), half_cell_costs(&map, goal, radius, &values));
        let options = Options::default().radius(radius).costs(&costs, Personality::CAUTIOUS);
        let field = router.flow_field(&[goal.centre()], &options).unwrap();
        for _ in 0..10 {
            let Some(from) = free_cell(&mut dice, &map, radius).filter(|&from| from != goal) else {
                continue;
            };
            let least = least[Cell::new(from.x * 2, from.y * 2)];
            let query = Query::new(from.centre(), goal.centre()).with(options.clone());
            for route in [router.find(&query).unwrap(), field.route(&router, query.from)] {
                let Some(route) = route.filter(|_| least.is_finite()) else { continue };
                assert_walkable(&router, &route, query.from);
                let cost = costs.measure(&route, Personality::CAUTIOUS).cost;
                // A cell or two under fire are a large share of a short way.
                assert!(
                    cost <= 1.2 * least + 2.0 * Personality::CAUTIOUS.fire,
                    "seed {seed}: {cost} against {least}, {route:?}"
                );
                ratios.push(cost / least);
            }
        }
    }
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(ratios.len() > 500 && mean < 1.0, "{mean} over {}", ratios.len());
}

/// A block of rock between two fields. A wide pass in the north is under fire, and a slanting tunnel is not.
fn tunnel(diagonals: i32) -> (Router, CostMap) {
    let map = Grid::from_fn(60, 70, |cell| {
        !(20..40).contains(&cell.x) || cell.y < 16 || (0..diagonals).contains(&(cell.y - cell.x - 15))
    });
    let guns = Grid::from_fn(60, 70, |cell| f32::from((20..40).contains(&cell.x) && cell.y < 16));
    (Router::new(&map), fire(&map, &guns))
}

#[test]
fn a_cautious_disc_takes_a_slanting_tunnel_that_it_only_just_fits() {
    for diagonals in 3..9 {
        let ((router, costs), radius) = (tunnel(diagonals), f64::from(diagonals - 1) * 0.353);
        let options = Options::default().radius(radius).costs(&costs, Personality::CAUTIOUS);
        let inside = Point::new(30.0, 45.0 + f64::from(diagonals - 1) / 2.0);
        for (from, to) in [(at(8, 8), at(52, 8)), (inside, at(52, 8)), (at(8, 8), inside)] {
            let query = Query::new(from, to).with(options.clone());
            let field = router.flow_field(&[to], &options).unwrap();
            let route = router.find(&query).unwrap().unwrap();
            for route in [&route, &field.route(&router, from).unwrap()] {
                assert_walkable(&router, route, from);
                assert_eq!(
                    costs.measure(route, Personality::CAUTIOUS).under_fire,
                    0.0,
                    "{diagonals}: {route:?}"
                );
            }
            let mut search = router.search(&query).unwrap();
            let mut slices = std::iter::repeat_with(|| search.advance(&router, 3));
            assert_eq!(slices.find(|slice| *slice != Progress::OutOfBudget), Some(Progress::Found(route)));
            assert!(steers_to(&field, &router, from, to, radius), "{diagonals}: {from} to {to}");
        }
        let field = router.flow_field(&[at(52, 8)], &options).unwrap();
        let cells: Vec<_> =
            std::iter::successors(Some(Cell::new(8, 8)), |&cell| field.next(cell)).take(500).collect();
        assert_eq!(cells.last(), Some(&Cell::new(52, 8)), "{diagonals}");
    }
}

#[test]
fn a_disc_of_any_radius_keeps_outside_a_round_field_of_fire() {
    let map = Grid::filled(70, 70, true);
    let costs =
        fire(&map, &Grid::from_fn(70, 70, |cell| f32::from(cell.centre().distance(at(35, 35)) <= 12.0)));
    let router = Router::new(&map);
    for radius in [0.0, 0.7, 1.0, 1.5, 2.0] {
        for [from, to] in [[at(10, 12), at(60, 57)], [at(60, 12), at(10, 57)], [at(12, 37), at(58, 37)]] {
            let query = Query::new(from, to).radius(radius).costs(&costs, Personality::CAUTIOUS);
            let route = router.find(&query).unwrap().unwrap();
            assert!(costs.measure(&route, Personality::CAUTIOUS).under_fire < 0.5, "{route:?}");
        }
    }
}
