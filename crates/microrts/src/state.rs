//! One state line, checked and turned into the seam's units.

use std::collections::BTreeMap;

use fieldcraft_game::{Action, Activity, Ground, Kind, PlayerId, Rules, Tick, Unit, UnitId};
use fieldcraft_raster::{Cell, Grid};
use fieldcraft_text::microrts::walls;
use serde::Deserialize;

use crate::reply::{ATTACK, HARVEST, MOVE, PRODUCE, RETURN, WAIT};
use crate::rules::kind_named;

/// The longest side of a map, in cells. The engine's largest is 192.
const MAX_SIDE: usize = 1024;
/// The latest tick, which leaves room to add any duration.
const MAX_TICK: Tick = 1_000_000_000;

#[derive(Deserialize)]
struct WireState {
    time: Tick,
    pgs: WireBoard,
    actions: Vec<WireAssignment>,
}

#[derive(Deserialize)]
struct WireBoard {
    /// The engine may send these three only before the game.
    width: Option<usize>,
    height: Option<usize>,
    terrain: Option<String>,
    players: Vec<WirePlayer>,
    units: Vec<WireUnit>,
}

#[derive(Deserialize)]
struct WirePlayer {
    #[serde(rename = "ID")]
    id: usize,
    /// The bare engine can overspend, so this can be negative.
    resources: i32,
}

#[derive(Deserialize)]
struct WireUnit {
    #[serde(rename = "type")]
    kind: String,
    #[serde(rename = "ID")]
    id: u64,
    player: i32,
    x: i32,
    y: i32,
    resources: i32,
    hitpoints: u16,
}

#[derive(Deserialize)]
struct WireAssignment {
    #[serde(rename = "ID")]
    id: u64,
    time: Tick,
    action: WireAction,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireAction {
    #[serde(rename = "type")]
    code: u8,
    parameter: i32,
    x: i16,
    y: i16,
    #[serde(rename = "unitType")]
    product: String,
}

/// A state in which every unit has a cell and an id of its own.
#[derive(Debug)]
pub(crate) struct State {
    pub tick: Tick,
    pub ground: Grid<Ground>,
    /// Each player's stock, with running production still in it.
    pub stocks: [u32; 2],
    /// In order of id.
    pub units: Vec<Unit>,
}

impl State {
    /// `known` is the map of an earlier state of this game, for a state that has none.
    pub fn read(json: &str, rules: &Rules, known: Option<&Grid<Ground>>) -> Result<Self, String> {
        let WireState { time, pgs: board, actions } =
            serde_json::from_str(json).map_err(|error| format!("bad state: {error}"))?;
        if time > MAX_TICK {
            return Err(format!("the time is {time}; the most is {MAX_TICK}"));
        }
        let ground = board.ground(known)?;
        let mut units = Vec::with_capacity(board.units.len());
        let mut standing = BTreeMap::new();
        for wire in &board.units {
            let unit = wire.to_unit(rules, &ground)?;
            if let Some(other) = standing.insert(unit.position.cell(), unit.id) {
                return Err(format!("units {other} and {} are both at {}", unit.id, unit.position));
            }
            units.push(unit);
        }
        units.sort_by_key(|unit| unit.id);
        if let Some(pair) = units.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(format!("two units have the id {}", pair[0].id));
        }
        for assignment in &actions {
            if let Ok(index) = units.binary_search_by_key(&UnitId(assignment.id), |unit| unit.id) {
                units[index].activity = Some(assignment.to_activity(&units[index], rules, &standing)?);
            }
        }
        Ok(Self { tick: time, ground, stocks: [board.stock(0)?, board.stock(1)?], units })
    }
}

impl WireBoard {
    fn ground(&self, known: Option<&Grid<Ground>>) -> Result<Grid<Ground>, String> {
        let (width, height, terrain) = match (self.width, self.height, &self.terrain) {
            (Some(width), Some(height), Some(terrain)) => (width, height, terrain),
            (None, None, None) => {
                let remedy = "have the engine send preGameAnalysis, or set constants_in_state=true";
                return known
                    .cloned()
                    .ok_or_else(|| format!("no state of this game has had a map; {remedy}"));
            }
            _ => return Err("a state must have all of width, height and terrain, or none".into()),
        };
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(format!("the map is {width} by {height}, but a side must be from 1 to {MAX_SIDE}"));
        }
        let cells = walls(terrain, width * height)?.into_iter();
        Grid::from_vec(
            width,
            height,
            cells.map(|is_wall| if is_wall { Ground::Wall } else { Ground::Open }).collect(),
        )
        .map_err(|error| format!("bad terrain: {error}"))
    }

    fn stock(&self, id: usize) -> Result<u32, String> {
        let player = self.players.iter().find(|player| player.id == id);
        Ok(player.ok_or_else(|| format!("the state has no player {id}"))?.resources.max(0).unsigned_abs())
    }
}

impl WireUnit {
    fn to_unit(&self, rules: &Rules, ground: &Grid<Ground>) -> Result<Unit, String> {
        let cell = Cell::new(self.x, self.y);
        if !ground.contains(cell) {
            return Err(format!("unit {} is off the map, at {cell}", self.id));
        }
        let owner = match self.player {
            -1 => None,
            0 | 1 => Some(PlayerId(self.player as usize)),
            other => return Err(format!("unit {} belongs to player {other}, not to -1, 0 or 1", self.id)),
        };
        let kind = kind_named(rules, &self.kind)?;
        let mut unit = Unit::new(UnitId(self.id), kind, owner, cell.centre(), self.hitpoints.into());
        unit.amount = self.resources.max(0).unsigned_abs();
        Ok(unit)
    }
}

impl WireAssignment {
    fn to_activity(
        &self,
        unit: &Unit,
        rules: &Rules,
        standing: &BTreeMap<Cell, UnitId>,
    ) -> Result<Activity, String> {
        let WireAction { code, parameter, x, y, ref product } = self.action;
        let kind = rules.kind(unit.kind);
        let gathering = kind.gathering.clone().unwrap_or_default();
        let next_cell = || {
            let neighbours = unit.position.cell().neighbours4();
            let direction = usize::try_from(parameter).ok().and_then(|index| neighbours.get(index).copied());
            direction.ok_or_else(|| format!("unit {} acts in direction {parameter}, not 0 to 3", unit.id))
        };
        // What a unit works at may be spent, destroyed or in the fog. Then it is merely busy.
        let at_neighbour = |action: fn(UnitId) -> Action, ticks| {
            next_cell()
                .map(|cell| (standing.get(&cell).map_or(Action::Wait { ticks }, |&id| action(id)), ticks))
        };
        let (action, ticks) = match code {
            WAIT => {
                let ticks = parameter.max(1).unsigned_abs();
                (Action::Wait { ticks }, ticks)
            }
            MOVE => (Action::Move { to: next_cell()?.centre() }, move_time(kind)),
            HARVEST => at_neighbour(|deposit| Action::Gather { deposit }, gathering.load_time)?,
            RETURN => at_neighbour(|depot| Action::Unload { depot }, gathering.unload_time)?,
            PRODUCE => {
                let kind = kind_named(rules, product)?;
                (Action::Produce { kind, at: Some(next_cell()?.centre()) }, rules.kind(kind).build_time)
            }
            ATTACK => {
                let at = Cell::new(x.into(), y.into()).centre();
                (Action::AttackGround { at }, kind.weapon.as_ref().map_or(1, |weapon| weapon.delay))
            }
            _ => return Err(format!("unit {} has an action of type {code}, not 0 to 5", unit.id)),
        };
        let started = self.time.min(MAX_TICK);
        Ok(Activity::new(action, started, Some(started + ticks)))
    }
}

fn move_time(kind: &Kind) -> Tick {
    if kind.is_mobile() { kind.speed.recip().round() as Tick } else { 1 }
}
