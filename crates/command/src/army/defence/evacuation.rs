//! The supervisor takes gatherers out of the reach of raiders whom nobody at hand can stop.

use fieldcraft_game::{Stance, Unit};
use fieldcraft_raster::{Cell, Point};

use super::militia::MILITIA;
use crate::Topic;
use crate::army::bands::{Band, SKIRMISH_REACH};
use crate::army::squad::go;
use crate::journal::counted;
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::{Situation, least};

/// Gatherers on the run. They go back to work once they are out of danger.
pub(super) const EVACUEES: Owner = Owner::Squad(u32::MAX);
/// A gatherer runs when raiders are within this many times their reach, and until they are beyond `SAFE_REACHES`.
const DANGER_REACHES: f64 = 1.25;
const SAFE_REACHES: f64 = 1.8;
/// Raiders out of sight are feared until they could have walked this many times their reach.
const FEAR_REACHES: f64 = 2.0;

pub(super) fn evacuate(situation: &Situation, bands: &[Band], staff: &mut Staff) {
    let is_fought = staff.roster.held_by(MILITIA).next().is_some();
    let is_feared = |band: &&Band| {
        band.has_soldiers
            && band.reach >= SKIRMISH_REACH
            && band.spread(situation.tick) <= FEAR_REACHES * band.reach
    };
    let raiders: Vec<&Band> = bands.iter().filter(|band| !is_fought && is_feared(band)).collect();
    let crews = staff.roster.held_by(Owner::Gathering).chain(staff.roster.held_by(EVACUEES));
    let mut fresh = Vec::new();
    for unit in crews.filter_map(|id| situation.unit(id)).collect::<Vec<_>>() {
        let is_running = staff.roster.owner(unit.id) == Some(EVACUEES);
        let limit = if is_running { SAFE_REACHES } else { DANGER_REACHES };
        let reaches = |band: &Band| band.nearest_to(unit.position).distance(unit.position) / band.reach;
        match least(raiders.iter(), |band| reaches(band)).filter(|band| reaches(band) <= limit) {
            Some(band) if !is_running || staff.roster.task(unit.id).is_none() => {
                fresh.extend((!is_running).then_some(unit.id));
                staff.roster.lease(unit.id, EVACUEES);
                staff.roster.order(unit.id, go(vec![refuge(situation, unit, band)], Stance::Press));
            }
            None if is_running => staff.roster.release(unit.id),
            _ => {}
        }
    }
    if !fresh.is_empty() {
        let what = format!("Takes {} out of range", counted(fresh.len(), "gatherer"));
        staff.record(Topic::Supervisor, what, "raiders are coming whom they cannot fight").about(fresh);
    }
}

/// The spot a short run away that is furthest from `raiders`.
fn refuge(situation: &Situation, unit: &Unit, raiders: &Band) -> Point {
    let (survey, from) = (situation.survey, unit.position);
    let spots = Cell::new(0, 0).neighbours8().map(|cell| from + cell.centre().direction() * raiders.reach);
    let open = spots.into_iter().filter(|&spot| survey.router().fits(spot, 1.0));
    least(open, |&spot| survey.distance(from, spot) / 2.0 - raiders.nearest_to(spot).distance(spot))
        .unwrap_or(from)
}
