use assert_cmd::assert::Assert;
use serde_json::Value;

use crate::fieldcraft;

const PROTOSS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../benchmarks/build-orders/protoss.json");

fn run(rules: &str, flags: &str) -> Assert {
    fieldcraft().args(["build-order", rules]).args(flags.split(' ')).assert()
}

fn stdout(assert: &Assert) -> String {
    String::from_utf8(assert.get_output().stdout.clone()).unwrap()
}

#[test]
fn an_order_is_printed_as_json_and_for_a_player() {
    let flags = "--have Nexus=1,probe=4.0 --stock 50,0 --goal Zealot=4 --budget 200000";
    let order: Value =
        serde_json::from_str(&stdout(&run(PROTOSS, &format!("{flags} --json")).success())).unwrap();
    let first = &order["steps"][0];
    assert_eq!(
        (&order["makespan"], &first["make"], &first["end"]),
        (&3917.into(), &"Probe".into(), &300.into())
    );
    let text = stdout(&run(PROTOSS, flags).success());
    assert!(
        text.contains("  0:00     4  Probe") && text.ends_with("Finished at 2:43, tick 3917.\n"),
        "{text}"
    );
}

#[test]
fn the_exit_status_tells_no_from_not_yet_and_from_bad_input() {
    for (flags, status, message) in [
        ("--have Pylon --goal Zealot", 1, "nothing that the player has leads to Zealot"),
        ("--have Nexus,Probe=4 --goal Carrier=4 --budget 1", 3, "no order was found"),
        ("--have Nexus --goal Zelot", 2, "the nearest is \"Zealot\""),
        ("--have Nexus,nexus --goal Zealot", 2, "names nexus twice"),
        ("--have Nexus --stock 1,2,3 --goal Probe", 2, "3 amounts for 2 resources"),
    ] {
        let output = run(PROTOSS, flags).code(status).get_output().clone();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(message), "{flags}: {said}");
    }
}

#[test]
fn rules_in_toml_are_read_and_their_names_stay_text_in_the_chart() {
    let folder = tempfile::tempdir().unwrap();
    let (rules, chart) = (folder.path().join("rules.toml"), folder.path().join("order.svg"));
    let toml = "\u{feff}resources = ['gold']\r\n[[kinds]]\r\nname = 'camp'\r\nincome = [1]\r\n\
        [[kinds]]\r\nname = '<b>'\r\ncost = [30.0]\r\nbuild_time = 20\r\nmade_by = [0]\r\n";
    std::fs::write(&rules, toml).unwrap();
    let mut command = fieldcraft();
    command
        .arg("build-order")
        .arg(&rules)
        .args(["--have", "camp", "--goal", "<b>=2", "--budget", "999", "--output"]);
    assert!(stdout(&command.arg(&chart).assert().success()).ends_with("Finished at tick 80.\n"));
    assert!(std::fs::read_to_string(chart).unwrap().contains(">&lt;b&gt;</text>"));
}

#[test]
fn an_order_written_as_pddl_passes_validate() {
    let scratch = tempfile::tempdir().unwrap();
    let write = |folder: &std::path::Path| {
        let flags = "--have Nexus,Probe=4 --stock 50 --goal Zealot=4 --budget 200000 --pddl".split(' ');
        fieldcraft().args(["build-order", PROTOSS]).args(flags).arg(folder).assert()
    };
    let folder = scratch.path().join("order");
    write(&folder).success();
    let files = ["domain.pddl", "problem.pddl", "order.plan"].map(|name| folder.join(name));
    let verdict = stdout(&fieldcraft().arg("validate").args(&files).assert().success());
    assert!(verdict.contains("makespan 3917."), "{verdict}");
    write(&files[0]).code(2);
    write(&folder.join("no/such")).code(2);
}
