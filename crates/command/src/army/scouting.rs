//! The commander of the scout, who visits the ground that has gone longest unseen.

use fieldcraft_game::{Aim, Stance, Tick};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::squad::go;
use crate::Topic;
use crate::motivations::{Desire, Motivations, Urge};
use crate::situation::{Situation, least};
use crate::staff::{Owner, Staff};

/// After this long, news of a sector is worth no more than none.
const STALE_BEATS: f64 = 30.0;
/// The wait between losing a scout and sending the next.
const MOURNING_BEATS: f64 = 6.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Scouting {
    last_out: Option<Tick>,
}

impl Scouting {
    pub fn urge(&self, situation: &Situation) -> Urge {
        if !situation.rules.fog || situation.rules.aim == Aim::Gather {
            return Urge::new(0.0, "nothing is hidden");
        }
        let (stale, all) = situation
            .memory
            .sectors()
            .fold((0.0, 0.0), |(stale, all), (_, seen)| (stale + staleness(situation, seen), all + 1.0));
        Urge::new(stale / all, format!("{:.0}% of the map is unseen or out of date", 100.0 * stale / all))
    }

    pub fn command(&mut self, situation: &Situation, motivations: &Motivations, staff: &mut Staff) {
        let scout = staff.held_by(Owner::Scouting).next();
        if !motivations.wants(Desire::Explore) {
            scout.into_iter().for_each(|scout| staff.release(scout));
            return;
        }
        let Some(scout) = scout.or_else(|| self.recruit(situation, staff)).and_then(|id| situation.unit(id))
        else {
            return;
        };
        self.last_out = Some(situation.tick);
        if staff.task(scout.id).is_none()
            && let Some(lookout) = stalest_sector(situation, scout.position)
        {
            staff.order(scout.id, go(vec![lookout], Stance::Press));
        }
    }

    fn recruit(&self, situation: &Situation, staff: &mut Staff) -> Option<fieldcraft_game::UnitId> {
        if self.last_out.is_some_and(|then| !situation.has_passed(MOURNING_BEATS, then)) {
            return None;
        }
        let spare = situation.doctrine.army.scout_from_gatherers.saturating_sub(1) as usize;
        let scout =
            staff.held_by(Owner::Gathering).nth(spare).or_else(|| staff.held_by(Owner::Reserve).nth(1))?;
        staff.lease(scout, Owner::Scouting);
        staff.record(Topic::Scouting, "Sends a scout", "much of the map is unseen").about([scout]);
        Some(scout)
    }
}

/// From 0 for ground in sight to 1 for ground never seen.
fn staleness(situation: &Situation, seen: Option<Tick>) -> f64 {
    let age =
        |then: Tick| f64::from(situation.tick.saturating_sub(then)) / f64::from(situation.ticks(STALE_BEATS));
    seen.map_or(1.0, |then| age(then).min(0.9))
}

/// The reachable sector that best repays the walk from `from`.
pub(super) fn stalest_sector(situation: &Situation, from: Point) -> Option<Point> {
    let router = situation.survey.router();
    let start = router.nearest_fit(from, 0.0)?;
    let half_map = situation.map_centre().length();
    let sectors = situation
        .memory
        .sectors()
        .filter(|&(at, seen)| seen != Some(situation.tick) && router.connected(start, at));
    least(sectors, |&(at, seen)| at.distance(from) / (4.0 * half_map) - staleness(situation, seen))
        .map(|(at, _)| at)
}
