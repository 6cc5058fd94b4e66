//! Parts of the reserve that the enemy has cut off. Each makes its own stand until the way back is clear.

use fieldcraft_game::Tick;
use fieldcraft_raster::Point;
use fieldcraft_routes::Route;
use serde::{Deserialize, Serialize};

use super::approach::Opposition;
use super::bands::{Band, clusters, fight_scale};
use super::contact::Contact;
use super::drill::Drill;
use super::position::Position;
use super::squad::{Squad, SquadNumbers};
use super::ways;
use crate::Topic;
use crate::journal::counted;
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::Situation;

/// How often the ways back are looked over.
const REVIEW_BEATS: f64 = 0.3;
/// The most groups whose way back is looked over at once.
const MOST_GROUPS: usize = 6;

/// When a group counts as cut off.
struct Wariness {
    /// Enemies within this many fights' widths of the reserve are its business, and cut nobody off.
    reserve_scales: f64,
    /// A band bars the way if it is this many fights' widths nearer to the reserve than the group is.
    lead_scales: f64,
    /// And if it could fire on the way after a walk of this share of its reach.
    slack_share: f64,
    /// A group goes through at this many times the odds of an attack.
    caution: f64,
}

const USUAL: Wariness =
    Wariness { reserve_scales: 2.5, lead_scales: 1.0, slack_share: 1.0 / 3.0, caution: 1.0 };
/// With long weapons, a column is shot to pieces from beside or behind too.
const IN_SET_PIECE: Wariness =
    Wariness { reserve_scales: 1.0, lead_scales: -3.0, slack_share: 1.25, caution: 1.6 };

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Outposts {
    outposts: Vec<Outpost>,
    reviewed: Option<Tick>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Outpost {
    squad: u32,
    position: Position,
    drill: Drill,
}

impl Outposts {
    pub fn command(
        &mut self,
        situation: &Situation,
        bands: &[Band],
        squad_numbers: &mut SquadNumbers,
        staff: &mut Staff,
    ) {
        if self.reviewed.is_none_or(|then| situation.has_passed(REVIEW_BEATS, then)) {
            self.reviewed = Some(situation.tick);
            self.review(situation, bands, squad_numbers, staff);
        }
        self.outposts.retain_mut(|outpost| {
            let Some(squad) = Squad::of(Owner::Squad(outpost.squad), situation, staff) else { return false };
            let contact = Contact::of(situation, &squad, bands);
            outpost.drill.stand(situation, &squad, contact.as_ref(), &outpost.position, staff);
            true
        });
    }

    fn review(
        &mut self,
        situation: &Situation,
        bands: &[Band],
        squad_numbers: &mut SquadNumbers,
        staff: &mut Staff,
    ) {
        let reserve = Squad::of(Owner::Reserve, situation, staff);
        let blocker = |squad: &Squad| barring(situation, squad, reserve.as_ref()?.centre, bands);
        for squad in self.outposts.iter().map(|outpost| Owner::Squad(outpost.squad)) {
            if let Some(squad) = Squad::of(squad, situation, staff).filter(|squad| blocker(squad).is_none()) {
                squad.join(Owner::Reserve, staff);
            }
        }
        let mut groups = reserve
            .as_ref()
            .map_or(Vec::new(), |all| clusters(situation, &all.members, |unit| unit.position));
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        for squad in groups.into_iter().take(MOST_GROUPS).filter_map(|group| Squad::new(group, situation)) {
            let Some(enemy) = blocker(&squad) else { continue };
            let number = squad_numbers.form(squad.ids(), staff);
            let position = Position::choose(situation, &squad, std::slice::from_ref(enemy), None);
            let position = match situation.survey.distance(squad.centre, position.anchor)
                < 2.0 * fight_scale(situation)
            {
                true => position,
                false => Position::facing(situation, squad.centre, enemy.centre, ""),
            };
            let what = format!(
                "Leaves squad {number} of {} at {}",
                counted(squad.members.len(), "unit"),
                position.anchor.cell()
            );
            let why = format!("the enemy at {} bars its way to the others", enemy.centre.cell());
            staff.record(Topic::Squad, what, why).about(squad.ids()).at(position.anchor);
            self.outposts.push(Outpost { squad: number, position, drill: Drill::default() });
        }
    }
}

/// The band that keeps `squad` from walking to `reserve`, if one does.
fn barring<'a>(situation: &Situation, squad: &Squad, reserve: Point, bands: &'a [Band]) -> Option<&'a Band> {
    let wariness = if super::is_set_piece(situation, &squad.members) { IN_SET_PIECE } else { USUAL };
    let near = wariness.reserve_scales * fight_scale(situation);
    if squad.centre.distance(reserve) <= near || bands.is_empty() {
        return None;
    }
    let way = Route::through(ways::shortest(situation, squad.centre, reserve, squad.radius), 0.0);
    let samples = (0..=8).map(|step| way.point_at((way.length - near).max(0.0) * f64::from(step) / 8.0));
    let opposed =
        Opposition::on(situation, &squad.force(situation).packed(), &samples.collect::<Vec<_>>(), bands);
    let is_ahead = |band: &&Band| {
        situation.survey.distance(band.centre, reserve)
            < way.length - wariness.lead_scales * fight_scale(situation)
            && band.covers(&way.points, wariness.slack_share * band.reach)
    };
    opposed
        .strongest
        .filter(is_ahead)
        .filter(|_| opposed.odds < wariness.caution * situation.doctrine.army.attack_odds)
}
