//! Ambushes for the reserve, at a funnel on the enemy's way to one of our buildings.

use fieldcraft_raster::Point;
use fieldcraft_routes::Route;
use fieldcraft_routes::sight::Layers;
use fieldcraft_tactics::ambush_at;
use fieldcraft_terrain::Chokepoint;

use super::Position;
use super::ward::{Ward, walk_of_most};
use crate::army::bands::{SKIRMISH_REACH, fight_scale, reach_of};
use crate::army::squad::Squad;
use crate::army::ways;
use crate::world::situation::{Situation, least};

/// A funnel is worth holding if this many more can fire on it than come through it abreast.
const LEAST_ADVANTAGE: f64 = 2.0;
/// The first rank stands this many times its reach from the mouth, so that the enemy comes right out to fire.
const STANDOFF: f64 = 1.25;
/// Under fog the enemy may come another way unseen, so a funnel is at most this many fights' widths from home.
const FOG_TETHER: f64 = 2.5;
/// A line with long reach sets out for a funnel only while the enemy is this many times that reach away.
const LEAST_WARNING: f64 = 3.0;
/// It needs room round the mouth for this share of its units, or for `AMPLE_RANK` of them.
const FIRST_RANK_SHARE: f64 = 0.2;
const AMPLE_RANK: f64 = 10.0;

/// An ambush at the last funnel on the enemy's way to `ward` that the squad can man in time.
pub(super) fn funnel(
    situation: &Situation,
    squad: &Squad,
    ward: &Ward,
    present: Option<&Position>,
) -> Option<Position> {
    let (survey, force, home) = (situation.survey, squad.marching(), ward.building.position);
    let reach = squad.members.iter().map(|unit| reach_of(situation.kind(unit), None)).fold(0.0, f64::max);
    let is_together = squad.is_gathered() && !squad.is_scattered(situation);
    let suits = |gate: &&Chokepoint| {
        let mouth = gate.centre.centre();
        let is_manned = present.is_some_and(|present| present.is_at(mouth));
        // A long line that stands already loses time in forming again.
        let forming = if reach >= SKIRMISH_REACH && is_together { reach } else { 0.0 };
        let head_start = if is_manned { 1.5 * reach } else { -forming };
        gate.frontage <= reach + 2.0
            && (is_manned || ward.enemy.distance(squad.centre) >= LEAST_WARNING * forming)
            && f64::from(force.units) >= LEAST_ADVANTAGE * f64::from(force.abreast(gate.frontage))
            && (situation.rules.walls_block_fire || mouth.distance(home) >= reach)
            && (!situation.rules.fog || survey.distance(home, mouth) <= FOG_TETHER * fight_scale(situation))
            && ways::is_on_the_way(situation, gate, ward.enemy, home)
            && walk_of_most(situation, squad, mouth) <= survey.distance(ward.enemy, mouth) + head_start
    };
    let gates = survey.analysis().chokepoints().iter().filter(suits);
    let gate = least(gates, |gate| survey.distance(home, gate.centre.centre()))?;
    let layers = Layers::new(survey.sight(situation.rules));
    let ambush = ambush_at(&ways::ground(situation, &layers), gate.id, ward.enemy, &force, reach).ok()??;
    let (mouth, bar) = (ambush.centre, (gate.ends[1].centre() - gate.ends[0].centre()).direction());
    let onward =
        Route::through(ways::shortest(situation, mouth, home, squad.radius), 0.0).point_at(reach / 2.0);
    let inward = Point::new(-bar.y, bar.x) * bar.cross(onward - mouth).signum();
    let anchor = survey.router().nearest_fit(mouth + inward * (reach * STANDOFF), squad.radius);
    let anchor = anchor
        .filter(|&anchor| survey.distance(mouth, anchor) <= (STANDOFF + 0.5) * reach + 1.0)
        .unwrap_or(onward);
    let far_side =
        if situation.rules.walls_block_fire { Vec::new() } else { far_side(situation, mouth, anchor, reach) };
    let room = || firing_room(situation, squad, (mouth, inward), &far_side, reach) as f64;
    if reach >= SKIRMISH_REACH && room() < AMPLE_RANK.min(FIRST_RANK_SHARE * f64::from(force.units)) {
        return None;
    }
    let why = format!(
        "the enemy's way to {} narrows there to {} abreast",
        home.cell(),
        force.abreast(gate.frontage)
    );
    let posts = if ambush.hidden { ambush.posts } else { Vec::new() };
    Some(Position { anchor, focus: mouth, funnel: true, posts, far_side, ward: Some(ward.building.id), why })
}

/// How many of `squad` can stand in the first rank round `mouth`, out of reach of the `far_side`.
fn firing_room(
    situation: &Situation,
    squad: &Squad,
    (mouth, inward): (Point, Point),
    far_side: &[Point],
    reach: f64,
) -> usize {
    let (router, radius) = (situation.survey.router(), STANDOFF * reach);
    let steps = (radius / squad.radius.max(0.5) / 2.0).clamp(1.0, AMPLE_RANK * 2.0) as i32;
    let across = Point::new(-inward.y, inward.x);
    // Two sides of a square, pushed out to the half circle.
    let ways = (-steps..=steps)
        .map(|step| f64::from(step) / f64::from(steps))
        .map(|side| across * side + inward * (1.0 - side.abs()));
    let is_post = |&at: &Point| {
        router.fits(at, squad.radius)
            && situation.survey.distance(mouth + inward * 2.0, at) <= 1.3 * radius
            && far_side.iter().all(|far| far.distance(at) > reach)
    };
    ways.map(|way| mouth + way.direction() * radius).filter(is_post).count()
}

/// Points round `mouth` that lie behind the walls, for someone at `anchor`.
fn far_side(situation: &Situation, mouth: Point, anchor: Point, reach: f64) -> Vec<Point> {
    let (router, forward) = (situation.survey.router(), (mouth - anchor).direction());
    let across = Point::new(-forward.y, forward.x);
    let behind_wall = |offset: f64| {
        let start = mouth + across * offset;
        let ray = (-(reach as i32) / 2..reach as i32).map(|step| start + forward * f64::from(step));
        ray.skip_while(|&at| router.fits(at, 0.0)).find(|&at| router.fits(at, 0.5))
    };
    (-8..=8).filter_map(|step| behind_wall(f64::from(step) * reach / 4.0)).collect()
}
