//! Real maps, found through `FIELDCRAFT_CORPUS`. These are small samples of the benchmark's trials.

use std::path::PathBuf;

use fieldcraft_raster::Grid;
use fieldcraft_tactics::{TourRule, avenues, tour};

use crate::fixtures::{Dice, Field, at, force};
use crate::judges::{StagingError, obstacle_sizes, separations, staging_errors};
use crate::walks::{Conduct, trial};

const DAO: [&str; 4] = ["den312d", "den520d", "hrt201n", "lak303d"];

fn field(path: &str) -> Field {
    let root = PathBuf::from(std::env::var_os("FIELDCRAFT_CORPUS").expect("set FIELDCRAFT_CORPUS"));
    let text = std::fs::read_to_string(root.join("maps").join(path)).expect(path);
    let rows: Vec<&[u8]> = text.lines().skip(4).map(str::as_bytes).collect();
    let is_open = |cell: fieldcraft_raster::Cell| b".GS".contains(&rows[cell.y as usize][cell.x as usize]);
    Field::new(&Grid::from_fn(rows[0].len(), rows.len(), is_open))
}

fn dao() -> [Field; 4] {
    DAO.map(|name| field(&format!("movingai/dao/{name}.map")))
}

fn dao_and_broodwar() -> impl Iterator<Item = Field> {
    dao().into_iter().chain(["Benzene", "Python"].map(|name| field(&format!("broodwar/{name}/walk.map"))))
}

#[test]
#[ignore = "needs the corpus"]
fn tactics_an_obstacle_parts_any_two_avenues() {
    let (mut dice, mut pairs) = (Dice::new(21), 0);
    for field in dao_and_broodwar() {
        let sizes = obstacle_sizes(field.router.passable());
        for _ in 0..5 {
            let route = dice.journey(&field, None, 50.0, 0.4).unwrap();
            let found = avenues(&field.ground(), route.points[0], route.end(), &force(20), 5).unwrap();
            let ways: Vec<_> = found.into_iter().map(|avenue| avenue.points).collect();
            ways.iter().for_each(|way| field.assert_walkable(way));
            for size in separations(&ways, &sizes) {
                assert!(size >= 4, "only {size} cells part two avenues to {}", route.end());
                pairs += 1;
            }
        }
    }
    assert!(pairs > 50, "{pairs}");
}

#[test]
#[ignore = "needs the corpus"]
fn tactics_each_group_is_staged_within_a_tenth_of_the_planned_time() {
    let (mut dice, mut errors) = (Dice::new(22), Vec::new());
    for field in dao_and_broodwar() {
        for units in [12, 30] {
            let route = dice.journey(&field, None, 80.0, 0.4).unwrap();
            errors.extend(staging_errors(&field, route.points[0], route.end(), units));
        }
    }
    // A start in a looping corridor, a hairpin shared by three groups, and a start behind a corner.
    for (map, from, to, units) in [
        ("movingai/dao/lak303d.map", at(188, 115), at(96, 179), 36),
        ("movingai/dao/orz100d.map", at(228, 191), at(298, 263), 48),
        ("broodwar/Benzene/walk.map", at(426, 144), at(449, 49), 36),
    ] {
        errors.extend(staging_errors(&field(map), from, to, units));
    }
    let misses = |error: fn(&StagingError) -> f64| errors.iter().filter(|&group| error(group) > 0.1).count();
    assert_eq!(
        [misses(|it| it.planned), misses(|it| it.looser), misses(|it| it.retimed)],
        [0; 3],
        "{errors:?}"
    );
    assert!(misses(|it| it.hasty) < misses(|it| it.plain), "{errors:?}");
    assert!(errors.iter().all(|group| group.slowdown < 1.25), "{errors:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn tactics_the_follower_is_never_stuck_and_a_tenth_as_long_in_view() {
    let (mut dice, mut tally) = (Dice::new(23), [Conduct::default(); 2]);
    for mut field in dao() {
        (0..15).for_each(|_| trial(&mut field, &mut dice, 10, 20.0, 1.5, &mut tally));
    }
    let [ours, plain] = tally;
    assert_eq!((ours.stuck, ours.teleports), (0, 0));
    assert!(plain.in_view > 100 && 10 * ours.in_view <= plain.in_view, "{tally:?}");
}

#[test]
#[ignore = "needs the corpus"]
fn tactics_exploring_saves_15_percent_on_the_nearest_frontier() {
    let (mut dice, mut walked) = (Dice::new(24), [0.0; 2]);
    for field in dao().iter().flat_map(|field| [field; 4]) {
        let from = dice.journey(field, None, 40.0, 0.0).unwrap().points[0];
        for (total, rule) in walked.iter_mut().zip([TourRule::BestLookout, TourRule::NearestFrontier]) {
            let tour = tour(field.router.passable(), from, 30.0, 0.95, rule).unwrap();
            assert!(tour.share >= 0.95);
            field.assert_walkable(&tour.points);
            *total += tour.length;
        }
    }
    assert!(walked[0] <= 0.85 * walked[1], "{walked:?}");
}
