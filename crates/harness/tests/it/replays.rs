use std::io::{Read, Write};

use fieldcraft_arena::Setup;
use fieldcraft_game::{PlayerId, TeamId, UnitId};
use fieldcraft_harness::ArchiveError;
use fieldcraft_harness::explain::{Question, explain};
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::replay::Replay;

use crate::games::{mutated, players, skirmish};

const SAMPLE: &[u8] = include_bytes!("../samples/version-1.replay");

fn unpacked(bytes: &[u8]) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    text
}

fn packed(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn any_frame_matches_what_was_played_and_seen() {
    let mut economy = Setup::new(3, 2);
    (economy.time_limit, economy.stock) = (Some(400), Some(900));
    let mut battle = skirmish(1);
    battle.cover = true;
    for setup in [economy, battle] {
        let mut game = Match::new(&setup, &players(&["rush", "rush"])).unwrap();
        game.record();
        let mut arenas = vec![game.arena().clone()];
        while !game.is_over() {
            game.step();
            arenas.push(game.arena().clone());
        }
        let replay = Replay::from_bytes(&game.replay().unwrap().to_bytes()).unwrap();
        for arena in arenas.iter().rev() {
            let (tick, player) = (arena.tick(), PlayerId(arena.tick() as usize % 2));
            let frame = replay.frame(tick, None);
            assert_eq!((frame.units.len(), frame.shots.len()), (arena.units().count(), arena.shots().len()));
            assert_eq!(frame.stocks[player.0], [arena.stock(player)]);
            for (shown, real) in frame.units.iter().zip(arena.units()) {
                let facts = |unit: &fieldcraft_game::Unit| {
                    (unit.id, unit.hit_points, unit.amount, unit.absent, unit.unfinished)
                };
                assert_eq!(facts(shown), facts(real));
                let error = shown.position - real.position;
                assert!(error.x.abs().max(error.y.abs()) <= 1.0 / 16.0, "tick {tick}: {shown:?} {real:?}");
            }
            let seen = replay.frame(tick, Some(player)).units;
            assert!(
                seen.iter().map(|unit| unit.id).eq(arena.observe(player).units.iter().map(|unit| unit.id))
            );
            assert!(replay.ground_at(tick, Some(player)) == arena.start(player).ground);
        }
    }
}

#[test]
fn the_version_1_sample_opens() {
    let replay = Replay::from_bytes(SAMPLE).unwrap();
    assert_eq!(
        (replay.ticks, replay.winner, replay.sides[0].name.as_str()),
        (400, None::<TeamId>, "fieldcraft")
    );
    assert_eq!(replay.rules.kind(replay.frame(200, Some(PlayerId(0))).units[0].kind).name, "control_centre");
}

#[test]
fn a_tick_is_explained_by_desires_plan_and_decisions() {
    let replay = Replay::from_bytes(SAMPLE).unwrap();
    let mut question = Question::default();
    question.tick = Some(300);
    let account = explain(&replay, &question).unwrap().players.remove(0);
    assert!(account.desires.len() > 1 && account.desires.is_sorted_by(|a, b| a.1 >= b.1));
    assert!(account.plan.unwrap().steps.iter().any(|step| step.state.is_some()));
    assert!(account.decisions.iter().all(|note| note.tick <= 300));

    let unit = account.decisions.iter().find_map(|note| note.units.first().copied()).unwrap();
    question.unit = Some(unit);
    let players = explain(&replay, &question).unwrap().players;
    assert!(players.len() == 1 && !players[0].decisions.is_empty());
    assert!(players[0].decisions.iter().all(|note| note.units.contains(&unit)));
    question.unit = Some(UnitId(999_999));
    assert_eq!(explain(&replay, &question).unwrap_err().to_string(), "the game has no unit 999999");
}

#[test]
fn other_files_are_refused_by_name() {
    let newer = packed(r#"{"format":"fieldcraft-replay","version":2,"content":[]}"#);
    assert!(matches!(Replay::from_bytes(&newer), Err(ArchiveError::TooNew { found: 2, .. })));
    for bytes in [&b""[..], b"{}", &SAMPLE[..SAMPLE.len() / 2], &packed(&"[".repeat(100_000))] {
        assert!(matches!(Replay::from_bytes(bytes), Err(ArchiveError::Damaged { .. })));
    }
}

#[test]
fn mutated_replays_never_panic() {
    let mut setup = skirmish(1);
    setup.time_limit = Some(90);
    let mut game = Match::new(&setup, &players(&["fieldcraft", "rush"])).unwrap();
    game.record();
    game.run();
    let text = unpacked(&game.replay().unwrap().to_bytes());
    let opened = (0..300).filter_map(|seed| Replay::from_bytes(&packed(&mutated(&text, seed))).ok()).inspect(
        |replay| {
            for tick in [0, 45, u32::MAX] {
                replay.frame(tick, Some(PlayerId(1)));
                replay.ground_at(tick, Some(PlayerId(7)));
                let mut question = Question::default();
                question.tick = Some(tick.min(replay.ticks));
                assert!(!explain(replay, &question).unwrap().to_string().is_empty());
            }
        },
    );
    assert!(opened.count() > 50);
}
