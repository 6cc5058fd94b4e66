//! What to attack, and at what odds once everyone who could get there in time is counted.

use fieldcraft_game::{Kind, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::bands::{Band, fight_scale, weigh};
use super::squad::Squad;
use super::threats::would_lose_race;
use super::ways;
use crate::forecast::{Force, OPEN_GROUND};
use crate::world::situation::{Situation, least};

/// How many of the nearest buildings are weighed, and how many of the nearest bands.
const MOST_BUILDINGS: usize = 6;
const MOST_BANDS: usize = 3;
/// While buildings are known, a band worth less than this share of the attackers is not worth chasing.
const QUARRY_SHARE: f64 = 0.25;
/// Help is in time if it has no further to go than the attackers, and this many fights' widths.
const FIGHT_SCALES: f64 = 2.5;
/// Of the bands that could come to help, the strongest counts in full and each other by this share, if our losses can
/// be made good.
const HELPER_SHARE: f64 = 0.5;

/// Why a force goes somewhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Errand {
    /// To raze buildings. Every enemy counts, since one that cannot come to help is free to raze ours.
    Raze,
    Fight,
    /// To fight by the shortest way.
    Defend,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Target {
    /// The building, or a unit of the band.
    pub id: UnitId,
    pub at: Point,
    pub odds: f64,
}

/// The nearest target that `squad` attacks at `needed` odds or better, or else the one with the best odds.
pub(super) fn choose(situation: &Situation, squad: &Squad, bands: &[Band], needed: f64) -> Option<Target> {
    let force = squad.force(situation).packed();

    let walk = |at: Point| situation.survey.distance(squad.centre, at);
    let nearest_few = |mut found: Vec<(UnitId, Point, Errand)>, most: usize| {
        found.sort_by(|a, b| a.1.distance(squad.centre).total_cmp(&b.1.distance(squad.centre)));
        found.truncate(most);
        found
    };
    let known = |fits: fn(&Kind) -> bool| {
        let units = situation.enemies_where(fits).map(|seen| &seen.unit);
        nearest_few(units.map(|unit| (unit.id, unit.position, Errand::Raze)).collect(), MOST_BUILDINGS)
    };
    let is_roaming = |band: &&Band| band.has_soldiers && band.speed > 0.0 && band.seen == situation.tick;
    let roaming: Vec<&Band> = bands.iter().filter(is_roaming).collect();
    let must_fight = !roaming.is_empty() && would_lose_race(situation, squad, &roaming, 1.0);
    let mut candidates = if must_fight { Vec::new() } else { known(Kind::is_building) };
    let least_worth = if candidates.is_empty() { 0.0 } else { QUARRY_SHARE * force.worth(situation.rules) };
    let least_worth = if must_fight {
        roaming.iter().map(|band| band.worth).fold(0.0, f64::max) / 3.0
    } else {
        least_worth
    };
    let quarry =
        bands.iter().filter(|band| band.worth >= least_worth && (band.has_soldiers || least_worth == 0.0));
    candidates.extend(nearest_few(
        quarry.map(|band| (band.leader, band.centre, Errand::Fight)).collect(),
        MOST_BANDS,
    ));
    if candidates.is_empty() {
        candidates = known(Kind::is_mobile);
    }
    let weighed = candidates.into_iter().map(|(id, at, errand)| Target {
        id,
        at,
        odds: odds_at(situation, &force, squad.centre, at, errand, bands),
    });
    let (good, poor): (Vec<_>, Vec<_>) = weighed.partition(|target| target.odds >= needed);
    let rout = situation.doctrine.army.rout_odds;
    least(good.into_iter(), |target| walk(target.at) / target.odds.min(rout).max(f64::MIN_POSITIVE))
        .or_else(|| least(poor.into_iter(), |target| -target.odds))
}

/// The odds of `force` if it walks from `from` to `to` on `errand`.
pub(super) fn odds_at(
    situation: &Situation,
    force: &Force,
    from: Point,
    to: Point,
    errand: Errand,
    bands: &[Band],
) -> f64 {
    let (survey, scale) = (situation.survey, fight_scale(situation));
    let walk = survey.distance(from, to);
    let unplaced = situation.memory.enemies().filter(|seen| seen.moved_on).map(|seen| &seen.unit);
    let mut defenders = Force::default();
    if situation.survey.distance(to, situation.home) > 3.0 * scale {
        defenders = weigh(situation, unplaced);
    }
    let (mut there, mut helpers) = (Vec::new(), Vec::new());
    for band in bands {
        let theirs = survey.distance(band.centre, to);
        if theirs <= 1.5 * scale || survey.distance(from, band.centre) + theirs <= walk + scale {
            there.push(band);
        } else if band.has_soldiers
            && (errand == Errand::Raze || theirs - band.spread(situation.tick) <= walk + FIGHT_SCALES * scale)
        {
            helpers.push(band);
        }
    }
    helpers.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    there.iter().for_each(|band| defenders.merge(&band.force, 1.0));
    for (rank, band) in helpers.iter().enumerate() {
        let is_sure = rank == 0
            || band.seen < situation.tick
            || errand == Errand::Defend
            || !super::can_grow(situation);
        defenders.merge(&band.force.packed(), if is_sure { 1.0 } else { HELPER_SHARE });
    }
    let strongest = least(there.into_iter(), |band| -band.worth);
    let frontage = strongest.map_or(OPEN_GROUND, |band| frontage(situation, band, from, to, errand));
    force.odds_through(&defenders, situation.rules, frontage)
}

/// The width on which attackers from `from` can get at `band`: if it holds a funnel on their way, that of the
/// funnel, or with `massing` that of every way into its place.
fn frontage(situation: &Situation, band: &Band, from: Point, to: Point, errand: Errand) -> f64 {
    let held = ways::funnels_held(situation, band, from)
        .filter(|gate| ways::is_on_the_way(situation, gate, from, to));
    match held.map(|gate| gate.frontage).reduce(f64::min) {
        Some(width) if situation.doctrine.massing && errand != Errand::Defend => {
            ways::entrances_width(situation, band.centre).max(width)
        }
        Some(width) => width,
        None => OPEN_GROUND,
    }
}
