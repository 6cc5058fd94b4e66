//! The army's commanders, in small arenas. Blue is the AI; red does only what a test tells it.

mod defence;
mod host;
mod orders;
mod rules;
mod siege;
mod tactics;

use fieldcraft_arena::{Piece, Setup};
use fieldcraft_game::{Order, PlayerId, Stance, Task, Tick, Unit};
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::players::PlayerSpec;
use fieldcraft_harness::replay::Note;
use fieldcraft_raster::{Cell, Grid, Point};

const BLUE: PlayerId = PlayerId(0);
const RED: PlayerId = PlayerId(1);

/// So many of a kind, for a side, round a point.
type Troop<'a> = (PlayerId, u32, &'a str, [f64; 2]);

fn setup(
    game: u8,
    (width, height): (usize, usize),
    is_wall: impl Fn(Cell) -> bool,
    troops: &[Troop],
) -> Setup {
    let mut setup = Setup::scenario(game, &Grid::from_fn(width, height, |cell| !is_wall(cell)));
    let piece = |&(side, count, kind, at): &Troop| Piece::new(kind, Some(side), at.into(), count);
    (setup.pieces, setup.stock) = (Some(troops.iter().map(piece).collect()), Some(0));
    setup
}

struct Battle(Match);

impl Battle {
    fn new(setup: &Setup, blue: &str) -> Self {
        let players = [PlayerSpec::parse(blue).unwrap(), PlayerSpec::external("red")];
        Self(Match::new(setup, &players).unwrap())
    }

    fn place(&mut self, (side, count, kind, at): Troop) {
        self.0.arena_mut().place(kind, Some(side), at.into(), count).unwrap();
    }

    fn tanks(&self, side: PlayerId) -> Vec<&Unit> {
        self.units(side, "tank")
    }

    fn order_red(&mut self, task: impl Fn(&Unit) -> Task) {
        let orders: Vec<Order> = self.tanks(RED).iter().map(|unit| Order::new(unit.id, task(unit))).collect();
        self.0.step_with(|_, _| orders.clone());
    }

    /// Plays until `is_done`, the end of the game or tick `limit`, and says whether it was done.
    fn play_until(&mut self, limit: Tick, mut is_done: impl FnMut(&Self) -> bool) -> bool {
        while !is_done(self) {
            if self.0.is_over() || self.0.arena().tick() >= limit {
                return false;
            }
            self.0.step();
        }
        assert_eq!(self.0.arena().illegal_orders(), [0, 0]);
        true
    }

    fn play_to(&mut self, limit: Tick) {
        self.play_until(limit, |_| false);
    }

    fn winner(&self) -> Option<PlayerId> {
        self.0.result().winner.map(|team| PlayerId(team.0))
    }

    /// Blue's decisions, one to a line.
    fn journal(&self) -> String {
        let notes = self.0.journal(BLUE).iter().filter(|note| note.topic != "desire");
        notes.map(|note| format!("{} {}: {}\n", note.tick, note.what, note.why)).collect()
    }

    fn decisions(&self, decision: &str) -> Vec<&Note> {
        self.0.journal(BLUE).iter().filter(|note| note.decision.as_deref() == Some(decision)).collect()
    }

    fn has_decided(&self, decision: &str) -> bool {
        !self.decisions(decision).is_empty()
    }

    #[track_caller]
    fn assert_decided(&self, decision: &str) {
        assert!(self.has_decided(decision), "no {decision} in:\n{}", self.journal());
    }

    fn units(&self, side: PlayerId, kind: &str) -> Vec<&Unit> {
        let kind = self.0.arena().rules().kind_named(kind);
        self.0.arena().units().filter(|unit| unit.owner == Some(side) && Some(unit.kind) == kind).collect()
    }

    fn count(&self, side: PlayerId, kind: &str) -> usize {
        self.units(side, kind).len()
    }

    /// Has all that red has and that moves do `task`.
    fn order_all_red(&mut self, task: Task) {
        let (arena, rules) = (self.0.arena(), self.0.arena().rules());
        let red = arena.units().filter(|unit| unit.owner == Some(RED) && rules.kind(unit.kind).is_mobile());
        let orders: Vec<Order> = red.map(|unit| Order::new(unit.id, task.clone())).collect();
        self.0.step_with(|_, _| orders.clone());
    }
}

fn charge(to: [f64; 2]) -> Task {
    Task::Go { route: vec![Point::from(to)], arrive_at: None, stance: Stance::Engage }
}

/// A wall down a map of 120 by 96, with a pass in the middle and one near each edge.
fn three_passes(cell: Cell) -> bool {
    (54..62).contains(&cell.x) && ![12..17, 46..50, 79..84].iter().any(|pass| pass.contains(&cell.y))
}

/// `count` red tanks in an arc that covers the middle one of the three passes, and their base behind.
fn pass_guard(count: u32) -> Vec<Troop<'static>> {
    let post = |number: u32| {
        let side = 2.2 * (f64::from(number) - f64::from(count - 1) / 2.0);
        let at = Point::new(58.0, 47.5) + Point::new(20.0, side).direction() * 20.0;
        (RED, 1, "tank", [at.x, at.y])
    };
    (0..count).map(post).chain([(RED, 1, "control_centre", [90.0, 48.0])]).collect()
}

fn hold_posts(unit: &Unit) -> Task {
    Task::Hold { post: unit.position, leash: 8.0 }
}
