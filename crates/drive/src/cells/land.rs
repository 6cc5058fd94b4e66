//! What stays put: walls, buildings and deposits, remembered through fog, and walking distances round them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use fieldcraft_game::{Observation, Start, Tick, Unit, UnitId};
use fieldcraft_raster::{Cell, Grid, spread};
use serde::{Deserialize, Serialize};

use super::stats::sides;

/// How far [`Surroundings`] reach along each axis, in cells.
pub(super) const NEARBY: i32 = 12;
/// The steps to a cell that [`Surroundings`] do not reach.
pub(super) const FAR: i32 = u8::MAX as i32;
/// The steps from a cell with no way to a field's goals.
pub(super) const NO_WAY: u32 = u32::MAX;
/// The most cells held in cached fields.
const CACHED_CELLS: usize = 1 << 21;

const WINDOW_SIDE: i32 = 2 * NEARBY + 1;
pub(super) const WINDOW_CELLS: usize = (WINDOW_SIDE * WINDOW_SIDE) as usize;

/// Where `cell` lies in a square array around `centre`, if it is [`NEARBY`].
#[inline]
pub(super) fn window_index(centre: Cell, cell: Cell) -> Option<usize> {
    let (x, y) = (cell.x - centre.x + NEARBY, cell.y - centre.y + NEARBY);
    ((x as u32) < WINDOW_SIDE as u32 && (y as u32) < WINDOW_SIDE as u32)
        .then_some((y * WINDOW_SIDE + x) as usize)
}

/// Walking distances from one cell to those near it. A blocked cell can end a walk.
#[derive(Clone, Debug)]
pub(super) struct Surroundings {
    centre: Cell,
    steps: [u8; WINDOW_CELLS],
}

impl Surroundings {
    #[inline]
    pub fn steps_to(&self, cell: Cell) -> i32 {
        window_index(self.centre, cell).map_or(FAR, |index| self.steps[index].into())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Land {
    walls: Grid<bool>,
    /// Buildings and deposits as last seen, in order of id.
    pub fixtures: Vec<Unit>,
    blocked: Grid<bool>,
    /// The tick until which each cell counts as on a gatherer's way.
    lanes: Grid<Tick>,
    #[serde(skip)]
    cache: Cache,
}

/// Answers that depend on `Land::blocked` alone.
#[derive(Clone, Debug, Default)]
struct Cache {
    surroundings: OnceLock<Grid<OnceLock<Box<Surroundings>>>>,
    fields: BTreeMap<Vec<Cell>, Arc<Grid<u32>>>,
}

impl Land {
    pub fn new(start: &Start) -> Self {
        let walls = start.ground.map(|&ground| start.rules.walking_speed(ground) == 0.0);
        let (blocked, lanes) = (walls.clone(), walls.map(|_| 0));
        let mut land = Self { walls, fixtures: Vec::new(), blocked, lanes, cache: Cache::default() };
        land.set_fixtures(start, start.disclosed.iter(), true);
        land
    }

    pub fn update(&mut self, start: &Start, observation: &Observation) {
        for &(cell, ground) in &observation.revealed {
            if let Some(wall) = self.walls.get_mut(cell) {
                *wall = start.rules.walking_speed(ground) == 0.0;
            }
        }
        let is_hidden = |unit: &&Unit| {
            observation.unit(unit.id).is_none()
                && unit.owner != Some(start.player)
                && !is_in_sight(start, observation, unit.position.cell())
        };
        let hidden: Vec<Unit> = self.fixtures.iter().filter(is_hidden).cloned().collect();
        self.set_fixtures(start, observation.units.iter().chain(&hidden), !observation.revealed.is_empty());
    }

    fn set_fixtures<'a>(&mut self, start: &Start, units: impl Iterator<Item = &'a Unit>, new_walls: bool) {
        let stays = |unit: &&Unit| {
            !start.rules.kind(unit.kind).is_mobile() && self.walls.contains(unit.position.cell())
        };
        let mut fixtures: Vec<Unit> = units.filter(stays).cloned().collect();
        fixtures.sort_by_key(|unit| unit.id);
        if new_walls || !fixtures.iter().map(|unit| unit.id).eq(self.fixtures.iter().map(|unit| unit.id)) {
            self.blocked = self.walls.clone();
            for fixture in &fixtures {
                self.blocked[fixture.position.cell()] = true;
            }
            self.cache = Cache::default();
        }
        self.fixtures = fixtures;
    }

    pub fn fixture(&self, id: UnitId) -> Option<&Unit> {
        self.fixtures.binary_search_by_key(&id, |unit| unit.id).ok().map(|index| &self.fixtures[index])
    }

    /// Whether `cell` is on the map with no wall, building or deposit on it.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.blocked.get(cell) == Some(&false)
    }

    pub fn mark_lane(&mut self, cell: Cell, until: Tick) {
        self.lanes[cell] = until;
    }

    pub fn is_lane(&self, cell: Cell, now: Tick) -> bool {
        self.lanes[cell] > now
    }

    /// The distances from `centre`, which must be on the map.
    #[inline]
    pub fn around(&self, centre: Cell) -> &Surroundings {
        let all = self.cache.surroundings.get_or_init(|| self.blocked.map(|_| OnceLock::new()));
        all[centre].get_or_init(|| self.survey(centre))
    }

    fn survey(&self, centre: Cell) -> Box<Surroundings> {
        let mut steps = [u8::MAX; WINDOW_CELLS];
        steps[WINDOW_CELLS / 2] = 0;
        let enter = |cell: Cell, from: Cell| {
            let (Some(index), Some(before)) = (window_index(centre, cell), window_index(centre, from)) else {
                return false;
            };
            let is_new = steps[index] == u8::MAX && steps[before] < u8::MAX - 1;
            if is_new {
                steps[index] = steps[before] + 1;
            }
            is_new && self.is_open(cell)
        };
        spread([centre], sides, enter).for_each(drop);
        Box::new(Surroundings { centre, steps })
    }

    /// The steps from every cell to the nearest open one of `goals`, or [`NO_WAY`].
    pub fn field(&mut self, goals: Vec<Cell>) -> Arc<Grid<u32>> {
        if let Some(field) = self.cache.fields.get(&goals) {
            return field.clone();
        }
        let mut field = Grid::filled(self.walls.width(), self.walls.height(), NO_WAY);
        let starts: Vec<Cell> = goals.iter().copied().filter(|&goal| self.is_open(goal)).collect();
        starts.iter().for_each(|&goal| field[goal] = 0);
        let enter = |cell: Cell, from: Cell| {
            let is_new = self.is_open(cell) && field[cell] == NO_WAY;
            if is_new {
                field[cell] = field[from] + 1;
            }
            is_new
        };
        spread(starts, sides, enter).for_each(drop);
        if self.cache.fields.len() * field.values().len() > CACHED_CELLS {
            self.cache.fields.clear();
        }
        self.cache.fields.entry(goals).or_insert(Arc::new(field)).clone()
    }

    /// The cell nearest to `goal` that can be walked to from `from`.
    pub fn nearest_reachable(&mut self, from: Cell, goal: Cell) -> Cell {
        if self.field(vec![goal])[from] != NO_WAY {
            return goal;
        }
        let field = self.field(vec![from]);
        let reachable = field.cells().filter(|&cell| field[cell] != NO_WAY);
        reachable
            .min_by_key(|&cell| (super::stats::squared_distance(cell, goal), field[cell]))
            .unwrap_or(from)
    }
}

/// Whether the player would see a unit on `cell`.
pub(super) fn is_in_sight(start: &Start, observation: &Observation, cell: Cell) -> bool {
    let sees = |unit: &Unit| unit.position.distance(cell.centre()) <= start.rules.kind(unit.kind).sight + 1.0;
    !start.rules.fog || observation.units.iter().any(|unit| unit.owner == Some(start.player) && sees(unit))
}
