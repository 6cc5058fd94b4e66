//! The enemy's armed units, grouped into the bands that would fight together.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_game::{Kind, Tick, Unit, UnitId};
use fieldcraft_raster::{Cell, Point};

use crate::forecast::Force;
use crate::world::memory::Sighting;
use crate::world::situation::{Situation, centre_of, nearest};

/// Enemy gatherers at work join a fight late and badly.
const GATHERER_SHARE: f64 = 0.3;
const MOST_POSITIONS: usize = 72;
/// A band is coming on if it closes at this share of its speed.
const CLOSING_SHARE: f64 = 0.3;

/// With a shorter reach than this, in cells, a fight is a brawl: nobody can leave it or keep out of it unhurt.
pub(super) const SKIRMISH_REACH: f64 = 6.0;

#[derive(Clone, Debug)]
pub(super) struct Band {
    /// The member nearest the middle, and where it is.
    pub leader: UnitId,
    pub centre: Point,
    pub units: usize,
    /// Where its members stand; in a large band, only enough of them to show its shape.
    pub positions: Vec<Point>,
    pub force: Force,
    pub worth: f64,
    /// The longest distance, centre to centre, at which a member hits one of ours.
    pub reach: f64,
    /// That of its slowest member.
    pub speed: f64,
    /// Its mean movement, in cells a tick.
    pub heading: Point,
    /// When a member was last in sight.
    pub seen: Tick,
    /// Whether any member is more than an armed gatherer.
    pub has_soldiers: bool,
}

impl Band {
    /// Every band whose place is known.
    pub fn all(situation: &Situation) -> Vec<Self> {
        let armed: Vec<&Sighting> = situation.enemies_where(|kind| kind.weapon.is_some()).collect();
        let groups = clusters(situation, &armed, |seen| seen.unit.position);
        groups.iter().filter_map(|members| Self::of(situation, members)).collect()
    }

    fn of(situation: &Situation, members: &[&Sighting]) -> Option<Self> {
        let units = || members.iter().map(|seen| &seen.unit);
        let positions: Vec<Point> = units().map(|unit| unit.position).collect();
        let leader = nearest(centre_of(positions.iter().copied())?, units(), |unit| unit.position)?;
        let force = weigh(situation, units());
        let in_sight = members.iter().filter(|seen| seen.tick == situation.tick);
        Some(Self {
            leader: leader.id,
            centre: leader.position,
            units: positions.len(),
            positions: thinned(positions),
            worth: force.worth(situation.rules),
            force,
            reach: units().map(|unit| reach_of(situation.kind(unit), unit.mode)).fold(0.0, f64::max),
            speed: units().map(|unit| situation.kind(unit).speed).reduce(f64::min)?,
            heading: centre_of(in_sight.map(|seen| seen.heading)).unwrap_or_default(),
            seen: members.iter().map(|seen| seen.tick).max()?,
            has_soldiers: units().any(|unit| !situation.roles.is_worker(situation.kind(unit))),
        })
    }

    /// The position of the member nearest to `point`.
    pub fn nearest_to(&self, point: Point) -> Point {
        nearest(point, self.positions.iter().copied(), |&at| at).unwrap_or(self.centre)
    }

    /// How far it could have walked since it was seen.
    pub fn spread(&self, now: Tick) -> f64 {
        self.speed * f64::from(now.saturating_sub(self.seen))
    }

    pub fn is_closing_on(&self, point: Point) -> bool {
        self.heading.dot((point - self.centre).direction()) > CLOSING_SHARE * self.speed
    }

    /// Whether it can fire on someone who walks `route`, or could after `slack` cells.
    pub fn covers(&self, route: &[Point], slack: f64) -> bool {
        self.positions.iter().any(|&at| super::ways::distance_to(route, at) <= self.reach + slack)
    }
}

/// At most `MOST_POSITIONS` of `points`, evenly spread, so that comparing two large armies takes linear time.
pub(super) fn thinned(mut points: Vec<Point>) -> Vec<Point> {
    let mut side = 2.0;
    while points.len() > MOST_POSITIONS {
        let mut blocks = BTreeSet::new();
        points.retain(|&point| blocks.insert((point * (1.0 / side)).cell()));
        side *= 1.5;
    }
    points
}

/// The forces of `bands` as one.
pub(super) fn combined<'a>(bands: impl IntoIterator<Item = &'a Band>) -> Force {
    let mut force = Force::default();
    bands.into_iter().for_each(|band| force.merge(&band.force, 1.0));
    force
}

/// Enemy units as a force. Gatherers count in full only when they are far from any depot of theirs.
pub(super) fn weigh<'a>(situation: &Situation, enemies: impl Iterator<Item = &'a Unit>) -> Force {
    let (gatherers, others): (Vec<_>, Vec<_>) =
        enemies.partition(|unit| situation.roles.is_worker(situation.kind(unit)));
    let mut force = Force::of(situation.rules, others);
    let (at_home, abroad): (Vec<_>, Vec<_>) =
        gatherers.into_iter().partition(|unit| is_on_their_ground(situation, unit.position));
    force.merge(&Force::of(situation.rules, at_home), GATHERER_SHARE);
    force.merge(&Force::of(situation.rules, abroad), 1.0);
    force
}

/// Whether `point` is nearer to a depot of the enemy's than to any of our buildings.
pub(super) fn is_on_their_ground(situation: &Situation, point: Point) -> bool {
    let ours = situation.own_where(Kind::is_building).map(|unit| unit.position.distance(point));
    let ours = ours.reduce(f64::min).unwrap_or(situation.home.distance(point));
    situation.enemies_where(|kind| kind.depot).any(|seen| seen.unit.position.distance(point) < ours)
}

/// The distance from its centre to that of a like target at which `kind` hits in `mode`.
pub(super) fn reach_of(kind: &Kind, mode: Option<usize>) -> f64 {
    kind.weapon_in(mode).map_or(0.0, |weapon| weapon.range) + 2.0 * kind.footprint.radius()
}

/// The longest reach of any ordinary weapon in the game, and at least a few cells: the scale of a fight.
pub(super) fn fight_scale(situation: &Situation) -> f64 {
    let armed = situation.rules.kinds.iter().filter(|kind| kind.weapon.is_some());
    armed.map(|kind| reach_of(kind, None)).fold(3.0, f64::max)
}

/// Groups items that stand within about half a weapon's reach of one another.
pub(super) fn clusters<T: Copy>(situation: &Situation, items: &[T], at: impl Fn(&T) -> Point) -> Vec<Vec<T>> {
    let side = (fight_scale(situation) / 2.5).max(2.0);
    let mut blocks: BTreeMap<Cell, Vec<T>> = BTreeMap::new();
    for item in items {
        blocks.entry((at(item) * (1.0 / side)).cell()).or_default().push(*item);
    }
    let mut groups = Vec::new();
    while let Some((first, mut group)) = blocks.pop_first() {
        let mut open = vec![first];
        while let Some(block) = open.pop() {
            for next in block.neighbours8() {
                if let Some(more) = blocks.remove(&next) {
                    group.extend(more);
                    open.push(next);
                }
            }
        }
        groups.push(group);
    }
    groups
}
