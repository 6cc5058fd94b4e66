//! Following a shared route, and coming to rest in a crowd.

use fieldcraft_game::{Failure, Task, Tick};
use fieldcraft_raster::{Cell, Point};

use super::agent::{Agent, Walk, Wish};
use super::scene::Scene;
use super::shape::Shape;
use super::trip::{Advice, Searches, head_for};

/// Within this many bodies of a point of its route, a unit goes on to the next as soon as it can see it.
const PASSING_DISTANCE: f64 = 5.0;
/// The ground that a resting crowd takes up, over the ground that its members cover.
const LOOSENESS: f64 = 1.5;
/// A goal that is this many bodies from the nearest ground in reach is still counted as reached.
const NEAR_ENOUGH: f64 = 2.0;
/// The share of the time left that a unit with an arrival time plans to use.
const PUNCTUALITY: f64 = 0.95;
/// A unit that would have to walk slower than this share of its speed waits instead.
const SLOWEST_PACE: f64 = 0.4;

/// How much ground the units that rest at each goal cover, as the sum of their squared radii.
/// In order of key.
pub(super) struct Crowds(Vec<(u64, f64)>);

impl Crowds {
    pub fn new(agents: &[Agent], scene: &Scene) -> Self {
        let mut crowds = Vec::with_capacity(agents.len());
        for agent in agents {
            let goal = match (&agent.task, agent.progress.rest) {
                (Some(Task::Hold { post, .. }), Some(_)) => *post,
                (None, Some((goal, _))) => goal,
                _ => continue,
            };
            crowds.push((Self::key(goal, scene), scene.radius(agent.index).powi(2)));
        }
        crowds.sort_by_key(|&(key, _)| key);
        crowds.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        Self(crowds)
    }

    fn key(goal: Point, scene: &Scene) -> u64 {
        let Cell { x, y } = (goal * (1.0 / scene.scale.body)).cell();
        u64::from(y.cast_unsigned()) << 32 | u64::from(x.cast_unsigned())
    }

    fn radius(&self, goal: Point, scene: &Scene) -> f64 {
        let found = self.0.binary_search_by_key(&Self::key(goal, scene), |&(key, _)| key);
        found.map_or(0.0, |index| (self.0[index].1 * LOOSENESS).sqrt())
    }
}

/// Walks a route. The task ends at its last point.
pub(super) fn go(
    agent: &mut Agent,
    (route, arrive_at): (&[Point], Option<Tick>),
    crowds: &Crowds,
    scene: &Scene,
    searches: &mut Searches,
) -> Wish {
    let Some(&end) = route.last() else { return agent.finish() };
    let at = scene.units[agent.index].position;
    let mut leg = agent.progress.leg.unwrap_or_else(|| joining_leg(route, at));
    let advice = loop {
        if leg + 1 == route.len() {
            break approach(agent, end, crowds, scene, searches);
        }
        if !has_passed(agent, route[leg], route[leg + 1], scene) {
            let point = Shape::disc(scene.map.clamp(route[leg]), 0.0);
            match head_for(agent, point, scene, searches) {
                Advice::Walk(walk) => break Advice::Walk(walk),
                Advice::Stuck => break Advice::Stuck,
                Advice::Arrived | Advice::NoNearer => {}
            }
        }
        agent.trip = None;
        leg += 1;
    };
    agent.progress.leg = Some(leg);
    match advice {
        Advice::Walk(walk) => paced(agent, walk, &route[leg..], arrive_at, scene),
        Advice::Stuck => agent.fail(Failure::Stuck),
        Advice::NoNearer if !is_beside(agent.index, end, scene) => agent.fail(Failure::NoRoute),
        Advice::Arrived | Advice::NoNearer => {
            agent.progress.rest = Some((end, scene.tick));
            agent.finish()
        }
    }
}

/// Whether unit `index` is as good as at `goal`, or beside the landmark that stands on it.
fn is_beside(index: usize, goal: Point, scene: &Scene) -> bool {
    let near = |shape: Shape| shape.gap_to(&scene.shapes[index]) <= scene.cells(NEAR_ENOUGH);
    let mut is_beside = near(Shape::disc(goal, 0.0));
    scene
        .map
        .landmarks_near(goal, 0.0, |known| is_beside |= known.shape.gap(goal) <= 0.0 && near(known.shape));
    is_beside
}

/// Walks to a post, and stays there unless it is pushed well away.
pub(super) fn keep_post(
    agent: &mut Agent,
    post: Point,
    crowds: &Crowds,
    scene: &Scene,
    searches: &mut Searches,
) -> Wish {
    let at = scene.units[agent.index].position;
    // Friends that pass through each other drift apart when they stand.
    let spread = || if scene.passes_friends(agent.index) { crowds.radius(post, scene) } else { 0.0 };
    let is_beyond = |distance: f64| at.distance(post) - distance > 2.0 * scene.radius(agent.index);
    let strayed = |rest: Point| is_beyond(rest.distance(post)) && is_beyond(spread());
    // One that stopped short tries again now and then, since what stopped it may have gone.
    let retry = scene.is_turn(agent.index, 64)
        && at.distance(post) > crowds.radius(post, scene) + scene.cells(NEAR_ENOUGH);
    if agent.progress.rest.is_some_and(|(rest, _)| !strayed(rest)) && !retry {
        return Wish::Stand;
    }
    if let Advice::Walk(walk) = approach(agent, post, crowds, scene, searches) {
        agent.progress.rest = None;
        return Wish::Walk(walk);
    }
    agent.progress.rest = Some((at, scene.tick));
    Wish::Stand
}

/// Heads for `goal`, and counts as there on meeting those who already stand around it.
fn approach(
    agent: &mut Agent,
    goal: Point,
    crowds: &Crowds,
    scene: &Scene,
    searches: &mut Searches,
) -> Advice {
    let (index, goal) = (agent.index, scene.map.clamp(goal));
    let (at, radius, speed) = (scene.units[index].position, scene.radius(index), scene.walking_speed(index));
    let stride = scene.stride(index);
    let (stalled, remaining) =
        agent.trip.as_ref().map_or((0, f64::MAX), |trip| (trip.held_up(), trip.remaining));
    let crowd = crowds.radius(goal, scene);
    let given_up = (f64::from(stalled) * stride / 2.0).min(2.0 * crowd + 8.0 * radius);
    if remaining.max(at.distance(goal)) <= crowd + given_up + if crowd > 0.0 { radius } else { 0.0 } {
        let mut blocked = scene.passes_friends(index) && crowd > 0.0;
        scene.movers_near(at, radius + stride, |other| {
            let unit = &scene.units[other];
            let stands_nearer =
                unit.velocity.length() < speed / 2.0 && unit.position.distance(goal) < at.distance(goal);
            blocked |= (stands_nearer || (stalled > 2 && other != index))
                && unit.owner.is_some()
                && scene.gap(index, other) < stride;
        });
        if blocked {
            agent.trip = None;
            return Advice::Arrived;
        }
    }
    head_for(agent, Shape::disc(goal, 0.0), scene, searches)
}

/// The point that ends the stretch of `route` nearest to `at`.
fn joining_leg(route: &[Point], at: Point) -> usize {
    let mut best = (route[0].distance(at), 0);
    for (index, stretch) in route.windows(2).enumerate() {
        let direction = (stretch[1] - stretch[0]).direction();
        let along = (at - stretch[0]).dot(direction).min(stretch[0].distance(stretch[1]));
        let distance = at.distance(stretch[0] + direction * along);
        if along > 0.0 && distance < best.0 {
            best = (distance, index + 1);
        }
    }
    best.1
}

fn has_passed(agent: &Agent, point: Point, next: Point, scene: &Scene) -> bool {
    let (at, radius) = (scene.units[agent.index].position, scene.radius(agent.index));
    let (distance, stalled) = (at.distance(point), agent.trip.as_ref().is_some_and(|trip| trip.stalled > 4));
    let passing = scene.cells(PASSING_DISTANCE);
    let abreast = (at - point).dot(next - point) > 0.0 && distance < 3.0 * passing;
    let looks = agent.trip.is_none() || scene.is_turn(agent.index, 2);
    distance < 2.0 * radius
        || (distance < passing && stalled)
        || ((distance < passing || abreast) && looks && scene.going(agent.index).is_clear(at, next, radius))
}

/// Slows `walk` so that the unit is at the end of `ahead` no sooner than `arrive_at`.
fn paced(agent: &mut Agent, walk: Walk, ahead: &[Point], arrive_at: Option<Tick>, scene: &Scene) -> Wish {
    let time = arrive_at.map_or(0, |arrival| arrival.saturating_sub(scene.tick));
    let Some(trip) = agent.trip.as_mut().filter(|_| time > 0) else { return Wish::Walk(walk) };
    let length = trip.remaining + ahead.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f64>();
    let pace = length / (scene.kind(agent.index).speed * f64::from(time) * PUNCTUALITY);
    if pace < SLOWEST_PACE {
        trip.wait();
        return Wish::Stand;
    }
    Wish::Walk(Walk { pace: pace.min(1.0), ..walk })
}
