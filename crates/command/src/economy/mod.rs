//! The commanders that gather, build, train and research.
//!
//! Desires become a [`Goal`] (`needs`). The planner finds what that takes (`problem`), and the scheduler times it and
//! adds what speeds it up (`timing`). The result is an `agenda`, whose steps start as `jobs` when the `ledger` grants
//! them, and whose `demand` tells the gatherers what to `gather`. Its `setbacks` are kept, so as not to be
//! repeated. With no plan, `greedy` keeps the makers busy.

mod agenda;
mod books;
mod breach;
mod demand;
mod expansion;
mod fortify;
mod gather;
mod goal;
mod greedy;
mod ground;
mod improvement;
mod income;
mod jobs;
mod ledger;
mod lodes;
mod mix;
mod needs;
mod opening;
mod patches;
mod planning;
mod problem;
mod prospecting;
mod reach;
mod setbacks;
mod siege_train;
mod tech;
mod timing;
mod work;

use fieldcraft_game::{Failure, Rules, Tick};
use fieldcraft_planner::Plan;
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

pub(crate) use self::agenda::{Agenda, Cause};
use self::books::{Books, unearned};
use self::gather::Gathering;
pub use self::goal::{Goal, PlanningError};
use self::greedy::Want;
use self::jobs::{Jobs, Setback};
use self::ledger::Ledger;
use self::needs::Wants;
use self::planning::{Planning, Progress};
pub use self::problem::{Form, Problem};
use self::prospecting::Prospecting;
pub(crate) use self::reach::Reach;
use self::setbacks::Setbacks;
use self::tech::Tech;
pub(crate) use self::tech::way_to;
use self::timing::Means;
use self::work::Making;
use crate::blackboard::Blackboard;
use crate::desires::{Desire, Desires, Urge};
use crate::journal::Decision;
use crate::world::situation::Situation;

/// Until there is a plan, gatherers work as if for this many workers and of each thing in the goal.
const GUESSED_COUNT: u32 = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Economy {
    books: Books,
    gathering: Gathering,
    prospecting: Prospecting,
    jobs: Jobs,
    setbacks: Setbacks,
    /// Why the supervisor or the host wants a new plan.
    summons: Option<Cause>,
    /// A goal from outside, which overrides the desires until it is reached.
    given: Option<Goal>,
    muster: Option<Point>,
    /// What the desires asked when the present goal was set.
    wants: Wants,
    /// The siege engines that have been asked for, and how many in all.
    siege: Option<(Item, u32)>,
    method: Method,
    /// The search for the next plan, during which the old method goes on.
    planning: Option<(Box<Planning>, Cause)>,
    plans_made: u32,
    /// The share of the work that each resource should get.
    shares: Vec<f64>,
}

/// What tells the makers what to make.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Method {
    #[default]
    Undecided,
    Following(Agenda),
    Greedy {
        goal: Goal,
        since: Tick,
        wants: Vec<Want>,
    },
}

impl Economy {
    pub fn pursue(&mut self, goal: Goal) {
        self.muster = goal.muster;
        (self.given, self.method, self.planning) = (Some(goal), Method::Undecided, None);
    }

    pub fn given_goal(&self) -> Option<&Goal> {
        self.given.as_ref()
    }

    pub fn muster_point(&self) -> Option<Point> {
        self.muster
    }

    pub fn problem(&self, situation: &Situation, goal: Goal, form: Form) -> Problem {
        Problem::new(situation, &self.books, &self.jobs, goal, form)
    }

    pub fn execute(&mut self, rules: &Rules, problem: Problem, plan: &Plan) -> Result<(), PlanningError> {
        let works = problem.read(rules, plan)?;
        self.pursue(problem.goal().clone());
        self.planning = Some((
            Box::new(Planning::new(problem, Some(works), true)),
            Cause::routine("it was handed this plan"),
        ));
        Ok(())
    }

    /// Takes in what happened since the last tick.
    pub fn take_stock(&mut self, situation: &Situation, has_leisure: bool, board: &mut Blackboard) {
        for ended in self.jobs.review(situation, board) {
            let agenda = if let Method::Following(agenda) = &mut self.method { Some(agenda) } else { None };
            let failures = agenda
                .zip(ended.job.step)
                .and_then(|(it, step)| it.settle(situation.tick, step, ended.setback.is_none()));
            self.setbacks.note(situation, &ended, failures, board);
            // A step of the present plan is tried again in its turn. An older one's builder would walk home for nothing.
            let is_blocked = matches!(ended.setback, Some(Setback::Refused(Failure::SiteBlocked)));
            if is_blocked && failures.is_none() {
                self.jobs.move_site(situation, &ended.job, self.setbacks.bad_sites(), board);
            }
        }
        self.setbacks.forget_old_refusals(situation);
        let refused = self.setbacks.refused(situation);
        self.books.update(
            situation,
            &self.jobs,
            &self.gathering.rates,
            (&refused, self.setbacks.bad_sites()),
            has_leisure && self.planning.is_none(),
        );
    }

    pub fn urge(&self, situation: &Situation, desire: Desire) -> Urge {
        self.books.urge(situation, desire)
    }

    /// The plan that is being carried out, unless a new one is on its way.
    pub fn agenda(&self) -> Option<&Agenda> {
        if let (Method::Following(agenda), None) = (&self.method, &self.planning) {
            Some(agenda)
        } else {
            None
        }
    }

    /// What retrying has not mended since that plan was made.
    pub fn dead_end(&self) -> Option<&str> {
        self.setbacks.dead_end.as_deref()
    }

    /// Whether most of the siege engines that the army needs are still to come.
    pub fn owes_siege(&self, situation: &Situation) -> bool {
        matches!(self.siege, Some((Item::Kind(kind), total)) if 2 * situation.count(kind) < total as usize)
    }

    pub fn deposits_worked(&self) -> usize {
        self.books.income.mines.len()
    }

    /// Whether it serves the desires, and not a goal from outside.
    pub fn is_open_ended(&self) -> bool {
        self.given.is_none()
    }

    pub fn replan(&mut self, cause: Cause) {
        self.summons = Some(cause);
    }

    /// Looks at everything again, since the host has changed what may be used.
    pub fn heed_host(&mut self) {
        self.books.discard();
        self.gathering.reconsider();
        // A plan that was handed in is the host's own.
        if self.given.is_none() {
            self.replan(Cause::routine("the game has given an instruction"));
        }
    }

    /// Has gatherers leave the deposits in some `dangers`, each a centre and a radius.
    pub fn keep_away_from(&mut self, dangers: &[(Point, f64)], board: &mut Blackboard) {
        self.gathering.heed_raids(dangers, &self.books.income, board);
    }

    /// Decides whether to go on as before, and if not, sets a new goal.
    pub fn review(&mut self, situation: &Situation, desires: &Desires, board: &mut Blackboard) {
        if self.given.as_ref().is_some_and(|goal| goal.is_reached(situation)) && self.jobs.is_empty() {
            board.decide(Decision::Reach, "Has reached the goal that it was given", "");
            (self.given, self.method, self.planning) = (None, Method::Undecided, None);
        }
        if let (Some(goal), Method::Greedy { .. }) = (&self.given, &self.method)
            && self.cause_to_rethink(situation, self.wants).is_some()
            && let Some(why) = goal.obstacle(situation, &Tech::new(situation, &self.jobs, &self.books.barred))
        {
            board.decide(Decision::Abandon, "Gives up the goal that it was given", why);
            (self.given, self.method) = (None, Method::Undecided);
        }
        let wants = if self.given.is_some() {
            self.wants
        } else {
            Wants::of(situation, desires, &self.books, &self.jobs)
        };
        let summons = self.summons.take_if(|_| self.planning.is_none());
        if let Some(cause) = summons.or_else(|| self.cause_to_rethink(situation, wants)) {
            self.wants = wants;
            let goal =
                self.given.clone().unwrap_or_else(|| self.books.goal(situation, &self.jobs, wants, desires));
            let tech = Tech::new(situation, &self.jobs, &self.books.barred);
            self.siege = goal.asked_by(Desire::Attack).or(self.siege.filter(|it| tech.count(it.0) >= it.1));
            if situation.doctrine.planner && !goal.is_under_way(&tech) {
                let problem = self.problem(situation, goal, Form::Counts).in_whole_batches();
                self.planning = Some((
                    Box::new(Planning::new(problem, None, matches!(self.method, Method::Undecided))),
                    cause,
                ));
            } else {
                self.method = Method::Greedy { goal, since: situation.tick, wants: Vec::new() };
            }
        }
        self.foresee_purchases(situation);
        self.jobs.man_sites(situation, board);
        self.prospecting.command(situation, &self.books, board);
    }

    fn cause_to_rethink(&self, situation: &Situation, wants: Wants) -> Option<Cause> {
        match &self.method {
            _ if self.planning.is_some() => None,
            Method::Undecided => Some(Cause::routine("it has no plan")),
            _ if wants != self.wants => Some(Cause::routine("its goals have changed")),
            Method::Greedy { since, .. } => situation
                .has_passed(situation.doctrine.economy.greedy_beats, *since)
                .then(|| Cause::routine("it has no plan")),
            Method::Following(agenda) => agenda.end(situation, &self.jobs, self.given.is_none()),
        }
    }

    /// Works out what is about to be bought, and so what to gather.
    fn foresee_purchases(&mut self, situation: &Situation) {
        if let Method::Greedy { goal, wants, .. } = &mut self.method {
            let open_ended = self.given.is_none() && situation.doctrine.motivations;
            *wants = greedy::wants(
                situation,
                goal,
                open_ended,
                (&self.books, &self.shares),
                &self.jobs,
                self.setbacks.bad_sites(),
            );
        }
        let mut purchases = self.method.purchases();
        if let Some((planning, _)) = self.planning.as_ref().filter(|_| purchases.is_empty()) {
            let items = situation
                .roles
                .gatherer
                .map(Item::Kind)
                .into_iter()
                .chain(planning.goal().products.iter().map(|it| it.0));
            purchases.extend(
                items.map(|item| Making { count: GUESSED_COUNT, ..Making::one(item, situation.home) }),
            );
        }
        self.shares =
            demand::shares(situation, &self.books.income, self.jobs.free_stock(situation), &purchases);
    }

    /// Starts what can be started, and keeps the gatherers at work.
    pub fn work(&mut self, situation: &Situation, is_mobilised: bool, board: &mut Blackboard) {
        self.dispatch(situation, board);
        self.shares.resize(situation.rules.resources.len(), 1.0);
        self.gathering.command(situation, &self.books, &self.shares, is_mobilised, board);
    }

    /// Gives the search for a plan its slice of work, if there is one.
    pub fn think(&mut self, situation: &Situation, board: &mut Blackboard) {
        let Some((mut planning, cause)) = self.planning.take() else { return };
        let means = || Means {
            books: &self.books,
            jobs: &self.jobs,
            bad_sites: self.setbacks.bad_sites(),
            unsettled: self.gathering.unsettled(situation),
            leftovers: if matches!(self.method, Method::Following(_)) {
                self.method.purchases()
            } else {
                Vec::new()
            },
            horizon: self.given.is_none().then(|| self.wants.horizon(situation)),
        };
        self.method = match planning.advance(situation, means, board) {
            Progress::Thinking => return self.planning = Some((planning, cause)),
            Progress::Found(steps) => {
                self.plans_made += 1;
                let agenda = Agenda::new(self.plans_made, situation.tick, planning.goal().clone(), steps);
                agenda.announce(situation, &cause.why, cause.is_repair, board);
                self.setbacks.begin_plan(situation);
                Method::Following(agenda)
            }
            Progress::Failed(why) => {
                let goal = planning.goal().clone();
                board.decide(
                    Decision::Abandon,
                    format!("Drops the plan for {}", goal.describe(situation.rules)),
                    why,
                );
                Method::Greedy { goal, since: situation.tick, wants: Vec::new() }
            }
        };
        self.foresee_purchases(situation);
        self.gathering.reconsider();
    }

    fn dispatch(&mut self, situation: &Situation, board: &mut Blackboard) {
        if matches!(self.method, Method::Undecided) {
            return;
        }
        let Books { opening, income, .. } = &self.books;
        let war_chest = if self.given.is_none() {
            opening.war_chest(situation, income, &self.jobs)
        } else {
            Default::default()
        };
        let (kept, gathered) =
            (1.0 - self.books.waste(situation), self.gathering.rates.iter().chain(std::iter::repeat(&0.0)));
        let rates = unearned(situation)
            .zip(gathered)
            .map(|(unearned, gathered)| unearned + kept * gathered)
            .collect();
        let mut ledger = Ledger::open(situation, rates, &self.jobs, &self.setbacks).keeping(war_chest);
        let started = match &mut self.method {
            Method::Following(agenda) => agenda.dispatch(situation, &mut ledger, &mut self.jobs, board),
            Method::Greedy { goal, wants, .. } => {
                greedy::dispatch(situation, wants, !goal.fewest_steps, &mut ledger, &mut self.jobs, board)
            }
            Method::Undecided => Vec::new(),
        };
        if let Some((planning, _)) = &mut self.planning {
            planning.note(started);
        }
        for (kind, near) in ledger.close() {
            self.setbacks.note_no_site(situation, kind, near);
        }
    }
}

impl Method {
    /// What it is about to buy, in order.
    fn purchases(&self) -> Vec<Making> {
        match self {
            Self::Following(agenda) => agenda.waiting().filter_map(|step| step.work.making()).collect(),
            Self::Greedy { wants, .. } => wants.iter().map(|&(making, _)| making).collect(),
            Self::Undecided => Vec::new(),
        }
    }
}
