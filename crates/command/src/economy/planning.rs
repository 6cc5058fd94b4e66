//! The search for a plan, which gets a slice of work each tick: first the planner's, and then the scheduler's.

use fieldcraft_planner::{Outcome, Search, Settings};
use fieldcraft_schedule::Scheduler;
use serde::{Deserialize, Serialize};

use super::agenda::Timed;
use super::timing::{Means, Timing};
use super::work::{Making, Work};
use super::{Goal, Problem};
use crate::blackboard::Blackboard;
use crate::world::situation::Situation;

/// A unit of the scheduler's work takes about as long as this many of the planner's.
const SCHEDULING_COST: u64 = 8;
/// Once it has a plan, the planner seeks cheaper prerequisites for this many ticks' work.
const THRIFT_TICKS: u64 = 6;

/// The searches are not saved: a new one that is given all the work so far comes to the same state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Planning {
    problem: Problem,
    /// Whether nothing is being made until it is done.
    is_urgent: bool,
    /// The ticks that the present stage has had.
    ticks: u64,
    /// What the planner found, or what was handed over, until the scheduler has it.
    works: Option<Vec<Work>>,
    timing: Option<Timing>,
    /// What has been ordered since the stage's inputs were taken, and so need not be again.
    started: Vec<Making>,
    #[serde(skip)]
    search: Option<Search>,
    #[serde(skip)]
    scheduler: Option<(Scheduler, u64)>,
}

pub(super) enum Progress {
    Thinking,
    Found(Vec<Timed>),
    Failed(String),
}

impl Planning {
    /// With `works`, the planner has nothing to do.
    pub fn new(problem: Problem, works: Option<Vec<Work>>, is_urgent: bool) -> Self {
        Self {
            problem,
            is_urgent,
            ticks: 0,
            works,
            timing: None,
            started: Vec::new(),
            search: None,
            scheduler: None,
        }
    }

    pub fn goal(&self) -> &Goal {
        self.problem.goal()
    }

    pub fn note(&mut self, started: Vec<Making>) {
        self.started.extend(started);
    }

    pub fn advance<'a>(
        &mut self,
        situation: &Situation,
        means: impl FnOnce() -> Means<'a>,
        board: &Blackboard,
    ) -> Progress {
        if self.timing.is_none() {
            let mut works =
                match self.works.take().map_or_else(|| self.plan(situation), |works| Ok(Some(works))) {
                    Ok(Some(works)) => works,
                    Ok(None) => return Progress::Thinking,
                    Err(why) => return Progress::Failed(why),
                };
            for done in self.started.drain(..).flat_map(|it| (0..it.count).map(move |_| it.item)) {
                if let Some(index) = works.iter().position(|work| work.item() == Some(done)) {
                    works.remove(index);
                }
            }
            (self.timing, self.ticks) =
                (Some(Timing::new(situation, &means(), self.goal(), works, board)), 0);
        }
        self.schedule(situation).unwrap_or_else(Progress::Failed)
    }

    fn plan(&mut self, situation: &Situation) -> Result<Option<Vec<Work>>, String> {
        let (rules, settings) = (situation.own_rules, &situation.doctrine.economy);
        let search = self.search.get_or_insert_with(|| {
            let mut limits = Settings::default();
            limits.metric_work = THRIFT_TICKS * u64::from(settings.work_per_tick);
            Search::new(self.problem.model(rules), limits)
        });
        self.ticks += 1;
        let plan = match search
            .advance((self.ticks * u64::from(settings.work_per_tick)).saturating_sub(search.work()))
        {
            Outcome::OutOfBudget if self.ticks < settings.planning_ticks.into() => return Ok(None),
            Outcome::Unsolvable => return Err("no plan reaches it".into()),
            _ => search.best_so_far().ok_or("none was found in time")?,
        };
        self.problem.read(rules, &plan).map(Some).map_err(|error| error.to_string())
    }

    fn schedule(&mut self, situation: &Situation) -> Result<Progress, String> {
        let (settings, Some(timing)) = (&situation.doctrine.economy, &self.timing) else {
            return Ok(Progress::Thinking);
        };
        let (scheduler, done) = match &mut self.scheduler {
            Some(scheduler) => scheduler,
            none => none.insert((timing.scheduler(situation.rules).map_err(|error| error.to_string())?, 0)),
        };
        self.ticks += 1;
        let (wanted, most) = (
            timing.work(settings.scheduling_work.into()),
            u64::from(settings.work_per_tick) / SCHEDULING_COST,
        );
        // While an older plan goes on there is no hurry, and an even load is kinder to the host's frame rate.
        let leisure = situation.ticks(settings.scheduling_beats).min(settings.planning_ticks / 2).max(1);
        let slice =
            if self.is_urgent { most } else { wanted.div_ceil(leisure.into()).max(most / 3).min(most) };
        // A long order takes a tick of its own to read.
        let due = wanted.div_ceil(slice.max(1)) + u64::from(!self.is_urgent && wanted > slice);
        let granted = (self.ticks * slice).min(wanted + self.ticks.saturating_sub(due) * slice);
        scheduler.advance(granted.saturating_sub(std::mem::replace(done, granted)));
        let is_late = self.ticks >= settings.planning_ticks.into();
        match (self.ticks >= due || is_late).then(|| scheduler.best()).flatten() {
            Some(order) => {
                Ok(Progress::Found(timing.read(situation.rules, &order, std::mem::take(&mut self.started))))
            }
            None if is_late => Err("no way to pay for it was found in time".into()),
            None => Ok(Progress::Thinking),
        }
    }
}
