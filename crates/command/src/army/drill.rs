//! How a squad meets the enemy, whatever its mission: it forms a line out of range, and goes in all at once.
//!
//! With `massing` off it forms no line, and fights as it comes.

mod fallback;

use std::collections::BTreeMap;

use fieldcraft_game::{Stance, Task, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_routes::Route;
use serde::{Deserialize, Serialize};

use super::bands::{SKIRMISH_REACH, reach_of};
use super::contact::Contact;
use super::formation::{Front, lay_out};
use super::position::{Position, roomiest};
use super::squad::{Squad, go, send};
use super::ways;
use crate::Topic;
use crate::journal::counted;
use crate::staff::Staff;
use crate::world::situation::{Situation, nearest};

/// Fewer units than this have nothing to gain from a line.
const SMALLEST_LINE: usize = 4;
/// The most units that a waiting line bends round a point two fights' widths off.
const CURVED_LINE: f64 = 24.0;
/// A line is formed once this share of its units are at their posts.
const FORMED_SHARE: f64 = 0.85;
/// A line forms this share of the enemy's reach outside it, and a cell more.
const SAFETY: f64 = 0.15;
/// A line is laid again when the enemy's front has moved by this share of its distance.
const STALE_SHARE: f64 = 0.25;
/// How long a charge goes on without a shot.
const CHARGE_BEATS: f64 = 1.0;
/// A line stays at its posts in a fight while this share of it can take part from there.
const HOLDING_SHARE: f64 = 0.15;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Drill {
    line: Option<Line>,
    /// When it began to form a line for an attack.
    forming: Option<Tick>,
    /// When it was last ordered in, or last in a fight.
    charging: Option<Tick>,
    /// Since when the enemy has had more units firing than it has, and its hit points then.
    outgunned: Option<(Tick, f64)>,
    /// When it last fell back to better ground.
    fell_back: Option<Tick>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Line {
    anchor: Point,
    /// The point that it faces.
    focus: Point,
    posts: BTreeMap<UnitId, Point>,
}

impl Drill {
    /// Takes `squad` along `route`, and through whatever stands in the way.
    pub fn advance(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: Option<&Contact>,
        route: &[Point],
        staff: &mut Staff,
    ) {
        let ahead = ways::ahead_of(route, squad.centre);
        let in_the_way = |contact: &&Contact| {
            contact.firing || contact.closing || contact.bands.iter().any(|band| band.covers(&ahead, 1.0))
        };
        let Some(contact) = contact.filter(in_the_way).filter(|contact| !is_trifling(situation, contact))
        else {
            *self = Self::default();
            return squad.order(&go(route.to_vec(), Stance::Engage), staff);
        };
        if self.gives_ground(situation, squad, contact, staff) {
            return self.man_posts(situation, squad, staff);
        }
        if contact.firing {
            if self.charging.is_none() && contact.closing && self.can_hold(situation, squad, contact) {
                return self.man_posts(situation, squad, staff);
            }
            self.charging = Some(situation.tick);
        }
        if self.charging.is_some_and(|then| !situation.has_passed(CHARGE_BEATS, then)) {
            return self.charge(squad, contact, staff);
        }
        self.charging = None;
        if !forms_lines(situation, squad) {
            return squad.order(&go(route.to_vec(), Stance::Engage), staff);
        }
        self.deploy(situation, squad, contact, &ahead, staff);
    }

    /// Forms a line just out of range, and sends it in once it is whole.
    fn deploy(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: &Contact,
        ahead: &[Point],
        staff: &mut Staff,
    ) {
        let since = *self.forming.get_or_insert(situation.tick);
        let anchor = if contact.closing {
            self.footing(situation, squad, contact)
        } else {
            line_of_departure(squad, contact, ahead)
        };
        self.face(situation, squad, contact, anchor);
        let overdue = situation.has_passed(situation.doctrine.army.forming_beats, since);
        if contact.closing || !(overdue || self.is_formed(squad)) {
            return self.man_posts(situation, squad, staff);
        }
        let what = format!("Sends in a line of {}", counted(squad.members.len(), "unit"));
        let why =
            if overdue { "it can wait no longer for the rest" } else { "all can now open fire together" };
        staff.record(Topic::Squad, what, why).about(squad.ids()).at(contact.foremost);
        self.charging = Some(situation.tick);
        self.charge(squad, contact, staff);
    }

    /// Has `squad` wait at `position`, and fight what comes.
    pub fn stand(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: Option<&Contact>,
        position: &Position,
        staff: &mut Staff,
    ) {
        (self.forming, self.charging) = (None, None);
        let is_there = squad.centre.distance(position.anchor) <= squad.extent;
        let can_win = |contact: &&Contact| is_there || contact.odds >= situation.doctrine.army.withdraw_odds;
        match contact.filter(can_win).filter(|contact| !is_trifling(situation, contact)) {
            Some(contact) if self.gives_ground(situation, squad, contact, staff) => {}
            Some(contact) if contact.firing => {
                let lies_in_wait = is_there
                    && contact.odds < situation.doctrine.army.rout_odds
                    && ways::funnel_between(situation, position.anchor, contact, squad.reach);
                if !lies_in_wait && !self.can_hold(situation, squad, contact) {
                    return self.charge(squad, contact, staff);
                }
                if self.line.is_none() {
                    return crowd(situation, squad, position.anchor, staff);
                }
            }
            Some(contact)
                if contact.closing && !(position.funnel && is_there) && forms_lines(situation, squad) =>
            {
                self.face(situation, squad, contact, self.footing(situation, squad, contact));
            }
            _ if !position.posts.is_empty()
                || forms_lines(situation, squad)
                || position.funnel && situation.doctrine.massing =>
            {
                self.take_up(situation, squad, position)
            }
            _ => {
                self.line = None;
                return crowd(situation, squad, position.anchor, staff);
            }
        }
        self.man_posts(situation, squad, staff);
    }

    /// Brings a scattered `squad` together at `position`. Those on the way fire as they go, and stop for no fight.
    pub fn rally(&mut self, situation: &Situation, squad: &Squad, position: &Position, staff: &mut Staff) {
        (self.forming, self.charging) = (None, None);
        self.take_up(situation, squad, position);
        self.man_posts(situation, squad, staff);
    }

    fn take_up(&mut self, situation: &Situation, squad: &Squad, position: &Position) {
        let Position { anchor, focus, .. } = *position;
        if !self
            .line
            .as_ref()
            .is_some_and(|line| (line.anchor, line.focus) == (anchor, focus) && line.holds(squad))
        {
            // A long line is laid flatter, so that its wings do not curl round the focus.
            let flattening = if position.funnel || squad.reach < SKIRMISH_REACH {
                1.0
            } else {
                (squad.members.len() as f64 / CURVED_LINE).max(1.0)
            };
            let marks = [anchor + (focus - anchor) * flattening];
            let front = Front { anchor, marks: &marks, shunned: &position.far_side, chosen: &position.posts };
            let posts = lay_out(situation, squad, &front);
            self.line = Some(Line { anchor, focus, posts });
        }
    }

    /// Where the squad makes its stand against an enemy who is coming on.
    fn footing(&self, situation: &Situation, squad: &Squad, contact: &Contact) -> Point {
        let anchor = self.line.as_ref().map(|line| line.anchor);
        let kept = anchor.filter(|anchor| anchor.distance(squad.centre) <= 0.75 * squad.extent);
        kept.unwrap_or_else(|| roomiest(situation, squad.centre, squad.centre, contact.foremost))
    }

    /// Fits the line to the enemy's front, unless it still fits.
    fn face(&mut self, situation: &Situation, squad: &Squad, contact: &Contact, anchor: Point) {
        let focus = nearest(anchor, contact.marks.iter().copied(), |&at| at).unwrap_or(contact.foremost);
        let slack = STALE_SHARE * anchor.distance(focus) + 1.0;
        let fits = |line: &Line| line.focus.distance(focus).max(line.anchor.distance(anchor)) <= slack;
        if !self.line.as_ref().is_some_and(|line| fits(line) && line.holds(squad)) {
            let mut posts = lay_out(
                situation,
                squad,
                &Front { anchor, marks: &contact.marks, shunned: &[], chosen: &[] },
            );
            // A unit that is dug in would be caught changing mode if it moved for an enemy so near.
            let stays = |unit: &&&Unit| {
                contact.closing
                    && situation.kind(unit).speed_in(unit.mode) == 0.0
                    && contact.distance_from(unit.position) <= 2.5 * contact.reach
            };
            posts.extend(squad.members.iter().filter(stays).map(|unit| (unit.id, unit.position)));
            self.line = Some(Line { anchor, focus, posts });
        }
    }

    fn is_formed(&self, squad: &Squad) -> bool {
        self.is_manned(squad, 4.0 * squad.radius)
    }

    /// Whether most of `squad` is within `slack` cells of its posts.
    pub fn is_manned(&self, squad: &Squad, slack: f64) -> bool {
        let Some(line) = &self.line else { return false };
        let off_post =
            squad.members.iter().filter_map(|unit| Some(line.posts.get(&unit.id)?.distance(unit.position)));
        let ready = off_post.filter(|&off| off <= slack).count();
        ready as f64 >= FORMED_SHARE * squad.members.len() as f64
    }

    /// Whether enough of the line can fight without leaving its posts.
    fn can_hold(&self, situation: &Situation, squad: &Squad, contact: &Contact) -> bool {
        let Some(line) = &self.line else { return false };
        let (leash, posts) = (leash(situation, squad), squad.ids().filter_map(|id| line.posts.get(&id)));
        let able = posts.filter(|&&post| contact.distance_from(post) <= squad.reach + leash).count();
        able as f64 >= HOLDING_SHARE * squad.members.len() as f64
    }

    fn man_posts(&self, situation: &Situation, squad: &Squad, staff: &mut Staff) {
        let (Some(line), leash) = (&self.line, leash(situation, squad)) else { return };
        for id in squad.ids() {
            staff
                .roster
                .order(id, Task::Hold { post: line.posts.get(&id).copied().unwrap_or(line.anchor), leash });
        }
    }

    /// Sends each unit at the enemy nearest to it.
    fn charge(&mut self, squad: &Squad, contact: &Contact, staff: &mut Staff) {
        (self.line, self.forming) = (None, None);

        for unit in &squad.members {
            let foe =
                nearest(unit.position, contact.marks.iter().copied(), |&at| at).unwrap_or(contact.foremost);
            send(unit.id, foe, contact.reach / 3.0 + 1.0, staff);
        }
    }
}

impl Line {
    fn holds(&self, squad: &Squad) -> bool {
        squad.ids().all(|id| self.posts.contains_key(&id))
    }
}

/// Has `squad` stand round `post` in no order.
fn crowd(situation: &Situation, squad: &Squad, post: Point, staff: &mut Staff) {
    squad.order(&Task::Hold { post, leash: leash(situation, squad) + squad.crowd_radius().floor() }, staff);
}

fn forms_lines(situation: &Situation, squad: &Squad) -> bool {
    situation.doctrine.massing && squad.members.len() >= SMALLEST_LINE
}

/// Whether the enemy is too weak to change what the squad is doing.
fn is_trifling(situation: &Situation, contact: &Contact) -> bool {
    let is_fighting = contact.firing && contact.bands.iter().any(|band| band.has_soldiers);
    contact.odds >= situation.doctrine.army.rout_odds * if is_fighting { 2.0 } else { 1.0 }
}

fn leash(situation: &Situation, squad: &Squad) -> f64 {
    let reach = squad.members.iter().map(|unit| reach_of(situation.kind(unit), None));
    (situation.doctrine.army.leash_share * reach.fold(0.0, f64::max)).max(2.0)
}

/// The last point of the way `ahead` that is safely out of range.
fn line_of_departure(squad: &Squad, contact: &Contact, ahead: &[Point]) -> Point {
    let safe = contact.reach * (1.0 + SAFETY) + 1.0;
    let route = Route::through(ahead.to_vec(), 0.0);
    let steps = (0..=route.length as usize).map(|step| route.point_at(step as f64));
    let backed_off =
        || contact.foremost.towards(squad.centre, safe.max(contact.foremost.distance(squad.centre)));
    steps.take_while(|&point| contact.distance_from(point) >= safe).last().unwrap_or_else(backed_off)
}
