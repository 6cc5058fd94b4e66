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
enum Subject {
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
struct Footprint(Vec<(Subject, Access)>);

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

impl Model {
    /// The first step that interferes with an earlier one of the same time, unless a step before it fails.
    pub(crate) fn interference(&self, plan: &Plan, times: &[Option<f64>]) -> Option<Invalid> {
        let joins_previous = |index: usize| {
            index > 0 && times.get(index).is_some_and(|time| time.is_some() && *time == times[index - 1])
        };
        let last = (0..times.len()).rfind(|&index| joins_previous(index))?;
        let mut world = World::new(self);
        // For each subject, the first step of this time that uses it in each way.
        let mut users: BTreeMap<Subject, Vec<(Access, usize)>> = BTreeMap::new();
        for (index, step) in plan.steps[..=last].iter().enumerate() {
            if !joins_previous(index) {
                users.clear();
            }
            let mut footprint = Footprint::default();
            world.take(step, &mut footprint).ok()?;
            world.read_every_condition(step, &mut footprint);
            for (subject, access) in footprint.0 {
                let users = users.entry(subject).or_default();
                let clashes = |earlier: Access| earlier != access || access == Access::Overwrite;
                if let Some(&(earlier, other)) = users.iter().find(|user| user.1 != index && clashes(user.0))
                {
                    let name = match subject {
                        Subject::Fact(fact) => world.fact_text(fact),
                        Subject::Fluent(fluent) => world.fluent_text(fluent),
                    };
                    let reason = format!(
                        "{}: it {} {name}, which step {}, {}, {} at the same time",
                        self.step_text(step),
                        access.verb(),
                        other + 1,
                        self.step_text(&plan.steps[other]),
                        earlier.verb(),
                    );
                    return Some(Invalid { step: Some(index), reason });
                }
                if users.iter().all(|user| user.0 != access) {
                    users.push((access, index));
                }
            }
        }
        None
    }
}
