//! One client's socket, served by its own thread so that nothing it does can hold the host up.

use std::io::{self, BufReader};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use fieldcraft_arena::wire::{ClientMessage, HostMessage, PROTOCOL};
use fieldcraft_game::{Observation, Step};

use super::{printable, receive, send};

const MAX_HELLO_BYTES: u64 = 4096;
const MAX_ANSWER_BYTES: u64 = 16 << 20;
const MAX_NAME_LENGTH: usize = 64;
const MAX_CAUSE_LENGTH: usize = 300;
/// An answer may hold two steps for each unit in sight, and this many more.
const SPARE_STEPS: usize = 64;

/// What a connection tells the host.
pub(super) enum News {
    Hello(String),
    Steps(Vec<Step>),
    /// It has ended, for this reason.
    Lost(String),
}

/// The host's end. Dropping it hangs up at once.
pub(super) struct Connection {
    pub id: u64,
    stream: TcpStream,
    outbox: Sender<HostMessage>,
    thread: JoinHandle<()>,
}

impl Connection {
    pub fn open(id: u64, stream: TcpStream, news: Sender<(u64, News)>) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        let (outbox, messages) = mpsc::channel();
        let mut reader = BufReader::new(stream.try_clone()?);
        let thread = thread::Builder::new().spawn(move || {
            // The host may be gone, and the client too: then nobody is left to tell.
            let tell = |item| drop(news.send((id, item)));
            if let Err(error) = converse(&mut reader, &messages, tell) {
                let message = printable(&error.to_string(), MAX_CAUSE_LENGTH);
                let farewell = messages.try_iter().find(is_farewell);
                tell(News::Lost(message.clone()));
                send(reader.get_mut(), &farewell.unwrap_or(HostMessage::Error { message })).ok();
            }
            reader.get_ref().shutdown(Shutdown::Write).ok();
        })?;
        Ok(Self { id, stream, outbox, thread })
    }

    /// Queues a message. If the thread has ended, the host learns of it through [`News::Lost`].
    pub fn send(&self, message: HostMessage) {
        self.outbox.send(message).ok();
    }

    /// Stops waiting for an answer, so that a farewell already queued goes out.
    pub fn stop_listening(&self) {
        self.stream.shutdown(Shutdown::Read).ok();
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.stream.shutdown(Shutdown::Both).ok();
    }
}

fn hear(reader: &mut BufReader<TcpStream>, limit: u64) -> io::Result<ClientMessage> {
    receive(reader, limit, |line| serde_json::from_slice(line))
}

fn is_farewell(message: &HostMessage) -> bool {
    matches!(message, HostMessage::End { .. } | HostMessage::Error { .. })
}

fn converse(
    reader: &mut BufReader<TcpStream>,
    messages: &Receiver<HostMessage>,
    tell: impl Fn(News),
) -> io::Result<()> {
    match hear(reader, MAX_HELLO_BYTES)? {
        ClientMessage::Hello { protocol: PROTOCOL, name } => {
            tell(News::Hello(printable(&name, MAX_NAME_LENGTH)))
        }
        ClientMessage::Hello { protocol, .. } => {
            return Err(io::Error::other(format!("this host speaks protocol {PROTOCOL}, not {protocol}")));
        }
        _ => return Err(io::Error::other("the first message must be hello")),
    }
    for message in messages {
        send(reader.get_mut(), &message)?;
        if is_farewell(&message) {
            break;
        }
        if let HostMessage::Observation { observation, .. } = &message {
            tell(News::Steps(
                answer_to(observation, hear(reader, MAX_ANSWER_BYTES)?).map_err(io::Error::other)?,
            ));
        }
    }
    Ok(())
}

fn answer_to(observation: &Observation, message: ClientMessage) -> Result<Vec<Step>, String> {
    let most = 2 * observation.units.len() + SPARE_STEPS;
    match message {
        ClientMessage::Steps { tick, .. } if tick != observation.tick => {
            Err(format!("steps for tick {} were due, not for tick {tick}", observation.tick))
        }
        ClientMessage::Steps { steps, .. } if steps.len() > most => {
            Err(format!("{} steps are over the limit of {most}", steps.len()))
        }
        ClientMessage::Steps { steps, .. } => Ok(steps),
        _ => Err("steps were due".into()),
    }
}
