//! Ambushes at a funnel on the enemy's way to one of our buildings.

use fieldcraft_raster::Point;
use fieldcraft_routes::sight::Layers;
use fieldcraft_tactics::ambush_at;
use fieldcraft_terrain::Chokepoint;

use super::assets::{Asset, walk_of_most};
use crate::judge::Squad;
use crate::pick::least;
use crate::world::roles::reach_of;
use crate::world::situation::Situation;
use crate::world::ways;

/// The most places that are tried to each side of a mouth, for the first rank and for the enemy behind the walls.
const MOST_PLACES: f64 = 20.0;
const RAYS: i32 = 8;

#[derive(Clone)]
pub(super) struct Ambush {
    pub anchor: Point,
    pub mouth: Point,
    pub hides: Vec<Point>,
    pub far_side: Vec<Point>,
    /// How many come through side by side.
    pub abreast: u32,
}

/// An ambush at the last funnel on the enemy's way to `asset` that the squad can man in time, or has `manned`.
pub(super) fn on_way_to(
    situation: &Situation,
    squad: &Squad,
    asset: &Asset,
    manned: Option<Point>,
) -> Option<Ambush> {
    let (survey, settings, body) = (situation.survey, &situation.doctrine.posts, situation.roles.body);
    let (force, home) = (squad.marching(situation), asset.building.position);
    let reach = squad.members.iter().map(|unit| reach_of(situation.kind(unit), None)).fold(0.0, f64::max);
    let ranged = squad.ranged_share(situation);
    // A line that stands already loses time in forming again.
    let forming =
        if squad.is_gathered(situation) && !squad.is_scattered(situation) { ranged * reach } else { 0.0 };
    // Under fog the enemy may come another way unseen.
    let tether = if situation.rules.fog { situation.spans(settings.fog_tether_spans) } else { f64::INFINITY };
    let suits = |gate: &&Chokepoint| {
        let mouth = gate.centre.centre();
        let is_manned = manned.is_some_and(|manned| manned.distance(mouth) <= 2.0 * body);
        let head_start = if is_manned { 1.5 * reach } else { -forming };
        gate.frontage <= reach + 2.0 * body
            && (is_manned || asset.enemy.distance(squad.centre) >= settings.warning_reaches * forming)
            && f64::from(force.units) >= settings.funnel_ratio * f64::from(force.abreast(gate.frontage))
            && (situation.rules.walls_block_fire || mouth.distance(home) >= reach)
            && mouth.distance(home) <= tether
            && ways::is_on_the_way(situation, gate, asset.enemy, home)
            && survey.distance(home, mouth) <= tether
            && walk_of_most(situation, squad, mouth) <= survey.distance(asset.enemy, mouth) + head_start
    };
    let gates = survey.analysis().chokepoints().iter().filter(suits);
    let gate = least(gates, |gate| survey.distance(home, gate.centre.centre()))?;
    let layers = Layers::new(survey.sight(situation.rules));
    let ambush = ambush_at(&ways::ground(situation, &layers), gate.id, asset.enemy, &force, reach).ok()??;
    let (mouth, bar) = (ambush.centre, (gate.ends[1].centre() - gate.ends[0].centre()).direction());
    let onward = ways::point_at(&ways::shortest(situation, mouth, home, squad.radius), reach / 2.0);
    let (inward, standoff) =
        (Point::new(-bar.y, bar.x) * bar.cross(onward - mouth).signum(), settings.standoff_reaches * reach);
    let anchor = survey.router().nearest_fit(mouth + inward * standoff, squad.radius);
    let anchor =
        anchor.filter(|&at| survey.distance(mouth, at) <= standoff + reach / 2.0 + body).unwrap_or(onward);
    let far_side =
        if situation.rules.walls_block_fire { Vec::new() } else { far_side(situation, mouth, anchor, reach) };
    let needed = ranged * settings.ample_rank_units.min(settings.first_rank_share * f64::from(force.units));
    let hides = if ambush.hidden { ambush.posts } else { Vec::new() };
    (firing_room(situation, squad, (mouth, inward), &far_side, reach) as f64 >= needed).then(|| Ambush {
        anchor,
        mouth,
        hides,
        far_side,
        abreast: force.abreast(gate.frontage),
    })
}

/// How many of `squad` can stand in the first rank round `mouth`, out of reach of the `far_side`.
fn firing_room(
    situation: &Situation,
    squad: &Squad,
    (mouth, inward): (Point, Point),
    far_side: &[Point],
    reach: f64,
) -> usize {
    let (survey, body) = (situation.survey, situation.roles.body);
    let radius = situation.doctrine.posts.standoff_reaches * reach;
    let steps = (radius / (2.0 * squad.radius).max(body)).clamp(1.0, MOST_PLACES) as i32;
    let across = Point::new(-inward.y, inward.x);
    // Two sides of a square, pushed out to the half circle.
    let ways = (-steps..=steps).map(|step| f64::from(step) / f64::from(steps));
    let ways = ways.map(|side| across * side + inward * (1.0 - side.abs()));
    let is_place = |&at: &Point| {
        survey.router().fits(at, squad.radius)
            && far_side.iter().all(|far| far.distance(at) > reach)
            && survey.distance(mouth + inward * (2.0 * body), at) <= 1.3 * radius
    };
    ways.map(|way| mouth + way.direction() * radius).filter(is_place).count()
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
    (-RAYS..=RAYS).filter_map(|step| behind_wall(2.0 * reach * f64::from(step) / f64::from(RAYS))).collect()
}
