//! Walks every unit of a planned attack, with local avoidance, to see whether the timetable holds.

use fieldcraft_raster::Point;
use fieldcraft_routes::Query;
use fieldcraft_routes::avoidance::{Agent, Avoidance};
use fieldcraft_routes::march::{Force, going};

use crate::column::{Column, Rank};
use crate::error::{Result, TacticsError, check_range};
use crate::formation::{StagingArea, extent, gathered};
use crate::{Attack, AttackGroup, Ground, polyline};

/// A unit moves this share of the spacing in a step, and half a cell at most.
const STRIDE: f64 = 1.0 / 8.0;

/// A unit steers for a point on its route up to this many spacings ahead.
const LOOK_AHEAD: f64 = 4.0;

/// Units look this many steps ahead for a collision.
const HORIZON: f64 = 3.0;

/// The most units times steps that a rehearsal may take.
const MAX_WORK: f64 = 2e7;

/// A unit slows as it comes within a spacing of one ahead, down to a shuffle at this share of the spacing.
const CLOSEST: f64 = 0.7;

/// The share of its speed at which it then shuffles on, so that no ring of units waits on each other for ever.
const SHUFFLE: f64 = 0.1;

/// A group's way out is the point of its route this many radii of the gathered force from the start. A farther
/// one might be round a loop, and as near to the wrong side of the force.
const WAY_OUT: f64 = 1.2;

/// A staged unit makes way for one on the march, whose priority is 1, since groups may stage on the same ground.
const STANDING_PRIORITY: f64 = 0.1;

struct Walker {
    group: usize,
    sets_out: f64,
    /// Its place in the column, from 0 on the left flank to 1 on the right. `None` once its file has ended.
    file: Option<f64>,
    /// The index of the rank that it steers for.
    rank: usize,
    /// Where it is to stand, once it is staged.
    spot: Option<Point>,
}

/// One group's way and the ground at its end.
struct Axis {
    column: Column,
    /// The standing room not yet taken. The farthest in is last, so that those who come first leave the way clear.
    spots: Vec<Point>,
    /// The first rank that lies in the standing room.
    entrance: usize,
    /// How far the standing room reaches from the staging point.
    radius: f64,
}

/// When each group's last unit was really staged; `None` for a group that was not by twice the planned time.
///
/// The units begin gathered round the start, and the timetable tells each only when to [set out](AttackGroup::sets_out).
/// It then follows its group's route as fast as it can in a file of its own, keeps the force's spacing from those
/// ahead, avoids bodies and walls, and is staged once it is on the ground that its group needs to stand on.
pub fn rehearse(ground: &Ground, attack: &Attack, force: &Force) -> Result<Vec<Option<f64>>> {
    force.check()?;
    let tick = (STRIDE * force.spacing).min(0.5) / force.speed;
    let start = attack.groups.iter().map(|group| group.depart).fold(attack.time, f64::min);
    let steps = (2.0 * (attack.time - start) / tick).ceil() + 200.0;
    let units: f64 = attack.groups.iter().map(|group| f64::from(group.units)).sum();
    check_range("the units times the steps of a rehearsal", steps * units, 0.0, MAX_WORK)?;
    let mut axes: Vec<Axis> = attack.groups.iter().map(|group| Axis::new(ground, group, force)).collect();
    let (mut agents, mut walkers) = muster(ground, attack, &axes, force)?;
    // A crowd presses units nearer to the walls than a profile's routes go, and they must find their way from there.
    let plain = (ground.router.base_radius() > 0.0).then(|| ground.router.clone().without_base_radius());
    let ground = &Ground::new(ground.analysis, plain.as_ref().unwrap_or(ground.router), ground.layers);
    let mut avoidance = Avoidance::default();
    avoidance.horizon = HORIZON;
    let mut staged = vec![start; attack.groups.len()];
    for step in 0..steps as usize {
        let now = start + step as f64 * tick;
        for (agent, walker) in agents.iter_mut().zip(&mut walkers) {
            let (group, axis) = (&attack.groups[walker.group], &mut axes[walker.group]);
            agent.max_speed = force.speed * tick * going(ground.analysis, agent.position);
            if let Some(spot) = walker.spot {
                agent.head_for(next_corner(agent, &way(ground, agent, spot).unwrap_or(vec![spot])));
            } else if now >= walker.sets_out {
                let aim = walker.steer(ground, agent, &axis.column, LOOK_AHEAD * force.spacing);
                agent.head_for(aim);
                if walker.rank >= axis.entrance && agent.position.distance(group.staging) <= axis.radius {
                    walker.spot = axis.spots.pop().or(Some(group.staging));
                    agent.priority = STANDING_PRIORITY;
                    staged[walker.group] = now;
                }
            }
        }
        if walkers.iter().all(|walker| walker.spot.is_some()) {
            break;
        }
        keep_distance(&mut agents, &walkers, force.spacing);
        avoidance.step(&mut agents, Some(ground.router.passable()));
    }
    let is_whole = |group: usize| walkers.iter().all(|walker| walker.group != group || walker.spot.is_some());
    Ok(staged.into_iter().enumerate().map(|(group, time)| is_whole(group).then_some(time)).collect())
}

/// Of two marching units within `spacing` of each other, slows the one that is behind. This is what makes queues.
fn keep_distance(agents: &mut [Agent], walkers: &[Walker], spacing: f64) {
    let is_marching =
        |&unit: &usize| walkers[unit].spot.is_none() && agents[unit].preferred != Point::default();
    let mut marching: Vec<usize> = (0..agents.len()).filter(is_marching).collect();
    marching.sort_by(|&a, &b| agents[a].position.x.total_cmp(&agents[b].position.x));
    let mut paces = vec![1.0_f64; agents.len()];
    for (index, &one) in marching.iter().enumerate() {
        let offset = |other: usize| agents[other].position - agents[one].position;
        for &other in marching[index + 1..].iter().take_while(|&&other| offset(other).x < spacing) {
            let [own_way, other_way] = [one, other].map(|unit| agents[unit].preferred.direction());
            if own_way.dot(other_way) > 0.0 {
                let behind = if offset(other).dot(own_way + other_way) > 0.0 { one } else { other };
                let pace = (offset(other).length() / spacing - CLOSEST) / (1.0 - CLOSEST);
                paces[behind] = paces[behind].min(pace.max(SHUFFLE));
            }
        }
    }
    agents.iter_mut().zip(paces).for_each(|(agent, pace)| agent.preferred = agent.preferred * pace);
}

impl Axis {
    fn new(ground: &Ground, group: &AttackGroup, force: &Force) -> Self {
        let force = force.with_units(group.units);
        let column = Column::new(ground, &group.points, &force);
        let StagingArea { mut spots, radius, entrance } =
            StagingArea::new(ground, &column, group.staging, &force);
        let way_in = column.ranks[entrance.saturating_sub(1)].centre;
        spots.sort_by(|a, b| a.distance(way_in).total_cmp(&b.distance(way_in)));
        Self { column, spots, entrance, radius }
    }
}

/// Stands the force round the start, with the groups that leave first nearest to their way out.
fn muster(
    ground: &Ground,
    attack: &Attack,
    axes: &[Axis],
    force: &Force,
) -> Result<(Vec<Agent>, Vec<Walker>)> {
    let Some(first) = attack.groups.first() else { return Ok(Default::default()) };
    let units = attack.groups.iter().map(|group| group.units).sum();
    let mut spots = gathered(ground, first.points[0], &force.with_units(units));
    if spots.len() < units as usize {
        return Err(TacticsError::Invalid(format!(
            "there is standing room for only {} of {units} units",
            spots.len()
        )));
    }
    let reach = extent(&spots, first.points[0]);
    let mut by_departure: Vec<usize> = (0..attack.groups.len()).collect();
    by_departure.sort_by(|&a, &b| attack.groups[a].depart.total_cmp(&attack.groups[b].depart));
    let (mut agents, mut walkers) = (Vec::new(), Vec::new());
    for group in by_departure {
        let ranks = &axes[group].column.ranks;
        let leaving = &ranks[..ranks.partition_point(|rank| rank.along <= WAY_OUT * reach)];
        let way_out = leaving[leaving.len() - 1];
        let walk =
            |from: Point, to: Point| ground.leg(from, to, 0.0).map_or(f64::MAX, |leg| polyline::length(&leg));
        spots.sort_by_cached_key(|&spot| walk(spot, way_out.centre).to_bits());
        let orders = &attack.groups[group];
        let mut own: Vec<(Point, u32)> = spots.drain(..orders.units as usize).zip(0..).collect();
        let right = leaving[leaving.len() / 2].right;
        own.sort_by(|a, b| a.0.dot(right).total_cmp(&b.0.dot(right)));
        for (index, &(spot, place)) in own.iter().enumerate() {
            let nearest = |&rank: &usize| walk(spot, leaving[rank].centre).to_bits();
            let rank = (0..leaving.len()).min_by_key(nearest).unwrap_or(0);
            let behind = walk(spot, way_out.centre) - way_out.along;
            let sets_out = orders.sets_out(place, behind / (force.speed * going(ground.analysis, spot)));
            let file = Some((index as f64 + 0.5) / own.len() as f64);
            agents.push(Agent::new(spot, force.radius, 0.0));
            walkers.push(Walker { group, sets_out, file, rank, spot: None });
        }
    }
    Ok((agents, walkers))
}

impl Walker {
    /// The point to walk straight at, on the way to a point of its file about `look_ahead` farther on.
    fn steer(&mut self, ground: &Ground, agent: &Agent, column: &Column, look_ahead: f64) -> Point {
        let file = self.file;
        let way_to = |rank: &Rank| {
            way(ground, agent, file.map_or(rank.centre, |file| rank.file(file)))
                .or_else(|| way(ground, agent, rank.centre))
        };
        let mut ahead = way_to(&column.ranks[self.rank]).unwrap_or(vec![agent.position]);
        if polyline::length(&ahead) < look_ahead && self.rank + 1 < column.ranks.len() {
            self.rank += 1;
            ahead = way_to(&column.ranks[self.rank]).unwrap_or(ahead);
        }
        // The flank of a wide column may end outside its standing room.
        if self.rank + 1 == column.ranks.len() && polyline::length(&ahead) < agent.radius + agent.max_speed {
            self.file = None;
        }
        next_corner(agent, &ahead)
    }
}

fn way(ground: &Ground, agent: &Agent, goal: Point) -> Option<Vec<Point>> {
    // Sliding along a wall leaves a unit exactly one radius from it, where a full test would be a toss-up.
    let radius = 0.9 * agent.radius;
    if ground.router.is_clear(agent.position, goal, radius) {
        return Some(vec![agent.position, goal]);
    }
    let query = Query::new(agent.position, goal).radius(radius);
    Some(ground.router.find(&query).ok()??.points)
}

fn next_corner(agent: &Agent, way: &[Point]) -> Point {
    way.iter()
        .copied()
        .find(|point| point.distance(agent.position) > agent.max_speed)
        .unwrap_or(polyline::end(way))
}
