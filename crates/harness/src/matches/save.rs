//! Saving and resuming a match in the arena.

use fieldcraft_arena::Arena;
use fieldcraft_drive::{Conduct, ContinuousDriver};
use fieldcraft_game::Engine;
use fieldcraft_opponent::archive::{ArchiveError, Format};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::arena::Controls;
use super::{ArenaEngine, Match, Seat};
use crate::players::Brain;
use crate::replay::{Note, Recorder};

const FORMAT: Format = Format::of_save("fieldcraft-match", "saved match");

impl Match {
    /// The game, its players and its recording, as a versioned file.
    pub fn save(&self) -> Vec<u8> {
        FORMAT.pack(self)
    }

    /// A saved match, which plays on to the same end as the original.
    pub fn resume(bytes: &[u8]) -> Result<Self, ArchiveError> {
        let archive = FORMAT.open(bytes)?;
        if archive.version > 1 {
            return archive.content();
        }
        Stored::from(archive.content::<Version1>()?).into_match().map_err(|cause| FORMAT.damaged(cause))
    }
}

#[derive(Serialize, Deserialize)]
struct Stored<E = ArenaEngine, S = Vec<Seat>, R = Option<Recorder>> {
    engine: E,
    seats: S,
    recorder: R,
}

impl Stored {
    fn into_match(self) -> Result<Match, &'static str> {
        let Self { engine, seats, recorder } = self;
        let setting = engine.setting();
        if [seats.len(), engine.controls.len()] != [setting.teams.len(); 2] {
            return Err("its players do not fit its game");
        }
        Ok(Match { engine, title: setting.into(), seats, recorder })
    }
}

impl Serialize for Match {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { engine: &self.engine, seats: &self.seats, recorder: &self.recorder }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Match {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <Stored>::deserialize(deserializer)?.into_match().map_err(de::Error::custom)
    }
}

/// Version 1 holds each driver with its brain, and not with the arena.
#[derive(Deserialize)]
struct Version1 {
    game: u8,
    seed: u64,
    arena: Arena,
    seats: Vec<Version1Seat>,
    recorder: Option<Recorder>,
}

#[derive(Deserialize)]
struct Version1Seat {
    name: String,
    pilot: Option<Version1Pilot>,
    journal: Vec<Note>,
}

#[derive(Deserialize)]
struct Version1Pilot {
    brain: Brain,
    driver: ContinuousDriver,
}

impl From<Version1> for Stored {
    fn from(Version1 { game, seed, arena, seats, recorder }: Version1) -> Self {
        let split = |Version1Seat { name, pilot, journal }| {
            let (brain, driver) = pilot.map(|pilot| (pilot.brain, pilot.driver)).unzip();
            (Seat { name, brain, inspector: None, journal, dropped: None }, Controls::new(driver))
        };
        let (seats, controls) = seats.into_iter().map(split).unzip();
        Self {
            engine: ArenaEngine { game, seed, arena, conduct: Conduct::Skilled, controls },
            seats,
            recorder,
        }
    }
}
