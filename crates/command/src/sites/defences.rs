//! Where towers and walls go: at the chokepoint that keeps the enemy from home, or else on his side of it.

use fieldcraft_game::{Kind, KindId};
use fieldcraft_raster::Point;
use fieldcraft_routes::sight::Layers;
use fieldcraft_tactics::{WallRules, key_terrain, wall_off};
use fieldcraft_terrain::Chokepoint;

use super::land::is_lawful;
use crate::world::roles::reach_of;
use crate::world::situation::Situation;
use crate::world::ways;

fn enemy(situation: &Situation) -> Point {
    situation.enemy_home().unwrap_or(situation.opposite_home())
}

/// The one chokepoint near home that the enemy must come through, if there is such a one.
fn gate<'a>(situation: &Situation<'a>) -> Option<&'a Chokepoint> {
    let (survey, home) = (situation.survey, situation.home);
    let layers = situation.doctrine.terrain.then(|| Layers::new(survey.sight(situation.rules)))?;
    let key = key_terrain(&ways::ground(situation, &layers), home, &[enemy(situation)]).ok()?;
    let [only] = key.chokepoints[..] else { return None };
    let near = situation.spans(situation.doctrine.defence.gate_spans);
    survey
        .analysis()
        .chokepoint(only)
        .filter(|gate| key.sealed && gate.centre.centre().distance(home) <= near)
}

/// Where a `tower` is wanted.
pub(crate) fn for_tower(situation: &Situation, tower: KindId) -> Point {
    let (home, reach) = (situation.home, reach_of(situation.rules.kind(tower), None));
    let behind = |gate: &Chokepoint| {
        ways::point_at(&ways::shortest(situation, gate.centre.centre(), home, 0.0), reach / 2.0)
    };
    let at_gate = gate(situation).map(behind).filter(|&at| is_lawful(situation, tower, at));
    at_gate.unwrap_or_else(|| {
        ways::point_at(&ways::shortest(situation, home, enemy(situation), 0.0), reach / 2.0)
    })
}

/// The middle of each piece of `wall` that is still needed to narrow the gate to a door for our widest unit.
pub(crate) fn for_wall(situation: &Situation, wall: KindId) -> Vec<Point> {
    let Some(gate) = gate(situation) else { return Vec::new() };
    let (roles, size) = (situation.roles, situation.rules.kind(wall).footprint.half_size() * 2.0);
    let mut rules = WallRules::new(vec![[size.x, size.y].map(|side| side.ceil() as u32)], roles.body / 2.0);
    rules.gap = Some(situation.doctrine.defence.door_ratio * 2.0 * roles.widest);
    let layers = Layers::new(situation.survey.sight(situation.rules));
    let plots =
        wall_off(&ways::ground(situation, &layers), gate.id, &rules).map_or(Vec::new(), |it| it.buildings);
    let middles: Vec<Point> = plots.iter().map(|plot| plot.centre()).collect();
    let stands = |at: &Point| {
        let mut buildings = situation.own.iter().filter(|it| Kind::is_building(situation.kind(it)));
        buildings.any(|it| it.position.distance(*at) < size.x.min(size.y))
    };
    // Half a wall keeps nobody out.
    let is_allowed = middles.iter().all(|&at| stands(&at) || is_lawful(situation, wall, at));
    middles.into_iter().filter(|at| is_allowed && !stands(at)).collect()
}
