//! A squad's line: where each unit stands, when to lay it again, and when the ground is too cramped for it.

use std::collections::BTreeMap;

use fieldcraft_game::{Task, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::blackboard::Blackboard;
use crate::journal::{Decision, counted};
use crate::judge::{Contact, Squad};
use crate::pick::nearest;
use crate::sites::formation::{Front, lay_out};
use crate::sites::{Post, fallback, roomiest};
use crate::world::roles::reach_of;
use crate::world::situation::Situation;
use crate::world::ways;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Line {
    layout: Option<Layout>,
    /// Since when the enemy has had more units firing than it has, and its hit points then.
    outgunned: Option<(Tick, f64)>,
    /// When it last fell back to better ground.
    fell_back: Option<Tick>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Layout {
    anchor: Point,
    /// The point that it faces.
    focus: Point,
    places: BTreeMap<UnitId, Point>,
}

impl Line {
    pub fn break_up(&mut self) {
        self.layout = None;
    }

    /// The layout, if it has a place for every member.
    fn whole(&self, squad: &Squad) -> Option<&Layout> {
        self.layout.as_ref().filter(|layout| squad.ids().all(|id| layout.places.contains_key(&id)))
    }

    pub fn take_up(&mut self, situation: &Situation, squad: &Squad, post: &Post) {
        let Post { anchor, focus, .. } = *post;
        if self.whole(squad).is_none_or(|layout| (layout.anchor, layout.focus) != (anchor, focus)) {
            // A long line is laid flatter, so that its wings do not curl round the focus.
            let shooters = squad.ranged_share(situation) * squad.members.len() as f64;
            let flattening = if post.funnel {
                1.0
            } else {
                (shooters / (situation.doctrine.formation.curved_units + 1.0)).max(1.0)
            };
            let marks = [anchor + (focus - anchor) * flattening];
            let front = Front { anchor, marks: &marks, shunned: &post.far_side, chosen: &post.hides };
            self.layout = Some(Layout { anchor, focus, places: lay_out(situation, squad, &front) });
        }
    }

    /// Lays it where the squad stands against an enemy who is coming on, and else just out of range on the way `ahead`.
    pub fn deploy(&mut self, situation: &Situation, squad: &Squad, contact: &Contact, ahead: &[Point]) {
        let anchor = if contact.closing {
            let kept = self
                .layout
                .as_ref()
                .map(|it| it.anchor)
                .filter(|it| it.distance(squad.centre) <= 0.75 * squad.extent);
            kept.unwrap_or_else(|| roomiest(situation, squad.centre, squad.centre, contact.foremost))
        } else {
            line_of_departure(situation, squad, contact, ahead)
        };
        self.face(situation, squad, contact, anchor);
    }

    /// Fits it to the enemy's front, unless it still fits.
    fn face(&mut self, situation: &Situation, squad: &Squad, contact: &Contact, anchor: Point) {
        let settings = &situation.doctrine.formation;
        let focus = nearest(anchor, contact.marks.iter().copied(), |&at| at).unwrap_or(contact.foremost);
        let slack = settings.stale_share * anchor.distance(focus) + situation.roles.body;
        if self.whole(squad).is_none_or(|it| it.focus.distance(focus).max(it.anchor.distance(anchor)) > slack)
        {
            let mut places = lay_out(
                situation,
                squad,
                &Front { anchor, marks: &contact.marks, shunned: &[], chosen: &[] },
            );
            // A unit that is dug in would be caught changing mode if it moved for an enemy so near.
            let stays = |unit: &&&Unit| {
                contact.closing
                    && situation.kind(unit).speed_in(unit.mode) == 0.0
                    && contact.distance_from(unit.position) <= settings.dug_in_reaches * contact.reach
            };
            places.extend(squad.members.iter().filter(stays).map(|unit| (unit.id, unit.position)));
            self.layout = Some(Layout { anchor, focus, places });
        }
    }

    fn share_placed(&self, squad: &Squad, fits: impl Fn(&Unit, Point) -> bool) -> Option<f64> {
        let places = &self.layout.as_ref()?.places;
        let placed =
            squad.members.iter().filter(|unit| places.get(&unit.id).is_some_and(|&at| fits(unit, at)));
        Some(placed.count() as f64 / squad.members.len() as f64)
    }

    /// Whether most of `squad` is within `slack` cells of its places.
    pub fn is_manned(&self, situation: &Situation, squad: &Squad, slack: f64) -> bool {
        self.share_placed(squad, |unit, at| at.distance(unit.position) <= slack)
            >= Some(situation.doctrine.formation.formed_share)
    }

    /// Whether enough of it can fight without leaving its places, and those who cannot are not the most.
    pub fn can_hold(&self, situation: &Situation, squad: &Squad, contact: &Contact) -> bool {
        let (leash, ranged) = (leash(situation, squad), squad.ranged_share(situation));
        let can_fight =
            |unit: &Unit, at| contact.distance_from(at) <= reach_of(situation.kind(unit), unit.mode) + leash;
        let settings = &situation.doctrine.formation;
        self.share_placed(squad, can_fight)
            >= Some(settings.holding_share + (1.0 - ranged) * settings.melee_holding_share)
    }

    /// Sends each unit to its place, and says whether there are any.
    pub fn man(&self, situation: &Situation, squad: &Squad, board: &mut Blackboard) -> bool {
        let (Some(layout), leash) = (&self.layout, leash(situation, squad)) else { return false };
        for id in squad.ids() {
            board.roster.order(
                id,
                Task::Hold { post: layout.places.get(&id).copied().unwrap_or(layout.anchor), leash },
            );
        }
        true
    }

    /// Breaks off a fight in which the ground lets too few fire, and says whether the squad is falling back.
    pub fn gives_ground(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: &Contact,
        board: &mut Blackboard,
    ) -> bool {
        let (army, settings) = (&situation.doctrine.army, &situation.doctrine.formation);
        let has_waited = |beats: f64| self.fell_back.is_none_or(|then| situation.has_passed(beats, then));
        if self.layout.is_some() && !has_waited(army.fallback_beats) {
            return true;
        }
        let is_cramped = contact.firing
            && forms_lines(situation, squad)
            && squad.members.iter().all(|unit| unit.mode.is_none())
            && has_waited(settings.fallback_rest_beats)
            && !situation.survey.router().is_clear(squad.centre, contact.foremost, squad.reach / 4.0);
        let shooters = squad
            .members
            .iter()
            .map(|unit| situation.kind(unit))
            .filter(|kind| situation.roles.is_ranged(kind));
        let potential: f64 =
            shooters.filter_map(|kind| kind.weapon.as_ref()).map(|weapon| weapon.damage_rate()).sum();
        let [ours, theirs] = if is_cramped { contact.fire(situation, squad) } else { [0.0; 2] };
        let is_outgunned = theirs > army.outgunned_ratio * ours.max(settings.skirmish_share * potential)
            && ours < settings.cramped_share * potential * squad.ranged_share(situation);
        let health: f64 = squad.members.iter().map(|unit| f64::from(unit.hit_points)).sum();
        self.outgunned = is_outgunned.then(|| self.outgunned.unwrap_or((situation.tick, health)));
        let Some((since, before)) =
            self.outgunned.take_if(|it| situation.has_passed(army.withdraw_beats, it.0))
        else {
            return false;
        };
        // The enemy may be firing at something else, such as a building.
        if before - health < settings.felt_share * theirs * f64::from(situation.tick.saturating_sub(since)) {
            return false;
        }
        let anchor = fallback(situation, squad, contact);
        let why = format!(
            "only {:.0}% of its fire can bear here, and less than the enemy's",
            100.0 * ours / potential
        );
        let what = format!("Pulls {} back to {}", counted(squad.members.len(), "unit"), anchor.cell());
        board.decide(Decision::FallBack, what, why).about(squad.ids()).at(anchor);
        *self = Self { fell_back: Some(situation.tick), ..Self::default() };
        self.face(situation, squad, contact, anchor);
        true
    }
}

/// Has `squad` stand round `post` in no order.
pub(super) fn crowd(situation: &Situation, squad: &Squad, post: Point, board: &mut Blackboard) {
    let body = situation.roles.body;
    let leash = leash(situation, squad) + (squad.crowd_radius / body).floor() * body;
    squad.ids().for_each(|id| board.roster.order(id, Task::Hold { post, leash }));
}

pub(super) fn forms_lines(situation: &Situation, squad: &Squad) -> bool {
    situation.doctrine.massing
        && squad.members.len() >= situation.doctrine.formation.smallest_line_units as usize
}

fn leash(situation: &Situation, squad: &Squad) -> f64 {
    let reach = squad.members.iter().map(|unit| reach_of(situation.kind(unit), None));
    (situation.doctrine.army.leash_share * reach.fold(0.0, f64::max)).max(2.0 * situation.roles.body)
}

/// The last point of the way `ahead` that is safely out of range.
fn line_of_departure(situation: &Situation, squad: &Squad, contact: &Contact, ahead: &[Point]) -> Point {
    let body = situation.roles.body;
    let safe = contact.reach * (1.0 + situation.doctrine.formation.safety_share) + body;
    let steps =
        (0..=(ways::length(ahead) / body) as usize).map(|step| ways::point_at(ahead, step as f64 * body));
    let backed_off =
        || contact.foremost.towards(squad.centre, safe.max(contact.foremost.distance(squad.centre)));
    steps.take_while(|&point| contact.distance_from(point) >= safe).last().unwrap_or_else(backed_off)
}
