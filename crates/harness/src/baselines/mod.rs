//! Scripted opponents to measure the AI against. They play any rules, as a competent person would script them.
//!
//! [`Roles`] says what each kind is good for and the [`Atlas`] remembers the map. At each [`Turn`] the [`Army`] takes
//! the units that it needs, and the [`Economy`] spends the stock and sets the rest to work. They share no code with
//! the AI, and look no further ahead than their next purchase.

mod army;
mod atlas;
mod economy;
mod pick;
mod roles;
mod stored;
mod style;
mod turn;

use std::collections::BTreeMap;

use fieldcraft_game::{KindId, Observation, Order, Player, Rules, Start, Status, Tick, UpgradeId};
use serde::{Deserialize, Serialize};

use self::army::Army;
use self::atlas::Atlas;
use self::economy::Economy;
use self::roles::Roles;
pub use self::style::Baseline;
use self::turn::{Tasks, Turn};

impl Baseline {
    /// This baseline as the player of one game.
    pub fn player(self, start: &Start) -> BaselinePlayer {
        let script = Script { atlas: Atlas::new(start), ..Script::default() };
        BaselinePlayer { style: self, start: start.clone(), tasks: BTreeMap::new(), script, derived: None }
    }
}

/// A [`Baseline`] in the middle of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "stored::Stored")]
pub struct BaselinePlayer {
    style: Baseline,
    /// With the ground kept up to date.
    start: Start,
    tasks: Tasks,
    script: Script,
    #[serde(skip)]
    derived: Option<Derived>,
}

/// All that the script remembers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Script {
    /// The kinds that it began with.
    founders: Vec<KindId>,
    next_turn: Tick,
    atlas: Atlas,
    economy: Economy,
    army: Army,
}

/// What follows from the rules, and so need not be saved.
#[derive(Clone, Debug)]
struct Derived {
    roles: Roles,
    /// With `upgrades` applied.
    rules: Rules,
    upgrades: Vec<UpgradeId>,
}

impl Player for BaselinePlayer {
    fn decide(&mut self, seen: &Observation) -> Vec<Order> {
        let Some(style) = self.style.style() else { return Vec::new() };
        let Self { start, tasks, script, derived, .. } = self;
        script.atlas.take_news(start, seen);
        if script.founders.is_empty() {
            let own = seen.units.iter().filter(|unit| unit.owner == Some(start.player));
            script.founders = own.map(|unit| unit.kind).collect();
            script.founders.sort();
            script.founders.dedup();
            if script.founders.is_empty() {
                return Vec::new();
            }
        }
        let Derived { roles, rules, upgrades } = derived.get_or_insert_with(|| Derived {
            roles: Roles::new(&start.rules, &script.founders),
            rules: start.rules.clone(),
            upgrades: Vec::new(),
        });
        script.take_reports(tasks, roles, seen);
        if seen.tick < script.next_turn {
            return Vec::new();
        }
        script.next_turn =
            seen.tick + if style.steps_back { roles.beat.min(roles.reload) } else { roles.beat };
        if *upgrades != seen.upgrades {
            (*rules, *upgrades) = (start.rules.upgraded(&seen.upgrades), seen.upgrades.clone());
        }
        tasks.retain(|&id, _| seen.unit(id).is_some_and(|unit| unit.owner == Some(start.player)));
        script.atlas.look(start, rules, roles, seen);
        let mut turn = Turn::new(&style, start, rules, roles, &script.atlas, seen, tasks);
        let outlook = script.army.run(&mut turn, script.economy.needs_scouting());
        script.economy.run(&mut turn, outlook);
        turn.into_orders()
    }
}

impl Script {
    fn take_reports(&mut self, tasks: &mut Tasks, roles: &Roles, seen: &Observation) {
        for report in &seen.reports {
            match report.status {
                Status::Running => {}
                Status::Paid => drop(tasks.entry(report.unit).and_modify(|(_, paid)| *paid = true)),
                Status::Failed(failure) => {
                    if let Some((task, _)) = tasks.remove(&report.unit) {
                        let until = seen.tick + roles.horizon as Tick;
                        self.atlas.note_failure(&task, failure, seen.tick, until);
                        self.economy.note_failure(&task, failure, until);
                    }
                }
                _ => drop(tasks.remove(&report.unit)),
            }
        }
    }
}
