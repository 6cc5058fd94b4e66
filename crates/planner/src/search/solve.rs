//! The whole job, from model to plan.

use super::Assignment;
use super::improve::{improve, score};
use super::lane::Turn;
use super::portfolio::Portfolio;
use super::replay::Replayer;
use super::second_thoughts::reconsider;
use super::shorten::{shorten, usual_deadline};
use crate::ground::{Aim, Ground, ground};
use crate::heuristic::{Relaxation, goal_exceeds_capacity};
use crate::meter::Limit;
use crate::plan::Plan;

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
    if model.is_temporal() {
        return super::temporal::solve(assignment).await;
    }
    let Some(First { mut plan, is_salvaged }) = first_plan(assignment).await? else { return Ok(()) };
    // Shortening knows only the goal, so it may have dropped old steps that served the metric.
    if let Some(old_plan) = old_plan.as_ref().filter(|_| model.metric.is_some())
        && let Some(old_score) = score(assignment, old_plan).await
        && score(assignment, &plan).await.is_none_or(|new_score| old_score < new_score)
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
        let mut portfolio = Portfolio::new(self.ground, self.relaxation, salvaged);
        loop {
            self.assignment.check_memory(self.ground, self.relaxation, portfolio.bytes())?;
            match portfolio.take_turn(meter).await {
                Turn::Reached(path) => return Ok(Some(path)),
                Turn::Exhausted => return Ok(None),
                Turn::Going => {}
            }
        }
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
