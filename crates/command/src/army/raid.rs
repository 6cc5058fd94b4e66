//! One attack, from target to target.

mod supervisor;

use fieldcraft_game::{Stance, Status, Task, Tick, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::axes::Axes;
use super::bands::{Band, fight_scale};
use super::contact::Contact;
use super::drill::Drill;
use super::position::Position;
use super::scouting::stalest_sector;
use super::squad::{Squad, SquadNumbers, go};
use super::targets::{self, Target};
use super::ways;
use crate::journal::counted;
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::Situation;
use crate::{Detail, Topic};

/// A raid presses on while its odds are this share of those that it set out with.
const HYSTERESIS: f64 = 0.8;
/// The least time between two searches for a better way, and between two looks for a better target.
const RETHINK_BEATS: f64 = 1.0;

pub(super) enum Verdict {
    Continue,
    /// It has just asked for more units.
    NeedsHelp,
    Withdraw(String),
    Destroyed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Raid {
    squad: u32,
    /// The odds that it was sent out at, or that were needed then if those were lower.
    accepted_odds: f64,
    /// `None` while it searches.
    target: Option<Target>,
    route: Vec<Point>,
    /// The attack on several axes that it is split up for.
    axes: Option<Axes>,
    drill: Drill,
    targeted: Tick,
    rethought: Option<Tick>,
    reroutes: u32,
    outmatched_since: Option<Tick>,
    /// A spot that it has stayed near without firing, and since when.
    lingering: (Point, Tick),
    /// Where it waits for help, and since when.
    halt: Option<(Position, Tick)>,
}

impl Raid {
    pub fn new(squad: u32, now: Tick, accepted_odds: f64) -> Self {
        Self {
            squad,
            accepted_odds,
            target: None,
            route: Vec::new(),
            axes: None,
            drill: Drill::default(),
            targeted: 0,
            rethought: None,
            reroutes: 0,
            outmatched_since: None,
            lingering: (Point::default(), now),
            halt: None,
        }
    }

    pub fn members<'a>(&self, situation: &Situation<'a>, staff: &Staff) -> Vec<&'a Unit> {
        let squads =
            self.axes.iter().flat_map(Axes::squads).filter(|&squad| squad != self.squad).chain([self.squad]);
        squads
            .flat_map(|squad| staff.roster.held_by(Owner::Squad(squad)))
            .filter_map(|id| situation.unit(id))
            .collect()
    }

    pub fn wants_help(&self) -> bool {
        self.halt.is_some()
    }

    pub fn reinforce(&mut self, fresh: &Squad, staff: &mut Staff) {
        fresh.join(Owner::Squad(self.squad), staff);
        let what = format!("Reinforces squad {} with {}", self.squad, counted(fresh.members.len(), "unit"));
        match self.halt {
            Some(_) => staff.record(Topic::Supervisor, what, "its commander asked for more"),
            None => staff.record(Topic::Squad, what, "they are not needed at home"),
        }
        .about(fresh.ids());
    }

    pub fn withdraw(&self, situation: &Situation, why: String, staff: &mut Staff) {
        let members = self.members(situation, staff);
        members.iter().for_each(|unit| staff.roster.lease(unit.id, Owner::Reserve));
        staff
            .record(Topic::Supervisor, format!("Withdraws squad {}", self.squad), why)
            .about(members.iter().map(|unit| unit.id));
    }

    /// Gives the raid its orders. An attack now needs odds of `needed`.
    pub fn lead(
        &mut self,
        situation: &Situation,
        bands: &[Band],
        needed: f64,
        squad_numbers: &mut SquadNumbers,
        staff: &mut Staff,
    ) -> Verdict {
        if let Some(axes) = &mut self.axes {
            if axes.lead(situation, bands, staff) {
                return Verdict::Continue;
            }
            self.members(situation, staff)
                .iter()
                .for_each(|unit| staff.roster.lease(unit.id, Owner::Squad(self.squad)));
            (self.axes, self.target, self.route) = (None, None, Vec::new());
        }
        let Some(squad) = Squad::of(Owner::Squad(self.squad), situation, staff) else {
            return Verdict::Destroyed;
        };
        let contact = Contact::of(situation, &squad, bands);
        let firing = contact.as_ref().is_some_and(|contact| contact.firing);
        self.aim(situation, &squad, bands, needed, staff);
        if self.route.is_empty() {
            return Verdict::Continue;
        }
        if !firing {
            self.seek_better_way(situation, &squad, bands, squad_numbers, staff);
            if self.axes.is_some() {
                return Verdict::Continue;
            }
        }
        let least_odds = HYSTERESIS * self.accepted_odds.min(needed);
        let verdict = match &contact {
            _ if !situation.doctrine.supervisor => Verdict::Continue,
            _ if firing && squad.stands_fast(situation) => Verdict::Continue,
            Some(contact) if firing => self.judge_fight(situation, contact, least_odds),
            _ => self.judge_way(situation, &squad, bands, least_odds, staff),
        };
        self.move_on(situation, &squad, contact.as_ref(), staff);
        verdict
    }

    fn move_on(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        contact: Option<&Contact>,
        staff: &mut Staff,
    ) {
        if let Some((position, _)) = &self.halt {
            self.lingering.1 = situation.tick;
            return self.drill.stand(situation, squad, contact, position, staff);
        }
        if contact.is_none_or(|contact| !contact.firing) && self.is_stalled(situation, squad, staff) {
            return squad.order(&go(self.route.clone(), Stance::Press), staff);
        }
        let is_unopposed = contact.is_none_or(|contact| contact.odds >= situation.doctrine.army.rout_odds);
        let in_reach =
            |unit: &&Unit| is_unopposed && unit.position.distance(squad.centre) <= squad.extent + squad.reach;
        match self.target.as_ref().and_then(|target| situation.unit(target.id)).filter(in_reach) {
            Some(unit) => squad.order(&Task::Attack { target: unit.id }, staff),
            None => self.drill.advance(situation, squad, contact, &self.route, staff),
        }
    }

    /// Keeps the target and the route up to date.
    fn aim(&mut self, situation: &Situation, squad: &Squad, bands: &[Band], needed: f64, staff: &mut Staff) {
        let slack = fight_scale(situation) / 2.0;
        let stands = |target: &Target| {
            situation
                .enemies_where(|_| true)
                .any(|seen| seen.unit.id == target.id && seen.unit.position.distance(target.at) <= slack)
        };
        let is_current = self.target.as_ref().is_some_and(stands);
        let is_due =
            situation.doctrine.supervisor && situation.has_passed(2.0 * RETHINK_BEATS, self.targeted);
        if is_current && (self.reroutes > 0 || !is_due) {
            return;
        }
        self.targeted = situation.tick;
        let Some(target) = targets::choose(situation, squad, bands, needed) else {
            return self.search(situation, squad, staff);
        };
        let walk = |at: Point| situation.survey.distance(squad.centre, at);
        if let Some(old) = self.target.as_ref().filter(|_| is_current)
            && (old.id == target.id || walk(target.at) > HYSTERESIS * walk(old.at))
        {
            return;
        }
        self.route = ways::shortest(situation, squad.centre, target.at, squad.radius);
        if self.target.as_ref().is_none_or(|old| old.at.distance(target.at) > 2.0 * slack) {
            (self.reroutes, self.rethought) = (0, None);
            let what = format!(
                "Attacks {} with squad {} of {}",
                target.at.cell(),
                self.squad,
                counted(squad.members.len(), "unit")
            );
            let why = format!("it is the best target at hand, at odds of {:.1} to 1", target.odds);
            staff
                .record(Topic::Squad, what, why)
                .about(squad.ids())
                .at(target.at)
                .with(Detail::Route(self.route.clone()));
        }
        self.target = Some(target);
    }

    /// Heads for the ground that has gone longest unseen.
    fn search(&mut self, situation: &Situation, squad: &Squad, staff: &mut Staff) {
        let has_ended =
            |id| staff.roster.task(id).is_none() || matches!(situation.status(id), Some(Status::Failed(_)));
        if self.target.take().is_none() && !self.route.is_empty() && !squad.ids().any(has_ended) {
            return;
        }
        let Some(lookout) = stalest_sector(situation, squad.centre, &self.route) else { return };
        self.route = ways::shortest(situation, squad.centre, lookout, squad.radius);
        let what = format!("Sends squad {} to search {}", self.squad, lookout.cell());
        staff
            .record(Topic::Scouting, what, "no enemy is known")
            .about(squad.ids())
            .at(lookout)
            .with(Detail::Route(self.route.clone()));
    }
}
