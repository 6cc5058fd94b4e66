//! Tells a game in a few sentences: the start, the plan, the worst setback, the attack and the end.

use std::collections::BTreeMap;

use fieldcraft::command::{Detail, Purpose};
use fieldcraft::game::{KindId, PlayerId, Tick};
use fieldcraft::harness::matches::MatchResult;
use fieldcraft::harness::replay::{Life, Note, Replay};

use super::{OURS, THEIRS};

const USUAL_TICKS_PER_SECOND: f64 = 8.0;
/// The setback is the minute that cost most, and no list names more kinds than this.
const SETBACK_SECONDS: f64 = 60.0;
const MOST_LISTED: usize = 3;
/// What counts as an answer to losses, the most telling first.
const ANSWERS: [&str; 8] =
    ["withdraw", "fall_back", "evacuate", "militia", "defend", "reroute", "halt", "reinforce"];

pub struct Story<'a> {
    pub replay: &'a Replay,
    pub result: &'a MatchResult,
}

impl Story<'_> {
    /// `ground` says where the game is played.
    pub fn tell(&self, ground: &str) -> Vec<String> {
        let mut middle: Vec<(Tick, String)> =
            [self.plan(), self.attack(), self.setback()].into_iter().flatten().collect();
        middle.sort_by_key(|&(tick, _)| tick);
        let middle = middle.into_iter().map(|(_, words)| words);
        [self.start(ground)].into_iter().chain(middle).chain([self.end()]).collect()
    }

    fn start(&self, ground: &str) -> String {
        let first = self.replay.units.iter().filter(|life| life.owner == Some(OURS) && life.exists.at(0));
        format!(
            "fieldcraft plays {} on {ground}. Each starts with {}, and must destroy all that trains the other's units.",
            self.replay.sides[THEIRS.0].name,
            self.listed(first, usize::MAX)
        )
    }

    fn plan(&self) -> Option<(Tick, String)> {
        let (note, steps) = self.journal().find_map(|note| match note.detail.as_ref()?.parse()? {
            Detail::Plan { steps, .. } => Some((note, steps)),
            _ => None,
        })?;
        let (mut goals, mut buildings) = (Vec::new(), Vec::new());
        for step in &steps {
            let goal = step
                .goal
                .split_once(" × ")
                .and_then(|(count, name)| Some(counted(count.parse().ok()?, name)));
            goals.extend(goal.filter(|goal| step.purpose == Purpose::Goal && !goals.contains(goal)));
            let building = step.label.strip_prefix("build ").map(|name| counted(2, name)[2..].to_owned());
            buildings.extend(building.filter(|name| !buildings.contains(name)));
        }
        buildings.truncate(MOST_LISTED);
        let means = if buildings.is_empty() {
            String::new()
        } else {
            format!(" To get there it orders {}.", joined(buildings))
        };
        let end = self.clock(steps.iter().map(|step| step.end).max()?);
        Some((note.tick, format!("The plan, at tick {}: {} by {end}.{means}", note.tick, joined(goals))))
    }

    /// The first attack of at least half the size of the largest.
    fn attack(&self) -> Option<(Tick, String)> {
        let attacks = || self.journal().filter(|note| note.decision.as_deref() == Some("attack"));
        let largest = attacks().map(|note| note.units.len()).max()?;
        let note = attacks().find(|note| 2 * note.units.len() >= largest)?;
        let army = self.listed(note.units.iter().filter_map(|&id| self.replay.life(id)), MOST_LISTED);
        let target =
            self.target_of(note).map_or(String::new(), |name| format!(" against the enemy's {name}"));
        Some((
            note.tick,
            format!("The attack, {}: it sends {army}{target}, because {}.", self.when(note.tick), note.why),
        ))
    }

    /// The kind of what the enemy has at the place that `note` names.
    fn target_of(&self, note: &Note) -> Option<String> {
        let mut units = self.replay.units.iter().filter_map(|life| life.at(note.tick));
        let at = note.at?;
        let target = units.find(|unit| unit.owner == Some(THEIRS) && unit.position.distance(at) < 1.0)?;
        Some(self.replay.rules.kind(target.kind).name.replace('_', " "))
    }

    fn setback(&self) -> Option<(Tick, String)> {
        let (ours, span) = (self.losses(OURS), (SETBACK_SECONDS * self.pace()) as Tick);
        let theirs = self.losses(THEIRS);
        let within = |losses: &[(Tick, &'_ Life)], from: Tick| -> Vec<usize> {
            (0..losses.len()).filter(|&index| (from..from + span).contains(&losses[index].0)).collect()
        };
        let cost = |losses: &[(Tick, &Life)], from: Tick| -> i64 {
            let prices = within(losses, from)
                .into_iter()
                .flat_map(|it| &self.replay.rules.kind(losses[it].1.kind).cost);
            prices.map(|&amount| i64::from(amount)).sum()
        };
        // Losses that bought little count for more.
        let from = ours
            .iter()
            .map(|&(tick, _)| tick)
            .max_by_key(|&tick| 2 * cost(&ours, tick) - cost(&theirs, tick))?;
        let lost = self.listed(within(&ours, from).into_iter().map(|index| ours[index].1), MOST_LISTED);
        let answer = ANSWERS.iter().find_map(|&sort| {
            let mut notes = self.journal().filter(|note| (from..from + 2 * span).contains(&note.tick));
            notes.find(|note| note.decision.as_deref() == Some(sort) && note.units.len() > 1)
        });
        let answer = answer.map_or(String::new(), |note| {
            let (first, rest) = note.what.split_at(note.what.ceil_char_boundary(1));
            format!(" It {}{rest}, because {}.", first.to_lowercase(), note.why)
        });
        Some((from, format!("The setback, {}: it loses {lost} in a minute.{answer}", self.when(from))))
    }

    fn end(&self) -> String {
        let how = if self.result.conquest { "by conquest" } else { "on score, as time runs out" };
        let verdict = self.result.winner.map(|team| format!("{} wins {how}", self.result.players[team.0]));
        format!(
            "The end, {}: {}. fieldcraft has lost {} units and buildings, and {} {}.",
            self.when(self.result.ticks),
            verdict.unwrap_or("it is a draw".into()),
            self.losses(OURS).len(),
            self.result.players[THEIRS.0],
            self.losses(THEIRS).len()
        )
    }

    fn journal(&self) -> impl Iterator<Item = &Note> {
        self.replay.sides[OURS.0].journal.iter()
    }

    /// What `player` lost, and when. A field that is spent is no loss.
    fn losses(&self, player: PlayerId) -> Vec<(Tick, &Life)> {
        let lives =
            self.replay.units.iter().filter(|life| self.replay.rules.kind(life.kind).deposit.is_none());
        let ends = lives
            .filter_map(|life| life.exists.changes().last().filter(|end| !end.1).map(|end| (end.0, life)));
        ends.filter(|&(tick, life)| life.identity_at(tick).1 == Some(player)).collect()
    }

    /// The `most` commonest kinds among `lives`, each with its count.
    fn listed<'a>(&self, lives: impl Iterator<Item = &'a Life>, most: usize) -> String {
        let mut counts: BTreeMap<KindId, usize> = BTreeMap::new();
        lives.for_each(|life| *counts.entry(life.kind).or_default() += 1);
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let others: usize = counts.iter().skip(most).map(|&(_, count)| count).sum();
        let named =
            counts.iter().take(most).map(|&(kind, count)| counted(count, &self.replay.rules.kind(kind).name));
        joined(named.chain((others > 0).then(|| counted(others, "other"))).collect())
    }

    fn pace(&self) -> f64 {
        self.replay.rules.ticks_per_second.unwrap_or(USUAL_TICKS_PER_SECOND)
    }

    fn clock(&self, tick: Tick) -> String {
        let seconds = (f64::from(tick) / self.pace()) as u32;
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }

    fn when(&self, tick: Tick) -> String {
        format!("at {} (tick {tick})", self.clock(tick))
    }
}

fn counted(count: usize, name: &str) -> String {
    let name = name.replace('_', " ");
    let plural = match (name.strip_suffix("man"), name.strip_suffix('y')) {
        _ if count == 1 || name.ends_with('s') => name.clone(),
        (Some(stem), _) => format!("{stem}men"),
        (_, Some(stem)) => format!("{stem}ies"),
        _ => format!("{name}s"),
    };
    format!("{count} {plural}")
}

fn joined(mut parts: Vec<String>) -> String {
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}
