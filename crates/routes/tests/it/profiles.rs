//! A router made for a profile, against one that is given the radius with each query.

use fieldcraft_raster::Grid;
use fieldcraft_routes::march::{Force, Pace, reach};
use fieldcraft_routes::{Link, Query, Router};
use fieldcraft_terrain::{Analysis, Map, Profile, Settings, analyze};

use crate::oracle::{Dice, at, leg_is_clear};
use crate::random_maps::seeds;

#[test]
fn a_profiles_radius_is_kept_as_a_querys_is_and_adds_to_it() {
    let mut routes = 0;
    for seed in seeds(60) {
        let mut dice = Dice::new(seed);
        let profile = Profile::built_in(["infantry", "wheeled", "tracked"][seed as usize % 3]).unwrap();
        let (map, extra) = (dice.map(40), [0.0, 0.25][seed as usize % 2]);
        let analysis = Analysis::new(Map::from_passable(&map), &profile, &Settings::default()).unwrap();
        let saved = serde_json::to_string(&Router::of(&analysis)).unwrap();
        let (router, plain) = (serde_json::from_str::<Router>(&saved).unwrap(), Router::new(&map));
        for _ in 0..10 {
            let (query, radius) =
                (Query::new(dice.point(&map), dice.point(&map)).nearest(), profile.radius + extra);
            let found = router.find(&query.clone().radius(extra)).unwrap();
            assert_eq!(found, plain.find(&query.radius(radius)).unwrap());
            if let Some(route) = found {
                assert!(route.points.windows(2).all(|leg| leg_is_clear(&map, leg[0], leg[1], radius)));
                assert!(router.is_valid(&route) && router.connected(route.points[0], route.end()));
                routes += 1;
            }
        }
    }
    assert!(routes > 300, "{routes}");
}

#[test]
fn a_force_reaches_down_a_drop_and_not_up_it() {
    let map = Grid::from_fn(41, 20, |cell| cell.x != 20);
    let (analysis, mut router, mut force) = (analyze(&map), Router::new(&map), Force::default());
    force.radius = 1.0;
    router.add_link(Link::one_way(at(15, 10), at(25, 10), 1.0)).unwrap();
    let places = |from| reach(&analysis, &router, from, &force, Pace::Normal, 100.0).unwrap().places.len();
    assert_eq!([places(at(5, 10)), places(at(35, 10))], [2, 1]);
}
