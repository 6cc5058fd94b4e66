//! The driver for games in which each unit fills one cell and steps to one of four neighbours.
//!
//! Each tick, every idle unit's [`Duty`] gives a wish: the action that gets on with its order (`errand`). Near
//! enemies, a short forward search weighs that wish against fighting, waiting and stepping away (`combat`).
//! Units that are left standing in each other's way are then sorted out (`traffic`).
//!
//! Invariant: every step passes through [`Board::commit`], after which its cell and its cost are taken.

mod board;
mod combat;
mod duty;
mod errand;
mod land;
mod path;
mod stats;
#[cfg(test)]
mod tests;
mod traffic;

use std::collections::BTreeMap;

use fieldcraft_game::{Action, Observation, Order, Report, Skills, Start, Status, Step, Task, UnitId};
use serde::{Deserialize, Serialize};

use self::board::{Board, Side};
use self::combat::Combat;
use self::duty::Duty;
use self::errand::Errand;
use self::land::Land;
use crate::Driver;

/// Drives units in a grid game such as microRTS.
///
/// It assumes that an action takes a fixed time and has all its effect at the end, that a move or a production
/// reserves its cell meanwhile, and that a shot hits whatever is on the cell when it lands. A unit that gets no
/// step must be idle again at the next tick. Footprints, splash and upgrades to weapons are not modelled.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellDriver {
    start: Start,
    land: Land,
    /// One for every own unit. A unit with no order has [`Task::Stop`].
    duties: BTreeMap<UnitId, Duty>,
}

impl CellDriver {
    /// A driver for the game and the side that `start` describes.
    pub fn new(start: &Start) -> Self {
        Self { start: start.clone(), land: Land::new(start), duties: BTreeMap::new() }
    }

    fn take_orders(&mut self, observation: &Observation, orders: &[Order]) {
        for order in orders {
            if let Some((duty, unit)) = self.duties.get_mut(&order.unit).zip(observation.unit(order.unit)) {
                duty.replace(&order.task, unit, &self.start.rules, observation);
            }
        }
    }

    /// The idle own pieces in the order they choose: those nearest an enemy, then those longest on their way,
    /// and last the buildings, which must see where the traffic goes.
    fn turn_order(&self, board: &Board) -> Vec<(usize, Option<i32>)> {
        let mut idle: Vec<_> = (0..board.pieces.len())
            .filter(|&index| board.pieces[index].side == Side::Own && board.pieces[index].is_idle())
            .map(|index| (index, combat::contact(board, &self.land, index)))
            .collect();
        idle.sort_by_key(|&(index, contact)| {
            let piece = &board.pieces[index];
            (!piece.stats.is_mobile(), contact.unwrap_or(i32::MAX), self.duties[&piece.id].set_out)
        });
        idle
    }
}

impl Driver for CellDriver {
    fn skills(&self) -> Skills {
        let mut skills = Skills::default();
        (skills.finds_paths, skills.keeps_time, skills.picks_targets) = (true, true, true);
        (skills.focuses_fire, skills.kites) = (true, true);
        skills
    }

    fn review(&mut self, observation: &Observation) -> Vec<Report> {
        self.land.update(&self.start, observation);
        self.duties.retain(|id, _| observation.unit(*id).is_some());
        let mut reports = Vec::new();
        for unit in observation.units.iter().filter(|unit| unit.owner == Some(self.start.player)) {
            let duty = self.duties.entry(unit.id).or_insert_with(|| Duty::idle(unit, observation.tick));
            let Some(status) = duty.review(unit, &self.start, &self.land, observation) else { continue };
            reports.push(Report::new(unit.id, status));
            if !matches!(status, Status::Running | Status::Paid) {
                duty.stand_down(unit, observation.tick);
            }
        }
        reports
    }

    fn act(&mut self, observation: &Observation, orders: &[Order]) -> Vec<Step> {
        self.take_orders(observation, orders);
        let mut board = Board::new(&self.start, &self.land, observation, &self.duties);
        let mut combat = Combat::default();
        let mut held_up = Vec::new();
        for (index, contact) in self.turn_order(&board) {
            let id = board.pieces[index].id;
            let Some(duty) = self.duties.get_mut(&id) else { continue };
            let wish = Errand::new(&board, &mut self.land, duty, index).wish();
            let action = match contact {
                Some(gap) => combat.choose(&board, &self.land, index, gap, &wish),
                None => wish.action.clone(),
            };
            board.pieces[index].settled = wish.action.is_none() && wish.path.is_empty();
            board.pieces[index].engaged = contact.is_some_and(combat::is_close);
            match action {
                Some(action) => {
                    duty.note(&action, board.now);
                    board.commit(index, action);
                }
                None if wish.action.is_none() && !wish.path.is_empty() => held_up.push((index, wish.path)),
                None => {}
            }
        }
        traffic::untangle(&mut board, &self.land, &mut self.duties, &held_up);
        board.into_steps()
    }
}

/// Whether `task` is done by one action of the engine's, so that ordering it again means doing it again.
fn is_production(task: &Task) -> bool {
    matches!(task, Task::Build { .. } | Task::Train { .. } | Task::Research { .. })
}

/// Whether `action` is one that [`is_production`] tasks end in.
fn produces(action: &Action) -> bool {
    matches!(action, Action::Produce { .. } | Action::Research { .. })
}
