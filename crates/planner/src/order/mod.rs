//! Lifts a plan to a partial order, and schedules it.
//!
//! `trace` records what each step does to each fact and fluent. Facts, and fluents that are assigned or
//! read exactly, are ordered by `epochs`. Fluents that are only shifted and tested against thresholds are
//! consumables, ordered by `stock`.
//!
//! Invariant: every order of the steps that respects the result is a valid plan.

mod epochs;
mod schedule;
mod stock;
mod trace;

use serde::{Deserialize, Serialize};

pub use schedule::{Job, Schedule};

use crate::model::Model;
use crate::plan::Plan;
use crate::validate::Invalid;

/// Which steps of a plan must wait for which. Steps are named by their index in [`Plan::steps`].
///
/// A step waits for the step that gives it a precondition (a causal link), for steps whose precondition it
/// would destroy (a threat), and for the steps that produce its share of a consumable. Shares are reserved in
/// plan order, so two steps never spend the same minerals.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct PartialOrder {
    predecessors: Vec<Vec<usize>>,
}

#[derive(Deserialize)]
struct Stored {
    predecessors: Vec<Vec<usize>>,
}

impl TryFrom<Stored> for PartialOrder {
    type Error = &'static str;

    fn try_from(Stored { predecessors }: Stored) -> Result<Self, Self::Error> {
        let ordered =
            predecessors.iter().enumerate().all(|(step, before)| before.iter().all(|&other| other < step));
        if ordered { Ok(Self { predecessors }) } else { Err("a step's predecessors must be earlier steps") }
    }
}

impl PartialOrder {
    /// Keeps only the orderings that `plan` needs. Fails where the plan is not valid, or the model is temporal.
    pub fn lift(model: &Model, plan: &Plan) -> Result<Self, Invalid> {
        if model.is_temporal() {
            let reason = "a plan with durative actions has times, not a partial order".to_owned();
            return Err(Invalid { step: None, reason });
        }
        let trace = trace::record(model, plan)?;
        let mut order = Self { predecessors: vec![Vec::new(); plan.steps.len()] };
        for uses in &trace.facts {
            epochs::order_fact(uses, &mut order);
        }
        for history in &trace.fluents {
            if history.uses.iter().any(|used| used.reads_exactly || used.overwrites) {
                epochs::order_fluent(&history.uses, &mut order);
            } else {
                stock::order_consumable(history, &mut order);
            }
        }
        for before in &mut order.predecessors {
            before.sort_unstable();
            before.dedup();
        }
        Ok(order)
    }

    /// The number of steps.
    pub fn len(&self) -> usize {
        self.predecessors.len()
    }

    /// Whether the plan has no steps.
    pub fn is_empty(&self) -> bool {
        self.predecessors.is_empty()
    }

    /// The steps that must end before `step` starts, in rising order. All are earlier in the plan.
    pub fn predecessors(&self, step: usize) -> &[usize] {
        self.predecessors.get(step).map_or(&[], Vec::as_slice)
    }

    fn require(&mut self, earlier: usize, later: usize) {
        if earlier != later {
            self.predecessors[later].push(earlier);
        }
    }
}
