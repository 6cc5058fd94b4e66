use std::net::SocketAddr;

use serde_json::{Value, json};

use crate::calls::{ask, ask_for_planes, numbers_in, packet_with, send, started};

fn begin(game: u8, opponent: &str) -> (SocketAddr, Value) {
    let address = started();
    let lineup = json!({"name": "new_game", "game": game, "seed": 1, "opponents": [opponent], "army": 0, "is_on_open_map": false});
    (address, ask(address, "a", lineup))
}

fn play(address: SocketAddr, ticks: u32, commands: Value) -> Value {
    ask(address, "a", json!({"name": "play", "ticks": ticks, "commands": commands}))
}

fn open(address: SocketAddr, file: &[u8]) -> Value {
    send(address, &packet_with(json!({"table": "a", "call": {"name": "open_game"}}), file)).0
}

fn units_of(frame: &Value, owner: usize) -> impl Iterator<Item = &Value> {
    frame["units"].as_array().unwrap().iter().filter(move |unit| unit["owner"] == owner)
}

#[test]
fn a_saved_game_plays_on_as_the_first_does_and_the_fog_hides_the_enemy() {
    for game in [3, 5] {
        let (address, first) = begin(game, "hard");
        assert_eq!(units_of(&first, 1).count(), 0);
        assert!(ask(address, "a", json!({"name": "game_replay"}))["error"].is_string());
        play(address, 150, json!([{"to": "economy", "is_handed": true}]));
        let file = ask_for_planes(address, "a", json!({"name": "save_game"})).1.remove(0);
        let original = play(address, 300, json!([]));
        assert!(units_of(&original, 0).count() > units_of(&first, 0).count(), "{game}");
        assert_eq!(open(address, &file)["tick"], 150);
        let resumed = play(address, 300, json!([]));
        assert_eq!((&resumed["units"], &resumed["stock"]), (&original["units"], &original["stock"]));
    }
}

#[test]
fn the_sample_of_a_saved_game_opens_with_its_queue_and_its_group() {
    let address = started();
    let opened = open(address, include_bytes!("../samples/version-2.game"));
    assert_eq!(opened["groups"][0]["purpose"], "guard the way in", "{}", opened["error"]);
    let later = play(address, 400, json!([]));
    assert!(
        units_of(&later, 0).count() > units_of(&opened, 0).count() && later["groups"] == opened["groups"]
    );
}

/// A panic would drop the connection, which is reported.
#[test]
fn commands_with_odd_numbers_are_all_answered() {
    let (address, first) = begin(5, "idle");
    let units: Vec<&Value> = units_of(&first, 0).map(|unit| &unit["id"]).collect();
    let requests = [
        json!({"do": "point", "at": [50, 140], "target": 3, "fights": false}),
        json!({"do": "build", "kind": 11, "site": [50, 140]}),
        json!({"do": "train", "kind": 0}),
        json!({"do": "research", "upgrade": 0}),
        json!({"do": "cancel", "index": 0}),
        json!({"do": "mode", "mode": 0}),
    ];
    let intent = json!({"task": "hold", "objective": [60, 120], "axis": [[55, 130]], "purpose": ""});
    for (part, template) in requests.into_iter().map(|it| ("request", it)).chain([("intent", intent)]) {
        for odd in [json!(-1), json!(0), json!(191.4), json!(4_000_000_000_u32), json!(1e300)] {
            for index in 0..numbers_in(&mut template.clone()).len() {
                let mut content = template.clone();
                *numbers_in(&mut content)[index] = odd.clone();
                let to = if part == "intent" { "hand" } else { "units" };
                play(address, 3, json!([{"to": to, "units": units, "queued": false, part: content}]));
            }
        }
    }
    assert!(play(address, 1, json!([]))["tick"].as_u64().unwrap() > 100);
}
