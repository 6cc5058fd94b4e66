//! Finds steps that a plan gives one time, but that cannot happen together.
//!
//! The rule is PDDL2.1's: neither step may change what the other reads, and both may change one thing only by
//! giving a fact the same value, or by adding to or subtracting from a fluent. Steps that keep to it have the same
//! result in any order.

use std::collections::BTreeMap;

use crate::model::{Expr, Model, Update};
use crate::plan::Plan;
use crate::validate::Invalid;
use crate::world::{Observer, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Fact(u32),
    Fluent(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Set(bool),
    Shift,
    Overwrite,
}

impl Access {
    fn verb(self) -> &'static str {
        if self == Self::Read { "reads" } else { "changes" }
    }
}

/// All that one step reads and changes.
#[derive(Default)]
pub(crate) struct Footprint(Vec<(Subject, Access)>);

impl Observer for Footprint {
    fn reads_fact(&mut self, fact: u32) {
        self.0.push((Subject::Fact(fact), Access::Read));
    }

    fn computes(&mut self, world: &mut World, expr: &Expr) {
        expr.visit_fluents(&mut |fluent| self.0.push((Subject::Fluent(world.fluent(fluent)), Access::Read)));
    }

    fn writes_fact(&mut self, fact: u32, value: bool) {
        self.0.push((Subject::Fact(fact), Access::Set(value)));
    }

    fn updates(&mut self, fluent: u32, update: Update, _: f64) {
        self.0.push((Subject::Fluent(fluent), update.sign().map_or(Access::Overwrite, |_| Access::Shift)));
    }
}

impl Footprint {
    pub fn subjects(&self) -> impl Iterator<Item = Subject> {
        self.0.iter().map(|used| used.0)
    }

    pub fn changed(&self) -> impl Iterator<Item = Subject> {
        self.0.iter().filter(|used| used.1 != Access::Read).map(|used| used.0)
    }
}

/// For each subject, the first member of one time that uses it in each way.
#[derive(Default)]
pub(crate) struct Happening(BTreeMap<Subject, Vec<(Access, usize)>>);

pub(crate) struct Clash {
    /// The earlier member.
    pub other: usize,
    subject: Subject,
    /// By the newcomer, and by the other.
    accesses: [Access; 2],
}

impl Happening {
    /// Adds a member, unless it interferes with another.
    pub fn admit(&mut self, member: usize, footprint: Footprint) -> Option<Clash> {
        for (subject, access) in footprint.0 {
            let users = self.0.entry(subject).or_default();
            let clashes = |earlier: Access| earlier != access || access == Access::Overwrite;
            if let Some(&(earlier, other)) = users.iter().find(|user| user.1 != member && clashes(user.0)) {
                return Some(Clash { other, subject, accesses: [access, earlier] });
            }
            if users.iter().all(|user| user.0 != access) {
                users.push((access, member));
            }
        }
        None
    }
}

impl Clash {
    pub fn describe(&self, world: &World, other: &str) -> String {
        let name = match self.subject {
            Subject::Fact(fact) => world.fact_text(fact),
            Subject::Fluent(fluent) => world.fluent_text(fluent),
        };
        let [own, others] = self.accesses.map(Access::verb);
        format!("it {own} {name}, which {other} {others} at the same time")
    }
}

impl Model {
    /// The first step that interferes with an earlier one of the same time, unless a step before it fails.
    pub(crate) fn interference(&self, plan: &Plan, times: &[Option<f64>]) -> Option<Invalid> {
        let joins_previous = |index: usize| {
            index > 0 && times.get(index).is_some_and(|time| time.is_some() && *time == times[index - 1])
        };
        let last = (0..times.len()).rfind(|&index| joins_previous(index))?;
        let mut world = World::new(self);
        let mut happening = Happening::default();
        for (index, step) in plan.steps[..=last].iter().enumerate() {
            if !joins_previous(index) {
                happening = Happening::default();
            }
            let mut footprint = Footprint::default();
            world.start(step, 0.0, &mut footprint).ok()?;
            if let Some(clash) = happening.admit(index, footprint) {
                let other =
                    format!("step {}, {},", clash.other + 1, self.step_text(&plan.steps[clash.other]));
                let reason = format!("{}: {}", self.step_text(step), clash.describe(&world, &other));
                return Some(Invalid { step: Some(index), reason });
            }
        }
        None
    }
}
