//! The enemy's groups that are at our buildings, or soon could be.

use fieldcraft_game::{Action, Kind, Unit};

use super::enemy::{Enemy, EnemyGroup, is_on_their_ground};
use super::race::razing_time;
use super::squad::Squad;
use crate::pick::{least, nearest};
use crate::world::roles::worth;
use crate::world::situation::Situation;

pub(crate) struct Threat<'a> {
    pub group: &'a EnemyGroup,
    pub building: &'a Unit,
    /// How far the group must walk to have the building, or a gatherer at work by it, in range.
    pub gap: f64,
}

impl<'a> Threat<'a> {
    pub fn all(situation: &Situation<'a>, enemy: &'a Enemy) -> Vec<Self> {
        let (settings, body) = (&situation.doctrine.defence, situation.roles.body);
        let buildings: Vec<&Unit> =
            situation.own_where(Kind::is_building).filter(|it| !situation.is_forfeit(it)).collect();
        let alarm = f64::from(situation.ticks(situation.doctrine.army.alarm_beats));
        let threat = |group: &'a EnemyGroup| {
            let building = nearest(group.centre, buildings.iter().copied(), |building| building.position)?;
            let (at, raider) = (building.position, group.nearest_to(building.position));
            let reach = group.reach + situation.kind(building).footprint.radius();
            let is_struck = |unit: &Unit| {
                is_at_work(situation, unit)
                    && group.distance_from(unit.position) <= group.reach + situation.roles.span / 2.0
            };
            let is_striking = raider.distance(at) <= reach
                || group.has_soldiers && situation.own_where(|it| it.gathering.is_some()).any(is_struck);
            // Gatherers alone are mostly scouts, and a group that stands off may be guarding ground of its own.
            let warning = group.speed
                * alarm
                * if group.has_soldiers { 1.0 } else { settings.faint_warning_share }
                * if group.is_closing_on(at) { 1.0 } else { settings.faint_warning_share };
            let warning = warning.max(settings.least_warning_bodies * body);
            let is_idle = || {
                raider.distance(at) - reach > warning
                    || !group.has_soldiers && is_on_their_ground(situation, raider)
                    || !situation.survey.joins(raider, at)
            };
            if group.spread(situation.tick) > group.speed * alarm || !is_striking && is_idle() {
                return None;
            }
            let gap =
                if is_striking { 0.0 } else { (situation.survey.distance(raider, at) - reach).max(0.0) };
            (gap <= warning).then_some(Self { group, building, gap })
        };
        enemy.groups.iter().filter_map(threat).collect()
    }

    pub fn is_striking(&self) -> bool {
        self.gap == 0.0
    }

    /// The share of the buildings that we must keep which it strikes at, or will before `reserve` could be there.
    pub fn stake(&self, situation: &Situation, reserve: Option<&Squad>) -> f64 {
        let at = self.building.position;
        let worth_within = |distance: f64| -> f64 {
            let vital = situation.own_where(|kind| situation.is_vital_building(kind));
            vital.filter(|it| it.position.distance(at) <= distance).map(|it| worth(situation.kind(it))).sum()
        };
        let is_late = |squad: &Squad| self.gap < situation.survey.distance(squad.centre, at) - squad.extent;
        let near = situation.spans(situation.doctrine.defence.stake_spans);
        let is_due = self.is_striking() || reserve.is_some_and(is_late);
        if is_due { worth_within(near) / worth_within(f64::MAX).max(1.0) } else { 0.0 }
    }

    /// Whether it would end the game before the soldiers that we could train meanwhile would matter.
    pub fn is_mortal(&self, situation: &Situation) -> bool {
        let vital = situation.own_where(|kind| situation.is_vital_building(kind)).collect();
        let time = razing_time(situation, (&self.group.force, self.group.speed), self.group.centre, vital);
        self.is_striking() && time <= f64::from(situation.ticks(situation.doctrine.defence.last_stand_beats))
    }

    /// Whether `reserve` could beat it and be back before the enemy's other groups have razed all else that we have.
    pub fn leaves_time(&self, situation: &Situation, reserve: &Squad, enemy: &Enemy) -> bool {
        let (survey, at) = (situation.survey, self.group.centre);
        let others = enemy.groups.iter().filter(|it| it.has_soldiers && it.leader != self.group.leader);
        let Some(other) = least(others, |group| -group.worth) else { return true };
        let buildings = situation.own_where(|kind| situation.is_vital_building(kind));
        let rest: Vec<&Unit> = buildings.filter(|building| building.id != self.building.id).collect();
        let Some(last) = least(rest.iter(), |building| -other.centre.distance(building.position)) else {
            return true;
        };
        let walk = survey.distance(reserve.centre, at) + survey.distance(at, last.position);
        (walk + situation.spans(situation.doctrine.attack.fight_spans)) / reserve.speed
            < razing_time(situation, (&other.force, other.speed), other.centre, rest)
    }
}

/// A soldier may have marched off to war with his last load still in his hands.
fn is_at_work(situation: &Situation, unit: &Unit) -> bool {
    let is_gathering = unit.activity.as_ref().is_some_and(|it| matches!(it.action, Action::Gather { .. }));
    unit.amount > 0 && (is_gathering || situation.roles.is_worker(situation.kind(unit)))
}
