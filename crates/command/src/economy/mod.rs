//! The commanders that gather, build, train and research.
//!
//! Desires become a [`Goal`] (`needs`). The planner finds the fewest steps to it (`problem`, `planning`), and
//! `investment` adds the gatherers and makers that bring it sooner. The result is an `agenda`, whose steps start
//! as `jobs` when their predecessors are done and the `ledger` grants their cost. The `supervisor` calls for a new
//! plan when the world departs from the old one. With no plan, `greedy` keeps the makers busy.

mod expansion;
mod gather;
mod goal;
mod greedy;
mod income;
mod jobs;
mod ledger;
mod mix;
mod needs;
mod opening;
mod placement;
mod product;
mod settings;
mod supervisor;

use fieldcraft_game::{Rules, Tick};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use self::gather::Gathering;
pub use self::goal::{Goal, PlanningError};
use self::jobs::Jobs;
use self::ledger::Ledger;
use self::needs::{Books, Wants};
pub(crate) use self::opening::OpeningSettings;
use self::product::Work;
pub(crate) use self::settings::EconomySettings;
use self::supervisor::{Cause, Supervisor};
use crate::Topic;
use crate::motivations::{Desire, Motivations, Urge};
use crate::situation::Situation;
use crate::staff::Staff;

/// How long the greedy order runs after planning fails or finds nothing to do.
const GREEDY_BEATS: f64 = 2.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Economy {
    books: Books,
    gathering: Gathering,
    jobs: Jobs,
    supervisor: Supervisor,
    /// A goal from outside, which overrides the desires until it is reached.
    given: Option<Goal>,
    muster: Option<Point>,
    /// What the desires asked when the present goal was set.
    wants: Wants,
    method: Method,
    plans_made: u32,
}

/// What tells the makers what to make.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Method {
    #[default]
    Undecided,
    Greedy {
        goal: Goal,
        since: Tick,
    },
}

impl Economy {
    pub fn pursue(&mut self, goal: Goal) {
        self.muster = goal.muster;
        self.given = Some(goal);
        self.method = Method::Undecided;
    }

    pub fn muster_point(&self) -> Option<Point> {
        self.muster
    }

    /// Takes in what happened since the last tick.
    pub fn take_stock(&mut self, situation: &Situation, staff: &mut Staff) {
        for ended in self.jobs.review(situation, staff) {
            self.supervisor.note(situation, &ended, staff);
        }
        self.books.update(situation, &self.jobs, self.supervisor.bad_sites());
    }

    pub fn urge(&self, situation: &Situation, desire: Desire) -> Urge {
        self.books.urge(situation, &self.jobs, desire)
    }

    /// Decides whether to go on as before, and if not, sets a new goal.
    pub fn review(&mut self, situation: &Situation, motivations: &Motivations, staff: &mut Staff) {
        if self.given.as_ref().is_some_and(|goal| goal.is_reached(situation)) && self.jobs.is_empty() {
            staff.record(Topic::Goal, "Has reached the goal that it was given", "");
            self.given = None;
            self.method = Method::Undecided;
        }
        let wants = if self.given.is_some() { self.wants } else { Wants::of(motivations, &self.books) };
        let cause = match &self.method {
            _ if wants != self.wants => Some(Cause::routine("its goals have changed")),
            Method::Undecided => Some(Cause::routine("it has no plan")),
            Method::Greedy { since, .. } => {
                situation.has_passed(GREEDY_BEATS, *since).then(|| Cause::routine("it has no plan"))
            }
        };
        let Some(cause) = cause else { return };
        self.wants = wants;
        let goal = self.given.clone().unwrap_or_else(|| self.books.goal(situation, &self.jobs, wants));
        self.method = Method::Greedy { goal, since: situation.tick };
    }

    /// Thinks a little, starts what can be started, and keeps the gatherers at work.
    pub fn work(&mut self, situation: &Situation, staff: &mut Staff) {
        let mut ledger = Ledger::open(situation, &self.books.income, &self.jobs, self.supervisor.bad_sites());
        match &mut self.method {
            Method::Greedy { goal, .. } => {
                let open_ended = self.given.is_none();
                greedy::dispatch(
                    situation,
                    goal,
                    open_ended,
                    &self.books,
                    &mut ledger,
                    &mut self.jobs,
                    staff,
                );
            }
            _ => {}
        }
        for site in ledger.close() {
            self.supervisor.shun(situation, site);
        }
        self.gathering.command(situation, &self.books, staff);
    }
}
