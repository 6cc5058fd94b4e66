//! Times a plan: each purchase is made at the first tick that allows it, and none before the one ahead of it.

mod income;

use std::sync::Arc;

use fieldcraft_game::{Holdings, KindId, MakerFate, Tick};

use crate::figures::{Figures, Library, matters};
use crate::gathering::{Gathering, Pit, Trade};
use crate::model::{Model, Purchase};
use crate::problem::{Item, LAST_TICK};
use crate::shifts::Moment;

/// Why a purchase can never be made, once all that is under way has finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Need,
    Maker,
    Room,
    Stock,
    Limit,
}

/// When a purchase was made and finished, and by whom.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub start: Tick,
    pub end: Tick,
    pub maker: KindId,
    pub room_used: u32,
}

#[derive(Clone, Copy)]
struct Job {
    end: Tick,
    offer: u32,
    /// With their siblings.
    count: u32,
    /// Who is free again at its end, and how many of them.
    busy: (KindId, u32),
}

#[derive(Clone)]
pub(crate) struct Simulation {
    pub now: Tick,
    pub holdings: Holdings,
    pub gathering: Gathering,
    /// One for each purchase that has been made.
    pub timings: Vec<Timing>,
    /// Kept only when an order is written out.
    pub moments: Option<Vec<Moment>>,
    figures: Arc<Figures>,
    /// For each kind, the finished ones that are free to make something. Gatherers among them are at work.
    idle: Vec<u32>,
    /// The last to end first.
    jobs: Vec<Job>,
    room_used: u32,
    housing: u32,
    /// The room that there is when housing is no bar.
    cap: u32,
    needs_housing: bool,
    /// For each source, the places that its own gatherers fill, and for each resource how many do.
    kept: Vec<u32>,
    keepers: Vec<f64>,
    /// Whether some deposit that keeps its gatherers has an empty place.
    has_vacancy: bool,
}

impl Simulation {
    /// The start of every plan.
    pub fn new(model: &Model, library: &mut Library) -> Self {
        let (rules, state) = (&model.rules, &model.state);
        let done = rules
            .all_upgrades()
            .map(|it| it.0)
            .filter(|&it| model.holdings.has_researched(it) && matters(model, it));
        let mut gathering = Gathering::default();
        gathering.stock =
            (0..rules.resources.len()).map(|it| state.stock.get(it).map_or(0.0, |&it| it.into())).collect();
        gathering.trades = vec![Trade::default(); model.trades.len()];
        for (index, source) in model.sources.iter().enumerate() {
            let left = source.patch.map_or(0.0, |patch| patch.amount.map_or(f64::INFINITY, f64::from));
            let (resource, trade) = (source.resource, source.trade);
            gathering.pits.push(Pit { source: index, resource, trade, left, ..Pit::default() });
        }
        let mut start = Self {
            now: 0,
            holdings: model.holdings.clone(),
            gathering,
            timings: Vec::new(),
            moments: None,
            figures: library.figures(model, done.collect()),
            idle: rules.all_kinds().map(|(id, _)| model.holdings.finished(id)).collect(),
            jobs: Vec::new(),
            room_used: 0,
            housing: 0,
            cap: rules.population_cap.unwrap_or(u32::MAX),
            needs_housing: rules.kinds.iter().any(|kind| kind.housing > 0),
            kept: vec![0; model.sources.len()],
            keepers: vec![0.0; rules.resources.len()],
            has_vacancy: true,
        };
        rules.all_kinds().for_each(|(id, _)| start.stock_deposits(model, id, model.holdings.finished(id)));
        for work in state.under_way.iter().filter(|work| work.count > 0) {
            let busy = work.maker.map_or((KindId(0), 0), |maker| (maker, 1));
            work.maker.iter().for_each(|maker| start.idle[maker.0] -= 1);
            start.begin(model, model.offer_of(work.item), work.count, work.ticks_left, busy);
        }
        for &(kind, count) in &state.away {
            start.idle[kind.0] = start.idle[kind.0].saturating_sub(count);
        }
        if let Some(trade) = start.gathering.trades.first_mut() {
            trade.banked -= f64::from(state.unsettled) * f64::from(state.settling_time);
        }
        start.recount(model);
        start.fill_vacancies(model);
        start
    }

    pub fn restart(&mut self, start: &Self) {
        self.holdings.clone_from(&start.holdings);
        self.gathering.copy(&start.gathering);
        self.timings.clear();
        if !Arc::ptr_eq(&self.figures, &start.figures) {
            self.figures = start.figures.clone();
        }
        self.idle.clone_from(&start.idle);
        self.jobs.clone_from(&start.jobs);
        self.kept.clone_from(&start.kept);
        self.keepers.clone_from(&start.keepers);
        (self.now, self.room_used, self.housing, self.has_vacancy) =
            (0, start.room_used, start.housing, start.has_vacancy);
    }

    /// Makes each purchase of `plan`, up to the first that would begin after `cutoff`, and lets all finish.
    /// If one can never be made, it is the one after those in [`Self::timings`].
    pub fn run(
        &mut self,
        model: &Model,
        library: &mut Library,
        plan: &[Purchase],
        cutoff: Tick,
    ) -> Result<(), Obstacle> {
        for index in 0..plan.len() {
            if self.now > cutoff {
                break;
            }
            let maker = self.wait_for(model, library, &plan[index..])?;
            self.buy(model, plan[index], maker);
        }
        while self.finish_next(model, library, &[]) {}
        Ok(())
    }

    /// Whether there is no more room to be had.
    pub fn is_at_cap(&self) -> bool {
        self.room() == self.cap
    }

    fn room(&self) -> u32 {
        if self.needs_housing { self.housing.min(self.cap) } else { self.cap }
    }

    /// Goes on to the tick at which the first of `rest` can be bought, and says who makes it.
    fn wait_for(
        &mut self,
        model: &Model,
        library: &mut Library,
        rest: &[Purchase],
    ) -> Result<KindId, Obstacle> {
        let (offer, count) = (model.offer(rest[0].offer), model.count(rest[0]));
        let crew = if offer.is_batched { 1 } else { rest[0].size };
        // Research that is under way may raise a limit.
        let is_research = |job: &Job| matches!(model.offer(job.offer).item, Item::Upgrade(_));
        while !self.is_within_limit(model, rest[0]) {
            if !self.jobs.iter().any(is_research) || !self.finish_next(model, library, rest) {
                return Err(Obstacle::Limit);
            }
        }
        let mut has_needs = false;
        loop {
            let rules = &self.figures.rules;
            let (cost, room) = match offer.item {
                Item::Kind(kind) => {
                    let kind = rules.kind(kind);
                    (
                        &kind.cost,
                        kind.population.saturating_mul(count).saturating_mul(kind.siblings.saturating_add(1)),
                    )
                }
                Item::Upgrade(upgrade) => (&rules.upgrade(upgrade).cost, 0),
            };
            has_needs = has_needs || offer.needs.iter().all(|need| self.holdings.meets(need));
            let next_end = self.jobs.last().map_or(LAST_TICK, |job| job.end);
            let obstacle = match offer.makers.iter().find(|maker| self.idle[maker.0] >= crew) {
                _ if !has_needs => Obstacle::Need,
                None => Obstacle::Maker,
                _ if room > self.room().saturating_sub(self.room_used) => Obstacle::Room,
                // What ends at a tick comes before what is bought at it.
                Some(&maker) => match (next_end.checked_sub(self.now + 1))
                    .and_then(|longest| self.gathering.wait(cost, count.into(), longest))
                {
                    Some(wait) => {
                        self.pass(wait);
                        return Ok(maker);
                    }
                    None => Obstacle::Stock,
                },
            };
            if !self.finish_next(model, library, rest) {
                return Err(obstacle);
            }
            // A choice between upgrades can undo a need.
            has_needs &= model.rules.upgrades.is_empty();
        }
    }

    fn is_within_limit(&self, model: &Model, purchase: Purchase) -> bool {
        match model.offer(purchase.offer).item {
            Item::Kind(id) => {
                let (kind, count) = (model.rules.kind(id), model.count(purchase));
                let sites =
                    kind.site.on.iter().fold(0u32, |sum, &on| sum.saturating_add(self.holdings.finished(on)));
                count.saturating_mul(kind.siblings.saturating_add(1))
                    <= self.holdings.left_of_limit(&self.figures.rules, id)
                    && self.holdings.begun(id).saturating_add(count) <= model.offer(purchase.offer).most
                    && (sites == 0 || self.holdings.begun(id) < sites)
            }
            Item::Upgrade(upgrade) => {
                !self.holdings.has_researched(upgrade)
                    && !self.jobs.iter().any(|job| job.offer == purchase.offer)
            }
        }
    }

    fn pass(&mut self, ticks: Tick) {
        if ticks > 0 {
            if let Some(moments) = &mut self.moments {
                moments.push(Moment::new(self.now, ticks, &self.gathering, &self.keepers));
            }
            self.gathering.pass(ticks);
            self.now += ticks;
        }
    }

    fn buy(&mut self, model: &Model, purchase: Purchase, maker: KindId) {
        let (rules, offer, count) = (&self.figures.rules, model.offer(purchase.offer), model.count(purchase));
        let crew = if offer.is_batched { 1 } else { purchase.size };
        let (cost, time, fate) = match offer.item {
            Item::Kind(id) => {
                let kind = rules.kind(id);
                let time = match purchase.size {
                    1 => kind.build_time,
                    _ if offer.is_batched => rules.training_time(id, count),
                    _ => (f64::from(kind.build_time) / rules.building_pace(id, crew)).ceil() as Tick,
                };
                (&kind.cost, time, kind.maker)
            }
            Item::Upgrade(id) => (&rules.upgrade(id).cost, rules.upgrade(id).research_time, MakerFate::Busy),
        };
        self.gathering.pay(cost, count.into(), self.now);
        let distance = offer
            .beside
            .map_or(model.state.site_walk.unwrap_or(model.walk), |source| model.sources[source].walk);
        let speed = rules.kind(maker).speed;
        let walk = if distance > 0.0 && speed > 0.0 { (distance / speed).ceil() } else { 0.0 };
        let (room_freed, housing_lost) = (rules.kind(maker).population, rules.kind(maker).housing);
        let (away, unpaid_walks) = match fate {
            MakerFate::Freed => (0, 2.0),
            MakerFate::UsedUp => (1, 0.0),
            _ => (crew, 1.0),
        };
        if let Some((trade, skill)) = self.figures.skills[maker.0] {
            let trade = &mut self.gathering.trades[trade];
            trade.hands -= skill * f64::from(away);
            trade.banked -= skill * f64::from(crew) * unpaid_walks * walk;
        }
        self.idle[maker.0] -= away;
        let room_used = self.room_used;
        if fate == MakerFate::UsedUp {
            self.holdings.remove(&model.rules, maker);
            self.room_used = self.room_used.saturating_sub(room_freed);
            self.housing = self.housing.saturating_sub(housing_lost);
        }
        let end = self.now.saturating_add(time).saturating_add(walk as Tick).min(LAST_TICK);
        self.timings.push(Timing { start: self.now, end, maker, room_used });
        self.begin(
            model,
            purchase.offer,
            count,
            end,
            (maker, if fate == MakerFate::UsedUp { 0 } else { away }),
        );
    }

    fn begin(&mut self, model: &Model, offer: u32, mut count: u32, end: Tick, busy: (KindId, u32)) {
        if let Item::Kind(id) = model.offer(offer).item {
            let kind = self.figures.rules.kind(id);
            self.holdings.begin(&model.rules, id, count);
            count = count.saturating_mul(kind.siblings.saturating_add(1));
            self.room_used = self.room_used.saturating_add(kind.population.saturating_mul(count));
        }
        let place = self.jobs.iter().position(|job| job.end <= end).unwrap_or(self.jobs.len());
        self.jobs.insert(place, Job { end, offer, count, busy });
    }

    /// Goes on to the end of the next job, if there is one. `rest` is what is still to be bought.
    fn finish_next(&mut self, model: &Model, library: &mut Library, rest: &[Purchase]) -> bool {
        let Some(Job { end, offer, count, busy }) = self.jobs.pop() else { return false };
        self.pass(end - self.now);
        if busy.1 > 0 {
            self.set_to_work(busy.0, busy.1);
        }
        let offer = model.offer(offer);
        match offer.item {
            Item::Kind(id) => {
                let kind = self.figures.rules.kind(id);
                let changes_income = kind.depot || kind.deposit.is_some() || !kind.income.is_empty();
                let is_first_depot = kind.depot && self.holdings.finished(id) == 0;
                self.housing = self.housing.saturating_add(kind.housing.saturating_mul(count));
                if offer.beside.is_some() || is_first_depot {
                    self.settle(model, rest);
                }
                self.holdings.finish(&model.rules, id, count);
                self.set_to_work(id, count);
                if let Some((trade, skill)) = self.figures.skills[id.0] {
                    self.gathering.trades[trade].banked -=
                        skill * f64::from(count) * f64::from(model.state.settling_time);
                }
                if changes_income {
                    let served =
                        self.gathering.pits.iter_mut().filter(|pit| Some(pit.source) == offer.beside);
                    served.for_each(|pit| pit.is_served = true);
                    self.stock_deposits(model, id, count);
                    self.recount(model);
                }
            }
            Item::Upgrade(id) => {
                self.holdings.research(id);
                if matters(model, id) {
                    self.settle(model, rest);
                    self.figures = library.figures(model, [&self.figures.upgrades[..], &[id]].concat());
                    self.recount(model);
                }
            }
        }
        if self.has_vacancy {
            self.fill_vacancies(model);
        }
        true
    }
}
