//! The continuous driver, played in the arena.

mod chaos;
mod combat;
mod gathering;
mod making;
mod plain;
mod support;
mod traffic;
mod work;

use std::collections::BTreeMap;

use fieldcraft_arena::{Arena, Blueprint, Reason, Setup};
use fieldcraft_drive::{Conduct, ContinuousDriver, Driver};
use fieldcraft_game::{Kind, KindId, Order, PlayerId, Rules, Stance, Status, Task, Tick, UnitId};
use fieldcraft_raster::{Cell, Grid, Point};

const BLUE: PlayerId = PlayerId(0);
const RED: PlayerId = PlayerId(1);

/// An arena with a driver for each side. Any illegal step fails the test.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Field {
    arena: Arena,
    drivers: Vec<ContinuousDriver>,
    orders: Vec<Order>,
    /// The latest report on each unit, and its tick.
    reports: BTreeMap<UnitId, (Status, Tick)>,
}

impl Field {
    fn new(setup: &Setup) -> Self {
        Self::with_conduct(setup, Conduct::Skilled)
    }

    fn with_conduct(setup: &Setup, conduct: Conduct) -> Self {
        let arena = Arena::new(setup).unwrap();
        let drivers = (0..setup.teams.len())
            .map(|side| ContinuousDriver::with_conduct(&arena.start(PlayerId(side)), conduct))
            .collect();
        Self { arena, drivers, orders: Vec::new(), reports: BTreeMap::new() }
    }

    /// An empty map under the rules of `game`, with walls where `is_wall` says.
    fn walled(game: u8, (width, height): (usize, usize), fog: bool, is_wall: impl Fn(Cell) -> bool) -> Self {
        let mut setup = Setup::scenario(game, &Grid::from_fn(width, height, |cell| !is_wall(cell)));
        setup.fog = Some(fog);
        Self::new(&setup)
    }

    fn open(game: u8) -> Self {
        Self::walled(game, (96, 48), false, |_| false)
    }

    /// Open ground under the rules of game 5 as `edit` leaves them, with a town centre for each side.
    fn town(edit: impl FnOnce(&mut Rules)) -> Self {
        let mut setup = Setup::scenario(5, &Grid::filled(128, 48, true));
        let mut blueprint = Blueprint::default();
        edit(blueprint.rules_mut());
        (setup.blueprint, setup.stock) = (Some(Box::new(blueprint)), Some(0));
        let mut field = Self::new(&setup);
        field.place("town_centre", BLUE, [10.5, 24.5], 1);
        field.place("town_centre", RED, [120.5, 24.5], 1);
        field
    }

    fn kind(&self, name: &str) -> KindId {
        self.arena.rules().kind_named(name).unwrap()
    }

    /// Every unit of the kind called `name`.
    fn all(&self, name: &str) -> Vec<UnitId> {
        self.arena.units().filter(|unit| unit.kind == self.kind(name)).map(|unit| unit.id).collect()
    }

    fn place(
        &mut self,
        kind: &str,
        owner: impl Into<Option<PlayerId>>,
        at: [f64; 2],
        count: u32,
    ) -> Vec<UnitId> {
        self.arena.place(kind, owner.into(), at.into(), count).unwrap()
    }

    fn order(&mut self, units: &[UnitId], task: &Task) {
        self.orders.extend(units.iter().map(|unit| Order::new(*unit, task.clone())));
        self.reports.retain(|unit, _| !units.contains(unit));
    }

    fn step(&mut self) {
        let given = std::mem::take(&mut self.orders);
        let mut steps = Vec::new();
        for (side, driver) in self.drivers.iter_mut().enumerate() {
            let mut seen = self.arena.observe(PlayerId(side));
            seen.reports = driver.review(&seen);
            let fresh =
                seen.reports.iter().filter(|report| given.iter().all(|order| order.unit != report.unit));
            self.reports.extend(fresh.map(|report| (report.unit, (report.status, seen.tick))));
            steps.push(driver.act(&seen, &given));
        }
        for (side, steps) in steps.iter().enumerate() {
            let mut refusals = self.arena.submit(PlayerId(side), steps);
            refusals.retain(|refusal| refusal.reason != Reason::Forestalled);
            assert!(refusals.is_empty(), "tick {}: {}", self.arena.tick(), refusals[0]);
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

    /// Runs until the orders of all `units` have ended as `expected`, and gives the ticks that it took.
    #[track_caller]
    fn run_until(&mut self, units: &[UnitId], expected: Status, limit: Tick) -> Tick {
        for ticks in 0..limit {
            if units.iter().all(|unit| self.status(*unit) == Some(expected)) {
                return ticks;
            }
            self.step();
        }
        let others = units.iter().filter(|unit| self.status(**unit) != Some(expected));
        let others: Vec<_> =
            others.map(|unit| format!("{unit} at {}: {:?}", self.at(*unit), self.status(*unit))).collect();
        panic!("not {expected:?} after {limit} ticks: {others:#?}");
    }

    fn status(&self, unit: UnitId) -> Option<Status> {
        self.reports.get(&unit).map(|(status, _)| *status)
    }

    fn at(&self, unit: UnitId) -> Point {
        self.arena.unit(unit).unwrap().position
    }

    fn health(&self, units: &[UnitId]) -> u32 {
        units.iter().filter_map(|unit| self.arena.unit(*unit)).map(|unit| unit.hit_points).sum()
    }
}

fn kind_mut<'a>(rules: &'a mut Rules, name: &str) -> &'a mut Kind {
    rules.kinds.iter_mut().find(|kind| kind.name == name).unwrap()
}

fn go(to: [f64; 2]) -> Task {
    Task::Go { route: vec![to.into()], arrive_at: None, stance: Stance::Engage }
}
