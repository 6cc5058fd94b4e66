//! A sequence of ground actions.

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

/// Steps to be taken one after another. Its ids belong to one [`Model`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// First to last.
    pub steps: Vec<Step>,
}

impl Model {
    /// The step as `(action argument ...)`.
    pub fn step_text(&self, step: &Step) -> String {
        let arguments = step.arguments.iter().flat_map(|&object| [" ", self.object_name(object)]);
        ["(", self.action_name(step.action)].into_iter().chain(arguments).chain([")"]).collect()
    }

    /// The plan as the planning competitions write it: one step a line.
    pub fn plan_text(&self, plan: &Plan) -> String {
        plan.steps.iter().map(|step| self.step_text(step) + "\n").collect()
    }
}
