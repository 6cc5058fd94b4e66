//! The whole job, from model to plan.

use super::Assignment;
use super::improve::{improve, score};
use super::lane::{Lane, Style, Turn};
use super::replay::Replayer;
use super::second_thoughts::reconsider;
use super::shorten::{shorten, usual_deadline};
use crate::ground::{Aim, Ground, ground};
use crate::heuristic::{Estimate, Relaxation, goal_exceeds_capacity};
use crate::meter::Limit;
use crate::plan::Plan;

/// Lanes that fail in different ways. Each is complete, so any one that runs dry proves that there is no plan.
const PORTFOLIO: [Style; 3] = [
    Style { estimate: Estimate::Thrifty, looks_ahead: true, greed: None },
    Style { estimate: Estimate::Plain, looks_ahead: false, greed: None },
    Style { estimate: Estimate::Additive, looks_ahead: true, greed: None },
];
/// The first lane runs alone for so many turns, since it finds the best plans and mostly needs only a few.
const HEAD_START: usize = 50;

struct Solver<'a> {
    assignment: &'a Assignment,
    ground: &'a Ground,
    relaxation: &'a Relaxation<'a>,
    replayer: Replayer<'a>,
}

/// Leaves each plan that it finds in `assignment`. Ending without one and without a limit proves that there is none.
pub(super) async fn solve(assignment: &Assignment) -> Result<(), Limit> {
    let Assignment { model, settings, old_plan, meter, .. } = assignment;
    meter.spend(1).await;
    let Some(First { mut plan, is_salvaged }) = first_plan(assignment).await? else { return Ok(()) };
    // Shortening knows only the goal, so it may have dropped old steps that served the metric.
    if let Some(old_plan) = old_plan.as_ref().filter(|_| model.metric.is_some())
        && score(assignment, old_plan).await < score(assignment, &plan).await
    {
        plan.clone_from(old_plan);
    }
    assignment.plans().best = Some(plan.clone());
    let allowance = match settings.anytime {
        true => u64::MAX,
        false if model.metric.is_some() && !is_salvaged && settings.metric_work > 0 => settings.metric_work,
        false => return Ok(()),
    };
    meter.within(allowance, improve(assignment, &plan)).await.unwrap_or(Ok(()))
}

struct First {
    plan: Plan,
    /// Whether the old plan's steps reached the goal with no search.
    is_salvaged: bool,
}

/// A short plan, found with no regard for the metric.
async fn first_plan(assignment: &Assignment) -> Result<Option<First>, Limit> {
    let Assignment { model, settings, meter, .. } = assignment;
    let Some(ground) = ground(model, Aim::Goal, settings, meter).await? else { return Ok(None) };
    let relaxation = Relaxation::new(&ground.task, meter).await;
    if goal_exceeds_capacity(&relaxation, meter).await {
        return Ok(None);
    }
    let replayer = Replayer::new(&ground, &relaxation.graph, meter).await;
    let mut solver = Solver { assignment, ground: &ground, relaxation: &relaxation, replayer };
    let salvaged = match &assignment.old_plan {
        Some(old_plan) => solver.replayer.salvage(old_plan, meter).await,
        None => Vec::new(),
    };
    let still_works = ground.task.is_goal(&solver.replayer.end_of(&salvaged, meter).await);
    let path = if still_works { Some(salvaged) } else { solver.first_path(&salvaged).await? };
    let Some(path) = path else { return Ok(None) };
    solver.keep_draft(&path).await;
    let mut path = shorten(path, &mut solver.replayer, usual_deadline(meter), meter).await;
    if !still_works {
        solver.keep_draft(&path).await;
        path = solver.reconsider(path).await;
    }
    let is_salvaged = still_works && assignment.old_plan.is_some();
    Ok(Some(First { plan: ground.plan(&path, meter).await, is_salvaged }))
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
            let bytes = lanes.iter().map(|(_, lane)| lane.bytes()).sum();
            self.assignment.check_memory(self.ground, self.relaxation, bytes)?;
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

    async fn keep_draft(&self, path: &[u32]) {
        let plan = self.ground.plan(path, &self.assignment.meter).await;
        self.assignment.plans().draft = Some(plan);
    }
}
