//! What a script does with its soldiers: defends, scouts, and sends them out in waves.

mod defence;
mod fight;
mod search;
mod siege;
mod wave;

use std::collections::BTreeSet;

use fieldcraft_game::{Aim, Task, Tick, Unit, UnitId};
use serde::{Deserialize, Serialize};

use self::wave::{Fate, Wave};
use super::pick::{is_within, most, nearest};
use super::turn::Turn;

/// How much larger a wave is for each one that was beaten.
const ESCALATION: f64 = 1.5;
/// The size of reinforcements, as a share of a wave.
const REINFORCEMENTS: f64 = 0.3;
/// An army that has not grown for so many horizons will grow no more.
const STALL: f64 = 3.0;
/// The share of the game after which whatever there is goes out.
const LATE: f64 = 0.55;
/// The share of the population cap that counts as all of it.
const FULL: f64 = 0.93;
/// For how many horizons a fast unit looks round at the start.
const FIRST_LOOK: f64 = 3.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Army {
    waves: Vec<Wave>,
    sent: u32,
    beaten: u32,
    /// The most soldiers that have waited at home since the last wave, and since when.
    best_muster: (usize, Tick),
    scout: Option<UnitId>,
    is_defending: bool,
}

/// What the economy needs to know of the war.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// Whether the enemies at the gates are more than the soldiers at home can be sure to beat.
    pub is_pressed: bool,
    pub waves_sent: u32,
}

impl Army {
    pub fn launch(&mut self, units: BTreeSet<UnitId>) {
        if !units.is_empty() {
            self.waves.push(Wave::new(units));
            self.sent += 1;
        }
    }

    pub fn run(&mut self, turn: &mut Turn, needs_scouting: bool) -> Outlook {
        self.run_waves(turn);
        self.run_scout(turn, needs_scouting);
        let defence = defence::defend(turn, self.is_defending);
        self.is_defending = defence.is_fighting;
        if let Some(breach) = defence.breach {
            self.waves.iter_mut().for_each(|wave| wave.consider_recall(breach, turn));
        }
        let fights = |unit: &&Unit| turn.roles.is_soldier[unit.kind.0] || fight::is_healer(turn.kind(unit));
        let reserve: Vec<_> = turn.free_units().into_iter().filter(fights).collect();
        if reserve.len() > self.best_muster.0 {
            self.best_muster = (reserve.len(), turn.seen.tick);
        }
        if !defence.is_pressed && self.is_time_to_attack(&reserve, turn) {
            self.best_muster = (0, turn.seen.tick);
            self.launch_from(&reserve, turn);
        } else {
            let idlers = reserve.into_iter().filter(|unit| turn.kind(unit).gathering.is_none());
            idlers.collect::<Vec<_>>().into_iter().for_each(|unit| stand_guard(unit, turn));
        }
        Outlook { is_pressed: defence.is_pressed, waves_sent: self.sent }
    }

    fn run_waves(&mut self, turn: &mut Turn) {
        let is_desperate = turn.fullness() >= FULL || turn.elapsed() >= LATE || !turn.can_recruit();
        let mut going_on: Vec<Wave> = Vec::new();
        for mut wave in std::mem::take(&mut self.waves) {
            match wave.run(turn, is_desperate) {
                Fate::Beaten => self.beaten += 1,
                Fate::Home => {}
                Fate::Out => match going_on.iter_mut().find(|other| other.can_absorb(&wave, turn)) {
                    Some(other) => other.absorb(wave),
                    None => going_on.push(wave),
                },
            }
        }
        self.waves = going_on;
    }

    fn is_time_to_attack(&self, reserve: &[&Unit], turn: &Turn) -> bool {
        if turn.rules.aim == Aim::Gather || !reserve.iter().any(|unit| turn.roles.is_soldier[unit.kind.0]) {
            return false;
        }
        let growth = (0..self.beaten.min(8)).fold(1.0, |growth, _| growth * ESCALATION);
        let whole = (turn.style.first_wave * growth).min(0.5) * turn.planned_population();
        let is_following = self.waves.iter().any(Wave::is_attacking) || turn.elapsed() >= LATE;
        let wanted = if is_following { whole * REINFORCEMENTS } else { whole };
        let has_stalled = f64::from(turn.seen.tick - self.best_muster.1) > STALL * turn.roles.horizon;
        turn.head_count(reserve.iter().copied()) >= wanted.max(3.0)
            || turn.fullness() >= FULL
            || ((has_stalled || !turn.can_recruit()) && turn.elapsed() >= turn.style.patience)
    }

    /// Sends `reserve` out, but for those without whom the gathering would stop.
    fn launch_from(&mut self, reserve: &[&Unit], turn: &mut Turn) {
        let gathers = |unit: &&Unit| turn.kind(unit).gathering.is_some();
        let civilians =
            turn.own.iter().copied().filter(gathers).filter(|it| !turn.roles.is_soldier[it.kind.0]);
        let lacking = (0.1 * turn.planned_population() - turn.head_count(civilians)).max(0.0) as usize;
        let staying: Vec<_> =
            reserve.iter().copied().filter(gathers).take(lacking.min(reserve.len() / 2)).collect();
        let going: Vec<_> =
            reserve.iter().filter(|unit| !staying.iter().any(|it| it.id == unit.id)).collect();
        going.iter().for_each(|unit| turn.draft(unit));
        self.launch(going.iter().map(|unit| unit.id).collect());
    }

    fn run_scout(&mut self, turn: &mut Turn, needs_scouting: bool) {
        let walking_pace = turn.roles.worker.map_or(f64::MAX, |worker| turn.rules.kind(worker).speed);
        let is_early = f64::from(turn.seen.tick) < FIRST_LOOK * turn.roles.horizon;
        let suits = |unit: &&Unit| needs_scouting || (is_early && turn.kind(unit).speed > 1.3 * walking_pace);
        let is_building =
            |unit: &&Unit| matches!(turn.task(unit), Some(Task::Build { .. } | Task::Repair { .. }));
        let free = turn.free_units().into_iter().filter(|it| turn.rules.fog && suits(it) && !is_building(it));
        let scout =
            most(free, |unit| if Some(unit.id) == self.scout { f64::MAX } else { turn.kind(unit).speed });
        self.scout = scout.map(|unit| unit.id);
        if let Some(scout) = scout {
            search::scout(scout, turn);
        }
    }
}

/// Posts `unit` on the enemy's side of the nearest building of a kind that the player began with.
fn stand_guard(unit: &Unit, turn: &mut Turn) {
    let span = turn.roles.span;
    let halls = turn.buildings().filter(|hall| turn.roles.founders.contains(&hall.kind));
    let post = nearest(halls, unit.position).map_or(unit.position, |hall| {
        let outside = turn.kind(hall).footprint.radius() + span / 2.0;
        turn.atlas.footing(hall.position.towards(turn.atlas.enemy_home(), outside), span)
    });
    if !matches!(turn.task(unit), Some(&Task::Hold { post: old, .. }) if is_within(old, post, 2.0 * span))
        && !matches!(turn.task(unit), Some(Task::Build { .. } | Task::Repair { .. }))
    {
        turn.give(unit, Task::Hold { post, leash: span / 2.0 });
    }
}
