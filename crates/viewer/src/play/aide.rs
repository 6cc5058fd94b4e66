//! The AI that leads what a person hands over to it: groups with an intent, and the economy.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::ensure;
use fieldcraft::Point;
use fieldcraft::command::{Decision, Doctrine, General, Instruction, Scope, Topic};
use fieldcraft::game::{Kind, Observation, Order, Player, Rules, Start, Unit, UnitId};
use fieldcraft::harness::replay::Note;
use fieldcraft::tactics::{Group, Orders, Task};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::PERSON;

const FITS: &str = "the aide's own instructions fit any game";

#[derive(Deserialize)]
pub struct Intent {
    task: Task,
    objective: Point,
    axis: Vec<Point>,
    purpose: String,
}

#[derive(Serialize, Deserialize)]
pub struct Aide {
    general: General,
    rules: Arc<Rules>,
    pub runs_economy: bool,
    /// As they were given, since a group whose orders are unchanged goes on undisturbed.
    groups: Vec<Group>,
    groups_taken: u32,
    /// The name of the group that each unit is still in.
    members: BTreeMap<UnitId, String>,
    /// What the general has been told.
    reserved: BTreeSet<UnitId>,
    scope: Scope,
    pub journal: Vec<Note>,
}

impl Aide {
    pub fn new(start: Start) -> anyhow::Result<Self> {
        let rules = Arc::new(start.rules.clone());
        let (groups, members, reserved, scope, journal) = Default::default();
        let general = General::new(start, Doctrine::default())?;
        Ok(Self {
            general,
            rules,
            runs_economy: false,
            groups,
            groups_taken: 0,
            members,
            reserved,
            scope,
            journal,
        })
    }

    pub fn rules(&self) -> Arc<Rules> {
        Arc::clone(&self.rules)
    }

    pub fn is_worker(&self, kind: &Kind) -> bool {
        self.general.is_worker(kind)
    }

    /// Takes the soldiers among `units`, and says which they are.
    pub fn take_group(&mut self, units: &[&Unit], intent: Intent) -> anyhow::Result<Vec<UnitId>> {
        let is_soldier = |kind: &Kind| kind.is_mobile() && !self.is_worker(kind);
        let soldiers = units.iter().filter(|unit| is_soldier(self.rules.kind(unit.kind)) && !unit.absent);
        let soldiers: Vec<UnitId> = soldiers.map(|unit| unit.id).collect();
        ensure!(!soldiers.is_empty(), "Select soldiers to hand over. Workers go with the economy.");
        let name = format!("Group {}", self.groups_taken + 1);
        let mut group = Group::new(&name, soldiers.len() as u32, intent.task, intent.objective);
        (group.axis, group.purpose) = (intent.axis, intent.purpose);
        group.members = soldiers.iter().map(|unit| unit.0).collect();
        let groups = [&self.groups[..], &[group]].concat();
        self.general.give_orders(Orders::new(groups.clone()))?;
        (self.groups, self.groups_taken) = (groups, self.groups_taken + 1);
        self.members.extend(soldiers.iter().map(|&unit| (unit, name.clone())));
        self.give_back(&[]);
        Ok(soldiers)
    }

    pub fn give_back(&mut self, units: &[UnitId]) {
        units.iter().for_each(|unit| drop(self.members.remove(unit)));
        self.groups.retain(|group| self.members.values().any(|name| *name == group.name));
    }

    /// Plays a tick with all that is handed over, apart from what `is_busy` with the person's own orders.
    pub fn orders(&mut self, seen: &Observation, is_busy: impl Fn(UnitId) -> bool) -> Vec<Order> {
        let is_handed = |unit: &Unit| {
            let kind = self.rules.kind(unit.kind);
            let is_civil = !kind.is_mobile() || self.is_worker(kind);
            self.members.contains_key(&unit.id) || self.runs_economy && is_civil && !is_busy(unit.id)
        };
        let own = seen.units.iter().filter(|unit| unit.owner == Some(PERSON));
        let (handed, kept): (Vec<&Unit>, Vec<&Unit>) = own.partition(|unit| is_handed(unit));
        let scope = match (self.runs_economy, self.groups.is_empty()) {
            (true, true) => Scope::Economy,
            (true, false) => Scope::All,
            (false, _) => Scope::Army,
        };
        if scope != std::mem::replace(&mut self.scope, scope) {
            self.general.instruct(Instruction::Run { scope }).expect(FITS);
        }
        let units: Vec<_> =
            kept.iter().map(|unit| unit.id).filter(|&unit| self.reserved.insert(unit)).collect();
        if !units.is_empty() {
            self.general.instruct(Instruction::ReserveUnits { units }).expect(FITS);
        }
        let units: Vec<_> =
            handed.iter().map(|unit| unit.id).filter(|unit| self.reserved.remove(unit)).collect();
        if !units.is_empty() {
            self.general.instruct(Instruction::ReleaseUnits { units }).expect(FITS);
        }
        let mut orders = self.general.decide(seen);
        self.take_journal(seen);
        orders.retain(|order| !self.reserved.contains(&order.unit));
        orders
    }

    /// Keeps the entries about what it leads. A group that has ended its task is the person's again.
    fn take_journal(&mut self, seen: &Observation) {
        let mut free: Vec<UnitId> =
            self.members.keys().copied().filter(|&id| seen.unit(id).is_none()).collect();
        for entry in self.general.take_journal() {
            if matches!(entry.decision, Some(Decision::Succeed | Decision::Fail)) {
                free.extend(&entry.units);
            }
            let is_of_a_group = entry.units.iter().any(|unit| self.members.contains_key(unit));
            if is_of_a_group || self.runs_economy && !matches!(entry.topic, Topic::Orders | Topic::Squad) {
                self.journal.push(entry.into());
            }
        }
        self.give_back(&free);
    }

    /// Each group's orders, with the members that it still has.
    pub fn groups(&self) -> Vec<Value> {
        let standing = |group: &Group| {
            let members = self.members.iter().filter(|(_, name)| **name == group.name);
            let mut fields = json!(group);
            fields["members"] = members.map(|(unit, _)| json!(unit)).collect();
            fields
        };
        self.groups.iter().map(standing).collect()
    }
}
