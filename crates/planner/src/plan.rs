//! A sequence of ground actions, with or without times.

use serde::{Deserialize, Serialize};

use crate::model::{ActionId, Model, ObjectId};

/// One action with an object for each of its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Step {
    /// What is done.
    pub action: ActionId,
    /// In the order of the action's parameters.
    pub arguments: Vec<ObjectId>,
}

/// When a step starts and how long it lasts. Two are equal when their numbers have the same bits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timing {
    /// Counted from 0.
    pub start: f64,
    /// 0 for an action that is not durative.
    pub duration: f64,
}

impl PartialEq for Timing {
    fn eq(&self, other: &Self) -> bool {
        [self.start, self.duration].map(f64::to_bits) == [other.start, other.duration].map(f64::to_bits)
    }
}

impl Eq for Timing {}

/// Steps to be taken one after another or, with durative actions, each at its time. Its ids belong to one [`Model`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// First to last.
    pub steps: Vec<Step>,
    /// One for each step where the model [is temporal](Model::is_temporal), and otherwise none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<Timing>,
}

impl From<Vec<Step>> for Plan {
    fn from(steps: Vec<Step>) -> Self {
        Self { steps, times: Vec::new() }
    }
}

impl Model {
    /// The step as `(action argument ...)`.
    pub fn step_text(&self, step: &Step) -> String {
        let arguments = step.arguments.iter().flat_map(|&object| [" ", self.object_name(object)]);
        ["(", self.action_name(step.action)].into_iter().chain(arguments).chain([")"]).collect()
    }

    /// The plan as the planning competitions write it: one step a line, as `START: (action argument ...) [DURATION]`
    /// where it has times.
    pub fn plan_text(&self, plan: &Plan) -> String {
        let line = |(index, step): (usize, &Step)| match (self.step_text(step), plan.times.get(index)) {
            (text, None) => text + "\n",
            (text, Some(timing)) if self.is_durative(step.action) => {
                format!("{}: {text} [{}]\n", time_text(timing.start), time_text(timing.duration))
            }
            (text, Some(timing)) => format!("{}: {text}\n", time_text(timing.start)),
        };
        plan.steps.iter().enumerate().map(line).collect()
    }
}

/// With three decimals, or as many more as it takes to read the same number back.
fn time_text(time: f64) -> String {
    let short = format!("{time:.3}");
    if short.parse() == Ok(time) { short } else { time.to_string() }
}
