//! A whole player for an engine that takes single steps.

use fieldcraft_drive::Driver;
use fieldcraft_game::{Observation, Player, Step};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::archive::{ArchiveError, Format};
use crate::{Brain, NoScript};

const FORMAT: Format = Format::of_save("fieldcraft-player", "saved player");

/// A brain with a driver under it.
#[derive(Serialize, Deserialize)]
pub struct Pilot<D, S = NoScript> {
    brain: Brain<S>,
    driver: D,
}

impl<D: Driver, S: Player> Pilot<D, S> {
    /// Has `driver` carry out what `brain` orders.
    pub fn new(brain: Brain<S>, driver: D) -> Self {
        Self { brain, driver }
    }

    /// Plays one tick. The driver's reports are left in `observation`.
    pub fn steps(&mut self, observation: &mut Observation) -> Vec<Step> {
        observation.reports = self.driver.review(observation);
        let orders = self.brain.decide(observation);
        self.driver.act(observation, &orders)
    }

    /// The brain, for its journal or to give it orders.
    pub fn brain_mut(&mut self) -> &mut Brain<S> {
        &mut self.brain
    }
}

impl<D: Serialize + DeserializeOwned, S: Serialize + DeserializeOwned> Pilot<D, S> {
    /// The player's whole state between two ticks, as a versioned file.
    pub fn save(&self) -> Vec<u8> {
        FORMAT.pack(self)
    }

    /// A saved player, which plays on as the original would have.
    pub fn resume(bytes: &[u8]) -> Result<Self, ArchiveError> {
        FORMAT.open(bytes)?.content()
    }
}
