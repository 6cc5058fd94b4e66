//! What one squad is doing. Whatever its duty, it musters, marches, stages, fights and withdraws by one state machine.
//!
//! A commander gives it a route, a post, or a route with a post at its end. On a march it forms a line out of range of
//! whatever stands in its way, and goes in all at once. At a post it waits in line for the enemy to come.

use fieldcraft_game::{Kind, Stance, Tick, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::line::{Line, crowd, forms_lines};
use super::march::March;
use super::{assault, skirmish};
use crate::blackboard::Blackboard;
use crate::journal::{Decision, counted};
use crate::judge::{Contact, Enemy, Squad, funnel_between};
use crate::roster::Owner;
use crate::sites::Post;
use crate::world::situation::Situation;
use crate::world::ways;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    /// Coming together at its post.
    Muster,
    March,
    /// Standing in line, at its post or out of the enemy's range.
    Stage,
    Fight,
    Withdraw,
}

/// How a squad takes what it meets on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Manner {
    /// It stops to form a line.
    Deliberate,
    /// It fights as it comes.
    Hasty,
    /// It stops for nobody but those at the end.
    Pressing,
    /// It keeps out of fights.
    Evasive,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mission {
    pub owner: Owner,
    pub manner: Manner,
    pub phase: Phase,
    /// When that began.
    pub since: Tick,
    pub march: Option<March>,
    pub post: Option<Post>,
    /// What it is to destroy or take at the end of its march.
    pub target: Option<UnitId>,
    line: Line,
    /// When it was last ordered in, or last in a fight.
    charged: Option<Tick>,
}

impl Mission {
    pub fn new(owner: Owner, manner: Manner) -> Self {
        let (phase, line) = (Phase::Muster, Line::default());
        Self { owner, manner, phase, since: 0, march: None, post: None, target: None, line, charged: None }
    }

    pub fn march(&mut self, situation: &Situation, squad: &Squad, route: Vec<Point>) {
        (self.march, self.post) = (Some(March::new(situation, squad, route)), None);
        if self.phase == Phase::Withdraw {
            self.phase = Phase::March;
        }
    }

    /// Marches it by the shortest way to `goal`, unless it is bound for somewhere near that.
    pub fn head_for(&mut self, situation: &Situation, squad: &Squad, goal: Point) {
        if self.goal().is_none_or(|end| end.distance(goal) > situation.roles.span / 2.0)
            || self.phase == Phase::Withdraw
        {
            let route = squad.shortest_way(situation, goal);
            self.march(situation, squad, route);
        }
    }

    pub fn stand(&mut self, post: Post) {
        (self.march, self.post, self.target) = (None, Some(post), None);
        if self.phase == Phase::Withdraw {
            self.phase = Phase::Muster;
        }
    }

    pub fn withdraw(&mut self, situation: &Situation, squad: &Squad, to: Point) {
        let is_far = |at: Point| at.distance(squad.centre) > squad.extent + squad.reach;
        let route = squad.cautious_way(situation, to, is_far);
        self.march(situation, squad, route);
        (self.phase, self.since, self.target, self.line) =
            (Phase::Withdraw, situation.tick, None, Line::default());
    }

    pub fn route(&self) -> &[Point] {
        self.march.as_ref().map_or(&[], |march| &march.route)
    }

    pub fn goal(&self) -> Option<Point> {
        self.route().last().copied()
    }

    /// Gives the squad's units their orders.
    pub fn lead(&mut self, situation: &Situation, enemy: &Enemy, board: &mut Blackboard) {
        let Some(squad) = board.squad(self.owner, situation) else {
            return (self.line, self.charged) = (Line::default(), None);
        };
        if self.phase == Phase::Withdraw || self.manner == Manner::Evasive {
            return self.march.iter_mut().for_each(|march| march.hurry(situation, &squad, board));
        }
        if self.post.is_some()
            && self.march.as_ref().is_some_and(|march| march.has_arrived(situation, &squad))
        {
            self.march = None;
        }
        let is_at_the_end =
            |at: Point| self.goal().is_none_or(|goal| goal.distance(at) <= situation.roles.span);
        let heeded =
            enemy.groups.iter().filter(|it| self.manner != Manner::Pressing || is_at_the_end(it.centre));
        let contact = Contact::with(situation, &squad, enemy, heeded);
        let serious = contact.as_ref().filter(|contact| !is_trifling(situation, contact));
        let phase = match (&self.march, self.post.clone()) {
            (Some(_), _) => self.advance(situation, &squad, serious, board),
            (None, Some(post)) => self.hold(situation, &squad, serious, &post, board),
            (None, None) => Phase::Muster,
        };
        if phase != self.phase {
            (self.phase, self.since) = (phase, situation.tick);
        }
        if let Some(contact) = contact.filter(|contact| contact.firing) {
            skirmish::direct(situation, &squad, &contact, board);
        }
    }

    fn advance(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: Option<&Contact>,
        board: &mut Blackboard,
    ) -> Phase {
        let ahead = ways::ahead_of(self.route(), squad.centre);
        let bars_way = |it: &&Contact| {
            it.firing || it.closing || it.groups.iter().any(|it| it.covers(&ahead, situation.roles.body))
        };
        let Some(contact) = contact.filter(bars_way) else {
            (self.line, self.charged) = (Line::default(), None);
            return self.go_on(situation, squad, board);
        };
        if self.line.gives_ground(situation, squad, contact, board) {
            return self.line_up(situation, squad, board);
        }
        if contact.firing {
            if self.charged.is_none() && contact.closing && self.line.can_hold(situation, squad, contact) {
                return self.line_up(situation, squad, board);
            }
            self.charged = Some(situation.tick);
        }
        self.charged.take_if(|then| situation.has_passed(situation.doctrine.formation.charge_beats, *then));
        if self.charged.is_some() {
            return self.charge(situation, squad, contact, board);
        }
        if self.manner != Manner::Deliberate || !forms_lines(situation, squad) {
            return self.go_on(situation, squad, board);
        }
        self.line.deploy(situation, squad, contact, &ahead);
        let is_overdue = self.phase == Phase::Stage
            && situation.has_passed(situation.doctrine.army.forming_beats, self.since);
        if contact.closing || !(is_overdue || self.line.is_manned(situation, squad, 4.0 * squad.radius)) {
            return self.line_up(situation, squad, board);
        }
        let what = format!("Sends in a line of {}", counted(squad.members.len(), "unit"));
        let why =
            if is_overdue { "it can wait no longer for the rest" } else { "all can now open fire together" };
        board.decide(Decision::Charge, what, why).about(squad.ids()).at(contact.foremost);
        self.charged = Some(situation.tick);
        self.charge(situation, squad, contact, board)
    }

    /// With nobody in the way.
    fn go_on(&mut self, situation: &Situation, squad: &Squad, board: &mut Blackboard) -> Phase {
        let target = self.target.and_then(|id| situation.unit(id));
        let is_near =
            |at: Point, radius: f64| at.distance(squad.centre) <= squad.extent + squad.reach + radius;
        if let Some(target) = target.filter(|it| is_near(it.position, situation.kind(it).footprint.radius()))
        {
            assault::storm(situation, squad, target, board);
            return Phase::Fight;
        }
        let is_near = |at: Point| at.distance(squad.centre) <= squad.extent + squad.reach;
        let passes = |fits: fn(&Kind) -> bool| {
            situation
                .enemies_where(fits)
                .any(|seen| seen.tick == situation.tick && is_near(seen.unit.position))
        };
        // Soldiers on the look-out for a fight would stop at every house, though the houses fall with the target.
        let is_in_town = self.target.is_some() && passes(Kind::decays) && !passes(Kind::is_mobile);
        let stance =
            if self.manner == Manner::Pressing || is_in_town { Stance::Press } else { Stance::Engage };
        self.march.iter_mut().for_each(|march| {
            march.advance(situation, squad, stance, self.manner == Manner::Deliberate, board)
        });
        Phase::March
    }

    fn hold(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: Option<&Contact>,
        post: &Post,
        board: &mut Blackboard,
    ) -> Phase {
        let settings = &situation.doctrine.army;
        self.charged = None;
        let is_there = squad.centre.distance(post.anchor) <= squad.extent;
        // Those on their way fire as they go, and stop for no fight.
        let is_mustering = post.asset.is_some()
            && squad.is_scattered(situation)
            && !self.line.is_manned(situation, squad, squad.reach / 2.0);
        match contact.filter(|contact| !is_mustering && (is_there || contact.odds >= settings.withdraw_odds))
        {
            Some(contact) if self.line.gives_ground(situation, squad, contact, board) => {}
            Some(contact) if contact.firing => {
                let lies_in_wait = is_there
                    && contact.odds < settings.rout_odds
                    && funnel_between(situation, post.anchor, contact, squad.reach);
                if !lies_in_wait && !self.line.can_hold(situation, squad, contact) {
                    return self.charge(situation, squad, contact, board);
                }
            }
            Some(contact)
                if contact.closing && !(post.funnel && is_there) && forms_lines(situation, squad) =>
            {
                self.line.deploy(situation, squad, contact, &[]);
            }
            _ if !post.hides.is_empty()
                || forms_lines(situation, squad)
                || post.funnel && situation.doctrine.massing =>
            {
                self.line.take_up(situation, squad, post);
            }
            _ => self.line = Line::default(),
        }
        if !self.line.man(situation, squad, board) {
            crowd(situation, squad, post.anchor, board);
        }
        if is_there && !is_mustering { Phase::Stage } else { Phase::Muster }
    }

    fn line_up(&self, situation: &Situation, squad: &Squad, board: &mut Blackboard) -> Phase {
        self.line.man(situation, squad, board);
        Phase::Stage
    }

    fn charge(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: &Contact,
        board: &mut Blackboard,
    ) -> Phase {
        self.line.break_up();
        assault::charge(situation, squad, contact, self.target.and_then(|id| situation.unit(id)), board);
        Phase::Fight
    }
}

/// Whether the enemy is too weak to change what the squad is doing.
fn is_trifling(situation: &Situation, contact: &Contact) -> bool {
    let rout = situation.doctrine.army.rout_odds;
    contact.field_odds >= if contact.firing && contact.has_soldiers() { 2.0 * rout } else { rout }
}
