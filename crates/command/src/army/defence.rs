//! The commander of the reserve: meets enemies near our buildings, and drafts gatherers when it is too weak.

use fieldcraft_game::{Kind, Task, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::squad::{Squad, longest_range};
use crate::Topic;
use crate::forecast::{Force, OPEN_GROUND};
use crate::journal::counted;
use crate::motivations::{Desire, Motivations, Urge};
use crate::roles::is_fighter;
use crate::situation::{Situation, least, nearest};
use crate::staff::{Owner, Staff};

/// Gatherers called to arms. They go back to work when the threat is gone.
const MILITIA: Owner = Owner::Squad(0);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Defence {
    threat: Option<Threat>,
    announced: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Threat {
    /// The raider nearest to one of our buildings.
    at: Point,
    building: Point,
    raiders: usize,
    /// The reserve's odds against them.
    odds: f64,
}

impl Defence {
    pub fn is_engaged(&self) -> bool {
        self.threat.is_some()
    }

    pub fn assess(&mut self, situation: &Situation, staff: &Staff) {
        let raiders = raiders(situation);
        let foremost = least(raiders.iter(), |(unit, building)| unit.position.distance(*building));
        self.threat = foremost.map(|&(unit, building)| {
            let ours = Squad::of(Owner::Reserve, situation, staff).map(|squad| squad.force(situation));
            let theirs = Force::of(situation.rules, raiders.iter().map(|&(unit, _)| unit));
            let odds = ours.unwrap_or_default().odds(&theirs, situation.rules, OPEN_GROUND);
            Threat { at: unit.position, building, raiders: raiders.len(), odds }
        });
    }

    pub fn urge(&self) -> Urge {
        match &self.threat {
            Some(threat) => Urge::new(
                0.7 / threat.odds,
                format!("the odds against {} are {:.1} to 1", counted(threat.raiders, "raider"), threat.odds),
            ),
            None => Urge::new(0.0, "no enemy is near our buildings"),
        }
    }

    pub fn command(
        &mut self,
        situation: &Situation,
        motivations: &mut Motivations,
        staff: &mut Staff,
        muster: Option<Point>,
    ) {
        let reserve = Squad::of(Owner::Reserve, situation, staff);
        let leash = longest_range(situation) + 2.0;
        let Some(threat) = &self.threat else {
            self.announced = false;
            staff.held_by(MILITIA).collect::<Vec<_>>().into_iter().for_each(|unit| staff.release(unit));
            let post = muster.unwrap_or_else(|| rally_point(situation));
            reserve.iter().for_each(|squad| squad.order(&Task::Hold { post, leash }, staff));
            return;
        };
        if !std::mem::replace(&mut self.announced, true) {
            let defenders = reserve.iter().flat_map(Squad::ids);
            let why = format!("{} came near", counted(threat.raiders, "raider"));
            staff
                .record(Topic::Squad, format!("Defends {}", threat.building), why)
                .about(defenders)
                .at(threat.at);
            if threat.odds < 1.0 && situation.doctrine.motivations {
                motivations.jolt(Desire::Defend, 0.5);
            }
        }
        if threat.odds < 1.0 {
            draft(situation, threat, staff);
        }
        let hold = Task::Hold {
            post: threat.building.towards(threat.at, leash).cell().centre(),
            leash: 2.0 * leash,
        };
        for owner in [Owner::Reserve, MILITIA] {
            Squad::of(owner, situation, staff).iter().for_each(|squad| squad.order(&hold, staff));
        }
    }
}

/// Each enemy fighter that is, or could soon be, in range of one of our buildings, with that building.
fn raiders<'a>(situation: &Situation<'a>) -> Vec<(&'a Unit, Point)> {
    let buildings: Vec<&Unit> = situation.own_where(Kind::is_building).collect();
    let warning = f64::from(situation.ticks(situation.doctrine.army.alarm_beats));
    let fresh = situation.enemies_where(is_fighter).filter(|seen| {
        seen.spread(situation.rules, situation.tick) <= situation.kind(&seen.unit).speed * warning
    });
    let threatened = |unit: &'a Unit| {
        let (kind, building) =
            (situation.kind(unit), nearest(unit.position, buildings.iter(), |b| b.position)?);
        let gap = kind.footprint.gap(unit.position, situation.kind(building).footprint, building.position);
        (gap <= kind.weapon.as_ref()?.range + kind.speed * warning).then_some((unit, building.position))
    };
    fresh.filter_map(|seen| threatened(&seen.unit)).collect()
}

/// Calls the nearest gatherers to arms, until the defenders should win.
fn draft(situation: &Situation, threat: &Threat, staff: &mut Staff) {
    let rules = situation.rules;
    let theirs = Force::of(rules, raiders(situation).into_iter().map(|(unit, _)| unit));
    let defenders = staff.held_by(Owner::Reserve).chain(staff.held_by(MILITIA));
    let mut ours = Force::of(rules, defenders.filter_map(|id| situation.unit(id)));
    let near = 2.0 * threat.at.distance(threat.building) + longest_range(situation) + 4.0;
    let mut gatherers: Vec<&Unit> =
        staff.held_by(Owner::Gathering).filter_map(|id| situation.unit(id)).collect();
    gatherers
        .retain(|unit| is_fighter(situation.kind(unit)) && unit.position.distance(threat.building) <= near);
    gatherers.sort_by(|a, b| a.position.distance(threat.at).total_cmp(&b.position.distance(threat.at)));
    let mut drafted = Vec::new();
    for unit in gatherers {
        if ours.odds(&theirs, rules, OPEN_GROUND) > 1.0 {
            break;
        }
        ours.add(unit.kind, 1.0);
        staff.lease(unit.id, MILITIA);
        drafted.push(unit.id);
    }
    if !drafted.is_empty() {
        let what = format!("Calls {} to arms", counted(drafted.len(), "gatherer"));
        staff.record(Topic::Supervisor, what, "the reserve is too weak").about(drafted).at(threat.at);
    }
}

/// A point a little way along the road to the enemy.
fn rally_point(situation: &Situation) -> Point {
    let towards = situation.enemy_home().unwrap_or(situation.map_centre());
    let road = situation.survey.route(situation.home, towards, situation.roles.widest);
    let ahead = |length: f64| (length / 4.0).min(1.5 * longest_range(situation));
    road.map_or(situation.home, |road| road.point_at(ahead(road.length)).cell().centre())
}
