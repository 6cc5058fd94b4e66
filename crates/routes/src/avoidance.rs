//! Local avoidance: turns the velocity each unit wants into one that misses its neighbours and the walls.
//!
//! The method is optimal reciprocal collision avoidance (van den Berg, Guy, Lin and Manocha). It needs no
//! router and no analysis, and keeps nothing between steps but spare memory.
//!
//! Invariants: the same agents in the same order get the same velocities on any machine, and an agent that
//! is clear of the walls stays clear. In a crush, agents may overlap each other a little and then part.

mod half_planes;
#[cfg(test)]
mod tests;

use fieldcraft_raster::{Cell, Grid, Point, SpatialHash};
use serde::{Deserialize, Serialize};

use half_planes::HalfPlane;

/// A disc that moves. Lengths are in cells, and velocities in cells a step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agent {
    /// Its centre.
    pub position: Point,
    /// How it moved in the last step.
    pub velocity: Point,
    /// How it would move if it were alone.
    pub preferred: Point,
    /// Half its width.
    pub radius: f64,
    /// Its top speed. At 0 it is a fixed obstacle.
    pub max_speed: f64,
    /// Above 0. Two agents share the work of passing in inverse proportion to their priorities.
    pub priority: f64,
}

impl Agent {
    /// An agent at rest, with priority 1.
    pub fn new(position: Point, radius: f64, max_speed: f64) -> Self {
        let rest = Point::default();
        Self { position, velocity: rest, preferred: rest, radius, max_speed, priority: 1.0 }
    }

    /// Makes it want to walk straight to `goal` at top speed, and stop there.
    pub fn head_for(&mut self, goal: Point) {
        self.preferred = at_most(goal - self.position, self.max_speed);
    }

    fn is_sound(&self) -> bool {
        let size = self.position.dot(self.position) + self.velocity.dot(self.velocity);
        (size + self.preferred.dot(self.preferred) + self.radius + self.max_speed + self.priority).is_finite()
            && self.radius >= 0.0
            && self.max_speed >= 0.0
            && self.priority > 0.0
    }
}

/// Chooses velocities for a crowd, one step at a time.
///
/// ```
/// use fieldcraft_raster::Point;
/// use fieldcraft_routes::avoidance::{Agent, Avoidance};
///
/// let (west, east) = (Point::new(0.0, 0.0), Point::new(10.0, 0.0));
/// let mut agents = [Agent::new(west, 0.5, 0.25), Agent::new(east, 0.5, 0.25)];
/// let mut avoidance = Avoidance::default();
/// for _ in 0..60 {
///     agents[0].head_for(east);
///     agents[1].head_for(west);
///     avoidance.step(&mut agents, None);
/// }
/// assert!(agents[0].position.distance(east) < 0.01);
/// ```
#[derive(Clone, Debug)]
pub struct Avoidance {
    /// How many steps ahead a collision is avoided; at least 1. The default is 6.
    pub horizon: f64,
    /// How many of its nearest neighbours an agent minds. The default is 8.
    pub neighbours: usize,
    /// The room that agents leave between each other, though not to walls, in cells. The default is 0.
    pub gap: f64,
    /// The index and radius of each agent.
    crowd: SpatialHash<(usize, f64)>,
    nearest: Vec<(f64, usize)>,
    planes: Vec<HalfPlane>,
    spare_planes: Vec<HalfPlane>,
    chosen: Vec<Point>,
}

impl Default for Avoidance {
    fn default() -> Self {
        Self {
            horizon: 6.0,
            neighbours: 8,
            gap: 0.0,
            crowd: SpatialHash::default(),
            nearest: Vec::new(),
            planes: Vec::new(),
            spare_planes: Vec::new(),
            chosen: Vec::new(),
        }
    }
}

/// An agent ignores others that are more than this many of its radii away, unless they could meet in one step.
const LOOK_AHEAD_RADII: f64 = 6.0;

/// The tangent of the angle by which a blocked agent bears right, so that a head-on meeting is no deadlock.
const KEEP_RIGHT: f64 = 0.15;

impl Avoidance {
    /// The velocity that each agent should take for one step. Impassable cells and the map's edge are walls.
    ///
    /// An agent with a negative, infinite or missing number stands still and is ignored by the rest.
    pub fn velocities(&mut self, agents: &[Agent], passable: Option<&Grid<bool>>) -> &[Point] {
        let sound = || agents.iter().filter(|agent| agent.is_sound());
        let widest = sound().map(|agent| agent.radius).fold(0.0, f64::max);
        let fastest = sound().map(|agent| agent.max_speed).fold(0.0, f64::max);
        let (horizon, gap) = (self.horizon.max(1.0), self.gap.max(0.0));
        let greatest_gap = |agent: &Agent| {
            let closing = agent.max_speed + fastest;
            gap + (horizon * closing).min(LOOK_AHEAD_RADII * (agent.radius + gap / 2.0)).max(closing)
        };
        let total_reach: f64 = sound().map(|agent| agent.radius + widest + greatest_gap(agent)).sum();
        let numbered = agents.iter().enumerate().filter(|(_, agent)| agent.is_sound());
        let discs = numbered.map(|(index, agent)| ((index, agent.radius), [agent.position; 2]));
        self.crowd.refill(discs, 0.5 * total_reach / agents.len().max(1) as f64);
        self.chosen.clear();
        for (index, agent) in agents.iter().enumerate() {
            let mut velocity = Point::default();
            if agent.is_sound() && agent.max_speed > 0.0 {
                self.find_nearest(index, agent, widest, greatest_gap(agent));
                velocity = self.choose(index, agents, passable);
            }
            self.chosen.push(velocity);
        }
        &self.chosen
    }

    /// Gives each agent its velocity and moves it by that much.
    pub fn step(&mut self, agents: &mut [Agent], passable: Option<&Grid<bool>>) {
        let velocities = self.velocities(agents, passable);
        for (agent, &velocity) in agents.iter_mut().zip(velocities) {
            agent.velocity = velocity;
            agent.position = agent.position + velocity;
        }
    }

    fn find_nearest(&mut self, index: usize, agent: &Agent, widest: f64, mut greatest_gap: f64) {
        let nearest = &mut self.nearest;
        nearest.clear();
        for row in self.crowd.rows_near(agent.position, agent.radius + widest + greatest_gap) {
            for &((other, radius), position) in row {
                let (offset, touching) = (position - agent.position, agent.radius + radius);
                let reach = touching + greatest_gap.max(0.0);
                if offset.dot(offset) >= reach * reach || other == index {
                    continue;
                }
                let gap = offset.length() - touching;
                nearest.insert(nearest.partition_point(|&(nearer, _)| nearer <= gap), (gap, other));
                if nearest.len() > self.neighbours {
                    greatest_gap = nearest.pop().map_or(greatest_gap, |(gap, _)| gap);
                }
            }
        }
    }

    fn choose(&mut self, index: usize, agents: &[Agent], passable: Option<&Grid<bool>>) -> Point {
        let agent = &agents[index];
        self.planes.clear();
        if let Some(passable) = passable {
            wall_planes(agent, passable, &mut self.planes);
        }
        let walls = self.planes.len();
        let (horizon, gap) = (self.horizon.max(1.0), self.gap.max(0.0));
        let passing =
            |&(_, other): &(f64, usize)| passing_plane(agent, &agents[other], index < other, horizon, gap);
        self.planes.extend(self.nearest.iter().map(passing));
        let mut wanted = at_most(agent.preferred, agent.max_speed);
        if self.planes[walls..].iter().any(|plane| plane.shortfall(wanted) > 0.0) {
            wanted = sidestep(wanted, agent.velocity, index);
        }
        half_planes::best_velocity(&self.planes, walls, wanted, agent.max_speed, &mut self.spare_planes)
    }
}

/// Turns a blocked agent to its right, the more so the less headway it made in the last step.
fn sidestep(wanted: Point, last: Point, index: usize) -> Point {
    let speed = wanted.length();
    if speed == 0.0 {
        return wanted;
    }
    let stalled = (1.0 - last.dot(wanted) / (speed * speed)).clamp(0.0, 1.0);
    // Unequal turns, some past a right angle, let a crowd that has locked solid peel open from outside.
    let turn = stalled * stalled * stalled * [1.2, 0.4, 0.9, 0.6][index % 4];
    (wanted * (1.0 - turn) + right_of(wanted) * (KEEP_RIGHT + turn)).direction() * speed
}

fn at_most(vector: Point, length: f64) -> Point {
    if vector.dot(vector) > length * length { vector.direction() * length } else { vector }
}

fn right_of(vector: Point) -> Point {
    Point::new(-vector.y, vector.x)
}

/// The velocities with which `agent` does its share of missing `other` for `horizon` steps.
fn passing_plane(agent: &Agent, other: &Agent, comes_first: bool, horizon: f64, gap: f64) -> HalfPlane {
    let offset = other.position - agent.position;
    let other_moves = other.max_speed > 0.0;
    let closing = if other_moves { agent.velocity - other.velocity } else { agent.velocity };
    let touching = agent.radius + other.radius + gap;
    let squared_tangent = offset.dot(offset) - touching * touching;
    // The colliding velocities form a cone with a round tip. Discs that overlap have one step to part.
    let rate = if squared_tangent > 0.0 { 1.0 / horizon } else { 1.0 };
    let from_tip = closing - offset * rate;
    let along = from_tip.dot(offset);
    let nearest_the_tip = along < 0.0 && along * along > touching * touching * from_tip.dot(from_tip);
    let (normal, depth) = if squared_tangent <= 0.0 || nearest_the_tip {
        let length = from_tip.length();
        let apart = Point::new(if comes_first { -1.0 } else { 1.0 }, 0.0);
        (if length > 0.0 { from_tip * (1.0 / length) } else { apart }, touching * rate - length)
    } else {
        let side = if offset.cross(from_tip) >= 0.0 { 1.0 } else { -1.0 };
        let outwards = right_of(offset) * (side * squared_tangent.sqrt()) - offset * touching;
        let normal = outwards * (1.0 / offset.dot(offset));
        (normal, -closing.dot(normal))
    };
    let share = if other_moves { other.priority / (agent.priority + other.priority) } else { 1.0 };
    HalfPlane { normal, least: agent.velocity.dot(normal) + depth * share }
}

/// Keeps `agent` out of each wall cell that it could touch in one step.
fn wall_planes(agent: &Agent, passable: &Grid<bool>, planes: &mut Vec<HalfPlane>) {
    let here = agent.position.cell();
    let is_wall = |cell: Cell| passable.get(cell) != Some(&true);
    if is_wall(here) {
        // It was placed in a wall, so it is left free to walk out.
        return;
    }
    let reach = agent.radius + agent.max_speed;
    let corner = Point::new(reach, reach);
    let (first, last) = ((agent.position - corner).cell(), (agent.position + corner).cell());
    for y in first.y.max(-1)..=last.y.min(passable.height() as i32) {
        for x in first.x.max(-1)..=last.x.min(passable.width() as i32) {
            let cell = Cell::new(x, y);
            let back = Cell::new((here.x - x).signum(), (here.y - y).signum());
            // A wall behind another adds nothing, and its corner would snag an agent sliding along the face.
            if !is_wall(cell)
                || (back.x != 0 && is_wall(cell.offset(back.x, 0)))
                || (back.y != 0 && is_wall(cell.offset(0, back.y)))
            {
                continue;
            }
            let offset = agent.position - cell.centre();
            let away = offset - Point::new(offset.x.clamp(-0.5, 0.5), offset.y.clamp(-0.5, 0.5));
            let distance = away.length();
            if distance < reach {
                let normal = if distance > 0.0 { away * (1.0 / distance) } else { back.centre().direction() };
                planes
                    .push(HalfPlane { normal, least: (agent.radius - distance).min(0.5 * agent.max_speed) });
            }
        }
    }
}
