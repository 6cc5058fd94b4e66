//! The commander of attacks: judges when the army is strong enough, and launches, feeds and recalls the raid.

use fieldcraft_game::{Aim, Tick, Unit, UnitId};
use serde::{Deserialize, Serialize};

use super::bands::{Band, SKIRMISH_REACH, is_on_their_ground};
use super::contact::Contact;
use super::defence::Defence;
use super::raid::{Raid, Verdict};
use super::squad::{Squad, SquadNumbers};
use super::targets;
use super::threats::{Threat, would_lose_race};
use crate::journal::counted;
use crate::motivations::{Desire, Motivations, Urge};
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::Situation;

/// The least time from the end of one raid to the start of the next.
const REST_BEATS: f64 = 3.0;
/// With `massing`, fresh units follow a raid in batches of this share of its size.
const BATCH_SHARE: f64 = 0.2;
/// Under fog they wait longer, since an enemy may be on the way to our buildings unseen.
const FOG_BATCH_SHARE: f64 = 0.6;
/// In a game with no time limit, the last push comes after this many spells of patience.
const ENDLESS_PATIENCE: f64 = 3.0;
/// A raid carries on while we are raided only if it would finish in this share of the enemy's time.
const RACE_SHARE: f64 = 0.7;
/// A band worth less than this share of the reserve does not keep it at home.
const INVADER_SHARE: f64 = 0.2;
/// An attack in a set piece needs this many times the usual odds, since a column that walks up to a waiting line
/// fights with its head alone.
const SET_PIECE_CAUTION: f64 = 1.5;
/// The level of the urge to attack when the odds are just good enough.
const JUST_ENOUGH: f64 = 0.6;
/// The share of the population cap from which soldiers leave their work to attack.
const GROWN_SHARE: f64 = 0.9;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Offensive {
    raid: Option<Raid>,
    /// The whole army's odds against the best target, if one is known.
    odds: Option<f64>,
    /// The odds that an attack needs now; 0 in the last push.
    needed: f64,
    fighters: usize,
    /// Whether the soldiers who are at work count among them.
    pub calls_up: bool,
    /// When a unit last joined the army or, in a set piece, when the enemy last came to it.
    stirred: Tick,
    newest: Option<UnitId>,
    /// When the last raid ended.
    ended: Option<Tick>,
}

impl Offensive {
    /// Notes that `unit` has joined the reserve, which is growth unless it has served before.
    pub fn note_recruit(&mut self, unit: &Unit, tick: Tick) {
        if Some(unit.id) > self.newest {
            (self.newest, self.stirred) = (Some(unit.id), tick);
        }
    }

    pub fn assess(&mut self, situation: &Situation, bands: &[Band], defence: &Defence, staff: &Staff) {
        situation.soldiers().for_each(|unit| self.note_recruit(unit, situation.tick));
        let mut army: Vec<&Unit> =
            staff.roster.held_by(Owner::Reserve).filter_map(|id| situation.unit(id)).collect();
        army.extend(self.raid.iter().flat_map(|raid| raid.members(situation, staff)));
        self.calls_up =
            is_grown(situation) || self.has_stalled(situation) || self.needed <= 0.0 && self.fighters > 0;
        army.extend(super::reservists(situation, staff).filter(|_| self.calls_up));
        self.fighters = army.len();
        let is_set_piece = super::is_set_piece(situation, &army);
        if is_set_piece && self.raid.is_none() && army.iter().any(|unit| unit.cooldown > 0) {
            self.stirred = situation.tick;
        }
        self.needed = self.odds_needed(situation, defence.holds_funnel(), is_set_piece);
        let target = Squad::new(army, situation)
            .and_then(|army| targets::choose(situation, &army, bands, self.needed));
        self.odds = target.map(|target| target.odds);
    }

    fn odds_needed(&self, situation: &Situation, holds_funnel: bool, is_set_piece: bool) -> f64 {
        let settings = &situation.doctrine.army;
        let share = if super::can_grow(situation) {
            settings.last_push_share
        } else {
            settings.fixed_army_push_share
        };
        let is_late = match situation.rules.time_limit {
            Some(limit) => f64::from(situation.tick) > share * f64::from(limit),
            None => situation.has_passed(ENDLESS_PATIENCE * settings.patience_beats, self.stirred),
        };
        if is_late {
            0.0
        } else if self.has_stalled(situation) && !holds_funnel && !bides_time(situation) {
            settings.stalemate_odds
        } else if is_set_piece {
            SET_PIECE_CAUTION * settings.attack_odds
        } else {
            settings.attack_odds
        }
    }

    fn has_stalled(&self, situation: &Situation) -> bool {
        situation.has_passed(situation.doctrine.army.patience_beats, self.stirred)
    }

    pub fn urge(&self, situation: &Situation) -> Urge {
        if self.fighters == 0 || situation.rules.aim == Aim::Gather {
            return Urge::new(0.0, "there is no army to send");
        }
        if self.needed <= 0.0 {
            return Urge::new(2.0, "time is running out");
        }
        let units = counted(self.fighters, "unit");
        // Fog may hide an army, so size must make up for what the odds leave out.
        let boldness = match (situation.rules.fog && !self.has_stalled(situation), super::can_grow(situation))
        {
            (false, _) => f64::INFINITY,
            (true, true) => {
                self.fighters as f64 / f64::from(situation.doctrine.army.blind_attack_units.max(1))
            }
            (true, false) if self.odds.is_some() => f64::INFINITY,
            (true, false) => 0.0,
        };
        match self.odds {
            Some(odds) => Urge::new(
                JUST_ENOUGH * (odds / self.needed).min(boldness),
                format!("{units} would fight at {odds:.1} to 1, and {:.1} is needed", self.needed),
            ),
            None => Urge::new(JUST_ENOUGH * boldness.min(2.0), format!("{units} could search for the enemy")),
        }
    }

    /// Whether the army is out looking for an enemy of whom nothing is known.
    pub fn is_hunting(&self) -> bool {
        self.raid.is_some() && self.odds.is_none()
    }

    pub fn command(
        &mut self,
        situation: &Situation,
        bands: &[Band],
        (defence, squad_numbers): (&Defence, &mut SquadNumbers),
        motivations: &mut Motivations,
        staff: &mut Staff,
    ) {
        let spare = Squad::of(Owner::Reserve, situation, staff).filter(|_| !defence.is_engaged());
        let wanted = motivations.wants(Desire::Attack);
        let Some(raid) = &mut self.raid else {
            let is_rested = self.ended.is_none_or(|then| situation.has_passed(REST_BEATS, then));
            let is_free =
                |reserve: &Squad| reserve.is_gathered() && !awaits_invaders(situation, reserve, bands);
            if let Some(reserve) =
                spare.filter(|reserve| wanted && is_rested && (self.needed <= 0.0 || is_free(reserve)))
            {
                self.raid = Some(Raid::new(
                    squad_numbers.form(reserve.ids(), staff),
                    situation.tick,
                    self.needed.min(self.odds.unwrap_or(f64::MAX)),
                ));
                self.command(situation, bands, (defence, squad_numbers), motivations, staff);
            }
            return;
        };
        if let Some(reserve) = spare {
            // Unsupervised, a raid is only followed by the next wave, once that is as large.
            let share = match (situation.doctrine.supervisor, situation.doctrine.massing) {
                (false, _) => 1.0,
                (true, true) if situation.rules.fog => FOG_BATCH_SHARE,
                (true, true) => BATCH_SHARE,
                (true, false) => 0.0,
            };
            let batch = share * raid.members(situation, staff).len() as f64;
            if raid.wants_help() || wanted && reserve.members.len() as f64 >= batch {
                raid.reinforce(&reserve, staff);
            }
        }
        let verdict = match (situation.doctrine.supervisor && defence.is_outmatched())
            .then(|| is_losing_race(situation, raid, bands, staff))
        {
            Some(true) => {
                Verdict::Withdraw("the enemy would raze our buildings before we raze his".to_owned())
            }
            _ => raid.lead(situation, bands, self.needed, squad_numbers, staff),
        };
        match verdict {
            Verdict::Continue => return,
            Verdict::NeedsHelp => return motivations.jolt(Desire::Guns, 0.3),
            Verdict::Destroyed => {}
            Verdict::Withdraw(why) => raid.withdraw(situation, why, staff),
        }
        motivations.jolt(Desire::Attack, -1.0);
        (self.raid, self.ended) = (None, Some(situation.tick));
    }

    /// Calls off the raid, if there is one.
    pub fn stand_down(&mut self, situation: &Situation, why: &str, staff: &mut Staff) {
        if let Some(raid) = self.raid.take() {
            raid.withdraw(situation, why.to_owned(), staff);
        }
    }
}

/// Whether the bands at our buildings would finish their work before `raid` does, and it is free to turn back.
fn is_losing_race(situation: &Situation, raid: &Raid, bands: &[Band], staff: &Staff) -> bool {
    let Some(ours) = Squad::new(raid.members(situation, staff), situation) else { return false };
    let is_pinned = |contact: Contact| contact.firing && contact.odds < situation.doctrine.army.rout_odds;
    let raiders: Vec<&Band> = Threat::all(situation, bands).iter().map(|threat| threat.band).collect();
    let walk = |to| situation.survey.distance(ours.centre, to);
    // With long weapons, raiders who have had time to form a line are not worth a longer walk than the target.
    let is_too_far = ours.reach >= SKIRMISH_REACH
        && situation
            .enemy_home()
            .is_some_and(|target| raiders.iter().all(|band| walk(band.centre) >= walk(target)));
    !is_too_far
        && !Contact::of(situation, &ours, bands).is_some_and(is_pinned)
        && would_lose_race(situation, &ours, &raiders, RACE_SHARE)
}

/// Whether the population is so near its cap that more work would buy nothing.
fn is_grown(situation: &Situation) -> bool {
    let used: f64 = situation.own.iter().map(|unit| f64::from(situation.kind(unit).population)).sum();
    situation.rules.population_cap.is_some_and(|cap| used >= GROWN_SHARE * f64::from(cap))
}

/// Whether our losses cannot be made good, and there is still time for the enemy to come to us.
fn bides_time(situation: &Situation) -> bool {
    let share = situation.doctrine.army.fixed_army_patience_share;
    !super::can_grow(situation)
        && situation
            .rules
            .time_limit
            .is_some_and(|limit| f64::from(situation.tick) < share * f64::from(limit))
}

/// Whether `reserve` does better to let the enemy who is already on his way walk into its line.
fn awaits_invaders(situation: &Situation, reserve: &Squad, bands: &[Band]) -> bool {
    let least_worth = INVADER_SHARE * reserve.force(situation).worth(situation.rules);
    let invades = |band: &Band| {
        band.has_soldiers
            && band.seen == situation.tick
            && band.worth >= least_worth
            && (band.is_closing_on(reserve.centre) || !is_on_their_ground(situation, band.centre))
    };
    reserve.reach >= SKIRMISH_REACH && !super::can_grow(situation) && bands.iter().any(invades)
}
