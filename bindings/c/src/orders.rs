//! What a player tells an engine.

use fieldcraft::game::{Order, Stance, Task, UnitId};

use crate::boundary::FcPoint;

/// What a unit can be told to do. Each names the fields of `FcOrder` that it uses.
#[repr(C)]
#[derive(Clone, Copy, Default)]
#[allow(clippy::enum_variant_names)]
pub enum FcTask {
    /// Drop the present order.
    #[default]
    FcStop = 0,
    /// Follow `route` to `at`, arriving no sooner than `arrive_at`. Unless `press` is set, fight on the way.
    FcGo = 1,
    /// Carry loads from the deposit `target` to the nearest depot.
    FcGather = 2,
    /// Put up a building of the kind `index`, centred on `at`.
    FcBuild = 3,
    /// Make a unit of the kind `index`.
    FcTrain = 4,
    /// Research the upgrade `index`.
    FcResearch = 5,
    /// Destroy `target`.
    FcAttack = 6,
    /// Stay within `leash` of `at`, and fight what comes.
    FcHold = 7,
    /// Change to the mode `index`, counted as in `FcUnit`.
    FcSwitchMode = 8,
    /// Make `count` units of the kind `index`, as a batch or through the queue.
    FcTrainMany = 9,
    /// Work on the building site `target`, or mend it.
    FcRepair = 10,
    /// Follow `target` and heal it.
    FcHeal = 11,
    /// Take the capture points of `target`.
    FcCapture = 12,
    /// Go into `target`.
    FcGarrison = 13,
    /// Come out of a garrison.
    FcUngarrison = 14,
}

/// A task for one unit, which stands until it is done, fails or is replaced. Unused fields are 0.
#[repr(C)]
#[derive(Default)]
pub struct FcOrder {
    pub unit: u64,
    pub task: FcTask,
    pub index: u32,
    pub target: u64,
    pub at: FcPoint,
    pub leash: f64,
    pub route: *const FcPoint,
    pub route_count: usize,
    pub arrive_at: u32,
    pub press: bool,
    pub count: u32,
}

/// One tick's orders, and the routes that they point into.
#[derive(Default)]
pub(crate) struct OrderList {
    pub(crate) orders: Vec<FcOrder>,
    routes: Vec<Vec<FcPoint>>,
}

impl OrderList {
    pub(crate) fn new(orders: Vec<Order>) -> Self {
        let mut list = Self::default();
        for order in orders {
            let fields = list.fields(order.task);
            list.orders.push(FcOrder { unit: order.unit.0, ..fields });
        }
        list
    }

    fn fields(&mut self, task: Task) -> FcOrder {
        let of = |task, index: usize| FcOrder { task, index: index as u32, ..FcOrder::default() };
        let on = |task, target: UnitId| FcOrder { target: target.0, ..of(task, 0) };
        match task {
            Task::Go { route, arrive_at, stance } => {
                let route: Vec<FcPoint> = route.into_iter().map(FcPoint::from).collect();
                let order = FcOrder {
                    at: route.last().copied().unwrap_or_default(),
                    route: route.as_ptr(),
                    route_count: route.len(),
                    arrive_at: arrive_at.unwrap_or(0),
                    press: stance == Stance::Press,
                    ..of(FcTask::FcGo, 0)
                };
                self.routes.push(route);
                order
            }
            Task::Gather { deposit } => on(FcTask::FcGather, deposit),
            Task::Build { kind, site } => FcOrder { at: site.into(), ..of(FcTask::FcBuild, kind.0) },
            Task::Train { kind } => of(FcTask::FcTrain, kind.0),
            Task::Research { upgrade } => of(FcTask::FcResearch, upgrade.0),
            Task::Attack { target } => on(FcTask::FcAttack, target),
            Task::Hold { post, leash } => FcOrder { at: post.into(), leash, ..of(FcTask::FcHold, 0) },
            Task::SwitchMode { mode } => of(FcTask::FcSwitchMode, mode.map_or(0, |mode| mode + 1)),
            Task::TrainMany { kind, count } => FcOrder { count, ..of(FcTask::FcTrainMany, kind.0) },
            Task::Repair { target } => on(FcTask::FcRepair, target),
            Task::Heal { target } => on(FcTask::FcHeal, target),
            Task::Capture { target } => on(FcTask::FcCapture, target),
            Task::Garrison { host } => on(FcTask::FcGarrison, host),
            Task::Ungarrison => of(FcTask::FcUngarrison, 0),
            _ => of(FcTask::FcStop, 0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_task_of_an_ordinary_rts_becomes_a_stop() {
        let sample = include_str!("../../../crates/game/tests/samples/seam-1-town.json");
        let orders = serde_json::from_str::<serde_json::Value>(sample).unwrap()["orders"].take();
        let list = OrderList::new(serde_json::from_value(orders).unwrap());
        let fields: Vec<_> =
            list.orders.iter().map(|it| (it.task as u32, it.index, it.target, it.count)).collect();
        assert_eq!(
            fields,
            [(9, 1, 0, 3), (10, 0, 3, 0), (11, 0, 4, 0), (12, 0, 5, 0), (13, 0, 1, 0), (14, 0, 0, 0)]
        );
    }
}
