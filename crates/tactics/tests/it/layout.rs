use fieldcraft_raster::{Cell, DisjointSets, Grid};
use fieldcraft_tactics::{CityRules, lay_roads, site_cities};

use crate::fixtures::*;

#[test]
fn cities_go_to_the_rich_ground_and_keep_their_spacing() {
    let field = three_passes();
    let rich = [at(20, 20), at(80, 60)];
    let is_rich = |cell: Cell| rich.iter().any(|spot| spot.distance(cell.centre()) < 4.0);
    let yields = Grid::from_fn(100, 80, |cell| if is_rich(cell) { 10.0 } else { 0.1 });
    let cities = site_cities(&field.ground(), &yields, &CityRules::new(6, 8.0)).unwrap();
    assert_eq!(cities.len(), 6);
    assert!(rich.iter().all(|spot| cities[..2].iter().any(|city| city.at.distance(*spot) < 5.0)));
    assert!(cities.is_sorted_by(|a, b| a.score >= b.score - 0.01));
    for (index, city) in cities.iter().enumerate() {
        assert!(cities[..index].iter().all(|other| other.at.distance(city.at) >= 16.0));
    }
}

#[test]
fn of_equal_land_the_place_with_fewer_entrances_is_settled_first() {
    let open = |cell: Cell| cell.x % 30 != 29 || (13..17).contains(&cell.y);
    let field = Field::new(&Grid::from_fn(89, 30, open));
    let mut rules = CityRules::new(1, 5.0);
    (rules.existing, rules.spacing) = (vec![at(14, 15)], 22.0);
    let cities =
        site_cities(&field.ground(), &field.router.passable().map(|&open| f32::from(open)), &rules).unwrap();
    assert!(cities[0].at.x > 59.0 && cities[0].entrances == 4.0, "{cities:?}");
}

#[test]
fn roads_join_every_city_and_cut_across_a_long_detour() {
    let field = three_passes();
    let cities =
        [at(10, 10), at(10, 40), at(10, 70), at(40, 70), at(70, 70), at(70, 40), at(70, 10), at(44, 10)];
    let roads = lay_roads(&field.ground(), &cities).unwrap();
    let mut joined = DisjointSets::new(cities.len());
    for road in &roads {
        field.assert_walkable(&road.points);
        assert_eq!(road.points[0], cities[road.cities[0]]);
        joined.join(road.cities[0] as u32, road.cities[1] as u32);
    }
    assert_eq!(joined.numbered().1, 1);
    assert_eq!(roads.iter().filter(|road| road.saves_detour_of.is_none()).count(), cities.len() - 1);
    assert!(roads.iter().any(|road| road.saves_detour_of > Some(2.0 * road.length)));
}
