//! The units that one commander holds, taken as a body.

use fieldcraft_game::{Stance, Task, Unit, UnitId};
use fieldcraft_raster::Point;

use crate::forecast::Force;
use crate::situation::{Situation, centre_of, nearest};
use crate::staff::{Owner, Staff};

/// The living members of a squad on one tick. Never empty.
pub(super) struct Squad<'a> {
    pub members: Vec<&'a Unit>,
    /// The position of the member nearest the middle, so never inside a wall.
    pub centre: Point,
    /// The radius of the widest member.
    pub radius: f64,
}

impl<'a> Squad<'a> {
    pub fn of(owner: Owner, situation: &Situation<'a>, staff: &Staff) -> Option<Self> {
        let members: Vec<&Unit> = staff.held_by(owner).filter_map(|id| situation.unit(id)).collect();
        let positions = || members.iter().map(|unit| unit.position);
        let centre = nearest(centre_of(positions())?, positions(), |&at| at)?;
        let radius = members.iter().map(|unit| situation.kind(unit).footprint.radius()).fold(0.0, f64::max);
        Some(Self { members, centre, radius })
    }

    pub fn ids(&self) -> impl Iterator<Item = UnitId> {
        self.members.iter().map(|unit| unit.id)
    }

    pub fn force(&self, situation: &Situation) -> Force {
        Force::of(situation.rules, self.members.iter().copied())
            .with_upgrades(&situation.observation.upgrades)
    }

    /// How far from its centre an enemy is part of the same fight.
    pub fn fight_radius(&self, situation: &Situation) -> f64 {
        let spread = 2.0 * self.radius * (self.members.len() as f64).sqrt();
        spread + 1.5 * longest_range(situation) + 3.0
    }

    pub fn join(&self, owner: Owner, staff: &mut Staff) {
        self.ids().for_each(|id| staff.lease(id, owner));
    }

    pub fn order(&self, task: &Task, staff: &mut Staff) {
        self.ids().for_each(|id| staff.order(id, task.clone()));
    }
}

pub(super) fn go(route: Vec<Point>, stance: Stance) -> Task {
    Task::Go { route, arrive_at: None, stance }
}

/// The longest range of any ordinary weapon in the game.
pub(super) fn longest_range(situation: &Situation) -> f64 {
    situation
        .rules
        .kinds
        .iter()
        .filter_map(|kind| kind.weapon.as_ref())
        .map(|weapon| weapon.range)
        .fold(0.0, f64::max)
}
