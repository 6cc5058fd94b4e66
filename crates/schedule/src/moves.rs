//! The small changes that the search tries on a plan.

use fieldcraft_game::{KindId, Need};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::figures::matters;
use crate::model::{Model, NEVER, Purchase};
use crate::problem::Item;

/// How many changes in a hundred move many purchases at once, in a game that has no time for a long search.
const SWEEPING_PERCENT: usize = 45;

#[derive(Clone)]
pub(crate) struct Dice(Pcg64Mcg);

impl Dice {
    pub fn new() -> Self {
        Self(Pcg64Mcg::seed_from_u64(0))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    /// Over 0, and up to 1.
    pub fn share(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 1.0) / 4_294_967_296.0
    }

    /// A place below `bound`, most often near `place`.
    fn near(&mut self, place: usize, bound: usize) -> usize {
        let reach = [2, 4, 8, bound][self.below(4)];
        let (low, high) = (place.saturating_sub(reach), (place + reach + 1).min(bound));
        low + self.below(high - low)
    }
}

#[derive(Clone)]
pub(crate) struct Moves {
    /// The offers that may help, each as often as it is to be tried.
    extras: Vec<u32>,
}

impl Moves {
    pub fn new(model: &Model) -> Self {
        let rules = &model.rules;
        let is_army = model.deadline().is_some();
        let mut weights = vec![0; model.offers.len()];
        let mut raise = |offer: usize, weight: usize| weights[offer] = weights[offer].max(weight);
        for (index, offer) in model.offers.iter().enumerate().filter(|(_, offer)| offer.tier != NEVER) {
            let helps = match offer.item {
                Item::Kind(id) => {
                    let kind = rules.kind(id);
                    offer.beside.is_some()
                        || kind.gathering.is_some()
                        || kind.housing > kind.population
                        || !kind.income.is_empty()
                        || model.sources.iter().any(|source| source.kind == id)
                }
                Item::Upgrade(id) => matters(model, id),
            };
            raise(index, if helps { 2 } else { 0 });
            if model.wanted[index] > 0.0 {
                raise(index, if is_army { 3 } else { 0 });
                offer.makers.iter().for_each(|maker| raise(maker.0, 3));
                alternatives(model, &offer.needs).into_iter().for_each(|kind| raise(kind.0, 1));
            }
        }
        for gatherer in &model.trades {
            model.offers[gatherer.0].makers.iter().for_each(|maker| raise(maker.0, 2));
        }
        let total: usize = weights.iter().sum();
        model
            .trades
            .iter()
            .for_each(|gatherer| weights[gatherer.0] = (total / 2 / model.trades.len()).max(1));
        let open = weights.into_iter().enumerate().filter(|&(offer, _)| model.offers[offer].tier != NEVER);
        Self { extras: open.flat_map(|(offer, weight)| std::iter::repeat_n(offer as u32, weight)).collect() }
    }

    pub fn change(&self, model: &Model, plan: &mut Vec<Purchase>, dice: &mut Dice) {
        if model.outlook.is_some() && dice.below(100) < SWEEPING_PERCENT && self.sweep(model, plan, dice) {
            return;
        }
        // Most rolls that would change nothing are rolled again.
        for _ in 0..8 {
            if self.try_change(model, plan, dice) {
                return;
            }
        }
    }

    /// Changes the character of a plan: how soon one thing is bought, or how much of it.
    fn sweep(&self, model: &Model, plan: &mut Vec<Purchase>, dice: &mut Dice) -> bool {
        let (length, before) = (plan.len(), plan.clone());
        let (Some(&extra), Some(&here)) =
            (self.extras.get(dice.below(self.extras.len())), plan.get(dice.below(length)))
        else {
            return false;
        };
        let is_asked = |purchase: &Purchase| model.wanted[purchase.offer as usize] > 0.0;
        let (first, most) = (dice.below(length).min(dice.below(length)), 1 + dice.below(1 + length / 4));
        match dice.below(5) {
            // One offer, or all that the goal asks for, moves on or back.
            roll @ ..2 => {
                let moves = |it: &Purchase| if roll == 0 { it.offer == here.offer } else { is_asked(it) };
                let by = (most as f64 + 0.5) * if dice.below(2) == 0 { 1.0 } else { -1.0 };
                let first = if dice.below(2) == 0 { 0 } else { first };
                let mut placed: Vec<_> = (plan[first..].iter().enumerate())
                    .map(|(at, it)| (at as f64 + if moves(it) { by } else { 0.0 }, *it))
                    .collect();
                placed.sort_by(|a, b| a.0.total_cmp(&b.0));
                plan.splice(first.., placed.into_iter().map(|it| it.1));
            }
            2 | 3 => {
                let (count, spacing) = (1 + dice.below(3), 1 + dice.below(most));
                for index in 0..count {
                    plan.insert(
                        (first + index * spacing).min(plan.len()),
                        Purchase { offer: extra, size: 1 },
                    );
                }
                // More makers are of use only if the units then wait for them.
                if dice.below(2) == 0
                    && model.offer(here.offer).makers.iter().any(|maker| maker.0 == extra as usize)
                {
                    let end = (first + count * spacing + most).min(plan.len());
                    plan[..end].sort_by_key(|it| it.offer == here.offer);
                }
            }
            _ => {
                for _ in 0..1 + dice.below(3) {
                    let last = plan.iter().rposition(|it| it.offer == here.offer);
                    if let Some(last) = last.filter(|&last| is_spare(model, plan, plan[last])) {
                        plan.remove(last);
                    }
                }
            }
        }
        *plan != before
    }

    fn try_change(&self, model: &Model, plan: &mut Vec<Purchase>, dice: &mut Dice) -> bool {
        let (length, place) = (plan.len(), dice.below(plan.len()));
        let extra = self.extras.get(dice.below(self.extras.len())).map(|&offer| Purchase { offer, size: 1 });
        let Some(&here) = plan.get(place) else { return extra.inspect(|&extra| plan.push(extra)).is_some() };
        let is_spare = model.deadline().is_some() || is_spare(model, plan, here);
        match (dice.below(100), extra) {
            (..40, _) => {
                let other = dice.near(place, length);
                let between = &mut plan[place.min(other)..=place.max(other)];
                if place < other {
                    between.rotate_left(1)
                } else {
                    between.rotate_right(1)
                }
                between.iter().any(|&purchase| purchase != here)
            }
            (..52, _) => {
                let other = dice.near(place, length);
                plan.swap(place, other);
                plan[place] != here
            }
            (..58, _) if model.deadline().is_some() => {
                plan.insert(dice.near(place, length + 1), here);
                true
            }
            (..70, Some(extra)) => {
                plan.insert(dice.below(length + 1).min(dice.below(length + 1) + length / 4), extra);
                true
            }
            (..84, _) if is_spare => {
                plan.remove(place);
                true
            }
            (..92, Some(extra)) if is_spare && extra != here => {
                plan.remove(place);
                plan.insert(dice.near(place, length), extra);
                true
            }
            _ => resize(model, plan, place, is_spare, dice),
        }
    }
}

/// The kinds that could meet `needs` where there is a choice.
fn alternatives(model: &Model, needs: &[Need]) -> Vec<KindId> {
    let kinds = needs.iter().flat_map(|need| match need {
        Need::Any(ways) | Need::All(ways) => {
            let direct =
                ways.iter().filter_map(|way| if let Need::Kind(kind) = way { Some(*kind) } else { None });
            direct.chain(alternatives(model, ways)).collect()
        }
        Need::Count { class, .. } => model.makeable().filter(|it| it.1.is(*class)).map(|it| it.0).collect(),
        _ => Vec::new(),
    });
    kinds.collect()
}

/// Whether the goal would still be met without one of what `purchase` buys.
fn is_spare(model: &Model, plan: &[Purchase], purchase: Purchase) -> bool {
    let wanted = model.wanted[purchase.offer as usize];
    let bought =
        || plan.iter().filter(|it| it.offer == purchase.offer).map(|&it| model.count(it)).sum::<u32>();
    wanted == 0.0
        || f64::from(bought()) + f64::from(model.at_start(model.offer(purchase.offer).item)) > wanted
}

/// Changes the size of a crew, or moves a unit from one batch to another.
fn resize(model: &Model, plan: &mut Vec<Purchase>, place: usize, is_spare: bool, dice: &mut Dice) -> bool {
    let (here, offer) = (plan[place], model.offer(plan[place].offer));
    if offer.largest == 1 {
        return false;
    }
    if !offer.is_batched || (is_spare && dice.below(2) == 0) {
        let step = 1 + dice.below(2) as u32;
        let size = if dice.below(2) == 0 { here.size + step } else { here.size.saturating_sub(step) };
        plan[place].size = size.clamp(1, offer.largest);
        return plan[place] != here;
    }
    let is_like = |other: &usize| plan[*other].offer == here.offer;
    let other =
        if dice.below(3) == 0 { (0..place).rfind(is_like) } else { (place + 1..plan.len()).find(is_like) };
    match other.filter(|_| here.size < offer.largest && dice.below(4) > 0) {
        Some(other) => {
            let moved = if dice.below(2) == 0 { 1 } else { plan[other].size.min(offer.largest - here.size) };
            (plan[place].size, plan[other].size) = (here.size + moved, plan[other].size - moved);
            plan.retain(|purchase| purchase.size > 0);
        }
        None if here.size > 1 => {
            let split = 1 + dice.below(here.size as usize - 1) as u32;
            plan[place].size -= split;
            plan.insert(dice.near(place, plan.len()), Purchase { size: split, ..here });
        }
        None => return false,
    }
    true
}
