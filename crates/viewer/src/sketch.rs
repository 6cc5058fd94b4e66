//! What a person has placed and drawn on a map. The page edits it, and the server keeps it with the map.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use fieldcraft::Point;
use fieldcraft::routes::Personality;
use fieldcraft::tactics::{Arms, Orders};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A part that nobody has touched is left out.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sketch {
    routes: Option<Routes>,
    /// With their forces.
    command: Option<Orders>,
    /// The answer to each exercise.
    coach: BTreeMap<String, Orders>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Routes {
    ends: [Point; 2],
    enemies: Vec<Point>,
    arms: Arms,
    personality: Personality,
}

impl Sketch {
    pub fn read(stored: &Value) -> anyhow::Result<Self> {
        let sketch =
            Option::<Self>::deserialize(stored).context("its sketch is not sound")?.unwrap_or_default();
        let mut orders = sketch.command.iter().chain(sketch.coach.values());
        ensure!(orders.all(|it| !it.groups.is_empty()), "its sketch has orders with no group");
        Ok(sketch)
    }
}
