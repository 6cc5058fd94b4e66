//! A search for a plan that gets a slice of work each tick.

use fieldcraft_planner::{Outcome, Search, Settings};
use serde::{Deserialize, Serialize};

use super::Problem;
use super::product::Work;
use crate::situation::Situation;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Planning {
    problem: Problem,
    ticks: u32,
    /// Not saved: a new search that is given all the work so far comes to the same state.
    #[serde(skip)]
    search: Option<Search>,
}

pub(super) enum Progress {
    Thinking,
    Found(Vec<Work>),
    Failed(String),
}

impl Planning {
    pub fn new(problem: Problem) -> Self {
        Self { problem, ticks: 0, search: None }
    }

    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    pub fn advance(&mut self, situation: &Situation) -> Progress {
        let (rules, settings) = (situation.rules, &situation.doctrine.economy);
        let search =
            self.search.get_or_insert_with(|| Search::new(self.problem.model(rules), Settings::default()));
        self.ticks += 1;
        let granted = u64::from(self.ticks) * u64::from(settings.work_per_tick);
        let plan = match search.advance(granted.saturating_sub(search.work())) {
            Outcome::OutOfBudget if self.ticks < settings.planning_ticks => return Progress::Thinking,
            Outcome::Unsolvable => return Progress::Failed("no plan reaches it".into()),
            _ => search.best_so_far(),
        };
        let Some(plan) = plan else { return Progress::Failed("none was found in time".into()) };
        self.problem
            .read(rules, &plan)
            .map_or_else(|error| Progress::Failed(error.to_string()), Progress::Found)
    }
}
