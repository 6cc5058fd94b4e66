//! Walks every unit of a planned attack, with local avoidance, to see whether the timetable holds.

use fieldcraft_raster::Point;
use fieldcraft_routes::avoidance::{Agent, Avoidance};
use fieldcraft_routes::march::{Force, going};

use crate::error::{Result, TacticsError, check_range};
use crate::formation::gathered;
use crate::{Attack, Ground, polyline};

/// A unit moves this share of the spacing in a step, and half a cell at most.
const STRIDE: f64 = 1.0 / 8.0;

/// A unit steers for a point on its route up to this many spacings ahead.
const LOOK_AHEAD: f64 = 6.0;

/// The most units times steps that a rehearsal may take.
const MAX_WORK: f64 = 2e7;

struct Walker {
    group: usize,
    /// The index of the waypoint that it steers for.
    waypoint: usize,
    is_staged: bool,
}

/// When each group's last unit was really staged; `None` for a group that was not by twice the planned time.
///
/// The units begin gathered round the start and keep the force's spacing. Each follows its group's route, and
/// is staged once it is inside the ground that its group needs to stand on, or within a spacing of that.
pub fn rehearse(ground: &Ground, attack: &Attack, force: &Force) -> Result<Vec<Option<f64>>> {
    force.check()?;
    let tick = (STRIDE * force.spacing).min(0.5) / force.speed;
    let start = attack.groups.iter().map(|group| group.depart).fold(attack.time, f64::min);
    let steps = (2.0 * (attack.time - start) / tick).ceil() + 200.0;
    let (mut agents, mut walkers) = muster(ground, attack, force)?;
    check_range("the units times the steps of a rehearsal", steps * agents.len() as f64, 0.0, MAX_WORK)?;
    let mut routes = Vec::new();
    for group in &attack.groups {
        let room = gathered(ground, group.staging, &force.with_units(group.units));
        let radius = room.iter().map(|spot| spot.distance(group.staging)).fold(0.0, f64::max) + force.spacing;
        let waypoints: Vec<Point> =
            polyline::samples(&group.points, force.spacing).into_iter().map(|s| s.1).collect();
        routes.push((waypoints, radius));
    }
    let mut avoidance = Avoidance::default();
    avoidance.gap = (force.spacing - 2.0 * force.radius).max(0.0);
    let mut staged = vec![start; attack.groups.len()];
    for step in 0..steps as usize {
        let now = start + step as f64 * tick;
        for (agent, walker) in agents.iter_mut().zip(&mut walkers) {
            let (group, (waypoints, radius)) = (&attack.groups[walker.group], &routes[walker.group]);
            agent.max_speed = force.speed * tick * going(ground.analysis, agent.position);
            if now >= group.depart {
                let aim = walker.steer(ground, agent, waypoints, LOOK_AHEAD * force.spacing + radius);
                agent.head_for(aim);
                if !walker.is_staged
                    && agent.position.distance(group.staging) <= *radius
                    && walker.waypoint + 1 == waypoints.len()
                {
                    walker.is_staged = true;
                    staged[walker.group] = now;
                }
            }
        }
        if walkers.iter().all(|walker| walker.is_staged) {
            break;
        }
        avoidance.step(&mut agents, Some(ground.router.passable()));
    }
    let is_whole = |group: usize| walkers.iter().all(|walker| walker.group != group || walker.is_staged);
    Ok(staged.into_iter().enumerate().map(|(group, time)| is_whole(group).then_some(time)).collect())
}

/// Stands the force round the start, with the groups that leave first nearest to their way out.
fn muster(ground: &Ground, attack: &Attack, force: &Force) -> Result<(Vec<Agent>, Vec<Walker>)> {
    let Some(first) = attack.groups.first() else { return Ok(Default::default()) };
    let units = attack.groups.iter().map(|group| group.units).sum();
    let mut spots = gathered(ground, first.points[0], &force.with_units(units));
    if spots.len() < units as usize {
        return Err(TacticsError::Invalid(format!(
            "there is standing room for only {} of {units} units",
            spots.len()
        )));
    }
    let mut by_departure: Vec<usize> = (0..attack.groups.len()).collect();
    by_departure.sort_by(|&a, &b| attack.groups[a].depart.total_cmp(&attack.groups[b].depart));
    let (mut agents, mut walkers) = (Vec::new(), Vec::new());
    for group in by_departure {
        let way_out =
            polyline::point_at(&attack.groups[group].points, f64::from(units).sqrt() * force.spacing);
        spots.sort_by(|a, b| a.distance(way_out).total_cmp(&b.distance(way_out)));
        for spot in spots.drain(..attack.groups[group].units as usize) {
            agents.push(Agent::new(spot, force.radius, 0.0));
            walkers.push(Walker { group, waypoint: 0, is_staged: false });
        }
    }
    Ok((agents, walkers))
}

impl Walker {
    /// The point to walk straight at: the farthest waypoint in clear view, or the way back to the route.
    fn steer(&mut self, ground: &Ground, agent: &Agent, waypoints: &[Point], look_ahead: f64) -> Point {
        // Sliding along a wall leaves a unit exactly one radius from it, where a full test would be a toss-up.
        let is_clear = |point: Point| ground.router.is_clear(agent.position, point, agent.radius / 2.0);
        let is_next = |point: &&Point| point.distance(agent.position) <= look_ahead && is_clear(**point);
        let passed = waypoints[self.waypoint + 1..].iter().take_while(is_next).count();
        self.waypoint += passed;
        let aim = waypoints[self.waypoint];
        if passed > 0 || is_clear(aim) {
            return aim;
        }
        let way_back = ground.leg(agent.position, aim, 0.75 * agent.radius).unwrap_or_default();
        way_back.into_iter().find(|point| point.distance(agent.position) > agent.max_speed).unwrap_or(aim)
    }
}
