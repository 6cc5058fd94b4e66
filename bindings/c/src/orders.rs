//! What a player tells an engine.

use fieldcraft::game::{Order, Stance, Task};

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
            Task::Gather { deposit } => FcOrder { target: deposit.0, ..of(FcTask::FcGather, 0) },
            Task::Build { kind, site } => FcOrder { at: site.into(), ..of(FcTask::FcBuild, kind.0) },
            Task::Train { kind } => of(FcTask::FcTrain, kind.0),
            Task::Research { upgrade } => of(FcTask::FcResearch, upgrade.0),
            Task::Attack { target } => FcOrder { target: target.0, ..of(FcTask::FcAttack, 0) },
            Task::Hold { post, leash } => FcOrder { at: post.into(), leash, ..of(FcTask::FcHold, 0) },
            Task::SwitchMode { mode } => of(FcTask::FcSwitchMode, mode.map_or(0, |mode| mode + 1)),
            _ => of(FcTask::FcStop, 0),
        }
    }
}
