//! Picks a spot from a ring round a point: room for a line, ground to fall back to, or somewhere to run.

use fieldcraft_raster::{Cell, Point};

use crate::judge::{Contact, EnemyGroup, Squad};
use crate::pick::least;
use crate::world::situation::Situation;

/// The points at each of some `distances` from `centre`, in eight directions, on which a unit of `radius` can stand.
fn ring<const N: usize>(
    situation: &Situation,
    centre: Point,
    distances: [f64; N],
    radius: f64,
) -> Vec<Point> {
    let ways = Cell::new(0, 0).neighbours8().map(|cell| cell.centre().direction());
    let spots = distances.into_iter().flat_map(|distance| ways.map(|way| centre + way * distance));
    spots.filter(|&spot| situation.survey.router().fits(spot, radius)).collect()
}

/// With `terrain`, the ground near `spot` that has most room for a line between `asset` and `enemy`.
pub(crate) fn roomiest(situation: &Situation, spot: Point, asset: Point, enemy: Point) -> Point {
    let (survey, span, settings) = (situation.survey, situation.roles.span, &situation.doctrine.posts);
    if !situation.doctrine.terrain {
        return spot;
    }
    let others = ring(situation, spot, [1.0, 2.0, 3.0].map(|steps| steps * settings.step_spans * span), 0.5);
    let room = |at: Point| survey.analysis().clearance(at.cell()).min(settings.ample_room_spans * span);
    let merit = |&at: &Point| {
        let detour = survey.distance(spot, at);
        let astray = at.distance(asset) + at.distance(enemy) + 2.5 * detour - 2.0 * at.distance(spot);
        room(at) + room(at.towards(enemy, span / 3.0)) / 2.0 - settings.astray_weight * astray
    };
    least(std::iter::once(spot).chain(others), |at| -merit(at)).unwrap_or(spot)
}

/// The roomiest ground a little way back from the enemy.
pub(crate) fn fallback(situation: &Situation, squad: &Squad, contact: &Contact) -> Point {
    let (survey, step) = (situation.survey, squad.reach * situation.doctrine.formation.fallback_reaches);
    let merit = |&spot: &Point| {
        let room = survey.analysis().clearance(spot.cell()).min(squad.reach);
        room + contact.distance_from(spot).min(contact.reach + step)
            - survey.distance(squad.centre, spot) / 2.0
    };
    let spots = ring(situation, squad.centre, [0.6, 1.0, 1.4].map(|share| share * step), squad.radius);
    least(spots.into_iter(), |spot| -merit(spot)).unwrap_or(squad.centre)
}

/// The spot a short run from `from` that is furthest from `raiders`, and if it can be, nearer to `help`.
pub(crate) fn refuge(situation: &Situation, from: Point, raiders: &EnemyGroup, help: Point) -> Point {
    let (survey, run) = (situation.survey, raiders.reach.max(situation.roles.span));
    let pull = situation.doctrine.defence.help_weight;
    let spots = ring(situation, from, [run], situation.roles.body / 2.0);
    let cost = |&spot: &Point| {
        survey.distance(from, spot) / 2.0 - raiders.distance_from(spot) + pull * spot.distance(help)
    };
    least(spots.into_iter(), cost).unwrap_or(from)
}
