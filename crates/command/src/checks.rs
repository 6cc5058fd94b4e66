//! Checks what an engine tells a player, so that the AI can index and divide without fear.

use fieldcraft_game::{Action, Ground, Observation, Rules, Start, Tick, Unit};
use serde::{Deserialize, Deserializer, de};

/// Leaves room to add durations to a tick.
const MAX_TICK: Tick = 1 << 30;

/// What is wrong with a [`Start`]. Prints as: `bad start: there is no player 2; there are 2, counted from 0`
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad start: {cause}")]
#[non_exhaustive]
pub struct StartError {
    /// The part at fault, and why.
    pub cause: String,
}

/// Checks the rules, the seat, the ground and the disclosed units of `start`.
pub fn check_start(start: &Start) -> Result<(), StartError> {
    let check = || {
        start.rules.check().map_err(|error| error.to_string())?;
        check_index("player", start.player.0, start.teams.len())?;
        require(!start.ground.values().is_empty(), || "the map has no cells".into())?;
        fieldcraft_terrain::check_size(start.ground.width(), start.ground.height())
            .map_err(|error| error.to_string())?;
        start.ground.values().iter().try_for_each(|&ground| check_ground(&start.rules, ground))?;
        check_units(start, &start.disclosed)
    };
    check().map_err(|cause| StartError { cause })
}

/// Reads the start in a save, which may have been changed since it was first checked.
#[doc(hidden)]
pub fn deserialize_start<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Start, D::Error> {
    let start = Start::deserialize(deserializer)?;
    check_start(&start).map_err(de::Error::custom)?;
    Ok(start)
}

/// Checks that `observation` fits `start`, or says why not.
pub fn check_observation(start: &Start, observation: &Observation) -> Result<(), String> {
    let (Start { rules, ground, .. }, tick) = (start, observation.tick);
    require(tick <= MAX_TICK, || format!("tick {tick} is over the limit of {MAX_TICK}"))?;
    let (amounts, resources) = (observation.stock.len(), rules.resources.len());
    require(amounts == resources, || format!("the stock has {amounts} amounts for {resources} resources"))?;
    for pair in observation.units.windows(2) {
        require(pair[0].id < pair[1].id, || format!("unit {} is repeated or out of order", pair[1].id))?;
    }
    check_units(start, &observation.units)?;
    for upgrade in &observation.upgrades {
        check_index("upgrade", upgrade.0, rules.upgrades.len())?;
    }
    for &(cell, found) in &observation.revealed {
        require(ground.contains(cell), || format!("the revealed cell {cell} is off the map"))?;
        check_ground(rules, found)?;
    }
    for &(cell, owner) in &observation.territory {
        require(ground.contains(cell), || format!("the territory at {cell} is off the map"))?;
        owner.map_or(Ok(()), |owner| check_index("player", owner.0, start.teams.len()))?;
    }
    Ok(())
}

fn check_ground(rules: &Rules, ground: Ground) -> Result<(), String> {
    match ground {
        Ground::Terrain(index) => check_index("terrain", index.into(), rules.terrains.len()),
        _ => Ok(()),
    }
}

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn check_index(what: &str, index: usize, count: usize) -> Result<(), String> {
    require(index < count, || format!("there is no {what} {index}; there are {count}, counted from 0"))
}

fn check_units(start: &Start, units: &[Unit]) -> Result<(), String> {
    let check = |unit: &Unit| check_unit(start, unit).map_err(|fault| format!("unit {}: {fault}", unit.id));
    units.iter().try_for_each(check)
}

fn check_unit(start: &Start, unit: &Unit) -> Result<(), String> {
    let (Start { rules, ground, teams, .. }, at) = (start, unit.position);
    check_index("kind", unit.kind.0, rules.kinds.len())?;
    let check_mode = |mode| check_index("mode", mode, rules.kind(unit.kind).modes.len());
    unit.mode.map_or(Ok(()), check_mode)?;
    unit.owner.map_or(Ok(()), |owner| check_index("player", owner.0, teams.len()))?;
    require((at.x + at.y).is_finite() && ground.contains(at.cell()), || format!("{at} is off the map"))?;
    let longest = (ground.width() + ground.height()) as f64;
    require(unit.velocity.length() <= longest, || "its velocity is too great or not a number".into())?;
    unit.carrying.map_or(Ok(()), |resource| check_index("resource", resource, rules.resources.len()))?;
    for (name, share) in [("progress", unit.progress), ("captured", unit.captured)] {
        require((0.0..=1.0).contains(&share), || format!("{name} is {share}, but must be from 0 to 1"))?;
    }
    match unit.activity.as_ref().map(|activity| &activity.action) {
        Some(Action::Produce { kind, .. }) => check_index("kind", kind.0, rules.kinds.len()),
        Some(Action::Research { upgrade }) => check_index("upgrade", upgrade.0, rules.upgrades.len()),
        Some(&Action::SwitchMode { mode: Some(mode) }) => check_mode(mode),
        _ => Ok(()),
    }
}
