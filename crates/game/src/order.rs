//! Durable orders, and how they turn out. A unit has one order at a time; a new one replaces it.

use std::fmt;

use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::{KindId, Tick, UnitId, UpgradeId};

/// A task for one unit, which stands until it is done, fails or is replaced.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Order {
    /// Who is to do it.
    pub unit: UnitId,
    /// What is to be done.
    pub task: Task,
}

impl Order {
    /// Tells `unit` to do `task`.
    pub fn new(unit: UnitId, task: Task) -> Self {
        Self { unit, task }
    }
}

/// What a unit can be told to do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Task {
    /// Follow a route. Done at its end, or as near as friends who are already there allow.
    Go {
        /// The points to pass. A group may share one route: each unit joins it where it can, keeps to the same
        /// side of obstacles, and finds its own way round whatever the route does not know of.
        route: Vec<Point>,
        /// When to arrive, for a unit that would otherwise be early.
        arrive_at: Option<Tick>,
        /// What to do about enemies on the way.
        stance: Stance,
    },
    /// Carry loads from a deposit to the nearest depot. Done when the deposit is spent.
    Gather {
        /// The deposit, which must have been seen or disclosed.
        deposit: UnitId,
    },
    /// Walk to a site and put up a building. Done when it stands, or once begun if that frees the builder.
    Build {
        /// What to build.
        kind: KindId,
        /// The centre of its footprint.
        site: Point,
    },
    /// Make one unit. Done when it appears.
    Train {
        /// What to make.
        kind: KindId,
    },
    /// Make several units, as a batch or through the maker's queue. Done when the last appears.
    TrainMany {
        /// What to make.
        kind: KindId,
        /// How many, up to [`Rules::most_in_one_order`](crate::Rules::most_in_one_order).
        count: u32,
    },
    /// Research an upgrade. Done when it applies.
    Research {
        /// What to research.
        upgrade: UpgradeId,
    },
    /// Destroy a target, dealing first with whatever threatens on the way. Done when it is gone.
    Attack {
        /// What to destroy.
        target: UnitId,
    },
    /// Stay near a post and fight what comes. Never done.
    Hold {
        /// Where to stand, or as near as there is room.
        post: Point,
        /// How far from the post it may go to fight, in cells.
        leash: f64,
    },
    /// Change mode. Done when the change is complete.
    SwitchMode {
        /// An index into [`Kind::modes`](crate::Kind::modes), or `None` for the ordinary mode.
        mode: Option<usize>,
    },
    /// Work on a building site or mend a damaged friend. Done when it is whole.
    Repair {
        /// What to work on.
        target: UnitId,
    },
    /// Follow a friend and heal it. Done when it is whole.
    Heal {
        /// Whom to heal.
        target: UnitId,
    },
    /// Take an enemy's capture points. Done when it changes hands.
    Capture {
        /// What to take.
        target: UnitId,
    },
    /// Go into a friendly building or transport. Done once inside.
    Garrison {
        /// What to enter.
        host: UnitId,
    },
    /// Come out of a garrison. Done once outside. A unit inside takes no other order.
    Ungarrison,
    /// Drop the present order. An idle unit still fires at what is in range and makes way for friends.
    Stop,
}

/// What a marching unit does about enemies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Stance {
    /// Leave the route to fight those that are near, then go on.
    #[default]
    Engage,
    /// Keep going, and fire only when that costs no time.
    Press,
}

/// How one unit's latest order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Report {
    /// Whose order.
    pub unit: UnitId,
    /// How it stands.
    pub status: Status,
}

impl Report {
    /// Says that the order of `unit` has `status`.
    pub fn new(unit: UnitId, status: Status) -> Self {
        Self { unit, status }
    }
}

/// How an order stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Under way. A build, train or research order has not been paid for yet.
    Running,
    /// Under way, and its cost has left [`Observation::stock`](crate::Observation::stock).
    Paid,
    /// Finished.
    Done,
    /// Given up.
    Failed(Failure),
}

/// Why an order was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Failure {
    /// There is no way there.
    NoRoute,
    /// There is a way, but the unit has long made no progress on it.
    Stuck,
    /// Something stays on the building site.
    SiteBlocked,
    /// The target is out of sight, or the deposit or depot is gone.
    TargetLost,
    /// The stock has long been too small. A short lack is waited out.
    CannotPay,
    /// The population has long been full, or the host or deposit is.
    NoRoom,
    /// The rules do not let this unit do that now.
    NotAllowed,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoRoute => "there is no way there",
            Self::Stuck => "the unit is stuck",
            Self::SiteBlocked => "the site is blocked",
            Self::TargetLost => "the target is lost",
            Self::CannotPay => "the stock is too small",
            Self::NoRoom => "there is no room",
            Self::NotAllowed => "the rules do not allow it",
        })
    }
}
