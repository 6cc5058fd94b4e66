//! Estimates the distance to the goal with a relaxed plan that counts repetitions.
//!
//! `graph` is the task without its deletions. From a state, `explore` gives each condition a cost and a
//! cheapest supporter, and `extract` chains back from the goal to a relaxed plan. A *thrifty* estimate mends three
//! faults of that plan:
//!
//! - `balance` adds the steps that pay for what the plan spends.
//! - `sharing` makes a step cheaper the more goals it can serve, so that a squad beats walking one by one.
//! - `tokens` stops the plan from using one thing twice, such as creating one squad at both ends of a road.
//!
//! Invariant: a state is called a dead end only if no plan exists from it.

mod balance;
mod capacity;
mod explore;
mod extract;
mod graph;
mod sharing;
mod tokens;

pub(crate) use capacity::goal_exceeds_capacity;
use explore::Explorer;
use extract::Extractor;
pub(crate) use extract::RelaxedStep;
pub(crate) use graph::Graph;
pub(crate) use tokens::Tokens;

use crate::meter::Meter;
use crate::task::{NONE, Task};

/// The weight of one step. Weights are whole numbers, so that ties are exact.
const UNIT: u32 = 240;
/// How often one estimate is redone to settle clashes over tokens.
const MAX_COMMITMENT_ROUNDS: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Estimate {
    /// The length of a relaxed plan that is balanced, shares costs and respects tokens.
    Thrifty,
    /// The same without shared costs, which suits a goal that needs no company.
    Balanced,
    /// The length of a plain relaxed plan.
    Plain,
    /// The sum of the goals' costs.
    Additive,
    /// The cost of a plain relaxed plan, by the metric.
    Metric,
}

impl Estimate {
    fn is_balanced(self) -> bool {
        matches!(self, Self::Thrifty | Self::Balanced)
    }
}

/// What the heuristics of one task have in common.
pub(crate) struct Relaxation<'a> {
    pub task: &'a Task,
    pub graph: Graph,
    pub tokens: Tokens,
}

impl<'a> Relaxation<'a> {
    pub async fn new(task: &'a Task, meter: &Meter) -> Self {
        Self { task, graph: Graph::new(task, meter).await, tokens: Tokens::find(task, meter).await }
    }
}

pub(crate) struct Heuristic<'a> {
    relaxation: &'a Relaxation<'a>,
    estimate: Estimate,
    explorer: Explorer<'a>,
    extractor: Extractor,
    /// The operators that are applicable in the state last estimated.
    pub applicable: Vec<u32>,
    /// Its relaxed plan, soonest step first.
    pub steps: Vec<RelaxedStep>,
}

impl<'a> Heuristic<'a> {
    pub async fn new(relaxation: &'a Relaxation<'a>, estimate: Estimate, meter: &Meter) -> Self {
        let Relaxation { task, graph, .. } = relaxation;
        let weights = match estimate {
            Estimate::Thrifty => sharing::weights(task, graph, meter).await,
            Estimate::Balanced | Estimate::Plain | Estimate::Additive => graph.weights(|_| UNIT),
            Estimate::Metric => weights_by(task, graph, |operator| task.operators[operator as usize].cost),
        };
        let prices =
            if estimate.is_balanced() { Some(balance::prices(graph, &weights, meter).await) } else { None };
        meter.spend(weights.len() / 2 + task.tests.len() / 2).await;
        let (explorer, extractor) =
            (Explorer::new(task, graph, weights, prices), Extractor::new(task, graph));
        Self { relaxation, estimate, explorer, extractor, applicable: Vec::new(), steps: Vec::new() }
    }

    /// Makes later relaxed plans go by these costs of the operators.
    pub fn reweigh(&mut self, cost: impl Fn(u32) -> f64) {
        self.explorer.weights = weights_by(self.relaxation.task, &self.relaxation.graph, cost);
    }

    /// None for a dead end.
    pub async fn evaluate(&mut self, state: &[u64], meter: &Meter) -> Option<f64> {
        let task = self.relaxation.task;
        if !self.explorer.explore(state, &[], &[], meter).await {
            return None;
        }
        self.applicable.clear();
        self.applicable.extend_from_slice(&self.explorer.applicable);
        self.extractor.extract(&self.explorer, &mut self.steps, meter).await;
        if self.estimate.is_balanced() {
            self.settle_tokens(state, meter).await;
        }
        let total = |cost: &dyn Fn(u32) -> f64| {
            self.steps.iter().map(|step| f64::from(step.count) * cost(step.operator)).sum::<f64>()
        };
        let distance = match self.estimate {
            Estimate::Thrifty | Estimate::Balanced | Estimate::Plain => total(&|_| 1.0),
            Estimate::Metric => total(&|operator| task.operators[operator as usize].cost),
            Estimate::Additive => {
                task.goal.iter().map(|&goal| f64::from(self.explorer.cost(goal) / UNIT)).sum()
            }
        };
        Some(distance + 0.0)
    }

    /// Where steps clash over a token, keeps the one that is needed first, bars its rivals, and plans again.
    async fn settle_tokens(&mut self, state: &[u64], meter: &Meter) {
        let tokens = &self.relaxation.tokens;
        let (mut kept, mut barred) = (Vec::new(), Vec::new());
        for _ in 0..MAX_COMMITMENT_ROUNDS {
            let winners = tokens.clashes(&self.steps);
            meter.spend(self.steps.len()).await;
            if winners.is_empty() {
                return;
            }
            for (token, winner) in winners {
                kept.push(winner);
                barred.extend(tokens.spenders(token).iter().filter(|&&rival| rival != winner));
            }
            if !self.explorer.explore(state, &kept, &barred, meter).await {
                return;
            }
            self.extractor.extract(&self.explorer, &mut self.steps, meter).await;
        }
    }
}

/// Weights in proportion to `cost`, whose mean is that of one step.
fn weights_by(task: &Task, graph: &Graph, cost: impl Fn(u32) -> f64) -> Vec<u32> {
    let costs: Vec<f64> = task.operator_ids().map(cost).collect();
    let mean = costs.iter().sum::<f64>() / costs.len() as f64;
    graph.weights(|operator| ((costs[operator as usize] / mean * f64::from(UNIT)) as u32).saturating_add(1))
}

/// Adds costs without ever reaching [`NONE`], which stands for unreached.
fn add_costs(a: u32, b: u32) -> u32 {
    a.saturating_add(b).min(NONE - 1)
}
