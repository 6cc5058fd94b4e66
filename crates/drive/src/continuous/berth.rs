//! Brings a unit within reach of what it is to work on, at a spot that no other has or is walking to.

use fieldcraft_game::{Failure, Tick, UnitId};
use fieldcraft_raster::Point;

use super::agent::{Agent, Wish};
use super::scene::Scene;
use super::shape::{SLACK, Shape, turned};
use super::trip::{Advice, Searches, THERE, head_for};

/// A unit chooses its berth once it is this many strides away.
const BERTHING_STRIDES: f64 = 8.0;
/// Berths are tried at this many even turns round a target; the cosine and sine are of one turn.
const BERTHS: usize = 32;
const BERTH_TURN: (f64, f64) = (0.980_785_280_403_230_4, 0.195_090_322_016_128_25);
/// Beats for which a unit waits to get at its berth.
const LONGEST_WAIT: Tick = 160;

/// The places where the gap between unit `index` and `target` is safely less than `range`.
pub(super) fn within(range: f64, index: usize, target: Shape, scene: &Scene) -> Shape {
    target.grown(scene.radius(index) + (range - THERE - SLACK).max(2.0 * SLACK))
}

/// The places where unit `index` is within reach of `target`.
pub(super) fn within_reach(index: usize, target: Shape, scene: &Scene) -> Shape {
    within(scene.kind(index).reach, index, target, scene)
}

pub(super) enum Approach {
    There,
    /// It is on its way, or waiting to get through.
    Going(Wish),
    /// It is near, and has just found every spot taken. The wish presses on even so.
    Crowded(Wish),
    Failed(Failure),
}

/// The spots that units are walking to.
pub(super) struct Berths(Vec<(UnitId, Point)>);

impl Berths {
    pub fn new(agents: &[Agent]) -> Self {
        Self(agents.iter().filter_map(|agent| Some((agent.id, agent.progress.berth?))).collect())
    }

    /// The next move of `agent` toward a free spot in `zone`.
    pub fn approach(
        &mut self,
        agent: &mut Agent,
        zone: Shape,
        scene: &Scene,
        searches: &mut Searches,
    ) -> Approach {
        let (index, gap) = (agent.index, zone.gap(scene.units[agent.index].position));
        if gap <= THERE {
            (agent.trip, agent.progress.berth) = (None, None);
            return Approach::There;
        }
        let (near, mut is_crowded) = (BERTHING_STRIDES * scene.stride(index), false);
        let has_own_spot = || {
            let spot = agent.progress.berth.unwrap_or_else(|| zone.nearest(scene.units[index].position));
            scene.passes_friends(index)
                && zone.is_within(spot, THERE)
                && agent.trip.as_ref().is_none_or(|trip| trip.stalled <= 2)
                && scene.going(index).fits(spot, scene.radius(index) + 2.0 * SLACK)
        };
        if gap > near + 2.0 * zone.rounding {
            agent.progress.berth = None;
        } else if gap < near && scene.is_turn(index, 2) && !has_own_spot() {
            agent.progress.berth = self.choose(agent, zone, scene);
            is_crowded = agent.progress.berth.is_none();
            self.0.retain(|(owner, _)| *owner != agent.id);
            self.0.extend(agent.progress.berth.map(|berth| (agent.id, berth)));
        }
        let goal = agent.progress.berth.map_or(zone, |berth| Shape::disc(berth, 0.0));
        let wish = match head_for(agent, goal, scene, searches) {
            Advice::Walk(walk) => Wish::Walk(walk),
            Advice::Stuck => return Approach::Failed(Failure::Stuck),
            Advice::NoNearer if gap > 2.0 * zone.rounding => return Approach::Failed(Failure::NoRoute),
            _ if agent.progress.waited >= LONGEST_WAIT * scene.scale.beat => {
                return Approach::Failed(Failure::NoRoute);
            }
            advice => {
                agent.progress.waited += 1;
                is_crowded |= matches!(advice, Advice::NoNearer) && scene.is_turn(index, 2);
                Wish::Stand
            }
        };
        if is_crowded { Approach::Crowded(wish) } else { Approach::Going(wish) }
    }

    /// As [`Berths::approach`], for work that can be done nowhere else. `None` once it is there.
    pub fn walk_to(
        &mut self,
        agent: &mut Agent,
        zone: Shape,
        scene: &Scene,
        searches: &mut Searches,
    ) -> Option<Wish> {
        match self.approach(agent, zone, scene, searches) {
            Approach::There => None,
            Approach::Going(wish) | Approach::Crowded(wish) => Some(wish),
            Approach::Failed(failure) => Some(agent.fail(failure)),
        }
    }

    /// The nearest free spot on the edge of `zone`.
    pub fn choose(&self, agent: &Agent, zone: Shape, scene: &Scene) -> Option<Point> {
        let (index, at, going) = (agent.index, scene.units[agent.index].position, scene.going(agent.index));
        let (radius, span) = (scene.radius(index) + 2.0 * SLACK, zone.extent().length());
        let mut taken = Vec::with_capacity(32);
        going.fixtures_near(zone.centre, span + radius, |shape| taken.push(shape));
        scene.movers_near(zone.centre, span + radius, |other| {
            if other != index && scene.units[other].velocity == Point::default() {
                taken.push(scene.shapes[other]);
            }
        });
        let rivals =
            self.0.iter().filter(|(owner, berth)| *owner != agent.id && zone.is_within(*berth, 2.0 * radius));
        if !scene.passes_friends(index) {
            taken.extend(rivals.map(|(_, berth)| Shape::disc(*berth, radius)));
        }
        let is_free = |spot: &Point| {
            !taken.iter().any(|shape| shape.is_within(*spot, radius))
                && going.fits(*spot, scene.radius(index))
        };
        let held_up = agent.trip.as_ref().is_some_and(|trip| trip.stalled > 2);
        if let Some(kept) = agent.progress.berth.filter(|berth| held_up && is_free(berth)) {
            return Some(kept);
        }
        let facing = (at - zone.centre).direction();
        let turn = |way: Point, sign: f64| turned(way, BERTH_TURN.0, BERTH_TURN.1 * sign);
        std::iter::successors(Some([facing, facing]), |[right, left]| {
            Some([turn(*right, 1.0), turn(*left, -1.0)])
        })
        .take(BERTHS / 2 + 1)
        .flatten()
        .map(|way| zone.nearest(zone.centre + way * span))
        .find(is_free)
    }
}
