//! Moves units one by one in a shuffled order. A step that would sweep through anything is dropped whole.

use fieldcraft_game::{Action, Footprint};
use fieldcraft_raster::Point;

use crate::arena::World;
use crate::dice::{Dice, Purpose};
use crate::objects::Object;
use crate::terrain::{box_outline, is_near_segment, sweep_hits, swept_bounds};

/// Every coordinate is a multiple of this: 1/256 point. So sums and products of nearby ones are exact.
pub(crate) const GRAIN: f64 = 1.0 / 2048.0;

/// The eight headings, clockwise from east.
pub(crate) const HEADINGS: [Point; 8] = {
    let diagonal = std::f64::consts::FRAC_1_SQRT_2;
    [
        Point::new(1.0, 0.0),
        Point::new(diagonal, diagonal),
        Point::new(0.0, 1.0),
        Point::new(-diagonal, diagonal),
        Point::new(-1.0, 0.0),
        Point::new(-diagonal, -diagonal),
        Point::new(0.0, -1.0),
        Point::new(diagonal, -diagonal),
    ]
};

/// The nearest point that an object can stand on.
pub(crate) fn snapped(point: Point) -> Point {
    let snap = |value: f64| (value / GRAIN).round() * GRAIN + 0.0;
    Point::new(snap(point.x), snap(point.y))
}

/// `step` rounded toward zero, so that it never exceeds a speed.
fn truncated(step: Point) -> Point {
    let truncate = |value: f64| f64::from((value / GRAIN) as i32) * GRAIN;
    Point::new(truncate(step.x), truncate(step.y))
}

struct Mover {
    turn: u64,
    index: usize,
    step: Point,
    arrives: bool,
}

impl World {
    pub fn move_all(&mut self) {
        let dice = Dice::new(self.seed, Purpose::MoveOrder).about(self.tick.into());
        let mut movers = Vec::with_capacity(self.objects.list.len());
        for index in 0..self.objects.list.len() {
            self.objects.list[index].unit.velocity = Point::default();
            let object = &self.objects.list[index];
            if let Some((step, arrives)) = self.wanted_step(object) {
                movers.push(Mover {
                    turn: dice.about(object.unit.id.0).roll(),
                    index,
                    step: truncated(step),
                    arrives,
                });
            }
        }
        movers.sort_unstable_by_key(|mover| (mover.turn, mover.index));
        for Mover { index, step, arrives, .. } in movers {
            let to = self.objects.list[index].unit.position + step;
            if self.can_slide(&self.objects.list[index], to) {
                self.objects.shift(index, to);
                let unit = &mut self.objects.list[index].unit;
                unit.velocity = step;
                unit.activity.take_if(|_| arrives);
            }
        }
    }

    /// The step that `object` would take, and whether that ends its move.
    fn wanted_step(&self, object: &Object) -> Option<(Point, bool)> {
        let unit = &object.unit;
        let speed = || self.kind_of(object).speed_in(unit.mode);
        match object.action() {
            Some(&Action::Move { to }) => {
                let way = to - unit.position;
                let length = way.length();
                let step = if length <= speed() { way } else { way * (speed() / length) };
                Some((step, length < speed() + GRAIN))
            }
            None if unit.owner.is_none() && speed() > 0.0 => {
                let spell = self.tick / self.sheep_turn_time.max(1);
                let mut dice =
                    Dice::new(self.seed, Purpose::Heading).about(unit.id.0 << 32 | u64::from(spell));
                Some((HEADINGS[dice.below(HEADINGS.len())] * speed(), false))
            }
            _ => None,
        }
    }

    fn can_slide(&self, mover: &Object, to: Point) -> bool {
        let (from, radius) = (mover.unit.position, mover.footprint.half_size().x);
        let (low, high) = swept_bounds(from, to, radius);
        let blocks = |other: &Object| {
            let at = other.unit.position;
            other.unit.id != mover.unit.id
                && match other.footprint {
                    Footprint::Circle { radius: other_radius } => {
                        is_near_segment(at, from, to, radius + other_radius)
                    }
                    rectangle => {
                        let half = rectangle.half_size();
                        (low.x < at.x + half.x && at.x - half.x < high.x)
                            && (low.y < at.y + half.y && at.y - half.y < high.y)
                            && sweep_hits(from, to, radius, &box_outline(at, half))
                    }
                }
        };
        !self.objects.any_near(low, high, blocks) && self.terrain.allows_sweep(from, to, radius)
    }
}
