//! A copy of the fight around one unit that can be played forward by the game's own timing.

use fieldcraft_game::Tick;
use fieldcraft_raster::Cell;

use super::Sequel;
use super::script::Manner;
use crate::cells::board::{Board, Doing, Piece, Role, Side};
use crate::cells::land::{Land, NEARBY, WINDOW_CELLS, window_index};
use crate::cells::stats::{Stats, diamond, manhattan};

/// How far from the choosing unit others take part, in steps, and the most that do.
const RADIUS: i32 = 9;
const MOST_FIGHTERS: usize = 20;
/// How far a fight is played, in moves of the choosing unit.
const HORIZON: Tick = 4;
/// How much less a loss at the horizon counts than one now. The far future is less sure.
const DISCOUNT: f32 = 0.3;
/// The part of a unit's and a building's worth that is lost only when it is destroyed.
const UNIT_LIFE: f32 = 0.4;
const BUILDING_LIFE: f32 = 0.7;
/// What an enemy counts for against an equal friend: just enough that an even trade is taken.
const BOLDNESS: f32 = 1.05;
/// What a unit at work counts for against an equal one that is not.
const LABOUR: f32 = 1.25;
/// The part of a product's cost that is lost with its maker.
const UNFINISHED: f32 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Fighter {
    pub ours: bool,
    pub role: Role,
    pub manner: Manner,
    pub stats: Stats,
    pub cell: Cell,
    pub came_from: Cell,
    /// 0 or less once it is dead, or until it is made.
    pub health: i32,
    pub doing: Doing,
    pub started: Tick,
    pub until: Tick,
    /// The fighter that its production brings to life.
    product: Option<usize>,
}

/// The choosing unit is the first fighter.
#[derive(Clone)]
pub(super) struct Skirmish<'a> {
    pub land: &'a Land,
    pub now: Tick,
    pub fighters: Vec<Fighter>,
    /// Which way of settling ties and small delays is being played.
    variant: u32,
    centre: Cell,
    /// Which cells of the window round `centre` are blocked, stood on or reserved.
    taken: [bool; WINDOW_CELLS],
}

impl<'a> Skirmish<'a> {
    pub fn around(board: &Board, land: &'a Land, index: usize) -> Self {
        let centre = board.pieces[index].cell;
        let takes_part =
            |piece: &&Piece| piece.side != Side::Other && manhattan(piece.cell, centre) <= RADIUS;
        let mut near: Vec<&Piece> = board.pieces.iter().filter(takes_part).collect();
        // Enemies come first at a like distance, so that a crowd of friends does not hide them.
        near.sort_by_key(|it| {
            (it.cell != centre, manhattan(it.cell, centre) + 2 * i32::from(it.side == Side::Own))
        });
        near.truncate(MOST_FIGHTERS);
        let mut taken = [true; WINDOW_CELLS];
        for cell in diamond(centre, NEARBY) {
            if let Some(slot) = window_index(centre, cell) {
                taken[slot] = !board.is_free(land, cell);
            }
        }
        let fighters = near.iter().map(|piece| Fighter::of(piece)).collect();
        let mut skirmish = Self { land, now: board.now, fighters, variant: 0, centre, taken };
        skirmish.add_products(board);
        skirmish
    }

    fn add_products(&mut self, board: &Board) {
        for index in 0..self.fighters.len() {
            let maker = self.fighters[index];
            let Doing::Making(kind, cell) = maker.doing else { continue };
            let stats = Stats::of(board.rules.kind(kind), None);
            self.fighters[index].stats.worth += UNFINISHED * stats.worth;
            if stats.is_armed() && maker.until < self.now + self.horizon() {
                self.fighters[index].product = Some(self.fighters.len());
                let (role, doing) = (Role::Soldier, Doing::Nothing);
                self.fighters.push(Fighter { stats, cell, came_from: cell, health: 0, role, doing, ..maker });
            }
        }
    }

    fn horizon(&self) -> Tick {
        let stats = self.fighters[0].stats;
        HORIZON * stats.move_time.max(stats.strike_time)
    }

    pub fn has_soldiers(&self) -> bool {
        self.fighters[1..].iter().any(|it| it.ours && it.role == Role::Soldier && it.stats.is_armed())
    }

    /// The steps from `cell` to the nearest armed enemy, on open ground.
    pub fn enemy_distance(&self, cell: Cell) -> i32 {
        let armed = self.fighters.iter().filter(|it| !it.ours && it.stats.is_armed());
        armed.map(|enemy| manhattan(enemy.cell, cell)).min().unwrap_or(i32::MAX)
    }

    /// What we gain, in units of cost, if the choosing unit does `first` and the fight runs on as given.
    pub fn play(
        &self,
        first: (Doing, Tick),
        sequel: Sequel,
        enemy: Manner,
        variant: u32,
        work: &mut u64,
    ) -> f32 {
        let mut game = Self { variant, ..self.clone() };
        for fighter in &mut game.fighters {
            fighter.manner = match (fighter.ours, fighter.role) {
                (false, _) => enemy,
                (true, Role::Soldier) => sequel.friends,
                (true, Role::Labourer) => Manner::Stand,
                (true, Role::Runner) => Manner::Flee,
            };
        }
        game.fighters[0].manner = sequel.own;
        game.begin(0, first.0, first.1);
        let horizon = self.horizon();
        let mut gain = 0.0;
        while let Some(next) = game.decide_all(work).filter(|&next| next <= self.now + horizon) {
            game.now = next;
            gain += game.resolve() * (1.0 - DISCOUNT * (next - self.now) as f32 / horizon as f32);
        }
        gain
    }

    /// Lets every idle fighter act, and gives the next tick at which an action ends.
    fn decide_all(&mut self, work: &mut u64) -> Option<Tick> {
        let mut next = Tick::MAX;
        for index in 0..self.fighters.len() {
            let fighter = &self.fighters[index];
            if fighter.health <= 0 {
                continue;
            }
            if matches!(fighter.doing, Doing::Nothing) {
                if !fighter.stats.is_armed() && !fighter.stats.is_mobile() {
                    continue;
                }
                *work += self.fighters.len() as u64;
                let Some((doing, ticks)) = self.decide(index) else { continue };
                self.begin(index, doing, ticks);
            }
            next = next.min(self.fighters[index].until);
        }
        (next != Tick::MAX).then_some(next)
    }

    fn begin(&mut self, index: usize, doing: Doing, ticks: Tick) {
        if let Doing::Moving(cell) | Doing::Making(_, cell) = doing {
            self.set_taken(cell, true);
        }
        let fighter = &mut self.fighters[index];
        (fighter.doing, fighter.started, fighter.until) = (doing, self.now, self.now.saturating_add(ticks));
    }

    /// Ends the actions that are due, oldest first, and gives our gain. One killed now still ends its own.
    fn resolve(&mut self) -> f32 {
        let mut due = [(0, 0); 2 * MOST_FIGHTERS];
        let mut count = 0;
        for (index, fighter) in self.fighters.iter().enumerate() {
            if fighter.until == self.now && fighter.health > 0 && !matches!(fighter.doing, Doing::Nothing) {
                due[count] = (fighter.started, index);
                count += 1;
            }
        }
        due[..count].sort_unstable();
        let mut gain = 0.0;
        for &(_, index) in &due[..count] {
            let fighter = self.fighters[index];
            self.fighters[index].doing = Doing::Nothing;
            match (fighter.doing, fighter.product) {
                (Doing::Moving(to), _) if fighter.health > 0 => {
                    self.set_taken(fighter.cell, false);
                    (self.fighters[index].came_from, self.fighters[index].cell) = (fighter.cell, to);
                }
                (Doing::Striking(cell), _) => gain += self.hit(cell, fighter.stats.damage),
                (Doing::Making(..), Some(product)) => {
                    self.fighters[product].health = self.fighters[product].stats.full_health;
                }
                _ => {}
            }
        }
        gain
    }

    fn hit(&mut self, cell: Cell, damage: i32) -> f32 {
        let Some(victim) = self.fighters.iter_mut().find(|it| it.health > 0 && it.cell == cell) else {
            return 0.0;
        };
        let life = if victim.stats.is_mobile() { UNIT_LIFE } else { BUILDING_LIFE };
        let mut share = (1.0 - life) * damage.min(victim.health) as f32 / victim.stats.full_health as f32;
        victim.health -= damage;
        let victim = *victim;
        if victim.health <= 0 {
            share += life;
            self.set_taken(cell, false);
            if let Doing::Moving(reserved) | Doing::Making(_, reserved) = victim.doing {
                self.set_taken(reserved, false);
            }
        }
        share * victim.stats.worth * if victim.ours { -1.0 } else { BOLDNESS }
    }

    /// A number that seems random, but is the same whenever this variant comes to `cell`.
    #[inline]
    pub fn whim(&self, cell: Cell) -> u32 {
        let mixed = (cell.x as u32 ^ (cell.y as u32) << 10 ^ self.variant << 20).wrapping_mul(0x9E37_79B1);
        if self.variant == 0 { 0 } else { (mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 16 }
    }

    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        window_index(self.centre, cell).is_some_and(|slot| !self.taken[slot])
    }

    fn set_taken(&mut self, cell: Cell, taken: bool) {
        if let Some(slot) = window_index(self.centre, cell) {
            self.taken[slot] = taken;
        }
    }
}

impl Fighter {
    fn of(piece: &Piece) -> Self {
        let Piece { role, cell, health, doing, started, until, mut stats, .. } = *piece;
        if role == Role::Labourer {
            stats.worth *= LABOUR;
        }
        let (ours, manner) = (piece.side == Side::Own, Manner::Stand);
        Self {
            ours,
            role,
            manner,
            stats,
            cell,
            came_from: cell,
            health,
            doing,
            started,
            until,
            product: None,
        }
    }
}
