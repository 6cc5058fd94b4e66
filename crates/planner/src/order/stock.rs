//! Orders the users of a consumable by giving each its own share of the stock.
//!
//! What lies above a floor is kept in lots, oldest first: the initial amount, and one lot for each producer.
//! A consumer takes from the oldest lots and waits for their producers. A step that needs more present than it
//! spends borrows the rest, and whoever spends that later waits for the borrower. Upper limits are the same
//! problem with the sign turned: the stock is then the free room.

use std::collections::VecDeque;

use super::PartialOrder;
use super::trace::FluentHistory;
use crate::model::TOLERANCE;

/// Amounts below this are rounding error.
const DUST: f64 = TOLERANCE / 100.0;

struct Lot {
    producer: Option<usize>,
    left: f64,
    /// Each borrower holds the last so much of the lot.
    borrowers: Vec<(usize, f64)>,
}

pub(super) fn order_consumable(history: &FluentHistory, order: &mut PartialOrder) {
    for (side, sign) in [1.0, -1.0].into_iter().enumerate() {
        if history.uses.iter().all(|used| used.at_least[side].is_none()) {
            continue;
        }
        let floor = floor(history, side, sign);
        let mut lots = VecDeque::from([Lot {
            producer: None,
            left: sign * history.initial - floor,
            borrowers: Vec::new(),
        }]);
        for used in &history.uses {
            let gain = sign * used.shift.unwrap_or(0.0);
            let spent = (-gain).max(0.0);
            spend(&mut lots, used.step, spent, order);
            if let Some(least) = used.at_least[side] {
                borrow(&mut lots, used.step, least - floor - spent, order);
            }
            if gain > 0.0 {
                lots.push_back(Lot { producer: Some(used.step), left: gain, borrowers: Vec::new() });
            }
        }
    }
}

/// The lowest level that the plan reaches or that any step would accept being left with.
fn floor(history: &FluentHistory, side: usize, sign: f64) -> f64 {
    let mut level = sign * history.initial;
    let mut floor = level;
    for used in &history.uses {
        let gain = sign * used.shift.unwrap_or(0.0);
        level += gain;
        floor = floor.min(level).min(used.at_least[side].map_or(level, |least| least + gain.min(0.0)));
    }
    floor
}

fn spend(lots: &mut VecDeque<Lot>, step: usize, mut amount: f64, order: &mut PartialOrder) {
    while amount > DUST
        && let Some(lot) = lots.front_mut()
    {
        let taken = amount.min(lot.left);
        lot.left -= taken;
        amount -= taken;
        let displaced =
            lot.borrowers.iter().filter(|(_, held)| *held > lot.left + DUST).map(|(borrower, _)| *borrower);
        lot.producer.into_iter().chain(displaced).for_each(|earlier| order.require(earlier, step));
        if lot.left <= DUST {
            lots.pop_front();
        }
    }
}

fn borrow(lots: &mut VecDeque<Lot>, step: usize, mut amount: f64, order: &mut PartialOrder) {
    for lot in lots {
        if amount <= DUST {
            break;
        }
        let held = amount.min(lot.left);
        amount -= held;
        lot.borrowers.push((step, held));
        lot.producer.into_iter().for_each(|producer| order.require(producer, step));
    }
}
