//! What our scripts in the engine send after each turn: only what has changed, and only what the player may see.

use std::collections::BTreeMap;

use serde::Deserialize;

/// The first id that the engine gave an entity. Such ids count all that has ever been made, so no player sees them.
pub(crate) type Key = u32;
/// The id by which the engine knows an entity now.
pub(crate) type Entity = u32;

#[derive(Debug, Default, Deserialize)]
pub(crate) struct News {
    /// The turns that have been played since the last news: one, unless a person has paused or sped up the game.
    pub turns: u32,
    pub state: PlayerState,
    pub stock: Vec<u32>,
    /// The room used, and the room there is.
    pub population: (f64, f64),
    pub entities: EntityNews,
    /// The stand-ins that the engine has put up for what has gone into the fog.
    pub mirages: Vec<(Key, Entity)>,
    pub land: Option<LandNews>,
    pub research: Option<Research>,
    /// In the first news, what the game shows of ground that is explored from the start but not in sight.
    #[serde(default)]
    pub disclosed: Vec<Sighting>,
    pub spectacle: Option<Spectacle>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlayerState {
    #[default]
    Active,
    Won,
    Defeated,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct EntityNews {
    pub seen: Vec<Sighting>,
    /// A key, x and z for each that has only moved.
    pub moved: Vec<i64>,
    /// A key and an amount for each that has only gathered, or been gathered from.
    pub amounts: Vec<u32>,
    /// Those that have gone out of sight.
    pub hidden: Vec<Key>,
    /// Those that were seen to be destroyed, or are seen to be there no more.
    pub destroyed: Vec<Key>,
}

/// An entity as it is now. The fields from `carrying` on are only for the player's own.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Sighting {
    pub key: Key,
    pub entity: Entity,
    pub template: String,
    /// For a template that is not in the catalogue: its radius in metres, or 0 if it moves.
    pub stranger_radius: Option<f64>,
    /// 0 for nature.
    pub owner: usize,
    /// In centimetres.
    pub x: i64,
    pub z: i64,
    pub hit_points: u32,
    pub amount: u32,
    pub captured: f64,
    /// Only a building site has it.
    pub progress: Option<f64>,
    pub absent: bool,
    pub inside: Option<Key>,
    pub carrying: Option<String>,
    pub state: State,
    /// The engine's queue of orders, the present one first, each with its target or 0.
    pub orders: Vec<(EngineOrder, Key)>,
    pub making: Option<Making>,
}

/// What the engine's own logic has a unit doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(crate) enum State {
    #[serde(alias = "WALKINGANDFIGHTING", alias = "APPROACHING", alias = "CHASING")]
    Walking,
    Attacking,
    Capturing,
    Gathering,
    Repairing,
    Healing,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(crate) enum EngineOrder {
    #[serde(alias = "WalkAndFight")]
    Walk,
    #[serde(alias = "GatherNearPosition")]
    Gather,
    ReturnResource,
    Attack,
    Repair,
    Heal,
    Garrison,
    #[serde(other)]
    Other,
}

/// The first item in a building's queue.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Making {
    /// Of a template, or of a technology if `count` is 0.
    pub name: String,
    pub count: u32,
    /// Whether work has begun, and so its room is counted.
    pub begun: bool,
    pub seconds_left: f64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct LandNews {
    /// The column, row and sort of each. Rows count from the south.
    pub tiles: Vec<(i32, i32, u8)>,
    /// The south-west tile of each square of four, and its holder or 0.
    pub plots: Vec<(i32, i32, usize)>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Research {
    pub done: Vec<String>,
    /// The name under which each template must now be asked for, as research raises the rank of recruits.
    pub trained_as: BTreeMap<String, String>,
}

/// The changes that a spectator sees.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Spectacle {
    pub entities: EntityNews,
    pub stocks: Vec<Vec<u32>>,
    /// Who has hit whom.
    pub hits: Vec<(Key, Key)>,
}
