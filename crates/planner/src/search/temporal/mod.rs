//! Plans with durative actions.
//!
//! A plan is found as an order of *events*, the starts and ends of `activities`, and a `run` gives each event its
//! earliest time. Two searches take turns. The plain lanes take each activity `whole`, which is fast and mostly enough.
//! The search over `snaps` takes one event at a time, and finds the plans in which actions must overlap. Then the
//! plan is `refine`d, and the `keeper` publishes each better one.

mod activities;
mod investments;
mod keeper;
mod overlap;
mod refine;
mod run;
mod snaps;
mod timeline;
mod whole;

use activities::Activities;
use keeper::Keeper;
use refine::{Candidate, Refiner};
use snaps::{Grain, SnapSearch, snap_task};
use whole::Whole;

use super::Assignment;
use super::improve::score;
use super::lane;
use super::portfolio::Portfolio;
use super::shorten::{shorten, usual_deadline};
use crate::ground::{Aim, Ground, ground};
use crate::heuristic::{Relaxation, goal_exceeds_capacity};
use crate::lists::mix;
use crate::meter::Limit;
use crate::model::TOLERANCE;

/// The plain lanes work alone for so long, and then get this many times the work of the search over events.
const HEAD_START: u64 = 2_000_000;
const WHOLE_SHARE: u64 = 5;
/// The work of one search over events for a better plan, and how many in a row may fail.
const ATTEMPT_WORK: u64 = 2_000_000;
const PATIENCE: u64 = 4;

struct Solver<'a> {
    assignment: &'a Assignment,
    ground: &'a Ground,
    activities: &'a Activities<'a>,
    whole: &'a Whole,
    whole_relaxation: &'a Relaxation<'a>,
    snap_relaxation: &'a Relaxation<'a>,
    refiner: Refiner<'a>,
    keeper: Keeper<'a>,
    /// The best plan whose steps can each be taken whole.
    candidate: Option<Candidate>,
}

/// Leaves each plan that it finds in `assignment`. Ending without one and without a limit proves that there is none.
pub(super) async fn solve(assignment: &Assignment) -> Result<(), Limit> {
    let Assignment { model, settings, old_plan, meter, .. } = assignment;
    let old_score = match old_plan {
        Some(old_plan) => score(assignment, old_plan).await,
        None => None,
    };
    if old_score.is_some() {
        assignment.plans().best.clone_from(old_plan);
        if !settings.anytime {
            return Ok(());
        }
    }
    let Some(ground) = ground(model, Aim::Metric, settings, meter).await? else { return Ok(()) };
    let activities = Activities::new(&ground.task, meter).await;
    let snap_task = snap_task(&activities, meter).await;
    let snap_relaxation = Relaxation::new(&snap_task, meter).await;
    let whole = Whole::new(&ground, &activities, meter).await;
    let whole_relaxation = Relaxation::new(&whole.ground.task, meter).await;
    let mut solver = Solver {
        assignment,
        ground: &ground,
        activities: &activities,
        whole: &whole,
        whole_relaxation: &whole_relaxation,
        snap_relaxation: &snap_relaxation,
        refiner: Refiner::new(&activities, &whole, &whole_relaxation, meter).await,
        keeper: Keeper::new(assignment, &ground, &activities),
        candidate: None,
    };
    solver.keeper.best = old_score.unwrap_or(f64::INFINITY);
    solver.first_plan().await?;
    let allowance = if settings.anytime { u64::MAX } else { settings.metric_work };
    if !solver.keeper.has_plan() || allowance == 0 {
        return Ok(());
    }
    meter.within(allowance, solver.improve()).await.unwrap_or(Ok(()))
}

impl<'a> Solver<'a> {
    async fn first_plan(&mut self) -> Result<(), Limit> {
        let Assignment { old_plan, meter, .. } = self.assignment;
        if goal_exceeds_capacity(self.snap_relaxation, meter).await {
            return Ok(());
        }
        let salvaged = match old_plan {
            Some(old_plan) => self.refiner.replayer.salvage(old_plan, meter).await,
            None => Vec::new(),
        };
        let is_hopeless = goal_exceeds_capacity(self.whole_relaxation, meter).await;
        let mut portfolio =
            (!is_hopeless).then(|| Portfolio::new(&self.whole.ground, self.whole_relaxation, &salvaged));
        let mut snaps = Some((self.snap_search(Grain::State).await, Grain::State));
        let (mut whole_work, mut snap_work) = (0, HEAD_START / WHOLE_SHARE);
        loop {
            let snap_bytes = snaps.as_ref().map_or(0, |snaps| snaps.0.bytes());
            self.check_memory(portfolio.as_ref().map_or(0, Portfolio::bytes) + snap_bytes)?;
            let (before, is_snaps_turn) =
                (meter.spent(), snaps.is_some() && whole_work > WHOLE_SHARE * snap_work);
            if let Some(lanes) = portfolio.as_mut().filter(|_| !is_snaps_turn) {
                match lanes.take_turn(meter).await {
                    lane::Turn::Going => whole_work += meter.spent() - before,
                    lane::Turn::Exhausted => portfolio = None,
                    lane::Turn::Reached(path) => {
                        self.adopt(path).await;
                        if self.keeper.has_plan() {
                            return Ok(());
                        }
                        portfolio = None;
                    }
                }
                continue;
            }
            let Some((search, grain)) = &mut snaps else { return Err(Limit::Schedules) };
            match search.take_turn(meter).await {
                snaps::Turn::Going => snap_work += meter.spent() - before,
                snaps::Turn::Exhausted if search.is_exhaustive => return Ok(()),
                snaps::Turn::Exhausted if *grain == Grain::Schedule => snaps = None,
                snaps::Turn::Exhausted => {
                    snaps = Some((self.snap_search(Grain::Schedule).await, Grain::Schedule))
                }
                snaps::Turn::Reached(events) => {
                    search.is_exhaustive = false;
                    self.keeper.offer_trimmed(events, usual_deadline(meter)).await;
                    if self.keeper.has_plan() {
                        return Ok(());
                    }
                }
            }
        }
    }

    /// Publishes a path of whole activities at once, and again when it has been shortened.
    async fn adopt(&mut self, path: Vec<u32>) {
        let meter = &self.assignment.meter;
        if let Some(draft) = self.refiner.judge(path.clone()).await {
            self.keeper.offer(&draft.events).await;
        }
        let path = shorten(path, &mut self.refiner.replayer, usual_deadline(meter), meter).await;
        self.candidate = self.refiner.judge(path).await;
        if let Some(candidate) = &self.candidate {
            self.keeper.offer_trimmed(candidate.events.clone(), usual_deadline(meter)).await;
        }
    }

    async fn improve(&mut self) -> Result<(), Limit> {
        let mut attempt = 0;
        loop {
            if let Some(candidate) = &mut self.candidate {
                self.refiner.refine(candidate, &mut self.keeper).await;
                self.keeper.offer_trimmed(candidate.events.clone(), u64::MAX).await;
            }
            let mut last_gain = attempt;
            while attempt < last_gain + PATIENCE {
                let before = self.keeper.best;
                attempt += 1;
                // Searching anytime, each round looks further than the last.
                if self.seek_better_order(attempt, ATTEMPT_WORK * attempt.div_ceil(PATIENCE)).await? {
                    return Ok(());
                }
                last_gain = if self.keeper.best < before { attempt } else { last_gain };
            }
            if !self.assignment.settings.anytime {
                return Ok(());
            }
        }
    }

    /// Searches over events for a plan that beats the best. True if there is nothing left to try.
    async fn seek_better_order(&mut self, attempt: u64, work: u64) -> Result<bool, Limit> {
        let (meter, activities) = (&self.assignment.meter, self.activities);
        let deadline = meter.spent().saturating_add(work);
        let grain = if attempt.is_multiple_of(2) { Grain::Schedule } else { Grain::State };
        let mut search = self.snap_search(grain).await;
        search.heuristic.reweigh(|operator| {
            let shortest = activities
                .duration_range(operator / 2, &activities.task.initial)
                .map_or(1.0, |range| range.0);
            shortest * (8 + mix(attempt << 32 | u64::from(operator)) % 8) as f64
        });
        while meter.spent() < deadline {
            self.check_memory(search.bytes())?;
            search.bound = self.keeper.best - TOLERANCE;
            match search.take_turn(meter).await {
                snaps::Turn::Going => {}
                snaps::Turn::Exhausted => return Ok(grain == Grain::Schedule),
                snaps::Turn::Reached(events) => self.keeper.offer_trimmed(events, deadline).await,
            }
        }
        Ok(false)
    }

    async fn snap_search(&self, grain: Grain) -> SnapSearch<'a> {
        SnapSearch::new(self.activities, self.snap_relaxation, grain, &self.assignment.meter).await
    }

    fn check_memory(&self, search_bytes: usize) -> Result<(), Limit> {
        let snaps = self.snap_relaxation.task.bytes() + 2 * self.snap_relaxation.graph.bytes();
        let others = self.ground.bytes() + self.activities.bytes() + snaps;
        self.assignment.check_memory(&self.whole.ground, self.whole_relaxation, others + search_bytes)
    }
}
