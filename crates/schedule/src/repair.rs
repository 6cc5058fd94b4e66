//! Adds to a plan what it lacks, one thing at a time. The first plan is an empty one, repaired.

use fieldcraft_game::{Change, KindId, Need, Stat};

use crate::model::{Model, NEVER, Purchase};
use crate::moves::Dice;
use crate::problem::{Goal, Item};
use crate::simulation::{Obstacle, Simulation};

/// What looks at a simulation that has stopped, and mends the plan that it ran.
pub(crate) struct Repairer<'a> {
    pub model: &'a Model,
    pub stopped: &'a Simulation,
    /// Without them, it always takes the first and cheapest way.
    pub dice: Option<&'a mut Dice>,
}

impl Repairer<'_> {
    /// Puts what the stopped purchase lacks ahead of it, or else drops that purchase.
    pub fn clear(&mut self, plan: &mut Vec<Purchase>, obstacle: Obstacle) {
        let (model, timings) = (self.model, &self.stopped.timings);
        let index = timings.len();
        let (offer, tier) = (model.offer(plan[index].offer), model.offer(plan[index].offer).tier);
        let remedy = match obstacle {
            Obstacle::Need => offer.needs.iter().find_map(|need| self.provider(need, tier)),
            Obstacle::Maker | Obstacle::Room if plan[index].size > 1 => return plan[index].size -= 1,
            Obstacle::Maker => self.choose(offer.makers.iter().copied(), tier),
            Obstacle::Room if self.stopped.is_at_cap() => None,
            Obstacle::Room => self.house(),
            Obstacle::Stock => self.earner(plan[index]),
            Obstacle::Limit => self.limit_raiser(offer.item),
        };
        let Some(remedy) = remedy.map(|item| model.offer_of(item)).filter(|&it| it != plan[index].offer)
        else {
            plan.remove(index);
            return;
        };
        let later = plan[index..].iter().position(|purchase| purchase.offer == remedy);
        let purchase = later.map_or(Purchase { offer: remedy, size: 1 }, |later| plan.remove(index + later));
        // It goes early enough to be finished when it is wanted, but not before what it needs itself.
        let wanted_at = timings.last().map_or(0, |timing| timing.start);
        let time = model.offer(remedy).item.time(&model.rules);
        let in_time = timings.partition_point(|timing| timing.start.saturating_add(time) <= wanted_at);
        let is_lower =
            |it: &Purchase| model.offer(it.offer).tier < model.offer(remedy).tier && self.is_first(plan, it);
        let place = match (obstacle, &self.dice) {
            (Obstacle::Stock, _) if self.is_gatherer(remedy) => 0,
            (Obstacle::Room, _) | (_, Some(_)) => {
                in_time.max(plan[..index].iter().rposition(is_lower).map_or(0, |it| it + 1))
            }
            _ => index,
        };
        plan.insert(place, purchase);
    }

    fn is_first(&self, plan: &[Purchase], purchase: &Purchase) -> bool {
        let model = self.model;
        model.at_start(model.offer(purchase.offer).item) == 0
            && plan
                .iter()
                .find(|it| it.offer == purchase.offer)
                .is_some_and(|first| std::ptr::eq(first, purchase))
    }

    fn is_gatherer(&self, offer: u32) -> bool {
        self.model.trades.iter().any(|&kind| self.model.offer(offer).item == Item::Kind(kind))
    }

    /// One of some `kinds` that can still be made, from a tier below `tier` if there is one.
    fn choose(&mut self, kinds: impl Iterator<Item = KindId>, tier: u32) -> Option<Item> {
        let (model, holdings) = (self.model, &self.stopped.holdings);
        let open = kinds.filter(|&kind| holdings.left_of_limit(&model.rules, kind) > 0).map(Item::Kind);
        self.choose_item(open.collect(), tier)
    }

    fn choose_item(&mut self, mut items: Vec<Item>, tier: u32) -> Option<Item> {
        let model = self.model;
        items.retain(|&item| model.tier(item) != NEVER);
        items.sort_by_key(|&item| (model.tier(item), model.price(item)));
        let lower = items.partition_point(|&item| model.tier(item) < tier).max(1);
        items.get(self.dice.as_mut().map_or(0, |dice| dice.below(lower))).copied()
    }

    /// Something that brings `need` nearer, if it does not hold.
    fn provider(&mut self, need: &Need, tier: u32) -> Option<Item> {
        let model = self.model;
        match need {
            _ if self.stopped.holdings.meets(need) => None,
            Need::Kind(kind) => self.choose(std::iter::once(*kind), tier),
            Need::Upgrade(upgrade) => self.choose_item(vec![Item::Upgrade(*upgrade)], tier),
            Need::Count { class, .. } => {
                self.choose(model.makeable().filter(|it| it.1.is(*class)).map(|it| it.0), tier)
            }
            Need::All(needs) => needs.iter().find_map(|need| self.provider(need, tier)),
            Need::Any(needs) => {
                let ways = needs.iter().filter_map(|need| self.provider(need, tier)).collect();
                self.choose_item(ways, tier)
            }
            _ => None,
        }
    }

    fn house(&mut self) -> Option<Item> {
        let (model, holdings) = (self.model, &self.stopped.holdings);
        let houses = model.makeable().filter(|&(id, kind)| {
            kind.housing > kind.population && holdings.left_of_limit(&model.rules, id) > 0
        });
        let dearness =
            |id: KindId| (model.price(Item::Kind(id)) + 1) * 1000 / u64::from(model.rules.kind(id).housing);
        houses
            .map(|it| it.0)
            .min_by_key(|&id| (!holdings.may_make(&model.rules, id), dearness(id)))
            .map(Item::Kind)
    }

    fn limit_raiser(&mut self, item: Item) -> Option<Item> {
        let Item::Kind(kind) = item else { return None };
        let (rules, holdings) = (&self.model.rules, &self.stopped.holdings);
        let is_wanted = self.model.wanted[kind.0] > f64::from(holdings.begun(kind));
        let Some(each) = rules.kind(kind).limit?.for_each else {
            let raises =
                |change: &Change| change.stat == Stat::Limit && change.applies_to(kind, rules.kind(kind));
            let raisers = rules.all_upgrades().filter(|(id, it)| {
                is_wanted && !holdings.has_researched(*id) && it.changes.iter().any(raises)
            });
            return self.choose_item(raisers.map(|it| Item::Upgrade(it.0)).collect(), NEVER);
        };
        let is_tried = is_wanted || self.dice.is_some() || self.stopped.holdings.begun(kind) == 0;
        self.choose(std::iter::once(each), NEVER).filter(|_| is_tried)
    }

    /// Something that brings in a resource that `purchase` lacks and that nothing brings in.
    fn earner(&mut self, purchase: Purchase) -> Option<Item> {
        let (model, gathering) = (self.model, &self.stopped.gathering);
        let offer = model.offer(purchase.offer);
        model.cost(offer.item).iter().enumerate().find_map(|(resource, &due)| {
            let lack = f64::from(due) * f64::from(model.count(purchase)) - gathering.stock[resource];
            let pits = || gathering.pits.iter().filter(|pit| pit.resource == resource);
            let open = || pits().filter(|pit| pit.places > 0.0 && pit.left > 0.0);
            let worked = open().filter(|pit| gathering.trades[pit.trade].hands > 1e-6);
            if lack <= 0.0
                || gathering.flow[resource] > 0.0
                || worked.map(|pit| pit.left).sum::<f64>() >= lack
            {
                return None;
            }
            let sources = || model.sources.iter().filter(|source| source.resource == resource);
            let holdings = &self.stopped.holdings;
            let has_depot =
                model.rules.all_kinds().any(|(id, it)| it.accepts(resource) && holdings.finished(id) > 0);
            let unmanned = sources().find(|source| gathering.trades[source.trade].hands <= 1e-6);
            let kinds: Vec<_> = match unmanned {
                Some(source) => vec![model.trades[source.trade]],
                None if !has_depot && sources().any(|source| model.is_carried(source)) => {
                    model.makeable().filter(|it| it.1.accepts(resource)).map(|it| it.0).collect()
                }
                None => sources().filter(|source| source.patch.is_none()).map(|source| source.kind).collect(),
            };
            let earns =
                model.makeable().filter(|it| it.1.income.get(resource).is_some_and(|&income| income > 0.0));
            self.choose(kinds.into_iter().chain(earns.map(|it| it.0)), model.resource_tiers[resource])
        })
    }

    /// Adds to the end of `plan` what the goal still lacks, its kinds mixed evenly. Says whether it lacked anything.
    pub fn complete(&self, plan: &mut Vec<Purchase>) -> bool {
        let (model, Goal::Have(wanted)) = (self.model, &self.model.goal) else { return false };
        let mut added = Vec::new();
        for &(item, count) in wanted {
            let lacking = match item {
                Item::Kind(kind) => {
                    let litter = Item::Kind(kind).litter(&model.rules);
                    count.saturating_sub(self.stopped.holdings.finished(kind)).div_ceil(litter)
                }
                Item::Upgrade(upgrade) => {
                    count.saturating_sub(self.stopped.holdings.has_researched(upgrade).into())
                }
            };
            let purchase = Purchase { offer: model.offer_of(item), size: 1 };
            let lateness =
                |index: u32| f64::from(model.tier(item)) + 2.0 * f64::from(index + 1) / f64::from(lacking);
            if !added.iter().any(|&(_, it)| it == purchase) {
                added.extend((0..lacking).map(|index| (lateness(index), purchase)));
            }
        }
        added.sort_by(|one, other| one.0.total_cmp(&other.0));
        plan.extend(added.iter().map(|it| it.1));
        !added.is_empty()
    }
}
