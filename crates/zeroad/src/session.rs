//! Requests to a running engine, through its interface for reinforcement learning: one HTTP POST to a connection.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::catalogue::TICKS_PER_SECOND;
use crate::error::cannot;
use crate::process::{self, Process};
use crate::{Error, Setup, VERSION};

/// How long the engine may take over anything, such as making the largest map on a busy machine.
const TIMEOUT: Duration = Duration::from_secs(600);
const BUFFERED_BYTES: usize = 8 << 10;
const MAX_REPLY_BYTES: u64 = 256 << 20;
/// How long it takes to end once its window is closed.
const CLOSING_TIME: Duration = Duration::from_secs(20);
/// How often a silent engine is looked at, in case its window has been closed.
const PATIENCE: Duration = Duration::from_secs(1);
const TURN: Duration = Duration::from_millis((1000.0 / TICKS_PER_SECOND) as u64);
/// What the engine prints once its port is open.
const LISTENING: &str = "RL interface listening";
const REPLAY_FILES: [&str; 2] = ["commands.txt", "metadata.json"];

pub(crate) struct Session {
    process: Process,
    address: SocketAddr,
    /// In a window, when the next turn is due.
    next_turn: Option<Instant>,
}

impl Session {
    /// Starts the engine, and in it the game of `setup`.
    pub fn open(setup: &Setup) -> Result<Self, Error> {
        if setup.human && ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none()) {
            return Err(Error::Setup(
                "a person needs a screen, but neither DISPLAY nor WAYLAND_DISPLAY is set".into(),
            ));
        }
        let program = process::locate(setup.program.as_deref())?;
        // With no window the engine opens its port only once a game is under way. That one has cheats on, and serves
        // to learn what the map asks for.
        let autostart = format!("-autostart=random/{}", setup.map);
        let arguments = [
            "-quickstart",
            "-autostart-nonvisual",
            "-autostart-disable-replay",
            &autostart,
            "-autostart-size=128",
        ];
        let mut session = Self::boot(&program, &arguments, &setup.map)?;
        let civs: Vec<String> = session.evaluate(
            r#"Engine.ListDirectoryFiles("simulation/data/civs/", "*.json", false).map(it => it.match(/(\w+)\.json/)[1])"#,
        )?;
        if let Some(civ) = [&setup.civ, &setup.enemy_civ].into_iter().find(|civ| !civs.contains(civ)) {
            return Err(Error::Setup(format!(
                "{civ:?} is not one of the civilisations: {}",
                civs.join(", ")
            )));
        }
        let attributes = setup.attributes(&session.evaluate::<Value>("InitAttributes")?).to_string();
        if setup.human {
            drop(session);
            session = Self::boot(
                &program,
                &["-conf=windowed:true", "-conf=gui.splashscreen.enable:false"],
                &setup.map,
            )?;
            session.next_turn = Some(Instant::now());
        }
        session.post("/reset?saveReplay", &attributes)?;
        Ok(session)
    }

    fn boot(program: &Path, arguments: &[&str], map: &str) -> Result<Self, Error> {
        let free_port =
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|listener| listener.local_addr());
        let address = free_port.map_err(cannot("find a free port"))?;
        let arguments: Vec<String> =
            arguments.iter().map(|&it| it.into()).chain([format!("--rl-interface={address}")]).collect();
        let mut process = Process::start(program, &arguments)?;
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let (alive, log) = (process.is_alive(), process.log());
            if log.contains("ERROR") && log.contains(&format!("random/{map}.json")) {
                return Err(Error::Setup(format!("0 A.D. has no random map called {map:?}")));
            }
            if alive && log.contains(LISTENING) {
                return Ok(Self { process, address, next_turn: None });
            }
            if !alive || Instant::now() > deadline {
                return Err(process.failure("it did not start"));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// The last value of a script that is run inside the simulation.
    pub fn evaluate<T: DeserializeOwned>(&mut self, script: &str) -> Result<T, Error> {
        let reply = self.post("/evaluate", script)?;
        self.parse(&reply)
    }

    /// Plays one turn, with the `commands` of the engine's `player`.
    pub fn step<T: DeserializeOwned>(&mut self, player: usize, commands: &[Value]) -> Result<T, Error> {
        if let Some(due) = &mut self.next_turn {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            // A turn that came late is made up for, but a long hold-up does not make the game race.
            *due = (*due + TURN).max(Instant::now());
        }
        let lines: String = commands.iter().map(|command| format!("{player};{command}\n")).collect();
        let reply = self.post("/step", &lines)?;
        self.parse(&reply)
    }

    pub fn is_open(&mut self) -> bool {
        self.process.is_alive()
    }

    pub fn wait_until_closed(&mut self) {
        while self.is_open() && !self.process.end_if_shut_down() {
            self.process.wait_for_end(PATIENCE);
        }
    }

    /// Ends the game, and copies the engine's own record of it into `folder`.
    pub fn save_replay(mut self, folder: &Path) -> Result<(), Error> {
        // The engine writes the metadata only when the next game begins, so begin the quickest one to make.
        let settings = json!({"Size": 64, "Seed": 0, "CircularMap": true, "PlayerData": [{"Civ": "athen"}]});
        let next = json!({"mapType": "random", "map": "maps/random/mainland", "script": "mainland.js", "settings": settings});
        self.post("/reset", &next.to_string())?;
        let replays = self.process.home().join(".local/share/0ad/replays").join(VERSION);
        let games = std::fs::read_dir(replays).into_iter().flatten().flatten().map(|entry| entry.path());
        let Some(game) = games.filter(|game| REPLAY_FILES.iter().all(|name| game.join(name).is_file())).min()
        else {
            return Err(self.process.failure("it wrote no replay"));
        };
        let copy = |name: &&str| {
            let mut draft =
                tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
            io::copy(&mut std::fs::File::open(game.join(name))?, &mut draft)?;
            draft.persist(folder.join(name)).map(drop).map_err(io::Error::from)
        };
        let copied = std::fs::create_dir_all(folder).and_then(|()| REPLAY_FILES.iter().try_for_each(copy));
        copied.map_err(cannot(format!("write to {}", folder.display())))
    }

    fn parse<T: DeserializeOwned>(&mut self, body: &[u8]) -> Result<T, Error> {
        serde_json::from_slice(body)
            .map_err(|cause| self.process.failure(&format!("its answer is wrong: {cause}")))
    }

    /// The body of the reply.
    fn post(&mut self, path: &str, body: &str) -> Result<Vec<u8>, Error> {
        // Its port may be another's by now.
        let reply = if self.process.is_alive() {
            self.exchange(path, body)
        } else {
            Err(io::ErrorKind::BrokenPipe.into())
        };
        if self.next_turn.is_none() {
            self.process.set_running(false);
        } else if self.was_left(reply.as_deref().unwrap_or_default()) {
            return Err(Error::Left);
        }
        let mut reply =
            reply.map_err(|cause| self.process.failure(&format!("it does not answer: {cause}")))?;
        match reply.windows(4).position(|bytes| bytes == b"\r\n\r\n") {
            Some(end) if reply.starts_with(b"HTTP/1.1 200") => Ok(reply.split_off(end + 4)),
            _ => Err(self.process.failure(&format!("it gave no answer to {path}"))),
        }
    }

    /// Whether a `reply` is that of an engine which has no game any more, or is the silence of one that was closed.
    fn was_left(&mut self, reply: &[u8]) -> bool {
        reply.starts_with(b"HTTP/1.1 400")
            || reply.is_empty()
                && (self.process.end_if_shut_down() || self.process.wait_for_end(CLOSING_TIME))
    }

    /// A reply states no length, and ends when the engine closes the connection.
    fn exchange(&mut self, path: &str, body: &str) -> io::Result<Vec<u8>> {
        let mut stream = TcpStream::connect_timeout(&self.address, TIMEOUT)?;
        stream.set_read_timeout(Some(if self.next_turn.is_some() { PATIENCE } else { TIMEOUT }))?;
        stream.set_write_timeout(Some(TIMEOUT))?;
        let request = format!("POST {path} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        // The engine wakes to a request that is there already, as far as the socket's buffer surely holds it.
        let (early, late) = request.as_bytes().split_at(request.len().min(BUFFERED_BYTES));
        stream.write_all(early)?;
        self.process.set_running(true);
        stream.write_all(late)?;
        let mut reply = Vec::with_capacity(16 << 10);
        let (mut stream, deadline) = (stream.take(MAX_REPLY_BYTES), Instant::now() + TIMEOUT);
        while let Err(error) = stream.read_to_end(&mut reply) {
            if error.kind() != io::ErrorKind::WouldBlock
                || Instant::now() >= deadline
                || self.process.end_if_shut_down()
            {
                return Err(error);
            }
        }
        Ok(reply)
    }
}
