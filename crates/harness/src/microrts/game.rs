//! One game: a player, its recorder, and what its replies cost.

use std::fmt;
use std::time::Duration;

use fieldcraft_drive::{CellDriver, Driver};
use fieldcraft_game::{Action, Activity, Observation, PlayerId, Start, TeamId, Tick};
use fieldcraft_microrts::Turn;

use crate::players::{Pilot, PlayerSpec, SpecError};
use crate::replay::{Recorder, Replay};

/// The protocol does not name the other player.
const OPPONENT: &str = "opponent";

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The other player has no unit left.
    WonBy(PlayerId),
    /// The time ran out, or both sides fell together.
    Draw,
    /// The engine never gave a result.
    BrokenOff,
}

/// One game, as our side saw it. Prints as: `won as player 0 at tick 1210 (CPU per reply: mean 0.31 ms, longest 4.2 ms)`
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GameReport {
    /// The side that we played.
    pub player: PlayerId,
    /// How it ended.
    pub ending: Ending,
    /// The last tick for which the engine asked for orders.
    pub ticks: Tick,
    /// The mean CPU time from a state's line to the reply. Unlike wall time, it does not count other programs' turns.
    pub mean_reply: Duration,
    /// The longest such time.
    pub longest_reply: Duration,
    /// Every state that the engine showed, with the journal, if the server is recording.
    pub replay: Option<Replay>,
}

impl GameReport {
    /// `won`, `lost`, `drew` or `broke off`.
    pub fn verdict(&self) -> &'static str {
        match self.ending {
            Ending::WonBy(winner) if winner == self.player => "won",
            Ending::WonBy(_) => "lost",
            Ending::Draw => "drew",
            Ending::BrokenOff => "broke off",
        }
    }
}

impl fmt::Display for GameReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, longest] = [self.mean_reply, self.longest_reply].map(|time| time.as_secs_f64() * 1e3);
        write!(f, "{} as player {} at tick {} ", self.verdict(), self.player, self.ticks)?;
        write!(f, "(CPU per reply: mean {mean:.2} ms, longest {longest:.1} ms)")
    }
}

pub(super) struct Game {
    player: PlayerId,
    pilot: Pilot<CellDriver>,
    recorder: Option<Recorder>,
    last_turn: Option<Turn>,
    replies: u32,
    total_time: Duration,
    longest_reply: Duration,
}

impl Game {
    pub fn new(first_turn: &Turn, spec: &PlayerSpec, records: bool) -> Result<Self, SpecError> {
        let mut start = first_turn.start();
        let driver = CellDriver::new(&start);
        start.skills = driver.skills();
        Ok(Self {
            player: start.player,
            pilot: Pilot::new(spec.brain(&start)?, driver),
            recorder: records.then(|| recorder(start, spec.name())),
            last_turn: None,
            replies: 0,
            total_time: Duration::ZERO,
            longest_reply: Duration::ZERO,
        })
    }

    pub fn goes_on_with(&self, turn: &Turn) -> bool {
        self.last_turn.as_ref().is_none_or(|last| turn.follows(last))
    }

    /// The line that answers `turn`.
    pub fn play(&mut self, turn: Turn) -> String {
        let mut seen = turn.observation().clone();
        let reply = turn.reply(&self.pilot.steps(&mut seen));
        let notes = self.pilot.brain_mut().take_journal();
        if let Some(recorder) = &mut self.recorder {
            recorder.record(seen.tick, &seen.units, &turn.stocks().map(|stock| vec![stock]));
            recorder.record_journal(self.player, notes);
            if let Some(last) = &self.last_turn {
                record_shots(recorder, last.observation(), seen.tick);
            }
        }
        self.last_turn = Some(turn);
        reply
    }

    pub fn note_reply_time(&mut self, time: Duration) {
        self.replies += 1;
        self.total_time += time;
        self.longest_reply = self.longest_reply.max(time);
    }

    pub fn finish(self, ending: Ending) -> GameReport {
        let winner = if let Ending::WonBy(winner) = ending { Some(TeamId(winner.0)) } else { None };
        GameReport {
            player: self.player,
            ending,
            ticks: self.last_turn.map_or(0, |turn| turn.observation().tick),
            mean_reply: self.total_time / self.replies.max(1),
            longest_reply: self.longest_reply,
            replay: self.recorder.map(|recorder| recorder.finish(winner, Vec::new())),
        }
    }
}

fn recorder(start: Start, name: &str) -> Recorder {
    let name_of = |side| if PlayerId(side) == start.player { name } else { OPPONENT }.to_owned();
    let names = (0..start.teams.len()).map(name_of).collect();
    Recorder::new("microrts", start.rules, start.ground, names, start.teams)
}

/// Records the attacks that were running `before` and have landed by `now`.
fn record_shots(recorder: &mut Recorder, before: &Observation, now: Tick) {
    for unit in &before.units {
        if let Some(Activity { action: Action::AttackGround { at }, ends: Some(ends), .. }) = unit.activity
            && ends <= now
        {
            recorder.record_shot(now, unit.id, at);
        }
    }
}
