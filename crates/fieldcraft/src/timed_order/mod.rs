//! States a build order as a PDDL2.1 model and a plan with times, which any validator can check.
//!
//! The `domain` holds the rules of what the order uses. Here the order is walked through, and becomes purchases, the
//! stretches of gathering between them, and the collections that turn that work into resources.
//!
//! Invariant: no two starts or ends fall together, since PDDL forbids that to steps that share a number.

mod domain;
mod figures;

use std::collections::BTreeSet;

use fieldcraft_game::{Holdings, MakerFate, Rules, Tick};
use fieldcraft_planner::{Model, Plan, Step, Timing};
use fieldcraft_schedule::{self as schedule, BuildOrder, Goal, Item, ScheduleError, Scheduler, State};

use domain::Domain;
use figures::{Figures, GRACE};

/// Times are counted in parts of a tick, and starts and ends are at least one part apart.
const PARTS: u64 = 500;

/// The `order` that a [`Scheduler`] gave for these arguments, as a model with durative actions and a valid plan for it.
/// A unit of time is a tick.
///
/// [`Model::domain_pddl`], [`Model::problem_pddl`] and [`Model::plan_text`] give the three files. It is an error if the
/// order breaks the rules.
pub fn timed_plan(
    rules: &Rules,
    state: &State,
    goal: &Goal,
    order: &BuildOrder,
) -> Result<(Model, Plan), ScheduleError> {
    // This checks the rules, the state and the goal.
    Scheduler::new(rules, state, goal)?;
    let refusal = |why: String| ScheduleError::Input(format!("the order does not keep the rules: {why}"));
    if let Some(index) = order.steps.iter().position(|step| !is_well_formed(rules, step)) {
        return Err(refusal(format!("its step {} is not of this game", index + 1)));
    }
    let mut walker = Walker::new(rules, state, order);
    order.steps.iter().for_each(|step| walker.buy(step));
    let Walker { mut holdings, domain, plan, jobs, .. } = walker;
    for job in jobs {
        if let Item::Kind(kind) = job.item {
            holdings.finish(rules, kind, job.count);
        }
    }
    let wanted = match goal {
        Goal::Have(wanted) => wanted.clone(),
        Goal::Army { worth, .. } => {
            worth.iter().map(|&(kind, _)| (Item::Kind(kind), holdings.finished(kind))).collect()
        }
        _ => return Err(ScheduleError::Input("this goal cannot be stated in PDDL".into())),
    };
    let model = domain.finish(&wanted).map_err(|error| refusal(error.to_string()))?;
    model.validate(&plan).map_err(|invalid| refusal(invalid.to_string()))?;
    Ok((model, plan))
}

fn is_well_formed(rules: &Rules, step: &schedule::Step) -> bool {
    let is_made_by = match step.item {
        Item::Kind(kind) => rules.kinds.get(kind.0).is_some_and(|kind| kind.made_by.contains(&step.maker)),
        Item::Upgrade(upgrade) => {
            rules.upgrades.get(upgrade.0).is_some_and(|it| it.researchers().any(|maker| maker == step.maker))
        }
    };
    is_made_by && step.start <= step.end && step.count > 0 && step.makers > 0
}

/// Something that is paid for and not finished.
struct Job {
    step: Step,
    /// In the order's ticks, and in parts of the plan's.
    end: (Tick, u64),
    item: Item,
    /// With their siblings.
    count: u32,
    /// The gatherers that it keeps from their work.
    hands: u32,
}

/// Follows the state of the domain along the plan that it writes.
struct Walker<'a> {
    rules: &'a Rules,
    state: &'a State,
    domain: Domain<'a>,
    figures: Figures,
    holdings: Holdings,
    /// The first to end last.
    jobs: Vec<Job>,
    stock: Vec<f64>,
    /// The gatherers' ticks that have not been turned into anything.
    work: f64,
    /// The tick that the order has come to.
    now: Tick,
    plan: Plan,
    /// In parts: the earliest start of the next step, and every start and end so far.
    next: u64,
    taken: BTreeSet<u64>,
}

impl<'a> Walker<'a> {
    fn new(rules: &'a Rules, state: &'a State, order: &BuildOrder) -> Self {
        let mut holdings = Holdings::new(rules, &[]);
        for &(item, count) in state.have.iter().filter(|it| it.1 > 0) {
            match item {
                Item::Kind(kind) => (0..count).for_each(|_| holdings.add(rules, kind)),
                Item::Upgrade(upgrade) => holdings.research(upgrade),
            }
        }
        let stock = (0..rules.resources.len()).map(|it| state.stock.get(it).map_or(0.0, |&it| it.into()));
        let mut walker = Self {
            rules,
            state,
            domain: Domain::new(rules, state, order),
            figures: Figures::new(rules, &holdings),
            holdings,
            jobs: Vec::new(),
            stock: stock.collect(),
            work: 0.0,
            now: 0,
            plan: Plan::default(),
            next: 0,
            taken: BTreeSet::new(),
        };
        for work in state.under_way.iter().filter(|work| work.count > 0) {
            let step = walker.domain.completion(work);
            let hands = work.maker.map_or(0, |maker| rules.kind(maker).gathering.is_some().into());
            walker.begin(step, work.item, work.count, hands, work.ticks_left);
        }
        walker
    }

    fn buy(&mut self, step: &schedule::Step) {
        while let Some(job) = self.jobs.last().filter(|job| job.end.0 <= step.start) {
            self.gather_until(job.end.0);
            self.finish_next();
        }
        self.gather_until(step.start);
        self.pay(step);
        let mut hands = if self.rules.kind(step.maker).gathering.is_some() { step.makers } else { 0 };
        match domain::fate(self.rules, step.item) {
            MakerFate::Freed => hands = 0,
            MakerFate::UsedUp => {
                self.holdings.remove(self.rules, step.maker);
                hands = 0;
            }
            _ => {}
        }
        let action = self.domain.purchase(step, &self.figures);
        let mut purchase = Step { action, arguments: vec![self.domain.lane(0)] };
        for lane in 1.. {
            if self.jobs.iter().all(|job| job.step != purchase) {
                break;
            }
            purchase.arguments[0] = self.domain.lane(lane);
        }
        self.begin(purchase, step.item, step.count, hands, step.end - step.start);
    }

    fn begin(&mut self, step: Step, item: Item, count: u32, hands: u32, ticks: Tick) {
        let end = (self.now.saturating_add(ticks), self.add(step.clone(), Some(domain::duration(ticks))));
        if let Item::Kind(kind) = item {
            self.holdings.begin(self.rules, kind, count);
        }
        let job = Job { step, end, item, count: domain::litter(self.rules, item, count), hands };
        self.jobs.insert(self.jobs.partition_point(|other| other.end.0 > end.0), job);
    }

    fn finish_next(&mut self) {
        let Some(job) = self.jobs.pop() else { return };
        self.next = self.next.max(job.end.1 + 1);
        match job.item {
            Item::Kind(kind) => self.holdings.finish(self.rules, kind, job.count),
            Item::Upgrade(upgrade) => {
                self.holdings.research(upgrade);
                self.figures = Figures::new(self.rules, &self.holdings);
            }
        }
    }

    fn hands(&self) -> f64 {
        let gatherers = self.rules.all_kinds().filter(|(_, kind)| kind.gathering.is_some());
        let all: f64 = gatherers.map(|(id, _)| f64::from(self.holdings.finished(id))).sum();
        all - self.jobs.iter().map(|job| f64::from(job.hands)).sum::<f64>()
    }

    fn gather_until(&mut self, tick: Tick) {
        self.gather(tick.saturating_sub(self.now));
        self.now = self.now.max(tick);
    }

    fn gather(&mut self, ticks: Tick) {
        if ticks == 0 {
            return;
        }
        self.work += self.hands() * f64::from(ticks);
        for (id, kind) in self.figures.rules.all_kinds() {
            let ticks = f64::from(self.holdings.finished(id)) * f64::from(ticks);
            self.stock.iter_mut().zip(&kind.income).for_each(|(stock, income)| *stock += income * ticks);
        }
        let step = self.domain.gathering(ticks, &self.figures);
        self.next = self.add(step, Some(ticks.into())) + 1;
    }

    /// Collects what the stock lacks, and takes the cost from it. Where that cannot be done, the plan will be invalid.
    fn pay(&mut self, step: &schedule::Step) {
        for (resource, cost) in self.figures.cost(step).into_iter().enumerate() {
            let lack = (cost - self.stock[resource] - GRACE / 2.0).ceil();
            if lack > 0.0
                && let Some(source) = self.figures.best_source(resource, self.state, &self.holdings)
            {
                // The scheduler averages the rates of mixed gatherers, and so may expect more than the best of them gives.
                let shortfall = lack / source.income - self.work - GRACE / 2.0;
                if shortfall > 0.0 && self.hands() > 0.0 && self.figures.has_mixed_gatherers() {
                    self.gather((shortfall / self.hands()).ceil() as Tick);
                }
                self.work -= lack / source.income;
                self.stock[resource] += lack;
                let collection = self.domain.collection(resource, source, lack as u32, &self.figures);
                self.add(collection, None);
            }
            self.stock[resource] -= cost;
        }
    }

    /// Puts `step` at the first free time, and returns its end.
    fn add(&mut self, step: Step, duration: Option<f64>) -> u64 {
        let duration = duration.unwrap_or(0.0);
        let parts = (duration * PARTS as f64).round() as u64;
        let mut start = self.next;
        while self.taken.contains(&start) || self.taken.contains(&(start + parts)) {
            start += 1;
        }
        self.taken.extend([start, start + parts]);
        self.next = start + 1;
        self.plan.steps.push(step);
        self.plan.times.push(Timing { start: start as f64 / PARTS as f64, duration });
        start + parts
    }
}
