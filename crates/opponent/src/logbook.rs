//! Records a game from what one player is told and decides, so that an engine need do nothing more for a replay.

use fieldcraft_game::{Observation, PlayerId, Start, TeamId};
use serde::{Deserialize, Serialize};

use crate::replay::{Note, Recorder, Replay};

#[derive(Serialize, Deserialize)]
pub(crate) struct Logbook {
    recorder: Recorder,
    player: PlayerId,
}

impl Logbook {
    pub fn new(start: &Start) -> Self {
        let name =
            |seat: usize| if seat == start.player.0 { "fieldcraft".into() } else { format!("player {seat}") };
        let names = (0..start.teams.len()).map(name).collect();
        let mut recorder =
            Recorder::new("own", start.rules.clone(), start.ground.clone(), names, start.teams.clone());
        recorder.record_start(start);
        Self { recorder, player: start.player }
    }

    pub fn enter(&mut self, start: &Start, seen: &Observation, notes: Vec<Note>) {
        let mut stocks = vec![Vec::new(); self.player.0];
        stocks.push(seen.stock.clone());
        self.recorder.record(seen.tick, &seen.units, &stocks);
        self.recorder.record_ground(&seen.revealed);
        if start.rules.fog {
            self.recorder.record_view(self.player, seen);
        }
        self.recorder.record_journal(self.player, notes);
    }

    pub fn replay(&self, winner: Option<TeamId>) -> Replay {
        self.recorder.clone().finish(winner, Vec::new())
    }
}
