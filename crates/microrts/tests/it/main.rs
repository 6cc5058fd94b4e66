//! A small game of our own, told in the engine's protocol.

mod faults;
mod translation;

use fieldcraft_microrts::{Conversation, Event, MessageError, Turn};

const GAME: &str = include_str!("game.txt");

/// Every turn in `text`, or its first fault.
fn turns(text: &str) -> Result<Vec<Turn>, MessageError> {
    let mut conversation = Conversation::default();
    let mut turns = Vec::new();
    for line in text.split('\n') {
        if let Event::Turn(turn) = conversation.receive(line)? {
            turns.push(*turn);
        }
    }
    Ok(turns)
}
