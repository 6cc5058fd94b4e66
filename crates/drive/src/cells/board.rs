//! One tick's position: who stands where, which cells are reserved, and the steps chosen so far.

use std::collections::BTreeMap;

use fieldcraft_game::{Action, KindId, Observation, Rules, Stance, Start, Step, Task, Tick, Unit, UnitId};
use fieldcraft_raster::{Cell, Grid};

use super::duty::Duty;
use super::land::Land;
use super::stats::{Stats, sides};

const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Own,
    Enemy,
    /// Allies, wildlife and deposits.
    Other,
}

/// What a unit's running action will do to the board when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doing {
    Nothing,
    /// Waiting, or anything else that changes no cell.
    Pausing,
    /// Gathering or unloading.
    Working,
    Moving(Cell),
    Striking(Cell),
    Making(KindId, Cell),
}

/// What a unit's order makes of it in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Soldier,
    /// Has a job that pays, and fights only to keep it.
    Labourer,
    /// Is on its way somewhere and avoids fights.
    Runner,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub id: UnitId,
    pub kind: KindId,
    pub side: Side,
    pub role: Role,
    pub cell: Cell,
    pub stats: Stats,
    pub health: i32,
    pub amount: u32,
    pub doing: Doing,
    pub started: Tick,
    pub until: Tick,
    /// Whether it has nowhere to go.
    pub settled: bool,
    /// Whether an enemy is so near that it must not be moved for traffic's sake.
    pub engaged: bool,
    /// The post at which it has found its place.
    pub camp: Option<Cell>,
}

impl Piece {
    pub fn is_idle(&self) -> bool {
        self.doing == Doing::Nothing
    }

    /// Where it will stand when its action ends.
    pub fn destination(&self) -> Cell {
        if let Doing::Moving(to) = self.doing { to } else { self.cell }
    }

    /// Whether it is still on its cell for a shot, begun now, that lands at `tick`.
    pub fn stays_until(&self, tick: Tick) -> bool {
        !matches!(self.doing, Doing::Moving(_)) || self.until > tick
    }
}

pub(super) struct Board<'a> {
    pub rules: &'a Rules,
    pub now: Tick,
    /// Units in sight in order of id, then the fixtures that fog hides.
    pub pieces: Vec<Piece>,
    /// The indices of the enemies among the pieces.
    pub enemies: Vec<usize>,
    /// Where buildings are ordered.
    pub sites: Vec<Cell>,
    in_sight: usize,
    standing: Grid<u32>,
    reserving: Grid<u32>,
    stock: Vec<u32>,
    steps: Vec<Step>,
}

impl<'a> Board<'a> {
    pub fn new(start: &'a Start, land: &Land, seen: &Observation, duties: &BTreeMap<UnitId, Duty>) -> Self {
        let empty = Grid::filled(start.ground.width(), start.ground.height(), NOBODY);
        let mut board = Self {
            rules: &start.rules,
            now: seen.tick,
            pieces: Vec::with_capacity(seen.units.len()),
            enemies: Vec::new(),
            sites: duties.values().filter_map(Duty::site).collect(),
            in_sight: 0,
            standing: empty.clone(),
            reserving: empty,
            stock: seen.stock.clone(),
            steps: Vec::new(),
        };
        for unit in seen.units.iter().filter(|unit| !unit.absent) {
            board.add(start, unit, duties.get(&unit.id));
        }
        board.in_sight = board.pieces.len();
        for unit in land.fixtures.iter().filter(|unit| seen.unit(unit.id).is_none()) {
            board.add(start, unit, None);
        }
        board
    }

    fn add(&mut self, start: &Start, unit: &Unit, duty: Option<&Duty>) {
        let (index, cell) = (self.pieces.len(), unit.position.cell());
        let Some(standing) = self.standing.get_mut(cell) else { return };
        *standing = index as u32;
        let side = match duty {
            Some(_) => Side::Own,
            None if start.is_enemy(unit.owner) => Side::Enemy,
            None => Side::Other,
        };
        if side == Side::Enemy {
            self.enemies.push(index);
        }
        let is_working = unit.activity.as_ref().is_some_and(|it| matches!(it.action, Action::Gather { .. }));
        let role = match duty.map(|duty| &duty.task) {
            Some(Task::Gather { .. } | Task::Build { .. }) => Role::Labourer,
            Some(Task::Go { stance: Stance::Press, .. }) => Role::Runner,
            None if unit.amount > 0 || is_working => Role::Labourer,
            _ => Role::Soldier,
        };
        let stats = Stats::of(self.rules.kind(unit.kind), unit.mode);
        self.pieces.push(Piece {
            id: unit.id,
            kind: unit.kind,
            side,
            role,
            cell,
            stats,
            health: unit.hit_points.min(stats.full_health as u32) as i32,
            amount: unit.amount,
            doing: if unit.unfinished || unit.cooldown > 0 { Doing::Pausing } else { Doing::Nothing },
            started: self.now,
            until: self.now.saturating_add(unit.cooldown.max(1)),
            settled: duty.is_none_or(|duty| duty.is_settled(self.now)),
            engaged: false,
            camp: duty.and_then(|duty| duty.camp),
        });
        if let Some(activity) = &unit.activity {
            let (doing, _) = self.effect(index, &activity.action);
            self.begin(index, doing, activity.started, activity.ends.unwrap_or(0).max(self.now + 1));
        }
    }

    /// What `action` by the piece at `index` does, and how long it takes.
    pub fn effect(&self, index: usize, action: &Action) -> (Doing, Tick) {
        let piece = &self.pieces[index];
        let gathering = self.rules.kind(piece.kind).gathering.as_ref();
        let (doing, ticks) = match *action {
            Action::Move { to } => (Doing::Moving(to.cell()), piece.stats.move_time),
            Action::AttackGround { at } => (Doing::Striking(at.cell()), piece.stats.strike_time),
            Action::Attack { target } => {
                let cell = self.find(target).map(|target| self.pieces[target].cell);
                (cell.map_or(Doing::Pausing, Doing::Striking), piece.stats.strike_time)
            }
            Action::Gather { .. } => (Doing::Working, gathering.map_or(1, |it| it.load_time)),
            Action::Unload { .. } => (Doing::Working, gathering.map_or(1, |it| it.unload_time)),
            Action::Produce { kind, at: Some(at) } => {
                (Doing::Making(kind, at.cell()), self.rules.kind(kind).build_time)
            }
            Action::Wait { ticks } => (Doing::Pausing, ticks),
            _ => (Doing::Pausing, 1),
        };
        match doing {
            Doing::Moving(cell) | Doing::Making(_, cell) if !self.standing.contains(cell) => {
                (Doing::Pausing, ticks.max(1))
            }
            _ => (doing, ticks.max(1)),
        }
    }

    fn begin(&mut self, index: usize, doing: Doing, started: Tick, until: Tick) {
        if let Doing::Moving(cell) | Doing::Making(_, cell) = doing {
            self.reserving[cell] = index as u32;
        }
        let piece = &mut self.pieces[index];
        (piece.doing, piece.started, piece.until) = (doing, started, until);
    }

    /// Gives the idle piece at `index` its step for this tick.
    pub fn commit(&mut self, index: usize, action: Action) {
        let cost = match action {
            Action::Produce { kind, .. } => &self.rules.kind(kind).cost[..],
            Action::Research { upgrade } => &self.rules.upgrades[upgrade.0].cost,
            _ => &[],
        };
        self.stock.iter_mut().zip(cost).for_each(|(stock, cost)| *stock -= cost);
        let (doing, ticks) = self.effect(index, &action);
        self.begin(index, doing, self.now, self.now.saturating_add(ticks));
        self.steps.push(Step::new(self.pieces[index].id, action));
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }

    pub fn can_pay(&self, cost: &[u32]) -> bool {
        cost.iter().enumerate().all(|(resource, &amount)| amount <= *self.stock.get(resource).unwrap_or(&0))
    }

    /// The index of the piece called `id`.
    pub fn find(&self, id: UnitId) -> Option<usize> {
        let seen = self.pieces[..self.in_sight].binary_search_by_key(&id, |piece| piece.id).ok();
        seen.or_else(|| (self.in_sight..self.pieces.len()).find(|&index| self.pieces[index].id == id))
    }

    pub fn is_in_sight(&self, index: usize) -> bool {
        index < self.in_sight
    }

    #[inline]
    pub fn standing_on(&self, cell: Cell) -> Option<usize> {
        self.standing.get(cell).filter(|&&index| index != NOBODY).map(|&index| index as usize)
    }

    #[inline]
    pub fn reserving(&self, cell: Cell) -> Option<usize> {
        self.reserving.get(cell).filter(|&&index| index != NOBODY).map(|&index| index as usize)
    }

    /// Whether a move or a production may begin into `cell`.
    #[inline]
    pub fn is_free(&self, land: &Land, cell: Cell) -> bool {
        land.is_open(cell) && self.standing[cell] == NOBODY && self.reserving[cell] == NOBODY
    }

    /// The pieces beside `cell`.
    pub fn beside(&self, cell: Cell) -> impl Iterator<Item = &Piece> {
        sides(cell).into_iter().filter_map(|side| self.standing_on(side)).map(|index| &self.pieces[index])
    }

    /// Whether a unit that stayed on `cell` would hinder gatherers, a builder or a building's door.
    pub fn is_thoroughfare(&self, land: &Land, cell: Cell) -> bool {
        land.is_lane(cell, self.now)
            || self.sites.contains(&cell)
            || self.beside(cell).any(|piece| piece.side == Side::Own && !piece.stats.is_mobile())
    }

    /// The nearest cell of the map to `cell`.
    pub fn clamp(&self, cell: Cell) -> Cell {
        let (width, height) = (self.standing.width() as i32, self.standing.height() as i32);
        Cell::new(cell.x.clamp(0, width - 1), cell.y.clamp(0, height - 1))
    }
}
