//! A tournament's games as JSON, the file of those finished, and what they add up to.

use std::path::PathBuf;

use fieldcraft::harness::tournament::{GameRecord, Inputs, Job, Log, Standings, Tournament};
use pyo3::prelude::*;

use crate::convert::{Answer, Result, answer, parse, told};
use crate::field::Field;
use crate::matches::setup;

/// A digest of the source, since the running executable is only the interpreter.
pub const BUILD: &str = env!("FIELDCRAFT_BUILD");

/// Its setup is the arena's, or what names an engine in Python.
type AnyJob = Job<serde_json::Value>;

/// A game and who is to play it.
#[pyclass(frozen)]
pub struct Jobs(Tournament);

#[pymethods]
impl Jobs {
    #[new]
    fn new(
        py: Python,
        game: &str,
        map: Option<&Field>,
        players: Vec<String>,
        seeds: u32,
        gauntlet: bool,
    ) -> Result<Self> {
        let players = players.iter().map(|json| parse("player", json)).collect::<Result<_>>()?;
        let mut tournament = Tournament::new(setup(py, game, map)?, players, seeds);
        tournament.gauntlet = gauntlet;
        Ok(Self(tournament))
    }

    fn __len__(&self) -> usize {
        self.0.jobs().len()
    }

    /// One game of the tournament, and the entrant in each of its seats.
    fn job(&self, index: usize) -> Result<Option<(String, Vec<usize>)>> {
        self.0.job(index).map(|job| Ok((serde_json::to_string(&job)?, job.entrants))).transpose()
    }

    /// The one game in which all the players sit.
    fn together(&self) -> Result<String> {
        Ok(serde_json::to_string(&self.0)?)
    }
}

#[pyclass]
pub struct Results(Log);

#[pymethods]
impl Results {
    #[new]
    fn new(path: PathBuf) -> Result<Self> {
        Ok(Self(Log::open_for(&path, BUILD)?))
    }

    /// Each result of `job` with its inputs, latest first.
    fn find<'py>(&self, py: Python<'py>, job: &str) -> Answer<'py> {
        let job: AnyJob = parse("job", job)?;
        let games = self.0.find_with_inputs(&job).map(|(record, inputs)| (told(record.result), inputs));
        answer(py, &games.collect::<Vec<_>>())
    }

    fn add(&mut self, job: &str, record: &str, inputs: Inputs) -> Result<()> {
        Ok(self.0.add_with_inputs(&parse::<AnyJob>("job", job)?, &parse("record", record)?, inputs)?)
    }
}

#[pyfunction]
pub fn standings<'py>(py: Python<'py>, records: &str) -> Answer<'py> {
    answer(py, &told(Standings::of(&parse::<Vec<GameRecord>>("records", records)?)))
}
