//! What one idle unit would do next to get on with its order, were no enemy near.

mod march;
mod work;

use fieldcraft_game::{Action, Failure, Stance, Status, Task, Tick};
use fieldcraft_raster::Cell;

use super::board::{Board, Piece, Role, Side};
use super::duty::{Duty, PATIENCE};
use super::land::Land;
use super::path::{self, Goal};
use super::stats::{diamond, manhattan};

/// What following its order is worth to a unit each time it chooses, in units of cost.
const SOLDIER_RESOLVE: f32 = 0.04;
const LABOURER_RESOLVE: f32 = 0.15;
const RUNNER_RESOLVE: f32 = 0.3;
/// After this long with no progress, resolve grows, until at `PATIENCE` it is worth the unit's life.
const CALM: Tick = 100;
/// How far a unit with no order goes to fight, in cells.
const IDLE_LEASH: f64 = 2.0;
/// How near an enemy must be, in steps beyond the unit's range, to draw it off a march or an attack.
const MARCH_ALERT: i32 = 5;
const ATTACK_ALERT: i32 = 3;
/// How many steps further a unit walks to fight something that can hit back.
const UNARMED_DETOUR: i32 = 4;
/// How many cancelled moves in a row make a unit change its timing.
const COLLISIONS_BEFORE_WAITING: u32 = 2;

#[derive(Debug, Default)]
pub(super) struct Wish {
    /// A legal action, or `None` to stand.
    pub action: Option<Action>,
    /// The next cells on its way. With no action, something is on the first of them.
    pub path: Vec<Cell>,
    /// How much better anything else must be to be chosen, in units of cost.
    pub resolve: f32,
    /// The post, and the distance from it beyond which the unit should not fight.
    pub leash: Option<(Cell, f64)>,
}

impl Wish {
    fn to(action: Action) -> Self {
        Self { action: Some(action), ..Self::default() }
    }

    fn is_to_stand(&self) -> bool {
        self.action.is_none() && self.path.is_empty()
    }
}

pub(super) struct Errand<'a> {
    board: &'a Board<'a>,
    land: &'a mut Land,
    duty: &'a mut Duty,
    index: usize,
    piece: &'a Piece,
}

impl<'a> Errand<'a> {
    pub fn new(board: &'a Board<'a>, land: &'a mut Land, duty: &'a mut Duty, index: usize) -> Self {
        Self { board, land, duty, index, piece: &board.pieces[index] }
    }

    pub fn wish(mut self) -> Wish {
        let mut wish = self.pursue_task().unwrap_or_else(|failure| {
            self.duty.end(Status::Failed(failure));
            Wish::default()
        });
        wish.resolve = match self.piece.role {
            Role::Soldier => SOLDIER_RESOLVE,
            Role::Labourer => LABOURER_RESOLVE,
            Role::Runner => RUNNER_RESOLVE,
        };
        if wish.is_to_stand() {
            self.duty.acted = self.board.now;
        } else if wish.leash.is_none() {
            let stalled = self.board.now.saturating_sub(self.duty.progressed + CALM);
            wish.resolve += self.piece.stats.worth * stalled as f32 / (PATIENCE - CALM) as f32;
        }
        wish
    }

    fn pursue_task(&mut self) -> Result<Wish, Failure> {
        match self.duty.task {
            Task::Go { stance, arrive_at, .. } => {
                let quarry = (stance == Stance::Engage).then(|| self.quarry(MARCH_ALERT, |_| true)).flatten();
                quarry.and_then(|quarry| self.hunt(quarry).ok()).map_or_else(|| self.march(arrive_at), Ok)
            }
            Task::Attack { target } => {
                let target = self.board.find(target).ok_or(Failure::TargetLost)?;
                if self.board.pieces[target].side != Side::Enemy {
                    return Err(Failure::NotAllowed);
                }
                let threat = self.quarry(ATTACK_ALERT, |enemy| enemy.stats.is_armed());
                let is_at_hand = self.piece.stats.reaches(self.piece.cell, self.board.pieces[target].cell);
                let threat = threat.filter(|_| !is_at_hand);
                threat.and_then(|threat| self.hunt(threat).ok()).map_or_else(|| self.hunt(target), Ok)
            }
            Task::Hold { post, leash } => Ok(self.hold(self.board.clamp(post.cell()), leash)),
            Task::Gather { deposit } => self.gather(deposit),
            Task::Build { kind, site } => self.build(kind, site.cell()),
            Task::Train { kind } => Ok(self.train(kind)),
            Task::Research { upgrade } => {
                Ok(self.pay(&self.board.rules.upgrades[upgrade.0].cost, Action::Research { upgrade }))
            }
            Task::SwitchMode { mode } => Ok(Wish::to(Action::SwitchMode { mode })),
            _ => Ok(self.hold(self.piece.cell, IDLE_LEASH)),
        }
    }

    fn hold(&mut self, post: Cell, leash: f64) -> Wish {
        let reach = leash + f64::from(self.piece.stats.range);
        let here = self.piece.cell;
        let intrudes = |enemy: &Piece| {
            enemy.cell.centre().distance(post.centre()) <= reach || self.piece.stats.reaches(here, enemy.cell)
        };
        let intruder = self.quarry(super::land::NEARBY, intrudes);
        let chase = intruder.and_then(|intruder| self.hunt(intruder).ok());
        Wish { leash: Some((post, leash)), ..chase.unwrap_or_else(|| self.settle_near(post)) }
    }

    /// The best enemy to go for among those that `qualify` and are within `alert` steps of being in range.
    fn quarry(&self, alert: i32, qualifies: impl Fn(&Piece) -> bool) -> Option<usize> {
        let Piece { cell, stats, .. } = *self.piece;
        if !stats.is_armed() {
            return None;
        }
        let rank = |&index: &usize| {
            let enemy = &self.board.pieces[index];
            if manhattan(cell, enemy.cell) > alert + 2 * stats.range || !qualifies(enemy) {
                return None;
            }
            // Shots cross what feet cannot.
            let steps = match stats.range {
                1 => self.land.around(cell).steps_to(enemy.cell),
                _ => manhattan(cell, enemy.cell),
            };
            let beyond = if stats.reaches(cell, enemy.cell) { 0 } else { (steps - stats.range).max(1) };
            let detour = if enemy.stats.is_armed() { 0 } else { UNARMED_DETOUR };
            (beyond <= alert).then_some((beyond + detour, enemy.health, index))
        };
        self.board.enemies.iter().filter_map(rank).min().map(|(_, _, index)| index)
    }

    /// Strikes the piece at `target`, or heads for where it can be struck.
    fn hunt(&mut self, target: usize) -> Result<Wish, Failure> {
        let (enemy, stats) = (&self.board.pieces[target], self.piece.stats);
        if stats.reaches(self.piece.cell, enemy.cell)
            && self.board.is_in_sight(target)
            && enemy.stays_until(self.board.now + stats.strike_time)
        {
            return Ok(Wish::to(Action::Attack { target: enemy.id }));
        }
        let aim = enemy.destination();
        let range = if self.board.is_in_sight(target) { stats.range } else { 1 };
        let in_range = |&cell: &Cell| cell != aim && stats.reaches(cell, aim) && self.land.is_open(cell);
        let goals: Vec<Goal> = diamond(aim, range * 3 / 2).filter(in_range).map(|cell| (cell, 0)).collect();
        self.walk(&goals, 0)
    }

    /// Heads for the best of `goals`, from which `steps_after` remain. The wish is to stand if it is there.
    fn walk(&mut self, goals: &[Goal], steps_after: u32) -> Result<Wish, Failure> {
        if !self.piece.stats.is_mobile() {
            return Err(Failure::NoRoute);
        }
        let now = self.board.now;
        let waited = now.saturating_sub(self.duty.acted);
        let path = path::find(self.board, self.land, self.index, goals, waited).ok_or(Failure::NoRoute)?;
        self.duty.approach(path.steps_left + steps_after, now);
        let Some(&next) = path.cells.first() else { return Ok(Wish::default()) };
        // Where one of the two gets the cell, waiting would only give it away.
        let changes_timing = !self.board.rules.one_wins_a_cell
            && self.duty.collisions >= COLLISIONS_BEFORE_WAITING
            && waited <= 1;
        let may_step = self.board.is_free(self.land, next) && !changes_timing;
        Ok(Wish {
            action: may_step.then_some(Action::Move { to: next.centre() }),
            path: path.cells,
            ..Wish::default()
        })
    }

    /// Whether the unit has arrived or made way, and is not to look for a better cell yet.
    fn is_resting(&self) -> bool {
        self.duty.rests_until > self.board.now
    }
}
