use fieldcraft_raster::{Cell, Grid, Point};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

fn at(x: i32, y: i32) -> Point {
    Cell::new(x, y).centre()
}

fn anywhere(random: &mut Pcg32) -> Point {
    at((random.next_u32() % 31) as i32, (random.next_u32() % 23) as i32)
}

fn rubble(random: &mut Pcg32) -> Grid<bool> {
    let one_in = 3 + random.next_u32() % 20;
    Grid::from_fn(31, 23, |_| !random.next_u32().is_multiple_of(one_in))
}

/// Sight by geometry alone: which side of the line the corners of each wall fall on.
fn sees_by_corners(transparent: &Grid<bool>, from: Cell, to: Cell) -> bool {
    let between = |value, a: i32, b: i32| (a.min(b)..=a.max(b)).contains(&value);
    let (mut left, mut right) = (false, false);
    for wall in transparent.cells().filter(|&cell| !transparent[cell] && cell != from && cell != to) {
        if between(wall.x, from.x, to.x) && between(wall.y, from.y, to.y) {
            let sides = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)].map(|(x, y)| {
                (to.centre() - from.centre()).cross(wall.centre() + Point::new(x, y) - from.centre())
            });
            if sides.iter().any(|&side| side <= 0.0) && sides.iter().any(|&side| side >= 0.0) {
                left |= sides.iter().any(|&side| side < 0.0);
                right |= sides.iter().any(|&side| side > 0.0);
            }
        }
    }
    !(left && right)
}

#[test]
fn line_of_sight_matches_geometry() {
    let mut random = Pcg32::seed_from_u64(1);
    for _ in 0..40 {
        let transparent = rubble(&mut random);
        let (sight, eye) = (SightMap::new(&transparent), anywhere(&mut random));
        for cell in transparent.cells() {
            assert_eq!(sight.can_see(eye, cell.centre()), sees_by_corners(&transparent, eye.cell(), cell));
        }
    }
}

#[test]
fn a_viewshed_holds_once_each_cell_that_sees_the_eye() {
    let mut random = Pcg32::seed_from_u64(2);
    for round in 0..400 {
        let transparent = rubble(&mut random);
        let mut sight = SightMap::new(&transparent);
        if round % 4 == 0 {
            let heights = transparent.map(|_| (random.next_u32() % 30) as f32 / 10.0);
            sight = sight.with_heights(heights, 1.7).unwrap();
        }
        let (eye, radius) = (anywhere(&mut random), f64::from(random.next_u32() % 70) / 2.0);
        let mut expected: Vec<Cell> = transparent.cells().collect();
        expected.retain(|cell| cell.centre().distance(eye) <= radius && sight.can_see(cell.centre(), eye));
        expected.sort();
        let mut found = sight.viewshed(eye, radius);
        found.sort();
        assert_eq!(found, expected, "round {round}");
    }
}

#[test]
fn a_ridge_hides_the_far_side_except_from_a_tower() {
    let heights = Grid::from_vec(7, 1, vec![9.0, 0.0, 0.0, 3.0, 0.0, 0.0, 0.0]).unwrap();
    let sight = SightMap::open(7, 1).with_heights(heights, 1.0).unwrap();
    assert!(!sight.can_see(at(1, 0), at(6, 0)));
    assert!(sight.can_see(at(1, 0), at(3, 0)));
    assert!(sight.can_see(at(0, 0), at(6, 0)));
}

#[test]
fn layers_kept_up_to_date_equal_fresh_ones() {
    let mut random = Pcg32::seed_from_u64(3);
    let mut layers = Layers::new(SightMap::new(&rubble(&mut random)));
    for _ in 0..200 {
        let id = u64::from(random.next_u32() % 5);
        let mut enemy = Enemy::new(anywhere(&mut random), 9.0, 5.0);
        enemy.uncertainty = f64::from(random.next_u32() % 3);
        match random.next_u32() % 4 {
            0 => layers.remove_enemy(id),
            1 => layers.set_transparent(&[(enemy.at.cell(), id % 2 == 0)]),
            _ => layers.set_enemy(id, enemy).unwrap(),
        }
        let mut fresh = Layers::new(layers.sight().clone());
        layers.enemies().for_each(|(id, &enemy)| fresh.set_enemy(id, enemy).unwrap());
        assert_eq!((layers.seen_by(), layers.fired_on_by()), (fresh.seen_by(), fresh.fired_on_by()));
    }
}

#[test]
fn a_lane_divides_into_named_areas() {
    let lane = Grid::filled(20, 1, true);
    let mut layers = Layers::new(SightMap::new(&lane));
    layers.set_enemy(0, Enemy::new(at(0, 0), 8.0, 2.0)).unwrap();
    let areas = layers.areas(&lane);
    let found: Vec<_> = areas.all().iter().map(|area| (area.name.as_str(), area.area)).collect();
    assert_eq!(found, [("hidden 1", 11), ("exposed 1", 6), ("under fire 1", 3)]);
    assert_eq!(areas.at(Cell::new(5, 0)).unwrap().cover, Cover::Exposed);
    let exposure = layers.exposure(&[at(0, 0), at(19, 0)]);
    assert_eq!((exposure.seen, exposure.under_fire), (8.5, 2.5));
}

#[test]
fn an_estimated_enemy_threatens_more_and_artillery_has_a_blind_ring() {
    let mut layers = Layers::new(SightMap::open(40, 1));
    let mut enemy = Enemy::new(at(0, 0), 10.0, 8.0);
    enemy.min_range = 3.0;
    layers.set_enemy(0, enemy).unwrap();
    assert_eq!([2, 3, 8, 9].map(|x| layers.under_fire(Cell::new(x, 0))), [false, true, true, false]);
    enemy.uncertainty = 5.0;
    layers.set_enemy(0, enemy).unwrap();
    assert_eq!([2, 13, 14].map(|x| layers.under_fire(Cell::new(x, 0))), [true, true, false]);
}

#[test]
fn a_field_has_a_better_view_than_an_alley_and_exploring_counts_new_cells() {
    let mut layers = Layers::unexplored(SightMap::new(&Grid::from_fn(60, 30, |c| c.x < 30 || c.y == 15)));
    layers.survey_view(12.0);
    assert_eq!(layers.view(Cell::new(15, 15)), 1.0);
    assert!(layers.view(Cell::new(50, 15)) < 0.1);
    assert_eq!(layers.explore(at(10, 10), 1.0), 5);
    assert_eq!(layers.explore(at(11, 10), 1.0), 3);
}

#[test]
fn bad_numbers_are_refused_or_see_nothing() {
    let mut layers = Layers::new(SightMap::open(4, 4));
    assert!(layers.set_enemy(0, Enemy::new(at(9, 0), 1.0, 1.0)).is_err());
    assert!(layers.set_enemy(0, Enemy::new(Point::new(f64::NAN, 0.0), 1.0, 1.0)).is_err());
    assert!(layers.set_enemy(0, Enemy::new(at(0, 0), -1.0, 1.0)).is_err());
    assert!(layers.sight().viewshed(at(0, 0), f64::NAN).is_empty());
    assert_eq!(layers.sight().viewshed(at(0, 0), f64::INFINITY).len(), 16);
    assert!(SightMap::open(4, 4).with_heights(Grid::filled(3, 4, 0.0), 1.0).is_err());
}

#[test]
fn a_cautious_route_skirts_the_field_of_fire() {
    let mut layers = Layers::new(SightMap::open(60, 40));
    layers.set_enemy(0, Enemy::new(at(30, 20), 8.0, 8.0)).unwrap();
    let query =
        crate::Query::new(at(5, 20), at(55, 20)).costs(&layers.cost_map(), crate::Personality::CAUTIOUS);
    let route = crate::Router::new(&Grid::filled(60, 40, true)).find(&query).unwrap().unwrap();
    assert!(layers.exposure(&route.points).under_fire < 1.0, "{route:?}");
}

/// Ground whose rows have these heights. Those marked `false` are of the impassable `kind`.
fn terraces(kind: &str, row: impl Fn(i32) -> (f32, bool)) -> SightMap {
    use fieldcraft_terrain::{Analysis, Map, Profile, Settings};
    let kinds = Grid::from_fn(30, 30, |cell| u8::from(!row(cell.y).1));
    let mut map = Map::from_kinds(kinds, vec!["ground".to_owned(), kind.to_owned()]).unwrap();
    map.set_heights(Grid::from_fn(30, 30, |cell| row(cell.y).0)).unwrap();
    SightMap::of(&Analysis::new(map, &Profile::default(), &Settings::default()).unwrap())
}

#[test]
fn a_cliff_or_a_chasm_stops_sight_only_by_its_height() {
    let thin_cliff = |y: i32| (if y < 10 { 12.0 } else { 11.0 - (y - 10).min(1) as f32 }, y != 10);
    let cliff_with_rim_and_foot = |y: i32| (if y < 11 { 2.0_f32 } else { 0.0 }, !(10..14).contains(&y));
    let chasm = |y: i32| if (10..24).contains(&y) { (-3.0_f32, false) } else { (0.0, true) };
    for row in [&thin_cliff as &dyn Fn(i32) -> (f32, bool), &cliff_with_rim_and_foot, &chasm] {
        let heights = Grid::from_fn(30, 30, |cell| row(cell.y).0);
        let bare = SightMap::open(30, 30).with_heights(heights, 1.0).unwrap();
        for eye in [at(15, 9), at(3, 2), at(20, 27)] {
            assert_eq!(terraces("wall", row).viewshed(eye, 30.0), bare.viewshed(eye, 30.0));
        }
        assert!(terraces("cliff", row).can_see(at(15, 9), at(15, 25)));
        assert!(!terraces("trees", row).can_see(at(15, 9), at(15, 25)));
    }
}

#[test]
fn a_wall_stops_sight_on_the_flat_on_a_hillside_and_back_from_a_cliff() {
    let flat = |y: i32| (5.0_f32, y != 10);
    let rampart = |y: i32| (if y == 10 { 0.9_f32 } else { 0.0 }, y != 10);
    let hillside = |y: i32| (y as f32 * 0.3, !(10..15).contains(&y));
    let behind_the_rim = |y: i32| (if y < 13 { 2.0_f32 } else { 0.0 }, y != 10 && y != 13);
    for row in [&flat as &dyn Fn(i32) -> (f32, bool), &rampart, &hillside, &behind_the_rim] {
        assert!(!terraces("wall", row).can_see(at(15, 9), at(15, 25)));
    }
}
