//! The arena as an [`Engine`], and what only a match in it can do.

use std::borrow::Cow;
use std::convert::Infallible;
use std::mem;

use fieldcraft_arena::{Arena, Refusal, Setup, SetupError};
use fieldcraft_drive::{Conduct, ContinuousDriver, Driver};
use fieldcraft_game::{
    Engine, Observation, Order, Outcome, Overview, PlayerId, Scoreboard, Setting, Start, Step,
};
use serde::{Deserialize, Serialize};

use super::{Dropped, Match, MatchError, MatchResult};
use crate::players::PlayerSpec;

pub(super) const NAME: &str = "arena";
const CANNOT_FAIL: &str = "the arena cannot fail, and its observations are not inspected";

/// The arena, with a driver for each player that gives orders.
#[derive(Serialize, Deserialize)]
pub struct ArenaEngine {
    pub(super) game: u8,
    pub(super) seed: u64,
    pub(super) arena: Arena,
    #[serde(default)]
    pub(super) conduct: Conduct,
    pub(super) controls: Vec<Controls>,
}

/// How one player's will reaches the arena.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Controls {
    /// Made when the player first looks, so a client that gives its own steps has none.
    driver: Option<ContinuousDriver>,
    /// What the driver has reviewed and is yet to act on.
    #[serde(skip)]
    seen: Option<Observation>,
    #[serde(skip)]
    steps: Vec<Step>,
    /// Of the last tick's steps.
    #[serde(skip)]
    refusals: Vec<Refusal>,
}

impl Controls {
    pub fn new(driver: Option<ContinuousDriver>) -> Self {
        Self { driver, ..Self::default() }
    }
}

impl ArenaEngine {
    /// The game of `setup` at tick 0.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        let controls = setup.teams.iter().map(|_| Controls::default()).collect();
        let conduct = if setup.direct { Conduct::Plain } else { Conduct::Skilled };
        Ok(Self { game: setup.game, seed: setup.seed, arena: Arena::new(setup)?, conduct, controls })
    }

    fn players(&self) -> impl Iterator<Item = PlayerId> + use<> {
        (0..self.controls.len()).map(PlayerId)
    }
}

impl Engine for ArenaEngine {
    type Error = Infallible;

    fn setting(&self) -> Setting {
        let arena = &self.arena;
        let mut setting =
            Setting::new(NAME, self.seed, arena.rules().clone(), arena.terrain().ground(), arena.teams());
        setting.game = self.game;
        setting
    }

    fn start(&self, player: PlayerId) -> Start {
        let mut start = self.arena.start(player);
        start.skills = self.conduct.skills();
        start
    }

    fn observe(&mut self, player: PlayerId) -> Result<Observation, Infallible> {
        let controls = &mut self.controls[player.0];
        let driver = controls
            .driver
            .get_or_insert_with(|| ContinuousDriver::with_conduct(&self.arena.start(player), self.conduct));
        let mut seen = self.arena.observe(player);
        seen.reports = driver.review(&seen);
        Ok(controls.seen.insert(seen).clone())
    }

    fn submit(&mut self, player: PlayerId, orders: &[Order]) {
        let controls = &mut self.controls[player.0];
        if let (Some(driver), Some(seen)) = (&mut controls.driver, controls.seen.take()) {
            controls.steps = driver.act(&seen, orders);
        }
    }

    fn advance(&mut self) -> Result<(), Infallible> {
        // Seats take turns to be first, for when two want the same site.
        let (first, count) = (self.arena.tick() as usize, self.controls.len());
        for index in (0..count).map(|turn| (first + turn) % count) {
            let controls = &mut self.controls[index];
            controls.refusals = self.arena.submit(PlayerId(index), &mem::take(&mut controls.steps));
        }
        self.arena.advance();
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.arena.outcome().copied()
    }

    fn scoreboard(&self) -> Scoreboard {
        let mut board = Scoreboard::new(self.arena.tick());
        (board.scores, board.illegal_orders) = (self.arena.scores(), self.arena.illegal_orders());
        (board.state_hash, board.bound) = (Some(self.arena.state_hash()), self.arena.bound());
        board
    }

    fn overview(&mut self) -> Result<Overview<'_>, Infallible> {
        let arena = &self.arena;
        let stocks = self.players().map(|player| arena.stocks(player).to_vec()).collect();
        let mut overview = Overview::new(arena.tick(), arena.units(), stocks);
        overview.shots = arena.shots().iter().map(|shot| (shot.shooter, shot.at)).collect();
        if arena.rules().fog {
            overview.views =
                self.players().map(|player| (player, Cow::Owned(arena.observe(player)))).collect();
        }
        Ok(overview)
    }
}

impl Match {
    /// The arena game of `setup` at tick 0, with one of `players` for each of its seats.
    pub fn new(setup: &Setup, players: &[PlayerSpec]) -> Result<Self, MatchError> {
        Self::seated(ArenaEngine::new(setup)?, players)
    }

    /// Records the game from this tick on, unless it is being recorded already.
    pub fn record(&mut self) {
        self.try_record().expect(CANNOT_FAIL);
    }

    /// Plays one tick, unless the game is over.
    pub fn step(&mut self) {
        self.try_step().expect(CANNOT_FAIL);
    }

    /// Plays one tick, asking `decide` for the orders of each player made by [`PlayerSpec::external`].
    pub fn step_with(&mut self, decide: impl FnMut(PlayerId, &Observation) -> Vec<Order>) {
        self.try_step_with(decide).expect(CANNOT_FAIL);
    }

    /// Plays to the end.
    pub fn run(&mut self) -> MatchResult {
        self.try_run().expect(CANNOT_FAIL)
    }

    /// The game itself.
    pub fn arena(&self) -> &Arena {
        &self.engine.arena
    }

    /// The game itself, to place or remove things between ticks.
    pub fn arena_mut(&mut self) -> &mut Arena {
        &mut self.engine.arena
    }

    /// Gives a client's steps for the next tick.
    pub(crate) fn give_steps(&mut self, player: PlayerId, steps: Vec<Step>) {
        self.engine.controls[player.0].steps = steps;
    }

    pub(crate) fn take_refusals(&mut self, player: PlayerId) -> Vec<Refusal> {
        mem::take(&mut self.engine.controls[player.0].refusals)
    }

    pub(crate) fn remote_players(&self) -> Vec<PlayerId> {
        self.engine.players().filter(|player| self.seats[player.0].brain.is_none()).collect()
    }

    pub(crate) fn seat_client(&mut self, player: PlayerId, name: String) {
        self.seats[player.0].name = name;
    }

    pub(crate) fn drop_client(&mut self, player: PlayerId, cause: String) {
        self.seats[player.0].dropped = Some(Dropped { player, tick: self.arena().tick(), cause });
    }
}
