//! Gets one unit to a goal round what never moves, and notices when it is getting nowhere.

use fieldcraft_game::Tick;
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::agent::{Agent, Walk};
use super::detour;
use super::map::Going;
use super::scene::Scene;
use super::shape::{SLACK, Shape};

/// A walker this near its goal is there, in cells.
pub(super) const THERE: f64 = 0.01;
/// Within this many bodies of a corner, a walker looks for a straight way to the next.
const CORNER_ZONE: f64 = 6.0;
/// Beats between checks that the way ahead is still clear.
const CHECK_PERIOD: u64 = 8;
/// Beats without headway between searches for a way round standing units.
const DETOUR_PERIOD: Tick = 10;
/// A walker that stays within `STUCK_RADIUS` bodies of one spot for this many beats is stuck.
const STUCK_TIME: Tick = 320;
const STUCK_RADIUS: f64 = 3.0;
/// The same, for one that is waiting its turn while friends pass.
const QUEUEING_TIME: Tick = 1280;

/// How many searches may still run in this tick, so that a mass order causes no slow tick.
pub(super) struct Searches(pub usize);

impl Searches {
    fn take(&mut self) -> bool {
        let allowed = self.0 > 0;
        self.0 = self.0.saturating_sub(1);
        allowed
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Trip {
    /// The middle of the goal when the way was chosen.
    pub destination: Point,
    /// The corners still to pass, the next one last.
    corners: Vec<Point>,
    /// Whether the goal cannot be reached, so that the way ends at its final corner.
    falls_short: bool,
    /// When the way was chosen; `None` while it waits for a search.
    planned: Option<Tick>,
    /// A way round standing units, to walk before the next corner; the next point last.
    detour: Vec<Point>,
    /// The length still to walk, and the least that it has been.
    pub remaining: f64,
    least_remaining: f64,
    /// Beats since it last made headway.
    pub stalled: Tick,
    /// The last beat at which it made way for a friend.
    pub queued: Tick,
    /// A spot that it has stayed near, and for how many beats.
    lingering: (Point, Tick),
}

pub(super) enum Advice {
    Walk(Walk),
    Arrived,
    /// It is as near as the ground allows.
    NoNearer,
    Stuck,
}

/// The next move of `agent` toward any point of `goal`.
pub(super) fn head_for(agent: &mut Agent, goal: Shape, scene: &Scene, searches: &mut Searches) -> Advice {
    let walker = Walker::new(agent.index, scene);
    if goal.gap(walker.at) <= THERE {
        agent.trip = None;
        return Advice::Arrived;
    }
    let trip = agent.trip.get_or_insert_with(|| Trip::new(goal.centre, walker.at));
    let drift = trip.destination.distance(goal.centre);
    if drift > scene.scale.body && drift > 0.2 * trip.remaining || (trip.falls_short && drift > THERE) {
        *trip = Trip::new(goal.centre, walker.at);
    }
    trip.cut_corners(&walker, goal);
    if trip.planned.is_none() || (scene.is_turn(agent.index, CHECK_PERIOD) && !trip.is_sound(&walker, goal)) {
        trip.plan(&walker, goal, searches);
        trip.cut_corners(&walker, goal);
    }
    if trip.falls_short && trip.corners.len() == 1 && walker.at.distance(trip.corners[0]) <= THERE {
        return Advice::NoNearer;
    }
    trip.measure(&walker, goal);
    if trip.lingering.1 == STUCK_TIME && walker.has_traffic_ahead() {
        trip.queued = scene.beats;
    }
    let in_a_queue = trip.queued > 0 && scene.beats < trip.queued + STUCK_TIME;
    if trip.lingering.1 > if in_a_queue { QUEUEING_TIME } else { STUCK_TIME } {
        agent.trip = None;
        return Advice::Stuck;
    }
    let next = trip.corners.last().copied().unwrap_or_else(|| goal.nearest(walker.at));
    if trip.stalled % DETOUR_PERIOD == DETOUR_PERIOD - 1
        && scene.is_beat()
        && agent.shove.is_none()
        && searches.take()
    {
        let aim = if trip.corners.is_empty() { goal } else { Shape::disc(next, 0.0) };
        trip.detour = detour::find(agent.index, aim, scene);
    }
    while trip.detour.last().is_some_and(|point| point.distance(walker.at) < scene.stride(agent.index)) {
        trip.detour.pop();
    }
    let exact = trip.detour.is_empty();
    Advice::Walk(Walk { toward: trip.detour.last().copied().unwrap_or(next), exact, pace: 1.0 })
}

struct Walker<'a> {
    at: Point,
    radius: f64,
    speed: f64,
    index: usize,
    going: Going<'a>,
    scene: &'a Scene<'a>,
}

impl<'a> Walker<'a> {
    fn new(index: usize, scene: &'a Scene<'a>) -> Self {
        let (radius, speed) = (scene.radius(index), scene.walking_speed(index));
        Self { at: scene.units[index].position, radius, speed, index, going: scene.going(index), scene }
    }

    /// Whether friends are on the move close by, so that its turn may yet come.
    fn has_traffic_ahead(&self) -> bool {
        let (scene, mut found) = (self.scene, false);
        scene.movers_near(self.at, scene.cells(CORNER_ZONE), |other| {
            let unit = &scene.units[other];
            found |=
                other != self.index && unit.owner == Some(scene.player) && unit.velocity != Point::default();
        });
        found
    }

    fn can_walk_to(&self, point: Point) -> bool {
        self.going.is_clear(self.at, point, self.radius + SLACK / 2.0)
    }
}

impl Trip {
    fn new(destination: Point, at: Point) -> Self {
        Self {
            destination,
            corners: Vec::new(),
            falls_short: false,
            planned: None,
            detour: Vec::new(),
            remaining: at.distance(destination),
            least_remaining: f64::MAX,
            stalled: 0,
            queued: 0,
            lingering: (at, 0),
        }
    }

    /// Measures headway from here on, after the walker has been sent back to make way.
    pub fn forgive(&mut self) {
        self.least_remaining = f64::MAX;
        self.stalled = 0;
        self.detour.clear();
    }

    /// Beats for which it has stalled, or been jostled about one spot for longer than it takes to cross it.
    pub fn held_up(&self) -> Tick {
        self.stalled.max(self.lingering.1.saturating_sub(2 * DETOUR_PERIOD))
    }

    /// Notes that the walker stands still by choice.
    pub fn wait(&mut self) {
        self.stalled = 0;
        self.lingering.1 = 0;
    }

    fn plan(&mut self, walker: &Walker, goal: Shape, searches: &mut Searches) {
        let (going, spot) = (walker.going, goal.nearest(walker.at));
        if walker.can_walk_to(spot) {
            self.corners.clear();
            self.falls_short = false;
        } else if searches.take() {
            let aim = if going.fits(spot, walker.radius) { spot } else { goal.centre };
            self.corners = going.route(walker.scene.map.clamp(walker.at), aim, walker.radius);
            self.corners.reverse();
            let end = self.corners.first().copied().unwrap_or(walker.at);
            self.falls_short = !going.is_clear(end, goal.nearest(end), walker.radius) && goal.gap(end) > 0.0;
        } else {
            self.planned = None;
            return;
        }
        self.planned = Some(walker.scene.tick);
        self.destination = goal.centre;
        self.least_remaining = f64::MAX;
    }

    /// Whether the way chosen can still be walked from where the walker is now.
    fn is_sound(&mut self, walker: &Walker, goal: Shape) -> bool {
        let going = walker.going;
        if self.planned.is_some_and(|planned| planned < walker.scene.map.changed) {
            self.planned = Some(walker.scene.tick);
            if self.falls_short
                || !self.corners.windows(2).all(|leg| going.is_clear(leg[1], leg[0], walker.radius))
            {
                return false;
            }
        }
        // Steering slides along what is merely grazed, so only a thinner walker needs to get through.
        let next = self.corners.last().copied().unwrap_or_else(|| goal.nearest(walker.at));
        let radius = if self.stalled > 0 { walker.radius } else { walker.radius / 4.0 };
        !self.detour.is_empty() || going.is_clear(walker.at, next, radius)
    }

    fn cut_corners(&mut self, walker: &Walker, goal: Shape) {
        while self.corners.len() > usize::from(self.falls_short) {
            let count = self.corners.len();
            let distance = walker.at.distance(self.corners[count - 1]);
            let after = if count > 1 { self.corners[count - 2] } else { goal.nearest(walker.at) };
            let near = distance < walker.scene.cells(CORNER_ZONE) && walker.scene.is_turn(walker.index, 2);
            let look =
                near || self.least_remaining == f64::MAX || walker.scene.is_turn(walker.index, CHECK_PERIOD);
            let passed = distance <= THERE || (self.stalled > 4 && distance < walker.radius);
            if !passed && !((look || distance < 2.0 * walker.speed) && walker.can_walk_to(after)) {
                break;
            }
            self.corners.pop();
        }
    }

    fn measure(&mut self, walker: &Walker, goal: Shape) {
        let (length, end) = self
            .corners
            .iter()
            .rev()
            .fold((0.0, walker.at), |(sum, at), &next| (sum + at.distance(next), next));
        self.remaining = length + if self.falls_short { 0.0 } else { goal.gap(end).max(0.0) };
        let beat = Tick::from(walker.scene.is_beat());
        let fresh = self.least_remaining == f64::MAX;
        if self.remaining < self.least_remaining - walker.speed / 4.0 {
            self.least_remaining = self.remaining;
            self.stalled = if fresh { self.stalled } else { 0 };
        } else {
            self.stalled += beat;
        }
        let strayed = walker.at.distance(self.lingering.0) > walker.scene.cells(STUCK_RADIUS);
        self.lingering = if strayed { (walker.at, 0) } else { (self.lingering.0, self.lingering.1 + beat) };
    }
}
