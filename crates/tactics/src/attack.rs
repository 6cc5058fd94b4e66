//! Massed fires: splits a force over several avenues and times the groups to be in position together.
//!
//! Invariants: every unit is in one group, no group leaves before time 0, and all arrive at the attack's time.

use std::collections::BTreeMap;
use std::fmt;

use fieldcraft_raster::Point;
use fieldcraft_routes::march::{Force, MAX_TIME};
use fieldcraft_terrain::{ChokepointId, PlaceId};
use serde::{Deserialize, Serialize};

use crate::error::{Result, TacticsError, check_range};
use crate::formation::spread;
use crate::timetable::{self, Timing};
use crate::words::{compass, count};
use crate::{Arms, Avenue, Ground, polyline};

/// A synchronised attack. Times count from the moment of planning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Attack {
    /// When every group is in position and the assault begins.
    pub time: f64,
    /// The soonest that this could be.
    pub earliest: f64,
    /// The hour that was asked for, if it cannot be met. `time` is then `earliest`.
    pub missed_hour: Option<f64>,
    /// One group for each axis of advance.
    pub groups: Vec<AttackGroup>,
    /// Why the force is split as it is.
    pub reason: String,
}

/// The part of a force that takes one axis.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct AttackGroup {
    /// The index of its avenue.
    pub avenue: usize,
    /// How many units it has.
    pub units: u32,
    /// Where it waits for the others.
    pub staging: Point,
    /// When its first unit sets out.
    pub depart: f64,
    /// The time from one unit to the next, which keeps queues from building up on the way. 0 if all leave at once.
    pub interval: f64,
    /// How long after `depart` its last unit passes the start. 0 if all leave at once.
    pub pass_time: f64,
    /// When its last unit is staged.
    pub arrive: f64,
    /// Whether `staging` is out of range and sight of the objective and of the known enemies.
    pub concealed: bool,
    /// Its route from the start to `staging`.
    pub points: Vec<Point>,
    /// Its route from `staging` to the objective.
    pub assault: Vec<Point>,
}

impl AttackGroup {
    /// When the unit sets out that is at `place` in the order of march, counted from 0 at the head.
    ///
    /// `behind` is the time that it needs to draw level with the start, and is negative if it stands ahead.
    pub fn sets_out(&self, place: u32, behind: f64) -> f64 {
        if self.interval == 0.0 {
            return self.depart;
        }
        let following = f64::from(self.units.saturating_sub(place).saturating_sub(1));
        self.depart + (self.pass_time - following * self.interval - behind).max(0.0)
    }
}

impl fmt::Display for AttackGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { avenue, staging, depart, arrive, .. } = self;
        let side = compass(*staging - polyline::end(&self.assault));
        write!(f, "Send {} along avenue {avenue} at time {depart:.0}, ", count(self.units as usize, "unit"))?;
        if self.units > 1 && self.interval > 0.0 {
            write!(f, "one every {:.2}, ", self.interval)?;
        }
        write!(f, "to be staged by {arrive:.0} at {}, {side} of the objective", staging.cell())?;
        f.write_str(if self.concealed { "." } else { "; nowhere on the way is out of range and sight." })
    }
}

impl fmt::Display for Attack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.missed_hour {
            Some(hour) => {
                write!(f, "Time {hour} cannot be met; the earliest attack is at {:.1}. ", self.time)?
            }
            None => write!(f, "Attack at time {:.0}. ", self.time)?,
        }
        f.write_str(&self.reason)?;
        self.groups.iter().try_for_each(|group| write!(f, "\n  {group}"))
    }
}

/// An avenue is not worth the wait if it takes this many times as long as the whole force would on the best.
const MOST_DELAY: f64 = 2.0;

/// Plans an attack by `force` along some of `avenues`, which must be best first, on a defender who has `arms`.
///
/// With an `hour`, the groups are in position then, or as soon after it as they can be. The units of a group
/// all set out at once and queue where the ground narrows, so the times are less sure than those of
/// [`plan_staggered_attack`], above all where two groups share a passage.
pub fn plan_attack(
    ground: &Ground,
    avenues: &[Avenue],
    force: &Force,
    arms: Arms,
    hour: Option<f64>,
) -> Result<Attack> {
    plan(ground, avenues, force, arms, hour, timetable::hasty)
}

/// As [`plan_attack`], with the same groups and routes, and a timetable that keeps queues short.
///
/// The units of a group [set out](AttackGroup::sets_out) one after another, no faster than its narrowest passage
/// lets them through.
pub fn plan_staggered_attack(
    ground: &Ground,
    avenues: &[Avenue],
    force: &Force,
    arms: Arms,
    hour: Option<f64>,
) -> Result<Attack> {
    plan(ground, avenues, force, arms, hour, timetable::staggered)
}

fn plan(
    ground: &Ground,
    avenues: &[Avenue],
    force: &Force,
    arms: Arms,
    hour: Option<f64>,
    timings: impl Fn(&Ground, &[(&[Point], Force)]) -> Result<Vec<Timing>>,
) -> Result<Attack> {
    force.check()?;
    arms.check()?;
    check_range("the hour", hour.unwrap_or(0.0), 0.0, MAX_TIME)?;
    if avenues.is_empty() {
        return Err(TacticsError::Invalid("an attack needs at least one avenue".to_owned()));
    }
    let mut groups = Vec::new();
    for (avenue, units) in share_out(&axes(ground, avenues), force.units) {
        let way = &avenues[avenue].points;
        let (distance, concealed) = staging_distance(ground, way, &force.with_units(units), arms);
        let (points, assault) = polyline::split(way, distance);
        let staging = assault[0];
        groups.push(AttackGroup {
            avenue,
            units,
            staging,
            depart: 0.0,
            interval: 0.0,
            pass_time: 0.0,
            arrive: 0.0,
            concealed,
            points,
            assault,
        });
    }
    let columns: Vec<_> =
        groups.iter().map(|group| (&group.points[..], force.with_units(group.units))).collect();
    let timings = timings(ground, &columns)?;
    for (group, timing) in groups.iter_mut().zip(&timings) {
        (group.interval, group.pass_time) = (timing.interval, timing.pass_time);
    }
    let durations: Vec<f64> = timings.iter().map(|timing| timing.duration).collect();
    let reason = reason(avenues, &groups);
    Ok(Attack::timed(groups, &durations, hour, reason))
}

impl Attack {
    /// The attack in which `groups`, which take `durations`, are in position at `hour` or as soon as they can be.
    pub(crate) fn timed(
        mut groups: Vec<AttackGroup>,
        durations: &[f64],
        hour: Option<f64>,
        reason: String,
    ) -> Self {
        let earliest = durations.iter().copied().fold(0.0, f64::max);
        let time = hour.map_or(earliest, |hour| hour.max(earliest));
        for (group, duration) in groups.iter_mut().zip(durations) {
            (group.depart, group.arrive) = (time - duration, time);
        }
        Self { time, earliest, missed_hour: hour.filter(|&hour| hour < earliest), groups, reason }
    }
}

/// The avenues worth using, each with the width that it has to itself where it enters the objective's place.
fn axes(ground: &Ground, avenues: &[Avenue]) -> Vec<(usize, f64)> {
    let mut width_left: BTreeMap<ChokepointId, f64> = BTreeMap::new();
    let mut axes = Vec::new();
    for (index, avenue) in avenues.iter().enumerate() {
        let is_head_on = |&(other, _): &(usize, f64)| meet_head_on(avenue, &avenues[other]);
        if avenue.time > MOST_DELAY * avenues[0].tail || axes.iter().any(is_head_on) {
            continue;
        }
        if let Some(entrance) = avenue.chokepoints.last().and_then(|&id| ground.analysis.chokepoint(id)) {
            let left = width_left.entry(entrance.id).or_insert(entrance.width);
            if *left < avenue.bottleneck && index > 0 {
                continue;
            }
            *left -= avenue.bottleneck;
        }
        axes.push((index, avenue.flow));
    }
    axes
}

/// Whether the two pass some chokepoint in opposite directions, where their columns would block each other.
fn meet_head_on(one: &Avenue, other: &Avenue) -> bool {
    let is_reversed = |step: &[PlaceId]| other.places.windows(2).any(|back| back == [step[1], step[0]]);
    one.places.windows(2).any(is_reversed)
}

/// Shares `units` in proportion to each axis's flow, the odd ones going to the largest remainders.
fn share_out(axes: &[(usize, f64)], units: u32) -> Vec<(usize, u32)> {
    let total: f64 = axes.iter().map(|&(_, flow)| flow).sum();
    let exact: Vec<f64> = axes.iter().map(|&(_, flow)| f64::from(units) * flow / total).collect();
    let mut shares: Vec<(usize, u32)> =
        axes.iter().zip(&exact).map(|(axis, &share)| (axis.0, share as u32)).collect();
    let mut by_remainder: Vec<usize> = (0..axes.len()).collect();
    by_remainder.sort_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
    let odd = units.saturating_sub(shares.iter().map(|share| share.1).sum());
    for &axis in by_remainder.iter().take(odd as usize) {
        shares[axis].1 += 1;
    }
    shares.retain(|&(_, units)| units > 0);
    shares
}

/// How far along `way` the force can gather unseen and unhit, and whether anywhere on it will do.
pub(crate) fn staging_distance(ground: &Ground, way: &[Point], force: &Force, arms: Arms) -> (f64, bool) {
    let (objective, room) = (polyline::end(way), spread(force));
    let is_in_view = |point: Point| {
        point.distance(objective) <= arms.sight && ground.layers.sight().can_see(objective, point)
    };
    let is_given_away = |point: Point| point.distance(objective) <= arms.range + room || is_in_view(point);
    let is_watched =
        |point: Point| ground.layers.seen(point.cell()) || ground.layers.under_fire(point.cell());
    let fills = |centre: Point, is_bad: &dyn Fn(Point) -> bool| {
        let rim = centre
            .cell()
            .neighbours8()
            .map(|cell| centre + (cell.centre() - centre.cell().centre()).direction() * room);
        let is_stood_on = |point: &&Point| ground.router.is_clear(centre, **point, 0.0);
        is_bad(centre) || rim.iter().filter(|&&point| is_bad(point)).any(|point| is_stood_on(&point))
    };
    let samples = polyline::samples(way, 1.0);
    let before = samples.iter().take_while(|&&(_, point)| !is_given_away(point)).count();
    let safest =
        |is_bad: &dyn Fn(Point) -> bool| samples[..before].iter().rfind(|&&(_, point)| !fills(point, is_bad));
    match safest(&|point| is_in_view(point) || is_watched(point)) {
        Some(&(distance, _)) => (distance, true),
        None => (
            safest(&|point| ground.layers.under_fire(point.cell())).map_or(0.0, |&(distance, _)| distance),
            false,
        ),
    }
}

fn reason(avenues: &[Avenue], groups: &[AttackGroup]) -> String {
    match groups {
        [_] if avenues.len() == 1 => "There is one way in, so the force stays together.".to_owned(),
        [_] => "The force stays together: the other ways share its entrance, are too slow or add too little."
            .to_owned(),
        _ => {
            let abreast: u32 = groups.iter().map(|group| avenues[group.avenue].abreast).sum();
            let (axes, alone) = (groups.len(), avenues[0].abreast);
            format!("On {axes} axes the force comes in {abreast} abreast, against {alone} on the best alone.")
        }
    }
}
