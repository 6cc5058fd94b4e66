//! Plays the [microRTS](https://github.com/Farama-Foundation/MicroRTS) engine, which connects to its bots.
//!
//! Each connection has its own thread and its own player, so nothing that one engine sends or leaves unsent can
//! spoil another's game.

mod game;
mod session;

use std::io::{self, BufReader, ErrorKind};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

pub use self::game::{Ending, GameReport};
use self::session::Session;
use crate::players::PlayerSpec;

/// The port on which the engine looks for a bot by default.
pub const DEFAULT_PORT: u16 = 9898;
/// The most engines that are served at once.
const MAX_CONNECTIONS: usize = 32;
/// How long an engine may be silent, unless the server is told otherwise. Its window can be paused.
const PATIENCE: Duration = Duration::from_secs(600);
/// The pause after a failure to accept, which would otherwise repeat at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// The pause between two looks for an engine, or for a reason to stop.
const POLL: Duration = Duration::from_millis(10);

/// What a [`Server`] tells its owner.
#[derive(Debug)]
#[non_exhaustive]
pub enum News {
    /// A game has ended or was broken off.
    Game(Box<GameReport>),
    /// A connection was refused or closed for this reason, which names the line at fault if there is one.
    Fault(String),
}

/// Waits for engines and plays their games.
///
/// ```no_run
/// use fieldcraft_harness::microrts::{DEFAULT_PORT, Server};
/// use fieldcraft_harness::players::PlayerSpec;
///
/// let server = Server::bind(("127.0.0.1", DEFAULT_PORT), PlayerSpec::parse("fieldcraft")?)?;
/// server.serve(|news| eprintln!("{news:?}"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    player: PlayerSpec,
    records: bool,
    patience: Duration,
}

impl Server {
    /// Listens on `address`, to play every game as `player`.
    pub fn bind(address: impl ToSocketAddrs, player: PlayerSpec) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        Ok(Self { listener, player, records: false, patience: PATIENCE })
    }

    /// Whether each [`GameReport`] is to hold a replay.
    pub fn recording(self, records: bool) -> Self {
        Self { records, ..self }
    }

    /// Hangs up on an engine that is silent, or takes no answer, for this long. The default is ten minutes.
    pub fn with_patience(self, patience: Duration) -> Self {
        // A socket refuses a time of zero.
        Self { patience: patience.max(Duration::from_millis(1)), ..self }
    }

    /// Where it listens.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Serves until the process ends. A game is told of before the engine's last message is answered.
    pub fn serve(&self, tell: impl Fn(News) + Sync) -> ! {
        loop {
            self.serve_until(&AtomicBool::new(false), &tell);
        }
    }

    /// Serves until `stop` is raised. Games that are under way are then told of as broken off.
    pub fn serve_until(&self, stop: &AtomicBool, tell: impl Fn(News) + Sync) {
        let (mut connections, tell) = (Vec::<Weak<TcpStream>>::new(), &tell);
        thread::scope(|scope| {
            while !stop.load(Relaxed) {
                let started = self.listener.accept().and_then(|(stream, _)| {
                    connections.retain(|connection| connection.strong_count() > 0);
                    if connections.len() >= MAX_CONNECTIONS {
                        return Err(io::Error::other(format!("{MAX_CONNECTIONS} are open already")));
                    }
                    let stream = Arc::new(stream);
                    connections.push(Arc::downgrade(&stream));
                    thread::Builder::new().spawn_scoped(scope, move || {
                        if let Err(fault) = self.attend(&stream, tell)
                            && !stop.load(Relaxed)
                        {
                            tell(News::Fault(fault.to_string()));
                        }
                    })
                });
                match started {
                    Ok(_) => {}
                    Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(POLL),
                    Err(error) => {
                        tell(News::Fault(format!("cannot take a connection: {error}")));
                        thread::sleep(ACCEPT_PAUSE);
                    }
                }
            }
            for stream in connections.iter().filter_map(Weak::upgrade) {
                stream.shutdown(Shutdown::Both).ok();
            }
        });
    }

    fn attend(&self, stream: &TcpStream, tell: &dyn Fn(News)) -> io::Result<()> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(self.patience))?;
        stream.set_write_timeout(Some(self.patience))?;
        Session::new(self, tell).run(BufReader::with_capacity(1 << 16, stream), stream)
    }
}
