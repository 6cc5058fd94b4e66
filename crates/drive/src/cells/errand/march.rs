//! Following a route, and finding a place to stand at its end.

use fieldcraft_game::{Failure, Status, Task, Tick};
use fieldcraft_raster::Cell;

use super::{Errand, Wish};
use crate::cells::board::{Doing, Side};
use crate::cells::land::FAR;
use crate::cells::path::Goal;
use crate::cells::stats::{diamond, manhattan, squared_distance};

/// How many cells along the route a unit aims.
const LOOK_AHEAD: usize = 7;
/// How near to the end of its route a unit must be able to come, in steps.
const NEAR_ENOUGH: i32 = 3;
/// How far round a post units look for room, in steps.
const CAMP_RADIUS: i32 = 7;
/// What counts against a place to stand, in quarter steps from the post.
const IN_THE_WAY: i32 = 14;
const MOVING_AT_ALL: i32 = 3;
/// How many moves' time a unit that has found its place stays there before it looks again.
const REST: Tick = 2;

impl Errand<'_> {
    pub(super) fn march(&mut self, arrive_at: Option<Tick>) -> Result<Wish, Failure> {
        if self.is_resting() {
            return Ok(Wish::default());
        }
        let mut route = self.duty.route.take().unwrap_or_else(|| self.join_route());
        let around = self.land.around(self.piece.cell);
        let ahead = route.len().saturating_sub(2 * LOOK_AHEAD)..route.len();
        let nearest = ahead.map(|index| (around.steps_to(route[index]), index)).min();
        if let Some((_, index)) = nearest.filter(|&(steps, _)| steps < FAR) {
            route.truncate(index + 1);
        }
        let wish = self.follow(&route, arrive_at);
        self.duty.route = Some(route);
        wish
    }

    /// The cells of the ordered route from its end back to the one nearest the unit.
    fn join_route(&self) -> Vec<Cell> {
        let Task::Go { route, .. } = &self.duty.task else { return vec![self.piece.cell] };
        let mut corners = route.iter().rev().map(|point| self.board.clamp(point.cell()));
        let mut cells = Vec::from_iter(corners.next());
        for corner in corners {
            extend_line(&mut cells, corner);
        }
        let around = self.land.around(self.piece.cell);
        let distance = |cell| (around.steps_to(cell), manhattan(self.piece.cell, cell));
        let nearest = (0..cells.len()).rev().min_by_key(|&index| distance(cells[index]));
        cells.truncate(nearest.unwrap_or(0) + 1);
        cells
    }

    fn follow(&mut self, route: &[Cell], arrive_at: Option<Tick>) -> Result<Wish, Failure> {
        let (end, here, now) = (route[0], self.piece.cell, self.board.now);
        let steps_left = (route.len() - 1) as Tick + manhattan(here, route[route.len() - 1]) as Tick;
        let walk_time = steps_left.saturating_mul(self.piece.stats.move_time);
        if arrive_at.is_some_and(|tick| now.saturating_add(walk_time) < tick) {
            self.duty.progressed = now;
            return Ok(Wish::default());
        }
        for index in (1..route.len()).rev().skip(LOOK_AHEAD).step_by(LOOK_AHEAD / 2).take(LOOK_AHEAD) {
            let goals: Vec<Goal> = diamond(route[index], 1).map(|cell| (cell, 0)).collect();
            match self.walk(&goals, index as u32) {
                Ok(wish) if !wish.is_to_stand() => return Ok(wish),
                _ => {}
            }
        }
        if manhattan(self.land.nearest_reachable(here, end), end) > NEAR_ENOUGH {
            return Err(Failure::NoRoute);
        }
        let wish = self.settle_near(end);
        if wish.is_to_stand() {
            self.duty.end(Status::Done);
        }
        Ok(wish)
    }

    /// Heads for the best free cell near `post`. The wish is to stand if the unit is as well placed as it can be.
    pub(super) fn settle_near(&mut self, post: Cell) -> Wish {
        if self.is_resting() || !self.piece.stats.is_mobile() {
            return Wish::default();
        }
        let wish = self.seek_place(post);
        if self.duty.task != Task::Stop {
            self.duty.camp = wish.is_to_stand().then_some(post);
        }
        wish
    }

    fn seek_place(&mut self, post: Cell) -> Wish {
        let here = self.piece.cell;
        if here == post && !self.board.is_thoroughfare(self.land, here) {
            return Wish::default();
        }
        let centre = if here == post { post } else { self.land.nearest_reachable(here, post) };
        let steps = self.land.around(centre).steps_to(here);
        let place = if steps > CAMP_RADIUS + 1 { centre } else { self.best_place(centre) };
        let wish = self.walk(&[(place, 0)], 0).unwrap_or_default();
        if wish.is_to_stand() || (steps <= 2 * CAMP_RADIUS && self.is_behind_comrade(&wish, post)) {
            self.duty.rests_until = self.board.now + REST * self.piece.stats.move_time;
            return Wish::default();
        }
        wish
    }

    fn best_place(&self, centre: Cell) -> Cell {
        let (here, around) = (self.piece.cell, self.land.around(centre));
        let is_vacant = |cell: Cell| {
            let leaves = |index: usize| matches!(self.board.pieces[index].doing, Doing::Moving(_));
            self.land.is_open(cell)
                && self.board.reserving(cell).is_none()
                && (cell == here || self.board.standing_on(cell).is_none_or(leaves))
        };
        let drawback = |cell: Cell| {
            let in_the_way = if self.board.is_thoroughfare(self.land, cell) { IN_THE_WAY } else { 0 };
            let trip = if cell == here { 0 } else { MOVING_AT_ALL + manhattan(here, cell) };
            (4 * around.steps_to(cell) + in_the_way + trip, squared_distance(cell, centre))
        };
        let places =
            diamond(centre, CAMP_RADIUS).filter(|&cell| around.steps_to(cell) < FAR && is_vacant(cell));
        places.min_by_key(|&cell| drawback(cell)).unwrap_or(here)
    }

    /// Whether the way is barred by a friend who has settled at the same post, and here will do as well.
    fn is_behind_comrade(&self, wish: &Wish, post: Cell) -> bool {
        let Some(index) = wish.path.first().and_then(|&next| self.board.standing_on(next)) else {
            return false;
        };
        let other = &self.board.pieces[index];
        other.side == Side::Own
            && other.settled
            && other.camp.is_some_and(|camp| manhattan(camp, post) <= NEAR_ENOUGH)
            && !self.board.is_thoroughfare(self.land, self.piece.cell)
    }
}

/// Adds the cells on a straight walk from the last of `cells` to `end`.
fn extend_line(cells: &mut Vec<Cell>, end: Cell) {
    let Some(&start) = cells.last() else { return };
    let (width, height) = ((end.x - start.x).abs(), (end.y - start.y).abs());
    let (mut across, mut down) = (0, 0);
    while (across, down) != (width, height) {
        if (2 * across + 1) * height < (2 * down + 1) * width {
            across += 1;
        } else {
            down += 1;
        }
        cells.push(start.offset(across * (end.x - start.x).signum(), down * (end.y - start.y).signum()));
    }
}
