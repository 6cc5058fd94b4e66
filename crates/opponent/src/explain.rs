//! Answers "why?" from a replay's journals: for the whole game, for one tick, or for one unit.

use std::fmt;

use fieldcraft_command::{Detail, StepState, desire_aims};
use fieldcraft_game::{PlayerId, Tick, Unit, UnitId};
use serde::{Deserialize, Serialize};

use crate::replay::{Life, Note, Replay};

/// How many decisions lead up to a tick, and how many of a unit's are told.
const RECENT: usize = 12;
/// How many of the waiting steps of a plan are listed.
const NEXT_STEPS: usize = 6;
/// The topics that tell the story of a game. The others are its bookkeeping.
const STORY: [&str; 4] = ["goal", "plan", "supervisor", "orders"];

/// What to explain. With nothing set, it is the story of the whole game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Question {
    /// What was wanted, planned and lately changed at this tick.
    pub tick: Option<Tick>,
    /// Only the decisions about this unit.
    pub unit: Option<UnitId>,
    /// Only this player's journal.
    pub player: Option<PlayerId>,
    /// Only decisions on this topic.
    pub topic: Option<String>,
    /// Every decision that fits, and not only the main or the latest ones.
    pub all: bool,
}

/// Why a question does not fit a replay.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct QuestionError(String);

/// The answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// The tick up to which it tells.
    pub tick: Tick,
    /// The unit that was asked about.
    pub unit: Option<Subject>,
    /// What each player concerned had in mind.
    pub players: Vec<Account>,
}

/// A unit that was asked about.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// Its id.
    pub id: UnitId,
    /// Its kind's name.
    pub kind: String,
    /// How it stood at the tick; `None` if it was not in the game then.
    pub state: Option<Unit>,
    /// Why it was made: the rise of a desire, if one asked for it, and then the order that began it.
    pub origin: Vec<Note>,
}

/// One player's side of an explanation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Account {
    /// Whose.
    pub player: PlayerId,
    /// Its name.
    pub name: String,
    /// Each desire and its level from 0 to 1, strongest first. Only for a question about a tick.
    pub desires: Vec<(String, f64)>,
    /// The plan in force. Only for a question about a tick.
    pub plan: Option<Plan>,
    /// The decisions that fit the question, oldest first.
    pub decisions: Vec<Note>,
    /// How many earlier ones were left out.
    pub earlier: usize,
}

/// A plan, and how far it had got.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The decision that made it.
    pub made: Note,
    /// Its steps.
    pub steps: Vec<PlanStep>,
    /// Whether its text lists every step, and not only those under way and next.
    #[serde(skip)]
    in_full: bool,
}

/// One step of a [`Plan`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlanStep {
    /// What it does.
    pub label: String,
    /// When it was meant to start.
    pub start: Tick,
    /// When it was meant to end.
    pub end: Tick,
    /// The latest news of it; `None` while it waits.
    pub state: Option<StepState>,
}

/// Answers `question` about `replay`.
pub fn explain(replay: &Replay, question: &Question) -> Result<Explanation, QuestionError> {
    check(replay, question).map_err(QuestionError)?;
    let tick = question.tick.unwrap_or(replay.ticks);
    let life = question.unit.and_then(|id| replay.life(id));
    let mut players = Vec::new();
    for (index, side) in replay.sides.iter().enumerate() {
        let player = PlayerId(index);
        let journal = &side.journal[..side.journal.partition_point(|note| note.tick <= tick)];
        let account = account(player, &side.name, journal, question);
        let is_concerned =
            life.is_none_or(|life| life.identity_at(tick).1 == Some(player) || !account.decisions.is_empty());
        if question.player.map_or(is_concerned, |asked| asked == player) {
            players.push(account);
        }
    }
    let unit = life.map(|life| Subject {
        id: life.id,
        kind: replay.rules.kind(life.identity_at(tick).0).name.clone(),
        state: life.at(tick),
        origin: origin(replay, life),
    });
    Ok(Explanation { tick, unit, players })
}

fn origin(replay: &Replay, life: &Life) -> Vec<Note> {
    let Some((origin, owner)) = replay.origins().remove(&life.id).zip(life.owner) else { return Vec::new() };
    let notes = origin.desire.into_iter().chain([origin.order]);
    notes.map(|index| replay.sides[owner.0].journal[index].clone()).collect()
}

fn check(replay: &Replay, question: &Question) -> Result<(), String> {
    if let Some(tick) = question.tick.filter(|&tick| tick > replay.ticks) {
        return Err(format!("there is no tick {tick}; the game ends at {}", replay.ticks));
    }
    if let Some(player) = question.player.filter(|player| player.0 >= replay.sides.len()) {
        return Err(format!(
            "there is no player {player}; the game has {}, counted from 0",
            replay.sides.len()
        ));
    }
    match question.unit.filter(|&id| replay.life(id).is_none()) {
        Some(id) => Err(format!("the game has no unit {id}")),
        None => Ok(()),
    }
}

fn account(player: PlayerId, name: &str, journal: &[Note], question: &Question) -> Account {
    let is_story = question.tick.is_none() && question.unit.is_none();
    let is_on_topic = |note: &Note| match &question.topic {
        Some(topic) => note.topic.eq_ignore_ascii_case(topic),
        None if question.all => true,
        None if is_story => STORY.contains(&note.topic.as_str()),
        None => note.topic != "desire",
    };
    let fits = |note: &&Note| is_on_topic(note) && question.unit.is_none_or(|id| note.units.contains(&id));
    let fitting: Vec<&Note> = journal.iter().filter(fits).collect();
    let earlier = if is_story || question.all { 0 } else { fitting.len().saturating_sub(RECENT) };
    let overview = if question.tick.is_some() && question.unit.is_none() { journal } else { &[] };
    Account {
        player,
        name: name.into(),
        desires: desires(overview),
        plan: plan(overview, question.all),
        decisions: fitting[earlier..].iter().copied().cloned().collect(),
        earlier,
    }
}

fn detail(note: &Note) -> Option<Detail> {
    note.detail.as_ref()?.parse()
}

fn desires(journal: &[Note]) -> Vec<(String, f64)> {
    let latest = journal.iter().rev().find_map(|note| match detail(note)? {
        Detail::Desires(desires) => Some(desires),
        _ => None,
    });
    let mut desires = latest.unwrap_or_default();
    desires.sort_by(|a, b| b.1.total_cmp(&a.1));
    desires
}

fn plan(journal: &[Note], in_full: bool) -> Option<Plan> {
    let (index, number, steps) =
        journal.iter().enumerate().rev().find_map(|(index, note)| match detail(note)? {
            Detail::Plan { plan, steps, .. } => Some((index, plan, steps)),
            _ => None,
        })?;
    let mut steps: Vec<PlanStep> = steps
        .into_iter()
        .map(|step| PlanStep { label: step.label, start: step.start, end: step.end, state: None })
        .collect();
    for news in journal[index..].iter().filter_map(detail) {
        if let Detail::Step { plan, step, state, .. } = news
            && let Some(step) = steps.get_mut(step).filter(|_| plan == number)
        {
            step.state = Some(state);
        }
    }
    Some(Plan { made: Note { detail: None, ..journal[index].clone() }, steps, in_full })
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.unit {
            None => write!(f, "Up to tick {}", self.tick)?,
            Some(Subject { id, kind, state: None, .. }) => {
                write!(f, "Unit {id} ({kind}) is not in the game at tick {}", self.tick)?
            }
            Some(Subject { id, kind, state: Some(unit), .. }) => {
                let Unit { position, hit_points, .. } = unit;
                write!(
                    f,
                    "Unit {id} ({kind}) is at {position} with {hit_points} hit points at tick {}",
                    self.tick
                )?;
            }
        }
        if let Some(Subject { origin, .. }) = self.unit.as_ref().filter(|unit| !unit.origin.is_empty()) {
            write!(f, "\n\nWhy it was made:")?;
            origin.iter().try_for_each(|note| write!(f, "\n{note}"))?;
        }
        self.players.iter().try_for_each(|account| write!(f, "\n\n{account}"))
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_done = |step: &PlanStep| step.state == Some(StepState::Done);
        let done = self.steps.iter().filter(|step| is_done(step)).count();
        write!(f, "Plan, with {done} of {} steps done:\n{}", self.steps.len(), self.made)?;
        let mut waiting = 0;
        for step @ PlanStep { label, start, end, state } in &self.steps {
            waiting += usize::from(state.is_none());
            if self.in_full || !(is_done(step) || state.is_none() && waiting > NEXT_STEPS) {
                let state = state.map_or("waiting".into(), |state| format!("{state:?}").to_lowercase());
                write!(f, "\n        {state:<10}  {label} (ticks {start} to {end})")?;
            }
        }
        if !self.in_full && waiting > NEXT_STEPS {
            write!(f, "\n        and {} more", waiting - NEXT_STEPS)?;
        }
        Ok(())
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Player {}, {}", self.player, self.name)?;
        if !self.desires.is_empty() {
            let levels: Vec<String> =
                self.desires.iter().map(|(name, level)| format!("{name} {level:.2}")).collect();
            write!(f, "\nWants: {}", levels.join(", "))?;
            let aims: Vec<String> = desire_aims().map(|(name, aim)| format!("{name} is for {aim}")).collect();
            write!(f, "\n  ({})", aims.join(", "))?;
        }
        if let Some(plan) = &self.plan {
            write!(f, "\n{plan}")?;
        }
        match (self.decisions.len(), self.earlier) {
            (0, _) => write!(f, "\nNo such decisions are recorded.")?,
            (_, 0) => write!(f, "\nDecisions:")?,
            (count, earlier) => write!(f, "\nThe last {count} of {} decisions:", count + earlier)?,
        }
        self.decisions.iter().try_for_each(|note| {
            write!(f, "\n{note}")?;
            let ids: Vec<String> = note.units.iter().take(4).map(UnitId::to_string).collect();
            match note.units.len() {
                0 => Ok(()),
                1 => write!(f, " [unit {}]", ids[0]),
                count => {
                    write!(f, " [units {}{}]", ids.join(", "), if count > ids.len() { ", ..." } else { "" })
                }
            }
        })
    }
}
