//! What the deposits that are worth working would yield, and so how many gatherers are worth having.

use fieldcraft_game::{KindId, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::lodes::{self, Lode, usual_gatherer};
use super::patches::{self, Patch};
use crate::pick::least;
use crate::world::roles::{is_farm, is_gatherer, short_walk, worth};
use crate::world::situation::Situation;

/// A seat that would empty its deposit too soon is filled after the others.
const SURPLUS_APPEAL: f64 = 0.75;
/// The gatherers that dig through a deposit, and an appeal beyond any yield.
const DIGGERS: usize = 2;
const DIGGING_APPEAL: f64 = 1e9;
/// The gatherers that are added to a crew for the sake of a new field, up to the size at which one is not missed.
const PIONEERS: usize = 2;
const SMALL_CREW: usize = 7;
/// The most gatherers that are trained where no cap limits them.
const MOST_GATHERERS: f64 = 120.0;
/// Of each resource the nearest deposits are worked: this many, and one more for each gatherer.
const LEAST_MINES: usize = 24;
/// With this many times as much left as a crew would bring in, it always has another deposit to go to.
const AMPLE_RESERVES: f64 = 8.0;

/// A deposit from which loads can be carried to one of our depots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Mine {
    pub id: UnitId,
    pub kind: KindId,
    pub at: Point,
    /// An open point beside it, on the depot's side.
    pub stand: Point,
    pub resource: usize,
    pub amount: f64,
    /// The walk from the depot, in cells and in ticks.
    pub cells: f64,
    pub walk: f64,
    /// What a lone gatherer of the usual kind brings in a tick.
    pub rate: f64,
    /// The gatherers that it can keep busy.
    pub seats: usize,
    /// The gatherers that are worth training for it.
    pub useful_seats: f64,
    crowding: f64,
    /// Whether it is to be emptied whatever it yields, to open a way.
    pub is_in_the_way: bool,
}

impl Mine {
    /// The share of a lone gatherer's income that one more gets, when `taken` are there already.
    pub fn seat_share(&self, taken: usize) -> f64 {
        let crowded = self.crowding * taken as f64 / self.seats as f64;
        if taken < self.seats { (1.0 - crowded).max(0.1) } else { 0.0 }
    }

    /// How good the next seat is, against a lone gatherer's.
    pub fn appeal(&self, taken: usize) -> f64 {
        if self.is_in_the_way && taken < DIGGERS && (taken as f64) < self.amount {
            return DIGGING_APPEAL;
        }
        self.seat_share(taken) * if (taken as f64) < self.useful_seats.round() { 1.0 } else { SURPLUS_APPEAL }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Income {
    /// In order of id.
    pub mines: Vec<Mine>,
    pub patches: Vec<Patch>,
    /// For each resource, the best kind of deposit that we could build for it.
    pub farms: Vec<Option<KindId>>,
    /// For each resource, the best kind of building that earns it with no gatherer.
    pub earners: Vec<Option<KindId>>,
    /// What a gatherer can expect to bring in of each resource in a tick, or what as much spent on earners would.
    pub rates: Vec<f64>,
    /// The workers that are worth having.
    pub wanted: usize,
    /// The workers that there are.
    pub gatherers: usize,
    /// What all who can gather count for, in workers.
    pub hands: f64,
}

impl Income {
    /// The income from the depots that stand, and from the `assumed` ones. Patches also know of those `planned`.
    pub fn survey(situation: &Situation, assumed: &[(KindId, Point)], planned: &[(KindId, Point)]) -> Self {
        let (rules, roles) = (situation.own_rules, situation.roles);
        let crew = situation.own_where(is_gatherer).count();
        let is_carried =
            rules.kinds.iter().filter_map(|kind| kind.gathering.as_ref()).any(|it| !it.straight_to_stock);
        let mut income = Self::default();
        for resource in 0..rules.resources.len() {
            let standing = situation.own_where(|kind| kind.depot).map(|unit| (unit.kind, unit.position));
            let depots: Vec<_> = standing
                .chain(assumed.iter().copied())
                .filter(|it| rules.kind(it.0).accepts(resource))
                .collect();
            let lodes = lodes::find(situation, resource, &depots);
            let mines = lodes
                .iter()
                .filter(|_| !is_carried || !depots.is_empty())
                .filter_map(|it| assay(situation, it));
            income.mines.extend(mines.take(LEAST_MINES + crew));
            income.patches.extend(patches::find(situation, resource, &lodes, planned));
            income.farms.push(best_farm(situation, resource));
            income.earners.push(best_earner(situation, resource));
        }
        income.mines.sort_by_key(|mine| mine.id);
        income.rates = income.expected_rates(situation, crew);
        // Deposits too small for a gatherer each may be worth one between them.
        let seats = || income.mines.iter().map(|mine| mine.useful_seats);
        let room = rules.population_cap.zip(roles.gatherer).map_or(MOST_GATHERERS, |(cap, gatherer)| {
            situation.doctrine.economy.gatherer_share.min(1.0) * f64::from(cap)
                / f64::from(rules.kind(gatherer).population.max(1))
        });
        let is_boundless = income.farms.iter().any(Option::is_some);
        let useful = if is_boundless {
            room
        } else {
            seats().sum::<f64>().max(seats().map(f64::round).sum()).min(room)
        };
        let wanted = (useful * situation.doctrine.economy.effort.min(1.0)).round() as usize;
        income.wanted = wanted.max(usize::from(!income.mines.is_empty()));
        income
    }

    fn expected_rates(&self, situation: &Situation, crew: usize) -> Vec<f64> {
        let (rules, resources) = (situation.own_rules, 0..self.farms.len());
        let gathered = |resource: usize| {
            let rate =
                |kind, cells| usual_gatherer(situation, kind).map_or(0.0, |it| rules.income(it, kind, cells));
            let mut patches = self.patches.iter().filter(|patch| patch.resource == resource);
            // A large patch is worth a depot.
            let large = patches
                .find(|patch| patch.count as usize >= crew / 4)
                .map(|it| rate(it.kind, it.walk.min(2.0 * short_walk(rules))));
            let farmed = self.farms[resource].map(|farm| rate(farm, short_walk(rules)));
            large.into_iter().chain(farmed).reduce(f64::max).unwrap_or(self.best_rate(resource))
        };
        let gathered: Vec<f64> = resources.map(gathered).collect();
        let usual =
            gathered.iter().sum::<f64>() / gathered.iter().filter(|&&it| it > 0.0).count().max(1) as f64;
        let usual = if usual > 0.0 { usual } else { 1.0 };
        let horizon = situation.long_ticks(situation.doctrine.economy.horizon_beats);
        let rate = |(resource, &rate): (usize, &f64)| match self.earners[resource].map(|id| rules.kind(id)) {
            _ if rate > 0.0 => rate,
            Some(earner) => {
                (usual * earner.income[resource] * horizon / 2.0 / worth(earner)).min(4.0 * usual)
            }
            None => usual,
        };
        gathered.iter().enumerate().map(rate).collect()
    }

    /// What a `cost` comes to, if each resource counts by the work that it takes and the mean resource counts as 1.
    pub fn price(&self, cost: &[u32]) -> f64 {
        let mean = self.rates.iter().sum::<f64>() / self.rates.len() as f64;
        cost.iter().zip(&self.rates).fold(0.0, |sum, (&amount, rate)| sum + f64::from(amount) * mean / rate)
    }

    pub fn count_hands(&mut self, situation: &Situation) {
        self.gatherers = situation.own_where(|kind| situation.roles.is_worker(kind)).count();
        let reservists = situation.own_where(|kind| situation.roles.is_reservist(kind)).count();
        self.hands = self.gatherers as f64 + situation.doctrine.gathering.reservist_share * reservists as f64;
    }

    /// Lets a small crew grow beyond what its deposits need, since one will go far to build and a new field waits.
    pub fn allow_pioneers(&mut self) {
        self.wanted = self.wanted.max((self.wanted + PIONEERS).min(SMALL_CREW));
    }

    /// What a gatherer at the best place brings in of `resource` in a tick; 0 if there is none.
    pub fn best_rate(&self, resource: usize) -> f64 {
        self.mines.iter().filter(|mine| mine.resource == resource).map(|mine| mine.rate).fold(0.0, f64::max)
    }

    /// What so many gatherers bring in a tick, each at the best seat that is left.
    pub fn total_rate(&self, gatherers: f64) -> f64 {
        self.seat(gatherers).iter().sum()
    }

    /// All that `gatherers` bring in within `ticks`, if each stops when its deposit is empty and has no other to go to.
    pub fn yield_within(&self, gatherers: f64, ticks: f64) -> f64 {
        let rates = self.seat(gatherers);
        let lasting: f64 =
            self.mines.iter().zip(&rates).map(|(mine, rate)| mine.amount.min(rate * ticks)).sum();
        let reserves = (0..self.farms.len()).map(|resource| self.reserves(resource)).sum::<f64>();
        let whole = rates.iter().sum::<f64>() * ticks;
        if reserves > AMPLE_RESERVES * whole { whole } else { lasting }
    }

    /// Each mine's rate, once the gatherers are seated. Where fields can be laid, nobody is left over.
    fn seat(&self, gatherers: f64) -> Vec<f64> {
        let (mut taken, mut rates) = (vec![0; self.mines.len()], vec![0.0; self.mines.len()]);
        let mut on_resource = vec![1.0; self.farms.len()];
        for _ in 0..gatherers.round() as usize {
            let appeal = |&index: &usize| {
                let mine = &self.mines[index];
                -mine.rate * mine.appeal(taken[index]) / f64::sqrt(on_resource[mine.resource])
            };
            let Some(best) = least(0..self.mines.len(), appeal) else { break };
            rates[best] += self.mines[best].rate * self.mines[best].seat_share(taken[best]);
            (taken[best], on_resource[self.mines[best].resource]) =
                (taken[best] + 1, on_resource[self.mines[best].resource] + 1.0);
        }
        rates
    }

    /// The most of `resource` that any number of gatherers could bring in a tick. Only scarce sites for farms limit it.
    pub fn capacity(&self, situation: &Situation, resource: usize) -> f64 {
        let rules = situation.own_rules;
        let has_others =
            self.earners[resource].is_some() || self.patches.iter().any(|it| it.resource == resource);
        let Some(id) = self.farms[resource].filter(|&id| !has_others && !rules.kind(id).site.on.is_empty())
        else {
            return f64::INFINITY;
        };
        let sites = situation.deposits.iter().filter(|it| rules.kind(id).site.on.contains(&it.kind)).count();
        let full = |mine: &Mine| (0..mine.seats).map(|taken| mine.rate * mine.seat_share(taken)).sum::<f64>();
        let built: Vec<f64> = self.mines.iter().filter(|mine| mine.kind == id).map(full).collect();
        let slots = rules.kind(id).deposit.as_ref().map_or(1, |it| it.slots.max(1));
        let next = built.iter().copied().reduce(f64::min).unwrap_or(f64::from(slots) * self.rates[resource]);
        built.iter().sum::<f64>() + sites.saturating_sub(built.len()) as f64 * next
    }

    /// What is known to be left of `resource`, near or far.
    pub fn reserves(&self, resource: usize) -> f64 {
        let wild = self.patches.iter().filter(|patch| patch.resource == resource).map(|patch| patch.amount);
        if self.farms[resource].is_some() { f64::INFINITY } else { wild.sum() }
    }
}

fn best_farm(situation: &Situation, resource: usize) -> Option<KindId> {
    let rules = situation.own_rules;
    let farms = rules
        .all_kinds()
        .filter(|(_, kind)| is_farm(kind) && kind.deposit.as_ref().is_some_and(|it| it.resource == resource));
    let has_ground =
        |on: &[KindId]| on.is_empty() || situation.deposits.iter().any(|it| on.contains(&it.kind));
    let rated = farms.filter(|(_, kind)| has_ground(&kind.site.on)).filter_map(|(id, _)| {
        Some((id, rules.income(usual_gatherer(situation, id)?, id, short_walk(rules))))
    });
    least(rated, |&(_, income)| -income).map(|(id, _)| id)
}

fn best_earner(situation: &Situation, resource: usize) -> Option<KindId> {
    let earners = situation.own_rules.all_kinds().filter(|(_, kind)| !kind.made_by.is_empty());
    let rated = earners.filter_map(|(id, kind)| {
        Some((id, worth(kind) / kind.income.get(resource).filter(|&&it| it > 0.0)?))
    });
    least(rated, |&(_, payback)| payback).map(|(id, _)| id)
}

fn assay(situation: &Situation, lode: &Lode) -> Option<Mine> {
    let (rules, settings, deposit) = (situation.own_rules, &situation.doctrine.economy, lode.unit);
    let (stand, cells) = (lode.stand?, lode.gap + lode.detour(situation)?);
    let (gatherer, yields) =
        (usual_gatherer(situation, deposit.kind)?, rules.kind(deposit.kind).deposit.as_ref()?);
    let rate = rules.income(gatherer, deposit.kind, cells);
    // Those who are walking leave room for others, but a field keeps its own.
    let per_slot =
        if deposit.owner.is_some() { 1.0 } else { rules.gather_rate(gatherer, deposit.kind) / rate };
    let seats = (f64::from(yields.slots.max(1)) * per_slot.min(situation.doctrine.gathering.slot_ratio)
        - 1e-9)
        .ceil() as usize;
    let lifetime_yield = rate * situation.long_ticks(settings.deposit_life_beats);
    let amount = f64::from(deposit.amount);
    let pays =
        lifetime_yield >= situation.doctrine.gathering.least_return_ratio * worth(rules.kind(gatherer));
    Some(Mine {
        id: deposit.id,
        kind: deposit.kind,
        at: deposit.position,
        stand,
        resource: yields.resource,
        amount,
        cells,
        walk: cells / rules.kind(gatherer).speed,
        rate,
        seats,
        useful_seats: if pays { (amount / lifetime_yield).min(seats as f64) } else { 0.0 },
        crowding: settings.crowding_share.max(yields.crowding * seats as f64).min(0.9),
        is_in_the_way: false,
    })
}
