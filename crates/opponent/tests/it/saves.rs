use fieldcraft_command::{Doctrine, General};
use fieldcraft_drive::ContinuousDriver;
use fieldcraft_game::{Ground, KindId, Observation, PlayerId, Start, Unit, UnitId};
use fieldcraft_opponent::{Opponent, Pilot};
use fieldcraft_raster::{Cell, Grid, Point};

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
