//! Whoever gives one side's orders: the AI, or a script that stands in for it.

use fieldcraft_command::{Doctrine, General, Instruction};
use fieldcraft_game::{Observation, Order, Player, Start};
use fieldcraft_tactics::Orders;
use serde::{Deserialize, Serialize};

use crate::OpponentError;
use crate::replay::Note;

/// The AI or a script of type `S`, in the middle of one game.
#[derive(Serialize, Deserialize)]
pub struct Brain<S = NoScript>(Mind<S>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Mind<S> {
    General(Box<General>),
    #[serde(rename = "baseline")]
    Script(Box<S>),
    External,
}

/// The script of a [`Brain`] that is always the AI.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum NoScript {}

impl Player for NoScript {
    fn decide(&mut self, _: &Observation) -> Vec<Order> {
        match *self {}
    }
}

/// What a [`Brain`] is made from once its game is known, such as a [`Doctrine`].
pub trait BrainSource {
    /// The script that may play in place of the AI.
    type Script;

    /// A brain for the game that `start` describes.
    fn make_brain(&self, start: &Start) -> Result<Brain<Self::Script>, OpponentError>;
}

impl BrainSource for Doctrine {
    type Script = NoScript;

    fn make_brain(&self, start: &Start) -> Result<Brain, OpponentError> {
        Ok(General::new(start.clone(), self.clone())?.into())
    }
}

impl<S> From<General> for Brain<S> {
    fn from(general: General) -> Self {
        Self(Mind::General(Box::new(general)))
    }
}

impl<S: Player> Player for Brain<S> {
    fn decide(&mut self, observation: &Observation) -> Vec<Order> {
        match &mut self.0 {
            Mind::General(general) => general.decide(observation),
            Mind::Script(script) => script.decide(observation),
            Mind::External => Vec::new(),
        }
    }
}

impl<S> Brain<S> {
    /// A brain that leaves every decision to `script`.
    pub fn scripted(script: S) -> Self {
        Self(Mind::Script(Box::new(script)))
    }

    /// A brain that gives no orders, for a side whose orders come from elsewhere.
    pub fn external() -> Self {
        Self(Mind::External)
    }

    /// Whether it was made by [`external`](Self::external).
    pub fn is_external(&self) -> bool {
        matches!(self.0, Mind::External)
    }

    /// The decisions made since the last call, as [`General::take_journal`]. Only the AI keeps a journal.
    pub fn take_journal(&mut self) -> Vec<Note> {
        self.general_mut().into_iter().flat_map(General::take_journal).map(Note::from).collect()
    }

    /// Hands the AI a person's orders, at any tick.
    pub fn give_orders(&mut self, orders: Orders) -> Result<(), OpponentError> {
        let general = self.general_mut().ok_or(OpponentError::Orders("only the AI takes orders".into()))?;
        general.give_orders(orders).map_err(|error| OpponentError::Orders(error.to_string()))
    }

    /// Has the AI do as the host game says, at any tick.
    pub fn instruct(&mut self, instruction: Instruction) -> Result<(), OpponentError> {
        let general = self.general_mut().ok_or(OpponentError::Instruction("only the AI takes one".into()))?;
        general.instruct(instruction).map_err(|error| OpponentError::Instruction(error.cause))
    }

    /// The AI itself, unless this is a script or an external player.
    pub fn general_mut(&mut self) -> Option<&mut General> {
        match &mut self.0 {
            Mind::General(general) => Some(general),
            Mind::Script(_) | Mind::External => None,
        }
    }
}
