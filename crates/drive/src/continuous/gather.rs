//! The round trip between a deposit and the nearest depot.

use fieldcraft_game::{Action, Failure, UnitId};
use fieldcraft_raster::Point;

use super::agent::{Agent, Wish};
use super::scene::Scene;
use super::shape::{SLACK, Shape, turned};
use super::trip::{Advice, Searches, THERE, head_for};

/// A gatherer chooses its berth once it is this many steps from the deposit.
const BERTHING_STEPS: f64 = 8.0;
/// Berths are tried at this many even turns round a deposit; the cosine and sine are of one turn.
const BERTHS: usize = 32;
const BERTH_TURN: (f64, f64) = (0.980_785_280_403_230_4, 0.195_090_322_016_128_25);

/// The places where unit `index` is within reach of `target`.
pub(super) fn within_reach(index: usize, target: Shape, scene: &Scene) -> Shape {
    target.grown(scene.radius(index) + (scene.kind(index).reach - THERE - SLACK).max(2.0 * SLACK))
}

/// `claimed` holds the berths that gatherers are walking to.
pub(super) fn gather(
    agent: &mut Agent,
    deposit: UnitId,
    claimed: &mut Vec<(UnitId, Point)>,
    scene: &Scene,
    searches: &mut Searches,
) -> Wish {
    let (index, unit) = (agent.index, &scene.units[agent.index]);
    let Some(gathering) = &scene.kind(index).gathering else { return agent.fail(Failure::NotAllowed) };
    let source = scene.map.structure(deposit);
    if source.is_some_and(|source| scene.rules.kind(source.kind).deposit.is_none()) {
        return agent.fail(Failure::NotAllowed);
    }
    agent.progress.found_deposit |= source.is_some();
    let source = match source {
        Some(source) if unit.amount < gathering.load => source.shape,
        None if !agent.progress.found_deposit => return agent.fail(Failure::TargetLost),
        None if unit.amount == 0 => return agent.finish(),
        _ => return deliver(agent, scene, searches),
    };
    let zone = within_reach(index, source, scene);
    if zone.gap(unit.position) <= THERE {
        (agent.trip, agent.progress.berth) = (None, None);
        let at_work = unit.activity.as_ref().is_some_and(|now| now.action == Action::Gather { deposit });
        let unseen = scene.index_of(deposit).is_none();
        return if at_work || unseen { Wish::Busy } else { Wish::Do(Action::Gather { deposit }) };
    }
    if zone.gap(unit.position) > BERTHING_STEPS * scene.kind(index).speed + 2.0 * zone.rounding {
        agent.progress.berth = None;
    } else if zone.gap(unit.position) < BERTHING_STEPS * scene.kind(index).speed && scene.is_turn(index, 2) {
        agent.progress.berth = choose_berth(agent, zone, claimed, scene);
        claimed.retain(|(owner, _)| *owner != agent.id);
        claimed.extend(agent.progress.berth.map(|berth| (agent.id, berth)));
    }
    let goal = agent.progress.berth.map_or(zone, |berth| Shape::disc(berth, 0.0));
    match head_for(agent, goal, scene, searches) {
        Advice::Walk(walk) => Wish::Walk(walk),
        Advice::Stuck => agent.fail(Failure::Stuck),
        Advice::NoNearer if zone.gap(unit.position) > 2.0 * zone.rounding => agent.fail(Failure::NoRoute),
        Advice::Arrived | Advice::NoNearer => wait_for_room(agent),
    }
}

fn wait_for_room(agent: &mut Agent) -> Wish {
    const LONGEST_WAIT: u32 = 160;
    agent.progress.waited += 1;
    if agent.progress.waited > LONGEST_WAIT { agent.fail(Failure::NoRoute) } else { Wish::Stand }
}

fn deliver(agent: &mut Agent, scene: &Scene, searches: &mut Searches) -> Wish {
    let index = agent.index;
    (agent.progress.berth, agent.progress.waited) = (None, 0);
    let nearest = scene.depots.iter().min_by(|a, b| scene.gap(index, **a).total_cmp(&scene.gap(index, **b)));
    let Some(&depot) = nearest else { return agent.fail(Failure::TargetLost) };
    match head_for(agent, within_reach(index, scene.shapes[depot], scene), scene, searches) {
        Advice::Walk(walk) => Wish::Walk(walk),
        Advice::Arrived => Wish::Do(Action::Unload { depot: scene.units[depot].id }),
        Advice::NoNearer => agent.fail(Failure::NoRoute),
        Advice::Stuck => agent.fail(Failure::Stuck),
    }
}

/// The nearest free spot on the edge of `zone`.
fn choose_berth(agent: &Agent, zone: Shape, claimed: &[(UnitId, Point)], scene: &Scene) -> Option<Point> {
    let (index, at) = (agent.index, scene.units[agent.index].position);
    let (radius, span) = (scene.radius(index) + 2.0 * SLACK, zone.extent().length());
    let mut taken = Vec::new();
    scene.fixtures_near(zone.centre, span + radius, |shape| taken.push(shape));
    scene.movers_near(zone.centre, span + radius, |other| {
        if other != index && scene.units[other].velocity == Point::default() {
            taken.push(scene.shapes[other]);
        }
    });
    let rivals =
        claimed.iter().filter(|(owner, berth)| *owner != agent.id && zone.gap(*berth) < 2.0 * radius);
    taken.extend(rivals.map(|(_, berth)| Shape::disc(*berth, radius)));
    let is_free = |spot: &Point| {
        taken.iter().all(|shape| shape.gap(*spot) >= radius) && scene.map.fits(*spot, scene.radius(index))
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
