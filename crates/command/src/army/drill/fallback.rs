//! Breaking off a fight on ground that lets too few of a line fire.

use fieldcraft_raster::{Cell, Point};

use super::{Drill, forms_lines};
use crate::Topic;
use crate::army::bands::SKIRMISH_REACH;
use crate::army::contact::Contact;
use crate::army::squad::Squad;
use crate::journal::counted;
use crate::staff::Staff;
use crate::world::situation::{Situation, least};

/// Ground is cramped if less than this share of a squad's fire bears, and a fight is more than a skirmish if the
/// enemy's fire is above `SKIRMISH_SHARE` of it.
const CRAMPED_SHARE: f64 = 0.75;
const SKIRMISH_SHARE: f64 = 0.12;
/// The share of the enemy's fire that must be landing on the squad.
const FELT_SHARE: f64 = 0.4;
/// A squad falls back by about this share of its reach, and not again for this many times as long as it took.
const FALLBACK_REACHES: f64 = 0.5;
const FALLBACK_PERIOD: f64 = 4.0;

impl Drill {
    /// Breaks off a fight in which the ground lets too few fire, and says whether the squad is falling back.
    pub(super) fn gives_ground(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: &Contact,
        staff: &mut Staff,
    ) -> bool {
        let settings = &situation.doctrine.army;
        if self.line.is_some()
            && self.fell_back.is_some_and(|then| !situation.has_passed(settings.fallback_beats, then))
        {
            return true;
        }
        let ([ours, theirs], potential) = (contact.fire, squad.force(situation).damage_rate(situation.rules));
        let is_outgunned = contact.firing
            && forms_lines(situation, squad)
            && squad.members.iter().all(|unit| unit.mode.is_none())
            && squad.reach >= SKIRMISH_REACH
            && self
                .fell_back
                .is_none_or(|then| situation.has_passed(FALLBACK_PERIOD * settings.fallback_beats, then))
            && theirs > settings.outgunned_ratio * ours.max(SKIRMISH_SHARE * potential)
            && ours < CRAMPED_SHARE * potential
            && !situation.survey.router().is_clear(squad.centre, contact.foremost, squad.reach / 4.0);
        let health: f64 = squad.members.iter().map(|unit| f64::from(unit.hit_points)).sum();
        self.outgunned = is_outgunned.then(|| self.outgunned.unwrap_or((situation.tick, health)));
        let Some((since, before)) =
            self.outgunned.take_if(|(since, _)| situation.has_passed(settings.withdraw_beats, *since))
        else {
            return false;
        };
        // The enemy may be firing at something else, such as a building.
        if before - health < FELT_SHARE * theirs * f64::from(situation.tick - since) {
            return false;
        }
        let anchor = fallback(situation, squad, contact);
        let why = format!(
            "only {:.0}% of its fire can bear here, and less than the enemy's",
            100.0 * ours / potential
        );
        let what = format!("Pulls {} back to {}", counted(squad.members.len(), "unit"), anchor.cell());
        staff.record(Topic::Squad, what, why).about(squad.ids()).at(anchor);
        *self = Self { fell_back: Some(situation.tick), ..Self::default() };
        self.face(situation, squad, contact, anchor);
        true
    }
}

/// The roomiest ground a little way back from the enemy.
fn fallback(situation: &Situation, squad: &Squad, contact: &Contact) -> Point {
    let (survey, step) = (situation.survey, squad.reach * FALLBACK_REACHES);
    let around = Cell::new(0, 0).neighbours8().map(|cell| cell.centre().direction());
    let spots =
        [0.6, 1.0, 1.4].into_iter().flat_map(|share| around.map(|way| squad.centre + way * (share * step)));
    let merit = |&spot: &Point| {
        let room = survey.analysis().clearance(spot.cell()).min(squad.reach);
        room + contact.distance_from(spot).min(contact.reach + step)
            - survey.distance(squad.centre, spot) / 2.0
    };
    least(spots.filter(|&spot| survey.router().fits(spot, squad.radius)), |spot| -merit(spot))
        .unwrap_or(squad.centre)
}
