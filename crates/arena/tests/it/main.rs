//! The arena, played through its public interface.

mod blueprints;
mod combat;
mod economy;
mod fog;
mod games;
mod input;
mod movement;
mod town;

use fieldcraft_arena::{Arena, Reason, Setup};
use fieldcraft_game::{Action, KindId, PlayerId, Step, Tick, Unit, UnitId, UpgradeId};
use fieldcraft_raster::{Grid, Point};

const BLUE: PlayerId = PlayerId(0);
const RED: PlayerId = PlayerId(1);

/// A field of 64 by 48 cells. If `has_wall`, column 30 is hill from the top down to row 39.
fn field(game: u8, has_wall: bool) -> Setup {
    Setup::scenario(game, &Grid::from_fn(64, 48, |cell| !(has_wall && cell.x == 30 && cell.y < 40)))
}

struct Scene(Arena);

impl Scene {
    fn new(setup: &Setup) -> Self {
        Self(Arena::new(setup).unwrap())
    }

    fn put(&mut self, kind: &str, owner: impl Into<Option<PlayerId>>, x: f64, y: f64) -> UnitId {
        let id = self.0.place(kind, owner.into(), Point::new(x, y), 1).unwrap()[0];
        assert_eq!(self.unit(id).position, Point::new(x, y), "the spot for {kind} is taken");
        id
    }

    fn unit(&self, id: UnitId) -> &Unit {
        self.0.unit(id).unwrap()
    }

    fn kind(&self, name: &str) -> KindId {
        self.0.rules().kind_named(name).unwrap()
    }

    fn attempt(&mut self, id: UnitId, action: Action) -> Result<(), Reason> {
        let owner = self.unit(id).owner.unwrap();
        self.0.submit(owner, &[Step::new(id, action)]).first().map_or(Ok(()), |refusal| Err(refusal.reason))
    }

    fn order(&mut self, id: UnitId, action: Action) {
        self.attempt(id, action).unwrap();
    }

    fn run(&mut self, ticks: Tick) {
        (0..ticks).for_each(|_| self.0.advance());
    }
}

fn go(x: f64, y: f64) -> Action {
    Action::Move { to: Point::new(x, y) }
}

/// A seeded xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, count: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % count
    }

    fn near(&mut self, point: Point, reach: f64) -> Point {
        let mut offset = || (self.below(2001) as f64 / 1000.0 - 1.0) * reach;
        point + Point::new(offset(), offset())
    }
}

/// `text` with one of its numbers replaced by an awkward one.
fn mutated(text: &str, random: &mut Random) -> String {
    let is_digit = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    let starts: Vec<usize> =
        (1..text.len()).filter(|&index| is_digit(index) && !is_digit(index - 1)).collect();
    let start = starts[random.below(starts.len())];
    let end = (start..).find(|&index| !is_digit(index)).unwrap();
    let number = ["0", "1", "3", "9", "255", "65535", "4294967295", "-1"][random.below(8)];
    format!("{}{number}{}", &text[..start], &text[end..])
}

/// Plays `ticks` with random steps of every sort, legal or not, and calls `check` after each.
fn brawl(arena: &mut Arena, random: &mut Random, ticks: Tick, mut check: impl FnMut(&Arena)) {
    for _ in 0..ticks {
        for player in (0..arena.teams().len()).map(PlayerId) {
            let seen = arena.observe(player).units;
            let mut steps = Vec::new();
            for unit in seen.iter().filter(|unit| unit.owner == Some(player)) {
                let other = &seen[random.below(seen.len())];
                let action = match random.below(40) {
                    0 => Action::Move { to: other.position },
                    1 => Action::Move { to: random.near(unit.position, 20.0) },
                    2..=5 => Action::Attack { target: other.id },
                    6 => Action::AttackGround { at: other.position },
                    7..=9 => Action::Gather { deposit: other.id },
                    10 => Action::Produce {
                        kind: KindId(random.below(12)),
                        at: Some(random.near(unit.position, 4.0)),
                    },
                    11 => Action::Research { upgrade: UpgradeId(random.below(4)) },
                    12 if random.below(8) == 0 => Action::SwitchMode { mode: random.below(3).checked_sub(1) },
                    _ => continue,
                };
                steps.push(Step::new(unit.id, action));
            }
            arena.submit(player, &steps);
        }
        arena.advance();
        check(arena);
    }
}
