//! What a player can come to gather and to make.

use fieldcraft_game::{KindId, Need};

use super::{Model, NEVER, Offer, Source, total};
use crate::problem::{Item, Patch};

impl Model {
    pub(super) fn find_sources(&mut self) {
        let rules = &self.rules;
        let is_had = |id: KindId| self.at_start(Item::Kind(id)) > 0 || self.offers[id.0].tier != NEVER;
        let mut gatherers: Vec<_> =
            rules.all_kinds().filter(|&(id, kind)| kind.gathering.is_some() && is_had(id)).collect();
        let trades_of =
            |gatherer: KindId| rules.all_kinds().filter(|it| rules.gather_rate(gatherer, it.0) > 0.0).count();
        gatherers.sort_by_cached_key(|&(id, kind)| {
            (self.at_start(Item::Kind(id)) == 0, std::cmp::Reverse(trades_of(id)), total(&kind.cost))
        });
        let gatherer_of = |deposit: KindId| {
            gatherers.iter().map(|it| it.0).find(|&it| rules.gather_rate(it, deposit) > 0.0)
        };
        let resource_of =
            |id: KindId| rules.kind(id).deposit.as_ref().filter(|it| it.slots > 0).map(|it| it.resource);

        let mut patches = self.state.patches.clone();
        let wild =
            || rules.all_kinds().filter(|&(id, kind)| kind.made_by.is_empty() && gatherer_of(id).is_some());
        for resource in 0..rules.resources.len() {
            let yields = |id: KindId| resource_of(id) == Some(resource);
            let first = wild().filter(|it| yields(it.0)).min_by_key(|(_, kind)| kind.is_mobile());
            if !patches
                .iter()
                .any(|patch| rules.kind(patch.kind).deposit.iter().any(|it| it.resource == resource))
            {
                patches.extend(first.map(|(kind, _)| Patch { kind, count: None, amount: None, walk: None }));
            }
        }
        let built = rules.all_kinds().filter(|&(id, _)| is_had(id)).map(|(id, _)| (id, None));
        let (mut sources, mut trades) = (Vec::new(), Vec::new());
        let all = patches.into_iter().map(|patch| (patch.kind, Some(patch))).chain(built);
        for (index, (kind, patch)) in all.enumerate() {
            let (Some(resource), Some(gatherer)) = (resource_of(kind), gatherer_of(kind)) else { continue };
            let trade = trades.iter().position(|&it| it == gatherer).unwrap_or_else(|| {
                trades.push(gatherer);
                trades.len() - 1
            });
            let walk = patch.and_then(|patch| patch.walk).unwrap_or(self.walk);
            let listed = (index < self.state.patches.len()).then_some(index);
            sources.push(Source { kind, resource, patch, listed, walk, trade });
        }
        (self.sources, self.trades) = (sources, trades);
    }

    /// Works out the round in which each offer comes within reach if nothing is ever used up.
    pub(super) fn find_tiers(&mut self, counts_cost: bool) {
        let rules = &self.rules;
        let mut had: Vec<_> = self.offers.iter().map(|offer| self.at_start(offer.item) > 0).collect();
        let mut tiers = vec![NEVER; had.len()];
        let mut resource_tiers = vec![NEVER; rules.resources.len()];
        for round in 0.. {
            let owned = || rules.all_kinds().filter(|(id, _)| had[id.0]).map(|(_, kind)| kind);
            let is_worked = |source: &Source| {
                had[self.trades[source.trade].0]
                    && (source.patch.is_some() || had[source.kind.0])
                    && (!self.is_carried(source) || owned().any(|kind| kind.accepts(source.resource)))
            };
            for (resource, tier) in resource_tiers.iter_mut().enumerate().filter(|(_, tier)| **tier == NEVER)
            {
                if self.sources.iter().any(|source| source.resource == resource && is_worked(source))
                    || owned().any(|kind| kind.income.get(resource).is_some_and(|&it| it > 0.0))
                {
                    *tier = round;
                }
            }
            let can_pay = |(resource, &due): (usize, &u32)| {
                resource_tiers[resource] != NEVER
                    || self.state.stock.get(resource).copied().unwrap_or(0) >= due
            };
            let is_open = |offer: &Offer| {
                offer.makers.iter().any(|maker| had[maker.0])
                    && (offer.most == u32::MAX || offer.most > self.at_start(offer.item))
                    && offer.needs.iter().all(|need| self.could_meet(need, &had))
                    && (!counts_cost || self.cost(offer.item).iter().enumerate().all(can_pay))
            };
            let opened: Vec<_> =
                (0..had.len()).filter(|&it| tiers[it] == NEVER && is_open(&self.offers[it])).collect();
            if opened.is_empty() {
                break;
            }
            opened.into_iter().for_each(|offer| (had[offer], tiers[offer]) = (true, round));
        }
        self.offers.iter_mut().zip(tiers).for_each(|(offer, tier)| offer.tier = tier);
        self.resource_tiers = resource_tiers;
    }

    fn could_meet(&self, need: &Need, had: &[bool]) -> bool {
        match need {
            Need::Kind(kind) => had[kind.0],
            Need::Upgrade(upgrade) => had[self.rules.kinds.len() + upgrade.0],
            Need::Count { class, count } => {
                *count == 0 || self.rules.all_kinds().any(|(id, kind)| had[id.0] && kind.is(*class))
            }
            Need::Any(needs) => needs.iter().any(|need| self.could_meet(need, had)),
            Need::All(needs) => needs.iter().all(|need| self.could_meet(need, had)),
            other => self.holdings.meets(other),
        }
    }

    pub(super) fn offer_depots(&mut self) {
        let far =
            self.sources.iter().enumerate().filter(|(_, it)| it.walk > self.walk && self.is_carried(it));
        let mut offers = Vec::new();
        for (index, source) in far {
            let is_barred =
                |id| source.listed.is_some_and(|patch| self.state.barred_depots.contains(&(id, patch)));
            for (id, _) in
                self.makeable().filter(|&(id, kind)| kind.accepts(source.resource) && !is_barred(id))
            {
                let plain = &self.offers[id.0];
                offers.push(Offer {
                    beside: Some(index),
                    makers: plain.makers.clone(),
                    needs: plain.needs.clone(),
                    ..*plain
                });
            }
        }
        self.offers.append(&mut offers);
    }
}
