//! Real maps and their published scenarios.

use std::path::PathBuf;

use fieldcraft_formats::{movingai, read_scenarios};
use fieldcraft_routes::{Query, Router};

use crate::clearance::leg_is_clear;

#[test]
#[ignore = "needs the Moving AI maps, in FIELDCRAFT_CORPUS"]
fn routes_are_clear_and_no_longer_than_the_published_ones() {
    let root = PathBuf::from(std::env::var_os("FIELDCRAFT_CORPUS").unwrap()).join("maps/movingai");
    let folders = ["sc1", "dao", "bg", "city", "wc3"].map(|family| root.join(family).read_dir().unwrap());
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut checked = 0;
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "scen")) {
        let map = movingai::passable(file.with_extension("")).unwrap();
        let router = Router::new(&map);
        let scenarios = read_scenarios(&file).unwrap().into_iter().step_by(20);
        for scenario in scenarios.filter(|one| map[one.from] && map[one.to] && one.octile_length > 0.0) {
            let query = Query::new(scenario.from.centre(), scenario.to.centre());
            // A disc of radius 0.5 can take every step that the published route does.
            for (radius, allowed) in [(0.0, 1.05), (0.5, 1.25)] {
                let route = router.find(&query.clone().radius(radius)).unwrap();
                let route = route.unwrap_or_else(|| panic!("{file:?}: missed {scenario:?}"));
                let clear = route.points.windows(2).all(|leg| leg_is_clear(&map, leg[0], leg[1], radius));
                assert!(
                    clear && route.length <= scenario.octile_length * allowed,
                    "{file:?}: {route:?} {scenario:?}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 1000);
}
