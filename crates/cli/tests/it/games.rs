//! `play`, `explain`, `tournament`, `host`, `join` and `rules`.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
#[cfg(unix)]
use std::{io::Write, net::TcpStream};

use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_fieldcraft");

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.current_dir(folder).args(line.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn stdout(folder: &Path, line: &str) -> String {
    let output = command(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json_of(folder: &Path, line: &str) -> Value {
    serde_json::from_str(&stdout(folder, &format!("{line} --json"))).unwrap()
}

/// The running host, and its port.
fn host(folder: &Path, flags: &str) -> (Child, String) {
    listening(command(folder, &format!("host --port 0 --wait 300 --patience 300 --json {flags}")))
}

fn listening(mut server: Command) -> (Child, String) {
    let mut host = server.spawn().unwrap();
    let mut line = String::new();
    BufReader::new(host.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
    (host, line.trim().strip_prefix("listening on 127.0.0.1:").unwrap().to_owned())
}

fn result_of(host: Child) -> Value {
    serde_json::from_slice(&host.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn game_5_and_generated_games_play_the_same_from_their_printed_rules() {
    let folder = &tempfile::tempdir().unwrap();
    let play =
        |game: &str| json_of(folder.path(), &format!("play {game} --ticks 30 --player idle --player idle"));
    let results = ["--game 5", "--rules-seed 3", "--game 5 --rules-seed 4"].map(|game| {
        std::fs::write(folder.path().join("mine.toml"), stdout(folder.path(), &format!("rules {game}")))
            .unwrap();
        let result = play(game);
        assert_eq!(result, play("--game 5 --rules mine.toml"));
        result
    });
    assert!(results[0] != results[1] && results[1] != results[2]);
}

#[test]
fn a_game_is_repeatable_and_its_replay_is_explained() {
    let folder = &tempfile::tempdir().unwrap();
    let line = "play --game 3 --seed 7 --ticks 300 --player fieldcraft --player rush";
    let result = json_of(folder.path(), &format!("{line} --replay game.replay"));
    assert_eq!(result, json_of(folder.path(), line));
    assert_eq!(
        (&result["players"], &result["illegal_orders"]),
        (&json!(["fieldcraft", "rush"]), &json!([0, 0]))
    );
    let told = stdout(folder.path(), "explain game.replay --tick 200 --player 0");
    assert!(["Wants: ", "Plan, with", "because"].iter().all(|part| told.contains(part)), "{told}");
    assert_eq!(json_of(folder.path(), "explain game.replay --unit 3")["unit"]["kind"], "worker");
}

#[test]
fn a_replay_is_a_map_of_the_ground_that_it_was_played_on() {
    let folder = &tempfile::tempdir().unwrap();
    stdout(folder.path(), "play --game 1 --map three-passes --ticks 5 --player idle --replay game.replay");
    let chokepoints = |map: &str| json_of(folder.path(), &format!("analyze {map}"))["chokepoints"].clone();
    assert_eq!(chokepoints("game.replay"), chokepoints("three-passes"));
    assert!(
        !command(folder.path(), "analyze game.replay --output game.replay")
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn games_take_any_map_and_edited_rules() {
    let folder = &tempfile::tempdir().unwrap();
    let line = "play --game 1 --map three-passes --ticks 400 --player fieldcraft";
    let result = json_of(folder.path(), line);
    assert!((1..=result["bound"].as_u64().unwrap()).contains(&result["scores"][0].as_u64().unwrap()));

    let rules =
        stdout(folder.path(), "rules").replace("marine = 50, tank = 20", "marine = 3").replace('\n', "\r\n");
    std::fs::write(folder.path().join("mine.toml"), format!("\u{feff}{rules}")).unwrap();
    let result = json_of(folder.path(), "play --game 4 --rules mine.toml --player rush --player rush");
    assert!(result["scores"].as_array().unwrap().contains(&json!(3)), "{result}");
}

#[test]
fn mistakes_exit_with_2_and_name_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    for (line, cause) in [
        ("play --game 6 --player rush --player rush", "the games are 1 to 5"),
        ("play --game 3 --rules-seed 1 --player rush --player rush", "needs game 5"),
        ("play --game 2 --player rush", "needs 2 players"),
        ("play --game 1 --player rsuh", "rush, boom, turtle"),
        ("play --game 1 --player rush --replay no/such.replay", "cannot write"),
        ("play --game 2 --player rush --player rush --teams 0", "one team for each"),
        ("play --game 1 --player rush --rules notes.txt", "notes.txt"),
        ("tournament --game 1 --player rush --results notes.txt", "left alone"),
        ("explain notes.txt", "not a sound replay"),
    ] {
        let output = command(folder.path(), line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{line}: {message}");
    }
}

#[test]
fn a_killed_tournament_goes_on_from_its_finished_games() {
    let folder = tempfile::tempdir().unwrap();
    let line = "tournament --game 4 --games 12 --ticks 250 --threads 1 --player rush --player kite --json";
    let files = || folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut killed = command(folder.path(), line).spawn().unwrap();
    while !files().any(|file| std::fs::read_to_string(file).unwrap().matches('\n').count() > 1) {
        assert!(killed.try_wait().unwrap().is_none(), "the tournament ended before it could be killed");
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    let resumed = command(folder.path(), line).output().unwrap();
    assert!(String::from_utf8_lossy(&resumed.stderr).contains("of 12 games were already played"));
    assert_eq!(files().count(), 0);
    assert_eq!(resumed.stdout, stdout(folder.path(), &line.replace("--threads 1", "--threads 2")).as_bytes());
}

#[test]
#[cfg(target_os = "linux")]
fn a_tournament_that_fails_keeps_its_finished_games() {
    let folder = tempfile::tempdir().unwrap();
    let line = "tournament --game 1 --games 2 --ticks 5 --player idle";
    let full_disk = std::fs::File::create("/dev/full").unwrap();
    let failed = command(folder.path(), line).stdout(full_disk).output().unwrap();
    assert!(
        failed.status.code() == Some(2) && String::from_utf8_lossy(&failed.stderr).contains("are kept in")
    );
    let resumed = command(folder.path(), line).output().unwrap();
    assert!(String::from_utf8_lossy(&resumed.stderr).contains("2 of 2 games were already played"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn another_build_plays_its_own_games_and_keeps_the_older_lines() {
    let folder = tempfile::tempdir().unwrap();
    let line = "tournament --game 1 --games 1 --ticks 5 --player idle --results games.jsonl";
    let kept = || std::fs::read_to_string(folder.path().join("games.jsonl")).unwrap();
    stdout(folder.path(), line);
    let before = kept();
    // The shell writes the copy, since a file that this process has open for writing cannot be run.
    let script = format!(r#"cp "$0" other && ./other {line} && echo >> other && ./other {line}"#);
    let ran = Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.path()).output().unwrap();
    assert!(ran.status.success() && kept().starts_with(&before));
    assert_eq!((before.lines().count(), kept().lines().count()), (2, 3));
}

#[cfg(unix)]
fn interrupt(mut child: Child, signal: &str) {
    let kill = format!("kill -s {signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), None, "it must end as the signal asks");
}

#[test]
#[cfg(unix)]
fn an_interrupted_host_writes_the_replay_so_far() {
    for signal in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let (host, port) = host(folder.path(), "--game 1 --replay game.replay");
        let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
        writeln!(stream, r#"{{"type":"hello","protocol":1,"name":"slow"}}"#).unwrap();
        (0..7).for_each(|tick| writeln!(stream, r#"{{"type":"steps","tick":{tick},"steps":[]}}"#).unwrap());
        let mut lines = BufReader::new(stream).lines().map(Result::unwrap);
        assert!(lines.nth(8).unwrap().contains(r#""tick":7"#));
        interrupt(host, signal);
        assert!(lines.next().unwrap().contains("the host was stopped"));
        assert_eq!(json_of(folder.path(), "explain game.replay")["tick"], 7);
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_microrts_server_writes_the_game_under_way() {
    let folder = tempfile::tempdir().unwrap();
    let (server, port) = listening(command(folder.path(), "microrts --port 0 --replays games"));
    let games = include_str!("../../../microrts/tests/it/game.txt");
    let mut stream = TcpStream::connect(format!("127.0.0.1:{port}")).unwrap();
    stream.write_all(&games.as_bytes()[..games.find("gameOver").unwrap()]).unwrap();
    let mut turns = BufReader::new(&stream).lines().map(Result::unwrap).filter(|line| line.starts_with('['));
    turns.nth(1).unwrap();
    interrupt(server, "INT");
    assert_eq!(json_of(folder.path(), "explain games/game-001.replay")["tick"], 1);
}

#[test]
fn a_hosted_game_equals_a_played_one() {
    let folder = &tempfile::tempdir().unwrap();
    let game = "--game 3 --ticks 200 --player rush";
    let (host, port) = host(folder.path(), game);
    assert_eq!(json_of(folder.path(), &format!("join --port {port}"))["player"], 1);
    assert_eq!(result_of(host), json_of(folder.path(), &format!("play {game} --player fieldcraft")));
}

#[test]
#[ignore = "needs Python"]
fn the_python_client_mines_and_fights() {
    let client = concat!(env!("CARGO_MANIFEST_DIR"), "/../../clients/python/arena_client.py");
    for game in ["--game 1 --ticks 400", "--game 4 --ticks 300 --player remote --player idle"] {
        let (host, port) = host(Path::new("."), game);
        assert!(Command::new("python3").args([client, "--port", &port]).status().unwrap().success());
        let result = result_of(host);
        assert!(result["scores"][0].as_u64() > Some(0) && result["illegal_orders"][0] == 0, "{result}");
    }
}
