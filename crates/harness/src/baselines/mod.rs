//! Simple opponents to measure the AI against. Each has one idea, and the full skill of the driver under it.

mod army;
mod economy;
mod search;

use std::collections::BTreeMap;

use fieldcraft_game::{Observation, Order, Player, Start, Status, Task, Unit, UnitId};
use serde::{Deserialize, Serialize};

use self::army::Army;
use self::economy::Economy;

/// Ticks between a baseline's decisions.
const THINKING_PERIOD: u32 = 4;

/// One of the simple opponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Baseline {
    /// Gives no orders. Its units still fire at what comes in range.
    Idle,
    /// Makes the cheapest fighters early, and sends each at the nearest enemy.
    Rush,
    /// Guards its buildings and makes the strongest fighters, then attacks late and in one body.
    Turtle,
    /// Attacks in one body with long-ranged fighters, which step back while they reload.
    Kite,
}

impl Baseline {
    /// Every baseline.
    pub const ALL: &[Self] = &[Self::Rush, Self::Turtle, Self::Kite, Self::Idle];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Rush => "rush",
            Self::Turtle => "turtle",
            Self::Kite => "kite",
        }
    }

    /// The baseline called `name`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|baseline| baseline.name().eq_ignore_ascii_case(name))
    }

    /// This baseline as the player of one game.
    pub fn player(self, start: &Start) -> BaselinePlayer {
        BaselinePlayer {
            style: self,
            start: start.clone(),
            tasks: BTreeMap::new(),
            economy: Economy::default(),
            army: Army::default(),
        }
    }
}

/// A [`Baseline`] in the middle of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BaselinePlayer {
    style: Baseline,
    /// With the ground kept up to date.
    start: Start,
    /// The orders that are running, and whether each has been paid for.
    tasks: BTreeMap<UnitId, (Task, bool)>,
    economy: Economy,
    army: Army,
}

impl Player for BaselinePlayer {
    fn decide(&mut self, seen: &Observation) -> Vec<Order> {
        if self.style == Baseline::Idle {
            return Vec::new();
        }
        for &(cell, ground) in &seen.revealed {
            if let Some(known) = self.start.ground.get_mut(cell) {
                *known = ground;
            }
        }
        for report in &seen.reports {
            match report.status {
                Status::Running => {}
                Status::Paid => drop(self.tasks.entry(report.unit).and_modify(|(_, paid)| *paid = true)),
                status => match self.tasks.remove(&report.unit) {
                    Some((task, _)) if status != Status::Done => {
                        self.economy.note_failure(&task);
                        self.army.note_failure(&task);
                    }
                    _ => {}
                },
            }
        }
        if !seen.tick.is_multiple_of(THINKING_PERIOD) {
            return Vec::new();
        }
        self.tasks.retain(|id, _| seen.unit(*id).is_some());
        let (start, style) = (&self.start, self.style);
        let own = seen.units.iter().filter(|unit| unit.owner == Some(start.player)).collect();
        let mut turn = Turn { style, start, seen, own, tasks: &mut self.tasks, orders: Vec::new() };
        self.economy.run(&mut turn);
        self.army.run(&mut turn);
        turn.orders
    }
}

/// What one decision works from, and the orders that it has given so far.
struct Turn<'a> {
    style: Baseline,
    start: &'a Start,
    seen: &'a Observation,
    own: Vec<&'a Unit>,
    tasks: &'a mut BTreeMap<UnitId, (Task, bool)>,
    orders: Vec<Order>,
}

impl<'a> Turn<'a> {
    fn kind(&self, unit: &Unit) -> &'a fieldcraft_game::Kind {
        self.start.rules.kind(unit.kind)
    }

    fn task(&self, unit: &Unit) -> Option<&Task> {
        self.tasks.get(&unit.id).map(|(task, _)| task)
    }

    fn give(&mut self, unit: &Unit, task: Task) {
        if self.task(unit) != Some(&task) {
            self.orders.push(Order::new(unit.id, task.clone()));
            self.tasks.insert(unit.id, (task, false));
        }
    }
}

fn is_fighter(kind: &fieldcraft_game::Kind) -> bool {
    kind.is_mobile() && kind.weapon.is_some() && kind.gathering.is_none()
}

/// The one of `units` that is nearest to `point`.
fn nearest<'a>(
    units: impl IntoIterator<Item = &'a Unit>,
    point: fieldcraft_raster::Point,
) -> Option<&'a Unit> {
    let squared = |unit: &Unit| (unit.position - point).dot(unit.position - point);
    units.into_iter().min_by(|a, b| squared(a).total_cmp(&squared(b)))
}
