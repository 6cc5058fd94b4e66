//! Players, from a name on a command line to steps in an engine.
//!
//! A [`PlayerSpec`] is plain data. Given a game's start it makes a [`Brain`], which gives orders. A [`Pilot`] puts
//! a driver under a brain, and so turns observations into steps. An [`Opponent`] is a brain for an engine that takes orders.

mod opponent;
mod spec;

use fieldcraft_command::{Entry, General};
use fieldcraft_drive::Driver;
use fieldcraft_game::{Observation, Order, Player, Step};
use fieldcraft_tactics::Orders;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::archive::{ArchiveError, Format};
use crate::baselines::BaselinePlayer;
use crate::replay::Note;
pub(crate) use opponent::Inspector;
pub use opponent::{Opponent, OpponentError};
pub use spec::{PlayerSpec, SpecError};

const FORMAT: Format = Format { name: "fieldcraft-player", noun: "saved player", version: 1 };

/// The AI or a baseline, in the middle of one game.
#[derive(Serialize, Deserialize)]
pub struct Brain(Mind);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mind {
    General(Box<General>),
    Baseline(Box<BaselinePlayer>),
    /// Gives no orders of its own.
    External,
}

impl Player for Brain {
    fn decide(&mut self, observation: &Observation) -> Vec<Order> {
        match &mut self.0 {
            Mind::General(general) => general.decide(observation),
            Mind::Baseline(baseline) => baseline.decide(observation),
            Mind::External => Vec::new(),
        }
    }
}

impl Brain {
    /// The decisions made since the last call. Only the AI keeps a journal.
    pub fn take_journal(&mut self) -> Vec<Note> {
        match &mut self.0 {
            Mind::General(general) => general.take_journal().into_iter().map(note).collect(),
            Mind::Baseline(_) | Mind::External => Vec::new(),
        }
    }

    /// Hands the AI a person's orders, at any tick.
    pub fn give_orders(&mut self, orders: Orders) -> Result<(), SpecError> {
        let general = self.general_mut().ok_or(SpecError::Orders("only the AI takes orders".into()))?;
        general.give_orders(orders).map_err(|error| SpecError::Orders(error.to_string()))
    }

    /// The AI itself, unless this is a baseline or an external player.
    pub fn general_mut(&mut self) -> Option<&mut General> {
        match &mut self.0 {
            Mind::General(general) => Some(general),
            Mind::Baseline(_) | Mind::External => None,
        }
    }
}

fn note(entry: Entry) -> Note {
    let topic = serde_json::to_value(entry.topic).ok().and_then(|topic| topic.as_str().map(String::from));
    Note {
        tick: entry.tick,
        topic: topic.unwrap_or_default(),
        units: entry.units,
        what: entry.what,
        why: entry.why,
        at: entry.at,
        detail: entry.detail.and_then(|detail| serde_json::to_value(detail).ok()),
    }
}

/// A brain with a driver under it: a whole player for an engine that takes steps.
#[derive(Serialize, Deserialize)]
pub struct Pilot<D> {
    brain: Brain,
    driver: D,
}

impl<D: Driver> Pilot<D> {
    /// Has `driver` carry out what `brain` orders.
    pub fn new(brain: Brain, driver: D) -> Self {
        Self { brain, driver }
    }

    /// Plays one tick. The driver's reports are left in `observation`.
    pub fn steps(&mut self, observation: &mut Observation) -> Vec<Step> {
        self.steps_with(observation, |_| Vec::new())
    }

    /// As [`steps`](Self::steps), where a player made by [`PlayerSpec::external`] takes its orders from `decide`.
    pub(crate) fn steps_with(
        &mut self,
        observation: &mut Observation,
        decide: impl FnOnce(&Observation) -> Vec<Order>,
    ) -> Vec<Step> {
        observation.reports = self.driver.review(observation);
        let orders = match self.brain.0 {
            Mind::External => decide(observation),
            _ => self.brain.decide(observation),
        };
        self.driver.act(observation, &orders)
    }

    /// The brain, for its journal or to give it orders.
    pub fn brain_mut(&mut self) -> &mut Brain {
        &mut self.brain
    }
}

impl<D: Serialize + DeserializeOwned> Pilot<D> {
    /// The player's whole state between two ticks, as a versioned file.
    pub fn save(&self) -> Vec<u8> {
        FORMAT.pack(self)
    }

    /// A saved player, which plays on as the original would have.
    pub fn resume(bytes: &[u8]) -> Result<Self, ArchiveError> {
        FORMAT.unpack(bytes)
    }
}
