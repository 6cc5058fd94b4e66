//! Corrects the timetable of an attack by rehearsing it.
//!
//! No formula can tell which of two groups gets into a shared passage first. Walking them does.

use fieldcraft_routes::march::{Force, MAX_TIME};

use crate::error::{Result, check_range};
use crate::{Attack, Ground, rehearse};

const MOST_REHEARSALS: usize = 12;

/// A timetable will do once every group is staged within this share of its march.
const GOOD_ENOUGH: f64 = 0.03;

/// Each correction is this share of the last in strength, since moving one group changes the others' queues.
const DAMPING: f64 = 0.85;

/// The same groups and routes, with the timetable that held best in up to twelve [rehearsals](rehearse).
///
/// `hour` is as for [`plan_attack`](crate::plan_attack). This costs many times as much as planning does.
pub fn retime(ground: &Ground, attack: &Attack, force: &Force, hour: Option<f64>) -> Result<Attack> {
    check_range("the hour", hour.unwrap_or(0.0), 0.0, MAX_TIME)?;
    let timed =
        |durations: &[f64]| Attack::timed(attack.groups.clone(), durations, hour, attack.reason.clone());
    let mut durations: Vec<f64> = attack.groups.iter().map(|group| group.arrive - group.depart).collect();
    let mut best = (f64::INFINITY, timed(&durations));
    let mut strength = 1.0;
    for _ in 0..MOST_REHEARSALS {
        strength *= DAMPING;
        let trial = timed(&durations);
        let mut worst = 0.0_f64;
        for (duration, staged) in durations.iter_mut().zip(rehearse(ground, &trial, force)?) {
            // A group that jammed is given twice as long.
            let late = staged.map_or(*duration, |staged| staged - trial.time);
            worst = worst.max(late.abs() / duration.max(force.spacing / force.speed));
            *duration = (*duration + strength * late).max(0.0);
        }
        if worst < best.0 {
            best = (worst, trial);
        }
        if worst <= GOOD_ENOUGH {
            break;
        }
    }
    Ok(best.1)
}
