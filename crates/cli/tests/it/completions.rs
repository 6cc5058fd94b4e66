use crate::fieldcraft;

#[test]
fn the_bash_script_completes_the_commands() {
    let run = fieldcraft().args(["completions", "bash"]).assert().success();
    let script = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(script.contains("fieldcraft,completions"), "{script}");
}
