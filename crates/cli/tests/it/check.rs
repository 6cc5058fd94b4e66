//! `fieldcraft check` and `fieldcraft schema`.

use serde_json::{Value, json};

use crate::fieldcraft;

const RULES: &str = r#"{"$schema": "rules.schema.json", "resources": ["gold", "mana"], "classes": ["horse"], "kinds": [
  {"name": "hall", "hit_points": 500, "depot": true},
  {"name": "serf", "hit_points": 9, "speed": 0.3, "cost": [9], "build_time": 20, "made_by": [0], "gathering": {"load": 5, "load_time": 20}},
  {"name": "mine", "hit_points": 1, "deposit": {"resource": 0, "slots": 9}},
  {"name": "yard", "hit_points": 99, "cost": [30], "build_time": 50, "made_by": [1]},
  {"name": "pike", "hit_points": 40, "speed": 0.3, "cost": [20], "build_time": 30, "made_by": [3],
   "weapon": {"damage": [4], "cooldown": 9, "bonuses": [{"against": 0, "times": 6}]}},
  {"name": "rider", "hit_points": 60, "speed": 0.5, "cost": [20], "build_time": 30, "made_by": [3], "classes": [0],
   "weapon": {"damage": [4], "cooldown": 9}},
  {"name": "wizard", "hit_points": 9, "speed": 0.3, "cost": [0, 5], "made_by": [3], "weapon": {"damage": [1], "cooldown": 9, "range": 6}},
  {"name": "hen", "hit_points": 9, "made_by": [1], "needs": [8]},
  {"name": "egg", "hit_points": 9, "made_by": [1], "needs": [7]},
  {"name": "statue", "hit_points": 9, "cost": [500], "made_by": [1]}
]}"#;

fn check(rules: &str, flags: &[&str]) -> std::process::Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, rules).unwrap();
    fieldcraft().arg("check").arg(file.path()).args(flags).output().unwrap()
}

#[test]
fn it_tells_roles_ways_counters_and_what_is_never_made() {
    let review: Value = serde_json::from_slice(&check(RULES, &["--json"]).stdout).unwrap();
    let kind =
        |name: &str| review["kinds"].as_array().unwrap().iter().find(|kind| kind["name"] == name).unwrap();
    assert_eq!(
        (&kind("serf")["roles"], &kind("wizard")["roles"]),
        (&json!(["worker", "maker"]), &json!(["ranged"]))
    );
    assert_eq!((&kind("pike")["after"], &kind("pike")["never"]), (&json!(["yard"]), &Value::Null));
    let beats =
        |one: &str, other: &str| kind(one)["beats"].as_array().unwrap().iter().any(|it| it[0] == other);
    assert!(beats("pike", "rider") && !beats("rider", "pike"));
    for (name, cause) in [("wizard", "costs mana"), ("hen", "needs egg"), ("statue", "nothing needs it")] {
        assert!(kind(name)["never"].as_str().unwrap().contains(cause), "{}", kind(name));
    }
    assert_eq!(review["warnings"], json!(["Nothing brings in mana."]));
    assert!(review["build_order"]["steps"].as_array().unwrap().iter().any(|step| step["make"] == "yard"));
}

#[test]
fn the_start_is_heeded_and_a_slip_in_it_is_named() {
    let report =
        String::from_utf8(check(RULES, &["--have", "hall,serf=2,egg", "--stock", "0,50"]).stdout).unwrap();
    assert!(
        !report.contains("needs egg") && !report.contains("costs mana") && report.contains("Tech tree"),
        "{report}"
    );
    let refusal = check(RULES, &["--have", "hal"]);
    assert!(
        refusal.status.code() == Some(2) && String::from_utf8_lossy(&refusal.stderr).contains("\"hall\"")
    );
}

#[test]
fn a_schema_is_printed() {
    let printed = fieldcraft().args(["schema", "doctrine"]).output().unwrap().stdout;
    assert_eq!(
        serde_json::from_slice::<Value>(&printed).unwrap()["properties"]["massing"]["type"],
        "boolean"
    );
}
