//! Durable orders on an engine that acknowledges nothing.
//!
//! Before a turn, `dispatch` turns each waiting order into commands. After it, `progress` reads from the units how each
//! order stands.

mod dispatch;
mod progress;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_game::{Failure, KindId, Order, Report, Status, Task, Tick, UnitId};
use fieldcraft_raster::Point;
use serde_json::Value;

use crate::view::{Known, View};
use dispatch::Dispatcher;

/// How many orders a player has given, and how many of them came to nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OrderCount {
    /// All of them.
    pub given: u64,
    /// By cause, those that the engine refused or ignored, or would have if they had been sent.
    pub refused: Vec<(Failure, u64)>,
}

impl OrderCount {
    /// The refused ones, whatever the cause.
    pub fn illegal(&self) -> u64 {
        self.refused.iter().map(|entry| entry.1).sum()
    }

    fn refuse(&mut self, cause: Failure) {
        match self.refused.iter_mut().find(|entry| entry.0 == cause) {
            Some(entry) => entry.1 += 1,
            None => self.refused.push((cause, 1)),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Orders {
    pub count: OrderCount,
    jobs: BTreeMap<UnitId, Job>,
    /// The units with new orders, in the order given, which is the order in which they are paid for.
    waiting: Vec<UnitId>,
    ended: BTreeMap<UnitId, Status>,
    /// Units whose order has failed, and which the engine may still be moving.
    to_stop: BTreeSet<UnitId>,
    /// Units that are not in their usual stance.
    holding: BTreeSet<UnitId>,
}

#[derive(Debug)]
struct Job {
    task: Task,
    stage: Stage,
    /// When it was given, or last had something other than stock or room to wait for.
    since: Tick,
    /// Whether the unit has been told what to do while it waits.
    set_off: bool,
    /// The building site of a `Build`.
    site: Option<UnitId>,
    /// Where the unit was and how far its work had come when either last changed, and at what tick.
    mark: (Point, f64, Tick),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Waiting,
    /// Its commands are in this turn.
    Sent,
    /// The engine has been seen to act on it.
    Taken,
}

impl Orders {
    pub fn submit(&mut self, orders: &[Order], view: &View) {
        for order in orders {
            self.count.given += 1;
            self.ended.remove(&order.unit);
            let Some(known) = view.get(order.unit).filter(|known| view.owns(known)) else {
                self.count.refuse(Failure::NotAllowed);
                self.ended.insert(order.unit, Status::Failed(Failure::NotAllowed));
                continue;
            };
            let (task, mark) = (order.task.clone(), (known.unit.position, 0.0, view.tick));
            let job = Job { task, stage: Stage::Waiting, since: view.tick, set_off: false, site: None, mark };
            if self.jobs.insert(order.unit, job).is_none_or(|old| old.stage != Stage::Waiting) {
                self.waiting.push(order.unit);
            }
        }
    }

    /// The commands for the coming turn.
    pub fn commands(&mut self, view: &View) -> Vec<Value> {
        let mut dispatcher = Dispatcher::new(view, &mut self.holding);
        let mut refused = Vec::new();
        self.waiting.retain(|&id| {
            let (Some(job), Some(known)) = (self.jobs.get_mut(&id), view.get(id)) else { return false };
            match dispatcher.dispatch(known, job) {
                Ok(stage) => job.stage = stage,
                Err(cause) => {
                    refused.push((id, cause));
                    return false;
                }
            }
            job.stage == Stage::Waiting
        });
        for (id, cause) in refused {
            self.jobs.remove(&id);
            self.count.refuse(cause);
            self.ended.insert(id, Status::Failed(cause));
            self.to_stop.insert(id);
        }
        let idle = std::mem::take(&mut self.to_stop).into_iter().filter(|id| !self.jobs.contains_key(id));
        idle.filter_map(|id| view.get(id))
            .filter(|known| view.owns(known))
            .for_each(|known| dispatcher.halt(known));
        dispatcher.finish()
    }

    /// Reads how each order stands after a turn.
    pub fn review(&mut self, view: &View) {
        self.jobs.retain(|&id, job| {
            let Some(known) = view.get(id).filter(|known| view.owns(known)) else { return false };
            if job.stage == Stage::Waiting {
                return true;
            }
            let Some(status) = progress::ending(job, known, view) else {
                job.stage = Stage::Taken;
                return true;
            };
            if let Status::Failed(cause) = status {
                self.to_stop.insert(id);
                if job.stage == Stage::Sent {
                    self.count.refuse(cause);
                }
            }
            self.ended.insert(id, status);
            false
        });
    }

    /// One for each order, in order of id. Those that have ended are given once.
    pub fn reports(&mut self) -> Vec<Report> {
        let mut all = std::mem::take(&mut self.ended);
        for (&id, job) in &self.jobs {
            let costs = matches!(
                job.task,
                Task::Build { .. } | Task::Train { .. } | Task::TrainMany { .. } | Task::Research { .. }
            );
            all.insert(id, if costs && job.stage == Stage::Taken { Status::Paid } else { Status::Running });
        }
        all.into_iter().map(|(id, status)| Report::new(id, status)).collect()
    }
}

/// Our unfinished building of `kind` at `site`.
fn foundation(view: &View, kind: KindId, site: Point) -> Option<&Known> {
    /// In cells. Positions come in whole centimetres.
    const SAME_PLACE: f64 = 0.05;
    view.own()
        .find(|it| it.unit.unfinished && it.unit.kind == kind && it.unit.position.distance(site) < SAME_PLACE)
}
