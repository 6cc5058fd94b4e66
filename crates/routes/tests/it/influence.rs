//! A game's own layers of cost, against brute force.

use fieldcraft_raster::{Grid, Point};
use fieldcraft_routes::{CostMap, Disc, Influence, Layer, Options, Personality, Query, RouteError, Router};

use crate::oracle::{Dice, at, drawn, grid_costs, leg_is_clear, shortest_length};

fn disc(dice: &mut Dice, map: &Grid<bool>) -> Disc {
    let amount = f64::from(dice.below(400) - 40) / 37.0;
    Disc::new(dice.point(map), f64::from(dice.below(70)) / 10.0, amount).fading(dice.below(3).into())
}

fn influence(dice: &mut Dice, map: &Grid<bool>) -> Influence {
    let mut influence = Influence::new(map.width(), map.height()).unwrap();
    (0..6).for_each(|_| influence.add(disc(dice, map)).unwrap());
    influence
}

#[test]
fn discs_add_up_and_leave_nothing_when_removed_in_any_order() {
    let (mut dice, map) = (Dice::new(1), Grid::filled(37, 29, true));
    let own = Influence::from_grid(&Grid::from_fn(37, 29, |cell| cell.x as f32 / 7.0)).unwrap();
    let (mut influence, mut discs) =
        (own.clone(), (0..50).map(|_| disc(&mut dice, &map)).collect::<Vec<_>>());
    discs.iter().for_each(|&disc| influence.add(disc).unwrap());
    for cell in map.cells() {
        let share = |disc: &Disc| match cell.centre().distance(disc.centre) - disc.radius {
            ..=0.0 => 1.0,
            beyond => (1.0 - beyond / disc.fade).max(0.0),
        };
        let sum: f64 = discs.iter().map(|disc| disc.amount * share(disc)).sum();
        assert!((influence.values()[cell] - own.values()[cell] - sum).abs() < 1e-4, "{cell}");
    }
    while !discs.is_empty() {
        influence.remove(discs.swap_remove(dice.below(discs.len()) as usize)).unwrap();
    }
    assert_eq!(influence.values(), own.values());
}

#[test]
fn a_route_over_two_influences_costs_little_more_than_the_best_on_the_grid() {
    for seed in 0..150 {
        let mut dice = Dice::new(seed);
        let map = dice.map(48);
        let (first, second, from, to) =
            (influence(&mut dice, &map), influence(&mut dice, &map), dice.cell(&map), dice.cell(&map));
        let query = Query::new(from.centre(), to.centre()).influence(&first, 3.0).influence(&second, 0.25);
        let Ok(Some(route)) = Router::new(&map).find(&query) else { continue };
        let rate = |cell| 1.0 + 3.0 * first.values()[cell].max(0.0) + 0.25 * second.values()[cell].max(0.0);
        let (cost, best) = (
            route.length + 3.0 * first.along(&route) + 0.25 * second.along(&route),
            grid_costs(&map, from, rate)[to],
        );
        assert!(route.points.windows(2).all(|leg| leg_is_clear(&map, leg[0], leg[1], 0.0)));
        assert!(cost <= 1.08 * best + 1e-6, "seed {seed}: {cost} against {best}");
    }
}

#[test]
fn the_safest_spot_is_the_best_of_all_within_the_walk() {
    for seed in 0..120 {
        let mut dice = Dice::new(seed);
        let map = dice.map(20);
        let (influence, from, walk) =
            (influence(&mut dice, &map), dice.cell(&map), 0.5 + f64::from(dice.below(7)));
        let options = Options::default().influence(&influence, 2.0);
        let Ok(found) = Router::new(&map).safest_spot(from.centre(), walk, 0.0, &options) else { continue };
        let length = |to: Point| shortest_length(&map, from.centre(), to).unwrap_or(f64::INFINITY);
        let near = map.cells().filter(|&cell| map[cell] && cell.centre().distance(from.centre()) <= walk);
        // A route may be a little longer than the shortest.
        let in_reach = near.filter(|cell| 1.036 * length(cell.centre()) <= walk);
        let least =
            in_reach.map(|cell| 2.0 * influence.values()[cell].max(0.0)).fold(f64::INFINITY, f64::min);
        let found = found.unwrap();
        assert!(
            found.hazard <= least + 1e-4 && length(found.at) <= found.walk + 1e-6 && found.walk <= walk,
            "seed {seed}"
        );
        assert!(
            (found.hazard - 2.0 * influence.values()[found.at.cell()].max(0.0)).abs() < 1e-4,
            "seed {seed}"
        );
    }
}

#[test]
fn a_refuge_is_not_behind_a_wall_nor_through_worse_danger() {
    let map = drawn(
        ".........
         #########
         .........",
    );
    let danger = Grid::from_fn(9, 3, |cell| {
        if cell.y == 0 { 0.0 } else { [0., 0., 50., 1., 1., 1., 1., 0., 0.][cell.x as usize] }
    });
    let options = Options::default().influence(&Influence::from_grid(&danger).unwrap(), 1.0);
    let spot = |walk, tolerated| {
        Router::new(&map).safest_spot(at(3, 2), walk, tolerated, &options).unwrap().unwrap().at
    };
    assert_eq!(
        [spot(5.0, 0.0), spot(3.0, 0.0), spot(1.0, 0.0), spot(5.0, 1.0)],
        [at(7, 2), at(1, 2), at(3, 2), at(3, 2)]
    );
}

#[test]
fn bad_influences_are_refused() {
    let (router, mut influence) = (Router::new(&Grid::filled(4, 4, true)), Influence::new(4, 4).unwrap());
    let find = |influence: &Influence, weight| {
        router.find(&Query::new(at(0, 0), at(3, 3)).influence(influence, weight))
    };
    assert!(matches!(find(&influence, f64::NAN), Err(RouteError::OutOfRange { .. })));
    assert!(matches!(find(&Influence::new(5, 4).unwrap(), 1.0), Err(RouteError::WrongSize { .. })));
    assert!(
        Influence::new(1 << 20, 4).is_err() && Influence::from_grid(&Grid::filled(2, 2, f32::NAN)).is_err()
    );
    assert!(
        influence.add(Disc::new(at(1, 1), -1.0, 1.0)).is_err()
            && influence.add(Disc::new(at(1, 1), 1.0, f64::NAN)).is_err()
    );
    influence.add(Disc::new(Point::new(1e300, -1e300), 1e6, 1e6)).unwrap();
    assert_eq!(influence.values(), &Grid::filled(4, 4, 0.0));
    let walls = Influence::from_grid(&Grid::filled(4, 4, f32::INFINITY)).unwrap();
    assert!(find(&walls, 1e6).unwrap().is_some());
}

#[test]
fn a_layer_that_is_set_part_by_part_equals_one_that_is_set_whole() {
    let (mut dice, map) = (Dice::new(2), Grid::filled(45, 38, true));
    let (router, mut whole, mut parts) = (Router::new(&map), map.map(|_| 0.0), CostMap::new(45, 38));
    for _ in 0..60 {
        let (corner, value) = (dice.cell(&map), dice.below(3) as f32 / 2.0);
        let room =
            [45 - corner.x, 38 - corner.y].map(|cells| 1 + dice.below(cells.min(20) as usize) as usize);
        let part = Grid::filled(room[0], room[1], value);
        part.cells().for_each(|cell| whole[cell.offset(corner.x, corner.y)] = value);
        parts.set(Layer::Fire, corner, &part).unwrap();
        let query = Query::new(dice.cell(&map).centre(), dice.cell(&map).centre());
        let find = |costs: &CostMap| router.find(&query.clone().costs(costs, Personality::CAUTIOUS));
        assert_eq!(find(&parts), find(&CostMap::new(45, 38).with(Layer::Fire, &whole).unwrap()));
    }
    assert!(parts.set(Layer::Fire, at(44, 0).cell(), &Grid::filled(2, 1, 0.0)).is_err());
}
