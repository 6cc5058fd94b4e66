//! Sorts out units that stand in each other's way.
//!
//! A queue behind a busy unit clears by itself. A unit with nowhere to go steps aside when asked. Of units that
//! wait for each other, the one that set out last gives way, unless it is cornered.

use std::collections::BTreeMap;

use fieldcraft_game::{Action, UnitId};
use fieldcraft_raster::Cell;

use super::board::{Board, Side};
use super::duty::Duty;
use super::land::Land;
use super::stats::sides;

/// The longest row of units that is pushed along to free one cell.
const LONGEST_PUSH: usize = 8;

/// `held_up` lists the pieces that could not take the first cell of their path.
pub(super) fn untangle(
    board: &mut Board,
    land: &Land,
    duties: &mut BTreeMap<UnitId, Duty>,
    held_up: &[(usize, Vec<Cell>)],
) {
    let waits_for: BTreeMap<usize, usize> =
        held_up.iter().filter_map(|(index, path)| Some((*index, board.standing_on(path[0])?))).collect();
    let mut traffic = Traffic { board, land, duties, asked: Vec::new() };
    let mut by_seniority: Vec<_> = held_up.iter().collect();
    by_seniority.sort_by_key(|(index, _)| traffic.duties[&traffic.board.pieces[*index].id].set_out);
    let mut dealt_with = Vec::new();
    for (walker, path) in by_seniority {
        let Some(&blocker) = waits_for.get(walker) else { continue };
        let mut chain = std::iter::successors(Some(blocker), |index| waits_for.get(index).copied());
        let is_deadlock = chain.by_ref().take(waits_for.len()).any(|index| index == *walker);
        let must_move = is_deadlock || traffic.board.pieces[blocker].settled;
        if !must_move || dealt_with.contains(walker) || !traffic.can_be_moved(blocker) {
            continue;
        }
        traffic.asked = vec![*walker];
        if traffic.push(blocker, path, is_deadlock) {
            dealt_with.push(blocker);
            if is_deadlock {
                traffic.give_right_of_way(*walker, blocker);
            }
        }
    }
}

struct Traffic<'a, 'rules> {
    board: &'a mut Board<'rules>,
    land: &'a Land,
    duties: &'a mut BTreeMap<UnitId, Duty>,
    /// The pieces that the present push has passed through.
    asked: Vec<usize>,
}

impl Traffic<'_, '_> {
    fn can_be_moved(&self, index: usize) -> bool {
        let piece = &self.board.pieces[index];
        piece.side == Side::Own && piece.is_idle() && piece.stats.is_mobile() && !piece.engaged
    }

    /// Moves the piece at `index` off `path` if possible, else along it, else makes room for it to do so.
    fn push(&mut self, index: usize, path: &[Cell], must_wait: bool) -> bool {
        self.asked.push(index);
        let piece = &self.board.pieces[index];
        let (id, pace, now) = (piece.id, piece.stats.move_time, self.board.now);
        let mut exits: Vec<Cell> =
            sides(piece.cell).into_iter().filter(|&it| self.land.is_open(it)).collect();
        exits.sort_by_key(|&cell| (path.contains(&cell), self.board.is_thoroughfare(self.land, cell)));
        if let Some(&exit) = exits.iter().find(|&&cell| self.board.is_free(self.land, cell)) {
            self.board.commit(index, Action::Move { to: exit.centre() });
            // It stays there until the other has had time to take its cell.
            self.rest(id, now + pace + if must_wait { pace } else { 2 * pace });
            return true;
        }
        for exit in exits {
            let Some(next) = self.board.standing_on(exit) else { continue };
            let may_ask = self.asked.len() <= LONGEST_PUSH && !self.asked.contains(&next);
            if may_ask && self.can_be_moved(next) && self.push(next, path, must_wait) {
                self.rest(id, now + 2 * pace);
                return true;
            }
        }
        false
    }

    fn rest(&mut self, id: UnitId, until: u32) {
        self.duties.entry(id).and_modify(|duty| duty.rests_until = until);
    }

    /// Makes sure that `winner` also wins when the two meet again a cell further on.
    fn give_right_of_way(&mut self, winner: usize, loser: usize) {
        let [winner, loser] = [winner, loser].map(|index| self.board.pieces[index].id);
        let earlier = self.duties[&winner].set_out.min(self.duties[&loser].set_out);
        self.duties.entry(winner).and_modify(|duty| duty.set_out = earlier);
        self.duties.entry(loser).and_modify(|duty| duty.set_out = duty.set_out.max(earlier + 1));
    }
}
