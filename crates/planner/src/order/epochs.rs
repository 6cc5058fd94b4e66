//! Orders the users of one fact or fluent in runs. Steps within a run commute; runs keep their order.

use super::PartialOrder;
use super::trace::{FactUse, FluentUse};

/// A run lasts while the fact keeps one value. A read waits only for the write that began its run.
pub(super) fn order_fact(uses: &[FactUse], order: &mut PartialOrder) {
    let (mut previous, mut current) = (Vec::new(), Vec::new());
    let mut began: Option<(usize, bool)> = None;
    for &FactUse { step, writes } in uses {
        match (writes, began) {
            (None, Some((writer, _))) => order.require(writer, step),
            (None, None) => {}
            (Some(value), _) => {
                if began.is_none_or(|(_, held)| held != value) {
                    previous = std::mem::take(&mut current);
                    began = Some((step, value));
                }
                previous.iter().for_each(|&earlier| order.require(earlier, step));
            }
        }
        current.push(step);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    Read,
    Shift,
    Exclusive,
}

pub(super) fn order_fluent(uses: &[FluentUse], order: &mut PartialOrder) {
    let (mut previous, mut current) = (Vec::new(), Vec::new());
    let mut running = Access::Exclusive;
    for used in uses {
        let reads = used.reads_exactly || used.at_least.iter().any(Option::is_some);
        let access = match (used.overwrites, used.shift.is_some(), reads) {
            (false, false, _) => Access::Read,
            (false, true, false) => Access::Shift,
            _ => Access::Exclusive,
        };
        if access != running || access == Access::Exclusive {
            previous = std::mem::take(&mut current);
            running = access;
        }
        previous.iter().for_each(|&earlier| order.require(earlier, used.step));
        current.push(used.step);
    }
}
