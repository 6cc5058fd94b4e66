use fieldcraft_game::{Ground, TeamId};
use fieldcraft_raster::Cell;

use crate::*;

#[test]
fn a_player_sees_exactly_what_is_in_sight_and_learns_each_cell_once() {
    let mut setup = Setup::new(4, 3);
    setup.fog = Some(true);
    let mut arena = Arena::new(&setup).unwrap();
    let mut known = arena.start(BLUE).ground;
    assert!(known.values().contains(&Ground::Unknown));
    brawl(&mut arena, &mut Random(9), 300, |arena| {
        let (rules, seen) = (arena.rules(), arena.observe(BLUE));
        let sees = |eye: &Unit, unit: &Unit| {
            let gap = rules.kind(eye.kind).footprint.gap(
                eye.position,
                rules.kind(unit.kind).footprint,
                unit.position,
            );
            eye.owner == Some(BLUE) && gap <= rules.kind(eye.kind).sight
        };
        let expected = arena.units().filter(|unit| arena.units().any(|eye| sees(eye, unit)));
        assert!(expected.map(|unit| unit.id).eq(seen.units.iter().map(|unit| unit.id)));
        for (cell, ground) in seen.revealed {
            assert_eq!(std::mem::replace(&mut known[cell], ground), Ground::Unknown);
        }
    });
    assert_eq!(known, arena.start(BLUE).ground);
}

#[test]
fn under_cover_a_hill_hides_what_is_behind_it_unless_an_ally_sees_it() {
    let mut setup = field(4, true);
    (setup.cover, setup.teams) = (true, [0, 1, 0].map(TeamId).to_vec());
    let mut scene = Scene::new(&setup);
    let (tank, target) = (scene.put("tank", BLUE, 26.0, 5.0), scene.put("tank", RED, 34.0, 5.0));
    let ground = scene.0.start(BLUE).ground;
    assert_eq!([29, 30, 31].map(|x| ground[Cell::new(x, 5)]), [Ground::Open, Ground::Wall, Ground::Unknown]);
    assert_eq!(scene.attempt(tank, Action::Attack { target }), Err(Reason::BadTarget));
    scene.put("worker", PlayerId(2), 38.0, 5.0);
    assert!(scene.0.observe(BLUE).unit(target).is_some());
}

#[test]
fn an_enemys_destination_is_not_shown() {
    let mut scene = Scene::new(&field(4, false));
    let tank = scene.put("tank", RED, 5.0, 5.0);
    scene.order(tank, go(50.0, 5.0));
    scene.run(1);
    assert_eq!([BLUE, RED].map(|player| scene.0.observe(player).units[0].activity.is_some()), [false, true]);
}

#[test]
fn what_happens_out_of_sight_changes_nothing_that_is_seen() {
    let views = [0, 12].map(|hidden_units| {
        let mut scene = Scene::new(&field(3, false));
        let far = scene.put("barracks", RED, 55.0, 40.0);
        let target = scene.put("barracks", RED, 18.0, 5.0);
        for unit in scene.0.place("marine", Some(RED), Point::new(55.0, 30.0), hidden_units).unwrap() {
            scene.order(unit, Action::Move { to: scene.unit(far).position });
        }
        let (centre, marine) =
            (scene.put("control_centre", BLUE, 5.0, 15.0), scene.put("marine", BLUE, 8.0, 5.0));
        scene.put("sheep", None, 14.0, 14.0);
        scene.order(centre, Action::Produce { kind: scene.kind("worker"), at: None });
        scene.order(marine, Action::Attack { target });
        (0..100).map(|_| (scene.run(1), scene.0.observe(BLUE)).1).collect::<Vec<_>>()
    });
    assert_eq!(views[0], views[1]);
}
