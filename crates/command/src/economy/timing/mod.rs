//! Hands a plan to the scheduler, which times it and adds what speeds it up, and reads the answer back as work.

mod draft;
mod terms;

use fieldcraft_game::{Rules, Tick, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_schedule::{
    self as schedule, BuildOrder, Item, Outlook, ScheduleError, Scheduler, State, Step,
};
use serde::{Deserialize, Serialize};

use self::draft::first_part;
use self::terms::{limits, outlook, state_of};
use super::agenda::Timed;
use super::books::Books;
use super::jobs::Jobs;
use super::tech::Tech;
use super::work::{Making, Work};
use super::{Goal, ground};
use crate::blackboard::Blackboard;
use crate::desires::Desire;
use crate::journal::Purpose;
use crate::sites::BadSites;
use crate::world::situation::Situation;

/// The changes that are tried on a plan for each step in it, and the work that one takes for each step.
const TRIES_PER_STEP: u64 = 45;
const WORK_PER_TRY: u64 = 2;

/// All that the scheduler is told. It is enough to make the same search again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Timing {
    /// The tick from which its times count.
    from: Tick,
    state: State,
    totals: Vec<(Item, u32)>,
    outlook: Option<Outlook>,
    draft: Vec<Step>,
    /// The middle of each patch in the state.
    patches: Vec<Point>,
    /// What the planner found, with what each piece serves.
    works: Vec<(Work, Purpose, Option<Item>)>,
    home: Point,
}

/// What a plan is timed against.
pub(super) struct Means<'a> {
    pub books: &'a Books,
    pub jobs: &'a Jobs,
    pub bad_sites: &'a BadSites,
    /// The gatherers who have yet to bring in a load.
    pub unsettled: Vec<UnitId>,
    /// What is left of the last plan, which is likely to be good still.
    pub leftovers: Vec<Making>,
    /// The ticks that the goal looks ahead, if other goals will follow it.
    pub horizon: Option<f64>,
}

impl Timing {
    pub fn new(
        situation: &Situation,
        means: &Means,
        goal: &Goal,
        works: Vec<Work>,
        board: &Blackboard,
    ) -> Self {
        let (rules, books) = (situation.own_rules, means.books);
        let tech = Tech::new(situation, means.jobs, &books.barred);
        let works = first_part(rules, works);
        let mut planned = tech.clone();
        let makings = || works.iter().filter_map(|work| work.making());
        makings().for_each(|it| planned.add(it.item, it.count.saturating_mul(it.item.litter(rules))));
        let mut totals: Vec<(Item, u32)> = makings().map(|it| (it.item, planned.count(it.item))).collect();
        totals.sort_unstable();
        totals.dedup();

        let mut state = state_of(situation, means, board);
        let patches = ground::describe(situation, books, means.bad_sites, goal, &mut state);
        state.limits = limits(situation, means, goal, (&tech, &planned), &works);
        let is_goal = |item: Item| goal.products.iter().any(|it| it.0 == item);
        let serves = |item: Item| {
            let needs_it = |&&(part, _): &&(Item, u32)| {
                tech.missing(part).is_some_and(|missing| missing.contains(&item))
            };
            goal.products.iter().find(needs_it).or(goal.products.last()).map(|it| it.0)
        };
        let traced = works.iter().map(|&work| match work {
            Work::Make(Making { item, .. }) if is_goal(item) => (work, Purpose::Goal, Some(item)),
            Work::Make(Making { item, .. }) => (work, Purpose::Prerequisite, serves(item)),
            Work::Move { kind, .. } => (work, Purpose::Goal, Some(Item::Kind(kind))),
        });
        let (works, outlook) =
            (traced.collect(), (!goal.fewest_steps).then(|| outlook(situation, means, goal)));
        let mut timing = Self {
            from: situation.tick,
            state,
            totals,
            outlook,
            draft: Vec::new(),
            patches,
            works,
            home: situation.home,
        };
        timing.draft = timing.first_draft(situation, means, &planned);
        if let Some((siege, _)) = goal.asked_by(Desire::Attack) {
            timing.bring_forward(situation, means, siege);
        }
        timing
    }

    pub fn scheduler(&self, rules: &Rules) -> Result<Scheduler, ScheduleError> {
        let scheduler =
            Scheduler::mending(rules, &self.state, &schedule::Goal::Have(self.totals.clone()), &self.draft)?;
        self.outlook.clone().into_iter().try_fold(scheduler, Scheduler::with_outlook)
    }

    /// The work that a plan of this size is worth, up to `most`.
    pub fn work(&self, most: u64) -> u64 {
        let steps = self.draft.len() as u64 + 4;
        if self.outlook.is_some() { (TRIES_PER_STEP * steps * WORK_PER_TRY * steps).min(most) } else { 1 }
    }

    /// The work in `order`, less what has been `started` since it was asked for.
    pub fn read(&self, rules: &Rules, order: &BuildOrder, mut started: Vec<Making>) -> Vec<Timed> {
        let (mut works, mut timed) = (self.works.clone(), Vec::new());
        for step in &order.steps {
            let mut left = step.count;
            let is_part = |it: &mut (Work, _, _)| {
                it.0.item() == Some(step.item) && left.checked_sub(1).inspect(|&it| left = it).is_some()
            };
            let found = works.extract_if(.., is_part).last();
            let mut count = step.count;
            for done in started.iter_mut().filter(|done| done.item == step.item) {
                let both = count.min(done.count);
                (count, done.count) = (count - both, done.count - both);
            }
            let placed =
                found.and_then(|it| it.0.making()).map(|it| it.near).filter(|&near| near != self.home);
            let near = placed.or(step.patch.map(|patch| self.patches[patch])).unwrap_or(self.home);
            let work = Work::Make(Making {
                item: step.item,
                count,
                maker: Some(step.maker),
                crew: step.makers,
                near,
            });
            let (purpose, serves) = found.map_or((Purpose::Investment, None), |it| (it.1, it.2));
            let [start, end] = [step.start, step.end].map(|it| self.from.saturating_add(it));
            timed.extend((count > 0).then_some(Timed { work, start, end, purpose, serves }));
        }
        for (work, purpose, serves) in works {
            let Work::Move { kind, from, to } = work else { continue };
            let made = timed.iter().filter(|earlier| earlier.work.item() == Some(Item::Kind(kind)));
            let start = made.map(|earlier| earlier.end).max().unwrap_or(self.from);
            let end = start.saturating_add((from.distance(to) / rules.kind(kind).speed) as Tick);
            timed.push(Timed { work, start, end, purpose, serves });
        }
        timed
    }
}
