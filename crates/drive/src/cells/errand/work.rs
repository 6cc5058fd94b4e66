//! Gathering, building and training.

use fieldcraft_game::{Action, Failure, KindId, Tick, UnitId};
use fieldcraft_raster::Cell;

use super::{Errand, Wish};
use crate::cells::board::{Piece, Role, Side};
use crate::cells::land::{FAR, NEARBY, NO_WAY};
use crate::cells::path::Goal;
use crate::cells::stats::{diamond, manhattan, sides};

/// How near another deposit must be to stand in for the one ordered, in steps.
const SAME_FIELD: i32 = 3;
/// What using another deposit than the one ordered counts as, in half moves.
const OTHER_DEPOSIT: Tick = 3;
/// For how many moves' time a gatherer's way is kept clear.
const LANE_LIFE: Tick = 8;
/// What blocking a gatherer's way for a whole production counts as, in moves.
const BLOCKED_LANE: Tick = 5;
/// An exit from which fewer cells can be reached is a pocket.
const POCKET: usize = 6;

impl Errand<'_> {
    pub(super) fn gather(&mut self, deposit: UnitId) -> Result<Wish, Failure> {
        if self.is_resting() {
            return Ok(Wish::default());
        }
        let board = self.board;
        let is_deposit = |piece: &&Piece| board.rules.kind(piece.kind).deposit.is_some();
        let is_depot = |piece: &&Piece| piece.side == Side::Own && board.rules.kind(piece.kind).depot;
        let ordered = board.find(deposit).map(|index| &board.pieces[index]).filter(is_deposit);
        let depots: Vec<&Piece> = board.pieces.iter().filter(is_depot).collect();
        let wish = if self.piece.amount > 0 {
            if depots.is_empty() {
                return Err(Failure::TargetLost);
            }
            let stops: Vec<_> = depots.iter().map(|&depot| (depot, 0)).collect();
            self.work_at(&stops, ordered.as_slice(), |depot| Action::Unload { depot })?
        } else {
            let ordered = ordered.ok_or(Failure::TargetLost)?;
            let is_near =
                |it: &&Piece| it.kind == ordered.kind && manhattan(it.cell, ordered.cell) <= SAME_FIELD;
            let reluctance = OTHER_DEPOSIT * self.piece.stats.move_time / 2;
            let field = board.pieces.iter().filter(is_near);
            let stops: Vec<_> = field.map(|it| (it, if it.id == deposit { 0 } else { reluctance })).collect();
            self.work_at(&stops, &depots, |deposit| Action::Gather { deposit })?
        };
        let until = board.now + LANE_LIFE * self.piece.stats.move_time;
        for &cell in wish.path.iter().chain([&self.piece.cell]) {
            self.land.mark_lane(cell, until);
        }
        Ok(wish)
    }

    /// Works at the best of `stops`, each with its drawback in ticks, on the side that faces the `next` stops.
    fn work_at(
        &mut self,
        stops: &[(&Piece, Tick)],
        next: &[&Piece],
        action: fn(UnitId) -> Action,
    ) -> Result<Wish, Failure> {
        let pace = self.piece.stats.move_time;
        let onward = |cell| {
            let steps = |stop: &&Piece| match self.land.around(stop.cell).steps_to(cell) {
                FAR => manhattan(stop.cell, cell),
                steps => steps,
            };
            next.iter().map(steps).min().unwrap_or(0) as Tick * pace
        };
        let places = stops.iter().flat_map(|&(stop, drawback)| sides(stop.cell).map(|cell| (cell, drawback)));
        let open_places = places.filter(|&(cell, _)| self.land.is_open(cell));
        let goals: Vec<Goal> = open_places.map(|(cell, drawback)| (cell, drawback + onward(cell))).collect();
        let mut wish = self.walk(&goals, 0)?;
        if self.leads_into_full_dead_end(&wish.path) {
            // It waits at the mouth, and is moved aside like any idle unit when the other comes out.
            self.duty.progressed = self.board.now;
            wish = Wish::default();
        }
        let beside = stops.iter().filter(|(stop, _)| manhattan(stop.cell, self.piece.cell) == 1);
        Ok(match beside.min_by_key(|(_, drawback)| *drawback) {
            // Working here beats waiting for a better cell.
            Some((stop, _)) if wish.action.is_none() => Wish::to(action(stop.id)),
            _ => wish,
        })
    }

    /// Whether `path` is a passage with no other way out, in which another gatherer is at work or on its way.
    fn leads_into_full_dead_end(&self, path: &[Cell]) -> bool {
        let exits = |cell: Cell| sides(cell).into_iter().filter(|&next| self.land.is_open(next)).count();
        let holds_labourer = |&cell: &Cell| {
            let holder = self.board.standing_on(cell).or(self.board.reserving(cell));
            holder
                .map(|index| &self.board.pieces[index])
                .is_some_and(|it| it.side == Side::Own && it.role == Role::Labourer)
        };
        path.last().is_some_and(|&end| exits(end) == 1)
            && exits(self.piece.cell) > 2
            && path.iter().skip(1).all(|&cell| exits(cell) <= 2)
            && path.iter().any(holds_labourer)
    }

    pub(super) fn build(&mut self, kind: KindId, site: Cell) -> Result<Wish, Failure> {
        if !self.land.is_open(site) {
            return Err(Failure::SiteBlocked);
        }
        if self.is_resting() {
            return Ok(Wish::default());
        }
        let (now, pace) = (self.board.now, self.piece.stats.move_time);
        let drawback = |cell| {
            let is_lane = self.land.is_lane(cell, now) && cell != self.piece.cell;
            let is_dead_end = sides(cell).iter().all(|&next| next == site || !self.land.is_open(next));
            Tick::from(is_lane) * pace + Tick::from(is_dead_end) * BLOCKED_LANE * pace
        };
        let stands = sides(site).into_iter().filter(|&cell| self.land.is_open(cell));
        let goals: Vec<Goal> = stands.map(|cell| (cell, drawback(cell))).collect();
        let wish = self.walk(&goals, 0)?;
        if !wish.is_to_stand() {
            return Ok(wish);
        }
        if !self.board.is_free(self.land, site) {
            self.duty.hinder(Failure::SiteBlocked, now);
            return Ok(Wish { path: vec![site], ..Wish::default() });
        }
        Ok(self.pay(&self.board.rules.kind(kind).cost, Action::Produce { kind, at: Some(site.centre()) }))
    }

    pub(super) fn train(&mut self, kind: KindId) -> Wish {
        let product = self.board.rules.kind(kind);
        if !self.board.can_pay(&product.cost) {
            self.duty.hinder(Failure::CannotPay, self.board.now);
            return Wish::default();
        }
        let exits = self.ranked_exits(product.gathering.is_some());
        if let Some(exit) = exits.iter().find(|&&cell| self.board.is_free(self.land, cell)) {
            return Wish::to(Action::Produce { kind, at: Some(exit.centre()) });
        }
        self.duty.hinder(Failure::SiteBlocked, self.board.now);
        let is_settled = |index: usize| self.board.pieces[index].settled;
        let cleared = exits.into_iter().find(|&cell| self.board.standing_on(cell).is_some_and(is_settled));
        Wish { path: Vec::from_iter(cleared), ..Wish::default() }
    }

    /// The cells beside a building, best first for a new unit: no pocket, no lane, and near its likely job.
    fn ranked_exits(&mut self, gathers: bool) -> Vec<Cell> {
        let (board, here) = (self.board, self.piece.cell);
        let near = |piece: &&Piece| manhattan(piece.cell, here) <= NEARBY;
        let is_threatened = board.enemies.iter().any(|&index| {
            let enemy = &board.pieces[index];
            enemy.stats.is_armed() && self.land.around(here).steps_to(enemy.cell) <= NEARBY
        });
        let labourers = board
            .pieces
            .iter()
            .filter(near)
            .filter(|piece| piece.side == Side::Own && piece.role == Role::Labourer);
        let will_gather = gathers && !(is_threatened && labourers.count() > 0);
        let is_job = |piece: &&Piece| match will_gather {
            true => board.rules.kind(piece.kind).deposit.is_some(),
            false => piece.side == Side::Enemy,
        };
        let jobs: Vec<Cell> = board.pieces.iter().filter(is_job).map(|piece| piece.cell).collect();
        let field = self.land.field(jobs.iter().flat_map(|&job| sides(job)).collect());
        let mut exits: Vec<Cell> = sides(here).into_iter().filter(|&it| self.land.is_open(it)).collect();
        exits.sort_by_cached_key(|&exit| {
            let around = self.land.around(exit);
            let room =
                diamond(exit, 3).filter(|&cell| self.land.is_open(cell) && around.steps_to(cell) < FAR);
            let straight = jobs.iter().map(|&job| manhattan(job, exit) as Tick).min().unwrap_or(0);
            let steps = if field[exit] == NO_WAY { FAR as Tick + straight } else { field[exit] };
            let is_needed = self.land.is_lane(exit, board.now) || board.sites.contains(&exit);
            (room.count() < POCKET, steps + Tick::from(is_needed) * BLOCKED_LANE)
        });
        exits
    }

    /// Does `action` if the stock covers `cost`.
    pub(super) fn pay(&mut self, cost: &[u32], action: Action) -> Wish {
        if self.board.can_pay(cost) {
            return Wish::to(action);
        }
        self.duty.hinder(Failure::CannotPay, self.board.now);
        Wish::default()
    }
}
