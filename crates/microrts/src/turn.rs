//! One request for orders: what the player sees, and the line that answers it.

use std::collections::BTreeMap;
use std::sync::Arc;

use fieldcraft_game::{Action, Ground, Observation, PlayerId, Rules, Start, Step, Tick, Unit};
use fieldcraft_raster::Grid;
use serde_json::{Value, json};

use crate::reply;
use crate::state::State;

/// The competition's last tick for maps up to each length of the longer side.
const TIME_LIMITS: [(usize, Tick); 5] = [(8, 3000), (16, 4000), (24, 5000), (32, 6000), (64, 8000)];
const LARGE_MAP_TIME_LIMIT: Tick = 12_000;

/// The engine asks one player for this tick's orders.
#[derive(Debug)]
pub struct Turn {
    player: PlayerId,
    observation: Observation,
    stocks: [u32; 2],
    ground: Grid<Ground>,
    rules: Arc<Rules>,
    pre_game: Arc<[Unit]>,
}

impl Turn {
    pub(crate) fn new(player: PlayerId, state: State, rules: Arc<Rules>, pre_game: Arc<[Unit]>) -> Self {
        // The engine charges for production when it ends.
        let owed = state.units.iter().filter(|unit| unit.owner == Some(player)).filter_map(|unit| {
            let Action::Produce { kind, .. } = unit.activity.as_ref()?.action else { return None };
            Some(rules.kind(kind).cost[0])
        });
        let mut observation = Observation::default();
        observation.tick = state.tick;
        observation.stock = vec![owed.fold(state.stocks[player.0], u32::saturating_sub)];
        observation.units = state.units;
        Self { player, observation, stocks: state.stocks, ground: state.ground, rules, pre_game }
    }

    /// What the player sees. It has no reports: those come from a driver.
    pub fn observation(&self) -> &Observation {
        &self.observation
    }

    /// Both players' stocks as the engine shows them, before running production is paid for.
    pub fn stocks(&self) -> [u32; 2] {
        self.stocks
    }

    /// Whether this turn can come after `earlier` in one game.
    pub fn follows(&self, earlier: &Self) -> bool {
        self.observation.tick > earlier.observation.tick
            && self.player == earlier.player
            && self.rules == earlier.rules
            && self.ground == earlier.ground
    }

    /// The start of the game of which this is the first turn.
    ///
    /// The engine states neither fog nor a time limit. Fog is assumed unless this turn shows something that
    /// no own unit has in sight, and the limit is the competition's for a map of this size.
    pub fn start(&self) -> Start {
        let mut rules = Rules::clone(&self.rules);
        rules.fog = self.observation.units.iter().all(|unit| self.is_in_sight(unit));
        let side = self.ground.width().max(self.ground.height());
        let limit = TIME_LIMITS.iter().find(|(longest, _)| side <= *longest);
        rules.time_limit = Some(limit.map_or(LARGE_MAP_TIME_LIMIT, |(_, ticks)| *ticks));
        let mut start = Start::new(rules, self.ground.clone(), self.player, 2);
        let shown = if self.pre_game.is_empty() { &self.observation.units[..] } else { &self.pre_game };
        let is_news = |unit: &&Unit| !self.is_own(unit) && self.ground.contains(unit.position.cell());
        start.disclosed = shown.iter().filter(is_news).cloned().collect();
        start
    }

    /// The line that gives the engine these `steps`.
    ///
    /// A step for a busy unit is left out. An idle unit with no step that the engine knows waits for one tick,
    /// since the engine would otherwise make it wait for ten.
    pub fn reply(&self, steps: &[Step]) -> String {
        let actions: BTreeMap<_, _> = steps.iter().map(|step| (step.unit, &step.action)).collect();
        let idle = self.observation.units.iter().filter(|unit| self.is_own(unit) && unit.activity.is_none());
        let orders = idle.map(|unit| {
            let encode = |action: &&Action| reply::encode(action, unit, &self.observation, &self.rules);
            let action = actions.get(&unit.id).and_then(encode).unwrap_or_else(|| reply::wait(1));
            json!({"unitID": unit.id, "unitAction": action})
        });
        orders.collect::<Value>().to_string()
    }

    fn is_own(&self, unit: &Unit) -> bool {
        unit.owner == Some(self.player)
    }

    fn is_in_sight(&self, unit: &Unit) -> bool {
        let sees = |own: &Unit| own.position.distance(unit.position) <= self.rules.kind(own.kind).sight + 1.0;
        self.observation.units.iter().any(|own| self.is_own(own) && sees(own))
    }
}
