use std::io::Read;

use fieldcraft_command::{Doctrine, General};
use fieldcraft_drive::ContinuousDriver;
use fieldcraft_game::{Ground, KindId, Observation, PlayerId, Start, Unit, UnitId};
use fieldcraft_opponent::{Opponent, Pilot};
use fieldcraft_raster::{Cell, Grid, Point};
use serde_json::Value;

use crate::{edited, start};

const OPPONENTS: [&[u8]; 2] =
    [include_bytes!("../samples/version-1.opponent"), include_bytes!("../samples/version-2.opponent")];
const PILOTS: [&[u8]; 2] =
    [include_bytes!("../samples/version-1.player"), include_bytes!("../samples/version-2.player")];

fn unit(id: u64, kind: usize, owner: Option<usize>, x: f64, y: f64) -> Unit {
    Unit::new(UnitId(id), KindId(kind), owner.map(PlayerId), Point::new(x, y), 2)
}

fn seen(tick: u32, stock: u32, units: Vec<Unit>) -> Observation {
    let mut observation = Observation::default();
    (observation.tick, observation.stock, observation.units) = (tick, vec![stock], units);
    observation
}

#[test]
fn a_bad_start_is_refused_at_the_door() {
    type Spoil = fn(&mut Start);
    let cases: [(Spoil, &str); 8] = [
        (|start| start.rules.kinds[0].made_by.push(KindId(9)), "kind 9"),
        (|start| start.rules.kinds[0].speed = f64::NAN, "speed is NaN"),
        (|start| start.ground = Grid::from_fn(0, 0, |_| Ground::Open), "the map has no cells"),
        (|start| start.ground[Cell::new(1, 1)] = Ground::Terrain(3), "there is no terrain 3"),
        (|start| start.teams.clear(), "there is no player 0"),
        (|start| start.disclosed.push(unit(4, 7, None, 1.0, 1.0)), "unit 4: there is no kind 7"),
        (|start| start.disclosed.push(unit(4, 0, Some(2), 1.0, 1.0)), "unit 4: there is no player 2"),
        (|start| start.disclosed.push(unit(4, 0, None, 99.0, 1.0)), "off the map"),
    ];
    for (spoil, cause) in cases {
        let mut start = start(16);
        spoil(&mut start);
        let error = General::new(start.clone(), Doctrine::default()).unwrap_err().to_string();
        assert!(error.starts_with("bad start: ") && error.contains(cause), "{error}");
        assert_eq!(Opponent::new(&Doctrine::default(), start).err().unwrap().to_string(), error);
    }
}

#[test]
fn each_versions_saved_opponent_plays_on() {
    for sample in OPPONENTS {
        let mut opponent: Opponent = Opponent::resume(sample).unwrap();
        let mut units = vec![unit(1, 0, Some(0), 8.0, 10.0), unit(3, 2, None, 3.0, 10.0)];
        units[1].amount = 500;
        units.extend([2, 4].map(|id| unit(id, 1, Some(0), 6.0, 8.0 + id as f64)));
        assert!(opponent.decide(seen(4, 0, units.clone())).is_err(), "it has seen tick 4");
        let orders = (5..40).flat_map(|tick| opponent.decide(seen(tick, 0, units.clone())).unwrap());
        assert!(orders.into_iter().any(|order| order.unit == UnitId(4)));
    }
}

#[test]
fn what_a_general_of_version_1_knew_is_kept() {
    let mut text = String::new();
    flate2::read::GzDecoder::new(OPPONENTS[0]).read_to_string(&mut text).unwrap();
    let old: Value = serde_json::from_str(&text).unwrap();
    let old = &old["content"]["brain"]["general"];
    let general: General = serde_json::from_value(old.clone()).unwrap();
    let new = &serde_json::to_value(general).unwrap()["durable"];
    let (knowledge, journal) = (&old["knowledge"], &old["theatres"][0]["staff"]["journal"]);
    assert_eq!(new["start"]["ground"], knowledge["survey"]["ground"]);
    assert_eq!(new["start"]["disclosed"][0], knowledge["memory"]["sightings"][0]["unit"]);
    assert_eq!(new["doctrine"]["army"], knowledge["doctrine"]["army"]);
    assert_eq!(new["journal"].as_array().unwrap().len(), journal.as_array().unwrap().len());
}

#[test]
fn the_durable_part_of_a_general_opens_whole_in_another_build() {
    let sample: Value = serde_json::from_str(include_str!("../samples/general-2.json")).unwrap();
    let general: General = serde_json::from_value(sample.clone()).unwrap();
    let again = serde_json::to_value(general).unwrap();
    assert_ne!(again["cache"]["build"], sample["cache"]["build"]);
    for part in ["enemies", "goal", "orders"] {
        assert!(sample["durable"][part].to_string().len() > 20, "{part}");
        assert_eq!(again["durable"][part], sample["durable"][part]);
    }
    for part in ["ground", "disclosed"] {
        assert_eq!(again["durable"]["start"][part], sample["durable"]["start"][part]);
    }
}

#[test]
fn each_versions_saved_pilot_plays_on() {
    for sample in PILOTS {
        let mut pilot = Pilot::<ContinuousDriver>::resume(sample).unwrap();
        let marines = vec![unit(0, 1, Some(0), 6.0, 12.0), unit(1, 1, Some(1), 10.0, 12.0)];
        assert!(pilot.steps(&mut seen(10, 0, marines)).iter().any(|step| step.unit == UnitId(0)));
    }
}

#[test]
fn an_edited_save_is_refused() {
    let refusal = |bytes: &[u8]| <Opponent>::resume(bytes).err().unwrap().to_string();
    let saved = Opponent::new(&Doctrine::default(), start(16)).unwrap().save();
    assert!(<Opponent>::resume(&edited(&saved, "content", "content")).is_ok());
    for (from, to) in [(r#""last_tick":null"#, r#""last_tick":7"#), ("seal", "veal")] {
        assert!(refusal(&edited(&saved, from, to)).contains("changed since it was saved"));
    }
    assert!(
        refusal(&edited(OPPONENTS[0], r#""player":0"#, r#""player":5"#)).contains("there is no player 5")
    );
}
