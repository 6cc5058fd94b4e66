//! What the server holds for each open page, and how that goes to the shelf and comes back.

use std::collections::{BTreeMap, VecDeque};
use std::panic::resume_unwind;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::ensure;
use fieldcraft::formats::{Project, ReadOptions, parse_map};
use serde::Deserialize;
use serde_json::json;

use crate::Opening;
use crate::battle::Battle;
use crate::calls::{Call, reply};
use crate::packet::unpack;
use crate::play::Game;
use crate::sent::Sent;
use crate::shelf::Shelf;
use crate::table::Table;

/// With more pages open than this, the one that has been quiet longest leaves memory.
const MOST_SEATS: usize = 16;
const MOST_FORERUNNERS: usize = 32;

#[derive(Deserialize)]
struct Request {
    /// The page's own name for its table.
    table: String,
    /// The fingerprint of what was being served when the page began.
    served: Option<String>,
    call: Call,
}

pub struct Seat {
    name: String,
    pub table: Table,
    pub sent: Sent,
    pub battle: Option<Battle>,
    pub game: Option<Game>,
    keeping: Option<JoinHandle<anyhow::Result<()>>>,
    /// What the page should be told when it starts.
    pub greeting: Option<String>,
}

pub struct Seats {
    pub opening: Opening,
    pub fingerprint: String,
    pub shelf: Shelf,
    /// The most lately used comes last.
    held: Mutex<VecDeque<(String, Arc<Mutex<Seat>>)>>,
}

impl Seats {
    pub fn new(opening: Opening) -> Self {
        let fingerprint = opening.fingerprint();
        let shelf = Shelf { folder: opening.folder.as_ref().map(|folder| folder.join(&fingerprint)) };
        Self { opening, fingerprint, shelf, held: Mutex::default() }
    }

    /// A refusal is an answer like any other, for the page to show.
    pub fn answer(&self, request: &[u8]) -> Vec<u8> {
        self.try_answer(request).unwrap_or_else(|error| reply(&json!({"error": format!("{error:#}")})))
    }

    fn try_answer(&self, request: &[u8]) -> anyhow::Result<Vec<u8>> {
        let (request, blobs): (Request, _) = unpack(request)?;
        let seat = self.seat(&request)?;
        let mut seat = seat.lock().unwrap_or_else(PoisonError::into_inner);
        seat.answer(request.call, &blobs, self)
    }

    fn seat(&self, Request { table: name, served, call }: &Request) -> anyhow::Result<Arc<Mutex<Seat>>> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let known = held.iter().position(|(known, _)| known == name).and_then(|index| held.remove(index));
        let seat = match (known, call) {
            (Some((_, seat)), _) => seat,
            (None, Call::Start { after }) => Arc::new(Mutex::new(self.new_seat(name, after)?)),
            (None, _) => {
                let goes_on = self.shelf.folder.is_some() && served.as_ref() == Some(&self.fingerprint);
                ensure!(goes_on, "the server no longer holds this page's map: reload the page");
                Arc::new(Mutex::new(self.new_seat(name, &[])?))
            }
        };
        held.push_back((name.clone(), Arc::clone(&seat)));
        // A seat whose work cannot be written stays.
        if held.len() > MOST_SEATS
            && held[0].1.try_lock().is_ok_and(|mut it| it.keep_all(&self.shelf).is_ok())
        {
            held.pop_front();
        }
        Ok(seat)
    }

    /// A seat with its own work from the shelf, or else with a copy of that of the first of `after` that has any.
    fn new_seat(&self, name: &str, after: &[String]) -> anyhow::Result<Seat> {
        ensure!(is_plain(name), "a table's name is 1 to 64 letters, digits and hyphens");
        let table = Table::new(self.opening.map.clone(), self.opening.analysis.clone())?;
        let mut seat = Seat {
            name: name.into(),
            table,
            sent: Sent::default(),
            battle: None,
            game: None,
            keeping: None,
            greeting: None,
        };
        let after = after.iter().map(String::as_str).filter(|it| is_plain(it)).take(MOST_FORERUNNERS);
        let names: Vec<&str> = [name].into_iter().chain(after).collect();
        for extension in [Project::EXTENSION, Game::EXTENSION] {
            for file in names.iter().map(|name| format!("{name}.{extension}")) {
                let Some(bytes) = self.shelf.read(&file)? else { continue };
                let trouble = match seat.restore(&file, &bytes) {
                    Ok(true) => {
                        self.shelf.write(&seat.file(extension), || bytes).err().map(|it| format!("{it:#}"))
                    }
                    Ok(false) => None,
                    Err(error) => {
                        let path = self.shelf.set_aside(&file)?.unwrap_or_default();
                        Some(format!("Earlier work cannot be opened: {error}. It is at {}.", path.display()))
                    }
                };
                seat.greeting = trouble.or(seat.greeting);
                break;
            }
        }
        Ok(seat)
    }
}

impl Seat {
    /// Says whether `file` holds anything to go on with, which another page's finished game does not.
    fn restore(&mut self, file: &str, bytes: &[u8]) -> anyhow::Result<bool> {
        if file.ends_with(Game::EXTENSION) {
            self.game = Some(Game::resume(bytes)?)
                .filter(|game| !game.is_over() || file == self.file(Game::EXTENSION));
            return Ok(self.game.is_some());
        }
        let files = BTreeMap::from([(file.to_owned(), bytes)]);
        self.table.open(parse_map(file, &files, &ReadOptions::default())?, None)?;
        (self.table.is_kept, self.table.replaces_kept) = (true, false);
        self.greeting = Some(
            "Your work is as you left it. Undo, in Terrain, goes back to the map as it was served.".into(),
        );
        Ok(true)
    }

    pub fn file(&self, extension: &str) -> String {
        format!("{}.{extension}", self.name)
    }

    pub fn keep_work(&mut self, shelf: &Shelf) -> anyhow::Result<()> {
        if self.table.replaces_kept {
            shelf.set_aside(&self.file(Project::EXTENSION))?;
            self.table.replaces_kept = false;
        }
        if !self.table.is_kept {
            shelf.write(&self.file(Project::EXTENSION), || self.table.project())?;
            self.table.is_kept = true;
        }
        Ok(())
    }

    pub fn keep_game(&mut self, shelf: &Shelf) -> anyhow::Result<()> {
        self.begin_keeping_game(shelf).and_then(|()| self.finish_keeping())
    }

    /// The game goes on while its file is made. A failure is told the next time.
    pub fn begin_keeping_game(&mut self, shelf: &Shelf) -> anyhow::Result<()> {
        let earlier = self.finish_keeping();
        if let Some(game) = &self.game {
            let (shelf, file, content) = (shelf.clone(), self.file(Game::EXTENSION), game.snapshot());
            self.keeping = Some(thread::Builder::new().spawn(move || shelf.write(&file, content))?);
        }
        earlier
    }

    fn finish_keeping(&mut self) -> anyhow::Result<()> {
        self.keeping.take().map_or(Ok(()), |work| work.join().unwrap_or_else(|panic| resume_unwind(panic)))
    }

    fn keep_all(&mut self, shelf: &Shelf) -> anyhow::Result<()> {
        self.keep_work(shelf).and_then(|()| self.keep_game(shelf))
    }
}

/// Whether it is safe as part of a file's name.
fn is_plain(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}
