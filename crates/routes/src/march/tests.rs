use fieldcraft_raster::{Cell, Grid};
use fieldcraft_terrain::{Map, Profile, Settings, analyze};

use super::*;
use crate::Router;

fn two_rooms(door: i32) -> Grid<bool> {
    Grid::from_fn(61, 30, |cell| cell.x != 30 || (14..14 + door).contains(&cell.y))
}

fn across() -> Route {
    Route::through(vec![Point::new(5.0, 14.0), Point::new(55.0, 14.0)], 0.0)
}

#[test]
fn the_tail_waits_longer_at_a_narrower_door() {
    let force = Force::new(20, 2.0, 2.0);
    let [narrow, wide] =
        [2, 8].map(|door| estimate(&analyze(&two_rooms(door)), &across(), &force, Pace::Normal).unwrap());
    assert_eq!((narrow.head, narrow.bottleneck, wide.bottleneck), (25.0, 2.0, 8.0));
    assert_eq!(narrow.tail, 25.0 + 19.0 * JOSTLING);
    assert_eq!(wide.tail, 25.0 + 4.0 * JOSTLING);
    let alone = estimate(&analyze(&two_rooms(2)), &across(), &force.with_units(1), Pace::Normal).unwrap();
    assert_eq!(alone.tail, alone.head);
}

#[test]
fn a_lane_with_no_chokepoint_is_as_wide_as_its_walls_allow() {
    for width in [1, 4, 7] {
        let lane = analyze(&Grid::from_fn(61, 30, |cell| (14..14 + width).contains(&cell.y)));
        let march = estimate(&lane, &across(), &Force::new(9, 1.0, 2.0), Pace::Normal).unwrap();
        assert_eq!(march.bottleneck, f64::from(width));
    }
}

#[test]
fn mud_slows_the_head() {
    let map = Map::from_kinds(Grid::filled(61, 30, 0), vec!["mud".to_owned()]).unwrap();
    let analysis = Analysis::new(map, &Profile::built_in("infantry").unwrap(), &Settings::default()).unwrap();
    let factor = f64::from(analysis.trafficability().speed[Cell::new(9, 9)]);
    let march = estimate(&analysis, &across(), &Force::new(1, 1.0, 2.0), Pace::Normal).unwrap();
    assert!(factor < 1.0 && (march.head - 50.0 / factor).abs() < 1e-4, "{march:?}");
}

#[test]
fn a_forced_march_is_faster_and_leaves_the_force_slower_until_it_rests() {
    let (analysis, mut force) = (analyze(&two_rooms(4)), Force::new(10, 1.0, 2.0));
    let [normal, forced] =
        [Pace::Normal, Pace::Forced].map(|pace| estimate(&analysis, &across(), &force, pace).unwrap());
    assert!((forced.tail - normal.tail / 1.5).abs() < 1e-9);
    assert_eq!((normal.fatigue, forced.fatigue), (0.0, 0.25));
    force.fatigue = forced.fatigue;
    assert!(estimate(&analysis, &across(), &force, Pace::Normal).unwrap().head > normal.head);
    assert_eq!(estimate(&analysis, &across(), &force.rested(50.0), Pace::Normal).unwrap(), normal);
}

#[test]
fn reach_never_promises_more_than_a_route_delivers() {
    let passable = two_rooms(2);
    let (analysis, router, from) = (analyze(&passable), Router::new(&passable), Point::new(15.0, 14.0));
    let force = Force { radius: 0.0, ..Force::new(20, 1.0, 2.0) };
    let found = reach(&analysis, &router, from, &force, Pace::Normal, 25.0).unwrap();
    for cell in passable.cells().filter(|&cell| passable[cell]) {
        let length = router.route(from, cell.centre()).unwrap().unwrap().length;
        let is_reached = found.arrivals[cell].is_finite();
        assert!(if is_reached { length <= 25.1 } else { length > 22.5 }, "{cell}: {length}");
    }
    assert_eq!(found.places.len(), 2);
    assert!(reach(&analysis, &router, from, &force, Pace::Forced, 25.0).unwrap().area > found.area);
}

#[test]
fn bad_numbers_are_named() {
    let analysis = analyze(&two_rooms(2));
    let error = estimate(&analysis, &across(), &Force::new(5, f64::NAN, 2.0), Pace::Normal).unwrap_err();
    assert!(error.to_string().starts_with("the speed must be"));
    assert!(Force::new(0, 1.0, 2.0).check().is_err());
}
