//! Build orders.

use std::time::Instant;

use fieldcraft::game::Rules;
use fieldcraft::schedule::{Request, ScheduleError, Scheduler};
use pyo3::prelude::*;

use crate::convert::{Fault, OutOfBudget, Picture, answer, parse, told};

/// The work between two looks at Ctrl-C: about 20 ms.
const SLICE: u64 = 200_000;

/// The order and its chart, or `None` if the goal cannot be reached.
#[pyfunction]
pub fn build_order<'py>(
    py: Python<'py>,
    rules: &str,
    request: &str,
    time_limit: Option<f64>,
    budget: Option<u64>,
) -> PyResult<Option<(Bound<'py, PyAny>, Picture)>> {
    let began = Instant::now();
    let (rules, request): (Rules, Request) = (parse("rules", rules)?, parse("build_order", request)?);
    let mut scheduler = match py.detach(|| request.scheduler(&rules)) {
        Err(ScheduleError::Impossible(_)) => return Ok(None),
        scheduler => scheduler.map_err(Fault::from)?,
    };
    let has_time = || time_limit.is_none_or(|limit| began.elapsed().as_secs_f64() < limit);
    let mut work = budget.unwrap_or(if time_limit.is_some() { u64::MAX } else { Scheduler::USUAL_WORK });
    while work > 0 {
        py.detach(|| scheduler.advance_while(work.min(SLICE), has_time));
        py.check_signals()?;
        work = if has_time() { work.saturating_sub(SLICE) } else { 0 };
    }
    let order = py.detach(|| scheduler.best());
    let order = order.ok_or_else(|| OutOfBudget::new_err("no order was found in that time or budget"))?;
    let report = request.report(&rules, &order);
    let chart = Picture(Box::new(fieldcraft::chart(&report)));
    Ok(Some((answer(py, &told(report))?, chart)))
}
