use fieldcraft_arena::{SetupError, Terrain};
use fieldcraft_game::{Ground, TeamId};
use fieldcraft_raster::Cell;

use crate::*;

fn count(arena: &Arena, kind: &str, owner: Option<PlayerId>) -> usize {
    arena.units().filter(|unit| arena.rules().kind(unit.kind).name == kind && unit.owner == owner).count()
}

#[test]
fn each_game_starts_as_the_rules_say() {
    for seed in 0..8 {
        let [one, two, three, four] = [1, 2, 3, 4].map(|game| Arena::new(&Setup::new(game, seed)).unwrap());
        assert_eq!(
            [count(&one, "worker", Some(BLUE)), count(&one, "minerals", None), count(&one, "sheep", None)],
            [20, 6, 10]
        );
        assert_eq!([count(&three, "minerals", None), count(&three, "sheep", None)], [36, 40]);
        for side in [Some(BLUE), Some(RED)] {
            assert_eq!([count(&two, "control_centre", side), count(&two, "tank", side)], [5, 50]);
            assert_eq!([count(&three, "control_centre", side), count(&three, "worker", side)], [1, 6]);
            assert_eq!([count(&four, "marine", side), count(&four, "tank", side)], [50, 20]);
        }
        let positions =
            |owner| two.units().filter(move |unit| unit.owner == Some(owner)).map(|unit| unit.position);
        assert!(positions(BLUE).eq(positions(RED).map(|at| Point::new(127.0, 127.0) - at)));
        assert!(four.units().filter(|unit| unit.owner == Some(BLUE)).all(|unit| unit.position.x < 32.0));
    }
}

#[test]
fn generated_ground_is_hilly_and_connected_for_a_tank() {
    for seed in 0..20 {
        let arena = Arena::new(&Setup::new(2, seed)).unwrap();
        let ground = arena.terrain().ground();
        let walls = ground.values().iter().filter(|&&cell| cell == Ground::Wall).count();
        assert!((1500..6000).contains(&walls), "seed {seed} has {walls} cells of hill");
        let is_roomy =
            |cell: Cell| (0..4).all(|i| ground.get(cell.offset(i % 2, i / 2)) == Some(&Ground::Open));
        let mut unreached = Grid::from_fn(128, 128, is_roomy);
        let mut edge = vec![arena.units().next().unwrap().position.cell()];
        while let Some(cell) = edge.pop() {
            edge.extend(
                cell.neighbours4()
                    .into_iter()
                    .filter(|&next| unreached.get_mut(next).is_some_and(std::mem::take)),
            );
        }
        assert!(!unreached.values().contains(&true), "seed {seed}");
    }
}

#[test]
fn any_grid_takes_any_game_and_teams() {
    let passable = Grid::from_fn(50, 30, |cell| cell.x != 20 || (12..16).contains(&cell.y));
    for (game, teams) in [(1, &[0][..]), (2, &[0, 1]), (3, &[0, 0, 1, 1]), (3, &[0, 1, 2]), (4, &[0, 0, 1])] {
        let mut setup = Setup::new(game, 1);
        setup.terrain = Some(Terrain::fitted(&passable));
        setup.teams = teams.iter().copied().map(TeamId).collect();
        let arena = Arena::new(&setup).unwrap();
        assert!(
            (0..teams.len()).all(|player| arena.units().any(|unit| unit.owner == Some(PlayerId(player))))
        );
    }
    let mut setup = Setup::new(2, 1);
    setup.terrain = Some(Terrain::from_grid(&Grid::filled(8, 8, true)));
    assert_eq!(Arena::new(&setup).unwrap_err(), SetupError::NoRoom("control_centre".into()));
}

#[test]
fn a_saved_game_resumes_to_the_same_end() {
    for game in [3, 4] {
        let mut setup = Setup::new(game, 2);
        (setup.cover, setup.stock) = (true, Some(9000));
        let mut arena = Arena::new(&setup).unwrap();
        brawl(&mut arena, &mut Random(1), 300, |_| {});
        let mut resumed: Arena = serde_json::from_str(&serde_json::to_string(&arena).unwrap()).unwrap();
        let [first, second] = [&mut arena, &mut resumed].map(|arena| {
            brawl(arena, &mut Random(2), 300, |_| {});
            serde_json::to_string(arena).unwrap()
        });
        assert!(first == second);
    }
}

/// A change to any of these changes every recorded result, on whatever CPU it shows.
#[test]
fn games_play_to_known_hashes() {
    let hashes = [1, 2, 3, 4].map(|game| {
        let mut arena = Arena::new(&Setup::new(game, 7)).unwrap();
        brawl(&mut arena, &mut Random(7), 300, |_| {});
        format!("{:016x}", arena.state_hash())
    });
    assert_eq!(hashes, ["d1df52eb1b3b14cf", "0564880a45a6c171", "42ecec79e00f8951", "7fd7729069411a97"]);
}
