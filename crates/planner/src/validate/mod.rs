//! Checks a plan step by step.

mod timed;

use std::fmt;

use serde::Serialize;

use crate::model::Model;
use crate::plan::Plan;
use crate::world::{Observer, World};

/// What a valid plan comes to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Valid {
    /// The number of steps.
    pub steps: usize,
    /// The final value of the problem's `:metric`, where it has one and that is defined.
    pub metric: Option<f64>,
    /// When the last step ends, where the plan has times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub makespan: Option<f64>,
}

/// Why a plan is not valid.
///
/// Prints as: `step 3, (train b1): it needs (>= (minerals) 50), but (minerals) is 20`, counting from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Invalid {
    /// The index in [`Plan::steps`] of the step that fails. None where all steps work but the goal is missed.
    pub step: Option<usize>,
    /// The step and the condition that fails, with the values that it reads.
    pub reason: String,
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.step.iter().try_for_each(|step| write!(f, "step {}, ", step + 1))?;
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Invalid {}

impl Model {
    /// Runs `plan` from the initial state and checks that it reaches the goal.
    pub fn validate(&self, plan: &Plan) -> Result<Valid, Invalid> {
        if self.is_temporal() { self.validate_timed(plan) } else { self.observe(plan, &mut (), |()| {}) }
    }

    /// Validates `plan` under the eyes of `observer`, and calls `after_step` when each step is done.
    pub(crate) fn observe<O: Observer>(
        &self,
        plan: &Plan,
        observer: &mut O,
        mut after_step: impl FnMut(&mut O),
    ) -> Result<Valid, Invalid> {
        let mut world = World::new(self);
        for (index, step) in plan.steps.iter().enumerate() {
            let failed =
                |why| Invalid { step: Some(index), reason: format!("{}: {why}", self.step_text(step)) };
            world.take(step, observer).map_err(failed)?;
            after_step(observer);
        }
        self.conclude(plan, &mut world)
    }

    fn conclude(&self, plan: &Plan, world: &mut World) -> Result<Valid, Invalid> {
        world
            .check_goal()
            .map_err(|unmet| Invalid { step: None, reason: format!("the goal needs {unmet}") })?;
        let metric =
            self.metric.as_ref().map(|metric| world.value(&metric.expr)).filter(|value| !value.is_nan());
        Ok(Valid { steps: plan.steps.len(), metric, makespan: None })
    }
}
