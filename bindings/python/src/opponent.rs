//! The AI in an engine written in Python.

use fieldcraft::game::{Ground, PlayerId, Rules, Skills, Start, TeamId, Unit};
use fieldcraft::harness::players::{self, PlayerSpec};
use fieldcraft::tactics::Orders;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde::Deserialize;

use crate::convert::{Answer, Result, answer, each_told, grid, parse};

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
    /// `ground` is 0 for wall, 1 for open, 2 for unknown, and then each of the terrains.
    #[new]
    fn new(py: Python, name: &str, request: &str, ground: (usize, usize, PyBackedBytes)) -> Result<Self> {
        py.detach(|| {
            let Request { rules, player, teams, disclosed, skills } = parse("Opponent", request)?;
            let ground = grid((ground.0, ground.1, &ground.2), |[code]| match code {
                0 => Ground::Wall,
                1 => Ground::Open,
                2 => Ground::Unknown,
                _ => Ground::Terrain(code - 3),
            })?;
            let mut start = Start::new(rules, ground, player, teams.len());
            (start.teams, start.disclosed, start.skills) = (teams, disclosed, skills);
            Ok(Self(players::Opponent::new(&PlayerSpec::parse(name)?, start)?))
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

    fn save(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.save())
    }
}
