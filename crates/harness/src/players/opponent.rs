//! A player for an engine that is not ours. What it is told is checked first, so a mistake there is an error.

use fieldcraft_game::{Action, Observation, Order, Player, Start, Tick, Unit};
use serde::{Deserialize, Serialize};

use super::{Brain, PlayerSpec, SpecError};
use crate::archive::{ArchiveError, Format};

const FORMAT: Format = Format { name: "fieldcraft-opponent", noun: "saved opponent", version: 1 };

/// Why an [`Opponent`] refused what it was given. It has not changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpponentError {
    /// The start contradicts itself.
    #[error("bad start: {0}")]
    Start(String),
    /// The observation does not fit the start, or the ones before it.
    #[error("bad observation: {0}")]
    Observation(String),
    /// The player cannot be made.
    #[error(transparent)]
    Player(#[from] SpecError),
}

/// The AI or a baseline in one game of another engine: observations in, orders out.
#[derive(Serialize, Deserialize)]
pub struct Opponent {
    inspector: Inspector,
    brain: Brain,
}

impl Opponent {
    /// The player of `spec`, for the game that `start` describes.
    pub fn new(spec: &PlayerSpec, start: Start) -> Result<Self, OpponentError> {
        let inspector = Inspector::new(start).map_err(OpponentError::Start)?;
        Ok(Self { brain: spec.brain(&inspector.start)?, inspector })
    }

    /// The orders that change at this tick. Units may come in any order, and ticks may be skipped.
    pub fn decide(&mut self, mut observation: Observation) -> Result<Vec<Order>, OpponentError> {
        observation.units.sort_by_key(|unit| unit.id);
        self.inspector.admit(&observation).map_err(OpponentError::Observation)?;
        Ok(self.brain.decide(&observation))
    }

    /// The brain, for its journal or to give it orders.
    pub fn brain_mut(&mut self) -> &mut Brain {
        &mut self.brain
    }

    /// The player's whole state between two ticks, as a versioned file.
    pub fn save(&self) -> Vec<u8> {
        FORMAT.pack(self)
    }

    /// A saved player, which plays on as the original would have.
    pub fn resume(bytes: &[u8]) -> Result<Self, ArchiveError> {
        FORMAT.unpack(bytes)
    }
}

/// Checks one game's start and observations.
#[derive(Serialize, Deserialize)]
pub(crate) struct Inspector {
    pub start: Start,
    last_tick: Option<Tick>,
}

/// Leaves room to add durations to a tick.
const MAX_TICK: Tick = 1 << 30;

fn require(holds: bool, fault: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault()) }
}

fn check_index(what: &str, index: usize, count: usize) -> Result<(), String> {
    require(index < count, || format!("there is no {what} {index}; there are {count}, counted from 0"))
}

impl Inspector {
    pub fn new(start: Start) -> Result<Self, String> {
        start.rules.check().map_err(|error| error.to_string())?;
        check_index("player", start.player.0, start.teams.len())?;
        require(!start.ground.values().is_empty(), || "the map has no cells".into())?;
        fieldcraft_terrain::check_size(start.ground.width(), start.ground.height())
            .map_err(|error| error.to_string())?;
        let inspector = Self { start, last_tick: None };
        inspector.check_units(&inspector.start.disclosed)?;
        Ok(inspector)
    }

    pub fn admit(&mut self, observation: &Observation) -> Result<(), String> {
        let (Start { rules, ground, .. }, tick) = (&self.start, observation.tick);
        require(Some(tick) > self.last_tick, || format!("tick {tick} is not after the last one"))?;
        require(tick <= MAX_TICK, || format!("tick {tick} is over the limit of {MAX_TICK}"))?;
        let (amounts, resources) = (observation.stock.len(), rules.resources.len());
        require(amounts == resources, || {
            format!("the stock has {amounts} amounts for {resources} resources")
        })?;
        for pair in observation.units.windows(2) {
            require(pair[0].id < pair[1].id, || format!("unit {} is repeated or out of order", pair[1].id))?;
        }
        self.check_units(&observation.units)?;
        for upgrade in &observation.upgrades {
            check_index("upgrade", upgrade.0, rules.upgrades.len())?;
        }
        for (cell, _) in &observation.revealed {
            require(ground.contains(*cell), || format!("the revealed cell {cell} is off the map"))?;
        }
        self.last_tick = Some(tick);
        Ok(())
    }

    fn check_units(&self, units: &[Unit]) -> Result<(), String> {
        let check = |unit: &Unit| self.check_unit(unit).map_err(|fault| format!("unit {}: {fault}", unit.id));
        units.iter().try_for_each(check)
    }

    fn check_unit(&self, unit: &Unit) -> Result<(), String> {
        let (Start { rules, ground, teams, .. }, at) = (&self.start, unit.position);
        check_index("kind", unit.kind.0, rules.kinds.len())?;
        let check_mode = |mode| check_index("mode", mode, rules.kind(unit.kind).modes.len());
        unit.mode.map_or(Ok(()), check_mode)?;
        unit.owner.map_or(Ok(()), |owner| check_index("player", owner.0, teams.len()))?;
        require((at.x + at.y).is_finite() && ground.contains(at.cell()), || format!("{at} is off the map"))?;
        let longest = (ground.width() + ground.height()) as f64;
        require(unit.velocity.length() <= longest, || "its velocity is too great or not a number".into())?;
        match unit.activity.as_ref().map(|activity| &activity.action) {
            Some(Action::Produce { kind, .. }) => check_index("kind", kind.0, rules.kinds.len()),
            Some(Action::Research { upgrade }) => check_index("upgrade", upgrade.0, rules.upgrades.len()),
            Some(&Action::SwitchMode { mode: Some(mode) }) => check_mode(mode),
            _ => Ok(()),
        }
    }
}
