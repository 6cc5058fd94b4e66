//! Small drawn maps, one behaviour each.

use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::{CostMap, Layer, Link, Options, Personality, Progress, Query, RouteError, Router};

use crate::oracle::{at, drawn};

/// Two rooms, with a door one cell wide in the north and one three cells wide in the south.
fn two_doors() -> Router {
    Router::new(&Grid::from_fn(21, 20, |cell| cell.x != 10 || cell.y == 3 || (14..17).contains(&cell.y)))
}

fn islands() -> Router {
    Router::new(&drawn(
        "...#...#...
         ...#...#...
         ...#...#...",
    ))
}

#[test]
fn nothing_passes_between_walls_that_touch_at_a_corner() {
    let router = Router::new(&drawn(
        "..#
         .#.
         #..",
    ));
    assert_eq!(router.route(at(1, 0), at(2, 1)), Ok(None));
}

#[test]
fn a_wide_unit_takes_the_door_that_it_fits() {
    let router = two_doors();
    let door = |radius| {
        let route = router.find(&Query::new(at(3, 3), at(17, 3)).radius(radius)).unwrap()?;
        route.cells().into_iter().find(|cell| cell.x == 10)
    };
    assert_eq!(door(0.5), Some(Cell::new(10, 3)));
    assert_eq!(door(1.5), Some(Cell::new(10, 15)));
    assert_eq!(door(1.501), None);
}

#[test]
fn personalities_weigh_fire_and_slow_ground() {
    let router = two_doors();
    let north_door = Grid::from_fn(21, 20, |cell| f32::from((7..14).contains(&cell.x) && cell.y < 7));
    let fire = CostMap::new(21, 20).with(Layer::Fire, &north_door).unwrap();
    let swamp = CostMap::new(21, 20).with(Layer::Speed, &north_door.map(|wet| 1.0 - 0.9 * wet)).unwrap();
    let measure = |costs: &CostMap, personality| {
        let route = router.find(&Query::new(at(3, 3), at(17, 3)).costs(costs, personality)).unwrap().unwrap();
        costs.measure(&route, personality)
    };
    assert_eq!(measure(&fire, Personality::DIRECT).under_fire, 7.0);
    assert_eq!(measure(&fire, Personality::CAUTIOUS).under_fire, 0.0);
    assert!(measure(&swamp, Personality::DIRECT).time < 30.0);
    let mut shortest = Personality::DIRECT;
    shortest.slow = 0.0;
    assert!((measure(&swamp, shortest).time - 77.0).abs() < 1e-3);
}

#[test]
fn links_chain_and_a_drop_leads_one_way() {
    let mut router = islands();
    let ferry = router.add_link(Link::two_way(at(2, 1), at(4, 1), 5.0)).unwrap();
    let drop = router.add_link(Link::one_way(at(6, 1), at(8, 1), 0.0)).unwrap();
    let route = router.route(at(0, 1), at(10, 1)).unwrap().unwrap();
    assert_eq!(
        route.jumps.iter().map(|jump| (jump.leg, jump.link)).collect::<Vec<_>>(),
        [(1, ferry), (3, drop)]
    );
    assert_eq!((route.length, route.point_at(3.0)), (6.0, at(5, 1)));
    assert_eq!(CostMap::new(11, 3).measure(&route, Personality::DIRECT).time, 11.0);
    let field = router.flow_field(&[at(10, 1)], &Options::default()).unwrap();
    assert_eq!(field.route(&router, at(0, 1)).as_ref(), Some(&route));
    assert!(router.connected(at(5, 0), at(0, 0)) && !router.connected(at(10, 1), at(0, 1)));
    assert!(router.remove_link(drop) && !router.remove_link(drop));
    assert!(!router.is_valid(&route));
}

#[test]
fn a_teleporter_is_taken_only_if_it_is_cheaper() {
    for (cost, jumps) in [(0.0, 1), (30.0, 0)] {
        let mut router = two_doors();
        router.add_link(Link::two_way(at(1, 3), at(19, 3), cost)).unwrap();
        assert_eq!(router.route(at(3, 3), at(17, 3)).unwrap().unwrap().jumps.len(), jumps);
    }
}

#[test]
fn the_nearest_reachable_point_may_lie_beyond_a_link() {
    let mut router = islands();
    router.add_link(Link::one_way(at(2, 1), at(4, 1), 1.0)).unwrap();
    let route = router.find(&Query::new(at(0, 0), at(10, 2)).nearest()).unwrap().unwrap();
    assert_eq!((route.end(), route.reaches_goal), (at(6, 2), false));
}

#[test]
fn a_sliced_search_starts_again_after_an_edit() {
    let mut router = two_doors();
    let query = Query::new(at(3, 1), at(17, 1));
    let mut search = router.search(&query).unwrap();
    assert_eq!(search.advance(&router, 0), Progress::OutOfBudget);
    router.edit([(Cell::new(10, 3), false)]);
    assert_eq!(search.advance(&router, 100_000), Progress::Found(router.find(&query).unwrap().unwrap()));
}

#[test]
fn a_held_route_is_invalid_once_its_bend_is_pinched() {
    let mut router = Router::new(&drawn(
        "...
         .##
         .##",
    ));
    let route = router.route(at(0, 2), at(2, 0)).unwrap().unwrap();
    assert!(router.is_valid(&route));
    router.edit([(Cell::new(0, 0), false)]);
    assert!(!router.is_valid(&route));
}

#[test]
fn a_route_reads_as_a_sentence() {
    let map = Grid::from_fn(41, 20, |cell| cell.x != 20 || (9..12).contains(&cell.y));
    let analysis = fieldcraft_terrain::analyze(&map);
    let itinerary = Router::new(&map).route(at(2, 2), at(38, 2)).unwrap().unwrap().itinerary(&analysis);
    let [west, east] = [2, 38].map(|x| analysis.place_at(Cell::new(x, 2)).unwrap().0);
    assert_eq!(
        itinerary.to_string(),
        format!("From region {west}, through chokepoint 0 (3 wide) into region {east}.")
    );
}

#[test]
fn bad_questions_get_clear_errors() {
    let router = two_doors();
    let error = |query: Query| router.find(&query).unwrap_err().to_string();
    let good = || Query::new(at(1, 1), at(5, 5));
    assert_eq!(error(Query::new(at(10, 0), at(1, 1))), "the start (10, 0) is in a wall");
    assert_eq!(
        error(Query::new(at(1, 1), at(21, 0))),
        "the goal (21, 0) is off the map, which is 21 by 20 cells"
    );
    assert_eq!(
        error(Query::new(at(1, 1), Point::new(f64::NAN, 0.0)).nearest()),
        "the goal (NaN, 0) is not a finite point"
    );
    assert_eq!(error(good().radius(2.0)), "the start (1, 1) is too near a wall for a unit of radius 2");
    assert_eq!(error(good().radius(-1.0)), "the radius must be a number from 0 to 1000000, not -1");
    let mut reckless = Personality::DIRECT;
    reckless.fire = -1.0;
    assert!(error(good().costs(&CostMap::new(21, 20), reckless)).contains("weight of fire"));
    assert!(error(good().costs(&CostMap::new(2, 2), Personality::DIRECT)).contains("2 by 2"));
    let layer = CostMap::new(1, 1).with(Layer::Seen, &Grid::filled(1, 1, f32::NAN));
    assert!(matches!(layer, Err(RouteError::BadLayer { .. })));
}

#[test]
fn empty_maps_and_huge_numbers_are_harmless() {
    let far = Point::new(1e300, -1e300);
    for (width, height, open) in [(0, 0, true), (0, 3, true), (3, 3, false)] {
        let router = Router::new(&Grid::filled(width, height, open));
        assert_eq!(router.find(&Query::new(at(0, 0), far).nearest()), Ok(None));
    }
    let router = two_doors();
    assert!(!router.find(&Query::new(far, far).nearest()).unwrap().unwrap().reaches_goal);
    assert_eq!(router.find(&Query::new(at(1, 1), at(2, 2)).radius(1e6).nearest()), Ok(None));
    for radius in [f64::NAN, -1.0, f64::INFINITY] {
        assert!(!router.fits(at(5, 5), radius) && router.nearest_fit(at(5, 5), radius).is_none());
    }
}

#[test]
fn a_cautious_unit_follows_a_diagonal_shadow_one_cell_wide() {
    let router = Router::new(&Grid::filled(60, 60, true));
    let shadow = |cell: Cell| cell.x + cell.y == 50 || cell.y == 2 || cell.y == 48;
    let fire = Grid::from_fn(60, 60, |cell| f32::from(!shadow(cell)));
    let costs = CostMap::new(60, 60).with(Layer::Fire, &fire).unwrap();
    let query = Query::new(at(10, 2), at(10, 48)).costs(&costs, Personality::CAUTIOUS);
    let route = router.find(&query).unwrap().unwrap();
    assert!(costs.measure(&route, Personality::CAUTIOUS).under_fire < 2.0, "{route:?}");
}

#[test]
fn a_short_cautious_route_hugs_the_fire() {
    let router = Router::new(&Grid::filled(24, 24, true));
    let fire = Grid::from_fn(24, 24, |cell| f32::from(cell.x >= 10 && cell.y >= 10));
    let costs = CostMap::new(24, 24).with(Layer::Fire, &fire).unwrap();
    let query = Query::new(at(7, 13), at(13, 7)).costs(&costs, Personality::CAUTIOUS);
    let route = router.find(&query).unwrap().unwrap();
    let round_the_corner = 2.0 * query.from.distance(Point::new(9.5, 9.5));
    assert!(costs.measure(&route, Personality::CAUTIOUS).cost < round_the_corner * 1.01, "{route:?}");
}

#[test]
fn a_router_saved_as_version_1_still_opens() {
    let saved = include_str!("router-1.json");
    let router: Router = serde_json::from_str(saved).unwrap();
    assert_eq!(router.passable(), &drawn(".#. .#."));
    assert_eq!(router.route(at(0, 1), at(2, 1)).unwrap().unwrap().jumps[0].cost, 3.0);
    let error =
        serde_json::from_str::<Router>(&saved.replace(r#""version": 1"#, r#""version": 2"#)).unwrap_err();
    assert!(error.to_string().contains("version 2"), "{error}");
}
