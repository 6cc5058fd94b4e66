//! `fieldcraft zeroad` with shell scripts in place of the engine. `.ci/steps/zeroad.sh` plays on the real one.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use crate::fieldcraft;

/// An engine that says it is of `version`, and otherwise runs `script`. Anyone may write to its folder, since under
/// root it runs as another user.
fn engine(version: &str, script: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let (draft, program) = (folder.path().join("draft"), folder.path().join("engine"));
    let text = format!("#!/bin/sh\n[ \"$1\" = --version ] && exec echo Pyrogenesis {version}\n{script}\n");
    fs::write(&draft, text).unwrap();
    // A file that this process has had open for writing may be busy in another test's child.
    assert!(Command::new("cp").args([&draft, &program]).status().unwrap().success());
    for path in [folder.path(), &program] {
        fs::set_permissions(path, PermissionsExt::from_mode(0o777)).unwrap();
    }
    (folder, program)
}

fn complaint(arguments: &[&str]) -> String {
    let output = fieldcraft().arg("zeroad").args(arguments).assert().code(2).stdout("").get_output().clone();
    String::from_utf8(output.stderr).unwrap()
}

fn eventually<T>(what: &str, check: impl Fn() -> Option<T>) -> T {
    let attempt = |_| check().or_else(|| (std::thread::sleep(Duration::from_millis(20)), None).1);
    (0..3000).find_map(attempt).unwrap_or_else(|| panic!("gave up waiting for {what}"))
}

#[test]
fn a_missing_wrong_or_broken_engine_is_named() {
    assert!(complaint(&["--engine", "nowhere"]).contains("0 A.D. is not installed: nowhere is no file"));
    let (_folder, program) = engine("0.27.0", "");
    let said = complaint(&["--engine", program.to_str().unwrap()]);
    assert!(said.contains("0.0.26 is needed") && said.contains("Pyrogenesis 0.27.0"), "{said}");
    let (_folder, program) = engine("0.0.26", "echo ERROR: no data; exit 3");
    let said = complaint(&["--engine", program.to_str().unwrap()]);
    assert!(said.contains("did not start") && said.contains("ERROR: no data"), "{said}");
}

#[test]
fn a_bad_setup_is_refused_before_the_engine_is_looked_for() {
    for (flag, value, cause) in [
        ("--size", "100", "multiple of 64"),
        ("--difficulty", "6", "from 0 to 5"),
        ("--side", "2", "0 or 1"),
        ("--minutes", "0", "from 1 to"),
        ("--map", "../mainland", "not the name of a map"),
        ("--behaviour", "timid", "balanced"),
        ("--games", "0", "not in 1.."),
        ("--results", "games.jsonl", "--games"),
        ("--games=2", "--side=1", "cannot be used with"),
        ("--human", "--difficulty=1", "cannot be used with"),
        ("--replay", "no/such/folder/game.replay", "cannot write"),
    ] {
        let said = complaint(&["--engine", "nowhere", flag, value]);
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn a_person_needs_a_screen() {
    let mut command = fieldcraft();
    command.args(["zeroad", "--human"]).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let said = String::from_utf8(command.assert().code(2).get_output().stderr.clone()).unwrap();
    assert!(said.contains("needs a screen"), "{said}");
}

#[test]
fn the_engine_is_never_root_and_is_gone_however_we_end() {
    for signal in ["INT", "TERM", "KILL"] {
        // It is as hard to end as can be: stopped, and deaf to polite signals.
        let script = r#"trap '' HUP INT TERM; here=$(dirname "$0")
            echo "$$ $(id -u) $HOME" >"$here/note"; mv "$here/note" "$here/started"; kill -s STOP $$; exec sleep 120"#;
        let (folder, program) = engine("0.0.26", script);
        // A shell starts a background job deaf to Ctrl-C, and its children inherit that.
        let mut command = Command::new("env");
        command.args(cfg!(target_os = "linux").then_some("--default-signal=INT"));
        command.arg(env!("CARGO_BIN_EXE_fieldcraft"));
        let mut ours =
            command.args(["zeroad", "--engine"]).arg(&program).stderr(Stdio::null()).spawn().unwrap();
        let note = eventually("the start", || fs::read_to_string(folder.path().join("started")).ok());
        let [process, user, home] = note.trim_end().splitn(3, ' ').collect::<Vec<_>>()[..] else {
            panic!("{note}")
        };
        let kill = format!("kill -s {signal} {}", ours.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        ours.wait().unwrap();
        assert_ne!(user, "0");
        eventually("the end", || {
            let state = Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
            (matches!(state.trim_ascii(), [] | [b'Z', ..]) && !fs::exists(home).unwrap()).then_some(())
        });
    }
}
