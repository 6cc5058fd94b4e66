//! What commanders ask of the map: routes, the ground as the tactics crate wants it, and what lies on a way.

use std::collections::BTreeSet;

use fieldcraft_raster::Point;
use fieldcraft_routes::sight::{Enemy, Layers};
use fieldcraft_routes::{Personality, Query};
use fieldcraft_tactics::Ground;
use fieldcraft_terrain::{Analysis, Chokepoint, Place};

use super::roles::{is_armed, reach_of};
use super::situation::Situation;
use crate::pick::least;

/// What the known enemies who are `feared` see and can hit.
pub(crate) fn enemy_layers(situation: &Situation, feared: impl Fn(Point) -> bool) -> Layers {
    let mut layers = Layers::new(situation.survey.sight(situation.rules));
    // Enemies in one block watch and cover much the same ground.
    let (mut blocks, side) = (BTreeSet::new(), (2.0 * situation.roles.body).max(situation.roles.span / 8.0));
    let fights = |kind: &_| is_armed(kind) && !situation.roles.is_worker(kind);
    for unit in situation.enemies_where(fights).map(|seen| &seen.unit).filter(|unit| feared(unit.position)) {
        if blocks.insert((unit.position * (1.0 / side)).cell()) {
            let kind = situation.kind(unit);
            // An enemy that the layers refuse is off the map, and so covers nothing.
            layers
                .set_enemy(unit.id.0, Enemy::new(unit.position, kind.sight, reach_of(kind, unit.mode)))
                .ok();
        }
    }
    layers
}

pub(crate) fn ground<'a>(situation: &Situation<'a>, layers: &'a Layers) -> Ground<'a> {
    Ground::new(situation.survey.analysis(), situation.survey.router(), layers)
}

/// The shortest way for a unit of `radius`. Where the survey knows of none, the engine is left to try.
pub(crate) fn shortest(situation: &Situation, from: Point, to: Point, radius: f64) -> Vec<Point> {
    situation.survey.route(from, to, radius).map_or(vec![from, to], |route| route.points)
}

/// With `terrain`, a way that keeps out of the sight and fire of the enemies who are `feared`.
pub(crate) fn cautious(
    situation: &Situation,
    (from, to): (Point, Point),
    radius: f64,
    feared: impl Fn(Point) -> bool,
) -> Vec<Point> {
    let direct = shortest(situation, from, to, radius);
    let watches = |seen: &super::memory::Sighting| {
        feared(seen.unit.position)
            && distance_to(&direct, seen.unit.position) <= situation.kind(&seen.unit).sight
    };
    let fights = |kind: &_| is_armed(kind) && !situation.roles.is_worker(kind);
    if !situation.doctrine.terrain || !situation.enemies_where(fights).any(watches) {
        return direct;
    }
    let costs = enemy_layers(situation, feared).cost_map();
    let query = Query::new(from, to).radius(radius).nearest().costs(&costs, Personality::CAUTIOUS);
    situation.survey.router().find(&query).ok().flatten().map_or(direct, |route| route.points)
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

pub(crate) fn distance_to(route: &[Point], point: Point) -> f64 {
    foot_on(route, point).0.distance(point)
}

/// What is left of `route` for someone at `point`.
pub(crate) fn ahead_of(route: &[Point], point: Point) -> Vec<Point> {
    let (foot, next) = foot_on(route, point);
    [&[foot], &route[next..]].concat()
}

/// The walk along `route` that is left for someone at `point`.
pub(crate) fn left_of(route: &[Point], point: Point) -> f64 {
    let (foot, next) = foot_on(route, point);
    route.get(next).map_or(0.0, |corner| foot.distance(*corner)) + length(&route[next..])
}

pub(crate) fn length(route: &[Point]) -> f64 {
    route.windows(2).fold(0.0, |sum, leg| sum + leg[0].distance(leg[1]))
}

/// The first `cells` of `route`.
pub(crate) fn first_part(route: &[Point], mut cells: f64) -> Vec<Point> {
    let mut part: Vec<Point> = route.first().copied().into_iter().collect();
    for leg in route.windows(2) {
        if cells < leg[0].distance(leg[1]) {
            part.push(leg[0].towards(leg[1], cells.max(0.0)));
            break;
        }
        cells -= leg[0].distance(leg[1]);
        part.push(leg[1]);
    }
    part
}

/// The point `cells` along `route`, or its end.
pub(crate) fn point_at(route: &[Point], cells: f64) -> Point {
    first_part(route, cells).pop().unwrap_or_default()
}

/// The place that holds `point`, or one beside it.
pub(crate) fn place_near(analysis: &Analysis, point: Point) -> Option<&Place> {
    let cell = point.cell();
    let place = std::iter::once(cell).chain(cell.neighbours8()).find_map(|cell| analysis.place_at(cell))?;
    analysis.place(place)
}

/// The width of all the ways into the place that holds `point`.
pub(crate) fn entrances_width(situation: &Situation, point: Point) -> f64 {
    let analysis = situation.survey.analysis();
    let gates = place_near(analysis, point).into_iter().flat_map(|place| &place.chokepoints);
    gates.filter_map(|&id| analysis.chokepoint(id)).map(|gate| gate.frontage).sum()
}

/// Whether `route` leads through `gate`, give or take `slack` cells.
pub(crate) fn passes(route: &[Point], gate: &Chokepoint, slack: f64) -> bool {
    distance_to(route, gate.centre.centre()) <= gate.frontage / 2.0 + slack
}

/// Whether the shortest walk between two points leads through `gate`.
pub(crate) fn is_on_the_way(situation: &Situation, gate: &Chokepoint, from: Point, to: Point) -> bool {
    let (survey, mouth) = (situation.survey, gate.centre.centre());
    let longest = survey.distance(from, to) + gate.frontage / 2.0;
    from.distance(mouth) + mouth.distance(to) <= longest
        && survey.distance(from, mouth) + survey.distance(mouth, to) <= longest
}
