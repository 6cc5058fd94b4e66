//! Turns a game's states into a replay as it is played.

use std::collections::BTreeMap;

use fieldcraft_game::{Action, Ground, Observation, PlayerId, Rules, Start, TeamId, Tick, Unit, UnitId};
use fieldcraft_raster::{Grid, Point};
use serde::{Deserialize, Serialize};

use super::track::Leeway;
use super::{Life, Note, Replay, Side, player_bit};

/// Records one game. Ticks must come in order. Whatever names a player that the game lacks is ignored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorder {
    replay: Replay,
    lives: BTreeMap<UnitId, (Life, Leeway)>,
    /// The units in the latest state, sorted.
    present: Vec<UnitId>,
}

impl Recorder {
    /// A recorder for a game of `engine` on `ground`, with each player's name and team.
    pub fn new(
        engine: &str,
        rules: Rules,
        ground: Grid<Ground>,
        players: Vec<String>,
        teams: Vec<TeamId>,
    ) -> Self {
        let sides = players
            .into_iter()
            .zip(teams)
            .map(|(name, team)| Side { name, team, ..Side::default() })
            .collect();
        let replay = Replay {
            engine: engine.into(),
            rules,
            ground,
            sides,
            ticks: 0,
            winner: None,
            units: Vec::new(),
            shots: Vec::new(),
        };
        Self { replay, lives: BTreeMap::new(), present: Vec::new() }
    }

    /// Records all that is known of the state at `tick`, with each player's stock.
    pub fn record<'a>(&mut self, tick: Tick, units: impl IntoIterator<Item = &'a Unit>, stocks: &[Vec<u32>]) {
        self.replay.ticks = tick;
        for (side, stock) in self.replay.sides.iter_mut().zip(stocks) {
            side.stock.set(tick, stock.clone());
        }
        let before = std::mem::take(&mut self.present);
        for unit in units {
            self.record_unit(tick, unit);
        }
        self.present.sort_unstable();
        for gone in before.iter().filter(|id| self.present.binary_search(id).is_err()) {
            if let Some((life, _)) = self.lives.get_mut(gone) {
                life.exists.set(tick, false);
            }
        }
    }

    fn record_unit(&mut self, tick: Tick, unit: &Unit) {
        self.present.push(unit.id);
        let (life, leeway) = self.lives.entry(unit.id).or_default();
        (life.id, life.kind, life.owner) = (unit.id, unit.kind, unit.owner);
        life.exists.set(tick, true);
        life.path.extend(tick, unit.position, leeway);
        life.hit_points.set(tick, unit.hit_points);
        life.amount.set(tick, unit.amount);
        life.mode.set(tick, unit.mode);
        life.unfinished.set(tick, unit.unfinished);
        life.absent.set(tick, unit.absent);
        life.activity.set(
            tick,
            unit.activity.clone().filter(|activity| !matches!(activity.action, Action::Move { .. })),
        );
        life.seen_by.set(tick, 0);
    }

    /// Records the ground that a player knows before its first view.
    pub fn record_start(&mut self, start: &Start) {
        if let Some(side) = self.replay.sides.get_mut(start.player.0) {
            let has_unknown = start.ground.values().contains(&Ground::Unknown);
            side.explored =
                has_unknown.then(|| start.ground.map(|&ground| (ground != Ground::Unknown).then_some(0)));
        }
    }

    /// Records what `player` sees of the state just recorded. A game without fog need not call this.
    pub fn record_view(&mut self, player: PlayerId, seen: &Observation) {
        let Some(side) = self.replay.sides.get_mut(player.0) else { return };
        side.fogged = true;
        for (cell, _) in &seen.revealed {
            if let Some(first_seen) = side.explored.as_mut().and_then(|explored| explored.get_mut(*cell)) {
                first_seen.get_or_insert(seen.tick);
            }
        }
        for unit in &seen.units {
            if let Some((life, _)) = self.lives.get_mut(&unit.id) {
                life.seen_by.set(seen.tick, life.seen_by.at(seen.tick) | player_bit(player));
            }
        }
    }

    /// Records a shot that landed at `at` in the step to `tick`.
    pub fn record_shot(&mut self, tick: Tick, shooter: UnitId, at: Point) {
        let eighths = |value: f64| (value * 8.0).round() / 8.0;
        self.replay.shots.push((tick, shooter, Point::new(eighths(at.x), eighths(at.y))));
    }

    /// Adds to the journal of `player`.
    pub fn record_journal(&mut self, player: PlayerId, notes: Vec<Note>) {
        if let Some(side) = self.replay.sides.get_mut(player.0) {
            side.journal.extend(notes);
        }
    }

    /// The replay, with the winning team and each player's score.
    pub fn finish(self, winner: Option<TeamId>, scores: Vec<u64>) -> Replay {
        let mut replay =
            Replay { winner, units: self.lives.into_values().map(|(life, _)| life).collect(), ..self.replay };
        replay.sides.iter_mut().zip(scores).for_each(|(side, score)| side.score = score);
        replay
    }
}
