//! Houses, gatherers, farms and depots.

use fieldcraft_game::KindId;
use fieldcraft_raster::Point;

use super::{LARGEST_BATCH, Wants};
use crate::baselines::economy::sources::{earns, farms_of};
use crate::baselines::economy::tech::{Item, Next};
use crate::baselines::pick::{least, most};

/// The share of a young town's income that goes on other buildings than houses.
const BUILDING_SHARE: f64 = 0.2;
/// A deposit is as good as a farm if it yields this share as much.
const AS_GOOD: f64 = 1.0;
/// The horizons within which a building that earns by itself must pay for itself.
const PAYBACK: f64 = 4.0;

impl Wants<'_, '_, '_> {
    pub(super) fn houses(&mut self, is_arming: bool) {
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        let Some(population) = self.purse.population else { return };
        let houses = roles.makeable.iter().copied().filter(|&id| {
            let kind = rules.kind(id);
            kind.housing > kind.population
                && self.purse.can_ever_pay(&kind.cost)
                && self.purse.next_towards(Item::Kind(id), self.turn) != Next::Never
        });
        let Some(id) = most(houses, |&id| {
            let delay = if self.purse.is_open(id, self.turn) { 1.0 } else { 2.0 };
            f64::from(rules.kind(id).housing) / roles.price(&rules.kind(id).cost) / delay
        }) else {
            return;
        };
        let (house, holdings) = (rules.kind(id), &self.purse.holdings);
        let coming = rules.all_kinds().map(|(id, kind)| {
            f64::from(holdings.begun(id) - holdings.finished(id)) * f64::from(kind.housing)
        });
        let room = f64::from(population.room) + coming.sum::<f64>();
        if rules.population_cap.is_some_and(|cap| room >= f64::from(cap)) {
            return;
        }
        let worker = roles.worker.filter(|_| self.gatherers_lacking() >= 1.0);
        let soldier = self.lineup.places.first().map(|place| place.kind).filter(|_| is_arming);
        let growth: f64 = worker
            .into_iter()
            .chain(soldier)
            .map(|it| self.output(it) * f64::from(rules.kind(it).population))
            .sum();
        // Other buildings are taken to cost what houses do.
        let others =
            BUILDING_SHARE * (self.labour.hands as f64).min(25.0) * roles.horizon / roles.price(&house.cost);
        self.purse.foresee(&house.cost, growth / f64::from(house.housing) + others);
        let largest = self.lineup.places.iter().map(|it| rules.kind(it.kind).population).fold(1, u32::max);
        let lead = (f64::from(house.build_time) / roles.horizon).min(0.6) + 0.2;
        if room - f64::from(population.used) < growth * lead + 2.0 * f64::from(largest) {
            self.purse.pursue(Item::Kind(id), self.turn);
        }
    }

    pub(super) fn gatherers(&mut self) {
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        for (resource, &kind) in roles.gatherer_of.iter().enumerate() {
            if let Some(kind) = kind.filter(|&kind| Some(kind) != roles.worker)
                && f64::from(self.purse.holdings.begun(kind)) + 0.3 < self.labour.wanted_on(resource)
            {
                self.purse.pursue(Item::Kind(kind), self.turn);
            }
        }
        let Some(worker) = roles.worker.filter(|_| self.gatherers_lacking() >= 1.0) else { return };
        self.purse.foresee(&rules.kind(worker).cost, self.output(worker));
        if !self.purse.is_open(worker, self.turn) {
            self.purse.pursue(Item::Kind(worker), self.turn);
            return;
        }
        while let lacking @ 1.. = self.gatherers_lacking() as u32
            && self.purse.buy(Item::Kind(worker), lacking.min(LARGEST_BATCH), None, self.turn) > 0
        {}
    }

    /// Builds something that yields `resource`, if its gatherers are short of good places.
    pub(super) fn farm(&mut self, resource: usize) {
        let (rules, roles, turn) = (self.turn.rules, self.turn.roles, &*self.turn);
        let is_had = |id: &KindId| self.purse.next_towards(Item::Kind(*id), turn) != Next::Never;
        let holdings = &self.purse.holdings;
        let under_way = |id: KindId| f64::from(holdings.begun(id) - holdings.finished(id));
        let sources = self.purse.sources.workable(resource);

        let payback = |id: &KindId| {
            roles.price(&rules.kind(*id).cost) * roles.rates[resource] / earns(rules.kind(*id), resource)
        };
        let earners = roles.makeable.iter().copied().filter(|&id| earns(rules.kind(id), resource) > 0.0);
        let is_only_way = sources.is_empty() && self.purse.is_short_of(resource, turn);
        let earner = least(earners.filter(is_had), payback).filter(|id| {
            let pays = payback(id) < PAYBACK * roles.horizon && self.has_reached(turn.style.advances_at);
            under_way(*id) == 0.0 && (is_only_way || pays && self.labour.wanted_on(resource) >= 1.0)
        });

        let farm = roles.gatherer_of[resource].and_then(|gatherer| {
            let income = |id: &KindId| rules.income(gatherer, *id, roles.alley);
            let slots = |id: KindId| rules.kind(id).deposit.as_ref().map_or(0.0, |it| f64::from(it.slots));
            let ease = |id: &KindId| if self.purse.is_open(*id, turn) { 1.0 } else { 0.1 };
            let id = most(farms_of(resource, turn).filter(is_had), |id| income(id) * ease(id))?;
            let good = sources
                .iter()
                .filter(|it| it.kind == id || it.income(gatherer, turn) >= AS_GOOD * income(&id));
            let places: f64 =
                good.map(|it| slots(it.kind).min(f64::from(it.amount) / (income(&id) * roles.horizon))).sum();
            let is_short = self.labour.wanted_on(resource) > places + under_way(id) * slots(id) + 0.3;
            (is_short && under_way(id) < 1.0 + self.labour.hands as f64 / 15.0).then_some(id)
        });
        if let Some(id) = farm.or(earner) {
            self.purse.pursue(Item::Kind(id), self.turn);
        }
    }

    /// A depot that nothing can be handed in without `is_vital`.
    pub(super) fn depot(&mut self, plan: &mut Option<(KindId, Point)>, is_vital: bool) {
        let Some((id, site)) = *plan else { return };
        let (kind, sources) = (self.turn.rules.kind(id), self.purse.sources);
        let resources = 0..self.turn.rules.resources.len();
        let is_first = resources
            .into_iter()
            .any(|it| kind.accepts(it) && sources.workable(it).len() < sources.known(it).len());
        if is_first != is_vital {
            return;
        }
        if !self.purse.is_open(id, self.turn) {
            self.purse.pursue(Item::Kind(id), self.turn);
        } else if self.purse.buy(Item::Kind(id), 1, Some(site), self.turn) > 0 {
            *plan = None;
        }
    }
}
