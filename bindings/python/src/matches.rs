//! Arena games, with players that may be written in Python.

use std::sync::{Mutex, MutexGuard};

use fieldcraft::arena::{Piece, Setup, Terrain};
use fieldcraft::game::{Observation, Order, PlayerId, TeamId};
use fieldcraft::harness::matches::Match;
use fieldcraft::harness::players::PlayerSpec;
use fieldcraft::opponent::explain::{self, Question};
use fieldcraft::opponent::replay::Replay;
use fieldcraft::tactics::Orders;
use pyo3::prelude::*;
use serde::Deserialize;

use crate::convert::{Answer, Fault, Result, answer, parse, told};
use crate::field::Field;

/// The ticks between two looks at Ctrl-C.
const SLICE: u32 = 32;

/// The fields of Python's `Game`, and the teams.
#[derive(Deserialize)]
struct Request {
    number: u8,
    seed: u64,
    teams: Vec<TeamId>,
    cover: bool,
    ticks: Option<u32>,
    rules: Option<String>,
    pieces: Option<Vec<Piece>>,
    stock: Option<u32>,
    rules_seed: Option<u64>,
}

pub fn setup(py: Python, request: &str, map: Option<&Field>) -> Result<Setup> {
    let request: Request = parse("game", request)?;
    let mut setup = Setup::new(request.number, request.seed);
    // Pieces are placed by cell, so their map must keep its size.
    let terrain = if request.pieces.is_some() { Terrain::from_grid } else { Terrain::fitted };
    setup.terrain = map.map(|map| map.read(py, |field| terrain(field.analysis().passable())));
    request.rules.iter().try_for_each(|text| setup.read_rules(text))?;
    setup.rules_seed = request.rules_seed;
    (setup.teams, setup.cover, setup.time_limit) = (request.teams, request.cover, request.ticks);
    (setup.pieces, setup.stock) = (request.pieces, request.stock);
    Ok(setup)
}

/// A player as JSON, with its doctrine read, so that it can be sent to another machine.
#[pyfunction]
pub fn player(name: &str, is_python: bool, digest: Option<&str>) -> Result<String> {
    let spec = if is_python { PlayerSpec::external(name) } else { PlayerSpec::parse(name)? };
    Ok(serde_json::to_string(&digest.into_iter().fold(spec, PlayerSpec::with_code))?)
}

#[derive(Deserialize)]
struct Job {
    setup: Setup,
    players: Vec<PlayerSpec>,
}

#[pyclass(frozen)]
pub struct Game(Mutex<Match>);

impl Game {
    /// Waiting would hang a player that asked about its own match.
    fn game(&self) -> Result<MutexGuard<'_, Match>> {
        self.0.try_lock().map_err(|_| Fault("the match is in the middle of a tick".into()))
    }

    /// If a player raises, the tick ends without its orders, and then its exception is passed on.
    fn play_slice(&self, ticks: u32, decide: &Py<PyAny>) -> PyResult<bool> {
        let (mut game, mut outcome) = (self.game()?, Ok(()));
        for _ in 0..ticks {
            game.step_with(|player, observation| {
                Python::attach(|py| ask(decide.bind(py), player, observation)).unwrap_or_else(|error| {
                    outcome = Err(error);
                    Vec::new()
                })
            });
            std::mem::replace(&mut outcome, Ok(()))?;
        }
        Ok(game.is_over())
    }
}

fn ask(decide: &Bound<PyAny>, player: PlayerId, observation: &Observation) -> PyResult<Vec<Order>> {
    let orders = decide.call1((player.0, answer(decide.py(), observation)?))?;
    Ok(parse("orders", orders.extract()?)?)
}

fn seat(game: &Match, player: usize) -> Result<PlayerId> {
    let count = game.arena().teams().len();
    let fault = || Fault(format!("there is no player {player}; the game has {count}, counted from 0"));
    (player < count).then_some(PlayerId(player)).ok_or_else(fault)
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python, job: &str, record: bool) -> Result<Self> {
        py.detach(|| {
            let job: Job = parse("job", job)?;
            let mut game = Match::new(&job.setup, &job.players)?;
            if record {
                game.record();
            }
            Ok(Self(game.into()))
        })
    }

    #[staticmethod]
    fn resume(py: Python, saved: &[u8]) -> Result<Self> {
        py.detach(|| Ok(Self(Match::resume(saved)?.into())))
    }

    fn play(&self, py: Python, mut ticks: u32, decide: Py<PyAny>) -> PyResult<()> {
        while ticks > 0 && !py.detach(|| self.play_slice(ticks.min(SLICE), &decide))? {
            ticks = ticks.saturating_sub(SLICE);
            py.check_signals()?;
        }
        Ok(())
    }

    fn is_over(&self) -> Result<bool> {
        Ok(self.game()?.is_over())
    }

    fn result<'py>(&self, py: Python<'py>) -> Answer<'py> {
        answer(py, &told(self.game()?.result()))
    }

    fn start<'py>(&self, py: Python<'py>, player: usize) -> Answer<'py> {
        let game = self.game()?;
        answer(py, &game.arena().start(seat(&game, player)?))
    }

    fn units<'py>(&self, py: Python<'py>) -> Answer<'py> {
        answer(py, &self.game()?.arena().units().collect::<Vec<_>>())
    }

    fn journal<'py>(&self, py: Python<'py>, player: usize) -> Answer<'py> {
        let game = self.game()?;
        answer(py, &game.journal(seat(&game, player)?).iter().map(told).collect::<Vec<_>>())
    }

    fn give_orders(&self, player: usize, orders: &str) -> Result<()> {
        let mut game = self.game()?;
        let player = seat(&game, player)?;
        let brain = game.brain_mut(player).ok_or_else(|| Fault("a remote player takes no orders".into()))?;
        Ok(brain.give_orders(Orders::from_toml(orders)?)?)
    }

    fn instruct(&self, player: usize, instruction: &str) -> Result<()> {
        let mut game = self.game()?;
        let player = seat(&game, player)?;
        let brain =
            game.brain_mut(player).ok_or_else(|| Fault("a remote player takes no instructions".into()))?;
        Ok(brain.instruct(parse("instruction", instruction)?)?)
    }

    fn replay(&self, py: Python) -> Result<Vec<u8>> {
        let unrecorded = || Fault("the match is not recorded; make it with record=True".into());
        py.detach(|| Ok(self.game()?.replay().ok_or_else(unrecorded)?.to_bytes()))
    }

    fn save(&self, py: Python) -> Result<Vec<u8>> {
        py.detach(|| Ok(self.game()?.save()))
    }
}

#[pyfunction(name = "explain")]
pub fn explain_replay(py: Python, replay: &[u8], question: &str) -> Result<String> {
    let question: Question = parse("explain", question)?;
    py.detach(|| Ok(explain::explain(&Replay::from_bytes(replay)?, &question)?.to_string()))
}
