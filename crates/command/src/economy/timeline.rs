//! Schedules batches of production against income and makers, to tell when each piece starts.
//!
//! Batches are in order of priority. One that lacks only stock holds back those after it, as the ledger does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fieldcraft_game::{KindId, Rules, Tick};

use super::goal::owned;
use super::income::Income;
use super::jobs::Jobs;
use super::needs::Books;
use super::product::Product;
use crate::roles::is_gatherer;
use crate::situation::Situation;

/// When the known mines run out, others are expected to keep up this share of the income.
const LEAST_LASTING_SHARE: f64 = 0.5;

/// Pieces of the same product.
#[derive(Clone, Copy, Debug)]
pub(super) struct Batch {
    pub product: Product,
    pub count: u32,
    /// Ticks that a maker walks before it can start.
    pub walk: Tick,
}

/// When a piece ends, what it is, and the maker that is then free.
type Arrival = Reverse<(Tick, Product, KindId)>;

/// The economy at one moment, with times counted from now.
#[derive(Clone)]
pub(super) struct Timeline<'a> {
    rules: &'a Rules,
    books: &'a Books,
    /// The books' income, until a new depot makes it their prospect.
    income: &'a Income,
    now: Tick,
    stock: Vec<f64>,
    reserves: Vec<f64>,
    /// Kinds, then upgrades.
    owned: Vec<bool>,
    /// By kind.
    idle: Vec<u32>,
    gatherers: usize,
    arrivals: BinaryHeap<Arrival>,
}

impl<'a> Timeline<'a> {
    pub fn new(situation: &Situation<'a>, books: &'a Books, jobs: &Jobs) -> Self {
        let rules = situation.rules;
        let resources = 0..rules.resources.len();
        let idle: Vec<u32> = rules.all_kinds().map(|(kind, _)| situation.count(kind) as u32).collect();
        let upgrades = Product::all(rules).filter(|product| matches!(product, Product::Upgrade(_)));
        let mut timeline = Self {
            rules,
            books,
            income: &books.income,
            now: 0,
            stock: jobs.free_stock(situation),
            reserves: resources.map(|resource| books.income.reserves(resource)).collect(),
            owned: idle
                .iter()
                .map(|&count| count > 0)
                .chain(upgrades.map(|up| owned(situation, up) > 0))
                .collect(),
            idle,
            gatherers: books.income.gatherers,
            arrivals: BinaryHeap::new(),
        };
        for job in jobs.iter() {
            if let Some((product, maker)) = job.work.product().zip(situation.unit(job.unit)) {
                timeline.occupy(maker.kind, product, job.due.saturating_sub(situation.tick));
            }
        }
        timeline
    }

    /// Runs to the end, telling `started` each piece's batch, start and end. Gives the number that never start.
    pub fn run(&mut self, batches: &[Batch], mut started: impl FnMut(usize, Tick, Tick)) -> u32 {
        let mut left: Vec<u32> = batches.iter().map(|batch| batch.count).collect();
        loop {
            let wait = self.start_all(batches, &mut left, &mut started);
            let unstarted = left.iter().sum();
            let arrival = self.arrivals.peek().map(|&Reverse((end, ..))| end);
            let next = arrival.into_iter().chain(wait.and_then(|wait| self.now.checked_add(wait))).min();
            match next {
                Some(next) if unstarted > 0 => self.advance_to(next),
                _ => return unstarted,
            }
        }
    }

    /// Lets all that is started end, and gives the income that the mines could then keep up for `ticks`.
    pub fn lasting_rate(mut self, ticks: f64) -> f64 {
        if let Some(last) = self.arrivals.iter().map(|&Reverse((end, ..))| end).max() {
            self.advance_to(last);
        }
        let lasting = |(resource, left): (usize, &f64)| {
            let rate = self.rate(resource);
            (left / ticks).clamp(LEAST_LASTING_SHARE * rate, rate)
        };
        self.reserves.iter().enumerate().map(lasting).sum()
    }

    /// Starts what can start now. Gives the ticks until the stock allows more, if that is what is lacking.
    fn start_all(
        &mut self,
        batches: &[Batch],
        left: &mut [u32],
        started: &mut impl FnMut(usize, Tick, Tick),
    ) -> Option<Tick> {
        for (index, &Batch { product, walk, .. }) in batches.iter().enumerate() {
            while left[index] > 0
                && let Some(maker) = self.idle_maker(product)
            {
                match self.time_to_afford(product) {
                    Some(0) => {}
                    Some(wait) => return Some(wait),
                    None => break,
                }
                product.cost(self.rules).for_each(|(resource, amount)| self.stock[resource] -= amount);
                let end = self.now.saturating_add(walk).saturating_add(product.time(self.rules).max(1));
                self.occupy(maker, product, end);
                started(index, self.now, end);
                left[index] -= 1;
            }
        }
        None
    }

    fn idle_maker(&self, product: Product) -> Option<KindId> {
        let maker = product.makers(self.rules).iter().find(|maker| self.idle[maker.0] > 0)?;
        product.needs(self.rules).all(|need| self.owned[self.slot(need)]).then_some(*maker)
    }

    /// `None` if the present gatherers can never pay for it.
    fn time_to_afford(&self, product: Product) -> Option<Tick> {
        product.cost(self.rules).try_fold(0, |longest: Tick, (resource, amount)| {
            let (lack, rate) = (amount - self.stock[resource], self.rate(resource));
            if lack <= 1e-6 {
                return Some(longest);
            }
            (rate > 0.0 && lack <= self.reserves[resource]).then(|| longest.max((lack / rate).ceil() as Tick))
        })
    }

    fn rate(&self, resource: usize) -> f64 {
        self.income.rate(self.gatherers.min(self.books.crew_limit()), resource)
    }

    fn occupy(&mut self, maker: KindId, product: Product, end: Tick) {
        self.idle[maker.0] = self.idle[maker.0].saturating_sub(1);
        self.gatherers = self.gatherers.saturating_sub(usize::from(is_gatherer(self.rules.kind(maker))));
        self.arrivals.push(Reverse((end, product, maker)));
    }

    fn advance_to(&mut self, time: Tick) {
        for resource in 0..self.stock.len() {
            let gathered = (self.rate(resource) * f64::from(time - self.now)).min(self.reserves[resource]);
            self.stock[resource] += gathered;
            self.reserves[resource] -= gathered;
        }
        self.now = time;
        while let Some(&Reverse((end, product, maker))) = self.arrivals.peek()
            && end <= time
        {
            self.arrivals.pop();
            let slot = self.slot(product);
            self.owned[slot] = true;
            self.set_free(maker);
            if let Product::Kind(kind) = product {
                self.set_free(kind);
                if let Some(prospect) = self.books.prospect.as_ref().filter(|_| self.rules.kind(kind).depot) {
                    self.take_up(prospect);
                }
            }
        }
    }

    fn take_up(&mut self, income: &'a Income) {
        for (resource, left) in self.reserves.iter_mut().enumerate() {
            *left = (*left + income.reserves(resource) - self.income.reserves(resource)).max(0.0);
        }
        self.income = income;
    }

    fn set_free(&mut self, kind: KindId) {
        self.idle[kind.0] += 1;
        self.gatherers += usize::from(is_gatherer(self.rules.kind(kind)));
    }

    fn slot(&self, product: Product) -> usize {
        match product {
            Product::Kind(id) => id.0,
            Product::Upgrade(id) => self.rules.kinds.len() + id.0,
        }
    }
}
