//! Moves units one by one in a shuffled order. A step that would sweep through anything is dropped whole.
//!
//! Where friends pass each other, those left standing on one another drift apart.

use fieldcraft_game::{Action, Footprint, Ground, Tick};
use fieldcraft_raster::Point;

use crate::arena::World;
use crate::dice::{Dice, Purpose};
use crate::objects::{Body, Object};
use crate::rule_book::MAX_LENGTH;
use crate::terrain::{box_outline, is_near_segment, sweep_hits, swept_bounds};

/// Every coordinate is a multiple of this: 1/256 point. So sums and products of nearby ones are exact.
pub(crate) const GRAIN: f64 = 1.0 / 2048.0;

/// Ticks between a standing unit's drifts.
const DRIFT_EVERY: Tick = 4;
/// The share of their radii by which two standing friends may overlap and stay.
const SNUG: f64 = 0.25;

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
        let mut movers = Vec::new();
        self.objects.change_actors(|object| object.unit.velocity = Point::default());
        for (index, object) in self.objects.actors().filter(|(_, object)| object.is_active()) {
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
        let speed = || self.speed_of(object);
        match object.action() {
            Some(&Action::Move { to }) => {
                let way = to - unit.position;
                let length = way.length();
                let step = if length <= speed() { way } else { way * (speed() / length) };
                Some((step, length < speed() + GRAIN))
            }
            None if matches!(object.body, Body::Solid | Body::Flat) => None,
            None if unit.owner.is_none() => Some((self.wandering(object)? * speed(), false)),
            None if self.rules.friends_pass => Some((self.drift(object)?, false)),
            _ => None,
        }
    }

    /// Its speed on the ground under its centre.
    fn speed_of(&self, object: &Object) -> f64 {
        let unit = &object.unit;
        let share = self.rules.speed_on(unit.kind, self.terrain.ground_under(unit.position));
        // The open half of a half hill counts as wall.
        (self.kind_of(object).speed_in(unit.mode) * if share > 0.0 { share } else { 1.0 }).min(MAX_LENGTH)
    }

    /// The heading of a wild animal. Game goes out, rests, comes back and rests, so that it stays near its place.
    fn wandering(&self, animal: &Object) -> Option<Point> {
        let spell = self.tick / self.sheep_turn_time.max(1);
        let heading = |spell: Tick| {
            let mut dice =
                Dice::new(self.seed, Purpose::Heading).about(animal.unit.id.0 << 32 | u64::from(spell));
            HEADINGS[dice.below(HEADINGS.len())]
        };
        match spell % 8 {
            _ if !self.is_game(animal) => Some(heading(spell)),
            3 => Some(heading(spell)),
            7 => Some(heading(spell - 4) * -1.0),
            _ => None,
        }
    }

    /// A step away from the friend that `object` overlaps most, unless that takes it out of range of its target.
    fn drift(&self, object: &Object) -> Option<Point> {
        let (unit, radius) = (&object.unit, object.footprint.half_size().x);
        let turn = u64::from(self.tick) + unit.id.0 / (self.sides.len() as u64 + 1);
        if object.body != Body::Walker || !turn.is_multiple_of(DRIFT_EVERY.into()) {
            return None;
        }
        let mut deepest: Option<(f64, &Object)> = None;
        let half = Point::new(radius, radius);
        self.objects.any_near(unit.position - half, unit.position + half, |other| {
            if other.unit.id != unit.id && other.unit.owner.is_some() && self.gives_way(other, unit.owner) {
                let depth = -object.gap(other) - SNUG * (radius + other.footprint.half_size().x);
                let stands = !matches!(other.action(), Some(Action::Move { .. }));
                if stands
                    && depth > 0.0
                    && deepest.is_none_or(|(most, it)| (depth, other.unit.id) > (most, it.unit.id))
                {
                    deepest = Some((depth, other));
                }
            }
            false
        });
        let away = (unit.position - deepest?.1.unit.position).direction();
        let mut dice = Dice::new(self.seed, Purpose::Heading).about(unit.id.0 << 32 | u64::from(self.tick));
        let heading = (away + HEADINGS[dice.below(HEADINGS.len())] * 0.5).direction();
        let step = heading * self.speed_of(object).min(radius);
        (object.aim.is_none() || self.weapon_for(object, unit.position + step).is_some()).then_some(step)
    }

    fn can_slide(&self, mover: &Object, to: Point) -> bool {
        let (from, radius) = (mover.unit.position, mover.footprint.half_size().x);
        let bars = |ground: Ground| self.rules.speed_on(mover.unit.kind, ground) == 0.0;
        let (low, high) = swept_bounds(from, to, radius);
        let blocks = |other: &Object| {
            let at = other.unit.position;
            other.unit.id != mover.unit.id
                && mover.body.clashes_with(other.body)
                && !self.gives_way(other, mover.unit.owner)
                && match other.footprint {
                    Footprint::Circle { radius: other_radius } => {
                        // Two that overlap, as after a capture, may part.
                        is_near_segment(at, from, to, radius + other_radius)
                            && !(other.body == Body::Walker && (to - from).dot(at - from) < 0.0)
                    }
                    rectangle => {
                        let half = rectangle.half_size();
                        (low.x < at.x + half.x && at.x - half.x < high.x)
                            && (low.y < at.y + half.y && at.y - half.y < high.y)
                            && sweep_hits(from, to, radius, &box_outline(at, half))
                    }
                }
        };
        (mover.body == Body::Flier || !self.objects.any_near(low, high, blocks))
            && self.terrain.allows_sweep(from, to, radius, bars)
    }
}
