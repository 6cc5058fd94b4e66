//! Works out, for a plan that has been timed, how many gather what at each time.

use fieldcraft_game::Tick;

use crate::gathering::{Entry, Gathering};
use crate::model::Model;
use crate::order::Shift;

/// About how many shifts an order is cut into, so that a person could follow them.
const SHIFTS: Tick = 12;

/// A stretch of ticks in which nothing changed.
#[derive(Clone)]
pub(crate) struct Moment {
    start: Tick,
    ticks: Tick,
    /// For each trade.
    hands: Vec<f64>,
    /// Each source that could be worked and its places, those with fewest first.
    places: Vec<(usize, f64)>,
    /// For each resource, the gatherers that deposits kept.
    keepers: Vec<f64>,
}

impl Moment {
    pub fn new(start: Tick, ticks: Tick, gathering: &Gathering, keepers: &[f64]) -> Self {
        let open = gathering.pits.iter().filter(|pit| pit.income > 0.0 && pit.places > 0.0);
        let mut places: Vec<_> = open.map(|pit| (pit.source, pit.places)).collect();
        places.sort_by(|one, other| one.1.total_cmp(&other.1));
        let hands = gathering.trades.iter().map(|trade| trade.hands).collect();
        Self { start, ticks, hands, places, keepers: keepers.to_vec() }
    }
}

/// Each piece of work in the `ledger` is done as late as there were hands and places for it.
pub(crate) fn shifts(model: &Model, moments: &[Moment], ledger: &[Entry], last_payment: Tick) -> Vec<Shift> {
    let moments = &moments[..moments.partition_point(|moment| moment.start < last_payment)];
    let (mut owed, mut unread) = (vec![0.0; model.sources.len()], ledger.len());
    let mut is_used = vec![false; model.sources.len()];
    ledger.iter().for_each(|entry| is_used[entry.source] = true);
    let mut worked = Vec::new();
    for moment in moments.iter().rev() {
        while unread > 0 && ledger[unread - 1].tick > moment.start {
            unread -= 1;
            owed[ledger[unread].source] += ledger[unread].work;
        }
        let (ticks, mut hands, mut gatherers) =
            (f64::from(moment.ticks), moment.hands.clone(), moment.keepers.clone());
        for &(index, places) in &moment.places {
            let source = &model.sources[index];
            let sent = (owed[index] / ticks).min(places).min(hands[source.trade]).max(0.0);
            owed[index] -= sent * ticks;
            hands[source.trade] -= sent;
            gatherers[source.resource] += sent;
        }
        // Those that the plan can spare carry on with something that it uses, where there is most room.
        for &(index, places) in moment.places.iter().rev().filter(|it| is_used[it.0]) {
            let source = &model.sources[index];
            let sent = hands[source.trade].min(places - gatherers[source.resource].min(places)).max(0.0);
            hands[source.trade] -= sent;
            gatherers[source.resource] += sent;
        }
        worked.push((moment, gatherers));
    }
    let length = moments.last().map_or(0, |last| last.start + last.ticks) / SHIFTS;
    let mut shifts: Vec<Shift> = Vec::new();
    let (mut sums, mut from) = (vec![0.0; model.rules.resources.len()], 0);
    for (moment, gatherers) in worked.iter().rev() {
        sums.iter_mut().zip(gatherers).for_each(|(sum, count)| *sum += count * f64::from(moment.ticks));
        let end = moment.start + moment.ticks;
        if end - from >= length || std::ptr::eq(*moment, worked[0].0) {
            let gatherers: Vec<_> =
                sums.iter().map(|sum| (sum / f64::from(end - from)).round() as u32).collect();
            if shifts.last().is_none_or(|last| last.gatherers != gatherers) {
                shifts.push(Shift { start: from, gatherers });
            }
            sums.fill(0.0);
            from = end;
        }
    }
    shifts
}
