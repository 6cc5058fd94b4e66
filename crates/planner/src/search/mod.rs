//! The resumable search.
//!
//! `solve` is the whole job as one coroutine: ground, run several `lane`s of best-first search by turns, then
//! `shorten` the plan and have `second_thoughts` about it, and last `improve` its metric. [`Search`] owns that
//! coroutine and feeds it budget. A model with durative actions goes to `temporal`.

mod frontier;
mod improve;
mod lane;
mod lookahead;
mod novelty;
mod portfolio;
mod replay;
mod second_thoughts;
mod shorten;
mod solve;
mod temporal;

use std::fmt;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use serde::{Deserialize, Serialize};

use crate::ground::Ground;
use crate::heuristic::Relaxation;
use crate::meter::{Limit, Meter};
use crate::model::Model;
use crate::plan::Plan;

/// The limits and the mode of a [`Search`]. Start from `Settings::default()` and change the fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The most bytes that the ground problem and the search may hold. 1 GiB by default.
    pub memory_limit: usize,
    /// The most ground actions. 4 million by default.
    pub max_ground_actions: usize,
    /// The most work spent after the first plan on bettering the problem's `:metric`. 50 million by default, which
    /// is about half a second. With 0 the metric is ignored. With durative actions and no metric, it goes on the makespan.
    pub metric_work: u64,
    /// Whether to go on bettering the `:metric` without a bound, or the length if there is no metric.
    pub anytime: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { memory_limit: 1 << 30, max_ground_actions: 4_000_000, metric_work: 50_000_000, anytime: false }
    }
}

/// Where a [`Search`] stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[must_use]
pub enum Outcome {
    /// A plan, with its redundant steps removed and the work on its metric done. In anytime mode, the best so far.
    Found(Plan),
    /// No plan exists. More budget cannot help.
    Unsolvable,
    /// Nothing is proved. Call [`Search::advance`] again to carry on from here.
    OutOfBudget,
    /// Nothing is proved, and the search has ended at a limit.
    LimitReached(Limit),
}

/// What the coroutine and its owner share.
#[derive(Debug)]
struct Assignment {
    model: Arc<Model>,
    settings: Settings,
    old_plan: Option<Plan>,
    meter: Meter,
    plans: Mutex<Plans>,
}

#[derive(Debug, Default)]
struct Plans {
    /// The first plan, before its redundant steps are removed.
    draft: Option<Plan>,
    best: Option<Plan>,
    is_proved_best: bool,
}

impl Assignment {
    fn plans(&self) -> MutexGuard<'_, Plans> {
        self.plans.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check_memory(
        &self,
        ground: &Ground,
        relaxation: &Relaxation,
        search_bytes: usize,
    ) -> Result<(), Limit> {
        // The second graph stands for the working tables of the heuristics.
        let bytes = ground.bytes() + 2 * relaxation.graph.bytes() + search_bytes;
        let fits = bytes <= self.settings.memory_limit && search_bytes / 16 < u32::MAX as usize / 8;
        if fits { Ok(()) } else { Err(Limit::Memory) }
    }
}

enum Progress {
    Running(Pin<Box<dyn Future<Output = Result<(), Limit>> + Send + Sync>>),
    Ended(Result<(), Limit>),
}

/// A search for a plan that runs a slice at a time. See [`ModelBuilder`](crate::ModelBuilder) for an example.
///
/// Where it stands depends only on the model, the settings and the total budget granted. So to save one, save
/// those, and restore it with one call to [`advance`](Self::advance). Cloning does the same, and so repeats the
/// work done so far.
pub struct Search {
    assignment: Arc<Assignment>,
    progress: Progress,
}

impl Search {
    /// Prepares to solve `model`. All the work, grounding included, is done by [`advance`](Self::advance).
    pub fn new(model: impl Into<Arc<Model>>, settings: Settings) -> Self {
        Self::start(model.into(), settings, None)
    }

    /// As [`new`](Self::new), but keeps as much of `remaining` as still works from the model's initial state.
    ///
    /// The steps may come from an earlier model that declared the same actions and objects in the same order.
    /// A step that cannot be taken is given other arguments or dropped, and the search supplies what is missing.
    pub fn repair(model: impl Into<Arc<Model>>, remaining: Plan, settings: Settings) -> Self {
        Self::start(model.into(), settings, Some(remaining))
    }

    fn start(model: Arc<Model>, settings: Settings, old_plan: Option<Plan>) -> Self {
        let assignment = Arc::new(Assignment {
            model,
            settings,
            old_plan,
            meter: Meter::default(),
            plans: Mutex::default(),
        });
        let shared = Arc::clone(&assignment);
        Self { assignment, progress: Progress::Running(Box::pin(async move { solve::solve(&shared).await })) }
    }

    /// Grants `work` more units, each about 10 ns, and runs until they are spent or the search ends.
    ///
    /// A call may overrun by one small piece of work, which the next call pays back. Once the search has
    /// ended, every call gives the same outcome.
    pub fn advance(&mut self, work: u64) -> Outcome {
        self.assignment.meter.grant(work);
        if let Progress::Running(coroutine) = &mut self.progress
            && let Poll::Ready(result) = coroutine.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            self.progress = Progress::Ended(result);
        }
        let offers_plan = self.is_finished() || self.assignment.settings.anytime;
        match (self.assignment.plans().best.as_ref().filter(|_| offers_plan), &self.progress) {
            (Some(plan), _) => Outcome::Found(plan.clone()),
            (None, Progress::Running(_)) => Outcome::OutOfBudget,
            (None, Progress::Ended(Ok(()))) => Outcome::Unsolvable,
            (None, Progress::Ended(Err(limit))) => Outcome::LimitReached(*limit),
        }
    }

    /// The best valid plan known, for a caller whose time is up. It may still have redundant steps or a poor
    /// metric while [`advance`](Self::advance) says [`Outcome::OutOfBudget`].
    pub fn best_so_far(&self) -> Option<Plan> {
        let plans = self.assignment.plans();
        plans.best.as_ref().or(plans.draft.as_ref()).cloned()
    }

    /// Whether more budget would change nothing. In anytime mode this comes when no better plan exists, or at a
    /// limit.
    pub fn is_finished(&self) -> bool {
        matches!(self.progress, Progress::Ended(_))
    }

    /// Whether the search has shown that no plan has a better `:metric` than the one found, or, in anytime mode with
    /// no metric, fewer steps.
    pub fn is_proved_best(&self) -> bool {
        self.assignment.plans().is_proved_best
    }

    /// All the budget granted so far.
    pub fn work(&self) -> u64 {
        self.assignment.meter.granted()
    }

    /// The work done so far.
    pub fn work_done(&self) -> u64 {
        self.assignment.meter.spent()
    }

    /// The model being solved.
    pub fn model(&self) -> &Model {
        &self.assignment.model
    }
}

impl Clone for Search {
    fn clone(&self) -> Self {
        let Assignment { model, settings, old_plan, .. } = &*self.assignment;
        let mut copy = Self::start(Arc::clone(model), settings.clone(), old_plan.clone());
        let _ = copy.advance(self.work());
        copy
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("work", &self.work())
            .field("finished", &self.is_finished())
            .finish_non_exhaustive()
    }
}
