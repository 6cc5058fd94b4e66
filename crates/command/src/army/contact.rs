//! How one squad stands to the enemies near it.

use fieldcraft_game::{Unit, Weapon};
use fieldcraft_raster::Point;

use super::bands::{Band, combined, thinned};
use super::squad::{Squad, force_of};
use crate::forecast::OPEN_GROUND;
use crate::world::situation::{Situation, least};

/// A band that is coming on is met from this many times the squad's extent beyond its range.
const WARNING_EXTENTS: f64 = 1.2;
/// One that is not, from this many times its reach.
const NOTICE_REACHES: f64 = 0.9;

/// Members further than this many times its extent from the centre fight on their own account.
const IN_TOUCH: f64 = 1.3;
/// A unit that has just fired is within this many times its reach of its target.
const RELOADING_REACHES: f64 = 1.3;

pub(super) struct Contact<'a> {
    pub bands: Vec<&'a Band>,
    /// The position of each enemy.
    pub marks: Vec<Point>,
    /// The enemy nearest to any member.
    pub foremost: Point,
    /// The longest reach on either side.
    pub reach: f64,
    /// Whether either side has the other in range and in sight.
    pub firing: bool,
    /// Whether most of the enemy is coming on.
    pub closing: bool,
    /// The odds in the open of the members that are near enough to take part.
    pub odds: f64,
    /// The damage a tick that each side is dealing now, ours first, judged by who is reloading.
    pub fire: [f64; 2],
}

impl<'a> Contact<'a> {
    pub fn of(situation: &Situation, squad: &Squad, bands: &'a [Band]) -> Option<Self> {
        let in_touch = squad
            .members
            .iter()
            .map(|unit| unit.position)
            .filter(|at| at.distance(squad.centre) <= IN_TOUCH * squad.extent);
        let (in_touch, mut near) = (thinned(in_touch.collect()), Vec::new());
        for band in bands {
            let closing = band.is_closing_on(squad.centre);
            let notice = NOTICE_REACHES * band.reach.max(squad.reach) + 2.0;
            let notice = if closing { notice.max(WARNING_EXTENTS * squad.extent) } else { notice };
            let reach = band.reach.max(squad.reach);
            if band.nearest_to(squad.centre).distance(squad.centre) > reach + notice + IN_TOUCH * squad.extent
            {
                continue;
            }
            let pairs = in_touch.iter().map(|&at| (at, band.nearest_to(at)));
            let Some((ours, theirs)) = least(pairs, |(ours, theirs)| ours.distance(*theirs)) else {
                continue;
            };
            let firing = band.seen == situation.tick && is_exchange(situation, ours, theirs, reach);
            if firing || situation.survey.distance(ours, theirs) <= reach + notice {
                near.push((band, theirs, ours.distance(theirs), firing, closing));
            }
        }
        let &(_, foremost, ..) = least(near.iter(), |near| near.2)?;
        let bands: Vec<&Band> = near.iter().map(|near| near.0).collect();
        let reach = bands.iter().map(|band| band.reach).fold(squad.reach, f64::max);
        let within = (squad.centre.distance(foremost) + squad.extent).max(2.0 * reach);
        let ours = squad.members.iter().copied().filter(|unit| unit.position.distance(foremost) <= within);
        let theirs =
            situation.memory.enemies().filter(|seen| seen.tick == situation.tick).map(|seen| &seen.unit);
        let aims_at_us = |enemy: &&Unit| {
            let within = |at: &Point| at.distance(enemy.position) <= RELOADING_REACHES * reach;
            enemy.cooldown > 0 && in_touch.iter().any(within)
        };
        let coming: f64 = near.iter().map(|near| if near.4 { near.0.worth } else { -near.0.worth }).sum();
        Some(Self {
            marks: bands.iter().flat_map(|band| &band.positions).copied().collect(),
            foremost,
            reach,
            firing: near.iter().any(|near| near.3),
            closing: coming > 0.0,
            fire: [
                fire_of(situation, squad.members.iter().copied()),
                fire_of(situation, theirs.filter(aims_at_us)),
            ],
            odds: force_of(situation, ours).odds(
                &combined(bands.iter().copied()),
                situation.rules,
                OPEN_GROUND,
            ),
            bands,
        })
    }

    /// The distance from `point` to the nearest enemy.
    pub fn distance_from(&self, point: Point) -> f64 {
        self.marks.iter().map(|mark| mark.distance(point)).fold(f64::INFINITY, f64::min)
    }
}

fn fire_of<'a>(situation: &Situation, units: impl Iterator<Item = &'a Unit>) -> f64 {
    let weapons =
        units.filter(|unit| unit.cooldown > 0).filter_map(|unit| situation.kind(unit).weapon_in(unit.mode));
    weapons.map(Weapon::damage_rate).sum()
}

fn is_exchange(situation: &Situation, ours: Point, theirs: Point, reach: f64) -> bool {
    ours.distance(theirs) <= reach + 1.0
        && (!situation.rules.walls_block_fire || situation.survey.router().is_clear(ours, theirs, 0.0))
}
