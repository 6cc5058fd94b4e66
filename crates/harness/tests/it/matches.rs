use fieldcraft_arena::Setup;
use fieldcraft_drive::ContinuousDriver;
use fieldcraft_game::{Engine, Order, PlayerId, Stance, Task, TeamId};
use fieldcraft_harness::matches::{ArenaEngine, Match, MatchError};
use fieldcraft_harness::players::{Pilot, PlayerSpec, SpecError};
use fieldcraft_raster::Point;

use crate::games::{mutated, players, skirmish};

#[test]
fn specs_take_overrides_and_files_and_name_their_faults() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my:doctrine.toml");
    std::fs::write(&path, fieldcraft_command::Doctrine::default().to_toml()).unwrap();
    let path = path.to_str().unwrap();
    let source =
        |text: &str| serde_json::to_value(PlayerSpec::parse(text).unwrap()).unwrap()["source"].clone();
    assert_eq!(source(path), source(" FieldCraft "));
    assert_eq!(
        source(&format!("{path}:massing=off, planner = off")),
        source("fieldcraft:planner=off,massing=off")
    );
    assert_ne!(source("fieldcraft"), source("fieldcraft:massing=off"));
    assert!(matches!(PlayerSpec::built_in(path), Err(SpecError::Unknown(_))));
    for (text, message) in [
        ("rsuh", "rush, boom"),
        ("rush:massing=off", "a baseline has no settings"),
        ("fieldcraft:massing", "is not key=value"),
        ("fieldcraft:mussing=off", "mussing"),
    ] {
        let error = PlayerSpec::parse(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_direct_match_states_fewer_skills_plays_otherwise_and_resumes_as_direct() {
    let hashes = [false, true].map(|direct| {
        let mut setup = skirmish(1);
        setup.direct = direct;
        let skills = ArenaEngine::new(&setup).unwrap().start(PlayerId(0)).skills;
        assert_eq!((skills.finds_paths, skills.kites, skills.focuses_fire), (true, !direct, !direct));
        let mut game = Match::new(&setup, &players(&["rush", "rush"])).unwrap();
        let mut resumed = Match::resume(&game.save()).unwrap();
        assert_eq!(game.run(), resumed.run());
        game.result().state_hash
    });
    assert_ne!(hashes[0], hashes[1]);
}

#[test]
fn every_seat_needs_a_player() {
    assert_eq!(
        Match::new(&skirmish(1), &players(&["rush"])).err(),
        Some(MatchError::Seats { seats: 2, players: 1 })
    );
}

#[test]
fn a_saved_match_resumes_to_the_same_end_and_replay() {
    let mut setup = Setup::new(3, 4);
    (setup.time_limit, setup.stock) = (Some(700), Some(1200));
    let mut game = Match::new(&setup, &players(&["fieldcraft", "rush"])).unwrap();
    game.record();
    (0..333).for_each(|_| game.step());
    let mut resumed = Match::resume(&game.save()).unwrap();
    assert_eq!(game.run(), resumed.run());
    assert!(game.replay() == resumed.replay());
}

#[test]
fn a_saved_player_gives_the_same_steps() {
    let mut arena = fieldcraft_arena::Arena::new(&Setup::new(3, 1)).unwrap();
    let start = arena.start(PlayerId(0));
    let mut pilots =
        vec![Pilot::new(players(&["fieldcraft"])[0].brain(&start).unwrap(), ContinuousDriver::new(&start))];
    for tick in 0..400 {
        if tick % 150 == 1 {
            pilots.push(Pilot::resume(&pilots[0].save()).unwrap());
        }
        let steps: Vec<_> =
            pilots.iter_mut().map(|pilot| pilot.steps(&mut arena.observe(PlayerId(0)))).collect();
        assert!(steps.iter().all(|other| *other == steps[0]), "tick {tick}");
        arena.submit(PlayerId(0), &steps[0]);
        arena.advance();
    }
    assert!(
        Match::resume(&pilots[0].save()).is_err_and(|error| error.to_string().contains("fieldcraft-player"))
    );
}

#[test]
fn an_external_player_is_driven_by_its_orders() {
    let mut game =
        Match::new(&skirmish(1), &[PlayerSpec::external("mine"), players(&["idle"]).remove(0)]).unwrap();
    let goal = Point::new(6.0, 3.0);
    let scout = game.arena().units().next().unwrap().id;
    for _ in 0..80 {
        game.step_with(|player, _| {
            assert_eq!(player, PlayerId(0));
            vec![Order::new(scout, Task::Go { route: vec![goal], arrive_at: None, stance: Stance::Press })]
        });
    }
    assert!(game.arena().unit(scout).unwrap().position.distance(goal) < 1.0);
}

#[test]
fn two_allies_beat_one_rival() {
    let mut setup = skirmish(1);
    setup.teams = [1, 0, 0].map(TeamId).to_vec();
    let ally = fieldcraft_arena::Piece::new("tank", Some(PlayerId(2)), Point::new(40.0, 6.0), 6);
    setup.pieces.as_mut().unwrap().push(ally);
    let result = Match::new(&setup, &players(&["rush", "rush", "fieldcraft"])).unwrap().run();
    assert_eq!((result.winner, result.illegal_orders), (Some(TeamId(0)), vec![0; 3]));
}

#[test]
fn the_version_1_sample_of_a_saved_match_plays_on() {
    let mut game = Match::resume(include_bytes!("../samples/version-1.match")).unwrap();
    assert_eq!(game.result().ticks, 100);
    assert_eq!(game.run().ticks, 200);
}

#[test]
fn the_version_2_sample_of_a_saved_match_plays_on() {
    let mut game = Match::resume(include_bytes!("../samples/version-2.match")).unwrap();
    assert_eq!((game.result().ticks, game.run().ticks), (150, 400));
    assert!(!game.replay().unwrap().frame(100, Some(PlayerId(0))).units.is_empty());
}

#[test]
fn the_version_1_sample_of_players_saved_in_battle_plays_on() {
    let mut game = Match::resume(include_bytes!("../samples/version-1-players.match")).unwrap();
    let (saved_at, entries) = (game.result().ticks, game.journal(PlayerId(0)).len());
    (0..200).for_each(|_| game.step());
    let result = game.result();
    assert_eq!((result.ticks, result.illegal_orders), (saved_at + 200, vec![0, 0]));
    assert!(game.journal(PlayerId(0)).len() > entries);
}

#[test]
fn orders_that_make_no_sense_harm_nothing() {
    let orders = r#"[{"unit":0,"task":{"do":"go","route":[[9,3],[20,4]],"arrive_at":50,"stance":"press"}},
        {"unit":3,"task":{"do":"attack","target":1}},{"unit":6,"task":{"do":"build","kind":5,"site":[8,9]}},
        {"unit":9,"task":{"do":"hold","post":[4,4],"leash":3}},{"unit":12,"task":{"do":"switch_mode","mode":0}},
        {"unit":12,"task":{"do":"gather","deposit":2}},{"unit":6,"task":{"do":"train","kind":1}},
        {"unit":6,"task":{"do":"research","upgrade":0}},{"unit":3,"task":{"do":"go","route":[],"stance":"engage"}}]"#;
    let specs = [PlayerSpec::external("mine"), players(&["idle"]).remove(0)];
    for setup in [skirmish(1), Setup::new(3, 1)] {
        let mut game = Match::new(&setup, &specs).unwrap();
        for seed in 0..390 {
            let mut orders: Vec<Order> = serde_json::from_str(&mutated(orders, seed)).unwrap_or_default();
            orders.truncate(seed as usize % 10);
            game.step_with(|_, _| orders.clone());
        }
        assert_eq!(game.result().illegal_orders, [0, 0]);
    }
}
