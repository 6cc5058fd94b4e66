//! One connection: reads requests, answers each with one line, and tells where games begin and end.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::time::Duration;

use cpu_time::ThreadTime;
use fieldcraft_microrts::{ACKNOWLEDGEMENT, Conversation, Event, GREETING, Turn};

use super::game::{Ending, Game};
use super::{News, Server};

/// A state of the engine's largest map, crowded with units, is under a tenth of this.
const MAX_LINE_BYTES: u64 = 4 << 20;

pub(super) struct Session<'a> {
    server: &'a Server,
    tell: &'a dyn Fn(News),
    conversation: Conversation,
    game: Option<Game>,
}

impl<'a> Session<'a> {
    pub fn new(server: &'a Server, tell: &'a dyn Fn(News)) -> Self {
        Self { server, tell, conversation: Conversation::default(), game: None }
    }

    pub fn run(mut self, reader: impl BufRead, writer: impl Write) -> io::Result<()> {
        let outcome = self.converse(reader, writer);
        self.end_game(Ending::BrokenOff);
        outcome
    }

    fn converse(&mut self, mut reader: impl BufRead, mut writer: impl Write) -> io::Result<()> {
        let mut send = |text: &str| writer.write_all(format!("{text}\n").as_bytes());
        send(GREETING)?;
        for number in 1u64.. {
            let at_line = |error: io::Error| io::Error::other(format!("line {number}: {error}"));
            let Some(line) = read_line(&mut reader, self.server.patience).map_err(at_line)? else {
                return match self.game {
                    Some(_) => Err(at_line(io::Error::other("the engine hung up in the middle of a game"))),
                    None => Ok(()),
                };
            };
            if let Some(answer) = self.answer(&line)? {
                send(&answer).map_err(at_line)?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, line: &str) -> io::Result<Option<String>> {
        let clock = ThreadTime::now();
        match self.conversation.receive(line).map_err(io::Error::other)? {
            Event::Incomplete => return Ok(None),
            Event::Turn(turn) => return self.play(*turn, &clock).map(Some),
            Event::GameOver { winner } => self.end_game(winner.map_or(Ending::Draw, Ending::WonBy)),
            _ => {}
        }
        Ok(Some(ACKNOWLEDGEMENT.into()))
    }

    fn play(&mut self, turn: Turn, clock: &ThreadTime) -> io::Result<String> {
        if !self.game.as_ref().is_some_and(|game| game.goes_on_with(&turn)) {
            self.end_game(Ending::BrokenOff);
        }
        let game = match &mut self.game {
            Some(game) => game,
            vacant => vacant.insert(
                Game::new(&turn, &self.server.player, self.server.records).map_err(io::Error::other)?,
            ),
        };
        let reply = game.play(turn);
        game.note_reply_time(clock.elapsed());
        Ok(reply)
    }

    fn end_game(&mut self, ending: Ending) {
        if let Some(game) = self.game.take() {
            (self.tell)(News::Game(Box::new(game.finish(ending))));
        }
    }
}

/// The next line, or `None` once the engine has hung up.
fn read_line(reader: &mut impl BufRead, patience: Duration) -> io::Result<Option<String>> {
    let mut line = String::new();
    match reader.take(MAX_LINE_BYTES + 1).read_line(&mut line) {
        Ok(0) => Ok(None),
        Ok(length) if length as u64 > MAX_LINE_BYTES => {
            Err(io::Error::other(format!("a line may be at most {} MiB", MAX_LINE_BYTES >> 20)))
        }
        Ok(_) => Ok(Some(line)),
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Err(io::Error::other(format!("the engine has been silent for {} s", patience.as_secs_f64())))
        }
        Err(error) => Err(error),
    }
}
