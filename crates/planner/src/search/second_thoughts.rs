//! Looks for a shorter ending to a plan, by keeping its first steps and planning the rest afresh.
//!
//! A *dive* follows relaxed plans greedily and never backs up, so it is cheap and may fail. Dives start from points
//! spread along the plan, and vary how they weigh steps and break ties. They mend what no removal can: a worker
//! sent on an errand that another passes anyway, or a squad formed for one marine.

use super::lookahead::Lookahead;
use super::replay::Replayer;
use super::shorten::shorten;
use crate::heuristic::{Estimate, Heuristic, Relaxation};
use crate::lists::mix;
use crate::meter::Meter;

/// Dives may take as much work as was done before them, within these bounds.
const LEAST_ALLOWANCE: u64 = 20_000;
const MOST_ALLOWANCE: u64 = 20_000_000;
/// Past this they get only a quarter as much, so that a plan which took a long search is not held back as long again.
const FULL_ALLOWANCE_UP_TO: u64 = 2_000_000;
/// So many dives in a row that gain nothing end the attempt.
const PATIENCE: usize = 12;

pub(super) async fn reconsider(
    mut path: Vec<u32>,
    relaxation: &Relaxation<'_>,
    replayer: &mut Replayer<'_>,
    meter: &Meter,
) -> Vec<u32> {
    let allowance = meter.spent().min(FULL_ALLOWANCE_UP_TO).max(meter.spent() / 4);
    let deadline = meter.spent() + allowance.clamp(LEAST_ALLOWANCE, MOST_ALLOWANCE);
    let mut heuristics = [
        Heuristic::new(relaxation, Estimate::Balanced, meter).await,
        Heuristic::new(relaxation, Estimate::Thrifty, meter).await,
    ];
    let mut lookahead = Lookahead::new(relaxation);
    let (mut attempt, mut last_gain) = (0, 0);
    while attempt - last_gain < PATIENCE && meter.spent() < deadline && path.len() > 1 {
        let kept = &path[..cut(&path, attempt)];
        let mut dive = Dive { state: replayer.end_of(kept, meter).await, path: kept.to_vec() };
        lookahead.vary(mix(attempt as u64));
        let limits = (path.len() + path.len() / 4 + 4, deadline);
        if dive.reaches_goal(&mut heuristics[attempt % 2], &mut lookahead, replayer, limits, meter).await
            && dive.path != path
        {
            let rival = shorten(dive.path, replayer, deadline, meter).await;
            if rival.len() < path.len() {
                (path, last_gain) = (rival, attempt);
            }
        }
        attempt += 1;
    }
    path
}

/// How many steps a dive keeps: none for the first two, then an even spread over the places where the step changes.
fn cut(path: &[u32], attempt: usize) -> usize {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    let changes: Vec<usize> = (1..path.len()).filter(|&at| path[at] != path[at - 1]).collect();
    let Some(turn) = attempt.checked_sub(2) else { return 0 };
    let share = (turn as f64 * GOLDEN_RATIO).fract();
    changes.get((share * changes.len() as f64) as usize).copied().unwrap_or(0)
}

struct Dive {
    state: Vec<u64>,
    path: Vec<u32>,
}

impl Dive {
    async fn reaches_goal(
        &mut self,
        heuristic: &mut Heuristic<'_>,
        lookahead: &mut Lookahead<'_>,
        replayer: &mut Replayer<'_>,
        (longest, deadline): (usize, u64),
        meter: &Meter,
    ) -> bool {
        while !replayer.task().is_goal(&self.state) {
            if meter.spent() >= deadline {
                return false;
            }
            let Some(estimate) = heuristic.evaluate(&self.state, meter).await else { return false };
            if self.path.len() as f64 + estimate > longest as f64 {
                return false;
            }
            let jump = lookahead.run(&self.state, &heuristic.steps, meter).await;
            if jump.is_empty() {
                return false;
            }
            jump.iter().for_each(|&operator| _ = replayer.try_apply(operator, &mut self.state));
            self.path.extend(jump);
            meter.spend(replayer.take_work()).await;
        }
        true
    }
}
