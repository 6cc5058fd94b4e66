//! The fighting commanders. New fighters join the reserve at home, which defends; attack squads are cut from it.

mod attack;
mod defence;
mod scouting;
mod settings;
mod squad;

use fieldcraft_game::Unit;
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use self::attack::Offensive;
use self::defence::Defence;
use self::scouting::Scouting;
pub(crate) use self::settings::ArmySettings;
use crate::motivations::{Desire, Motivations, Urge};
use crate::roles::is_fighter;
use crate::situation::Situation;
use crate::staff::{Owner, Staff};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Army {
    defence: Defence,
    offensive: Offensive,
    scouting: Scouting,
}

impl Army {
    /// Weighs both sides' forces, for the urges and the orders that follow.
    pub fn assess(&mut self, situation: &Situation, staff: &Staff) {
        self.defence.assess(situation, staff);
        self.offensive.assess(situation, staff);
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
        let recruits: Vec<&Unit> = situation
            .own_where(is_fighter)
            .filter(|unit| staff.owner(unit.id).is_none() && !unit.absent)
            .collect();
        recruits.iter().for_each(|unit| staff.lease(unit.id, Owner::Reserve));
        self.scouting.command(situation, motivations, staff);
        self.offensive.command(situation, motivations, staff, self.defence.is_engaged());
        self.defence.command(situation, motivations, staff, muster);
    }
}
