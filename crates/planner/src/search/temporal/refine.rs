//! Betters a plan whose steps can each be taken whole, by changing part of it again and again.
//!
//! A change moves or drops some steps, replays the rest with stand-ins, and *dives* for whatever goals that loses. A dive
//! follows relaxed plans in which a step weighs what it costs plus how long it would wait, so idle hands get the work.
//! Where dives get nowhere, as in a puzzle, a search finds another ending. A change that is a little worse may be kept, as in annealing.

use super::activities::{Activities, end_of, start_of};
use super::investments::{investments, save_up};
use super::keeper::Keeper;
use super::overlap::{may_help, overlap};
use super::run::{Event, Run};
use super::timeline::time;
use super::whole::{Prices, Whole};
use crate::heuristic::{Estimate, Heuristic, Relaxation};
use crate::lists::mix;
use crate::meter::Meter;
use crate::search::lane::{Lane, Style, Turn};
use crate::search::lookahead::Lookahead;
use crate::search::replay::Replayer;

/// The shares of the goals' mean time and of the steps' summed time that count beside the makespan. They tell apart
/// the many plans that share one critical path.
const GOAL_TIME_SHARE: f64 = 0.3;
const BUSY_TIME_SHARE: f64 = 0.3;
/// A change may be kept if it is worse by up to this share.
const SLACK: f64 = 0.02;
/// So many changes in a row for each step, with no gain, end the attempt.
const PATIENCE_PER_STEP: usize = 300;
/// The work in which the cheap changes must better the plan to be left to themselves.
const TRIAL_WORK: u64 = 2_000_000;
/// The most work of one search for another ending.
const REPLAN_WORK: u64 = 5_000_000;

/// A path, and how it fares once scheduled.
#[derive(Clone)]
pub(super) struct Candidate {
    path: Vec<u32>,
    pub events: Vec<Event>,
    /// By step.
    starts: Vec<f64>,
    score: f64,
    /// The score, with the shares that break its ties.
    guide: f64,
}

#[derive(Clone, Copy)]
enum Change {
    Shift,
    Omit,
    Reassign,
    Cut,
    Invest,
    Replan,
}

pub(super) struct Refiner<'a> {
    activities: &'a Activities<'a>,
    whole: &'a Whole,
    pub replayer: Replayer<'a>,
    heuristic: Heuristic<'a>,
    lookahead: Lookahead<'a>,
    run: Run<'a>,
    overlaps: bool,
    investments: Vec<u32>,
    time_price: f64,
    /// The summed time of the first plan's steps, over its makespan.
    parallelism: Option<f64>,
    /// Whether the cheap changes have had their trial and gained nothing, so that searches join them.
    is_stuck: bool,
    seed: u64,
    relaxation: &'a Relaxation<'a>,
    meter: &'a Meter,
}

impl<'a> Refiner<'a> {
    pub async fn new(
        activities: &'a Activities<'a>,
        whole: &'a Whole,
        relaxation: &'a Relaxation<'a>,
        meter: &'a Meter,
    ) -> Self {
        Self {
            activities,
            whole,
            replayer: Replayer::new(&whole.ground, &relaxation.graph, meter).await,
            heuristic: Heuristic::new(relaxation, Estimate::Balanced, meter).await,
            lookahead: Lookahead::new(relaxation),
            run: Run::new(activities),
            overlaps: may_help(activities),
            investments: investments(activities, whole, relaxation, meter).await,
            time_price: Prices::of(activities.task).time,
            parallelism: None,
            is_stuck: false,
            seed: 0,
            relaxation,
            meter,
        }
    }

    /// Schedules a path that reaches the goal.
    pub async fn judge(&mut self, path: Vec<u32>) -> Option<Candidate> {
        let serial = self.whole.events(self.activities, &path);
        let overlapped = self.overlaps.then(|| overlap(self.activities, &mut self.run, &serial)).flatten();
        let mut candidate = overlapped.and_then(|events| self.measure(&path, events));
        if candidate.is_none() && self.run.replay(&serial) {
            candidate = self.measure(&path, serial);
        }
        self.meter.spend(20 + 4 * path.len() + self.run.take_work()).await;
        candidate
    }

    /// `events` have just been run.
    fn measure(&mut self, path: &[u32], events: Vec<Event>) -> Option<Candidate> {
        let makespan = self.run.is_goal().then(|| self.run.schedule())??;
        let busy = time(self.run.instances.iter().map(|instance| instance.end - instance.start).sum());
        let parallelism = *self.parallelism.get_or_insert((busy / makespan).max(1.0));
        let strain = GOAL_TIME_SHARE * self.run.mean_goal_time() + BUSY_TIME_SHARE * busy / parallelism;
        let (starts, score) =
            (self.run.instances.iter().map(|instance| instance.start).collect(), self.run.score(makespan));
        Some(Candidate {
            path: path.to_vec(),
            events,
            starts,
            score,
            guide: score + self.time_price * strain,
        })
    }

    /// Changes `best` until it has long stopped gaining, and offers each better plan.
    pub async fn refine(&mut self, best: &mut Candidate, keeper: &mut Keeper<'_>) {
        let (mut current, mut idle) = (best.clone(), 0);
        let (first_score, trial_end) = (keeper.best, self.meter.spent() + TRIAL_WORK);
        let mut spent = vec![(0, Change::Shift), (0, Change::Omit), (0, Change::Reassign), (0, Change::Cut)];
        spent.extend((!self.investments.is_empty()).then_some((0, Change::Invest)));
        spent.push((0, Change::Replan));
        while idle < PATIENCE_PER_STEP * best.path.len() && !current.path.is_empty() {
            idle += 1;
            self.is_stuck |= self.meter.spent() > trial_end && keeper.best >= first_score;
            let kinds = spent.len() - usize::from(!self.is_stuck);
            // Each kind of change gets a like share of the work.
            let Some((spent, change)) = spent[..kinds].iter_mut().min_by_key(|kind| kind.0) else { return };
            let before = self.meter.spent();
            let changed = match self.change(*change, &current).await {
                Some(path) if path != current.path => self.judge(path).await,
                _ => None,
            };
            self.meter.spend(20).await;
            *spent += self.meter.spent() - before;
            let Some(changed) = changed else { continue };
            if changed.score < keeper.best {
                keeper.offer(&changed.events).await;
            }
            if changed.guide < best.guide {
                (*best, idle) = (changed.clone(), 0);
            }
            let allowed = current.guide.max(best.guide + SLACK * self.share() * best.guide.abs());
            if changed.guide <= allowed {
                current = changed;
            }
        }
    }

    async fn change(&mut self, change: Change, current: &Candidate) -> Option<Vec<u32>> {
        let mut order: Vec<usize> = (0..current.path.len()).collect();
        if self.below(2) == 0 {
            order.sort_by(|&a, &b| current.starts[a].total_cmp(&current.starts[b]));
        }
        let mut steps: Vec<u32> = order.into_iter().map(|index| current.path[index]).collect();
        self.meter.spend(4 * steps.len()).await;
        let place = self.below(steps.len());
        match change {
            Change::Shift => {
                let block = self.take_block(&mut steps, place);
                let target = self.below(steps.len() + 1);
                steps.splice(target..target, block);
            }
            Change::Invest => return self.invest(steps, place).await,
            Change::Omit => drop(self.take_block(&mut steps, place)),
            Change::Reassign => {
                let arguments = &self.whole.ground.binding(steps[place])[1..];
                let object = *arguments.get(self.below(arguments.len().max(1)))?;
                let (from, mut index) = (self.below(2) * place, 0);
                steps.retain(|&step| {
                    index += 1;
                    index <= from || !self.whole.ground.binding(step)[1..].contains(&object)
                });
            }
            Change::Cut | Change::Replan => steps.truncate(place * self.below(4).min(1)),
        }
        let (mut state, mut path) = (self.whole.ground.task.initial.clone(), Vec::new());
        self.follow(&steps, &mut state, &mut path).await;
        if self.whole.ground.task.is_goal(&state) {
            return Some(path);
        }
        match change {
            Change::Shift | Change::Omit | Change::Invest => return None,
            Change::Replan => path = self.replan(&path).await?,
            Change::Reassign | Change::Cut => {
                self.dive(&mut state, &mut path, 2 * current.path.len() + 10).await?
            }
        }
        Some(self.without_idle_steps(path).await)
    }

    /// Adds an investment at `place`, and whatever pays for it and for the steps that it leaves short.
    async fn invest(&mut self, mut steps: Vec<u32>, place: usize) -> Option<Vec<u32>> {
        let (choice, salt) = (self.below(self.investments.len()), self.below(usize::MAX));
        steps.insert(place, self.investments[choice]);
        let (mut state, mut path) = (self.whole.ground.task.initial.clone(), Vec::new());
        for step in steps {
            let work = save_up(self.relaxation, step, salt, &mut state, &mut path);
            self.meter.spend(2 + work + self.replayer.take_work()).await;
            self.replayer.try_apply(step, &mut state).then_some(())?;
            path.push(step);
        }
        self.whole.ground.task.is_goal(&state).then_some(path)
    }

    /// Removes the step at `place`, and a few that each wait on the one before.
    fn take_block(&mut self, steps: &mut Vec<u32>, mut place: usize) -> Vec<u32> {
        let mut block = vec![steps.remove(place)];
        let activity = |step: u32| self.whole.origins[step as usize].0;
        for _ in 0..self.seed % 4 {
            let last = end_of(activity(block[block.len() - 1]));
            let waits = |&step: &u32| self.activities.conflict(last, start_of(activity(step)), true);
            let Some(offset) = steps[place..].iter().position(waits) else { break };
            place += offset;
            block.push(steps.remove(place));
        }
        block
    }

    /// Takes each step or a stand-in, and tries again at the end those that fail.
    async fn follow(&mut self, steps: &[u32], state: &mut [u64], path: &mut Vec<u32>) {
        let mut failed = Vec::new();
        for &step in steps {
            let taken = if self.replayer.try_apply(step, state) {
                Some(step)
            } else {
                self.replayer.redirect(step, state)
            };
            path.extend(taken);
            failed.extend(taken.is_none().then_some(step));
        }
        if !self.whole.ground.task.is_goal(state) {
            path.extend(failed.into_iter().filter(|&step| self.replayer.try_apply(step, state)));
        }
        self.meter.spend(self.replayer.take_work()).await;
    }

    async fn dive(&mut self, state: &mut [u64], path: &mut Vec<u32>, longest: usize) -> Option<()> {
        let (task, activities, whole) = (&self.whole.ground.task, self.activities, self.whole);
        let (salt, noise, stride) = (self.next(), self.share(), 1 << self.below(5));
        let impatience = self.time_price * self.share() * self.share();
        self.lookahead.vary(salt);
        while !task.is_goal(state) {
            (path.len() < longest && self.run.replay(&whole.events(activities, path))).then_some(())?;
            self.run.schedule()?;
            let timeline = &self.run.timeline;
            let weight = |operator: u32| {
                let wait = timeline.earliest(&activities.uses[start_of(whole.origins[operator as usize].0)]);
                let cost = task.operators[operator as usize].cost + impatience * time(wait);
                cost * (1.0 + noise * share_of(mix(salt ^ u64::from(operator))))
            };
            self.heuristic.reweigh(weight);
            self.meter.spend(2 * task.operators.len() + self.run.take_work()).await;
            self.heuristic.evaluate(state, self.meter).await?;
            let jump = self.lookahead.run(state, &self.heuristic.steps, self.meter).await;
            let jump = &jump[..jump.len().min(2 * stride)];
            jump.first()?;
            jump.iter().for_each(|&operator| _ = self.replayer.try_apply(operator, state));
            path.extend(jump);
        }
        Some(())
    }

    /// Searches on from `opening`, with costs that are blurred so that each search takes another way.
    async fn replan(&mut self, opening: &[u32]) -> Option<Vec<u32>> {
        let (ground, meter) = (&self.whole.ground, self.meter);
        let deadline = meter.spent() + REPLAN_WORK;
        let style = Style { estimate: Estimate::Plain, looks_ahead: self.below(2) == 0, greed: None };
        let mut lane = Lane::new(ground, self.relaxation, style, opening, meter).await;
        let (salt, noise) = (self.next(), self.share());
        lane.reweigh(|operator| {
            ground.task.operators[operator as usize].cost
                * (1.0 + noise * share_of(mix(salt ^ u64::from(operator))))
        });
        while meter.spent() < deadline {
            match lane.take_turn(meter).await {
                Turn::Going => {}
                Turn::Reached(path) => return Some(path),
                Turn::Exhausted => break,
            }
        }
        None
    }

    /// Drops the steps on which neither the goal nor any step that is kept can depend.
    async fn without_idle_steps(&mut self, mut path: Vec<u32>) -> Vec<u32> {
        let task = &self.whole.ground.task;
        let mut state = task.initial.clone();
        let mut index = 0;
        let (mut trial, mut kept) = (Vec::new(), Vec::new());
        while index < path.len() {
            trial.clone_from(&state);
            kept.clear();
            kept.extend(
                path[index + 1..].iter().copied().filter(|&step| self.replayer.try_apply(step, &mut trial)),
            );
            if task.is_goal(&trial) {
                path.truncate(index);
                path.extend(&kept);
            } else {
                self.replayer.try_apply(path[index], &mut state);
                index += 1;
            }
            self.meter.spend(task.state_work() + self.replayer.take_work() / 2).await;
        }
        path
    }

    fn next(&mut self) -> u64 {
        self.seed = mix(self.seed.wrapping_add(1));
        self.seed
    }

    fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    fn share(&mut self) -> f64 {
        share_of(self.next())
    }
}

/// A number from 0 to 1.
fn share_of(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}
