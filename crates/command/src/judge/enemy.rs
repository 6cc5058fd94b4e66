//! The enemy as a commander sees him: groups that would fight together, forts, and an army that fog may hide.

use std::collections::BTreeSet;

use fieldcraft_game::{Kind, Tick, Unit, UnitId};
use fieldcraft_raster::Point;

use super::force::Force;
use super::squad::clusters;
use super::{census, siege};
use crate::pick::{centre_of, least, nearest};
use crate::world::memory::Sighting;
use crate::world::roles::{is_armed, reach_of};
use crate::world::situation::Situation;
use crate::world::ways::distance_to;

const MOST_POSITIONS: usize = 72;

pub(crate) struct Enemy {
    pub groups: Vec<EnemyGroup>,
    pub forts: Vec<Fort>,
    /// Ours, which he must get past.
    pub own_forts: Vec<Fort>,
    /// Those who have left the place where they were seen, and those whom he has likely trained unseen.
    pub unplaced: Force,
    /// What he is taken to train in a tick.
    pub recruits: Force,
}

/// An armed building.
pub(crate) struct Fort {
    pub at: Point,
    /// From its centre.
    pub reach: f64,
    force: Force,
    building: Unit,
}

#[derive(Clone, Debug)]
pub(crate) struct EnemyGroup {
    /// The member nearest the middle, and where it is.
    pub leader: UnitId,
    pub centre: Point,
    pub units: usize,
    /// Where its members stand; in a large group, only enough of them to show its shape.
    pub positions: Vec<Point>,
    /// The same, for those who do not fly, if any do.
    pub walkers: Option<Vec<Point>>,
    pub force: Force,
    pub worth: f64,
    /// The longest distance, centre to centre, at which a member hits one of ours.
    pub reach: f64,
    /// That of its slowest member.
    pub speed: f64,
    /// Its mean movement, over the pace that counts as coming on.
    heading: Point,
    /// When a member was last in sight.
    pub seen: Tick,
    /// Whether any member is more than an armed gatherer.
    pub has_soldiers: bool,
}

impl Enemy {
    pub fn assess(situation: &Situation) -> Self {
        let fights = |kind: &Kind| kind.is_mobile() && (is_armed(kind) || kind.healing.is_some());
        let fighters: Vec<&Sighting> = situation.enemies_where(fights).collect();
        let groups = clusters(situation, &fighters, |seen| seen.unit.position);
        let (settings, is_fort) =
            (&situation.doctrine.forecast, |kind: &Kind| !kind.is_mobile() && is_armed(kind));
        let theirs =
            situation.enemies_where(is_fort).map(|seen| &seen.unit).filter(|it| !it.unfinished).map(|unit| {
                let gunners =
                    situation.kind(unit).garrison.as_ref().map_or(0.0, |it| {
                        siege::guests(situation, unit, settings.manned_share) * it.firepower
                    });
                Fort::new(situation, unit, 1.0 + gunners, 1.0)
            });
        let ours = situation.own_where(is_fort).map(|unit| {
            let guests =
                situation.own.iter().filter(|it| it.inside == Some(unit.id)).map(|it| situation.kind(it));
            let firepower = situation.kind(unit).garrison.as_ref().map_or(1.0, |it| it.fire_factor(guests));
            Fort::new(situation, unit, firepower, settings.own_fort_share)
        });
        Self {
            groups: groups.iter().filter_map(|members| EnemyGroup::of(situation, members)).collect(),
            forts: theirs.collect(),
            own_forts: ours.collect(),
            unplaced: census::unplaced(situation),
            recruits: recruits(situation),
        }
    }

    /// His forts that can fire on `point`, as `attackers` find them: one that is soon captured does not last long.
    pub fn forts_covering(&self, situation: &Situation, point: Point, attackers: &Force) -> Force {
        covering(&self.forts, point).fold(Force::default(), |force, fort| {
            force.with(&fort.force.clone().frail(siege::endurance(situation, attackers, &fort.building)))
        })
    }

    pub fn own_forts_covering(&self, point: Point) -> Force {
        covering(&self.own_forts, point).fold(Force::default(), |force, fort| force.with(&fort.force))
    }

    /// The `odds` of `ours` with the help of our forts that cover `point`.
    pub fn odds_under_forts(
        &self,
        situation: &Situation,
        ours: Force,
        point: Point,
        odds: impl Fn(&Force) -> f64,
    ) -> f64 {
        let (alone, forts) = (odds(&ours), self.own_forts_covering(point));
        if forts.kinds().next().is_none() {
            return alone;
        }
        odds(&ours.with(&forts)).min(situation.doctrine.forecast.own_fort_ratio * alone)
    }

    /// All his soldiers, seen or not.
    pub fn army(&self) -> Force {
        combined(self.groups.iter().filter(|group| group.has_soldiers)).with(&self.unplaced)
    }
}

impl Fort {
    fn new(situation: &Situation, unit: &Unit, firepower: f64, share: f64) -> Self {
        let kind = situation.kind(unit);
        let reach = reach_of(kind, None) - kind.footprint.radius() + situation.roles.body;
        let force = Force::of_fort(situation.rules, unit, firepower, share);
        Self { at: unit.position, reach, force, building: unit.clone() }
    }
}

fn covering(forts: &[Fort], point: Point) -> impl Iterator<Item = &Fort> {
    forts.iter().filter(move |fort| point.distance(fort.at) <= fort.reach)
}

/// His known trainers, or under fog as many as ours if that is more, each make what we have most of.
fn recruits(situation: &Situation) -> Force {
    let (rules, army) = (situation.rules, Force::of(situation.rules, situation.soldiers()));
    let mut force = Force::default();
    if let Some((id, _)) = least(army.kinds(), |&(_, count)| -count) {
        let trains = |unit: &&Unit| {
            situation.roles.soldiers.iter().any(|&it| rules.kind(it).made_by.contains(&unit.kind))
        };
        let theirs = situation.enemies_where(Kind::is_building).map(|seen| &seen.unit).filter(trains).count();
        let trainers = theirs.max(situation.own_where(|_| rules.fog).filter(trains).count());
        force.add(
            id,
            situation.doctrine.forecast.recruit_share * trainers as f64
                / f64::from(rules.kind(id).build_time.max(1)),
        );
    }
    force
}

impl EnemyGroup {
    fn of(situation: &Situation, members: &[&Sighting]) -> Option<Self> {
        let units = || members.iter().map(|seen| &seen.unit);
        let positions: Vec<Point> = units().map(|unit| unit.position).collect();
        let leader = nearest(centre_of(positions.iter().copied())?, units(), |unit| unit.position)?;
        let (workers, soldiers): (Vec<_>, Vec<_>) =
            units().partition(|unit| situation.roles.is_worker(situation.kind(unit)));
        let (settings, has_soldiers) = (&situation.doctrine.forecast, !soldiers.is_empty());
        // Gatherers at work join a fight late and badly.
        let is_at_work = !workers.is_empty() && is_on_their_ground(situation, leader.position);
        let mut force = Force::of(situation.rules, soldiers);
        force.merge(
            &Force::of(situation.rules, workers),
            if is_at_work { settings.gatherer_share } else { 1.0 },
        );
        let flies = |unit: &Unit| situation.kind(unit).movement.flies;
        let in_sight = members.iter().filter(|seen| seen.tick == situation.tick);
        let speed = units().map(|unit| situation.kind(unit).speed).reduce(f64::min)?;
        let heading = centre_of(in_sight.map(|seen| seen.heading)).unwrap_or_default();
        Some(Self {
            leader: leader.id,
            centre: leader.position,
            units: positions.len(),
            positions: thinned(positions, situation.roles.body),
            walkers: units().any(flies).then(|| {
                thinned(units().filter(|it| !flies(it)).map(|it| it.position).collect(), situation.roles.body)
            }),
            worth: force.worth(situation.rules),
            force,
            reach: units().map(|unit| reach_of(situation.kind(unit), unit.mode)).fold(0.0, f64::max),
            speed,
            heading: heading * (1.0 / (settings.closing_share * speed)),
            seen: members.iter().map(|seen| seen.tick).max()?,
            has_soldiers,
        })
    }

    /// The position of the member nearest to `point`.
    pub fn nearest_to(&self, point: Point) -> Point {
        nearest(point, self.positions.iter().copied(), |&at| at).unwrap_or(self.centre)
    }

    pub fn distance_from(&self, point: Point) -> f64 {
        self.nearest_to(point).distance(point)
    }

    /// How far it could have walked since it was seen.
    pub fn spread(&self, now: Tick) -> f64 {
        self.speed * f64::from(now.saturating_sub(self.seen))
    }

    pub fn is_closing_on(&self, point: Point) -> bool {
        self.heading.dot((point - self.centre).direction()) > 1.0
    }

    /// Whether it can fire on someone who walks `route`, or could after `slack` cells.
    pub fn covers(&self, route: &[Point], slack: f64) -> bool {
        self.positions.iter().any(|&at| distance_to(route, at) <= self.reach + slack)
    }
}

/// At most `MOST_POSITIONS` of `points`, evenly spread, so that comparing two large armies takes linear time.
pub(super) fn thinned(mut points: Vec<Point>, body: f64) -> Vec<Point> {
    let mut side = 2.0 * body;
    while points.len() > MOST_POSITIONS {
        let mut blocks = BTreeSet::new();
        points.retain(|&point| blocks.insert((point * (1.0 / side)).cell()));
        side *= 1.5;
    }
    points
}

/// The forces of `groups` as one.
pub(crate) fn combined<'a>(groups: impl IntoIterator<Item = &'a EnemyGroup>) -> Force {
    groups.into_iter().fold(Force::default(), |force, group| force.with(&group.force))
}

/// Whether `point` is nearer to a depot of the enemy's than to any of our buildings.
pub(crate) fn is_on_their_ground(situation: &Situation, point: Point) -> bool {
    let ours = situation.own_where(Kind::is_building).map(|unit| unit.position.distance(point));
    let ours = ours.reduce(f64::min).unwrap_or(situation.home.distance(point));
    situation.enemies_where(|kind| kind.depot).any(|seen| seen.unit.position.distance(point) < ours)
}
