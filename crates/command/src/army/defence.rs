//! The commander of the reserve. It waits where the enemy must come, meets what threatens our buildings, sends
//! pickets after small raids, and drafts gatherers when it is too weak.

mod evacuation;
mod militia;
mod pickets;

use fieldcraft_game::{Stance, Task, Tick, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use self::evacuation::evacuate;
use self::militia::{MILITIA, call_militia, is_at_hand};
use self::pickets::Picket;
use super::bands::{Band, combined, fight_scale};
use super::contact::Contact;
use super::drill::Drill;
use super::outposts::Outposts;
use super::position::Position;
use super::squad::{Squad, SquadNumbers, force_of, go};
use super::targets::{Errand, odds_at};
use super::threats::Threat;
use super::ways;
use crate::Topic;
use crate::forecast::OPEN_GROUND;
use crate::journal::counted;
use crate::motivations::{Desire, Motivations, Urge};

use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::{Situation, least};

/// How often the reserve's position is thought over.
const SITING_BEATS: f64 = 0.4;
/// The odds that a picket is made up to.
const PICKET_ODDS: f64 = 2.0;
/// A sally goes on while its odds are this share of those that it needed to start.
const SALLY_HYSTERESIS: f64 = 0.8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Defence {
    position: Option<Position>,
    sited: Tick,
    drill: Drill,
    /// The way to the threat that the reserve has gone out to meet.
    sally: Option<Vec<Point>>,
    pickets: Vec<Picket>,
    outposts: Outposts,
    /// The defenders' odds against every threat together, and the number of raiders.
    danger: Option<(f64, usize)>,
    alarmed: bool,
    /// Whether a strong enemy is coming at the reserve itself.
    is_pressed: bool,
}

impl Defence {
    /// Whether the reserve is needed where it is.
    pub fn is_engaged(&self) -> bool {
        self.is_pressed || self.sally.is_some() || self.danger.is_some_and(|(odds, _)| odds < PICKET_ODDS)
    }

    pub fn is_outmatched(&self) -> bool {
        self.danger.is_some_and(|(odds, _)| odds < 1.0)
    }

    pub fn holds_funnel(&self) -> bool {
        self.position.as_ref().is_some_and(|position| position.funnel)
    }

    pub fn assess(&mut self, situation: &Situation, bands: &[Band], staff: &Staff) {
        let threats = Threat::all(situation, bands);
        self.danger = (!threats.is_empty()).then(|| {
            let owners = self.pickets.iter().map(|picket| Owner::Squad(picket.squad)).chain([Owner::Reserve]);
            let soldiers =
                owners.flat_map(|owner| staff.roster.held_by(owner)).filter_map(|id| situation.unit(id));
            let crews = [MILITIA, Owner::Gathering].into_iter().flat_map(|owner| staff.roster.held_by(owner));
            let can_help = |unit: &&Unit| {
                situation.kind(unit).weapon.is_some()
                    && threats.iter().any(|threat| is_at_hand(situation, unit, threat))
                    || threats.iter().all(|threat| !threat.band.has_soldiers)
            };
            let ours = soldiers.chain(crews.filter_map(|id| situation.unit(id)).filter(can_help));
            let theirs = combined(threats.iter().map(|threat| threat.band));
            let raiders = threats.iter().map(|threat| threat.band.units).sum();
            (force_of(situation, ours).odds(&theirs, situation.rules, OPEN_GROUND), raiders)
        });
    }

    pub fn urge(&self) -> Urge {
        match self.danger {
            Some((odds, raiders)) => Urge::new(
                0.7 / odds,
                format!("the odds against {} are {odds:.1} to 1", counted(raiders, "raider")),
            ),
            None => Urge::new(0.0, "no enemy is near our buildings"),
        }
    }

    pub fn raise_alarm(&mut self, situation: &Situation, motivations: &mut Motivations) {
        if self.is_outmatched() && !self.alarmed && situation.doctrine.motivations {
            motivations.jolt(Desire::Defend, 0.5);
        }
        self.alarmed = self.is_outmatched();
    }

    pub fn command(
        &mut self,
        situation: &Situation,
        bands: &[Band],
        squad_numbers: &mut SquadNumbers,
        staff: &mut Staff,
        muster: Option<Point>,
    ) {
        let mut threats = Threat::all(situation, bands);
        call_militia(situation, &threats, staff);
        if situation.doctrine.supervisor {
            evacuate(situation, bands, staff);
        }
        self.pickets.retain_mut(|picket| picket.lead(situation, &mut threats, bands, staff));
        threats.retain(|threat| !self.post_picket(situation, threat, bands, squad_numbers, staff));
        self.outposts.command(situation, bands, squad_numbers, staff);
        let Some(reserve) = Squad::of(Owner::Reserve, situation, staff) else {
            (self.sally, self.is_pressed, self.drill) = (None, false, Drill::default());
            return;
        };
        let contact = Contact::of(situation, &reserve, bands);
        self.is_pressed =
            contact.as_ref().is_some_and(|contact| contact.closing && contact.odds < PICKET_ODDS);
        let vital = self.choose_sally(situation, &reserve, &threats, bands, staff);
        if let Some(route) = &self.sally {
            // Nothing else may hold the reserve up while what we cannot lose is at stake.
            let Some(raiders) = vital else {
                return self.drill.advance(situation, &reserve, contact.as_ref(), route, staff);
            };
            let contact = Contact::of(situation, &reserve, std::slice::from_ref(raiders));
            if contact.is_none() && reserve.centre.distance(raiders.centre) > 2.0 * fight_scale(situation) {
                return reserve.order(&go(route.clone(), Stance::Press), staff);
            }
            return self.drill.advance(situation, &reserve, contact.as_ref(), route, staff);
        }
        if let Some(post) = muster.filter(|_| contact.is_none()) {
            return reserve.order(&Task::Hold { post, leash: fight_scale(situation) }, staff);
        }
        let is_pinned = |contact: &Contact| {
            contact.firing && !ways::funnel_between(situation, reserve.centre, contact, reserve.reach)
        };
        if self.position.is_none() || !contact.as_ref().is_some_and(is_pinned) {
            self.site(situation, &reserve, bands, staff);
        }
        match &self.position {
            Some(position)
                if position.ward.is_some()
                    && reserve.is_scattered(situation)
                    && !self.drill.is_manned(&reserve, reserve.reach / 2.0) =>
            {
                self.drill.rally(situation, &reserve, position, staff)
            }
            Some(position) => self.drill.stand(situation, &reserve, contact.as_ref(), position, staff),
            None => {}
        }
    }

    fn site(&mut self, situation: &Situation, reserve: &Squad, bands: &[Band], staff: &mut Staff) {
        if self.position.is_some() && !situation.has_passed(SITING_BEATS, self.sited) {
            return;
        }
        self.sited = situation.tick;
        let position = Position::choose(situation, reserve, bands, self.position.as_ref());
        if self.position.as_ref().is_some_and(|old| position.is_much_like(old, fight_scale(situation) / 3.0))
        {
            return;
        }
        let units = counted(reserve.members.len(), "unit");
        let what = match position.funnel {
            true => format!("Lays an ambush of {units} at {}", position.focus.cell()),
            false => format!("Posts {units} at {}", position.anchor.cell()),
        };
        staff.record(Topic::Squad, what, position.why.clone()).about(reserve.ids()).at(position.anchor);
        self.position = Some(position);
    }

    /// Sends the reserve at the nearest threat that it can beat, or that it cannot afford to leave alone. Gives the
    /// raiders in the second case.
    fn choose_sally<'a>(
        &mut self,
        situation: &Situation,
        reserve: &Squad,
        threats: &[Threat<'a>],
        bands: &[Band],
        staff: &mut Staff,
    ) -> Option<&'a Band> {
        let needed =
            situation.doctrine.army.sally_odds * if self.sally.is_some() { SALLY_HYSTERESIS } else { 1.0 };
        let gathered = reserve.share_near(reserve.centre, 1.5 * reserve.extent);
        let ours = reserve.force(situation).packed().scaled(gathered);
        let awaits = |threat: &Threat| {
            self.holds_funnel() && !threat.is_striking && threat.band.is_closing_on(reserve.centre)
        };
        let weighed = threats.iter().filter(|threat| !awaits(threat)).map(|threat| {
            (threat, odds_at(situation, &ours, reserve.centre, threat.band.centre, Errand::Defend, bands))
        });
        let is_ready = (reserve.is_gathered() || self.sally.is_some()) && !reserve.is_scattered(situation);
        let bound_for = self.sally.as_ref().and_then(|route| route.last().copied()).unwrap_or(reserve.centre);
        let urgent = weighed
            .map(|(threat, odds)| (threat, odds, threat.is_vital(situation, reserve, odds)))
            .filter(|&(threat, odds, is_vital)| {
                is_vital || odds >= needed && is_ready && threat.leaves_time(situation, reserve, bands)
            });
        let choice = least(urgent, |&(threat, _, is_vital)| match is_vital {
            true => -threat.band.worth,
            false => situation.survey.distance(bound_for, threat.band.centre),
        });
        let Some((threat, odds, is_vital)) = choice else {
            self.sally = None;
            return None;
        };
        if self.sally.is_none() {
            let what = format!(
                "Defends {} with {}",
                threat.building.position.cell(),
                counted(reserve.members.len(), "unit")
            );
            let why = format!(
                "{} came near, and the odds are {odds:.1} to 1",
                counted(threat.band.units, "raider")
            );
            staff.record(Topic::Squad, what, why).about(reserve.ids()).at(threat.band.centre);
        }
        // Raiders on the move are met at the building, if that is the nearer.
        let goals = [threat.band.centre, threat.building.position].into_iter().take(if threat.is_striking {
            1
        } else {
            2
        });
        let goal = least(goals, |&goal| situation.survey.distance(reserve.centre, goal).max(reserve.extent))
            .unwrap_or(threat.band.centre);
        let end = self.sally.as_ref().and_then(|route| route.last());
        if end.is_none_or(|end| end.distance(goal) > fight_scale(situation) / 2.0) {
            self.sally = Some(ways::shortest(situation, reserve.centre, goal, reserve.radius));
        }
        is_vital.then_some(threat.band)
    }
}
