use fieldcraft_arena::{Arena, Setup};
use fieldcraft_game::{KindId, Observation, PlayerId, Start};
use fieldcraft_harness::players::Opponent;

use crate::games::{mutated, players, skirmish};

const PLAYER: PlayerId = PlayerId(0);

fn opponent(start: Start) -> Option<Opponent> {
    Opponent::new(&players(&["fieldcraft"])[0], start).ok()
}

#[test]
fn a_refused_observation_changes_nothing() {
    let arena = Arena::new(&Setup::new(3, 1)).unwrap();
    let [mut troubled, mut spared] = [(); 2].map(|()| opponent(arena.start(PLAYER)).unwrap());
    let mut refusal = |change: fn(&mut Observation)| {
        let mut observation = arena.observe(PLAYER);
        change(&mut observation);
        troubled.decide(observation).unwrap_err().to_string()
    };
    assert!(refusal(|seen| seen.units[0].kind = KindId(99)).contains("unit 0: there is no kind 99"));
    assert!(refusal(|seen| seen.units[0].position.x = f64::NAN).contains("off the map"));
    assert!(refusal(|seen| seen.units[1].id = seen.units[0].id).contains("repeated"));
    assert!(refusal(|seen| seen.stock.clear()).contains("0 amounts for 1"));

    let mut reversed = arena.observe(PLAYER);
    reversed.units.reverse();
    let orders = troubled.decide(reversed).unwrap();
    assert!(!orders.is_empty() && orders == spared.decide(arena.observe(PLAYER)).unwrap());
    let mut resumed = Opponent::resume(&troubled.save()).unwrap();
    assert!(resumed.decide(arena.observe(PLAYER)).unwrap_err().to_string().contains("tick 0 is not after"));
}

#[test]
fn mutated_starts_and_observations_never_panic() {
    let mut setup = skirmish(1);
    (setup.game, setup.fog) = (3, Some(false));
    let mut arena = Arena::new(&setup).unwrap();
    for (kind, owner, x) in
        [("control_centre", Some(PLAYER), 12.0), ("worker", Some(PLAYER), 12.0), ("minerals", None, 20.0)]
    {
        arena.place(kind, owner, fieldcraft_raster::Point::new(x, 5.0), 1).unwrap();
    }
    let start = serde_json::to_string(&arena.start(PLAYER)).unwrap();
    let seen = serde_json::to_string(&arena.observe(PLAYER)).unwrap();
    let decide = |start: &str, seen: &str| {
        opponent(serde_json::from_str(start).ok()?)?.decide(serde_json::from_str(seen).ok()?).ok()
    };
    let both = |seed| [decide(&mutated(&start, seed), &seen), decide(&start, &mutated(&seen, seed))];
    assert!((0..150).flat_map(both).flatten().count() > 50);
}
