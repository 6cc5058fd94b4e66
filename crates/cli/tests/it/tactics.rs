use serde_json::Value;

use crate::fieldcraft;

const MISSION: &str = "three-passes --from 14,40 --to 112,40";

fn run(line: &str) -> assert_cmd::assert::Assert {
    fieldcraft().current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).args(line.split(' ')).assert()
}

fn json(line: &str) -> Value {
    serde_json::from_slice(&run(&format!("{line} --json")).success().get_output().stdout).unwrap()
}

#[test]
fn the_brief_stages_every_unit_at_one_time_on_three_avenues() {
    let brief = json(&format!("brief {MISSION} --units 30"));
    assert_eq!(brief["avenues"].as_array().unwrap().len(), 3);
    let groups = brief["attack"]["groups"].as_array().unwrap();
    assert_eq!(groups.iter().map(|group| group["units"].as_u64().unwrap()).sum::<u64>(), 30);
    assert!(groups.iter().all(|group| group["arrive"] == brief["attack"]["time"]));
}

#[test]
fn no_way_and_a_point_off_the_map_have_their_own_exit_status() {
    run(&format!("brief {MISSION} --echelon battalion")).code(1);
    run("brief three-passes --from 14,40 --to 500,40").code(2);
}

#[test]
fn a_held_pass_sets_off_the_contingency() {
    let orders = json("orders three-passes docs/examples/orders.toml --enemy 74,13");
    assert_eq!(orders["groups"][0]["contingency"], 0);
}

#[test]
fn the_coach_finds_the_funnel() {
    assert_eq!(
        json("coach the-funnel docs/examples/attempt.toml")["findings"][0]["fault"],
        "exit_into_funnel"
    );
}
