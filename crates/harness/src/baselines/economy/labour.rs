//! Shares the gatherers among the resources, and gives each a deposit.

use std::collections::BTreeMap;

use fieldcraft_game::{Task, Unit, UnitId};
use serde::{Deserialize, Serialize};

use super::sources::{Source, Sources, crews, exists};
use crate::baselines::pick::{least, most};
use crate::baselines::turn::Turn;

/// For how much of a horizon demand is averaged, so that gatherers do not walk to and fro.
const SMOOTHING: f64 = 0.25;
/// How many gatherers a resource must be out by before one is moved.
const SLACK: f64 = 1.0;
/// A gatherer that would bring in less than this share of the usual has no good place.
const POOR_YIELD: f64 = 0.3;
/// One that would bring in so many times as much elsewhere is moved there.
const WORTH_A_MOVE: f64 = 1.3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Labour {
    /// The share of the gatherers that each resource should have.
    shares: Vec<f64>,
    /// The resource that each gatherer works.
    jobs: BTreeMap<UnitId, usize>,
    /// How many were at work, or free to be.
    pub hands: usize,
    /// Whether there is no good place for another gatherer.
    pub is_saturated: bool,
    /// The gatherer whose deposit was last thought over.
    last_checked: UnitId,
}

/// The crews as one turn's orders change them.
struct Shift<'a> {
    sources: &'a Sources,
    crews: BTreeMap<UnitId, u32>,
    /// How many gatherers each resource lacks; less than 0 if it has too many.
    shortage: Vec<f64>,
}

impl Labour {
    /// How many gatherers `resource` should have.
    pub fn wanted_on(&self, resource: usize) -> f64 {
        self.shares.get(resource).map_or(0.0, |share| share * self.hands as f64)
    }

    /// `demand` is the amount of each resource that is lacking.
    pub fn assign(&mut self, demand: &[f64], sources: &Sources, turn: &mut Turn) {
        self.follow(demand, sources, turn);
        let is_free = |unit: &&Unit| {
            turn.kind(unit).gathering.is_some()
                && !matches!(
                    turn.task(unit),
                    Some(Task::Build { .. } | Task::Repair { .. } | Task::Ungarrison)
                )
        };
        let hands: Vec<_> = turn.free_units().into_iter().filter(is_free).collect();
        self.hands = hands.len();
        let gathers = |id: &UnitId| matches!(turn.tasks.get(id), Some((Task::Gather { .. }, _)));
        self.jobs.retain(|id, _| gathers(id));

        // A resource that cannot be worked yet keeps its share, which is what gets it a farm or a depot.
        let open =
            |resource: usize| if sources.workable(resource).is_empty() { 0.0 } else { self.shares[resource] };
        let total = (0..demand.len()).map(open).sum::<f64>().max(1e-9);
        let mut shortage: Vec<_> =
            (0..demand.len()).map(|it| open(it) / total * hands.len() as f64).collect();
        self.jobs.values().for_each(|&resource| shortage[resource] -= 1.0);
        let mut shift = Shift { sources, crews: crews(turn), shortage };

        for &unit in &hands {
            let is_settled = match (turn.task(unit), self.jobs.get(&unit.id)) {
                // One whose engine has moved it on is left to finish its load.
                (Some(&Task::Gather { deposit }), Some(_)) => exists(deposit, turn) || unit.amount > 0,
                _ => false,
            };
            if !is_settled {
                self.employ(unit, &mut shift, turn);
            }
        }
        self.rebalance(&hands, &mut shift, turn);
        self.check_one(&hands, &mut shift, turn);
        self.is_saturated =
            !hands.is_empty() && (0..demand.len()).all(|resource| shift.is_crowded(resource, turn));
    }

    fn follow(&mut self, demand: &[f64], sources: &Sources, turn: &Turn) {
        let can_gather =
            |resource: usize| turn.roles.gatherer_of[resource].is_some() && sources.yields(resource, turn);
        let work = (demand.iter().enumerate()).map(|(resource, amount)| {
            if can_gather(resource) { amount / turn.roles.rates[resource] + 1e-6 } else { 0.0 }
        });
        let work: Vec<_> = work.collect();
        let total = work.iter().sum::<f64>().max(1e-9);
        let pace = (f64::from(turn.roles.beat) / (SMOOTHING * turn.roles.horizon)).min(1.0);
        let pace = if self.shares.is_empty() { 1.0 } else { pace };
        self.shares.resize(work.len(), 0.0);
        self.shares.iter_mut().zip(work).for_each(|(share, work)| *share += pace * (work / total - *share));
    }

    /// Sets `unit` to the resource that lacks gatherers most, allowing for how good it is at each.
    fn employ(&mut self, unit: &Unit, shift: &mut Shift, turn: &mut Turn) {
        let old = self.release(unit, shift, turn);
        let offers =
            (0..shift.shortage.len()).filter_map(|it| Some((it, shift.best_source(unit, it, turn)?)));
        let choice = most(offers, |&(resource, (_, worth))| {
            let habit = if old == Some(resource) { SLACK } else { 0.0 };
            shift.shortage[resource] + habit + 3.0 * (worth / turn.roles.rates[resource]).min(1.0)
        });
        match choice {
            Some((resource, (source, _))) => self.put_on(unit, resource, source, shift, turn),
            None if matches!(turn.task(unit), Some(Task::Gather { .. })) => turn.give(unit, Task::Stop),
            None => {}
        }
    }

    /// Takes `unit` off the books of its resource, and says which that was.
    fn release(&mut self, unit: &Unit, shift: &mut Shift, turn: &Turn) -> Option<usize> {
        if let Some(Task::Gather { deposit }) = turn.task(unit) {
            shift.crews.entry(*deposit).and_modify(|crew| *crew = crew.saturating_sub(1));
        }
        self.jobs.remove(&unit.id).inspect(|&resource| shift.shortage[resource] += 1.0)
    }

    fn put_on(&mut self, unit: &Unit, resource: usize, source: &Source, shift: &mut Shift, turn: &mut Turn) {
        self.jobs.insert(unit.id, resource);
        shift.shortage[resource] -= 1.0;
        *shift.crews.entry(source.id).or_default() += 1;
        turn.give(unit, Task::Gather { deposit: source.id });
    }

    /// Moves one gatherer from the resource with most too many to one that lacks some and has room.
    fn rebalance(&mut self, hands: &[&Unit], shift: &mut Shift, turn: &mut Turn) {
        let resources = 0..shift.shortage.len();
        let Some(from) = least(resources.clone(), |&resource| shift.shortage[resource]) else { return };
        let slack = SLACK + 0.03 * hands.len() as f64;
        let is_short = |&to: &usize| {
            let is_unmanned = shift.shortage[to] > 0.3 && !self.jobs.values().any(|&job| job == to);
            let margin = shift.shortage[to] - shift.shortage[from];
            let is_dire = margin > 0.4 * hands.len() as f64;
            (margin > 2.0 * slack && (is_dire || !shift.is_crowded(to, turn)))
                || (is_unmanned && margin > 1.0)
        };
        let Some(to) = most(resources.filter(is_short), |&resource| shift.shortage[resource]) else { return };
        let Some(sample) = shift.sources.workable(to).first() else { return };
        let is_light =
            |unit: &Unit| turn.kind(unit).gathering.as_ref().is_some_and(|it| unit.amount <= it.load / 3);
        let movable = hands.iter().filter(|unit| self.jobs.get(&unit.id) == Some(&from) && is_light(unit));
        let choice = most(movable, |unit| {
            let at_present =
                shift.sources.workable(from).first().map(|it| turn.rules.gather_rate(unit.kind, it.kind));
            let advantage =
                turn.rules.gather_rate(unit.kind, sample.kind) / at_present.unwrap_or(1.0).max(1e-9);
            advantage / (unit.position.distance(sample.position) + 4.0 * turn.roles.span)
        });
        if let Some(unit) = choice
            && let Some((source, _)) = shift.best_source(unit, to, turn)
        {
            self.release(unit, shift, turn);
            self.put_on(unit, to, source, shift, turn);
        }
    }

    /// Takes the gatherers in turn, and moves one whose deposit has become a poor one.
    fn check_one(&mut self, hands: &[&Unit], shift: &mut Shift, turn: &mut Turn) {
        let empty_handed = || hands.iter().filter(|unit| unit.amount == 0);
        let Some(unit) = empty_handed().find(|unit| unit.id > self.last_checked).or(empty_handed().next())
        else {
            return;
        };
        self.last_checked = unit.id;
        let (Some(&Task::Gather { deposit }), Some(&resource)) = (turn.task(unit), self.jobs.get(&unit.id))
        else {
            return;
        };
        let others = shift.crews.get(&deposit).map_or(0, |crew| crew.saturating_sub(1));
        let present = shift.sources.workable(resource).iter().find(|source| source.id == deposit);
        let present = present.map_or(0.0, |source| worth_of(source, unit, others, turn));
        if let Some((source, worth)) = shift.best_source(unit, resource, turn)
            && worth > WORTH_A_MOVE * present
        {
            self.release(unit, shift, turn);
            self.put_on(unit, resource, source, shift, turn);
        }
    }
}

/// What `unit` would add to the `crew` at `source`, less for the walk there.
fn worth_of(source: &Source, unit: &Unit, crew: u32, turn: &Turn) -> f64 {
    let walk = (unit.position.distance(source.position) + source.walk) / turn.kind(unit).speed;
    source.marginal_income(unit.kind, crew, turn) / (1.0 + walk / (2.0 * turn.roles.horizon))
}

impl<'a> Shift<'a> {
    fn crew(&self, source: &Source) -> u32 {
        self.crews.get(&source.id).copied().unwrap_or(0)
    }

    fn best_source(&self, unit: &Unit, resource: usize, turn: &Turn) -> Option<(&'a Source, f64)> {
        let mut best = None;
        for source in self.sources.workable(resource) {
            let worth = worth_of(source, unit, self.crew(source), turn);
            if worth > best.map_or(0.0, |(_, best)| best) && source.is_open(turn) {
                best = Some((source, worth));
            }
        }
        best
    }

    /// Whether `resource` has no good place for another gatherer.
    fn is_crowded(&self, resource: usize, turn: &Turn) -> bool {
        let Some(gatherer) = turn.roles.gatherer_of[resource] else { return true };
        let poor = POOR_YIELD * turn.roles.rates[resource];
        !self
            .sources
            .workable(resource)
            .iter()
            .any(|it| it.marginal_income(gatherer, self.crew(it), turn) > poor)
    }
}
