//! Arena games over TCP, in the JSON lines of [`fieldcraft_arena::wire`].
//!
//! The host and a client take strict turns: one observation, then one answer. So the host never holds more than one
//! message for a client or from it, and a slow client always gets the newest state and not a backlog.

mod client;
mod connection;
mod host;
mod lenient;

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;

pub use client::{Ending, JoinError, join};
pub use host::{Event, Host, Pace};

/// The port that is used unless another is named.
pub const DEFAULT_PORT: u16 = 9797;

/// Reads one message of up to `limit` bytes. Blank lines count toward the limit and are otherwise ignored.
fn receive<T>(
    reader: &mut impl BufRead,
    limit: u64,
    parse: fn(&[u8]) -> serde_json::Result<T>,
) -> io::Result<T> {
    let mut reader = reader.take(limit);
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            return Err(match reader.limit() {
                0 => io::Error::other(format!("a message is over {limit} bytes")),
                _ => io::Error::new(io::ErrorKind::UnexpectedEof, "the connection was closed"),
            });
        }
    }
    parse(&line).map_err(|error| io::Error::other(format!("bad message: {error}")))
}

fn send(writer: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    writer.write_all(&line)
}

/// Text from the other end, cut to `length` characters and made safe for a terminal.
fn printable(text: &str, length: usize) -> String {
    text.chars().filter(|character| !character.is_control()).take(length).collect()
}
