//! The fighting commanders, and the missions that they give.
//!
//! New units join the reserve, and every other squad is cut from it. Each squad has one [`Mission`]. The commanders
//! of the `defence`, the `attack`, the `raid`s and the `scouting` set them as the desires ask, after the host's
//! `assignment`s and a person's orders (`directive`) have taken what they need.

mod assault;
pub(crate) mod assignment;
pub(crate) mod attack;
mod axes;
mod call_up;
pub(crate) mod defence;
mod detachment;
mod directive;
mod line;
mod march;
pub(crate) mod mission;
mod raid;
mod scouting;
mod skirmish;

use fieldcraft_game::{Kind, Rules};
use fieldcraft_raster::Point;
use fieldcraft_tactics::{Orders, TacticsError};
use serde::{Deserialize, Serialize};

use self::assignment::Assignment;
use self::attack::Offensive;
use self::defence::Defence;
use self::directive::Directive;
use self::raid::Raids;
use self::scouting::Scouting;
use crate::blackboard::Blackboard;
use crate::desires::{Desire, Desires, Urge};
use crate::judge::Enemy;
use crate::roster::Owner;
use crate::world::situation::Situation;
use crate::world::survey::Survey;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Army {
    pub defence: Defence,
    pub offensive: Offensive,
    raids: Raids,
    scouting: Scouting,
    pub assignments: Vec<Assignment>,
    directive: Option<Directive>,
    /// Orders that replace `directive` in the next round.
    incoming: Option<Directive>,
    /// Whether soldiers who can gather are needed as soldiers.
    pub is_mobilised: bool,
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

    /// A person's orders that are still to be carried out.
    pub fn orders(&self) -> Option<&Orders> {
        self.incoming.as_ref().or(self.directive.as_ref()).map(Directive::orders)
    }

    /// Weighs both sides' forces, for the urges and the orders that follow.
    pub fn assess(&mut self, situation: &Situation, enemy: &Enemy, awaits_siege: bool, board: &Blackboard) {
        self.defence.assess(situation, enemy, board);
        self.offensive.assess(situation, enemy, self.defence.holds_funnel(), awaits_siege, board);
    }

    pub fn urge(&self, situation: &Situation, desire: Desire) -> Urge {
        match desire {
            Desire::Defend => self.defence.urge(situation),
            Desire::Attack => self.offensive.urge(situation),
            _ => self.scouting.urge(situation),
        }
    }

    /// Gives each squad its mission. The reserve waits at `muster`, if a goal names such a point.
    pub fn command(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        desires: &mut Desires,
        muster: Option<Point>,
        board: &mut Blackboard,
    ) {
        let is_awaited = self.is_awaited();
        let attacks = desires.wants(Desire::Attack) && !is_awaited;
        self.is_mobilised = is_awaited || attacks || self.defence.danger.is_some() && self.is_mobilised;
        self.is_mobilised |=
            call_up::reservists(situation, enemy, self.is_mobilised && (is_awaited || attacks), board);
        enlist(situation, board);
        self.obey(situation, enemy, desires, board);
        let is_outbid = |desire| self.defence.is_outmatched() && desires.outbids(Desire::Defend, desire);
        let explores = desires.wants(Desire::Explore) && !is_outbid(Desire::Explore);
        self.scouting.command(situation, enemy, explores, self.offensive.is_hunting(), board);
        let is_free = !self.defence.is_engaged(situation) && !self.is_awaited();
        self.offensive.command(situation, enemy, attacks && is_free, board);
        let may_raid = situation.doctrine.motivations && !self.defence.is_outmatched();
        self.raids.command(situation, enemy, may_raid, is_free && self.offensive.attack.is_none(), board);
        self.defence.command(situation, enemy, muster, desires, board);
    }

    /// Has each mission give its units their orders.
    pub fn lead(&mut self, situation: &Situation, enemy: &Enemy, board: &mut Blackboard) {
        let missions = (self.defence.missions())
            .chain(self.offensive.attack.iter_mut().flat_map(|attack| attack.missions()))
            .chain(&mut self.offensive.returning)
            .chain(&mut self.raids.mission)
            .chain(&mut self.scouting.scouts)
            .chain(self.assignments.iter_mut().filter_map(|it| it.mission.as_mut()))
            .chain(self.directive.iter_mut().flat_map(Directive::missions));
        missions.for_each(|mission| mission.lead(situation, enemy, board));
    }

    /// Whether the host or a person is waiting for units.
    fn is_awaited(&self) -> bool {
        self.directive.as_ref().is_some_and(Directive::is_waiting)
            || self.assignments.iter().any(Assignment::is_waiting)
    }

    fn obey(&mut self, situation: &Situation, enemy: &Enemy, desires: &mut Desires, board: &mut Blackboard) {
        if let Some(mut fresh) = self.incoming.take() {
            self.directive.take().into_iter().for_each(|old| fresh.succeed(old, board));
            self.directive = Some(fresh);
        }
        if self.is_awaited() {
            self.offensive.stand_down("orders come first", board);
            desires.jolt(Desire::Guns, situation.doctrine.desires.help_jolt);
        }
        self.assignments.retain_mut(|assignment| assignment.command(situation, board));
        self.directive.take_if(|directive| !directive.command(situation, enemy, board));
    }
}

/// Puts every unit that has no owner and nothing else to do into the reserve.
fn enlist(situation: &Situation, board: &mut Blackboard) {
    let serves = |kind: &Kind| {
        let has_other_work = kind.gathering.is_some() || kind.depot;
        kind.is_mobile() && kind.deposit.is_none() && (!has_other_work || kind.weapon.is_some())
    };
    for unit in situation.own_where(serves).filter(|unit| !unit.absent) {
        if board.roster.owner(unit.id).is_none() {
            board.roster.lease(unit.id, Owner::Reserve);
        }
    }
}
