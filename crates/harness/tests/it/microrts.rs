//! The microRTS server, with these tests as the engine.

use std::io::{BufRead, BufReader, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use fieldcraft_game::{PlayerId, TeamId};
use fieldcraft_harness::microrts::{Ending, GameReport, News, Server};
use fieldcraft_harness::players::PlayerSpec;
use fieldcraft_harness::replay::Replay;

/// Two games on one connection: a draw after two turns, then a loss after one.
const GAMES: &str = include_str!("../../../microrts/tests/it/game.txt");

fn start_server() -> (SocketAddr, Receiver<News>) {
    let player = PlayerSpec::parse("fieldcraft").unwrap();
    let server = Server::bind("127.0.0.1:0", player).unwrap().recording(true);
    let (address, (sender, news)) = (server.address().unwrap(), mpsc::channel());
    thread::spawn(move || server.serve(|item| drop(sender.send(item))));
    (address, news)
}

/// Sends `bytes`, hangs up, and gives the lines that came back.
fn converse(address: SocketAddr, bytes: &[u8]) -> Vec<String> {
    let mut stream = TcpStream::connect(address).unwrap();
    // The server may hang up first.
    stream.write_all(bytes).and_then(|()| stream.shutdown(Shutdown::Write)).ok();
    BufReader::new(stream).lines().map_while(Result::ok).collect()
}

fn next_game(news: &Receiver<News>) -> GameReport {
    match news.recv().unwrap() {
        News::Game(report) => *report,
        other => panic!("{other:?}"),
    }
}

fn next_fault(news: &Receiver<News>) -> String {
    match news.recv().unwrap() {
        News::Fault(cause) => cause,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_request_gets_one_line_and_every_game_a_replay_with_its_journal() {
    let (address, news) = start_server();
    let lines = converse(address, GAMES.as_bytes());
    let shapes: String = lines.iter().map(|line| &line[..1]).collect();
    assert_eq!(shapes, "faaa[[aa[a");
    let (first, second) = (next_game(&news), next_game(&news));
    assert_eq!((first.ending, first.ticks, first.verdict()), (Ending::Draw, 1, "drew"));
    assert_eq!((second.ending, second.verdict()), (Ending::WonBy(PlayerId(1)), "lost"));
    assert_eq!(second.replay.unwrap().winner, Some(TeamId(1)));
    let replay = Replay::from_bytes(&first.replay.unwrap().to_bytes()).unwrap();
    assert_eq!(replay.frame(0, None).stocks, [[5], [7]]);
    assert!(!replay.sides[0].journal.is_empty());
}

#[test]
fn bad_input_names_its_line_and_the_next_game_is_served() {
    let (address, news) = start_server();
    let cases: [(&[u8], &str); 4] = [
        (b"budget 100 -1\nGET / HTTP/1.1\n", "line 2: expected budget"),
        (b"utt\n{\"unitTypes\": [\n", "line 2: bad rules"),
        (b"utt\n\xff\xfe\n", "line 2: stream did not contain valid UTF-8"),
        (&[b'x'; 5 << 20], "line 1: a line may be at most 4 MiB"),
    ];
    for (bytes, message) in cases {
        converse(address, bytes);
        let fault = next_fault(&news);
        assert!(fault.starts_with(message), "{fault}");
    }
    converse(address, GAMES.as_bytes());
    assert_eq!(next_game(&news).ending, Ending::Draw);
}

#[test]
fn a_dropped_connection_keeps_its_replay_and_a_silent_one_holds_nobody_up() {
    let (address, news) = start_server();
    let _silent = TcpStream::connect(address).unwrap();
    converse(address, &GAMES.as_bytes()[..GAMES.find("gameOver").unwrap()]);
    let report = next_game(&news);
    assert_eq!((report.ending, report.replay.unwrap().ticks), (Ending::BrokenOff, 1));
    assert_eq!(next_fault(&news), "line 10: the engine hung up in the middle of a game");
    converse(address, GAMES.as_bytes());
    assert_eq!(next_game(&news).ending, Ending::Draw);
}

#[test]
fn no_changed_number_brings_the_player_down() {
    let (address, news) = start_server();
    let numbers =
        GAMES.match_indices(": ").map(|(at, _)| at + 2).filter(|&at| GAMES.as_bytes()[at].is_ascii_digit());
    for (turn, at) in numbers.enumerate() {
        let end = at + GAMES[at..].find(|character: char| !character.is_ascii_digit()).unwrap();
        let text = format!("{}{}{}", &GAMES[..at], ["0", "1", "65535"][turn % 3], &GAMES[end..]);
        let answers = converse(address, text.as_bytes()).len();
        let was_refused = news.try_iter().filter(|item| matches!(item, News::Fault(_))).count() > 0;
        assert!(answers == 10 || was_refused, "{text}");
    }
}
