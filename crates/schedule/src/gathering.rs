//! The stock, and the gatherers' work that becomes it.
//!
//! Work is banked as it is done, and turned into a resource only when a purchase needs that resource: this is what a
//! player gets who knows the plan and moves gatherers in good time. Each source banks the room that it had too, so that
//! no more is taken from it than its slots would have let through.

use fieldcraft_game::Tick;

use crate::figures::Yield;

/// Amounts this close are equal, so that sums of rates lose no tick to rounding.
const HAIR: f64 = 1e-6;
/// What no source has room for is taken to need this many times the work.
const SCARCITY: f64 = 2.5;

#[derive(Clone, Copy, Default)]
pub(crate) struct Trade {
    /// The gatherers at work, each counted by its skill.
    pub hands: f64,
    /// Their ticks that have not been turned into anything yet.
    pub banked: f64,
    /// Their ticks that nothing in the plan had a use for.
    pub spare: f64,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Pit {
    /// An index into the model's sources.
    pub source: usize,
    pub resource: usize,
    pub trade: usize,
    pub is_served: bool,
    /// 0 while it cannot be worked.
    pub income: f64,
    /// How many gatherers it has room for.
    pub places: f64,
    /// The gatherers' ticks that it had room for and that have not been used.
    pub banked: f64,
    /// What it still holds.
    pub left: f64,
}

/// Work that went to one source, for something that was paid for at a tick.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub tick: Tick,
    pub source: usize,
    pub work: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Gathering {
    pub stock: Vec<f64>,
    /// What comes in a tick without any choice: incomes, and deposits that keep their gatherers.
    pub flow: Vec<f64>,
    pub trades: Vec<Trade>,
    /// The best first.
    pub pits: Vec<Pit>,
    /// Kept only when an order is written out.
    pub ledger: Option<Vec<Entry>>,
    /// For each trade, the work that the sum in hand takes.
    due: Vec<f64>,
}

impl Pit {
    pub fn set_yield(&mut self, yields: Yield, deposits: f64) {
        self.income = yields.income;
        self.places = if yields.income > 0.0 { yields.places * deposits } else { 0.0 };
    }

    /// The most that can be taken from it, `ticks` from now.
    fn most(&self, ticks: f64) -> f64 {
        if self.places.is_finite() {
            self.left.min((self.banked + self.places * ticks) * self.income)
        } else {
            self.left
        }
    }
}

impl Gathering {
    pub fn copy(&mut self, other: &Self) {
        self.stock.clone_from(&other.stock);
        self.flow.clone_from(&other.flow);
        self.trades.clone_from(&other.trades);
        self.pits.clone_from(&other.pits);
        self.due.resize(other.trades.len(), 0.0);
    }

    pub fn pass(&mut self, ticks: Tick) {
        let ticks = f64::from(ticks);
        self.stock.iter_mut().zip(&self.flow).for_each(|(stock, flow)| *stock += flow * ticks);
        self.trades.iter_mut().for_each(|trade| trade.banked += trade.hands * ticks);
        self.pits
            .iter_mut()
            .filter(|pit| pit.places.is_finite())
            .for_each(|pit| pit.banked += pit.places * ticks);
    }

    /// The ticks until `cost` can be paid `times` over, if that is no more than `longest` and nothing changes.
    pub fn wait(&mut self, cost: &[u32], times: f64, longest: Tick) -> Option<Tick> {
        let (soonest, is_exact) = self.soonest(cost, times)?;
        let mut low = soonest.ceil() as Tick;
        if low > longest || is_exact || self.can_pay(cost, times, low) {
            return (low <= longest).then_some(low);
        }
        let mut high = low;
        loop {
            if high == longest {
                return None;
            }
            (low, high) = (high, high.saturating_mul(2).saturating_add(16).min(longest));
            if self.can_pay(cost, times, high) {
                break;
            }
        }
        while high - low > 1 {
            let middle = low + (high - low) / 2;
            if self.can_pay(cost, times, middle) { high = middle } else { low = middle }
        }
        Some(high)
    }

    /// The wait if the best source of each resource had room for all, and whether it has.
    fn soonest(&mut self, cost: &[u32], times: f64) -> Option<(f64, bool)> {
        let (mut soonest, mut is_exact) = (0.0f64, true);
        self.due.fill(0.0);
        for (resource, &amount) in cost.iter().enumerate() {
            let lack = f64::from(amount) * times - self.stock[resource] - HAIR;
            if lack <= 0.0 {
                continue;
            }
            let flow = self.flow[resource];
            match self.pits.iter().find(|pit| pit.resource == resource && pit.income > 0.0 && pit.left > 0.0)
            {
                Some(pit) if flow == 0.0 && self.trades.len() == 1 => {
                    self.due[pit.trade] += lack / pit.income;
                    is_exact &= pit.places.is_infinite() && pit.left >= lack;
                }
                Some(_) => is_exact = false,
                None if flow > 0.0 => soonest = soonest.max(lack / flow),
                None => return None,
            }
        }
        for (trade, &due) in
            self.trades.iter().zip(&self.due).filter(|(trade, due)| **due > trade.banked.max(0.0))
        {
            if trade.hands <= HAIR {
                return None;
            }
            soonest = soonest.max((due - trade.banked) / trade.hands);
        }
        Some((soonest, is_exact))
    }

    fn can_pay(&mut self, cost: &[u32], times: f64, wait: Tick) -> bool {
        let ticks = f64::from(wait);
        self.due
            .iter_mut()
            .zip(&self.trades)
            .for_each(|(due, trade)| *due = -trade.banked - trade.hands * ticks);
        cost.iter().enumerate().all(|(resource, &amount)| {
            let mut lack = f64::from(amount) * times - self.stock[resource] - self.flow[resource] * ticks;
            let mut pits = self.pits.iter().filter(|pit| pit.resource == resource && pit.income > 0.0);
            while lack > 0.0
                && let Some(pit) = pits.next()
            {
                let taken = lack.min(pit.most(ticks)).min(-self.due[pit.trade] * pit.income).max(0.0);
                self.due[pit.trade] += taken / pit.income;
                lack -= taken;
            }
            lack <= HAIR
        })
    }

    /// Pays `cost` `times` over, which a wait of 0 allows.
    pub fn pay(&mut self, cost: &[u32], times: f64, now: Tick) {
        for (resource, &amount) in cost.iter().enumerate().filter(|(_, amount)| **amount > 0) {
            self.fetch(resource, f64::from(amount) * times, now);
            self.stock[resource] -= f64::from(amount) * times;
        }
    }

    /// Brings the stock of `resource` up to `amount`, as far as the banked work goes.
    pub fn fetch(&mut self, resource: usize, amount: f64, now: Tick) {
        for pit in self.pits.iter_mut().filter(|pit| pit.resource == resource && pit.income > 0.0) {
            if self.stock[resource] >= amount {
                break;
            }
            let trade = &mut self.trades[pit.trade];
            let taken = (amount - self.stock[resource]).min(pit.most(0.0)).min(trade.banked * pit.income);
            if taken > 0.0 {
                let work = taken / pit.income;
                (trade.banked, pit.banked, pit.left) =
                    (trade.banked - work, pit.banked - work, pit.left - taken);
                self.stock[resource] += taken;
                self.ledger.iter_mut().for_each(|it| it.push(Entry { tick: now, source: pit.source, work }));
            }
        }
    }

    /// The ticks to bring in `due`, counting what is left over, with no source giving more than it has room for within `horizon`.
    pub fn time_to_earn(&self, due: &[f64], horizon: f64) -> f64 {
        let time_of = |(index, trade): (usize, &Trade)| {
            let (mut work, mut hands) = (-trade.banked - trade.spare, trade.hands);
            for (resource, &due) in due.iter().enumerate().filter(|it| *it.1 > 0.0) {
                let mut pits =
                    self.pits.iter().filter(|pit| pit.resource == resource && pit.income > 0.0).peekable();
                let Some(best) = pits.peek().filter(|pit| pit.trade == index).map(|pit| pit.income) else {
                    continue;
                };
                hands += self.flow[resource] / best;
                let mut lack = (due - self.stock[resource]).max(0.0);
                for pit in pits.take_while(|pit| pit.income * SCARCITY > best) {
                    let taken = lack.min(pit.left).min(pit.places * pit.income * horizon);
                    (work, lack) = (work + taken / pit.income, lack - taken);
                }
                work += lack * SCARCITY / best;
            }
            work / hands.max(0.5)
        };
        let unworked = due.iter().zip(&self.flow).enumerate().filter(|&(resource, (_, &flow))| {
            flow > 0.0 && !self.pits.iter().any(|pit| pit.resource == resource && pit.income > 0.0)
        });
        self.trades
            .iter()
            .enumerate()
            .map(time_of)
            .chain(unworked.map(|(resource, (due, flow))| (due - self.stock[resource]) / flow))
            .reduce(f64::max)
            .unwrap_or(0.0)
    }

    pub fn has_banked_work(&self) -> bool {
        self.trades.iter().any(|trade| trade.banked > HAIR)
    }

    /// Forgets the work that nothing had a use for.
    pub fn clear_banks(&mut self) {
        for trade in &mut self.trades {
            (trade.spare, trade.banked) = (trade.spare + trade.banked.max(0.0), trade.banked.min(0.0));
        }
        self.pits.iter_mut().for_each(|pit| pit.banked = 0.0);
    }
}
