//! What the army asks of the map: routes, the ground as the tactics crate wants it, and who holds which funnel.

use std::collections::BTreeSet;

use fieldcraft_raster::Point;
use fieldcraft_routes::sight::{Enemy, Layers};
use fieldcraft_tactics::Ground;
use fieldcraft_terrain::Chokepoint;

use super::bands::{Band, reach_of};
use super::contact::Contact;
use crate::world::distances::place_near;
use crate::world::situation::{Situation, least};

/// Enemies in one square of this many cells watch and cover much the same ground.
const ENEMY_BLOCK: f64 = 2.0;
/// A band holds a chokepoint if `HOLDING_SHARE` of it stands within this many times its reach.
const HOLDING_REACH: f64 = 1.8;
const HOLDING_SHARE: f64 = 0.4;

/// What the known enemies see and can hit.
pub(super) fn enemy_layers(situation: &Situation) -> Layers {
    let mut layers = Layers::new(situation.survey.sight(situation.rules));
    let mut blocks = BTreeSet::new();
    for unit in situation.enemies_where(|kind| kind.weapon.is_some()).map(|seen| &seen.unit) {
        if blocks.insert((unit.position * (1.0 / ENEMY_BLOCK)).cell()) {
            let kind = situation.kind(unit);
            // An enemy that the layers refuse is off the map, and so covers nothing.
            layers
                .set_enemy(unit.id.0, Enemy::new(unit.position, kind.sight, reach_of(kind, unit.mode)))
                .ok();
        }
    }
    layers
}

pub(super) fn ground<'a>(situation: &Situation<'a>, layers: &'a Layers) -> Ground<'a> {
    Ground::new(situation.survey.analysis(), situation.survey.router(), layers)
}

/// The shortest way for a unit of `radius`. Where the survey knows of none, the driver is left to try.
pub(super) fn shortest(situation: &Situation, from: Point, to: Point, radius: f64) -> Vec<Point> {
    situation.survey.route(from, to, radius).map_or(vec![from, to], |route| route.points)
}

/// The point of `route` nearest to `point`, and the index of the corner that follows it.
fn foot_on(route: &[Point], point: Point) -> (Point, usize) {
    let foot = |(index, leg): (usize, &[Point])| {
        let along = (point - leg[0]).dot((leg[1] - leg[0]).direction());
        (leg[0].towards(leg[1], along.max(0.0).min(leg[0].distance(leg[1]))), index + 1)
    };
    least(route.windows(2).enumerate().map(foot), |(foot, _)| foot.distance(point))
        .unwrap_or((route.first().copied().unwrap_or(point), route.len()))
}

pub(super) fn distance_to(route: &[Point], point: Point) -> f64 {
    foot_on(route, point).0.distance(point)
}

/// What is left of `route` for someone at `point`.
pub(super) fn ahead_of(route: &[Point], point: Point) -> Vec<Point> {
    let (foot, next) = foot_on(route, point);
    [&[foot], &route[next..]].concat()
}

/// The chokepoints whose mouths `band` covers from the side away from `from`.
pub(super) fn funnels_held<'a>(
    situation: &Situation<'a>,
    band: &Band,
    from: Point,
) -> impl Iterator<Item = &'a Chokepoint> {
    let survey = situation.survey;
    let gates =
        if situation.doctrine.terrain && band.has_soldiers { survey.analysis().chokepoints() } else { &[] };
    gates.iter().filter(move |gate| {
        let mouth = gate.centre.centre();
        let near = band.positions.iter().filter(|at| at.distance(mouth) <= HOLDING_REACH * band.reach + 1.0);
        near.count() as f64 >= HOLDING_SHARE * band.positions.len() as f64
            && survey.distance(from, mouth) < survey.distance(from, band.centre)
    })
}

/// Whether most of the enemy in `contact` is beyond a chokepoint no wider than `width`, for someone at `from`.
pub(super) fn funnel_between(situation: &Situation, from: Point, contact: &Contact, width: f64) -> bool {
    let Some(band) = least(contact.bands.iter(), |band| -band.worth).filter(|_| situation.doctrine.terrain)
    else {
        return false;
    };
    let mut gates = situation.survey.analysis().chokepoints().iter();
    gates.any(|gate| gate.frontage <= width && is_on_the_way(situation, gate, from, band.centre))
}

/// The width of all the ways into the place that holds `point`.
pub(super) fn entrances_width(situation: &Situation, point: Point) -> f64 {
    let analysis = situation.survey.analysis();
    let gates = place_near(analysis, point).into_iter().flat_map(|place| &place.chokepoints);
    gates.filter_map(|&id| analysis.chokepoint(id)).map(|gate| gate.frontage).sum()
}

/// Whether `route` leads through `gate`.
pub(super) fn passes(route: &[Point], gate: &Chokepoint) -> bool {
    distance_to(route, gate.centre.centre()) <= gate.frontage / 2.0 + 1.0
}

/// Whether the shortest walk between two points leads through `gate`, by the survey's estimate.
pub(super) fn is_on_the_way(situation: &Situation, gate: &Chokepoint, from: Point, to: Point) -> bool {
    let (survey, mouth) = (situation.survey, gate.centre.centre());
    survey.distance(from, mouth) + survey.distance(mouth, to)
        <= survey.distance(from, to) + gate.frontage / 2.0
}
