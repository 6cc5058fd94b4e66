use std::io::{Read, Write};

use fieldcraft_arena::Setup;
use fieldcraft_game::PlayerId;
use fieldcraft_harness::explain::{Question, explain};
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::replay::Replay;

use crate::games::{mutated, players, skirmish};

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

#[test]
fn each_thing_that_the_ai_made_is_traced_to_its_order_and_its_desire() {
    for game in [3, 5] {
        let mut setup = Setup::new(game, 4);
        setup.time_limit = Some(1800);
        let mut played = Match::new(&setup, &players(&["fieldcraft", "idle"])).unwrap();
        played.record();
        played.run();
        let replay = played.replay().unwrap();
        let (origins, journal) = (replay.origins(), &replay.sides[0].journal);
        let made: Vec<_> =
            replay.units.iter().filter(|it| it.owner == Some(PlayerId(0)) && !it.exists.at(0)).collect();
        assert!(made.len() > 20 && origins.len() == made.len(), "{} of {}", origins.len(), made.len());
        for life in &made {
            let (origin, kind) = (origins[&life.id], replay.rules.kind(life.kind));
            let (order, born) = (&journal[origin.order], life.exists.changes()[0].0);
            assert!(order.what.ends_with(&kind.name) && order.tick < born, "{order}");
            assert!(
                !kind.is_mobile() || born - order.tick >= kind.build_time,
                "{order} is too late for {}",
                life.id
            );
            assert_eq!(origin.desire.is_some(), order.why.contains(", for "), "{order}");
        }
        let building = made.iter().find(|life| replay.rules.kind(life.kind).is_building()).unwrap();
        let mut question = Question::default();
        question.unit = Some(building.id);
        let answer = explain(&replay, &question).unwrap().to_string();
        assert!(answer.contains("Why it was made:") && answer.contains("Wants "), "{answer}");
    }
}
