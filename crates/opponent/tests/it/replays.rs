use std::borrow::Cow;

use fieldcraft_game::{KindId, Observation, Overview, PlayerId, TeamId, Tick, Unit, UnitId};
use fieldcraft_opponent::ArchiveError;
use fieldcraft_opponent::explain::{Question, explain};
use fieldcraft_opponent::replay::{Recorder, Replay};
use fieldcraft_raster::Point;

use crate::{edited, packed, start, unpacked};

const SAMPLE: &[u8] = include_bytes!("../../../harness/tests/samples/version-1.replay");

fn recorder(side: usize) -> Recorder {
    let start = start(side);
    Recorder::new("test", start.rules, start.ground, vec!["blue".into(), "red".into()], start.teams)
}

fn reopened(recorder: Recorder) -> Replay {
    Replay::from_bytes(&recorder.finish(None, Vec::new()).to_bytes()).unwrap()
}

/// A seeded number below `limit`.
fn roll(seed: u64, limit: u64) -> u64 {
    let mixed = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) % limit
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
fn a_unit_is_shown_as_what_and_whose_it_was_at_each_tick() {
    let history = [(0, Some(0)), (0, Some(0)), (1, Some(0)), (1, Some(1)), (1, None), (0, Some(0))];
    let history = history.map(|(kind, owner)| (KindId(kind), owner.map(PlayerId)));
    let mut recorder = recorder(8);
    for (tick, (kind, owner)) in (0..).zip(history) {
        recorder.record(tick, [&Unit::new(UnitId(5), kind, owner, Point::new(2.0, 2.0), 1)], &[]);
    }
    let replay = reopened(recorder);
    let shown =
        (0..6).map(|tick| replay.frame(tick, None).units.remove(0)).map(|unit| (unit.kind, unit.owner));
    assert!(shown.eq(history));
    let mut question = Question::default();
    (question.unit, question.tick) = (Some(UnitId(5)), Some(3));
    let answer = explain(&replay, &question).unwrap();
    assert_eq!((answer.unit.unwrap().kind.as_str(), answer.players[0].name.as_str()), ("veteran", "red"));
    let unknown = edited(&replay.to_bytes(), "[3,[1,1]]", "[3,[1,2]]");
    assert!(Replay::from_bytes(&unknown).unwrap_err().to_string().contains("unknown kind or owner"));
}

#[test]
fn every_frame_is_the_state_that_was_recorded_though_the_recorder_is_saved_between() {
    let mut units: Vec<Unit> =
        (0..30).map(|id| Unit::new(UnitId(id), KindId(0), None, Point::new(30.0, 30.0), 200)).collect();
    let (mut recorder, mut states, mut tick) = (recorder(64), Vec::new(), 0);
    for round in 0..400 {
        let roll =
            |unit: &Unit, what: u64, limit| roll((round / (1 + what) * 40 + unit.id.0) * 9 + what, limit);
        for unit in &mut units {
            if roll(unit, 6, 2) == 0 {
                unit.position = unit.position + Point::new(roll(unit, 3, 5) as f64 - 2.0, 0.2) * 0.11;
            }
            unit.hit_points -= u32::from(roll(unit, 0, 9) == 0);
            unit.kind = KindId(roll(unit, 8, 2) as usize);
        }
        let there: Vec<Unit> = units.iter().filter(|unit| roll(unit, 7, 5) > 0).cloned().collect();
        let mut seen = Observation::default();
        seen.units = there.iter().filter(|unit| roll(unit, 4, 2) == 0).cloned().collect();
        let mut overview = Overview::new(tick, there.iter().rev(), Vec::new());
        overview.views.push((PlayerId(1), Cow::Borrowed(&seen)));
        recorder.record_overview(&overview);
        if round % 37 == 0 {
            recorder = serde_json::from_str(&serde_json::to_string(&recorder).unwrap()).unwrap();
        }
        states.push((tick, there.clone(), seen.units.clone()));
        tick += 1 + round as Tick % 3;
    }
    let replay = reopened(recorder);
    for (tick, there, seen) in states {
        for (viewer, truth) in [(None, there), (Some(PlayerId(1)), seen)] {
            let shown = replay.frame(tick, viewer).units;
            let facts = |unit: &Unit| (unit.id, unit.kind, unit.hit_points);
            assert!(shown.iter().map(facts).eq(truth.iter().map(facts)), "tick {tick}");
            for error in shown.iter().zip(&truth).map(|(shown, real)| shown.position - real.position) {
                assert!(error.x.abs().max(error.y.abs()) <= 1.0 / 16.0, "tick {tick}: {error}");
            }
        }
    }
}

#[test]
fn a_forest_costs_the_same_however_long_it_stands() {
    let tree = |id| {
        Unit::new(
            UnitId(id),
            KindId(2),
            None,
            Point::new(roll(id, 192) as f64, roll(id + 9999, 192) as f64),
            1,
        )
    };
    let mut seen = Observation::default();
    seen.units = (0..5000).map(tree).collect();
    let file = |ticks: Tick| {
        let mut recorder = recorder(192);
        for tick in 0..ticks {
            recorder.record(tick, &seen.units, &[]);
            recorder.record_view(PlayerId(0), &seen);
        }
        recorder.finish(None, Vec::new()).to_bytes()
    };
    let (short, long) = (file(101), file(300));
    assert_eq!(unpacked(&short).len(), unpacked(&long).len());
    assert!(long.len() < 12 * 5000, "{} bytes", long.len());
}

#[test]
fn what_the_game_cannot_hold_is_left_out_so_that_the_replay_opens() {
    let unit =
        |id, kind, owner| Unit::new(UnitId(id), KindId(kind), Some(PlayerId(owner)), Point::default(), 1);
    let mut recorder = recorder(8);
    recorder.record(5, &[unit(0, 0, 0), unit(1, 9, 0), unit(2, 0, 9), unit(0, 0, 0)], &[]);
    recorder.record(2, &[unit(3, 0, 0)], &[]);
    for (tick, x) in [(5, 1.0), (4, 1.0), (5, f64::NAN)] {
        recorder.record_shot(tick, UnitId(0), Point::new(x, 1.0));
    }
    let replay = reopened(recorder);
    assert_eq!((replay.ticks, replay.units.len(), replay.shots.len()), (5, 1, 2));
}

#[test]
fn a_replay_made_to_waste_memory_is_refused_or_held_compactly() {
    let refusal = |from, to: &str| Replay::from_bytes(&edited(SAMPLE, from, to)).unwrap_err().to_string();
    for hollow in ["{},", "[],", r#""","#] {
        let kinds = format!(r#""kinds":[{}"#, hollow.repeat(300_000));
        assert!(refusal(r#""kinds":["#, &kinds).contains("list over 262144"));
    }
    assert!(refusal(r#""journal":["#, r#""journal":[[0,"",[],"",""],"#).contains("invalid type"));
    assert!(refusal(r#""activity":[["#, r#""activity":[[0,null],[0,null],["#).contains("must rise"));

    let repeats: Vec<String> = (0..1000).map(|tick| format!("[{tick},null]")).collect();
    let padded = edited(SAMPLE, r#""activity":[]"#, &format!(r#""activity":[{}]"#, repeats.join(",")));
    let count = |bytes| {
        Replay::from_bytes(bytes)
            .unwrap()
            .units
            .iter()
            .map(|life| life.activity.changes().len())
            .sum::<usize>()
    };
    assert_eq!(count(&padded), count(SAMPLE) + 1);
}
