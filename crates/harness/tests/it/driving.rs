//! The continuous driver and the baselines, played in the arena.

mod baselines;

use fieldcraft_arena::{Arena, Setup};
use fieldcraft_drive::{ContinuousDriver, Driver};
use fieldcraft_game::{Player, PlayerId, Tick};
use fieldcraft_harness::baselines::BaselinePlayer;

/// An arena with a driver for each side. Any illegal step fails the test.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Field {
    arena: Arena,
    drivers: Vec<ContinuousDriver>,
    players: Vec<BaselinePlayer>,
}

impl Field {
    fn new(setup: &Setup) -> Self {
        let arena = Arena::new(setup).unwrap();
        let drivers =
            (0..setup.teams.len()).map(|side| ContinuousDriver::new(&arena.start(PlayerId(side)))).collect();
        Self { arena, drivers, players: Vec::new() }
    }

    fn step(&mut self) {
        for (side, driver) in self.drivers.iter_mut().enumerate() {
            let mut seen = self.arena.observe(PlayerId(side));
            seen.reports = driver.review(&seen);
            let orders = self.players[side].decide(&seen);
            let refusals = self.arena.submit(PlayerId(side), &driver.act(&seen, &orders));
            assert!(refusals.is_empty(), "tick {}: {}", seen.tick, refusals[0]);
        }
        self.arena.advance();
    }

    fn run(&mut self, ticks: Tick) {
        for _ in 0..ticks {
            if self.arena.outcome().is_none() {
                self.step();
            }
        }
    }
}
