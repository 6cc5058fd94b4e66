//! Turns every unit's wish to walk into a step that meets nothing.
//!
//! Units choose one after another, each keeping clear of where the others are and where they have chosen to be,
//! so the steps succeed in whatever order the engine takes them. A unit that cannot get round a friend of lower
//! rank asks it to make way, and the friend passes the request on with the asker's rank. Rank goes by
//! destination, so in a one-lane pass a whole stream backs out for the other and not one unit for another.

use fieldcraft_game::Tick;
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::agent::{Agent, Walk, Wish};
use super::cruise;
use super::scene::Scene;
use super::shape::{SLACK, Shape, right_of, turned};
use super::steer::{Obstacle, View};

/// How many beats ahead a walker looks.
const FORESIGHT: f64 = 4.0;
/// The cosine of the sharpest turn that a walker makes to go round something.
const SHARPEST_TURN: f64 = -0.05;
/// The cosine of a turn so sharp that a friend is asked to make way.
const AWKWARD_TURN: f64 = 0.2;
/// The shares of a full step that are tried in turn where there is no room to turn early.
const SHUFFLES: [f64; 3] = [1.0, 0.4, 0.1];
/// A unit ahead is followed, not passed, if it keeps up this share of the walker's speed.
const KEEPING_UP: f64 = 0.7;
/// Beats for which a request to make way stands.
const SHOVE_TIME: Tick = 3;
/// Beats for which a unit that has made way then waits, so that it does not close the gap again.
const COURTESY: Tick = 6;
/// The stream with right of way may be the one that is boxed in. So for one period in every `REVERSAL_CYCLE`,
/// walkers that have got nowhere for a whole period go first, in reverse order.
const REVERSAL_PERIOD: Tick = 48;
const REVERSAL_CYCLE: Tick = 4;
/// A walker held up for `JAM_TIME` beats steps back for `BACKING_TIME`, in one such spell of every `BACKING_CYCLE`.
const JAM_TIME: Tick = 40;
const BACKING_TIME: Tick = 4;
const BACKING_CYCLE: u64 = 7;

/// Right of way. The greater goes first; fields are compared in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Rank {
    /// 0 for a unit that stands, 1 for one that walks, more for one that has long been held up.
    urgency: u32,
    destination: (i32, i32),
    nearness: i64,
    index: usize,
}

/// A request to make way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Shove {
    direction: Point,
    rank: Rank,
    until: Tick,
}

impl Shove {
    /// A request that no walker outranks, for clearing a building site.
    pub fn firm(direction: Point, now: Tick) -> Self {
        Self { direction, rank: Rank { urgency: u32::MAX, ..Rank::default() }, until: now + SHOVE_TIME }
    }
}

/// One unit in sight, as traffic sees it.
#[derive(Clone, Copy)]
struct Body {
    /// The step that it has chosen, or else the one that it took last.
    step: Point,
    chosen: bool,
    /// Its agent, if it can be asked to make way.
    agent: Option<usize>,
    rank: Rank,
}

struct Traffic<'a> {
    scene: &'a Scene<'a>,
    bodies: Vec<Body>,
    obstacles: Vec<Obstacle>,
}

/// The step that each unit in sight is expected to take. Those of `agents` are the steps to order.
pub(super) fn choose_steps(agents: &mut [Agent], wishes: &[Wish], scene: &Scene) -> Vec<Point> {
    let body = |step| Body { step, chosen: false, agent: None, rank: Rank::default() };
    let bodies = scene.units.iter().map(|unit| body(unit.velocity)).collect();
    let mut traffic = Traffic { scene, bodies, obstacles: Vec::new() };
    for (number, (agent, wish)) in agents.iter_mut().zip(wishes).enumerate() {
        match *wish {
            Wish::Cruise => continue,
            Wish::Walk(walk) if agent.shove.is_none() && scene.speed(agent.index) > 0.0 => {
                agent.progress.cruise = cruise::begin(agent, walk, scene);
                if let Some(to) = agent.progress.cruise {
                    let from = scene.units[agent.index].position;
                    let step = from.towards(to, from.distance(to).min(scene.speed(agent.index))) - from;
                    traffic.bodies[agent.index].step = step;
                    continue;
                }
            }
            _ => {}
        }
        let can_move = matches!(wish, Wish::Stand | Wish::Walk(_)) && scene.speed(agent.index) > 0.0;
        let walks = can_move && matches!(wish, Wish::Walk(_));
        let courtesy = if is_queueing(agent) { COURTESY } else { 0 };
        agent.shove = agent.shove.filter(|shove| can_move && shove.until + courtesy > scene.beats);
        if let Some(trip) = agent.trip.as_mut().filter(|_| agent.shove.is_some()) {
            trip.queued = scene.beats;
        }
        let body = &mut traffic.bodies[agent.index];
        body.agent = can_move.then_some(number);
        match agent.shove {
            Some(shove) if shove.until > scene.beats => body.rank = shove.rank,
            None if walks => body.rank = rank_of(agent, scene),
            _ => body.step = Point::default(),
        }
    }
    for (number, wish) in wishes.iter().enumerate() {
        let index = agents[number].index;
        let walk = match (agents[number].shove, wish) {
            (Some(shove), _) if shove.until <= scene.beats => continue,
            (Some(shove), _) => {
                let toward = scene.units[index].position + shove.direction * (2.0 * scene.stride(index));
                Walk { toward, exact: false, pace: 1.0 }
            }
            (None, Wish::Walk(walk)) if traffic.backs_off(&agents[number]) => {
                let toward = scene.units[index].position.towards(walk.toward, -2.0 * scene.stride(index));
                Walk { toward, exact: false, pace: 1.0 }
            }
            (None, Wish::Walk(walk)) if traffic.bodies[index].agent.is_some() => *walk,
            _ => continue,
        };
        let step = traffic.step(agents, number, walk);
        traffic.bodies[index] = Body { step, chosen: true, ..traffic.bodies[index] };
        let agent = &mut agents[number];
        if let Some(trip) = agent.trip.as_mut().filter(|_| agent.shove.is_some())
            && step.length() > scene.speed(index) / 2.0
        {
            trip.forgive();
        }
    }
    traffic.bodies.iter().map(|body| body.step).collect()
}

fn is_queueing(agent: &Agent) -> bool {
    agent.trip.as_ref().is_some_and(|trip| trip.held_up() > 2)
}

fn rank_of(agent: &Agent, scene: &Scene) -> Rank {
    let (now, per_body) = (scene.beats, 1.0 / scene.scale.body);
    let Some(trip) = &agent.trip else { return Rank { urgency: 1, index: agent.index, ..Rank::default() } };
    let reversed =
        (now / REVERSAL_PERIOD) % REVERSAL_CYCLE == REVERSAL_CYCLE - 1 && trip.stalled > REVERSAL_PERIOD;
    let district = (trip.destination * if reversed { -0.25 } else { 0.25 } * per_body).cell();
    Rank {
        urgency: 1 + u32::from(reversed),
        destination: (district.x, district.y),
        nearness: (trip.remaining * -16.0 * per_body) as i64,
        index: agent.index,
    }
}

impl Traffic<'_> {
    fn step(&mut self, agents: &mut [Agent], number: usize, walk: Walk) -> Point {
        let (scene, index) = (self.scene, agents[number].index);
        let from = scene.units[index].position;
        let (distance, speed) = (from.distance(walk.toward), scene.speed(index) * walk.pace);
        let stride = if walk.exact { speed.min(distance) } else { speed };
        let foresight = (speed * FORESIGHT * f64::from(scene.scale.beat)).min(distance);
        if scene.kind(index).movement.flies {
            return scene.map.clamp(from.towards(walk.toward, stride)) - from;
        }
        let wanted = shaken((walk.toward - from).direction(), agents[number].bumps);
        self.survey(index, wanted * speed, foresight.max(stride));
        let view = View { from, obstacles: &self.obstacles, stride };

        let Some((blocker, _)) = view.first_hit(wanted, foresight) else { return wanted * stride };
        let blocker = *blocker;
        if !blocker.lasting && blocker.unit.is_some_and(|unit| self.keeps_up(unit, wanted * speed)) {
            let step = view.step_along(wanted);
            self.keep_asking(agents, index, blocker.unit, wanted);
            return step;
        }
        let usual = agents[number].side;
        let early = view.way_round(wanted, foresight, SHARPEST_TURN, usual);
        let shuffle = |share: f64| {
            let view = View { stride: stride * share, ..view };
            view.way_round(wanted, 0.0, 0.0, usual).map(|(direction, side)| (direction * view.stride, side))
        };
        let way = early.map(|(direction, side)| (direction * stride, side));
        let (step, side) = way
            .or_else(|| SHUFFLES.into_iter().find_map(shuffle))
            .unwrap_or_else(|| (view.step_along(wanted), usual));
        agents[number].side = side;
        if early.is_none_or(|(direction, _)| direction.dot(wanted) < AWKWARD_TURN) {
            // A wall may leave only a slanting way, so a walker that is wedged asks all who press on it.
            let widest = if step.dot(wanted) < stride / 4.0 { 0.0 } else { 0.3 };
            let presses = |obstacle: &&Obstacle| {
                let bearing = (obstacle.shape.centre - from).direction().dot(wanted);
                early.is_none() && obstacle.solid && bearing > widest && obstacle.shape.gap(from) < stride
            };
            let close = self.obstacles.iter().filter(presses);
            for unit in close.chain([&blocker]).filter_map(|obstacle| obstacle.unit).collect::<Vec<_>>() {
                self.ask(agents, index, unit, wanted);
            }
        }
        step
    }

    /// Whether it is the turn of `agent` to step back. Friends can lock into an arch at the mouth of a pass, in
    /// which none can make way forwards or sideways.
    fn backs_off(&self, agent: &Agent) -> bool {
        let (scene, index) = (self.scene, agent.index);
        let spell = u64::from(scene.beats / BACKING_TIME).wrapping_add(index as u64);
        if self.bodies[index].agent.is_none()
            || !spell.is_multiple_of(BACKING_CYCLE)
            || agent.trip.as_ref().is_none_or(|trip| trip.held_up() <= JAM_TIME)
        {
            return false;
        }
        let mut is_wedged = false;
        scene.movers_near(scene.units[index].position, 2.0 * scene.radius(index), |other| {
            is_wedged |= other != index
                && self.bodies[other].agent.is_some()
                && scene.gap(index, other) < scene.stride(index);
        });
        is_wedged
    }

    fn keeps_up(&self, unit: usize, velocity: Point) -> bool {
        self.bodies[unit].step.dot(velocity) >= KEEPING_UP * velocity.dot(velocity)
    }

    /// Lists what unit `index` may meet within `foresight` cells at `velocity`.
    fn survey(&mut self, index: usize, velocity: Point, foresight: f64) {
        let scene = self.scene;
        let (from, radius) = (scene.units[index].position, scene.radius(index) + SLACK);
        let mut obstacles = std::mem::take(&mut self.obstacles);
        obstacles.clear();
        scene.going(index).fixtures_near(from, radius + foresight, |shape| {
            obstacles.push(Obstacle { shape: shape.grown(radius), unit: None, solid: true, lasting: true });
        });
        let stride = velocity.length();
        scene.movers_near(from, radius + 1.5 * foresight + stride, |other| {
            let (shape, body) = (scene.shapes[other].grown(radius), &self.bodies[other]);
            let offset = shape.centre - from;
            let behind = offset.dot(velocity) < -(shape.rounding + stride) * stride;
            let moves = body.step.dot(body.step) > stride * stride / 100.0;
            let within = shape.rounding + shape.half.x + shape.half.y + foresight;
            if other == index || behind || (!moves && offset.dot(offset) > within * within) {
                return;
            }
            let mut add = |ticks: f64, solid, lasting| {
                let shape = Shape { centre: shape.centre + body.step * ticks, ..shape };
                if shape.is_within(from, if lasting { foresight } else { stride }) {
                    obstacles.push(Obstacle { shape, unit: Some(other), solid, lasting });
                }
            };
            add(0.0, true, !moves);
            if body.chosen && body.step != Point::default() {
                add(1.0, true, false);
            }
            let closing = velocity - body.step;
            if moves && !self.keeps_up(other, velocity) && offset.dot(closing) > 0.0 {
                let meeting =
                    (offset.dot(closing) / closing.dot(closing)).min(FORESIGHT * f64::from(scene.scale.beat));
                if (shape.centre + body.step * meeting).distance(from) > shape.rounding {
                    add(meeting, false, true);
                }
            }
        });
        self.obstacles = obstacles;
    }

    /// Keeps a friend that is already backing away from turning round in front of unit `index`.
    fn keep_asking(&mut self, agents: &mut [Agent], index: usize, leader: Option<usize>, heading: Point) {
        let backing =
            |unit: &usize| self.bodies[*unit].agent.is_some_and(|number| agents[number].shove.is_some());
        if let Some(unit) = leader.filter(backing) {
            self.ask(agents, index, unit, heading);
        }
    }

    /// Has `friend` make way for unit `index`, if it can and ranks no higher.
    fn ask(&mut self, agents: &mut [Agent], index: usize, friend: usize, heading: Point) {
        let (rank, scene) = (self.bodies[index].rank, self.scene);
        let Some(number) = self.bodies[friend].agent else { return };
        // A request passed on ranks just below the first, so that it never comes back to the asker.
        let passed = Rank { nearness: rank.nearness.saturating_sub(1), ..rank };
        if self.bodies[friend].rank >= rank {
            return;
        }
        let at = scene.units[friend].position;
        let aside = right_of(heading) * heading.cross(at - scene.units[index].position).signum();
        let fits = |direction: Point| {
            scene.going(friend).fits(at + direction * scene.radius(index), scene.radius(friend))
        };
        let away = (at - scene.units[index].position).direction();
        let ways = [away + aside * 0.2, away, aside, heading].map(Point::direction);
        let direction = ways.into_iter().find(|way| fits(*way)).unwrap_or(away);
        agents[number].shove = Some(Shove { direction, rank: passed, until: scene.beats + SHOVE_TIME });
        self.bodies[friend].rank = passed;
    }
}

/// `direction`, turned further each time that the engine has dropped a step for a cause that is not in sight.
fn shaken(direction: Point, bumps: u32) -> Point {
    (2..bumps.min(2) + bumps.saturating_sub(2) % 16)
        .fold(direction, |direction, _| turned(direction, 0.28, 0.96))
}
