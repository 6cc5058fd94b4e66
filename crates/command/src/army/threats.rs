//! The bands that are at our buildings, or soon could be.

use fieldcraft_game::{Kind, Unit};

use super::bands::{Band, SKIRMISH_REACH, combined, fight_scale, is_on_their_ground};
use super::squad::Squad;
use crate::forecast::Force;
use crate::world::roles::worth;
use crate::world::situation::{Situation, least, nearest};

/// Gatherers alone are a threat only this near, as a share of the usual warning, since most are scouts.
const GATHERER_WARNING: f64 = 0.25;
/// The warning is never shorter than this walk, in cells.
const LEAST_WARNING: f64 = 4.0;
/// Buildings that hold this share of our worth are defended at poor odds, and the last few at any.
const VITAL_SHARE: f64 = 0.5;
const LAST_BUILDINGS: usize = 2;
/// The fight at the end of a sally takes as long as a walk of this many fights' widths.
const SALLY_SCALES: f64 = 2.5;

pub(super) struct Threat<'a> {
    pub band: &'a Band,
    pub building: &'a Unit,
    /// How far the band must walk to have the building in range.
    pub gap: f64,
    /// Whether it has.
    pub is_striking: bool,
}

impl<'a> Threat<'a> {
    pub fn all(situation: &Situation<'a>, bands: &'a [Band]) -> Vec<Self> {
        let buildings: Vec<&Unit> = situation.own_where(Kind::is_building).collect();
        let alarm = f64::from(situation.ticks(situation.doctrine.army.alarm_beats));
        let threat = |band: &'a Band| {
            let building = nearest(band.centre, buildings.iter().copied(), |building| building.position)?;
            let (raider, size) =
                (band.nearest_to(building.position), situation.kind(building).footprint.radius());
            let is_striking = raider.distance(building.position) <= band.reach + size;
            let is_at_work = !band.has_soldiers && is_on_their_ground(situation, raider);
            if !is_striking && (is_at_work || !situation.survey.joins(raider, building.position)) {
                return None;
            }
            let walk = if is_striking { 0.0 } else { situation.survey.distance(raider, building.position) };
            let gap = (walk - band.reach - size).max(0.0);
            let warning = band.speed * alarm * if band.has_soldiers { 1.0 } else { GATHERER_WARNING };
            // A band that stands off is no threat yet: it may be guarding ground of its own.
            let warning = if band.is_closing_on(building.position) { warning } else { warning / 4.0 };
            let is_fresh = band.spread(situation.tick) <= band.speed * alarm;
            (is_fresh && gap <= warning.max(LEAST_WARNING)).then_some(Self {
                band,
                building,
                gap,
                is_striking,
            })
        };
        bands.iter().filter_map(threat).collect()
    }

    /// The share of our buildings' worth that it strikes at, or will before `reserve` could be there.
    fn stake(&self, situation: &Situation, reserve: &Squad) -> f64 {
        let (at, scale) = (self.building.position, fight_scale(situation));
        let worth_within = |distance: f64| -> f64 {
            let near = situation
                .own_where(Kind::is_building)
                .filter(|other| other.position.distance(at) <= distance);
            near.map(|building| worth(situation.kind(building))).sum()
        };
        let is_due =
            self.is_striking || self.gap < situation.survey.distance(reserve.centre, at) - reserve.extent;
        if is_due { worth_within(2.0 * scale) / worth_within(f64::MAX) } else { 0.0 }
    }

    /// Whether `reserve` could beat it and be back before the other `bands` have razed all else that we have.
    pub fn leaves_time(&self, situation: &Situation, reserve: &Squad, bands: &[Band]) -> bool {
        let (survey, at) = (situation.survey, self.band.centre);
        let others = bands
            .iter()
            .filter(|band| band.has_soldiers && band.speed > 0.0 && band.leader != self.band.leader);
        let Some(other) = least(others, |band| -band.worth) else { return true };
        let buildings = situation.own_where(Kind::is_building);
        let rest: Vec<&Unit> = buildings.filter(|building| building.id != self.building.id).collect();
        let Some(last) = least(rest.iter(), |building| -survey.distance(other.centre, building.position))
        else {
            return true;
        };
        let walk = survey.distance(reserve.centre, at) + survey.distance(at, last.position);
        (walk + SALLY_SCALES * fight_scale(situation)) / reserve.speed
            < razing_time(situation, (&other.force, other.speed), other.centre, rest)
    }

    /// Whether `reserve` must go at it, though its `odds` are not those of a sally.
    pub fn is_vital(&self, situation: &Situation, reserve: &Squad, odds: f64) -> bool {
        let (stake, doctrine) = (self.stake(situation, reserve), situation.doctrine);
        let is_hopeless =
            doctrine.supervisor && odds < doctrine.army.withdraw_odds && self.band.reach >= SKIRMISH_REACH;
        // Units that would only be picked off stay back while there is anything else to live on.
        let is_last_stand = stake >= 1.0 && situation.own_where(Kind::is_building).count() <= LAST_BUILDINGS;
        stake > VITAL_SHARE && (is_last_stand || !(is_hopeless || reserve.is_scattered(situation)))
    }
}

/// Whether `raiders` would raze all our buildings before `squad` razes all theirs, in `share` of their time.
pub(super) fn would_lose_race(situation: &Situation, squad: &Squad, raiders: &[&Band], share: f64) -> bool {
    let ours: Vec<&Unit> = situation.own_where(Kind::is_building).collect();
    let theirs: Vec<&Unit> = situation.enemies_where(Kind::is_building).map(|seen| &seen.unit).collect();
    let Some(main) = least(raiders.iter(), |band| -band.worth).filter(|_| !ours.is_empty()) else {
        return false;
    };
    let count = ours.len();
    let deadline =
        razing_time(situation, (&combined(raiders.iter().copied()), main.speed), main.centre, ours);
    // Fog may hide as many buildings as we have.
    let hidden = if situation.rules.fog { (count as f64 / theirs.len().max(1) as f64).max(1.0) } else { 1.0 };
    theirs.is_empty()
        || hidden * razing_time(situation, (&squad.force(situation), squad.speed), squad.centre, theirs)
            > share * deadline
}

/// The ticks that `force` needs to walk from `from` to each of `buildings` in turn, nearest first, and raze it.
fn razing_time(
    situation: &Situation,
    (force, speed): (&Force, f64),
    mut from: fieldcraft_raster::Point,
    mut buildings: Vec<&Unit>,
) -> f64 {
    let (damage, mut time) = (force.damage_rate(situation.rules), 0.0);
    while let Some(index) = nearest(from, 0..buildings.len(), |&index| buildings[index].position) {
        let building = buildings.swap_remove(index);
        time += situation.survey.distance(from, building.position) / speed
            + f64::from(building.hit_points) / damage;
        from = building.position;
    }
    time
}
