//! The supervisor of a raid. When the way ahead is too strongly held it escalates: another way, then help, then
//! withdrawal.

use fieldcraft_game::{Stance, Task, Tick};

use super::{RETHINK_BEATS, Raid, Verdict};
use crate::army::approach::{self, Approach, Opposition};
use crate::army::axes::Axes;
use crate::army::bands::Band;
use crate::army::contact::Contact;
use crate::army::drill::Drill;
use crate::army::position::Position;
use crate::army::squad::{Squad, SquadNumbers, force_of};
use crate::army::{can_grow, ways};
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::Situation;
use crate::{Detail, Topic};

/// How long a raid may make no headway, beyond the time that forming a line takes.
const STALL_BEATS: f64 = 2.0;
/// How many times a raid changes its way to one target, so that a shifting defender cannot keep it walking.
const MOST_REROUTES: u32 = 2;

impl Raid {
    /// Whether the squad has lately neither moved nor fired. It is then marched on by a fresh route for a while.
    pub(super) fn is_stalled(&mut self, situation: &Situation, squad: &Squad, staff: &mut Staff) -> bool {
        let (spot, since) = self.lingering;
        if spot.distance(squad.centre) > squad.extent || squad.members.iter().any(|unit| unit.cooldown > 0) {
            self.lingering = (squad.centre, situation.tick);
            return false;
        }
        let is_stalled = situation.has_passed(STALL_BEATS + situation.doctrine.army.forming_beats, since);
        let is_pressing = squad
            .ids()
            .any(|id| matches!(staff.roster.task(id), Some(Task::Go { stance: Stance::Press, .. })));
        if let Some(&end) = self.route.last().filter(|_| is_stalled && !is_pressing) {
            self.route = ways::shortest(situation, squad.centre, end, squad.radius);
            self.lingering.1 = situation.tick;
            staff
                .record(
                    Topic::Supervisor,
                    format!("Hurries squad {} on", self.squad),
                    "it has made no headway",
                )
                .about(squad.ids());
            return true;
        }
        is_pressing
    }

    /// Looks for a way round, or for several. Only the supervisor does so again once the raid is under way.
    pub(super) fn seek_better_way(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        bands: &[Band],
        squad_numbers: &mut SquadNumbers,
        staff: &mut Staff,
    ) {
        let is_due =
            |then: Tick| situation.doctrine.supervisor && situation.has_passed(RETHINK_BEATS / 4.0, then);
        let Some(target) = self
            .target
            .as_ref()
            .filter(|_| self.reroutes < MOST_REROUTES && self.rethought.is_none_or(is_due))
        else {
            return;
        };
        let topic =
            if self.rethought.replace(situation.tick).is_some() { Topic::Supervisor } else { Topic::Squad };
        match approach::better(situation, squad, &ways::ahead_of(&self.route, squad.centre), target.at, bands)
        {
            None => return,
            Some(Approach::Single(route, why)) => {
                let what = format!("Sends squad {} round another way", self.squad);
                staff
                    .record(topic, what, why)
                    .about(squad.ids())
                    .at(target.at)
                    .with(Detail::Route(route.clone()));
                self.route = route;
            }
            Some(Approach::Converging(attack)) => {
                self.axes = Some(Axes::new(situation, (self.squad, squad), &attack, squad_numbers, staff))
            }
        }
        self.reroutes += 1;
        (self.halt, self.outmatched_since, self.drill) = (None, None, Drill::default());
    }

    /// Whether the odds have been too low for long enough to act on.
    fn is_outmatched(&mut self, situation: &Situation, is_low: bool) -> bool {
        self.outmatched_since = is_low.then(|| self.outmatched_since.unwrap_or(situation.tick));
        self.outmatched_since
            .is_some_and(|since| situation.has_passed(situation.doctrine.army.withdraw_beats, since))
    }

    pub(super) fn judge_fight(
        &mut self,
        situation: &Situation,
        contact: &Contact,
        least_odds: f64,
    ) -> Verdict {
        let is_low = least_odds > 0.0 && contact.odds < situation.doctrine.army.withdraw_odds;
        if self.is_outmatched(situation, is_low) {
            return Verdict::Withdraw(format!("its odds have fallen to {:.1} to 1", contact.odds));
        }
        Verdict::Continue
    }

    pub(super) fn judge_way(
        &mut self,
        situation: &Situation,
        squad: &Squad,
        bands: &[Band],
        least_odds: f64,
        staff: &mut Staff,
    ) -> Verdict {
        let ahead = ways::ahead_of(&self.route, squad.centre);
        let whole = Opposition::on(situation, &squad.force(situation).packed(), &ahead, bands);
        let Some(enemy) = whole.strongest else {
            (self.halt, self.outmatched_since) = (None, None);
            return Verdict::Continue;
        };
        let at_hand = force_of(situation, squad.present()).packed();
        let is_near =
            enemy.nearest_to(squad.centre).distance(squad.centre) <= 2.0 * squad.extent + enemy.reach;
        let odds = if is_near { Opposition::on(situation, &at_hand, &ahead, bands).odds } else { whole.odds };
        if !self.is_outmatched(situation, odds < least_odds) {
            if self.halt.take().is_some() {
                let why = format!("its odds are now {odds:.1} to 1");
                staff
                    .record(Topic::Supervisor, format!("Sends squad {} on", self.squad), why)
                    .about(squad.ids());
            }
            return Verdict::Continue;
        }
        let help_is_coming = whole.odds >= least_odds;
        let could_get_help =
            help_is_coming || can_grow(situation) || staff.roster.held_by(Owner::Reserve).next().is_some();
        let is_chased = is_near && enemy.is_closing_on(squad.centre) && odds < 1.0;
        let patience = situation.doctrine.army.help_beats * if help_is_coming { 3.0 } else { 1.0 };
        let is_overdue = self.halt.as_ref().is_some_and(|(_, since)| situation.has_passed(patience, *since));
        if (!could_get_help || is_chased || is_overdue) && !squad.stands_fast(situation) {
            return Verdict::Withdraw(format!(
                "the odds ahead are {odds:.1} to 1, and no help can come in time"
            ));
        }
        if self.halt.is_some() {
            return Verdict::Continue;
        }
        let anchor =
            enemy.centre.towards(squad.centre, enemy.centre.distance(squad.centre).max(2.0 * enemy.reach));
        self.halt = Some((Position::facing(situation, anchor, enemy.centre, ""), situation.tick));
        let what = format!("Squad {} halts and asks for more units", self.squad);
        staff
            .record(Topic::Supervisor, what, format!("the odds ahead are {odds:.1} to 1"))
            .about(squad.ids())
            .at(anchor);
        Verdict::NeedsHelp
    }
}
