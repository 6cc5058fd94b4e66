//! How fighters of either side behave when a fight is played forward.
//!
//! In every manner a fighter strikes only when the hit will land, spares a target that is already doomed, and
//! steps back at the last moment from an enemy that it outranges.

use fieldcraft_game::Tick;
use fieldcraft_raster::Cell;

use super::skirmish::{Fighter, Skirmish};
use crate::cells::board::Doing;
use crate::cells::land::FAR;
use crate::cells::stats::{manhattan, sides, squared_distance};

/// How many steps beyond an enemy's range a fleeing fighter feels safe.
const SAFE_DISTANCE: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Manner {
    /// Go for the nearest enemy.
    Charge,
    /// Let the enemy come, unless it shoots from out of reach.
    Stand,
    /// Keep away, and fight only when caught.
    Flee,
}

/// What one fighter makes of the enemies around it.
struct Outlook<'a> {
    /// The best that it can hit now.
    target: Option<&'a Fighter>,
    /// The one that it would walk towards.
    quarry: &'a Fighter,
    /// The armed one that can hit it soonest, and the tick at which that hit would land.
    threat: Option<(&'a Fighter, Tick)>,
}

impl Skirmish<'_> {
    /// The next action of the idle fighter at `index` and its length, or `None` to wait for something to happen.
    pub(super) fn decide(&self, index: usize) -> Option<(Doing, Tick)> {
        let own = &self.fighters[index];
        let Outlook { target, quarry, threat } = self.look(own)?;
        let strike = target.map(|target| (Doing::Striking(target.cell), own.stats.strike_time));
        if !own.stats.is_mobile() {
            return strike;
        }
        let step = |to: Cell| (Doing::Moving(to), own.stats.move_time);
        if let Some((threat, hit_at)) = threat
            && self.should_retreat(own, threat, hit_at, target)
            && let Some(to) = self.step_away(own, threat)
        {
            return Some(step(to));
        }
        let is_outranged = threat.is_some_and(|(threat, _)| threat.stats.reaches(threat.cell, own.cell));
        let advances = own.manner == Manner::Charge || (own.manner == Manner::Stand && is_outranged);
        if strike.is_some() || !advances || !own.stats.is_armed() {
            return strike;
        }
        let aim = self.heading(quarry);
        if own.stats.reaches(own.cell, aim) { None } else { self.step_towards(own, aim).map(step) }
    }

    fn look(&self, own: &Fighter) -> Option<Outlook<'_>> {
        let around = self.land.around(own.cell);
        let (mut target, mut best_priority) = (None, 0.0);
        let (mut quarry, mut least_steps) = (None, i32::MAX);
        let (mut threat, mut soonest) = (None, Tick::MAX);
        for enemy in &self.fighters {
            if enemy.ours == own.ours || enemy.health <= 0 {
                continue;
            }
            if own.stats.reaches(own.cell, enemy.cell) {
                let priority = self.priority(own, enemy);
                if priority > best_priority {
                    (target, best_priority) = (Some(enemy), priority);
                }
            }
            let heading = self.heading(enemy);
            let (walk, straight) = (around.steps_to(heading), manhattan(own.cell, heading));
            let steps = if own.stats.range > 1 { straight } else { walk };
            let rank = 2 * steps + if enemy.stats.is_armed() { 0 } else { 3 };
            if rank < least_steps {
                (quarry, least_steps) = (Some(enemy), rank);
            }
            if enemy.stats.is_armed() {
                let hit_at =
                    self.earliest_hit(enemy, own.cell, if enemy.stats.range > 1 { straight } else { walk });
                if hit_at < soonest {
                    (threat, soonest) = (Some(enemy), hit_at);
                }
            }
        }
        Some(Outlook { target, quarry: quarry?, threat: threat.map(|threat| (threat, soonest)) })
    }

    /// Where `fighter` is seen to be going. A move begun this tick is not seen yet.
    #[inline]
    fn heading(&self, fighter: &Fighter) -> Cell {
        match fighter.doing {
            Doing::Moving(to) if fighter.started < self.now => to,
            _ => fighter.cell,
        }
    }

    /// The first tick at which `enemy`, which will be `steps` from `cell`, can land a hit there.
    #[inline]
    fn earliest_hit(&self, enemy: &Fighter, cell: Cell, steps: i32) -> Tick {
        let ready = match enemy.doing {
            Doing::Striking(at) if at == cell => return enemy.until,
            Doing::Nothing => self.now,
            _ if enemy.started == self.now => self.now,
            _ => enemy.until,
        };
        let in_range = enemy.stats.reaches(self.heading(enemy), cell);
        let moves = if in_range { 0 } else { (steps - enemy.stats.range).max(1) as Tick };
        if moves > 0 && !enemy.stats.is_mobile() {
            return Tick::MAX;
        }
        ready.saturating_add(moves * enemy.stats.move_time + enemy.stats.strike_time)
    }

    /// How good a target `enemy` is for `own`, which has it in range; 0 if the shot would be wasted.
    fn priority(&self, own: &Fighter, enemy: &Fighter) -> f32 {
        let lands_at = self.now + own.stats.strike_time;
        let health = self.health_left(enemy);
        if !own.stats.is_armed()
            || health <= 0
            || (matches!(enemy.doing, Doing::Moving(_)) && enemy.until <= lands_at)
        {
            return 0.0;
        }
        let hits = (health + own.stats.damage - 1) / own.stats.damage;
        let menace = (enemy.stats.damage * enemy.stats.range.min(2)) as f32;
        (menace + 0.02 * enemy.stats.worth) / hits as f32
    }

    /// The health of `fighter` once the shots on their way have landed.
    fn health_left(&self, fighter: &Fighter) -> i32 {
        let leaves_at = if matches!(fighter.doing, Doing::Moving(_)) { fighter.until } else { Tick::MAX };
        let mut health = fighter.health;
        for shooter in &self.fighters {
            if shooter.health > 0
                && shooter.doing == Doing::Striking(fighter.cell)
                && shooter.until < leaves_at
            {
                health -= shooter.stats.damage;
            }
        }
        health
    }

    fn should_retreat(
        &self,
        own: &Fighter,
        threat: &Fighter,
        hit_at: Tick,
        target: Option<&Fighter>,
    ) -> bool {
        let gone_at = self.now + own.stats.move_time;
        if own.manner == Manner::Flee && target.is_none() {
            return manhattan(own.cell, self.heading(threat)) <= threat.stats.range + SAFE_DISTANCE;
        }
        let is_last_chance = gone_at <= hit_at && hit_at < gone_at + own.stats.strike_time;
        let kills_it = || {
            target.is_some_and(|target| target.cell == threat.cell)
                && self.health_left(threat) <= own.stats.damage
        };
        own.stats.range > threat.stats.range && is_last_chance && !kills_it() && self.health_left(threat) > 0
    }

    fn step_away(&self, own: &Fighter, threat: &Fighter) -> Option<Cell> {
        let from = self.heading(threat);
        let mut best = None;
        for to in sides(own.cell) {
            if self.is_free(to) && manhattan(to, from) > manhattan(own.cell, from) {
                let room = sides(to).into_iter().filter(|&next| self.is_free(next)).count();
                best = best.max(Some((room.min(2), squared_distance(to, from), to)));
            }
        }
        best.map(|(_, _, to)| to)
    }

    /// The free cell that leads best to `aim`. It leads round a unit that stays in the way.
    fn step_towards(&self, own: &Fighter, aim: Cell) -> Option<Cell> {
        let around = self.land.around(aim);
        let distance = |cell| match around.steps_to(cell) {
            FAR => FAR + manhattan(cell, aim),
            steps => steps,
        };
        let here = distance(own.cell);
        let mut best = (i32::MAX, 0, own.cell);
        for to in sides(own.cell) {
            if self.is_free(to) {
                let backtrack = if to == own.came_from { 1 } else { 0 };
                let crookedness = squared_distance(to, aim) as u32 + self.whim(to);
                best = best.min((distance(to) + backtrack, crookedness, to));
            }
        }
        let (steps, _, to) = best;
        if steps <= here {
            return Some(to);
        }
        let is_making_room = |friend: &Fighter| {
            friend.health > 0
                && matches!(friend.doing, Doing::Moving(_))
                && (manhattan(friend.cell, own.cell) == 1 && distance(friend.cell) < here)
        };
        (steps == here + 1 && here < FAR && !self.fighters.iter().any(is_making_room)).then_some(to)
    }
}
