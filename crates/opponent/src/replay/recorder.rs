//! Turns a game's states into a replay as it is played.

use std::collections::BTreeMap;

use fieldcraft_game::{
    Action, Ground, Observation, Overview, PlayerId, Rules, Start, TeamId, Tick, Unit, UnitId,
};
use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use super::track::Leeway;
use super::{Life, Note, Replay, Side, player_bit};

/// Records one game. Whatever goes back in time, or names a kind or a player that the game lacks, is ignored.
///
/// A unit that has not changed since the last state costs one comparison and no memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorder {
    replay: Replay,
    lives: BTreeMap<UnitId, (Life, Leeway)>,
    /// The units in the latest state, sorted.
    present: Vec<UnitId>,
    /// Each of those as it last stood. What is missing here is only recorded again.
    #[serde(skip)]
    latest: BTreeMap<UnitId, Unit>,
    /// The units in each player's latest view, sorted. What is missing here is read from the lives.
    #[serde(skip)]
    in_sight: BTreeMap<PlayerId, Vec<UnitId>>,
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
        let (lives, present, latest, in_sight) = Default::default();
        Self { replay, lives, present, latest, in_sight }
    }

    /// Records one tick of an [`Engine`](fieldcraft_game::Engine): its state, shots and views.
    pub fn record_overview(&mut self, overview: &Overview) {
        self.record(overview.tick, overview.units.iter().copied(), &overview.stocks);
        overview.shots.iter().for_each(|&(shooter, at)| self.record_shot(overview.tick, shooter, at));
        overview.views.iter().for_each(|(player, seen)| self.record_view(*player, seen));
    }

    /// Records all that is known of the state at `tick`, with each player's stock.
    pub fn record<'a>(&mut self, tick: Tick, units: impl IntoIterator<Item = &'a Unit>, stocks: &[Vec<u32>]) {
        let previous = self.replay.ticks;
        if tick < previous {
            return;
        }
        self.replay.ticks = tick;
        for (side, stock) in self.replay.sides.iter_mut().zip(stocks) {
            side.stock.set(tick, stock.clone());
        }
        let mut units: Vec<&Unit> =
            units.into_iter().filter(|unit| self.replay.can_hold(unit.kind, unit.owner)).collect();
        units.sort_by_key(|unit| unit.id);
        units.dedup_by_key(|unit| unit.id);
        let present: Vec<UnitId> = units.iter().map(|unit| unit.id).collect();
        for gone in missing_from(&present, &self.present) {
            self.latest.remove(&gone);
            if let Some((life, _)) = self.lives.get_mut(&gone) {
                life.exists.set(tick, false);
            }
        }
        self.present = present;
        let mut latest = self.latest.values().peekable();
        units.retain(|&unit| latest.next_if(|last| last.id == unit.id) != Some(unit));
        units.into_iter().for_each(|unit| self.record_unit(previous, tick, unit));
    }

    fn record_unit(&mut self, previous: Tick, tick: Tick, unit: &Unit) {
        self.latest.insert(unit.id, unit.clone());
        let born = || {
            (Life { id: unit.id, kind: unit.kind, owner: unit.owner, ..Life::default() }, Leeway::default())
        };
        let (life, leeway) = self.lives.entry(unit.id).or_insert_with(born);
        life.becomes.set(tick, Some((unit.kind, unit.owner)).filter(|&now| now != (life.kind, life.owner)));
        life.exists.set(tick, true);
        life.path.extend(previous, tick, unit.position, leeway);
        life.hit_points.set(tick, unit.hit_points);
        life.amount.set(tick, unit.amount);
        life.mode.set(tick, unit.mode);
        life.unfinished.set(tick, unit.unfinished);
        life.absent.set(tick, unit.absent);
        life.activity.set(
            tick,
            unit.activity.clone().filter(|activity| !matches!(activity.action, Action::Move { .. })),
        );
    }

    /// Records the ground that a player knows before its first view.
    pub fn record_start(&mut self, start: &Start) {
        if let Some(side) = self.replay.sides.get_mut(start.player.0) {
            let has_unknown = start.ground.values().contains(&Ground::Unknown);
            side.explored =
                has_unknown.then(|| start.ground.map(|&ground| (ground != Ground::Unknown).then_some(0)));
        }
    }

    /// Fills in cells of the map that were unknown when the recording began.
    pub fn record_ground(&mut self, revealed: &[(Cell, Ground)]) {
        for &(cell, ground) in revealed {
            self.replay
                .ground
                .get_mut(cell)
                .into_iter()
                .filter(|known| **known == Ground::Unknown)
                .for_each(|known| *known = ground);
        }
    }

    /// Records what `player` sees of the state just recorded. A game without fog need not call this.
    pub fn record_view(&mut self, player: PlayerId, seen: &Observation) {
        let Some(side) = self.replay.sides.get_mut(player.0) else { return };
        side.fogged = true;
        let tick = self.replay.ticks;
        for (cell, _) in &seen.revealed {
            if let Some(first_seen) = side.explored.as_mut().and_then(|explored| explored.get_mut(*cell)) {
                first_seen.get_or_insert(tick);
            }
        }
        let mut now: Vec<UnitId> = seen.units.iter().map(|unit| unit.id).collect();
        now.sort_unstable();
        let before = self.in_sight.remove(&player).unwrap_or_else(|| {
            self.lives
                .iter()
                .filter(|(_, (life, _))| life.is_seen_by(player, tick))
                .map(|(&id, _)| id)
                .collect()
        });
        let (bit, mut unrecorded) = (player_bit(player), Vec::new());
        let lost = missing_from(&now, &before).map(|id| (id, 0));
        for (id, sight) in lost.chain(missing_from(&before, &now).map(|id| (id, bit))) {
            match self.lives.get_mut(&id) {
                Some((life, _)) => life.seen_by.set(tick, life.seen_by.at(tick) & !bit | sight),
                None => unrecorded.push(id),
            }
        }
        self.in_sight.insert(player, missing_from(&unrecorded, &now).collect());
    }

    /// Records a shot that landed at `at` in the step to `tick`.
    pub fn record_shot(&mut self, tick: Tick, shooter: UnitId, at: Point) {
        let eighths = |value: f64| (value * 8.0).round() / 8.0;
        let at = Point::new(eighths(at.x), eighths(at.y));
        if (at.x + at.y).is_finite() {
            let place = self.replay.shots.partition_point(|shot| shot.0 <= tick);
            self.replay.shots.insert(place, (tick, shooter, at));
        }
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
        replay.sides.iter_mut().for_each(|side| side.journal.sort_by_key(|note| note.tick));
        replay
    }
}

/// Those of `ids` that `others` lacks. Both are sorted.
fn missing_from<'a>(others: &'a [UnitId], ids: &'a [UnitId]) -> impl Iterator<Item = UnitId> + 'a {
    let mut others = others.iter().peekable();
    ids.iter().copied().filter(move |id| {
        while others.next_if(|other| *other < id).is_some() {}
        others.peek() != Some(&id)
    })
}
