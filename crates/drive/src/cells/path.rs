//! The quickest next few steps to a goal, given when each unit in the way will have moved on.
//!
//! Walls and fixtures are dealt with by a cached distance field, which guides an A* over the nearby traffic.

use fieldcraft_game::Tick;
use fieldcraft_raster::{BestFirst, Cell};

use super::board::{Board, Doing, Piece, Role, Side};
use super::land::{Land, NEARBY, NO_WAY};
use super::stats::{manhattan, sides, squared_distance};

/// What standing in the way costs, in half moves. A way round one cell costs four.
const MOVING_ON: Tick = 3;
const SETTLED_FRIEND: Tick = 5;
const STRANGER: Tick = 8;
/// What a cell beside an enemy's reach costs a unit that is not out to fight, in half moves.
const DANGER: Tick = 6;

/// A cell to walk to, and the ticks that ending there adds.
pub(super) type Goal = (Cell, Tick);

pub(super) struct Path {
    /// The next cells, nearest first. Empty if the unit stands on the best goal.
    pub cells: Vec<Cell>,
    /// The steps to the nearest goal, leaving traffic aside.
    pub steps_left: u32,
}

/// The way for the piece at `index`, which has been held up for `waited` ticks, or `None` if there is none.
pub(super) fn find(
    board: &Board,
    land: &mut Land,
    index: usize,
    goals: &[Goal],
    waited: Tick,
) -> Option<Path> {
    let walker = &board.pieces[index];
    let (start, pace) = (walker.cell, walker.stats.move_time);
    let field = land.field(goals.iter().map(|goal| goal.0).collect());
    if field[start] == NO_WAY {
        return None;
    }
    let least_extra = goals.iter().map(|goal| goal.1).min()?;
    let threats = threats(board, land, walker);
    let mut search = BestFirst::default();
    search.offer(start, None, 0.0, || (0, 0, 0));
    let mut best = (Tick::MAX, start);
    while let Some((cell, time, (estimate, ..))) = search.pop() {
        let time = time as Tick;
        if estimate >= best.0 {
            break;
        }
        if manhattan(start, cell) >= NEARBY {
            best = (estimate, cell);
            break;
        }
        for &(_, extra) in goals.iter().filter(|goal| goal.0 == cell) {
            best = best.min((time + extra, cell));
        }
        for next in sides(cell).into_iter().filter(|&next| land.is_open(next)) {
            let mut arrival = time + pace + delay(board, walker, next, time, waited);
            if threats.iter().any(|enemy| manhattan(enemy.destination(), next) <= enemy.stats.range + 1) {
                arrival += DANGER * pace / 2;
            }
            search.offer(next, Some(cell), arrival.into(), || {
                let estimate = field[next].saturating_mul(pace).saturating_add(arrival + least_extra);
                // Of equal ways, the straightest keeps the most choices open.
                (estimate, field[next], squared_distance(next, goals[0].0))
            });
        }
    }
    let cells = search.way_to(best.1).split_off(1);
    Some(Path { cells, steps_left: field[start] })
}

/// The enemies that `walker` would rather walk round.
fn threats<'a>(board: &'a Board, land: &Land, walker: &Piece) -> Vec<&'a Piece> {
    if walker.role == Role::Soldier {
        return Vec::new();
    }
    let around = land.around(walker.cell);
    let is_near = |enemy: &&Piece| enemy.stats.is_armed() && around.steps_to(enemy.cell) <= NEARBY;
    board.enemies.iter().map(|&enemy| &board.pieces[enemy]).filter(is_near).collect()
}

/// How long `walker` must wait to enter `cell` if it is ready to in `time` ticks.
fn delay(board: &Board, walker: &Piece, cell: Cell, time: Tick, waited: Tick) -> Tick {
    let Some(index) = board.standing_on(cell).or_else(|| board.reserving(cell)) else { return 0 };
    let other = &board.pieces[index];
    let half_moves = |count: Tick| count * walker.stats.move_time / 2;
    let busy_for = if other.is_idle() { 0 } else { other.until.saturating_sub(board.now).min(1 << 16) };
    let is_next = manhattan(walker.cell, cell) == 1;
    let cleared_in = match other.doing {
        Doing::Moving(_) if other.cell == cell => busy_for,
        Doing::Making(kind, site) if site == cell && !board.rules.kind(kind).is_mobile() => 1 << 16,
        _ if other.side != Side::Own => time + half_moves(STRANGER),
        Doing::Striking(_) => time + half_moves(STRANGER),
        Doing::Nothing if other.settled => time + half_moves(SETTLED_FRIEND),
        Doing::Nothing => (time / 2) + half_moves(MOVING_ON),
        _ => busy_for + other.stats.move_time + 1,
    };
    cleared_in.saturating_sub(time) + if is_next { waited.min(1 << 16) / 2 } else { 0 }
}
