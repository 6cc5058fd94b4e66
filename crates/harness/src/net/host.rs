//! Seats clients and runs their game. A client that breaks the protocol is dropped, and the game goes on.

use std::collections::VecDeque;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{fmt, io, mem, thread};

use fieldcraft_arena::Refusal;
use fieldcraft_arena::wire::{HostMessage, PROTOCOL};
use fieldcraft_game::{Ground, PlayerId, Step, Tick};
use fieldcraft_raster::Cell;

use super::connection::{Connection, News};
use crate::matches::{Match, MatchResult};

/// The most connections that have not said hello. The oldest makes way for a new one.
const MAX_STRANGERS: usize = 64;
const POLL: Duration = Duration::from_millis(5);
/// The longest wait between two looks at whether to stop.
const STOP_POLL: Duration = Duration::from_millis(50);
/// How long clients get to take the last message.
const FAREWELL_TIME: Duration = Duration::from_secs(2);
/// No wait is longer, which keeps sums of times from overflowing.
const LONGEST_WAIT: Duration = Duration::from_secs(1 << 30);

/// When the host plays the next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// When every client has answered. One that falls this far behind real time is dropped.
    Lockstep(Duration),
    /// After this long, whoever has answered.
    RealTime(Duration),
}

/// What happens to a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A client of this name has taken it.
    Joined(PlayerId, String),
    /// Its client was dropped at this tick for this reason. Its units keep their last steps.
    Dropped(PlayerId, Tick, String),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined(player, name) => write!(f, "{name} has joined as player {player}"),
            Self::Dropped(player, tick, cause) => {
                write!(f, "player {player} was dropped at tick {tick}: {cause}")
            }
        }
    }
}

/// A listening socket for one game.
#[derive(Debug)]
pub struct Host {
    listener: TcpListener,
    pace: Pace,
    stop: Arc<AtomicBool>,
}

struct Client {
    player: PlayerId,
    connection: Connection,
    is_dropped: bool,
    /// When it was sent the observation that it has yet to answer.
    asked: Option<Instant>,
    /// How far behind real time it may yet fall in lockstep.
    credit: Duration,
    steps: Vec<Step>,
    /// What it has not been told yet.
    revealed: Vec<(Cell, Ground)>,
    refused: Vec<Refusal>,
}

impl Host {
    /// Listens on `address`.
    pub fn bind(address: impl ToSocketAddrs, pace: Pace) -> io::Result<Self> {
        let listener = TcpListener::bind(address)?;
        listener.set_nonblocking(true)?;
        let pace = match pace {
            Pace::Lockstep(patience) => Pace::Lockstep(patience.min(LONGEST_WAIT)),
            Pace::RealTime(tick) => Pace::RealTime(tick.clamp(Duration::from_nanos(1), LONGEST_WAIT)),
        };
        Ok(Self { listener, pace, stop: Arc::default() })
    }

    /// Breaks the game off between two ticks once `stop` is raised, as by a signal handler.
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// The address that it listens on.
    pub fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }

    /// Gives the [remote](crate::players::PlayerSpec::remote) seats of `game` to the first clients that say hello,
    /// and plays it to its end. The result is `None` if the seats are not all taken within `wait`, or if the host
    /// is [stopped](Self::stopped_by); `game` then holds what was played.
    pub fn serve(
        self,
        game: &mut Match,
        wait: Option<Duration>,
        on_event: impl FnMut(Event),
    ) -> Option<MatchResult> {
        let (sender, news) = mpsc::channel();
        let mut table =
            Table { game, pace: self.pace, stop: &self.stop, clients: Vec::new(), news, on_event };
        let is_full = table.seat_clients(&self.listener, &sender, wait.unwrap_or(LONGEST_WAIT));
        drop(self.listener);
        if is_full {
            table.play();
        }
        if !is_full || !table.game.is_over() {
            let cause =
                if table.is_stopped() { "the host was stopped" } else { "the other players did not come" };
            table.close(&HostMessage::Error { message: cause.into() });
            return None;
        }
        let result = table.game.result();
        table.close(&HostMessage::End {
            winner: result.winner,
            ticks: result.ticks,
            scores: result.scores.clone(),
            dropped: result.dropped.iter().map(|dropped| dropped.player).collect(),
        });
        Some(result)
    }
}

struct Table<'a, F> {
    game: &'a mut Match,
    pace: Pace,
    stop: &'a AtomicBool,
    clients: Vec<Client>,
    news: Receiver<(u64, News)>,
    on_event: F,
}

impl<F: FnMut(Event)> Table<'_, F> {
    fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// Says whether every seat was taken in time.
    fn seat_clients(&mut self, listener: &TcpListener, sender: &Sender<(u64, News)>, wait: Duration) -> bool {
        let (opened, seats) = (Instant::now(), self.game.remote_players());
        let mut strangers = VecDeque::<Connection>::new();
        let mut ids = 0..;
        while let Some(&player) = seats.get(self.clients.len()) {
            if opened.elapsed() > wait || self.is_stopped() {
                return false;
            }
            // A connection that fails before it is served has harmed only itself.
            let accepted = listener
                .accept()
                .and_then(|(stream, _)| Connection::open(ids.next().unwrap_or(0), stream, sender.clone()));
            let pause = if accepted.is_ok() { Duration::ZERO } else { POLL };
            strangers.extend(accepted);
            if strangers.len() > MAX_STRANGERS {
                strangers.pop_front();
            }
            if let Ok((id, News::Hello(name))) = self.news.recv_timeout(pause)
                && let Some(index) = strangers.iter().position(|stranger| stranger.id == id)
                && let Some(connection) = strangers.remove(index)
            {
                self.seat(player, connection, name);
            }
        }
        true
    }

    fn seat(&mut self, player: PlayerId, connection: Connection, name: String) {
        let (ticks_per_second, credit) = match self.pace {
            Pace::Lockstep(patience) => (None, patience),
            Pace::RealTime(tick) => (Some(1.0 / tick.as_secs_f64()), Duration::ZERO),
        };
        let start = Box::new(self.game.arena().start(player));
        connection.send(HostMessage::Start { protocol: PROTOCOL, ticks_per_second, start });
        self.game.seat_client(player, name.clone());
        let (steps, revealed, refused) = Default::default();
        self.clients.push(Client {
            player,
            connection,
            is_dropped: false,
            asked: None,
            credit,
            steps,
            revealed,
            refused,
        });
        (self.on_event)(Event::Joined(player, name));
    }

    fn play(&mut self) {
        let mut due = Instant::now();
        while !self.game.is_over() {
            self.send_observations();
            match self.pace {
                Pace::Lockstep(patience) => self.await_all(patience),
                Pace::RealTime(tick) => {
                    // After a hitch the game goes on at its pace and does not race to catch up.
                    due = (due + tick).max(Instant::now());
                    while self.take_news(due) {}
                }
            }
            if self.is_stopped() {
                return;
            }
            for client in &mut self.clients {
                self.game.give_steps(client.player, mem::take(&mut client.steps));
            }
            self.game.step();
            for client in &mut self.clients {
                client.refused.append(&mut self.game.take_refusals(client.player));
            }
        }
    }

    fn send_observations(&mut self) {
        for client in self.clients.iter_mut().filter(|client| !client.is_dropped) {
            let mut observation = self.game.arena().observe(client.player);
            client.revealed.append(&mut observation.revealed);
            if client.asked.is_none() {
                observation.revealed = mem::take(&mut client.revealed);
                client
                    .connection
                    .send(HostMessage::Observation { observation, refused: mem::take(&mut client.refused) });
                client.asked = Some(Instant::now());
            }
        }
    }

    /// Each tick earns a client one tick of real time, up to `patience`, and it spends what it takes to answer.
    fn await_all(&mut self, patience: Duration) {
        let earned = Duration::from_secs(1) / self.game.arena().ticks_per_second();
        self.clients.iter_mut().for_each(|client| client.credit = client.credit.min(patience) + earned);
        let deadline = |(index, client): (usize, &Client)| Some((client.asked? + client.credit, index));
        while let Some((deadline, index)) = self.clients.iter().enumerate().filter_map(deadline).min() {
            let is_in_time = self.take_news(deadline);
            if self.is_stopped() {
                return;
            }
            if !is_in_time {
                let message = format!("it fell {} s behind real time", patience.as_secs_f64());
                self.clients[index].connection.send(HostMessage::Error { message: message.clone() });
                self.clients[index].connection.stop_listening();
                self.drop_client(index, message);
            }
        }
    }

    /// Waits for one piece of news, and says whether it came by `deadline` and before a stop.
    fn take_news(&mut self, deadline: Instant) -> bool {
        let (id, news) = loop {
            let left = deadline.saturating_duration_since(Instant::now());
            match self.news.recv_timeout(left.min(STOP_POLL)) {
                Ok(news) => break news,
                Err(_) if left <= STOP_POLL || self.is_stopped() => return false,
                Err(_) => {}
            }
        };
        let Some(index) =
            self.clients.iter().position(|client| client.connection.id == id && !client.is_dropped)
        else {
            return true;
        };
        match news {
            News::Steps(steps) => {
                let client = &mut self.clients[index];
                client.credit = client
                    .credit
                    .saturating_sub(client.asked.take().map_or(Duration::ZERO, |asked| asked.elapsed()));
                client.steps = steps;
            }
            News::Lost(cause) => self.drop_client(index, cause),
            News::Hello(_) => {}
        }
        true
    }

    fn drop_client(&mut self, index: usize, cause: String) {
        let client = &mut self.clients[index];
        (client.is_dropped, client.asked) = (true, None);
        self.game.drop_client(client.player, cause.clone());
        (self.on_event)(Event::Dropped(client.player, self.game.arena().tick(), cause));
    }

    /// Sends `farewell`: after a client's last answer if that comes soon, and else without it.
    fn close(&mut self, farewell: &HostMessage) {
        self.clients.iter().for_each(|client| client.connection.send(farewell.clone()));
        self.await_hang_ups();
        self.clients.iter().for_each(|client| client.connection.stop_listening());
        self.await_hang_ups();
    }

    fn await_hang_ups(&self) {
        let began = Instant::now();
        // A client that was dropped may not have been told why yet.
        let is_done = |client: &Client| client.connection.is_finished();
        while began.elapsed() < FAREWELL_TIME / 2 && !self.clients.iter().all(is_done) {
            thread::sleep(POLL);
        }
    }
}
