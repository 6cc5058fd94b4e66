use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use fieldcraft_arena::wire::HostMessage;
use fieldcraft_arena::{Arena, Setup};
use fieldcraft_game::PlayerId;
use fieldcraft_harness::matches::{Match, MatchResult};
use fieldcraft_harness::net::{Event, Host, Pace, join};
use fieldcraft_harness::players::PlayerSpec;
use serde_json::{Value, json};

use crate::games::{mutated, players, skirmish};

const HELLO: &str = r#"{"type":"hello","protocol":1,"name":"raw"}"#;
const PATIENT: Pace = Pace::Lockstep(Duration::from_secs(600));

struct Hosted {
    address: SocketAddr,
    events: Receiver<Event>,
    thread: JoinHandle<(MatchResult, Match)>,
}

/// Hosts `setup` with player 0 remote.
fn host(setup: &Setup, opponent: PlayerSpec, pace: Pace) -> Hosted {
    let host = Host::bind("127.0.0.1:0", pace).unwrap();
    let address = host.address().unwrap();
    let mut game = Match::new(setup, &[PlayerSpec::remote(), opponent]).unwrap();
    let (sender, events) = mpsc::channel();
    let thread =
        thread::spawn(move || (host.serve(&mut game, None, |event| drop(sender.send(event))).unwrap(), game));
    Hosted { address, events, thread }
}

struct RawClient(BufReader<TcpStream>);

impl RawClient {
    fn seated(hosted: &Hosted) -> Self {
        let mut client = Self(BufReader::new(TcpStream::connect(hosted.address).unwrap()));
        client.say(HELLO);
        assert!(matches!(hosted.events.recv().unwrap(), Event::Joined(..)));
        client
    }

    /// The host may have hung up, which the tests learn from its events.
    fn say(&mut self, line: &str) {
        self.0.get_mut().write_all(format!("{line}\r\n").as_bytes()).ok();
    }

    fn hear(&mut self) -> HostMessage {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }
}

fn steps(tick: u32, list: &str) -> String {
    format!(r#"{{"type":"steps","tick":{tick},"steps":[{list}]}}"#)
}

#[test]
fn a_lockstep_game_equals_a_local_one_whoever_else_knocks() {
    let mut setup = skirmish(3);
    setup.cover = true;
    let specs = players(&["fieldcraft", "rush"]);
    let hosted = host(&setup, specs[1].clone(), PATIENT);
    let _silent: Vec<TcpStream> = (0..70).map(|_| TcpStream::connect(hosted.address).unwrap()).collect();
    let mut stranger = RawClient(BufReader::new(TcpStream::connect(hosted.address).unwrap()));
    stranger.say(&HELLO.replace('1', "9"));
    assert!(matches!(stranger.hear(), HostMessage::Error { message } if message.contains("protocol 1")));
    let ending = join(hosted.address, &specs[0]).unwrap();
    let local = Match::new(&setup, &specs).unwrap().run();
    assert_eq!((ending.winner, ending.ticks), (local.winner, local.ticks));
    assert_eq!(hosted.thread.join().unwrap().0, local);
}

#[test]
fn a_bad_client_harms_only_itself() {
    let stop = r#"{"unit":0,"action":{"do":"stop"}}"#;
    let faults = [
        ("rubbish".to_owned(), "bad message"),
        ("[".repeat(100_000), "bad message"),
        (HELLO.into(), "steps were due"),
        (vec![steps(0, ""); 10_000].join("\n"), "tick 1 were due"),
        (steps(0, &[stop; 1000].join(",")), "over the limit"),
        (" ".repeat(17 << 20), "over 16777216 bytes"),
    ];
    let rush = players(&["rush"]).remove(0);
    let expected = Match::new(&skirmish(1), &[PlayerSpec::remote(), rush.clone()]).unwrap().run();
    for (fault, cause) in faults {
        let hosted = host(&skirmish(1), PlayerSpec::remote(), PATIENT);
        let mut bad = RawClient::seated(&hosted);
        let bad = thread::spawn(move || (bad.say(&fault), bad));
        assert_eq!(join(hosted.address, &rush).unwrap().dropped, [PlayerId(0)]);
        assert_eq!(hosted.thread.join().unwrap().0.state_hash, expected.state_hash);
        let dropped = hosted.events.iter().last().unwrap();
        assert!(
            matches!(&dropped, Event::Dropped(PlayerId(0), _, text) if text.contains(cause)),
            "{dropped}"
        );
        bad.join().unwrap();
    }
}

#[test]
fn a_client_that_stalls_or_leaves_is_dropped() {
    let rush = players(&["rush"]).remove(0);
    let hosted = host(&skirmish(1), rush.clone(), Pace::Lockstep(Duration::from_millis(1)));
    let mut staller = RawClient::seated(&hosted);
    let last = [staller.hear(), staller.hear(), staller.hear()];
    assert!(
        matches!(&last[2], HostMessage::Error { message } if message.contains("behind")),
        "{:?}",
        last[2]
    );
    let stalled = hosted.thread.join().unwrap().0;

    let hosted = host(&skirmish(1), rush, PATIENT);
    drop(RawClient::seated(&hosted));
    let left = hosted.thread.join().unwrap().0;
    assert_eq!(left.state_hash, stalled.state_hash);
    assert!(stalled.dropped[0].cause.contains("behind") && left.dropped[0].player == PlayerId(0));
    assert!(left.to_string().contains("player 0 was dropped at tick 0"), "{left}");
    assert!(stalled.conquest);
}

#[test]
fn real_time_waits_for_nobody_and_a_slow_client_misses_no_ground() {
    let mut setup = skirmish(1);
    (setup.fog, setup.time_limit) = (Some(true), Some(600));
    let hosted = host(&setup, players(&["idle"]).remove(0), Pace::RealTime(Duration::from_millis(2)));
    let mut client = RawClient::seated(&hosted);
    let HostMessage::Start { start, .. } = client.hear() else { panic!("no start") };
    let mut known = start.ground;
    let mut ticks = Vec::new();
    while let HostMessage::Observation { observation, .. } = client.hear() {
        assert!(
            observation.units.iter().all(|unit| unit.owner == Some(PlayerId(0))),
            "the enemy is in the fog"
        );
        observation.revealed.iter().for_each(|&(cell, ground)| known[cell] = ground);
        client.say(&steps(observation.tick, r#"{"unit":0,"action":{"do":"move","to":[10,2]}}"#));
        ticks.push(observation.tick);
        if ticks.len() == 1 {
            // The next observation goes unanswered while the scout walks.
            thread::sleep(Duration::from_millis(200));
        }
    }
    let (result, game) = hosted.thread.join().unwrap();
    assert!(result.ticks == 600 && ticks.len() < 600);
    assert!(known == game.arena().start(PlayerId(0)).ground);
}

#[test]
fn mutated_answers_never_stop_the_host() {
    let list = r#"{"unit":0,"action":{"do":"move","to":[9.5,3]}},{"unit":3,"action":{"do":"attack","target":1}},
        {"unit":6,"action":{"do":"produce","kind":5,"at":[8,9]}},{"unit":9,"action":{"do":"switch_mode","mode":0}}"#;
    let mut setup = skirmish(1);
    setup.time_limit = Some(1);
    for seed in 0..80 {
        let hosted = host(&setup, players(&["idle"]).remove(0), PATIENT);
        let mut client = RawClient::seated(&hosted);
        client.say(&mutated(&steps(0, list).replace('\n', ""), seed));
        assert_eq!(hosted.thread.join().unwrap().0.ticks, 1);
    }
}

/// Gives every object in `value` a field from some later release.
fn extend(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(extend),
        Value::Object(fields) => {
            fields.values_mut().for_each(extend);
            fields.insert("added_later".into(), json!({"weight": [1, 2]}));
        }
        _ => {}
    }
}

#[test]
fn a_client_plays_the_same_whatever_fields_a_later_host_adds() {
    let mut game = Match::new(&Setup::new(3, 1), &players(&["rush", "rush"])).unwrap();
    (0..40).for_each(|_| game.step());
    let arena: &Arena = game.arena();
    let mut start = json!(arena.start(PlayerId(0)));
    start["rules"]["classes"] = json!(["any"]);
    start["rules"]["kinds"][1]["requires"] = json!([{"any": [{"count": {"class": 0, "count": 0}}]}]);
    let refusal = json!({"step": {"unit": 0, "action": {"do": "stop"}}, "reason": "a_later_reason"});
    let answer_to = |change: fn(&mut Value), refused: Value| {
        let mut messages = json!([
            {"type": "start", "protocol": 1, "ticks_per_second": null, "start": start},
            {"type": "observation", "observation": arena.observe(PlayerId(0)), "refused": refused},
            {"type": "end", "winner": null, "ticks": 41, "scores": [0, 0]},
        ]);
        change(&mut messages);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let client = thread::spawn(move || join(address, &players(&["fieldcraft"])[0]));
        let mut stream = listener.accept().unwrap().0;
        messages.as_array().unwrap().iter().for_each(|message| {
            stream.write_all(format!("{message}\n").as_bytes()).unwrap();
        });
        assert_eq!(client.join().unwrap().unwrap().ticks, 41);
        BufReader::new(stream).lines().nth(1).unwrap().unwrap()
    };
    let plain = answer_to(|_| {}, json!([]));
    assert!(plain.contains(r#""unit""#), "{plain}");
    assert_eq!(answer_to(extend, json!([refusal])), plain);
}
