//! Anneals plans, in rounds that each run longer than the last, so that there is a good order whenever it is asked for.

use fieldcraft_game::{Rules, Tick};

use crate::figures::Library;
use crate::model::{Model, NEVER, Offer, Purchase};
use crate::moves::{Dice, Moves};
use crate::order::{BuildOrder, Step};
use crate::outlook::{Appraiser, Outlook};
use crate::problem::{Goal, Item, LAST_TICK, ScheduleError, State};
use crate::refute::refute;
use crate::repair::Repairer;
use crate::shifts::shifts;
use crate::simulation::Simulation;

/// The most purchases in a plan.
const LONGEST_PLAN: usize = 4000;
const SLICE: u64 = 5000;
/// How often a changed plan is repaired before it is given up.
const REPAIRS: usize = 2;
/// The tries in the first round, and how many times as many the next has.
const FIRST_ROUND: f64 = 1500.0;
const ROUND_GROWTH: f64 = 1.5;
/// A round is no longer than so many tries for the square of the plan's length. Past that, more rounds do better.
const LONGEST_ROUND: f64 = 20.0;
/// The temperatures at which rounds begin, by turns, and at which all end, as shares of what one purchase adds to the
/// energy on average. A hot round can find another kind of plan, and a cool one polishes the best.
const HEATS: [f64; 3] = [0.15, 0.5, 1.2];
const COLD: f64 = 0.02;
/// The weight of the mean end of the goal's steps beside the last one's. It tells apart plans of one makespan.
const PROMPTNESS: f64 = 0.1;
/// The share of the time to a deadline over which a late soldier's worth fades, so that nearly making it counts.
const GRACE: f64 = 0.08;

#[derive(Clone)]
struct Candidate {
    plan: Vec<Purchase>,
    /// What annealing lowers: the score, smoothed.
    energy: f64,
    /// The makespan, or the army's worth below 0.
    score: f64,
}

/// The search for one build order. Give it [work](Self::advance), and take its [best](Self::best) at any time.
///
/// ```
/// use fieldcraft_game::Rules;
/// use fieldcraft_schedule::{Goal, Item, Scheduler, State};
///
/// let rules: Rules = serde_json::from_str(r#"{"resources": ["gold"], "kinds": [
///     {"name": "camp", "income": [1]},
///     {"name": "guard", "speed": 1, "cost": [30], "build_time": 20, "made_by": [0]}]}"#)?;
/// let [camp, guard] = ["camp", "guard"].map(|name| Item::named(&rules, name).unwrap());
/// let mut scheduler = Scheduler::new(&rules, &State::new(vec![10], vec![(camp, 1)]), &Goal::Have(vec![(guard, 2)]))?;
/// scheduler.advance(10_000);
/// assert_eq!(scheduler.best().unwrap().makespan, 70);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Scheduler {
    model: Model,
    moves: Moves,
    library: Library,
    start: Simulation,
    simulation: Simulation,
    dice: Dice,
    /// What is being repaired into a first plan, and how often it has been.
    draft: (Vec<Purchase>, usize),
    drafts: u32,
    present: Option<Candidate>,
    best: Option<Candidate>,
    /// The tries made in this round, and its length.
    round: (f64, f64),
    rounds: usize,
    /// The work that was asked for and is not done; below 0 if more was done.
    credit: i64,
}

impl std::fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Scheduler({:?})", self.model.goal)
    }
}

impl Scheduler {
    /// The work that gives a good order for a goal of some dozens of units, in about half a second.
    pub const USUAL_WORK: u64 = 4_000_000;

    /// A search that has done no work yet.
    pub fn new(rules: &Rules, state: &State, goal: &Goal) -> Result<Self, ScheduleError> {
        let model = Model::new(rules, state, goal)?;
        refute(&model)?;
        let mut library = Library::new(&model);
        Ok(Self {
            moves: Moves::new(&model),
            start: Simulation::new(&model, &mut library),
            simulation: Simulation::new(&model, &mut library),
            draft: (first_army(&model), 0),
            model,
            library,
            dice: Dice::new(),
            drafts: 0,
            present: None,
            best: None,
            round: (0.0, FIRST_ROUND),
            rounds: 0,
            credit: 0,
        })
    }

    /// As [`new`](Self::new), but starts from the `steps` that are left of an earlier order. After a loss, it adds what
    /// they now lack and drops what can no longer be made.
    pub fn mending(rules: &Rules, state: &State, goal: &Goal, steps: &[Step]) -> Result<Self, ScheduleError> {
        let mut scheduler = Self::new(rules, state, goal)?;
        let model = &scheduler.model;
        let plan = steps.iter().filter(|step| step.item.is_in(rules)).take(LONGEST_PLAN).map(|step| {
            let is_it = |it: &Offer| {
                it.item == step.item && it.beside.and_then(|it| model.sources[it].listed) == step.patch
            };
            let offer = model.offers.iter().position(is_it).map_or(model.offer_of(step.item), |it| it as u32);
            Purchase { offer, size: step.count.max(step.makers).clamp(1, model.offer(offer).largest) }
        });
        scheduler.draft.0 = plan.filter(|purchase| model.offer(purchase.offer).tier != NEVER).collect();
        Ok(scheduler)
    }

    /// Makes this a search for the order that is best by `outlook`, and not simply the quickest. Work done so far is lost.
    pub fn with_outlook(mut self, outlook: Outlook) -> Result<Self, ScheduleError> {
        self.model.outlook = Some(Appraiser::new(outlook, &self.model)?);
        (self.present, self.best) = (None, None);
        Ok(self)
    }

    /// Searches on. A unit of `work` is one purchase timed once.
    pub fn advance(&mut self, work: u64) {
        self.credit = self.credit.saturating_add_unsigned(work);
        while self.credit > 0 {
            match self.present.take() {
                Some(present) => self.present = Some(self.anneal(present)),
                None => self.work_on_draft(),
            }
        }
    }

    /// Does up to so much `work`, and asks whether to `go_on` after each half millisecond's worth or so.
    pub fn advance_while(&mut self, mut work: u64, mut go_on: impl FnMut() -> bool) {
        while work > 0 {
            self.advance(work.min(SLICE));
            work = if go_on() { work.saturating_sub(SLICE) } else { 0 };
        }
    }

    /// The best order so far, with nothing in it that makes no difference. `None` means not yet.
    pub fn best(&self) -> Option<BuildOrder> {
        let (model, mut library) = (&self.model, self.library.clone());
        let mut simulation = Simulation::new(model, &mut library);
        let mut time = |plan: &[Purchase], simulation: &mut Simulation| {
            simulation.restart(&self.start);
            simulation.run(model, &mut library, plan, LAST_TICK).ok()?;
            let lacks = Repairer { model, stopped: simulation, dice: None }.complete(&mut Vec::new());
            (!lacks).then(|| judge(model, plan, simulation).1)
        };
        let Candidate { mut plan, mut score, .. } = self.best.clone()?;
        for index in (0..plan.len()).rev() {
            if is_needed(model, &plan, plan[index]) {
                continue;
            }
            let purchase = plan.remove(index);
            // A short search leaves waste behind. Without an outlook the score stands, so more work is never worse.
            let is_no_loss = |&without: &f64| without == score || without < score && model.outlook.is_some();
            match time(&plan, &mut simulation).filter(is_no_loss) {
                Some(without) => score = without,
                None => plan.insert(index, purchase),
            }
        }
        (simulation.moments, simulation.gathering.ledger) = (Some(Vec::new()), Some(Vec::new()));
        time(&plan, &mut simulation)?;
        let last_start = simulation.timings.last().map_or(0, |timing| timing.start);
        let steps = plan.iter().zip(&simulation.timings).map(|(&purchase, timing)| {
            let (offer, count) = (model.offer(purchase.offer), model.count(purchase));
            let (makers, patch) =
                (purchase.size / count, offer.beside.and_then(|it| model.sources[it].listed));
            Step {
                item: offer.item,
                count,
                maker: timing.maker,
                makers,
                patch,
                population: timing.room_used,
                start: timing.start,
                end: timing.end,
            }
        });
        Some(BuildOrder {
            makespan: makespan(model, &simulation),
            steps: steps.collect(),
            shifts: shifts(
                model,
                simulation.moments.as_deref()?,
                simulation.gathering.ledger.as_deref()?,
                last_start,
            ),
            worth: if model.deadline().is_some() { 0.0 - score } else { 0.0 },
        })
    }

    /// Times `plan`, and if it falls short repairs one thing. Says whether it was whole.
    fn check(&mut self, plan: &mut Vec<Purchase>, rolls_dice: bool) -> bool {
        let cutoff = self.model.deadline().map_or(LAST_TICK, |by| by + (GRACE * f64::from(by)) as Tick);
        self.simulation.restart(&self.start);
        let outcome = self.simulation.run(&self.model, &mut self.library, plan, cutoff);
        self.credit -= 4 + self.simulation.timings.len() as i64;
        let dice = rolls_dice.then_some(&mut self.dice);
        let mut repairer = Repairer { model: &self.model, stopped: &self.simulation, dice };
        match outcome {
            Ok(()) => {
                plan.truncate(self.simulation.timings.len());
                !repairer.complete(plan)
            }
            Err(obstacle) => {
                repairer.clear(plan, obstacle);
                false
            }
        }
    }

    /// Repairs the draft once. One that goes round in circles is begun again, with other choices.
    fn work_on_draft(&mut self) {
        let (mut plan, repairs) = std::mem::take(&mut self.draft);
        if self.check(&mut plan, self.drafts > 0) {
            self.present = Some(self.keep(plan));
        } else if repairs < 64 + 4 * plan.len()
            && plan.len() < LONGEST_PLAN.min(200 + 3 * self.model.goal_size())
        {
            self.draft = (plan, repairs + 1);
        } else {
            self.drafts += 1;
            (0..self.dice.below(8))
                .for_each(|_| self.moves.change(&self.model, &mut self.draft.0, &mut self.dice));
        }
    }

    /// Judges the `plan` that was timed last, and remembers it if it is the best.
    fn keep(&mut self, plan: Vec<Purchase>) -> Candidate {
        let (energy, score) = judge(&self.model, &plan, &self.simulation);
        let candidate = Candidate { plan, energy, score };
        if self.best.as_ref().is_none_or(|best| (score, energy) < (best.score, best.energy)) {
            self.best = Some(candidate.clone());
        }
        candidate
    }

    /// Tries one change to `present`, and gives the plan to go on from.
    fn anneal(&mut self, mut present: Candidate) -> Candidate {
        let (tries, length) = self.round;
        self.round.0 += 1.0;
        if tries >= length {
            present = self.best.clone().unwrap_or(present);
            self.rounds += 1;
            let size = present.plan.len() as f64 + 4.0;
            self.round = (0.0, (length * ROUND_GROWTH).min(FIRST_ROUND.max(LONGEST_ROUND * size * size)));
        }
        let mut plan = present.plan.clone();
        self.moves.change(&self.model, &mut plan, &mut self.dice);
        // A short plan has few neighbours, and its best may be several changes from any good one.
        while self.dice.below(plan.len() + 12) < 8 {
            self.moves.change(&self.model, &mut plan, &mut self.dice);
        }
        if plan.len() > LONGEST_PLAN || !(0..=REPAIRS).any(|_| self.check(&mut plan, true)) {
            return present;
        }
        let scale = present.energy.abs() / (present.plan.len() as f64 + 4.0);
        let heat = if self.model.outlook.is_some() && self.rounds == 0 {
            COLD
        } else {
            HEATS[self.rounds % HEATS.len()]
        };
        let temperature = scale * heat * libm::pow(COLD / heat, self.round.0 / self.round.1);
        let candidate = self.keep(plan);
        let rise = candidate.energy - present.energy;
        if rise <= 0.0 || rise < -temperature * libm::log(self.dice.share()) { candidate } else { present }
    }
}

/// For an army, more of the soldier that is soonest to be had than there is likely to be time for.
fn first_army(model: &Model) -> Vec<Purchase> {
    let soldiers = (0..model.offers.len()).filter(|&it| model.deadline().is_some() && model.wanted[it] > 0.0);
    let first = soldiers.filter(|&it| model.offers[it].tier != NEVER).min_by_key(|&it| model.offers[it].tier);
    first.map_or(Vec::new(), |offer| vec![Purchase { offer: offer as u32, size: 1 }; 40])
}

/// Whether `plan` would plainly fall short of its goal without `purchase`.
fn is_needed(model: &Model, plan: &[Purchase], purchase: Purchase) -> bool {
    let item = model.offer(purchase.offer).item;
    let bought: u32 =
        plan.iter().filter(|it| model.offer(it.offer).item == item).map(|&it| model.count(it)).sum();
    let left = f64::from(model.at_start(item))
        + f64::from(bought - model.count(purchase)) * f64::from(item.litter(&model.rules));
    model.deadline().is_none() && left < model.wanted[model.offer_of(item) as usize]
}

fn makespan(model: &Model, simulation: &Simulation) -> Tick {
    let is_awaited = |item: Item| {
        let had: u32 = model.state.have.iter().filter(|it| it.0 == item).map(|it| it.1).sum();
        model.deadline().is_none() && model.wanted[model.offer_of(item) as usize] > f64::from(had)
    };
    let awaited =
        model.state.under_way.iter().filter(|work| is_awaited(work.item)).map(|work| work.ticks_left);
    simulation.timings.iter().map(|timing| timing.end).chain(awaited).max().unwrap_or(0)
}

/// The energy and the score of a `plan` that has been timed.
fn judge(model: &Model, plan: &[Purchase], simulation: &Simulation) -> (f64, f64) {
    if let Some(outlook) = &model.outlook {
        let delay = outlook.delay(model, plan, simulation);
        return (delay, delay);
    }
    let steps = plan.iter().zip(&simulation.timings).map(|(&purchase, timing)| {
        (
            model.wanted[purchase.offer as usize],
            f64::from(model.count(purchase)),
            f64::from(timing.end),
            purchase,
        )
    });
    let for_goal = steps.filter(|step| step.0 > 0.0);
    let Some(by) = model.deadline().map(f64::from) else {
        let (sum, count) = for_goal.fold((0.0, 0.0), |(sum, count), it| (sum + it.1 * it.2, count + it.1));
        let makespan = f64::from(makespan(model, simulation));
        return (makespan + PROMPTNESS * sum / f64::max(count, 1.0), makespan);
    };
    for_goal.fold((0.0, 0.0), |(energy, score), (each, count, end, purchase)| {
        let worth = each * count * f64::from(model.offer(purchase.offer).item.litter(&model.rules));
        let credit =
            if end <= by { 1.0 } else { 0.7 * (1.0 - (end - by) / (2.0 * GRACE * by + 1.0)).max(0.0) };
        let earliness = PROMPTNESS * (1.0 - end / (by + 1.0)).max(0.0);
        (energy - worth * (credit + earliness), score - if end <= by { worth } else { 0.0 })
    })
}
