//! The whole job, from model to plan.

use super::Assignment;
use super::lane::{Lane, Style, Turn};
use super::replay::Replayer;
use super::second_thoughts::reconsider;
use super::shorten::{shorten, usual_deadline};
use crate::ground::{Ground, ground};
use crate::heuristic::{Estimate, Relaxation, goal_exceeds_capacity};
use crate::meter::Limit;
use crate::model::TOLERANCE;

/// Lanes that fail in different ways. Each is complete, so any one that runs dry proves that there is no plan.
const PORTFOLIO: [Style; 3] = [
    Style { estimate: Estimate::Thrifty, looks_ahead: true, greed: None },
    Style { estimate: Estimate::Plain, looks_ahead: false, greed: None },
    Style { estimate: Estimate::Additive, looks_ahead: true, greed: None },
];
/// The first lane runs alone for so many turns, since it finds the best plans and mostly needs only a few.
const HEAD_START: usize = 50;
/// The weights on the estimate in successive anytime searches. The last is kept to the end.
const GREEDS: [f64; 5] = [5.0, 3.0, 2.0, 1.5, 1.0];

/// The most work spent on shortening each plan after the first.
const ANYTIME_SHORTENING: u64 = 30_000_000;

struct Solver<'a> {
    assignment: &'a Assignment,
    ground: &'a Ground,
    relaxation: &'a Relaxation<'a>,
    replayer: Replayer<'a>,
}

/// Leaves each plan that it finds in `assignment`. Ending without one and without a limit proves that there is none.
pub(super) async fn solve(assignment: &Assignment) -> Result<(), Limit> {
    let Assignment { model, settings, meter, .. } = assignment;
    meter.spend(1).await;
    let Some(ground) = ground(model, settings, meter).await? else { return Ok(()) };
    let relaxation = Relaxation::new(&ground.task, meter).await;
    if goal_exceeds_capacity(&relaxation, meter).await {
        return Ok(());
    }
    let replayer = Replayer::new(&ground, &relaxation.graph, meter).await;
    let mut solver = Solver { assignment, ground: &ground, relaxation: &relaxation, replayer };
    let salvaged = match &assignment.old_plan {
        Some(old_plan) => solver.replayer.salvage(old_plan, meter).await,
        None => Vec::new(),
    };
    let still_works = ground.task.is_goal(&solver.replayer.end_of(&salvaged, meter).await);
    let path = if still_works { Some(salvaged) } else { solver.first_path(&salvaged).await? };
    let Some(path) = path else { return Ok(()) };
    solver.keep_draft(&path).await;
    let mut path = shorten(path, &mut solver.replayer, usual_deadline(meter), meter).await;
    if !still_works {
        solver.keep_draft(&path).await;
        path = solver.reconsider(path).await;
    }
    solver.publish(&path).await;
    if settings.anytime { solver.improve(&path).await } else { Ok(()) }
}

impl Solver<'_> {
    /// `salvaged` is a path from the initial state that is tried first.
    async fn first_path(&self, salvaged: &[u32]) -> Result<Option<Vec<u32>>, Limit> {
        let meter = &self.assignment.meter;
        let mut lanes =
            vec![(0, Lane::new(self.ground, self.relaxation, PORTFOLIO[0], salvaged, meter).await)];
        for turn in 0.. {
            if turn == HEAD_START {
                for style in &PORTFOLIO[1..] {
                    lanes.push((0, Lane::new(self.ground, self.relaxation, *style, salvaged, meter).await));
                }
            }
            self.check_memory(lanes.iter().map(|(_, lane)| lane.bytes()).sum())?;
            let Some((spent, lane)) = lanes.iter_mut().min_by_key(|(spent, _)| *spent) else { break };
            let before = meter.spent();
            match lane.take_turn(meter).await {
                Turn::Reached(path) => return Ok(Some(path)),
                Turn::Exhausted => break,
                Turn::Going => *spent += meter.spent() - before,
            }
        }
        Ok(None)
    }

    async fn reconsider(&mut self, path: Vec<u32>) -> Vec<u32> {
        let (meter, length) = (&self.assignment.meter, path.len());
        let path = reconsider(path, self.relaxation, &mut self.replayer, meter).await;
        // The work for second thoughts may have run out while the winner was being shortened.
        if path.len() < length {
            shorten(path, &mut self.replayer, usual_deadline(meter), meter).await
        } else {
            path
        }
    }

    /// Restarts a weighted search, less greedy each time, for plans that beat the best so far.
    async fn improve(&mut self, first: &[u32]) -> Result<(), Limit> {
        let meter = &self.assignment.meter;
        let mut best = self.score(first).await;
        for (round, greed) in GREEDS.into_iter().enumerate() {
            let style = Style { estimate: Estimate::Metric, looks_ahead: true, greed: Some(greed) };
            let mut lane = Lane::new(self.ground, self.relaxation, style, &[], meter).await;
            loop {
                self.check_memory(lane.bytes())?;
                lane.bound = best - TOLERANCE;
                match lane.take_turn(meter).await {
                    Turn::Going => {}
                    Turn::Exhausted => return Ok(()),
                    Turn::Reached(path) => {
                        best = self.publish_better_form(path).await;
                        if round + 1 < GREEDS.len() {
                            break;
                        }
                    }
                }
            }
        }
        Ok(())
    }

    /// Publishes the path, shortened unless that harms its score, and returns the score.
    async fn publish_better_form(&mut self, path: Vec<u32>) -> f64 {
        let meter = &self.assignment.meter;
        let shorter =
            shorten(path.clone(), &mut self.replayer, meter.spent() + ANYTIME_SHORTENING, meter).await;
        let (score, shorter_score) = (self.score(&path).await, self.score(&shorter).await);
        self.publish(if shorter_score <= score { &shorter } else { &path }).await;
        score.min(shorter_score)
    }

    /// Lower is better.
    async fn score(&mut self, path: &[u32]) -> f64 {
        let task = &self.ground.task;
        let Some(metric) = &task.metric else {
            return path.iter().map(|&operator| task.operators[operator as usize].cost).sum();
        };
        let score = task.value(metric, &self.replayer.end_of(path, &self.assignment.meter).await);
        if score.is_nan() { f64::INFINITY } else { score }
    }

    async fn keep_draft(&self, path: &[u32]) {
        let plan = self.ground.plan(path, &self.assignment.meter).await;
        self.assignment.plans().draft = Some(plan);
    }

    async fn publish(&self, path: &[u32]) {
        let plan = self.ground.plan(path, &self.assignment.meter).await;
        self.assignment.plans().best = Some(plan);
    }

    fn check_memory(&self, search_bytes: usize) -> Result<(), Limit> {
        // The second graph stands for the working tables of the heuristics.
        let bytes = self.ground.bytes() + 2 * self.relaxation.graph.bytes() + search_bytes;
        let fits =
            bytes <= self.assignment.settings.memory_limit && search_bytes / 16 < u32::MAX as usize / 8;
        if fits { Ok(()) } else { Err(Limit::Memory) }
    }
}
