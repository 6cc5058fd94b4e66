//! The order that the scheduler starts from. A search in play is short, so a good start matters.

use fieldcraft_game::{KindId, Rules};
use fieldcraft_schedule::{Item, Step};

use super::{Means, Timing};
use crate::economy::tech::Tech;
use crate::economy::work::{Making, Work, is_unit};
use crate::journal::Purpose;
use crate::pick::nearest;
use crate::world::situation::Situation;

/// A larger plan is timed a part at a time.
const MOST_UNITS: u32 = 120;
/// Units that can be trained in batches are first tried in about this many.
const FIRST_BATCHES: u32 = 8;
/// Links of a chain overlap, so each holds up the next for about this share of its time.
const CHAIN_SHARE: f64 = 0.4;
/// The builders that are first tried on one.
const CHAIN_CREW: u32 = 6;

impl Timing {
    /// What is left of the last plan, and then what this one adds to it. Workers come first, where more are wanted.
    pub(super) fn first_draft(&self, situation: &Situation, means: &Means, planned: &Tech) -> Vec<Step> {
        let rules = situation.own_rules;
        let step = |making: Making| {
            let mut step = Step::new(making.item, making.count, KindId(0));
            let is_depot =
                matches!(making.item, Item::Kind(kind) if rules.kind(kind).depot) && making.near != self.home;
            let patch = nearest(making.near, 0..self.patches.len(), |&index| self.patches[index]);
            (step.makers, step.patch) = (making.crew, patch.filter(|_| is_depot));
            step
        };
        let mut fresh: Vec<Making> = self.works.iter().filter_map(|it| it.0.making()).collect();
        let worker = situation.roles.gatherer.map(Item::Kind).filter(|_| self.outlook.is_some());
        if let Some(worker) = worker {
            let limit = self.state.limits.iter().find(|it| it.0 == worker).map_or(0, |it| it.1);
            let ticks =
                means.horizon.unwrap_or(situation.long_ticks(situation.doctrine.economy.horizon_beats));
            let count = limit
                .saturating_sub(planned.count(worker))
                .min(
                    (situation.doctrine.economy.draft_growth_share * means.books.trainable(situation, ticks))
                        as u32,
                )
                .min(MOST_UNITS);
            fresh.extend((0..count).map(|_| Making::one(worker, self.home)));
        }
        let mut draft = Vec::new();
        for &left in means.leftovers.iter().filter(|_| self.outlook.is_some()) {
            let mut wanted = left.count;
            let taken = fresh.extract_if(.., |it| {
                it.item == left.item && wanted.checked_sub(1).inspect(|&it| wanted = it).is_some()
            });
            match taken.collect::<Vec<_>>()[..] {
                [] if is_unit(left.item, rules) => {}
                [] => draft.push(step(left)),
                ref taken => {
                    draft.push(step(Making { count: taken.len() as u32, near: taken[0].near, ..left }))
                }
            }
        }
        let (groundwork, units): (Vec<_>, Vec<_>) =
            fresh.into_iter().partition(|it| !is_unit(it.item, rules));
        let mut added: Vec<(f64, Step)> = groundwork.into_iter().map(|it| (0.05, step(it))).collect();
        for (item, count) in tally(&units) {
            let largest =
                if let Item::Kind(kind) = item { rules.kind(kind).batch.map_or(1, |it| it.most) } else { 1 };
            let size =
                (count / FIRST_BATCHES).max(situation.doctrine.economy.grain_units).clamp(1, largest.max(1));
            let (first, span) = if Some(item) == worker {
                (0.0, situation.doctrine.economy.draft_growth_share)
            } else {
                (0.1, 0.9)
            };
            for done in (0..count).step_by(size as usize) {
                let making = Making { count: size.min(count - done), ..Making::one(item, self.home) };
                added.push((first + span * f64::from(done) / f64::from(count), step(making)));
            }
        }
        added.sort_by(|a, b| a.0.total_cmp(&b.0));
        draft.extend(added.into_iter().map(|it| it.1));
        draft
    }

    /// Moves `item`, and the long chain that leads to it, to about where each link could be begun. A rolling plan would
    /// otherwise keep it behind what is left of the last.
    pub(super) fn bring_forward(&mut self, situation: &Situation, means: &Means, item: Item) {
        let horizon = means.horizon.unwrap_or(situation.long_ticks(situation.doctrine.economy.horizon_beats));
        let links = self.works.iter().filter(|it| it.1 == Purpose::Prerequisite).filter_map(|it| it.0.item());
        let mut chain: Vec<Step> = Vec::new();
        for link in links {
            chain.extend(
                self.draft.iter().position(|step| step.item == link).map(|index| self.draft.remove(index)),
            );
        }
        chain.extend(self.draft.extract_if(.., |step| step.item == item));
        let (rules, steps, mut ticks) = (situation.own_rules, self.draft.len() as f64, 0.0);
        for (index, mut step) in chain.into_iter().enumerate() {
            let place = (index + (steps * ticks / horizon) as usize).min(self.draft.len());
            let mut time = f64::from(step.item.time(rules));
            if let Item::Kind(kind) = step.item
                && let Some(crew) = rules.kind(kind).crew
            {
                step.makers = step.makers.max(CHAIN_CREW.min(crew.most));
                time /= rules.building_pace(kind, step.makers);
            }
            ticks += CHAIN_SHARE * time;
            self.draft.insert(place, step);
        }
    }
}

/// How many of each item there are, in order of first appearance.
fn tally(makings: &[Making]) -> Vec<(Item, u32)> {
    let mut counts: Vec<(Item, u32)> = Vec::new();
    for making in makings {
        match counts.iter_mut().find(|it| it.0 == making.item) {
            Some((_, count)) => *count += making.count,
            None => counts.push((making.item, making.count)),
        }
    }
    counts
}

/// All of `works`, or if they train too many, a like share of each kind and no moves.
pub(super) fn first_part(rules: &Rules, mut works: Vec<Work>) -> Vec<Work> {
    let units: Vec<Making> =
        works.iter().filter_map(|work| work.making()).filter(|it| is_unit(it.item, rules)).collect();
    let mut quotas = tally(&units);
    if units.len() as u32 > MOST_UNITS {
        quotas.iter_mut().for_each(|(_, count)| *count = (*count * MOST_UNITS).div_ceil(units.len() as u32));
        works.retain(|work| match quotas.iter_mut().find(|it| Some(it.0) == work.item()) {
            Some((_, quota)) => quota.checked_sub(1).inspect(|&it| *quota = it).is_some(),
            None => work.item().is_some(),
        });
    }
    works
}
