//! Which game is played, and the settings that tell the engine so.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use crate::Error;

/// The longest game, in minutes.
const LONGEST: u32 = 24 * 60;

/// One game against Petra or a person, by the standard rules: conquest, 300 of each resource and room for 300.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Setup {
    /// One of the game's random maps.
    pub map: String,
    /// The map's width in tiles: a multiple of 64, from 128 to 512.
    pub size: u32,
    /// Decides the map and Petra's rolls.
    pub seed: u32,
    /// Our civilisation, by the game's code for it.
    pub civ: String,
    /// The other player's civilisation.
    pub enemy_civ: String,
    /// Whether a person takes Petra's seat. The game then opens its window and runs at its own speed. The window
    /// always shows the first player, so `side` is taken to be 1.
    pub human: bool,
    /// Petra's level, from 0 (sandbox) to 5 (very hard).
    pub difficulty: u8,
    /// Petra's temper.
    pub behaviour: Behaviour,
    /// Which of the two players we are: 0 or 1.
    pub side: usize,
    /// The game is a draw after so many of its minutes.
    pub minutes: u32,
    /// The engine's program. Without it, `pyrogenesis` is looked for on `PATH` and in `/usr/games`.
    pub program: Option<PathBuf>,
}

impl Default for Setup {
    fn default() -> Self {
        Self {
            map: "mainland".into(),
            size: 192,
            seed: 1,
            civ: "athen".into(),
            enemy_civ: "athen".into(),
            human: false,
            difficulty: 3,
            behaviour: Behaviour::Balanced,
            side: 0,
            minutes: 60,
            program: None,
        }
    }
}

/// How Petra plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Behaviour {
    /// Between the next two.
    Balanced,
    /// It attacks early.
    Aggressive,
    /// It fortifies.
    Defensive,
    /// Its seed decides.
    Random,
}

impl std::str::FromStr for Behaviour {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "balanced" => Ok(Self::Balanced),
            "aggressive" => Ok(Self::Aggressive),
            "defensive" => Ok(Self::Defensive),
            "random" => Ok(Self::Random),
            _ => Err(Error::Setup("the behaviours are balanced, aggressive, defensive and random".into())),
        }
    }
}

impl Setup {
    /// The setup with its names as the game spells them, if all that can be checked without the engine is right.
    pub(crate) fn checked(&self) -> Result<Self, Error> {
        let mut setup = self.clone();
        for name in [&mut setup.map, &mut setup.civ, &mut setup.enemy_civ] {
            *name = name.trim().to_ascii_lowercase().replace(' ', "_");
        }
        if self.human {
            setup.side = 1;
        }
        let is_plain = |name: &str| name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
        let fault = if !(1..=64).contains(&setup.map.len()) || !is_plain(&setup.map) {
            format!("{:?} is not the name of a map, such as mainland", self.map)
        } else if !(128..=512).contains(&self.size) || !self.size.is_multiple_of(64) {
            format!("the size is {}, but must be a multiple of 64 from 128 to 512", self.size)
        } else if self.difficulty > 5 {
            format!("the difficulty is {}, but must be from 0 to 5", self.difficulty)
        } else if self.side > 1 {
            format!("the side is {}, but must be 0 or 1", self.side)
        } else if !(1..=LONGEST).contains(&self.minutes) {
            format!("the game is to last {} minutes, but must last from 1 to {LONGEST}", self.minutes)
        } else {
            return Ok(setup);
        };
        Err(Error::Setup(fault))
    }

    /// The engine's numbers for us and for the other player. Its player 0 is nature.
    pub(crate) fn engine_players(&self) -> (usize, usize) {
        (self.side + 1, 2 - self.side)
    }

    /// The body of `/reset`. `booted` is what the engine chose when it started itself on this map, with cheats on.
    pub(crate) fn attributes(&self, booted: &Value) -> Value {
        let mut players = [
            json!({"Civ": self.civ}),
            json!({"Civ": self.enemy_civ, "AI": "petra", "AIDiff": self.difficulty, "AIBehavior": self.behaviour}),
        ];
        if self.human {
            players = [
                json!({"Civ": self.civ, "Name": "fieldcraft"}),
                json!({"Civ": self.enemy_civ, "Name": "Player"}),
            ];
        }
        players.rotate_left(self.side);
        let scripts = booted["settings"]["TriggerScripts"].as_array().into_iter().flatten();
        // That one quits the engine when the game ends.
        let scripts: Vec<_> = scripts.filter(|&script| script != "scripts/NonVisualTrigger.js").collect();
        let mut settings = json!({
            "Size": self.size, "Seed": self.seed, "AISeed": self.seed, "PopulationCap": 300, "StartingResources": 300,
            "VictoryConditions": ["conquest"], "TriggerScripts": scripts, "PlayerData": players,
            "CircularMap": booted["settings"]["CircularMap"] == true,
        });
        // The engine has made a map's other choices by no seed. Left out, they are made by the map's.
        if booted["settings"]["Biome"].as_str().is_some_and(|biome| biome.starts_with("generic/")) {
            settings["Biome"] = "generic/temperate".into();
        }
        if self.human {
            // The window's pages show it.
            settings["mapName"] = booted["settings"]["mapName"].clone();
        }
        json!({"mapType": "random", "map": booted["map"], "script": booted["script"], "settings": settings})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_takes_the_maps_shape_and_scripts_but_no_cheat_or_unseeded_choice() {
        let booted = json!({"map": "maps/random/fen", "script": "fen.js", "settings": {
            "CheatsEnabled": true, "CircularMap": true, "Biome": "fen/wet", "Daytime": "dusk",
            "TriggerScripts": ["scripts/NonVisualTrigger.js", "random/fen_tides.js"],
        }});
        let setup = Setup { side: 1, civ: " Gaul".into(), ..Setup::default() }.checked().unwrap();
        let settings = &setup.attributes(&booted)["settings"];
        assert!(["CheatsEnabled", "Biome", "Daytime"].iter().all(|key| settings[key].is_null()));
        assert_eq!(settings["CircularMap"], true);
        assert_eq!(settings["TriggerScripts"], json!(["random/fen_tides.js"]));
        assert_eq!(settings["PlayerData"][1], json!({"Civ": "gaul"}));
        assert_eq!(setup.engine_players(), (2, 1));
    }
}
