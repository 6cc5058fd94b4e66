use fieldcraft_arena::Terrain;
use fieldcraft_game::{Footprint, Ground};
use fieldcraft_raster::Cell;

use crate::*;

#[test]
fn a_move_persists_at_full_speed_and_ends_on_the_spot() {
    let mut scene = Scene::new(&field(2, false));
    let worker = scene.put("worker", BLUE, 5.0, 5.0);
    scene.order(worker, go(10.25, 5.0));
    scene.run(10);
    assert_eq!(
        (scene.unit(worker).position, scene.unit(worker).velocity),
        (Point::new(10.0, 5.0), Point::new(0.5, 0.0))
    );
    scene.run(1);
    assert_eq!((scene.unit(worker).position.x, &scene.unit(worker).activity), (10.25, &None));
}

#[test]
fn a_blocked_step_is_dropped_whole_and_the_order_stands() {
    let mut scene = Scene::new(&field(2, false));
    let (worker, blocker) = (scene.put("worker", BLUE, 5.0, 5.0), scene.put("worker", BLUE, 7.0, 5.0));
    scene.order(worker, go(12.0, 5.0));
    scene.run(10);
    assert_eq!(scene.unit(worker).position.x, 6.0);
    scene.0.remove(blocker);
    scene.run(12);
    assert_eq!(scene.unit(worker).position.x, 12.0);
    assert_eq!(scene.0.illegal_orders(), [0, 0]);
}

#[test]
fn a_marine_fits_a_lane_of_its_own_width_and_a_tank_does_not() {
    let mut scene =
        Scene::new(&Setup::scenario(2, &Grid::from_fn(20, 9, |cell| cell.x != 10 || cell.y == 4)));
    let (marine, tank) = (scene.put("marine", BLUE, 7.0, 4.0), scene.put("tank", BLUE, 3.0, 4.0));
    scene.order(marine, go(18.0, 4.0));
    scene.order(tank, go(15.0, 4.0));
    scene.run(60);
    assert_eq!(scene.unit(marine).position.x, 18.0);
    assert!(scene.unit(tank).position.x < 9.5);
}

#[test]
fn half_a_hill_blocks_only_its_own_half() {
    let mut setup = field(2, false);
    let rows = ["......", "......", "..#F..", "..F...", "......", "......"].map(String::from);
    setup.terrain = Some(Terrain::try_from(rows.to_vec()).unwrap());
    for (offset, passes) in [(0.6, true), (0.5, false)] {
        // The slope lies along x + y = 5, and a worker's radius is 0.53 / √2.
        let mut scene = Scene::new(&setup);
        let worker = scene.put("worker", BLUE, 1.0, 5.0);
        scene.order(worker, go(1.0, 4.0 + offset));
        scene.run(2);
        scene.order(worker, go(4.0 + offset, 1.0));
        scene.run(20);
        assert_eq!(scene.unit(worker).activity.is_none(), passes);
    }
}

#[test]
fn contested_space_goes_to_either_side() {
    let blue_wins = (0..200).filter(|&seed| {
        let mut setup = field(4, false);
        setup.seed = seed;
        let mut scene = Scene::new(&setup);
        let (blue, red) = (scene.put("worker", BLUE, 5.0, 5.0), scene.put("worker", RED, 6.5, 5.0));
        scene.order(blue, go(9.0, 5.0));
        scene.order(red, go(1.0, 5.0));
        scene.run(1);
        scene.unit(blue).position.x > 5.0
    });
    assert!((75..=125).contains(&blue_wins.count()));
}

#[test]
fn nothing_ever_overlaps_or_outruns_its_speed() {
    for game in 1..=4 {
        let mut setup = Setup::new(game, 5);
        setup.stock = Some(20_000);
        let mut arena = Arena::new(&setup).unwrap();
        let ground = arena.terrain().ground();
        let rows: Vec<String> = arena.terrain().clone().into();
        let is_hill =
            |cell: Cell| !ground.contains(cell) || rows[cell.y as usize].as_bytes()[cell.x as usize] == b'#';
        brawl(&mut arena, &mut Random(game.into()), 400, |arena| {
            let units: Vec<&Unit> = arena.units().filter(|unit| !unit.absent).collect();
            for (index, unit) in units.iter().enumerate() {
                let kind = arena.rules().kind(unit.kind);
                assert!(unit.velocity.length() <= kind.speed);
                let gap = |other, at| kind.footprint.gap(unit.position, other, at);
                for other in &units[..index] {
                    assert!(
                        gap(arena.rules().kind(other.kind).footprint, other.position) > -1e-9,
                        "{unit:?} {other:?}"
                    );
                }
                for cell in unit.position.cell().neighbours8().into_iter().filter(|&cell| is_hill(cell)) {
                    assert_ne!(ground.get(cell), Some(&Ground::Open));
                    assert!(
                        gap(Footprint::Rectangle { width: 1.0, height: 1.0 }, cell.centre()) > -1e-9,
                        "{unit:?}"
                    );
                }
            }
        });
    }
}
