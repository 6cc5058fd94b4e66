//! The primitives that a driver makes of orders, for engines with no pathfinding or combat of their own.

use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::{KindId, Tick, UnitId, UpgradeId};

/// One primitive action for one unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Step {
    /// Who acts.
    pub unit: UnitId,
    /// What it does.
    pub action: Action,
}

impl Step {
    /// Has `unit` do `action`.
    pub fn new(unit: UnitId, action: Action) -> Self {
        Self { unit, action }
    }
}

/// What an engine can do without help. Whatever an action names must already be in reach or range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Walk in a straight line; in a grid game, to the next cell.
    Move {
        /// Where to.
        to: Point,
    },
    /// Stand still.
    Stop,
    /// Do nothing for a while.
    Wait {
        /// How long.
        ticks: Tick,
    },
    /// Shoot at a unit.
    Attack {
        /// At whom.
        target: UnitId,
    },
    /// Shoot at a point, and hit whatever is there when the shot lands.
    AttackGround {
        /// At where.
        at: Point,
    },
    /// Fill up from a deposit.
    Gather {
        /// From where.
        deposit: UnitId,
    },
    /// Hand a load in.
    Unload {
        /// To where.
        depot: UnitId,
    },
    /// Build or train.
    Produce {
        /// What to make.
        kind: KindId,
        /// Where, if the engine does not choose.
        at: Option<Point>,
    },
    /// Train several units.
    ProduceMany {
        /// What to make.
        kind: KindId,
        /// How many.
        count: u32,
    },
    /// Work on a building site, or mend a friend.
    Repair {
        /// Which.
        target: UnitId,
    },
    /// Heal a friend.
    Heal {
        /// Whom.
        target: UnitId,
    },
    /// Take an enemy's capture points.
    Capture {
        /// Whose.
        target: UnitId,
    },
    /// Go into a garrison.
    Enter {
        /// Whose.
        host: UnitId,
    },
    /// Come out of a garrison.
    Leave,
    /// Research an upgrade.
    Research {
        /// Which.
        upgrade: UpgradeId,
    },
    /// Change mode.
    SwitchMode {
        /// An index into [`Kind::modes`](crate::Kind::modes), or `None` for the ordinary mode.
        mode: Option<usize>,
    },
}
