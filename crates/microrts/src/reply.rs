//! Steps as the engine's unit actions.

use fieldcraft_game::{Action, Observation, Rules, Tick, Unit};
use fieldcraft_raster::Point;
use serde_json::{Value, json};

pub(crate) const WAIT: u8 = 0;
pub(crate) const MOVE: u8 = 1;
pub(crate) const HARVEST: u8 = 2;
pub(crate) const RETURN: u8 = 3;
pub(crate) const PRODUCE: u8 = 4;
pub(crate) const ATTACK: u8 = 5;

pub(crate) fn wait(ticks: Tick) -> Value {
    json!({"type": WAIT, "parameter": ticks.max(1)})
}

/// `action` in the engine's words, or `None` if it has none for it.
pub(crate) fn encode(action: &Action, unit: &Unit, seen: &Observation, rules: &Rules) -> Option<Value> {
    let direction = |to: Point| unit.position.cell().neighbours4().iter().position(|&next| next == to.cell());
    let position = |id| seen.unit(id).map(|other| other.position);
    let attack = |at: Point| json!({"type": ATTACK, "x": at.cell().x, "y": at.cell().y});
    Some(match *action {
        Action::Wait { ticks } => wait(ticks),
        Action::Move { to } => json!({"type": MOVE, "parameter": direction(to)?}),
        Action::Gather { deposit } => json!({"type": HARVEST, "parameter": direction(position(deposit)?)?}),
        Action::Unload { depot } => json!({"type": RETURN, "parameter": direction(position(depot)?)?}),
        Action::Produce { kind, at } => {
            json!({"type": PRODUCE, "parameter": direction(at?)?, "unitType": rules.kinds.get(kind.0)?.name})
        }
        Action::Attack { target } => attack(position(target)?),
        Action::AttackGround { at } => attack(at),
        _ => return None,
    })
}
