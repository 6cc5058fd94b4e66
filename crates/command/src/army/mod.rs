//! The fighting commanders. New fighters join the reserve, which defends; every other squad is cut from it.
//!
//! Each round the known enemies are grouped into `bands`. `defence`, `attack`, `scouting` and `directive` (a
//! person's orders) then decide where their squads go, and `drill` decides how a squad meets what it finds there.

mod approach;
mod attack;
mod axes;
mod bands;
mod contact;
mod defence;
mod detachment;
mod directive;
mod drill;
mod formation;
mod outposts;
mod position;
mod raid;
mod scouting;
mod settings;
mod squad;
mod targets;
mod threats;
mod ways;

use fieldcraft_game::{Rules, Unit};
use fieldcraft_raster::Point;
use fieldcraft_tactics::{Orders, TacticsError};
use serde::{Deserialize, Serialize};

use self::attack::Offensive;
use self::bands::{Band, SKIRMISH_REACH, reach_of};
use self::defence::Defence;
use self::directive::Directive;
use self::scouting::Scouting;
pub(crate) use self::settings::ArmySettings;
use self::squad::SquadNumbers;
use crate::Topic;
use crate::journal::counted;
use crate::motivations::{Desire, Motivations, Urge};
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::roles::is_fighter;
use crate::world::situation::Situation;
use crate::world::survey::Survey;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Army {
    squad_numbers: SquadNumbers,
    defence: Defence,
    offensive: Offensive,
    scouting: Scouting,
    directive: Option<Directive>,
    /// Orders that replace `directive` in the next round.
    incoming: Option<Directive>,
    /// Whether soldiers who can gather are needed as soldiers.
    is_mobilised: bool,
    /// Found by `assess`, for `command` in the same tick.
    #[serde(skip)]
    bands: Vec<Band>,
}

impl Army {
    pub fn give_orders(
        &mut self,
        orders: Orders,
        survey: &Survey,
        rules: &Rules,
    ) -> Result<(), TacticsError> {
        self.incoming = Some(Directive::new(orders, survey, rules)?);
        Ok(())
    }

    /// Weighs both sides' forces, for the urges and the orders that follow.
    pub fn assess(&mut self, situation: &Situation, staff: &Staff) {
        self.bands = Band::all(situation);
        self.defence.assess(situation, &self.bands, staff);
        self.offensive.assess(situation, &self.bands, &self.defence, staff);
    }

    pub fn urge(&self, situation: &Situation, desire: Desire) -> Urge {
        match desire {
            Desire::Defend => self.defence.urge(),
            Desire::Attack => self.offensive.urge(situation),
            _ => self.scouting.urge(situation),
        }
    }

    /// Gives the army its orders. The reserve waits at `muster`, if a goal names such a point.
    pub fn command(
        &mut self,
        situation: &Situation,
        motivations: &mut Motivations,
        staff: &mut Staff,
        muster: Option<Point>,
    ) {
        self.mobilise(situation, motivations, staff);
        self.enlist(situation, staff);
        self.follow_orders(situation, motivations, staff);
        let Self { squad_numbers, defence, offensive, scouting, bands, .. } = self;
        scouting.command(situation, bands, motivations, offensive.is_hunting(), staff);
        if !self.directive.as_ref().is_some_and(Directive::is_waiting) {
            offensive.command(situation, bands, (defence, squad_numbers), motivations, staff);
        }
        defence.raise_alarm(situation, motivations);
        defence.command(situation, bands, squad_numbers, staff, muster);
    }

    pub fn is_mobilised(&self) -> bool {
        self.is_mobilised
    }

    /// A person's orders that are still to be carried out.
    pub fn orders(&self) -> Option<&Orders> {
        self.incoming.as_ref().or(self.directive.as_ref()).map(Directive::orders)
    }

    fn mobilise(&mut self, situation: &Situation, motivations: &Motivations, staff: &mut Staff) {
        let was_mobilised = self.is_mobilised;
        self.is_mobilised = self.defence.is_engaged()
            || motivations.wants(Desire::Attack) && self.offensive.calls_up
            || self.directive.as_ref().is_some_and(Directive::is_waiting);
        let called: Vec<_> =
            reservists(situation, staff).filter(|_| self.is_mobilised).map(|unit| unit.id).collect();
        called.iter().for_each(|&unit| staff.roster.lease(unit, Owner::Reserve));
        if !was_mobilised && !called.is_empty() {
            let what = format!("Calls {} from work", counted(called.len(), "soldier"));
            staff.record(Topic::Squad, what, "they are needed to fight").about(called);
        }
    }

    fn enlist(&mut self, situation: &Situation, staff: &mut Staff) {
        let is_free = |unit: &&Unit| staff.roster.owner(unit.id).is_none() && !unit.absent;
        for unit in situation.own_where(is_fighter).filter(is_free).collect::<Vec<_>>() {
            staff.roster.lease(unit.id, Owner::Reserve);
            self.offensive.note_recruit(unit, situation.tick);
        }
    }

    fn follow_orders(&mut self, situation: &Situation, motivations: &mut Motivations, staff: &mut Staff) {
        if let Some(fresh) = self.incoming.take() {
            self.offensive.stand_down(situation, "a person has given orders", staff);
            if let Some(old) = self.directive.replace(fresh) {
                old.dismiss(situation, staff);
            }
        }
        self.directive
            .take_if(|directive| !directive.command(situation, &self.bands, &mut self.squad_numbers, staff));
        if self.directive.as_ref().is_some_and(Directive::is_waiting) {
            motivations.jolt(Desire::Guns, 0.3);
        }
    }
}

/// The soldiers who are gathering.
fn reservists<'a>(situation: &Situation<'a>, staff: &Staff) -> impl Iterator<Item = &'a Unit> {
    situation.soldiers().filter(|unit| staff.roster.owner(unit.id) == Some(Owner::Gathering))
}

/// Whether `units` face a set piece: a fight at long range, with no replacements.
fn is_set_piece(situation: &Situation, units: &[&Unit]) -> bool {
    !can_grow(situation) && units.iter().any(|unit| reach_of(situation.kind(unit), None) >= SKIRMISH_REACH)
}

/// Whether we own anything that can make more units.
fn can_grow(situation: &Situation) -> bool {
    situation.rules.kinds.iter().flat_map(|kind| &kind.made_by).any(|&maker| situation.count(maker) > 0)
}
