use fieldcraft_arena::{Piece, RuleBook};
use fieldcraft_game::TeamId;

use crate::*;

#[test]
fn rules_read_the_same_as_windows_saves_them() {
    let text = format!("\u{feff}{}\r\n\r\n", RuleBook::BUILT_IN.replace('\n', "  \r\n"));
    assert_eq!(RuleBook::from_toml(&text), Ok(RuleBook::default()));
}

#[test]
fn faults_in_rules_are_named() {
    for (good, bad, message) in [
        ("speed = 4", "sped = 4", "line 13"),
        ("speed = 4", "speed = nan", "speed is NaN"),
        ("sight = 80", "sight = 9000", "over 512 points"),
        ("made_by = \"factory\"", "made_by = \"forge\"", "no kind called \"forge\""),
        ("version = 1", "version = 2", "version is 2"),
    ] {
        let error = RuleBook::from_toml(&RuleBook::BUILT_IN.replacen(good, bad, 1)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn bad_setups_and_points_are_refused() {
    let piece =
        |owner, x, count| Some(vec![Piece::new("tank", Some(PlayerId(owner)), Point::new(x, 1.0), count)]);
    let faults: [&dyn Fn(&mut Setup); 8] = [
        &|setup| setup.game = 6,
        &|setup| setup.teams.clear(),
        &|setup| setup.teams[0] = TeamId(99),
        &|setup| setup.time_limit = Some(0),
        &|setup| setup.pieces = piece(2, 1.0, 1),
        &|setup| setup.pieces = piece(0, f64::NAN, 1),
        &|setup| setup.pieces = piece(0, 1.0, 5000),
        &|setup| setup.pieces = piece(0, 1.0, u32::MAX),
    ];
    for fault in faults {
        let mut setup = field(4, false);
        fault(&mut setup);
        assert!(Arena::new(&setup).is_err());
    }
    let mut scene = Scene::new(&field(4, false));
    let tank = scene.put("tank", BLUE, 5.0, 5.0);
    for x in [f64::NAN, f64::INFINITY, 1e300] {
        assert_eq!(scene.attempt(tank, go(x, 0.0)), Err(Reason::BadPoint));
    }
}

#[test]
fn mutated_rules_never_panic() {
    let mut random = Random(11);
    let games = (0..300).filter_map(|round| {
        let mut setup = Setup::new(1 + round as u8 % 4, round);
        setup.terrain = Some(fieldcraft_arena::Terrain::from_grid(&Grid::filled(80, 64, true)));
        setup.rule_book = Some(RuleBook::from_toml(&mutated(RuleBook::BUILT_IN, &mut random)).ok()?);
        brawl(&mut Arena::new(&setup).ok()?, &mut random, 10, |_| {});
        Some(())
    });
    assert!(games.count() > 100);
}

#[test]
fn mutated_saves_never_panic() {
    let mut setup = Setup::scenario(3, &Grid::filled(20, 14, true));
    (setup.cover, setup.stock) = (true, Some(5000));
    let piece = |kind, owner, count| Piece::new(kind, owner, Point::new(5.0, 5.0), count);
    setup.pieces = Some(vec![
        piece("barracks", Some(BLUE), 1),
        piece("minerals", None, 1),
        piece("worker", Some(BLUE), 4),
        piece("tank", Some(RED), 1),
    ]);
    let (mut arena, mut random) = (Arena::new(&setup).unwrap(), Random(5));
    brawl(&mut arena, &mut random, 40, |_| {});
    let text = serde_json::to_string(&arena).unwrap();
    let games = (0..1500).filter_map(|_| {
        brawl(&mut serde_json::from_str(&mutated(&text, &mut random)).ok()?, &mut random, 30, |_| {});
        Some(())
    });
    assert!(games.count() > 300);
}
