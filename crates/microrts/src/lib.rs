//! The socket protocol of the [microRTS](https://github.com/Farama-Foundation/MicroRTS) engine, translated to
//! the seam of `fieldcraft-game`.
//!
//! Hand each line that the engine sends to a [`Conversation`], and answer as the [`Event`] says. Every object
//! becomes a disc of radius 0.5, so a range or sight is the engine's less one cell. This crate opens no socket
//! and knows no AI.

mod conversation;
mod reply;
mod rules;
mod state;
mod turn;

pub use conversation::{ACKNOWLEDGEMENT, Conversation, Event, GREETING, MessageError};
pub use turn::Turn;
