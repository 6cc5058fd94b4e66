//! Searches on from a first plan for ones with a better metric, or fewer steps where there is no metric.
//!
//! The problem is ground afresh, since what only the metric reads would slow the search for a first plan, and can
//! make endless the states of a problem that has none.

use super::Assignment;
use super::lane::{Lane, Style, Turn};
use super::replay::Replayer;
use super::shorten::shorten;
use crate::ground::{Aim, Ground, ground};
use crate::heuristic::{Estimate, Relaxation};
use crate::meter::Limit;
use crate::model::{Model, TOLERANCE};
use crate::plan::Plan;
use crate::world::World;

/// The weights on the estimate in successive searches. The last is kept to the end.
const GREEDS: [f64; 5] = [5.0, 3.0, 2.0, 1.5, 1.0];
/// The most work spent on shortening each better plan.
const SHORTENING: u64 = 10_000_000;
/// The work of validating one step.
const VALIDATION: usize = 100;

/// The plan's metric or else its makespan or length, signed so that lower is better. None for a plan that is not
/// valid, and the largest number where the metric is undefined.
pub(super) async fn score(assignment: &Assignment, plan: &Plan) -> Option<f64> {
    let Assignment { model, meter, .. } = assignment;
    meter.spend(model.facts.len() as usize + model.values.len() + VALIDATION * plan.steps.len()).await;
    let valid = model.validate(plan).ok()?;
    Some(match &model.metric {
        Some(metric) => valid.metric.map_or(f64::MAX, |value| metric.sign() * value),
        None => valid.makespan.unwrap_or(valid.steps as f64),
    })
}

/// The part of a score that no step accounts for.
fn initial_score(model: &Model) -> f64 {
    let score = model.metric.as_ref().map(|metric| metric.sign() * World::new(model).value(&metric.expr));
    score.filter(|score| !score.is_nan()).unwrap_or(0.0)
}

/// Restarts a weighted search, less greedy each time, for plans that beat the best so far. Each is complete, so
/// one that runs dry proves that the best so far is the best.
pub(super) async fn improve(assignment: &Assignment, first: &Plan) -> Result<(), Limit> {
    let Assignment { model, settings, meter, .. } = assignment;
    let Some(ground) = ground(model, Aim::Metric, settings, meter).await? else { return Ok(()) };
    let relaxation = Relaxation::new(&ground.task, meter).await;
    let replayer = Replayer::new(&ground, &relaxation.graph, meter).await;
    let offset = if ground.task.metric.is_none() { initial_score(model) } else { 0.0 };
    let best = score(assignment, first).await.unwrap_or(f64::MAX) - offset;
    let mut keeper = Keeper { assignment, ground: &ground, replayer, best };
    for (round, greed) in GREEDS.into_iter().enumerate() {
        let style = Style { estimate: Estimate::Metric, looks_ahead: true, greed: Some(greed) };
        let mut lane = Lane::new(&ground, &relaxation, style, &[], meter).await;
        loop {
            assignment.check_memory(&ground, &relaxation, lane.bytes())?;
            lane.bound = keeper.best - TOLERANCE;
            match lane.take_turn(meter).await {
                Turn::Going => {}
                Turn::Exhausted => {
                    assignment.plans().is_proved_best = true;
                    return Ok(());
                }
                Turn::Reached(path) => {
                    keeper.offer(&path).await;
                    let shorter =
                        shorten(path, &mut keeper.replayer, meter.spent() + SHORTENING, meter).await;
                    keeper.offer(&shorter).await;
                    if round + 1 < GREEDS.len() {
                        break;
                    }
                }
            }
        }
    }
    Ok(())
}

/// Publishes each path that is no worse than the best so far.
struct Keeper<'a> {
    assignment: &'a Assignment,
    ground: &'a Ground,
    replayer: Replayer<'a>,
    /// In the task's terms: the value of its metric, or else the sum of the operators' costs.
    best: f64,
}

impl Keeper<'_> {
    async fn offer(&mut self, path: &[u32]) {
        let (task, meter) = (&self.ground.task, &self.assignment.meter);
        let score = match &task.metric {
            Some(metric) => task.value(metric, &self.replayer.end_of(path, meter).await),
            None => path.iter().map(|&operator| task.operators[operator as usize].cost).sum(),
        };
        if score <= self.best {
            let plan = self.ground.plan(path, meter).await;
            (self.assignment.plans().best, self.best) = (Some(plan), score);
        }
    }
}
