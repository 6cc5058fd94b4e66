//! A plan being carried out: timed steps, each started as soon as it can be without delaying an earlier one.

use fieldcraft_game::Tick;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::goal::Goal;
use super::jobs::{Jobs, StepRef};
use super::ledger::Ledger;
use super::work::{Making, Work, is_unit};
use crate::blackboard::Blackboard;
use crate::journal::counted;
use crate::journal::{Decision, Detail, PlannedStep, Purpose, StepState};
use crate::world::situation::Situation;

/// How many of the steps that wait are looked at on one tick.
const LOOKAHEAD: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum State {
    Waiting,
    Running,
    Done,
}

/// Why a new plan is made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cause {
    pub why: String,
    pub is_repair: bool,
}

impl Cause {
    pub fn routine(why: &str) -> Self {
        Self { why: why.into(), is_repair: false }
    }

    pub fn repair(why: impl Into<String>) -> Self {
        Self { why: why.into(), is_repair: true }
    }
}

/// A piece of work, when it should start and end, and what it is for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Timed {
    pub work: Work,
    pub start: Tick,
    pub end: Tick,
    pub purpose: Purpose,
    /// The part of the goal that it serves, unless it serves the whole.
    pub serves: Option<Item>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Agenda {
    pub number: u32,
    goal: Goal,
    pub adopted: Tick,
    /// When a step last started or ended.
    pub last_progress: Tick,
    /// In order of planned start, which is also their claim on the stock. With each, its state and its failures.
    steps: Vec<(Timed, State, u32)>,
}

impl Agenda {
    pub(super) fn new(number: u32, now: Tick, goal: Goal, steps: Vec<Timed>) -> Self {
        let steps = steps.into_iter().map(|timed| (timed, State::Waiting, 0)).collect();
        Self { number, goal, adopted: now, last_progress: now, steps }
    }

    pub(super) fn announce(&self, situation: &Situation, why: &str, is_repair: bool, board: &mut Blackboard) {
        let (rules, steps) = (situation.rules, || self.steps.iter().map(|(step, ..)| step));
        let bar = |step: &Timed| PlannedStep {
            label: step.work.label(rules),
            start: step.start,
            end: step.end,
            purpose: step.purpose,
            goal: self.goal.describe_part(rules, step.serves),
            desire: self.goal.desire_for(step.serves).map(|desire| desire.name().to_owned()),
        };
        let finish = steps().filter(|step| step.purpose != Purpose::Investment).map(|step| step.end).max();
        let investments = steps().filter(|step| step.purpose == Purpose::Investment).count();
        let for_speed =
            if investments > 0 { format!(", {investments} of them for speed") } else { String::new() };
        let what = format!(
            "Plans {} for {} by tick {}{for_speed}",
            counted(self.steps.len(), "step"),
            self.goal.describe(rules),
            finish.unwrap_or(situation.tick)
        );
        let plan = Detail::Plan { plan: self.number, repair: is_repair, steps: steps().map(bar).collect() };
        board.decide(Decision::Plan, what, why).with(plan);
    }

    /// The steps that have not started, in order.
    pub(super) fn waiting(&self) -> impl Iterator<Item = &Timed> {
        self.steps.iter().filter(|(_, state, _)| *state == State::Waiting).map(|(step, ..)| step)
    }

    /// When the first of those should start.
    pub fn next_start(&self) -> Option<Tick> {
        self.waiting().next().map(|step| step.start)
    }

    /// The reason for a new plan, if this one is carried out or has plainly stopped. A `rolling` one has no real end.
    pub(super) fn end(&self, situation: &Situation, jobs: &Jobs, rolling: bool) -> Option<Cause> {
        let Some(next_start) = self.next_start() else {
            let is_over = if rolling { situation.has_passed(0.5, self.adopted) } else { jobs.is_empty() };
            return is_over.then(|| Cause::routine("the last plan is carried out"));
        };
        let patience = 2.0 * situation.doctrine.economy.patience_beats;
        (jobs.is_empty() && situation.has_passed(patience, self.last_progress.max(next_start)))
            .then(|| Cause::repair("the last plan has stopped"))
    }

    /// Notes that a job has ended. Gives how often its step has failed, if the step is this plan's.
    pub(super) fn settle(&mut self, now: Tick, (plan, index): StepRef, succeeded: bool) -> Option<u32> {
        let (_, state, failures) = self.steps.get_mut(index).filter(|_| plan == self.number)?;
        *state = if succeeded { State::Done } else { State::Waiting };
        *failures += u32::from(!succeeded);
        self.last_progress = now;
        Some(*failures)
    }

    /// Starts what can be started, and gives what that was.
    pub(super) fn dispatch(
        &mut self,
        situation: &Situation,
        ledger: &mut Ledger,
        jobs: &mut Jobs,
        board: &mut Blackboard,
    ) -> Vec<Making> {
        let waiting = (0..self.steps.len()).filter(|&index| self.steps[index].1 == State::Waiting);
        let (mut refused, mut started): (Vec<Making>, _) = (Vec::new(), Vec::new());
        for index in waiting.take(LOOKAHEAD).collect::<Vec<_>>() {
            let step = &self.steps[index].0;
            let wait = step.start.saturating_sub(situation.tick);
            let work = match step.work {
                Work::Make(making) => {
                    let is_early = !is_unit(making.item, situation.rules)
                        && f64::from(wait) > situation.long_ticks(situation.doctrine.building.earliest_beats);
                    if is_early || refused.iter().any(|it| (it.item, it.maker) == (making.item, making.maker))
                    {
                        ledger.save::<()>(situation, making, wait);
                        continue;
                    }
                    if step.purpose == Purpose::Investment && has_idle_maker(situation, making.item, jobs) {
                        continue;
                    }
                    step.work
                }
                Work::Move { kind, .. } if self.is_making(Item::Kind(kind)) => continue,
                moving => moving,
            };
            // A maker that stands idle while a whole batch is saved up for gains nothing by the batch.
            let part = work.making().and_then(|making| ledger.part_at_hand(situation, making, board));
            let (whole, work) = (work, part.map_or(work, Work::Make));
            let Some(grant) = ledger.request(situation, (work, wait), jobs, board) else {
                refused.extend(work.making());
                continue;
            };
            let what = format!(
                "Has {} {} {}",
                situation.kind(grant.unit).name,
                grant.unit.id,
                work.label(situation.rules)
            );
            board
                .decide(Decision::Begin, what, self.reason(situation, step))
                .about([grant.unit.id])
                .at(grant.site.unwrap_or(grant.unit.position))
                .with(Detail::Step { plan: self.number, step: index, state: StepState::Started });
            jobs.start(situation, grant, part.is_none().then_some((self.number, index)), board);
            started.extend(work.making());
            self.last_progress = situation.tick;
            match whole.making().zip(part) {
                Some((whole, part)) => {
                    self.steps[index].0.work = Work::Make(Making { count: whole.count - part.count, ..whole })
                }
                None => self.steps[index].1 = State::Running,
            }
        }
        started
    }

    fn is_making(&self, item: Item) -> bool {
        self.steps.iter().any(|(step, state, _)| *state != State::Done && step.work.item() == Some(item))
    }

    fn reason(&self, situation: &Situation, step: &Timed) -> String {
        let (plan, goal) = (self.number, self.goal.describe_part(situation.rules, step.serves));
        let desire =
            self.goal.desire_for(step.serves).map_or(String::new(), |it| format!(", for {}", it.aim()));
        match step.purpose {
            Purpose::Goal => format!("plan {plan} asks for {goal}{desire}"),
            Purpose::Prerequisite => format!("plan {plan} needs it for {goal}{desire}"),
            Purpose::Investment => format!("plan {plan} is sooner done with it{desire}"),
        }
    }
}

/// Whether `item` is one more of a trainer that stands idle already, which shows that income is less than planned.
fn has_idle_maker(situation: &Situation, item: Item, jobs: &Jobs) -> bool {
    let Item::Kind(id) = item else { return false };
    let (rules, kind) = (situation.rules, situation.rules.kind(id));
    situation.doctrine.supervises(|it| it.thrift)
        && kind.is_building()
        && !kind.depot
        && kind.housing == 0
        && situation.roles.soldiers.iter().any(|&soldier| rules.kind(soldier).made_by.contains(&id))
        && situation
            .own
            .iter()
            .any(|it| it.kind == id && !it.unfinished && jobs.iter().all(|job| job.unit != it.id))
}
