//! The AI in an engine written in Python.

use fieldcraft::arena::Blueprint;
use fieldcraft::command::review;
use fieldcraft::game::{Ground, Observation, PlayerId, Rules, Skills, Start, TeamId, Unit};
use fieldcraft::harness::players::{self, PlayerSpec};
use fieldcraft::tactics::Orders;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::Deserialize;

use crate::convert::{Answer, Fault, Result, answer, each_told, grid, parse, told};

#[pyclass]
pub struct Opponent(players::Opponent);

#[derive(Deserialize)]
struct Request {
    rules: Rules,
    player: PlayerId,
    teams: Vec<TeamId>,
    disclosed: Vec<Unit>,
    skills: Skills,
}

#[pymethods]
impl Opponent {
    /// `player` is JSON, as the function of that name gives it. `ground` is 0 for wall, 1 for open, 2 for unknown, and then each of the terrains.
    #[new]
    fn new(py: Python, player: &str, request: &str, ground: (usize, usize, PyBackedBytes)) -> Result<Self> {
        py.detach(|| {
            let spec: PlayerSpec = parse("player", player)?;
            let Request { rules, player, teams, disclosed, skills } = parse("Opponent", request)?;
            let ground = grid((ground.0, ground.1, &ground.2), |[code]| Ground::from_code(code))?;
            let mut start = Start::new(rules, ground, player, teams.len());
            (start.teams, start.disclosed, start.skills) = (teams, disclosed, skills);
            Ok(Self(players::Opponent::new(&spec, start)?))
        })
    }

    #[staticmethod]
    fn resume(py: Python, saved: &[u8]) -> Result<Self> {
        py.detach(|| Ok(Self(players::Opponent::resume(saved)?)))
    }

    fn decide<'py>(&mut self, py: Python<'py>, observation: &str) -> Answer<'py> {
        answer(py, &py.detach(|| -> Result<_> { Ok(self.0.decide(parse("observation", observation)?)?) })?)
    }

    fn give_orders(&mut self, orders: &str) -> Result<()> {
        Ok(self.0.brain_mut().give_orders(Orders::from_toml(orders)?)?)
    }

    fn instruct(&mut self, instruction: &str) -> Result<()> {
        Ok(self.0.brain_mut().instruct(parse("instruction", instruction)?)?)
    }

    fn take_journal<'py>(&mut self, py: Python<'py>) -> Answer<'py> {
        answer(py, &each_told(self.0.brain_mut().take_journal()))
    }

    fn start<'py>(&self, py: Python<'py>) -> Answer<'py> {
        answer(py, self.0.start())
    }

    /// Checks an observation for a player in Python, and gives it with all its fields.
    fn admit<'py>(&mut self, py: Python<'py>, observation: &str) -> Answer<'py> {
        let mut observation: Observation = parse("observation", observation)?;
        observation.units.sort_by_key(|unit| unit.id);
        self.0.decide(observation.clone()).map_err(Fault::from)?;
        answer(py, &observation)
    }

    fn last_tick(&self) -> u32 {
        self.0.last_tick().unwrap_or(0)
    }

    fn record(&mut self) {
        self.0.record();
    }

    fn replay(&self, py: Python, winner: Option<usize>) -> Result<Vec<u8>> {
        py.detach(|| Ok(self.0.replay(winner.map(TeamId))?.to_bytes()))
    }

    fn save(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.save())
    }
}

#[pyfunction]
pub fn rules_in<'py>(py: Python<'py>, text: &str) -> Answer<'py> {
    answer(py, &Blueprint::rules_in(text).map_err(|error| Fault(error.to_string()))?)
}

#[pyfunction]
pub fn check<'py>(py: Python<'py>, rules: &str, opening: &str) -> Answer<'py> {
    let (rules, opening) = (parse("rules", rules)?, parse("check", opening)?);
    answer(py, &told(py.detach(|| -> Result<_> { Ok(review(&rules, &opening)?) })?))
}
