//! The AI, its replays, and what it makes of some rules.

use fieldcraft::command::{Doctrine, review};
use fieldcraft::game::{Ground, Observation, PlayerId, Rules, Skills, Start, TeamId, Unit};
use fieldcraft::opponent;
use fieldcraft::opponent::explain::explain;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{Result, grid, json, packed, parse, told};

#[wasm_bindgen]
pub struct Player(opponent::Opponent);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Seat {
    rules: Rules,
    player: PlayerId,
    teams: Vec<TeamId>,
    #[serde(default)]
    disclosed: Vec<Unit>,
    #[serde(default)]
    skills: Skills,
}

/// `text` is the name of a shipped doctrine, with any overrides, or else the TOML of a doctrine file.
fn doctrine(text: &str) -> Result<Doctrine> {
    let (name, overrides) = text.split_once(':').unwrap_or((text, ""));
    match Doctrine::built_in(name.trim()) {
        Some(doctrine) => Ok(doctrine.with_overrides(overrides)?),
        None if text.contains('\n') || name.contains('=') => Ok(Doctrine::from_toml(text)?),
        None => {
            let names: Vec<_> = Doctrine::built_in_names().collect();
            Err(format!("the doctrine {name:?} is not one of {}", names.join(", ")).into())
        }
    }
}

#[wasm_bindgen]
impl Player {
    #[wasm_bindgen(constructor)]
    pub fn new(seat: &str, doctrine_text: &str, width: usize, height: usize, ground: &[u8]) -> Result<Self> {
        let Seat { rules, player, teams, disclosed, skills } = parse("Opponent", seat)?;
        let mut start = Start::new(rules, grid(width, height, ground, Ground::from_code)?, player, 0);
        (start.teams, start.disclosed, start.skills) = (teams, disclosed, skills);
        Ok(Self(opponent::Opponent::new(&doctrine(doctrine_text)?, start)?))
    }

    pub fn resume(saved: &[u8]) -> Result<Self> {
        Ok(Self(opponent::Opponent::resume(saved)?))
    }

    /// `numbers` holds `units` packed units and then packed reports, which join those of `rest`.
    pub fn decide(&mut self, rest: &str, numbers: &[f64], units: usize) -> Result<Option<String>> {
        let mut observation: Observation = parse("observation", rest)?;
        packed::add_to(&mut observation, numbers, units);
        let orders = self.0.decide(observation)?;
        (!orders.is_empty()).then(|| json(&orders)).transpose()
    }

    pub fn instruct(&mut self, instruction: &str) -> Result<()> {
        Ok(self.0.brain_mut().instruct(parse("instruction", instruction)?)?)
    }

    pub fn give_orders(&mut self, orders: &str) -> Result<()> {
        Ok(self.0.brain_mut().give_orders(parse("orders", orders)?)?)
    }

    pub fn take_journal(&mut self) -> Result<String> {
        json(&self.0.brain_mut().take_journal())
    }

    pub fn record(&mut self) {
        self.0.record();
    }

    pub fn replay(&self, winner: &str) -> Result<Vec<u8>> {
        Ok(self.0.replay(parse("winner", winner)?)?.to_bytes())
    }

    pub fn explain(&self, question: &str) -> Result<String> {
        Ok(explain(&self.0.replay(None)?, &parse("explain", question)?)?.to_string())
    }

    pub fn save(&self) -> Vec<u8> {
        self.0.save()
    }
}

#[wasm_bindgen]
pub fn check(rules: &str, opening: &str) -> Result<String> {
    told(&review(&parse("rules", rules)?, &parse("check", opening)?)?)
}
