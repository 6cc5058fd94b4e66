//! Chooses the next action of a unit near enemies by playing each choice forward.
//!
//! A choice is a first action and a manner for what follows. It is played out, tick-exact, against an enemy
//! that charges and against one that stands its ground, and judged mostly by the worse result. Units choose one
//! after another, each knowing what the earlier ones will do, which is what focuses their fire.

mod script;
mod skirmish;

use fieldcraft_game::{Action, Tick};
use fieldcraft_raster::Cell;

use self::script::Manner;
use self::skirmish::Skirmish;
use super::board::{Board, Doing, Piece, Role};
use super::errand::Wish;
use super::land::Land;
use super::stats::{manhattan, sides};

/// The work that one tick's searches may do, in looks by one fighter at another.
const BUDGET: u64 = 1_500_000;
/// How many times each choice is played, with ties settled differently. One line of play alone is mostly luck.
const VARIANTS: u32 = 4;
/// How many steps from being in range, either way, an armed enemy must be to call for a search.
const CONTACT: i32 = 4;
/// At this many steps or fewer, every tick counts.
const CLOSE: i32 = 2;
/// The weight of the worse of the enemy's two manners.
const CAUTION: f32 = 0.7;
/// A choice this much worse than the best against a charge is not played against a stand, in units of cost.
const HOPELESS: f32 = 0.5;
/// What a step outwards beyond the leash costs, in units of cost.
const STRAYING: f32 = 0.15;
/// What any step costs that the order does not call for, so that units do not fidget.
const FIDGETING: f32 = 0.005;

/// The fewest steps before the piece at `index` and an armed enemy can hit one another, if they are few.
pub(super) fn contact(board: &Board, land: &Land, index: usize) -> Option<i32> {
    let own = &board.pieces[index];
    if !own.stats.is_mobile() && !own.stats.is_armed() {
        return None;
    }
    let gap = |enemy: &Piece| {
        let range = own.stats.range.max(enemy.stats.range);
        let straight = manhattan(own.cell, enemy.cell).min(manhattan(own.cell, enemy.destination()));
        match range {
            _ if straight > CONTACT + range => straight,
            1 => {
                land.around(own.cell)
                    .steps_to(enemy.destination())
                    .min(land.around(own.cell).steps_to(enemy.cell))
                    - 1
            }
            _ => straight - range,
        }
    };
    let armed =
        board.enemies.iter().map(|&enemy| &board.pieces[enemy]).filter(|enemy| enemy.stats.is_armed());
    armed.map(gap).min().filter(|&gap| gap <= CONTACT)
}

pub(super) fn is_close(gap: i32) -> bool {
    gap <= CLOSE
}

/// How the unit and the soldiers around it go on after its first action.
#[derive(Clone, Copy, Debug)]
struct Sequel {
    own: Manner,
    friends: Manner,
}

const ALL_CHARGE: Sequel = Sequel { own: Manner::Charge, friends: Manner::Charge };
const ALL_STAND: Sequel = Sequel { own: Manner::Stand, friends: Manner::Stand };
const STAND_BY: Sequel = Sequel { own: Manner::Stand, friends: Manner::Charge };
const WITHDRAW: Sequel = Sequel { own: Manner::Flee, friends: Manner::Charge };

/// One tick's searches.
#[derive(Default)]
pub(super) struct Combat {
    work: u64,
}

impl Combat {
    /// The action for the piece at `index`, which is `gap` steps from a fight, or `None` to stand for a tick.
    pub fn choose(
        &mut self,
        board: &Board,
        land: &Land,
        index: usize,
        gap: i32,
        wish: &Wish,
    ) -> Option<Action> {
        let piece = &board.pieces[index];
        let strikes = strikes(board, index);
        if self.work > BUDGET {
            return strikes.into_iter().next().or_else(|| wish.action.clone());
        }
        // Units that stand well back take turns to think.
        let has_turn = (u64::from(board.now) + index as u64).is_multiple_of(3);
        if wish.action.is_none() && !is_close(gap) && !has_turn {
            return None;
        }
        let skirmish = Skirmish::around(board, land, index);
        let mut best = (f32::NEG_INFINITY, None);
        for action in options(board, land, piece, wish, strikes) {
            let first = action.as_ref().map_or((Doing::Pausing, 1), |action| board.effect(index, action));
            let bias = bias(piece, wish, action.as_ref(), first.0);
            for sequel in sequels(piece, first.0, &skirmish) {
                let against_charge = self.mean_gain(&skirmish, first, sequel, Manner::Charge) + bias;
                if against_charge + HOPELESS < best.0 {
                    continue;
                }
                let against_stand = self.mean_gain(&skirmish, first, sequel, Manner::Stand) + bias;
                let value = CAUTION * against_charge.min(against_stand)
                    + (1.0 - CAUTION) * against_charge.max(against_stand);
                if value > best.0 {
                    best = (value, action.clone());
                }
            }
        }
        best.1
    }

    fn mean_gain(&mut self, skirmish: &Skirmish, first: (Doing, Tick), sequel: Sequel, enemy: Manner) -> f32 {
        // In a great battle every unit must still get its turn.
        let variants = if self.work < BUDGET / 2 { VARIANTS } else { 1 };
        let gains = (0..variants).map(|variant| skirmish.play(first, sequel, enemy, variant, &mut self.work));
        gains.sum::<f32>() / variants as f32
    }
}

/// The attacks by the piece at `index` that would land, on the weakest target first.
fn strikes(board: &Board, index: usize) -> Vec<Action> {
    let own = &board.pieces[index];
    let lands = |enemy: &&Piece| {
        own.stats.is_armed()
            && own.stats.reaches(own.cell, enemy.cell)
            && enemy.stays_until(board.now + own.stats.strike_time)
    };
    let seen = board.enemies.iter().filter(|&&enemy| board.is_in_sight(enemy));
    let mut targets: Vec<&Piece> = seen.map(|&enemy| &board.pieces[enemy]).filter(lands).collect();
    targets.sort_by_key(|enemy| (!enemy.stats.is_armed(), enemy.health));
    targets.iter().map(|enemy| Action::Attack { target: enemy.id }).collect()
}

/// Every first action worth trying, the likeliest first. `None` stands for a tick.
fn options(
    board: &Board,
    land: &Land,
    piece: &Piece,
    wish: &Wish,
    strikes: Vec<Action>,
) -> Vec<Option<Action>> {
    let exits =
        sides(piece.cell).into_iter().filter(|&to| piece.stats.is_mobile() && board.is_free(land, to));
    let moves = exits.map(|to| Action::Move { to: to.centre() });
    let mut options = vec![wish.action.clone()];
    let others = strikes.into_iter().map(Some).chain([None]).chain(moves.map(Some));
    options.extend(others.filter(|option| *option != wish.action));
    options
}

fn sequels(piece: &Piece, first: Doing, skirmish: &Skirmish) -> Vec<Sequel> {
    let mut sequels = vec![ALL_CHARGE, ALL_STAND];
    if piece.role != Role::Soldier && skirmish.has_soldiers() {
        sequels.push(STAND_BY);
    }
    if !matches!(first, Doing::Moving(to) if skirmish.enemy_distance(to) < skirmish.enemy_distance(piece.cell))
    {
        sequels.push(WITHDRAW);
    }
    sequels
}

/// What the unit's order adds to the value of `action`.
fn bias(piece: &Piece, wish: &Wish, action: Option<&Action>, first: Doing) -> f32 {
    let strays = |to: Cell| {
        wish.leash.is_some_and(|(post, leash)| {
            let distance = |cell: Cell| cell.centre().distance(post.centre());
            distance(to) > leash.max(distance(piece.cell))
        })
    };
    match first {
        _ if action == wish.action.as_ref() => wish.resolve,
        Doing::Striking(_) if piece.role == Role::Soldier => wish.resolve,
        Doing::Moving(to) if strays(to) => -STRAYING,
        Doing::Moving(_) => -FIDGETING,
        _ => 0.0,
    }
}
