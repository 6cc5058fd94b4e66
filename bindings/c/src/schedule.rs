//! Build orders.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use fieldcraft::game::Rules;
use fieldcraft::schedule::{Request, ScheduleError, Scheduler};

use crate::boundary::{self, FcBuffer, FcStatus, guard};
use crate::study::tell;

/// Finds the quickest build order. `rules` and `request` are JSON, the request such as
/// `{"have": {"Nexus": 1, "Probe": 4}, "stock": [50], "goal": {"Zealot": 4}}`. More `work` gives a better order; 0 is
/// the usual amount, under a second. `json` gets what `fieldcraft build-order --json` prints, and `text` the same for
/// a player to read. Either may be NULL. FC_NONE means that the goal cannot be reached, and FC_OUT_OF_BUDGET that no
/// order was found with that work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_build_order(
    rules: *const c_char,
    request: *const c_char,
    work: u64,
    json: Option<&mut MaybeUninit<FcBuffer>>,
    text: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        let rules: Rules = unsafe { boundary::json("rules", rules) }?;
        let request: Request = unsafe { boundary::json("request", request) }?;
        let mut scheduler = match request.scheduler(&rules) {
            Err(ScheduleError::Impossible(_)) => return Ok(FcStatus::FcNone),
            scheduler => scheduler?,
        };
        scheduler.advance(if work == 0 { Scheduler::USUAL_WORK } else { work });
        let Some(order) = scheduler.best() else { return Ok(FcStatus::FcOutOfBudget) };
        tell(&request.report(&rules, &order), json, text)
    })
}
