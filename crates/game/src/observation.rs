//! What a player is told: once at the start, and then each tick.

use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::{Action, KindId, PlayerId, Report, Rules, TeamId, Tick, UnitId, UpgradeId};

/// What a player knows of one cell, leaving aside what stands on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ground {
    /// Not seen yet.
    Unknown,
    /// Units can walk and build here.
    Open,
    /// Nothing passes.
    Wall,
}

/// What a player knows before the first tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
}

impl Start {
    /// The start of a game for `player`, one of `players` who each play for themselves.
    pub fn new(rules: Rules, ground: Grid<Ground>, player: PlayerId, players: usize) -> Self {
        Self { rules, player, teams: (0..players).map(TeamId).collect(), ground, disclosed: Vec::new() }
    }

    /// Whether `owner` is a player of another team.
    #[inline]
    pub fn is_enemy(&self, owner: Option<PlayerId>) -> bool {
        owner.is_some_and(|owner| self.teams.get(owner.0) != self.teams.get(self.player.0))
    }
}

/// What a player may see at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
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
#[serde(default)]
#[non_exhaustive]
pub struct Unit {
    /// Its name for the whole game.
    pub id: UnitId,
    /// What it is.
    pub kind: KindId,
    /// Whose it is; `None` for deposits and wildlife.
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
}

impl Unit {
    /// An idle unit.
    pub fn new(id: UnitId, kind: KindId, owner: Option<PlayerId>, position: Point, hit_points: u32) -> Self {
        Self { id, kind, owner, position, hit_points, ..Self::default() }
    }
}

/// An action in progress.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
