//! How long groups that start from one point, and are to be staged together, each take.
//!
//! The constants were fitted to rehearsals. Delays are in cells of walking until the last step.

use fieldcraft_raster::Point;
use fieldcraft_routes::march::Force;

use crate::Ground;
use crate::error::Result;
use crate::formation::{extent, gathered};
use crate::queues::{Crowding, Marcher};

/// A staggered column is this many times as long as its longest queue would be, so that it keeps moving.
const SLACK: f64 = 1.15;

/// A column that is drawn out meets groups that it would have missed, and so does one that is held up. Room is left
/// for those that are due in a passage within this many of its lengths.
const DRIFT: f64 = 2.0;

/// In depths of the gathered group: how much of a staggered column is there before anyone waits.
const READY_DEPTH: f64 = 0.6;

/// In depths of the gathered group: the delay of forming up in haste, and how much of a queue gathering again hides.
const FORMING_UP: f64 = 0.47;
const QUEUE_HIDDEN: f64 = 1.78;

/// A group stands on its own side of the force, which starts it this share of the rest's depth ahead.
const HEAD_START: f64 = 0.73;

/// A hasty timetable forecasts the likely queues. A staggered one has to prevent the worst.
const LIKELY: Crowding = Crowding { sharing: 0.73, at_ends: 0.1, strung_out: 0.0 };
const AT_WORST: Crowding = Crowding { sharing: 1.0, at_ends: 0.5, strung_out: 0.0 };

/// One group's line of the timetable. The fields are as in [`AttackGroup`](crate::AttackGroup).
#[derive(Clone, Copy, Default)]
pub(crate) struct Timing {
    pub interval: f64,
    pub pass_time: f64,
    /// From when the first unit sets out until the last is staged.
    pub duration: f64,
}

/// The timings of groups whose units set out no faster than the narrowest passage, shared or not, lets them through.
///
/// Queues stay short, so it matters little who gets into a passage first, which no formula can tell.
pub(crate) fn staggered(ground: &Ground, groups: &[(&[Point], Force)]) -> Result<Vec<Timing>> {
    let Some((route, force)) = groups.first() else { return Ok(Vec::new()) };
    let all = force.with_units(groups.iter().map(|(_, force)| force.units).sum());
    let crowd_radius = extent(&gathered(ground, route[0], &all), route[0]);
    let marchers: Vec<Marcher> = groups
        .iter()
        .map(|(route, force)| Marcher::new(ground, route, force).timed_at_entrance(ground).pinched_at_turns())
        .collect();
    let timing = |own: &Marcher| {
        if own.length == 0.0 {
            return Ok(Timing::default());
        }
        let units = f64::from(own.force.units);
        let depth = own.force.spacing * units.sqrt();
        let column_for =
            |strung_out| SLACK * own.longest_queue(ground, &marchers, Crowding { strung_out, ..AT_WORST });
        let column = column_for(DRIFT * column_for(0.0));
        let rear = crowd_radius * (units / f64::from(all.units)).sqrt();
        let passing = (column - READY_DEPTH * depth).max(rear);
        let pace = ground.march(own.route, own.force)?.head / own.length;
        Ok(Timing {
            interval: pace * column / units,
            pass_time: pace * passing,
            duration: pace * (passing + own.walk()),
        })
    };
    marchers.iter().map(timing).collect()
}

/// The timings of groups whose units all set out at once, and queue where they must.
pub(crate) fn hasty(ground: &Ground, groups: &[(&[Point], Force)]) -> Result<Vec<Timing>> {
    let marchers: Vec<Marcher> =
        groups.iter().map(|(route, force)| Marcher::new(ground, route, force)).collect();
    let all: f64 = groups.iter().map(|(_, force)| f64::from(force.units)).sum();
    let timing = |own: &Marcher| {
        if own.length == 0.0 {
            return Ok(Timing::default());
        }
        let depth = |units: f64| own.force.spacing * units.sqrt();
        let own_depth = depth(f64::from(own.force.units));
        let queue = own.longest_queue(ground, &marchers, LIKELY) - QUEUE_HIDDEN * own_depth;
        let delay = queue.max(FORMING_UP * own_depth) - HEAD_START * (depth(all) - own_depth);
        let walk = (own.walk() + delay).max(own.length / 2.0);
        let duration = ground.march(own.route, own.force)?.head * walk / own.length;
        Ok(Timing { duration, ..Timing::default() })
    };
    marchers.iter().map(timing).collect()
}
