//! Small squads that deal with small raids, so that the reserve can stay where it is.

use fieldcraft_game::Unit;
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::{Defence, PICKET_ODDS};
use crate::Topic;
use crate::army::bands::{Band, fight_scale};
use crate::army::squad::{Squad, SquadNumbers, force_of, send, take_nearest};
use crate::army::targets::{Errand, odds_at};
use crate::army::threats::Threat;
use crate::forecast::OPEN_GROUND;
use crate::journal::counted;
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::situation::{Situation, nearest};

/// The largest share of the reserve that goes as one picket.
const PICKET_SHARE: f64 = 0.34;

impl Defence {
    /// Sends a few units after `threat` if they are enough, and says whether it did.
    pub(super) fn post_picket(
        &mut self,
        situation: &Situation,
        threat: &Threat,
        bands: &[Band],
        squad_numbers: &mut SquadNumbers,
        staff: &mut Staff,
    ) -> bool {
        let mut reserve: Vec<&Unit> =
            staff.roster.held_by(Owner::Reserve).filter_map(|id| situation.unit(id)).collect();
        let (quarry, most) = (threat.band.centre, (PICKET_SHARE * reserve.len() as f64) as usize);
        let near = take_nearest(&mut reserve, quarry, most);
        let odds = |count: usize| {
            let force = force_of(situation, near[..count].iter().copied()).packed();
            odds_at(situation, &force, near[count - 1].position, quarry, Errand::Defend, bands)
        };
        if most == 0 || odds(most) < PICKET_ODDS {
            return false;
        }
        let sizes = std::iter::successors(Some(1), |count| Some(count + 1 + count / 4));
        let count =
            sizes.take_while(|&count| count < most).find(|&count| odds(count) >= PICKET_ODDS).unwrap_or(most);
        let units = || near[..count].iter().map(|unit| unit.id);
        let squad = squad_numbers.form(units(), staff);
        let what = format!(
            "Sends squad {squad} of {} to guard {}",
            counted(count, "unit"),
            threat.building.position.cell()
        );
        let why = format!("that is enough for {}", counted(threat.band.units, "raider"));
        staff.record(Topic::Squad, what, why).about(units()).at(quarry);
        units().for_each(|unit| send(unit, quarry, 0.0, staff));
        self.pickets.push(Picket { squad, quarry });
        true
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Picket {
    pub squad: u32,
    /// Where its quarry was last.
    quarry: Point,
}

impl Picket {
    /// Keeps after its quarry, which it takes off `threats`. Says whether it still has one that it can beat.
    pub(super) fn lead(
        &mut self,
        situation: &Situation,
        threats: &mut Vec<Threat>,
        bands: &[Band],
        staff: &mut Staff,
    ) -> bool {
        let Some(squad) = Squad::of(Owner::Squad(self.squad), situation, staff) else { return false };
        let (scale, force) = (fight_scale(situation), squad.force(situation));
        let index =
            nearest(self.quarry, 0..threats.len(), |&index| threats[index].band.centre).filter(|&index| {
                let band = threats[index].band;
                band.centre.distance(self.quarry) <= 2.0 * scale
                    && force.odds(&band.force, situation.rules, OPEN_GROUND) >= 1.0
            });
        // Raiders who stop to fight are closing on no building, but are not to be left at that moment.
        let is_engaged = |band: &&Band| {
            band.seen == situation.tick
                && band.centre.distance(self.quarry) <= scale
                && band.centre.distance(squad.centre) <= squad.reach + scale / 2.0
                && force.odds(&band.force, situation.rules, OPEN_GROUND) >= PICKET_ODDS
        };
        let Some(band) =
            index.map(|index| threats.remove(index).band).or_else(|| bands.iter().find(is_engaged))
        else {
            squad.join(Owner::Reserve, staff);
            return false;
        };
        self.quarry = band.centre;
        squad.ids().for_each(|unit| send(unit, self.quarry, scale / 3.0, staff));
        true
    }
}
