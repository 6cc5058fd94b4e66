//! An opponent that records its own game.

use fieldcraft_command::Doctrine;
use fieldcraft_game::{Gathering, Ground, KindId, Observation, PlayerId, TeamId, Tick, Unit, UnitId};
use fieldcraft_opponent::Opponent;
use fieldcraft_opponent::replay::Replay;
use fieldcraft_raster::{Cell, Point};

fn seen(tick: Tick) -> Observation {
    let mut seen = Observation::default();
    let recruit =
        Unit::new(UnitId(1), KindId(0), Some(PlayerId(0)), Point::new(2.0 + f64::from(tick) / 8.0, 2.0), 1);
    let mut tree = Unit::new(UnitId(2), KindId(2), None, Point::new(8.0, 8.0), 1);
    tree.amount = 50;
    (seen.tick, seen.stock, seen.units) = (tick, vec![tick], vec![recruit, tree]);
    seen.revealed.extend((tick == 9).then_some((Cell::new(15, 15), Ground::Wall)));
    seen
}

#[test]
fn a_recording_holds_what_was_seen_and_every_reason_through_a_save() {
    let mut start = crate::start(16);
    (start.rules.fog, start.ground[Cell::new(15, 15)]) = (true, Ground::Unknown);
    start.rules.kinds[0].gathering = Some(Gathering::new(1, 5));
    let mut opponent = Opponent::new(&Doctrine::default(), start).unwrap();
    assert!(opponent.replay(None).unwrap_err().to_string().contains("not being recorded"));
    opponent.record();
    let mut taken = Vec::new();
    for tick in 0..80 {
        opponent.decide(seen(tick)).unwrap();
        if tick % 30 == 19 {
            taken.extend(opponent.brain_mut().take_journal());
            opponent = Opponent::resume(&opponent.save()).unwrap();
        }
    }
    assert!(opponent.replay(Some(TeamId(2))).is_err());
    let replay = Replay::from_bytes(&opponent.replay(Some(TeamId(1))).unwrap().to_bytes()).unwrap();
    assert!(!taken.is_empty() && replay.sides[0].journal == taken);
    let frame = replay.frame(40, Some(PlayerId(0)));
    assert_eq!((frame.units[0].position, &frame.stocks[0][..]), (Point::new(7.0, 2.0), &[40][..]));
    let corner = |tick| replay.ground_at(tick, Some(PlayerId(0)))[Cell::new(15, 15)];
    assert_eq!((corner(8), corner(9), replay.winner), (Ground::Unknown, Ground::Wall, Some(TeamId(1))));
}
