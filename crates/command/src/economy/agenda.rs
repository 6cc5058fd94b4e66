//! A plan being carried out: a partial order of steps, each started when it can be.

use fieldcraft_game::Tick;
use serde::{Deserialize, Serialize};

use super::Goal;
use super::investment::Timed;
use super::jobs::{Jobs, StepRef};
use super::ledger::Ledger;
use super::product::{Product, Work};
use super::supervisor::Cause;
use crate::journal::counted;
use crate::situation::Situation;
use crate::staff::Staff;
use crate::{Detail, PlannedStep, StepState, Topic};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    Waiting,
    Running,
    Done,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Step {
    work: Work,
    after: Vec<usize>,
    start: Tick,
    end: Tick,
    is_investment: bool,
    state: State,
    failures: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Agenda {
    number: u32,
    pub adopted: Tick,
    /// When a step last started or ended.
    pub last_progress: Tick,
    /// In order of planned start, which is also their claim on the stock.
    steps: Vec<Step>,
}

impl Agenda {
    pub fn new(number: u32, now: Tick, timed: Vec<Timed>, predecessors: Vec<Vec<usize>>) -> Self {
        let step = |(timed, after): (Timed, Vec<usize>)| Step {
            work: timed.work,
            after,
            start: now.saturating_add(timed.start),
            end: now.saturating_add(timed.end),
            is_investment: timed.is_investment,
            state: State::Waiting,
            failures: 0,
        };
        Self {
            number,
            adopted: now,
            last_progress: now,
            steps: timed.into_iter().zip(predecessors).map(step).collect(),
        }
    }

    pub fn announce(&self, situation: &Situation, goal: &Goal, cause: &Cause, staff: &mut Staff) {
        let rules = situation.rules;
        let bar =
            |step: &Step| PlannedStep { label: step.work.label(rules), start: step.start, end: step.end };
        let finish = self.steps.iter().map(|step| step.end).max().unwrap_or(situation.tick);
        let investments = self.steps.iter().filter(|step| step.is_investment).count();
        let for_speed =
            if investments > 0 { format!(", {investments} of them for speed") } else { String::new() };
        let what = format!(
            "Plans {} for {} by tick {finish}{for_speed}",
            counted(self.steps.len(), "step"),
            goal.describe(rules)
        );
        let steps = self.steps.iter().map(bar).collect();
        staff.record(Topic::Plan, what, &cause.why).with(Detail::Plan {
            plan: self.number,
            repair: cause.is_repair,
            steps,
        });
    }

    /// When the first step that still waits should have started.
    pub fn next_start(&self) -> Option<Tick> {
        self.steps.iter().find(|step| step.state == State::Waiting).map(|step| step.start)
    }

    /// Notes that a job has ended. Gives how often its step has failed, if the step is this plan's.
    pub fn settle(&mut self, now: Tick, (plan, index): StepRef, succeeded: bool) -> Option<u32> {
        let step = self.steps.get_mut(index).filter(|_| plan == self.number)?;
        step.state = if succeeded { State::Done } else { State::Waiting };
        step.failures += u32::from(!succeeded);
        self.last_progress = now;
        Some(step.failures)
    }

    pub fn dispatch(
        &mut self,
        situation: &Situation,
        ledger: &mut Ledger,
        jobs: &mut Jobs,
        staff: &mut Staff,
    ) {
        let mut refused: Vec<Product> = Vec::new();
        for index in 0..self.steps.len() {
            let step = &self.steps[index];
            if step.state != State::Waiting
                || step.work.product().is_some_and(|product| refused.contains(&product))
                || step.after.iter().any(|&earlier| self.steps[earlier].state != State::Done)
            {
                continue;
            }
            if step.is_investment
                && situation.doctrine.supervisor
                && has_idle_maker(situation, step.work, jobs)
            {
                continue;
            }
            let Some(grant) = ledger.request(situation, step.work, jobs, staff) else {
                refused.extend(step.work.product());
                continue;
            };
            let purpose = if step.is_investment { "is sooner done with it" } else { "needs it" };
            let what = format!(
                "Has {} {} {}",
                situation.kind(grant.unit).name,
                grant.unit.id,
                step.work.label(situation.rules)
            );
            staff
                .record(Topic::Step, what, format!("plan {} {purpose}", self.number))
                .about([grant.unit.id])
                .at(grant.site.unwrap_or(grant.unit.position))
                .with(Detail::Step { plan: self.number, step: index, state: StepState::Started });
            jobs.start(situation, grant, Some((self.number, index)), staff);
            self.steps[index].state = State::Running;
            self.last_progress = situation.tick;
        }
    }
}

/// Whether `work` is one more of a building that stands idle already, which shows that income is less than planned.
fn has_idle_maker(situation: &Situation, work: Work, jobs: &Jobs) -> bool {
    let mut makers = situation.own_where(|kind| kind.is_building() && !kind.depot);
    makers.any(|maker| {
        work.product() == Some(Product::Kind(maker.kind)) && jobs.iter().all(|job| job.unit != maker.id)
    })
}
