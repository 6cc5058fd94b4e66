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
use super::desk::Desk;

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
    #[serde(default)]
    reserved_stock: Vec<u32>,
    scope: Scope,
    pub journal: Vec<Note>,
}

impl Aide {
    pub fn new(start: Start) -> anyhow::Result<Self> {
        let rules = Arc::new(start.rules.clone());
        let (groups, members, reserved, reserved_stock, scope, journal) = Default::default();
        let general = General::new(start, Doctrine::default())?;
        Ok(Self {
            general,
            rules,
            runs_economy: false,
            groups,
            groups_taken: 0,
            members,
            reserved,
            reserved_stock,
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

    /// Plays a tick with all that is handed over, apart from the units and stock that the orders at `desk` need.
    pub fn orders(&mut self, seen: &Observation, desk: &Desk) -> Vec<Order> {
        let own = seen.units.iter().filter(|unit| unit.owner == Some(PERSON));
        let (handed, mut kept): (Vec<&Unit>, Vec<&Unit>) = own.partition(|unit| self.leads(unit, desk));
        let scope = match (self.runs_economy, self.groups.is_empty()) {
            (true, true) => Scope::Economy,
            (true, false) => Scope::All,
            (false, _) => Scope::Army,
        };
        if scope != std::mem::replace(&mut self.scope, scope) {
            self.general.instruct(Instruction::Run { scope }).expect(FITS);
        }
        let amounts = if self.runs_economy { desk.owed(&self.rules) } else { Vec::new() };
        if amounts != self.reserved_stock {
            self.reserved_stock.clone_from(&amounts);
            self.general.instruct(Instruction::ReserveStock { amounts }).expect(FITS);
        }
        if scope == Scope::Economy {
            // It leaves soldiers alone anyway, and every instruction costs it a new plan.
            kept.retain(|unit| {
                let kind = self.rules.kind(unit.kind);
                !kind.is_mobile() || kind.gathering.is_some() || self.is_worker(kind)
            });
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
        // The general has new work at once for a group that has ended its task.
        orders.retain(|order| seen.unit(order.unit).is_some_and(|unit| self.leads(unit, desk)));
        orders
    }

    fn leads(&self, unit: &Unit, desk: &Desk) -> bool {
        let kind = self.rules.kind(unit.kind);
        let is_civil = !kind.is_mobile() || self.is_worker(kind);
        self.members.contains_key(&unit.id) || self.runs_economy && is_civil && !desk.is_busy(unit.id)
    }

    /// Keeps the entries about what it leads. A group that has ended its task is the person's again.
    fn take_journal(&mut self, seen: &Observation) {
        for entry in self.general.take_journal() {
            let is_of_a_group = entry.units.iter().any(|unit| self.members.contains_key(unit));
            if matches!(entry.decision, Some(Decision::Succeed | Decision::Fail)) {
                self.give_back(&entry.units);
            }
            let is_military = matches!(entry.topic, Topic::Orders | Topic::Squad | Topic::Scouting);
            if is_of_a_group || self.runs_economy && !is_military {
                self.journal.push(entry.into());
            }
        }
        let lost: Vec<UnitId> = self.members.keys().copied().filter(|&id| seen.unit(id).is_none()).collect();
        self.give_back(&lost);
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
