//! The commanders that gather, build, train and research.
//!
//! Desires become a [`Goal`] (`needs`). The planner finds the fewest steps to it (`problem`, `planning`), and
//! `investment` adds the gatherers and makers that bring it sooner. The result is an `agenda`, whose steps start
//! as `jobs` when their predecessors are done and the `ledger` grants their cost. The `supervisor` calls for a new
//! plan when the world departs from the old one. With no plan, `greedy` keeps the makers busy.

mod agenda;
mod breach;
mod expansion;
mod gather;
mod goal;
mod greedy;
mod improvement;
mod income;
mod investment;
mod jobs;
mod ledger;
mod mix;
mod needs;
mod opening;
mod placement;
mod planning;
mod problem;
mod product;
mod settings;
mod supervisor;
mod timeline;

use fieldcraft_game::{Rules, Tick};
use fieldcraft_planner::Plan;
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use self::agenda::Agenda;
use self::gather::Gathering;
pub use self::goal::{Goal, PlanningError};
use self::investment::Purpose;
use self::jobs::Jobs;
use self::ledger::Ledger;
use self::needs::{Books, Wants};
pub(crate) use self::opening::OpeningSettings;
use self::planning::{Planning, Progress};
pub use self::problem::{Form, Problem};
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
    Planning(Box<Planning>, Cause),
    /// A plan from outside, to be adopted on the next tick.
    Handed(Box<Problem>, Vec<Work>),
    Following(Agenda),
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

    pub fn problem(&self, situation: &Situation, goal: Goal, form: Form) -> Problem {
        Problem::new(situation, &self.books.income, &self.jobs, goal, form)
    }

    pub fn execute(&mut self, rules: &Rules, problem: Problem, plan: &Plan) -> Result<(), PlanningError> {
        let works = problem.read(rules, plan)?;
        self.pursue(problem.goal().clone());
        self.method = Method::Handed(Box::new(problem), works);
        Ok(())
    }

    /// Takes in what happened since the last tick.
    pub fn take_stock(&mut self, situation: &Situation, staff: &mut Staff) {
        for ended in self.jobs.review(situation, staff) {
            let agenda = if let Method::Following(agenda) = &mut self.method { Some(agenda) } else { None };
            self.supervisor.note(situation, &ended, agenda, staff);
        }
        self.books.update(situation, &self.jobs, self.supervisor.bad_sites());
    }

    pub fn urge(&self, situation: &Situation, desire: Desire) -> Urge {
        self.books.urge(situation, &self.jobs, desire)
    }

    /// Decides whether to go on as before, and if not, sets a new goal.
    pub fn review(&mut self, situation: &Situation, motivations: &Motivations, staff: &mut Staff) {
        if situation.doctrine.supervisor {
            self.gathering.heed_raids(situation, &self.books, staff);
        }
        if self.given.as_ref().is_some_and(|goal| goal.is_reached(situation)) && self.jobs.is_empty() {
            staff.record(Topic::Goal, "Has reached the goal that it was given", "");
            self.given = None;
            self.method = Method::Undecided;
        }
        let wants = if self.given.is_some() {
            self.wants
        } else {
            Wants::of(situation, motivations, &self.books, &self.jobs)
        };
        let cause = match &self.method {
            Method::Planning(..) | Method::Handed(..) => None,
            Method::Undecided => Some(Cause::routine("it has no plan")),
            _ if wants != self.wants => Some(Cause::routine("its goals have changed")),
            Method::Greedy { since, .. } => {
                situation.has_passed(GREEDY_BEATS, *since).then(|| Cause::routine("it has no plan"))
            }
            Method::Following(agenda) => {
                self.supervisor.judge(situation, agenda, &self.jobs, self.given.is_none())
            }
        };
        let Some(cause) = cause else { return };
        self.wants = wants;
        let goal = self.given.clone().unwrap_or_else(|| self.books.goal(situation, &self.jobs, wants));
        self.method = if situation.doctrine.planner && !goal.is_under_way(situation, &self.jobs) {
            Method::Planning(Box::new(Planning::new(self.problem(situation, goal, Form::Counts))), cause)
        } else {
            Method::Greedy { goal, since: situation.tick }
        };
    }

    /// Thinks a little, starts what can be started, and keeps the gatherers at work.
    pub fn work(&mut self, situation: &Situation, staff: &mut Staff) {
        self.method = match std::mem::take(&mut self.method) {
            Method::Planning(mut planning, cause) => match planning.advance(situation) {
                Progress::Thinking => Method::Planning(planning, cause),
                Progress::Found(works) => self.adopt(situation, planning.problem(), works, &cause, staff),
                Progress::Failed(why) => self.give_up(situation, planning.problem(), why, staff),
            },
            Method::Handed(problem, works) => {
                self.adopt(situation, &problem, works, &Cause::routine("it was handed this plan"), staff)
            }
            unchanged => unchanged,
        };
        let Books { opening, income, .. } = &self.books;
        let war_chest = if self.given.is_none() {
            opening.war_chest(situation, income, &self.jobs)
        } else {
            Default::default()
        };
        let mut ledger =
            Ledger::open(situation, income, &self.jobs, self.supervisor.bad_sites()).keeping(war_chest);
        match &mut self.method {
            Method::Following(agenda) => agenda.dispatch(situation, &mut ledger, &mut self.jobs, staff),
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

    fn adopt(
        &mut self,
        situation: &Situation,
        problem: &Problem,
        works: Vec<Work>,
        cause: &Cause,
        staff: &mut Staff,
    ) -> Method {
        let purpose = match self.given {
            Some(_) => Purpose::Given,
            None if self.wants.defend => Purpose::Defence,
            None => Purpose::War,
        };
        let timed = investment::hasten(situation, &self.books, &self.jobs, problem.goal(), works, purpose);
        match problem.precedence(situation.rules, timed.iter().map(|timed| timed.work)) {
            Ok(predecessors) => {
                self.plans_made += 1;
                let agenda = Agenda::new(self.plans_made, situation.tick, timed, predecessors);
                agenda.announce(situation, problem.goal(), cause, staff);
                self.supervisor.watch(situation);
                Method::Following(agenda)
            }
            Err(error) => self.give_up(situation, problem, error.to_string(), staff),
        }
    }

    fn give_up(
        &mut self,
        situation: &Situation,
        problem: &Problem,
        why: String,
        staff: &mut Staff,
    ) -> Method {
        let goal = problem.goal().clone();
        staff.record(
            Topic::Supervisor,
            format!("Drops the plan for {}", goal.describe(situation.rules)),
            why,
        );
        Method::Greedy { goal, since: situation.tick }
    }
}
