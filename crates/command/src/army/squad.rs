//! The units that one commander holds, taken as a body.

use fieldcraft_game::{Stance, Task, Unit, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_tactics as tactics;
use serde::{Deserialize, Serialize};

use super::bands::{SKIRMISH_REACH, clusters, fight_scale, reach_of};
use crate::forecast::Force;
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::{Situation, centre_of, nearest};

/// Units stand this many of their own widths apart, centre to centre.
pub(super) const ELBOW_ROOM: f64 = 1.1;

const GATHERED_SHARE: f64 = 0.7;
const TOGETHER_SHARE: f64 = 0.95;

/// Gives each new squad a number of its own. Squad 0 is the militia.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct SquadNumbers {
    last: u32,
}

impl SquadNumbers {
    /// Forms a squad of `units`, which leave whoever held them.
    pub fn form(&mut self, units: impl IntoIterator<Item = UnitId>, staff: &mut Staff) -> u32 {
        self.last += 1;
        units.into_iter().for_each(|unit| staff.roster.lease(unit, Owner::Squad(self.last)));
        self.last
    }
}

/// The living members of a squad on one tick. Never empty.
pub(super) struct Squad<'a> {
    pub members: Vec<&'a Unit>,
    /// The position of the member in the middle of its largest group, so never inside a wall.
    pub centre: Point,
    /// The radius of the widest member.
    pub radius: f64,
    /// The speed of the slowest.
    pub speed: f64,
    /// The longest distance, centre to centre, at which a member hits in its present mode.
    pub reach: f64,
    /// How far from the centre a member is still with the others.
    pub extent: f64,
}

impl<'a> Squad<'a> {
    pub fn of(owner: Owner, situation: &Situation<'a>, staff: &Staff) -> Option<Self> {
        Self::new(staff.roster.held_by(owner).filter_map(|id| situation.unit(id)).collect(), situation)
    }

    pub fn new(members: Vec<&'a Unit>, situation: &Situation<'a>) -> Option<Self> {
        let main = clusters(situation, &members, |unit| unit.position).into_iter().max_by_key(Vec::len)?;
        let positions = || main.iter().map(|unit| unit.position);
        let centre = nearest(centre_of(positions())?, positions(), |&at| at)?;
        let kinds = || members.iter().map(|unit| situation.kind(unit));
        let radius = kinds().map(|kind| kind.footprint.radius()).fold(0.0, f64::max);
        let speed = kinds().map(|kind| kind.speed).reduce(f64::min)?;
        let reach = members.iter().map(|unit| reach_of(situation.kind(unit), unit.mode)).fold(0.0, f64::max);
        let extent = 3.0 * radius * (members.len() as f64).sqrt() + fight_scale(situation);
        Some(Self { members, centre, radius, speed, reach, extent })
    }

    pub fn ids(&self) -> impl Iterator<Item = UnitId> {
        self.members.iter().map(|unit| unit.id)
    }

    pub fn force(&self, situation: &Situation) -> Force {
        force_of(situation, self.members.iter().copied())
    }

    /// The members that are not stragglers.
    pub fn present(&self) -> impl Iterator<Item = &'a Unit> {
        self.members.iter().copied().filter(|unit| unit.position.distance(self.centre) <= self.extent)
    }

    /// The share of the members that are within `distance` of `point`.
    pub fn share_near(&self, point: Point, distance: f64) -> f64 {
        let near = self.members.iter().filter(|unit| unit.position.distance(point) <= distance);
        near.count() as f64 / self.members.len() as f64
    }

    /// Whether most of it is together.
    pub fn is_gathered(&self) -> bool {
        self.share_near(self.centre, 1.5 * self.extent) >= GATHERED_SHARE
    }

    /// Whether it is too far apart to fight as one, and has the reach to come together under fire.
    pub fn is_scattered(&self, situation: &Situation) -> bool {
        situation.doctrine.massing
            && self.reach >= SKIRMISH_REACH
            && self.share_near(self.centre, self.extent) < TOGETHER_SHARE
    }

    /// Whether it has guns that dig in and can expect help. Such a squad is lost if it packs up under fire.
    pub fn stands_fast(&self, situation: &Situation) -> bool {
        super::can_grow(situation) && self.members.iter().any(|unit| !situation.kind(unit).modes.is_empty())
    }

    /// The radius of the ground that it covers when it stands in a crowd.
    pub fn crowd_radius(&self) -> f64 {
        1.5 * self.radius * (self.members.len() as f64).sqrt()
    }

    /// The squad as the tactics crate counts it.
    pub fn marching(&self) -> tactics::Force {
        let spacing = (2.0 * self.radius * ELBOW_ROOM).max(0.1);
        let mut force = tactics::Force::new(self.members.len() as u32, self.speed, spacing);
        force.radius = self.radius;
        force
    }

    pub fn join(&self, owner: Owner, staff: &mut Staff) {
        self.ids().for_each(|id| staff.roster.lease(id, owner));
    }

    pub fn order(&self, task: &Task, staff: &mut Staff) {
        self.ids().for_each(|id| staff.roster.order(id, task.clone()));
    }
}

/// Some of the player's own units as a force.
pub(super) fn force_of<'a>(situation: &Situation, units: impl IntoIterator<Item = &'a Unit>) -> Force {
    Force::of(situation.rules, units).with_upgrades(&situation.observation.upgrades)
}

pub(super) fn go(route: Vec<Point>, stance: Stance) -> Task {
    Task::Go { route, arrive_at: None, stance }
}

/// Sends `unit` to fight its way to `goal`, unless it is on its way to within `slack` cells of it.
pub(super) fn send(unit: UnitId, goal: Point, slack: f64, staff: &mut Staff) {
    let under_way = matches!(staff.roster.task(unit), Some(Task::Go { route, stance: Stance::Engage, .. })
        if matches!(route[..], [end] if end.distance(goal) <= slack));
    if !under_way {
        staff.roster.order(unit, go(vec![goal], Stance::Engage));
    }
}

/// The `count` of `units` that are nearest to `point`, taken out of the list.
pub(super) fn take_nearest<'a>(units: &mut Vec<&'a Unit>, point: Point, count: usize) -> Vec<&'a Unit> {
    units.sort_by(|a, b| a.position.distance(point).total_cmp(&b.position.distance(point)));
    units.drain(..count.min(units.len())).collect()
}
