use std::net::SocketAddr;

use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use crate::{exchange, post, serve};

fn packet(table: &str, call: &Value) -> Vec<u8> {
    packet_with(json!({"table": table, "call": call}), &[])
}

pub fn packet_with(body: Value, file: &[u8]) -> Vec<u8> {
    let blobs = if file.is_empty() { json!([]) } else { json!([["file", file.len()]]) };
    let json = json!({"body": body, "blobs": blobs}).to_string();
    [&(json.len() as u32).to_le_bytes(), json.as_bytes(), file].concat()
}

pub fn ask(address: SocketAddr, table: &str, call: Value) -> Value {
    ask_for_planes(address, table, call).0
}

pub fn ask_for_planes(address: SocketAddr, table: &str, call: Value) -> (Value, Vec<Vec<u8>>) {
    send(address, &packet(table, &call))
}

pub fn send(address: SocketAddr, packet: &[u8]) -> (Value, Vec<Vec<u8>>) {
    let (status, answer) = exchange(address, &post(packet));
    assert_eq!(status, 200);
    let (length, rest) = answer.split_first_chunk().unwrap();
    let (json, mut rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
    let mut envelope: Value = serde_json::from_slice(json).unwrap();
    let blobs: Vec<(String, usize)> = serde_json::from_value(envelope["blobs"].take()).unwrap();
    let planes = blobs.iter().map(|&(_, length)| rest.split_off(..length).unwrap().to_vec()).collect();
    (envelope["body"].take(), planes)
}

pub fn started() -> SocketAddr {
    let address = serve();
    ask(address, "a", json!({"name": "start"}));
    address
}

pub fn wall() -> Value {
    json!({"name": "paint", "points": [[64, 0], [64, 79]], "radius": 1, "kind": "wall", "continues": false})
}

fn scenario(name: &str) -> Value {
    let group = json!({"name": "a", "units": 3, "task": "seize", "at": [14, 40], "objective": [84, 40], "axis": [[60, 13]], "in_position_at": 300});
    json!({"name": name, "orders": {"version": 1, "groups": [group]}, "forces": {"enemies": [{"at": [84, 40], "units": 2}], "kind": "marine"}})
}

#[test]
fn no_call_reads_a_file_that_was_not_uploaded() {
    let address = started();
    let on_disk = concat!(env!("CARGO_MANIFEST_DIR"), "/../formats/tests/samples/");
    let mut against_a_file = scenario("begin");
    against_a_file["forces"]["opponent"] =
        json!(concat!(env!("CARGO_MANIFEST_DIR"), "/../command/doctrines/bold.toml"));
    let profile = concat!(env!("CARGO_MANIFEST_DIR"), "/../terrain/profiles/infantry.toml");
    let cases = [
        (
            json!({"name": "open", "file": format!("{on_disk}rooms.map"), "options": {}}),
            "not among the files",
        ),
        (
            json!({"name": "open", "file": "river", "options": {"obstacles": [format!("{on_disk}sketch.geojson")]}}),
            "not among the files",
        ),
        (json!({"name": "settings", "profile": profile, "method": "default"}), "no profile"),
        (against_a_file, "neither"),
    ];
    for (call, cause) in cases {
        let answer = ask(address, "a", call);
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(cause)), "{answer}");
    }
    assert_eq!(ask(address, "a", json!({"name": "terrain"}))["name"], "three-passes");
}

#[test]
fn each_page_paints_on_its_own_map() {
    let address = started();
    ask(address, "b", json!({"name": "start"}));
    assert_eq!(ask(address, "a", wall())["analysis"]["components"], 2);
    assert_eq!(ask(address, "b", json!({"name": "terrain"}))["analysis"]["components"], 1);
    assert!(ask(address, "c", wall())["error"].is_string());
}

#[test]
fn the_windows_sent_after_strokes_add_up_to_the_whole_map() {
    let address = started();
    let (mut shown, mut planes) = ask_for_planes(address, "a", json!({"name": "terrain"}));
    let mut random = Pcg64::seed_from_u64(3);
    let mut below = |end: u32| random.next_u32() % end;
    let (width, height, strokes, mut samples_sent) = (128, 80, 60, 0);
    for kind in ["wall", "ground", "swamp"].into_iter().cycle().take(strokes) {
        let mut stroke = wall();
        let (x, y) = (below(128), below(80));
        stroke["points"] = json!([[x, y], [(x + below(9)).min(127), y.saturating_sub(below(9))]]);
        (stroke["kind"], stroke["since"]) = (json!(kind), shown["revision"].take());
        let (patch, parts) = ask_for_planes(address, "a", stroke);
        let [left, top, columns, rows]: [usize; 4] = serde_json::from_value(patch["window"].clone()).unwrap();
        samples_sent += columns * rows;
        for (plane, part) in planes.iter_mut().zip(parts) {
            let bytes = plane.len() / (width * height);
            for (y, row) in (top..).zip(part.chunks((columns * bytes).max(1))) {
                plane[(y * width + left) * bytes..][..row.len()].copy_from_slice(row);
            }
        }
        let whole;
        (shown, whole) = ask_for_planes(address, "a", json!({"name": "terrain"}));
        assert!(planes == whole, "after {}", patch["revision"]);
    }
    assert!(samples_sent < strokes * width * height / 4, "{samples_sent}");

    let mut behind = wall();
    behind["since"] = json!(1);
    assert!(ask(address, "a", behind)["window"].is_null());
}

/// A panic would drop the connection, which `exchange` reports.
#[test]
fn mutated_requests_are_all_answered() {
    let address = started();
    let study = json!({
        "name": "study", "from": [14, 40], "to": [84, 40], "enemies": [{"at": [64, 40], "sight": 12, "range": 8}], "units": 20, "range": 8,
        "personality": {"fire": 8}, "wants": {"route": true, "avenues": true, "cover": true},
    });
    let calls = [
        wall(),
        json!({"name": "undo"}),
        study,
        scenario("resolve"),
        scenario("begin"),
        json!({"name": "advance", "ticks": 5}),
    ];
    let odd_numbers =
        [json!(-1), json!(0), json!(0.5), json!(4_000_000_000_u32), json!(1e300), json!(-1e300)];
    let mut random = Pcg64::seed_from_u64(9);
    for call in calls.iter().cycle().take(240) {
        let mut request = post(&packet("a", call));
        let at = random.next_u32() as usize % request.len();
        request[at] = random.next_u32() as u8;
        exchange(address, &request);

        let mut call = call.clone();
        let mut numbers = numbers_in(&mut call);
        if let Some(index) = (random.next_u32() as usize).checked_rem(numbers.len()) {
            *numbers[index] = odd_numbers[random.next_u32() as usize % odd_numbers.len()].clone();
        }
        ask(address, "a", call);
    }
    assert_eq!(ask(address, "a", json!({"name": "terrain"}))["land"]["width"], 128);
}

pub fn numbers_in(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Number(_) => vec![value],
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers_in).collect(),
        _ => Vec::new(),
    }
}
