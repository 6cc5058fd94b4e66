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

fn named(first: &Value, list: &str, name: &str) -> usize {
    first["rules"][list].as_array().unwrap().iter().position(|it| it["name"] == name).unwrap()
}

fn own_of_kind(frame: &Value, kind: usize) -> Vec<&Value> {
    units_of(frame, 0).filter(|unit| unit["kind"] == kind).collect()
}

fn order(units: &[&Value], request: Value) -> Value {
    let units: Vec<&Value> = units.iter().map(|unit| &unit["id"]).collect();
    json!([{"to": "units", "units": units, "queued": false, "request": request}])
}

fn gap(unit: &Value, at: &Value) -> f64 {
    let [across, down] =
        [0, 1].map(|axis| unit["position"][axis].as_f64().unwrap() - at[axis].as_f64().unwrap());
    across.hypot(down)
}

fn play_on(address: SocketAddr, ticks: u32) -> Value {
    (0..ticks / 400).fold(Value::Null, |_, _| play(address, 400, json!([])))
}

#[test]
fn a_group_stays_on_what_it_has_seized() {
    let (address, first) = begin(5, "idle");
    let is_soldier = |unit: &&Value| {
        let kind = unit["kind"].as_u64().unwrap() as usize;
        first["rules"]["kinds"][kind]["speed"] != 0.0 && first["workers"][kind] == false
    };
    let units: Vec<&Value> = units_of(&first, 0).filter(is_soldier).map(|unit| &unit["id"]).collect();
    let objective = json!([70, 120]);
    let intent = json!({"task": "seize", "objective": objective, "axis": [], "purpose": ""});
    play(address, 0, json!([{"to": "hand", "units": units, "intent": intent}]));
    let later = play_on(address, 800);
    assert_eq!(later["groups"], json!([]));
    let near = units_of(&later, 0).filter(is_soldier).filter(|unit| gap(unit, &objective) < 10.0);
    assert_eq!(near.count(), units.len());
}

#[test]
fn an_economy_that_is_handed_over_saves_up_for_the_persons_order() {
    let (address, first) = begin(5, "idle");
    play(address, 0, json!([{"to": "economy", "is_handed": true}]));
    play_on(address, 2800);
    let upgrade = named(&first, "upgrades", "town_phase");
    let centre = own_of_kind(&first, named(&first, "kinds", "town_centre"));
    play(address, 0, order(&centre, json!({"do": "research", "upgrade": upgrade})));
    assert!(play_on(address, 1600)["researched"].as_array().unwrap().contains(&json!(upgrade)));
}

#[test]
fn a_garrison_comes_out_to_follow_an_order() {
    let (address, first) = begin(5, "idle");
    let (villager, centre) = (named(&first, "kinds", "villager"), named(&first, "kinds", "town_centre"));
    let (villagers, centre) = (own_of_kind(&first, villager), own_of_kind(&first, centre)[0]);
    let point =
        |at: &Value, target: &Value| json!({"do": "point", "at": at, "target": target, "fights": false});
    let inside = play(address, 200, order(&villagers, point(&centre["position"], &centre["id"])));
    assert!(own_of_kind(&inside, villager).iter().all(|unit| unit["inside"] == centre["id"]));
    let spot = json!([70, 120]);
    let outside = play(address, 400, order(&villagers, point(&spot, &Value::Null)));
    assert!(
        own_of_kind(&outside, villager).iter().all(|unit| gap(unit, &spot) < 5.0),
        "{}",
        outside["complaints"]
    );
}

#[test]
fn a_rally_point_passes_from_a_felled_tree_to_the_next() {
    let (address, first) = begin(5, "idle");
    let (villager, centre) = (named(&first, "kinds", "villager"), named(&first, "kinds", "town_centre"));
    let (villagers, centre) = (own_of_kind(&first, villager), own_of_kind(&first, centre));
    let trees = first["deposits"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["kind"] == named(&first, "kinds", "tree"));
    let home = &centre[0]["position"];
    let tree = trees.min_by(|a, b| gap(a, home).total_cmp(&gap(b, home))).unwrap();
    let point = json!({"do": "point", "at": tree["position"], "target": tree["id"], "fights": false});
    play(address, 0, order(&[&villagers[..], &centre].concat(), point));
    play_on(address, 1600);
    let left = ask(address, "a", json!({"name": "open_game"}))["deposits"].take();
    assert!(left.as_array().unwrap().iter().all(|it| it["id"] != tree["id"]));
    let later = play(address, 300, order(&centre, json!({"do": "train", "kind": villager})));
    let recruit = own_of_kind(&later, villager)[villagers.len()]["id"].to_string();
    assert!(later["desk"]["queues"][recruit]["errands"][0]["task"]["deposit"].is_number());
}
