//! The door through which an engine's word reaches a player.

use fieldcraft_command::{check_observation, check_start, deserialize_start};
use fieldcraft_game::{Observation, Start, Tick};
use serde::{Deserialize, Serialize};

use crate::OpponentError;

/// Checks one game's start and observations.
#[derive(Serialize, Deserialize)]
pub struct Inspector {
    #[serde(deserialize_with = "deserialize_start")]
    start: Start,
    last_tick: Option<Tick>,
}

impl Inspector {
    /// An inspector of the game that `start` describes, if that is sound.
    pub fn new(start: Start) -> Result<Self, OpponentError> {
        check_start(&start)?;
        Ok(Self { start, last_tick: None })
    }

    /// The start that it was given.
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// The tick of the last observation that it admitted.
    pub fn last_tick(&self) -> Option<Tick> {
        self.last_tick
    }

    /// Puts the units of `observation` in order, and checks that it fits the start and comes after the last one.
    pub fn admit(&mut self, observation: &mut Observation) -> Result<(), OpponentError> {
        let tick = observation.tick;
        if Some(tick) <= self.last_tick {
            return Err(OpponentError::Observation(format!("tick {tick} is not after the last one")));
        }
        observation.units.sort_by_key(|unit| unit.id);
        check_observation(&self.start, observation).map_err(OpponentError::Observation)?;
        self.last_tick = Some(tick);
        Ok(())
    }
}
