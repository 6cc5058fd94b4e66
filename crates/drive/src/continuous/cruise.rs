//! Lets a walker that can meet nothing take one long step, and spares it all thought until that ends.
//!
//! This is what makes a crowd cheap where friends pass through each other.

use fieldcraft_game::Action;
use fieldcraft_raster::Point;

use super::agent::{Agent, Walk};
use super::foe::NOTICE;
use super::is_doing;
use super::scene::Scene;
use super::shape::SLACK;

/// The most beats between a cruiser's looks round. Every chore of a walker has a period that divides it.
const PERIOD: u64 = 8;

/// The point to which `agent` may `walk` blindly, if there is one.
pub(super) fn begin(agent: &Agent, walk: Walk, scene: &Scene) -> Option<Point> {
    let (index, from) = (agent.index, scene.units[agent.index].position);
    if !scene.passes_friends(index) || !walk.exact || walk.pace < 1.0 || agent.bumps > 0 {
        return None;
    }
    let length = from.distance(walk.toward).min((PERIOD + 1) as f64 * scene.stride(index));
    let to = scene.map.clamp(from.towards(walk.toward, length));
    let range = scene.weapons(index).fold(0.0, |longest, weapon| weapon.range.max(longest));
    let (wariness, mut is_alone) = (length + range + scene.cells(NOTICE), true);
    scene.enemies_near(from, wariness, |enemy| is_alone &= !scene.shapes[enemy].is_within(from, wariness));
    (is_alone && length > SLACK && scene.going(index).is_clear(from, to, scene.radius(index) + SLACK / 2.0))
        .then_some(to)
}

/// Whether `agent` is still on its long step. If not, it forgets it.
#[inline]
pub(super) fn goes_on(agent: &mut Agent, scene: &Scene) -> bool {
    let unit = scene.units[agent.index];
    agent.progress.cruise.take_if(|&mut goal| {
        agent.bumps > 0
            || scene.is_turn(agent.index, PERIOD)
            || !is_doing(unit, |now| matches!(*now, Action::Move { to } if to.distance(goal) < SLACK))
    });
    agent.progress.cruise.is_some()
}
