//! What a player is told: once at the start, and then each tick.

use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::{Action, Ground, KindId, PlayerId, Report, Rules, TeamId, Tick, UnitId, UpgradeId, is_default};

/// What a player knows before the first tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Start {
    /// The rules of the game.
    pub rules: Rules,
    /// The side that this player plays.
    pub player: PlayerId,
    /// Each player's team.
    pub teams: Vec<TeamId>,
    /// The map, as far as it is known.
    pub ground: Grid<Ground>,
    /// Enemies and deposits that the engine discloses before the game, though fog may hide them in play.
    #[serde(default)]
    pub disclosed: Vec<Unit>,
    /// What the engine, or the driver in front of it, does by itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skills: Skills,
}

impl Start {
    /// The start of a game for `player`, one of `players` who each play for themselves.
    pub fn new(rules: Rules, ground: Grid<Ground>, player: PlayerId, players: usize) -> Self {
        let teams = (0..players).map(TeamId).collect();
        Self { rules, player, teams, ground, disclosed: Vec::new(), skills: Skills::default() }
    }

    /// Whether `owner` is a player of another team.
    #[inline]
    pub fn is_enemy(&self, owner: Option<PlayerId>) -> bool {
        owner.is_some_and(|owner| self.teams.get(owner.0) != self.teams.get(self.player.0))
    }
}

/// What units do without being told, so that a player counts on no skill that it will not get.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Skills {
    /// They find their own way round walls and buildings. If not, a route must give every turn.
    pub finds_paths: bool,
    /// They wait or slow down to keep a route's `arrive_at`.
    pub keeps_time: bool,
    /// They fire at enemies in range.
    pub picks_targets: bool,
    /// Idle ones go after enemies that they see.
    pub chases: bool,
    /// They share targets so as to kill one at a time.
    pub focuses_fire: bool,
    /// They step back between shots from enemies that they outrange.
    pub kites: bool,
    /// Gatherers move on to a like deposit nearby when theirs is spent or full, under the same order.
    pub finds_next_deposit: bool,
    /// Healers tend the wounded near them.
    pub heals: bool,
}

/// The room that a player's units take up and have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Population {
    /// What they take up, those in training included.
    pub used: u32,
    /// What there is, within the cap.
    pub room: u32,
}

impl Population {
    /// So much `used` of so much `room`.
    pub fn new(used: u32, room: u32) -> Self {
        Self { used, room }
    }

    /// The room that is left.
    pub fn free(self) -> u32 {
        self.room.saturating_sub(self.used)
    }
}

/// What a player may see at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Observation {
    /// The present tick.
    pub tick: Tick,
    /// The amount of each resource that can be spent now, with running production already taken off.
    pub stock: Vec<u32>,
    /// The player's own units and every other in sight, in order of id.
    pub units: Vec<Unit>,
    /// The upgrades that the player has finished.
    pub upgrades: Vec<UpgradeId>,
    /// Cells first seen, or changed, since the last observation.
    pub revealed: Vec<(Cell, Ground)>,
    /// How each order stands. One that is done or has failed is reported once, and then the unit is idle.
    pub reports: Vec<Report>,
    /// The player's room, as the engine counts it. Without it, [`Holdings`](crate::Holdings) works it out.
    #[serde(skip_serializing_if = "is_default")]
    pub population: Option<Population>,
    /// Cells that were seen to change hands since the last observation, and whose they now are.
    #[serde(skip_serializing_if = "is_default")]
    pub territory: Vec<(Cell, Option<PlayerId>)>,
}

impl Observation {
    /// The unit called `id`, if it is in sight.
    #[inline]
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.binary_search_by_key(&id, |unit| unit.id).ok().map(|index| &self.units[index])
    }
}

/// A unit, building or deposit as it is seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Unit {
    /// Its name for the whole game.
    pub id: UnitId,
    /// What it is. This may change, as when a soldier is promoted.
    pub kind: KindId,
    /// Whose it is; `None` for wild deposits and wildlife. This may change, as when it is captured.
    pub owner: Option<PlayerId>,
    /// The centre of its footprint.
    pub position: Point,
    /// How far it moved in the last tick, where movement is continuous.
    pub velocity: Point,
    /// Hit points left.
    pub hit_points: u32,
    /// What a gatherer carries or a deposit has left; `u32::MAX` for an endless deposit.
    pub amount: u32,
    /// An index into [`Kind::modes`](crate::Kind::modes), or `None` in its ordinary mode.
    pub mode: Option<usize>,
    /// Ticks until it can fire again.
    pub cooldown: Tick,
    /// Whether it is a building site, which blocks and can be hit but does nothing yet.
    pub unfinished: bool,
    /// Whether it is off the map for now, as a builder is inside its site. Only its owner is told of it.
    pub absent: bool,
    /// What it is in the middle of.
    pub activity: Option<Activity>,
    /// The index of the resource that a gatherer carries, where there are several.
    #[serde(skip_serializing_if = "is_default")]
    pub carrying: Option<usize>,
    /// The share of the work on a building site that is done, from 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub progress: f64,
    /// The share of its capture points that enemies have taken, from 0 to 1.
    #[serde(skip_serializing_if = "is_default")]
    pub captured: f64,
    /// The unit that it is garrisoned in. It is then `absent` too.
    #[serde(skip_serializing_if = "is_default")]
    pub inside: Option<UnitId>,
}

impl Unit {
    /// An idle unit.
    pub fn new(id: UnitId, kind: KindId, owner: Option<PlayerId>, position: Point, hit_points: u32) -> Self {
        Self { id, kind, owner, position, hit_points, ..Self::default() }
    }
}

/// An action in progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Activity {
    /// What is being done.
    pub action: Action,
    /// The tick at which it began.
    pub started: Tick,
    /// The first tick that shows its effect, if its length is fixed.
    pub ends: Option<Tick>,
}

impl Activity {
    /// `action`, running from `started` until `ends`.
    pub fn new(action: Action, started: Tick, ends: Option<Tick>) -> Self {
        Self { action, started, ends }
    }
}
